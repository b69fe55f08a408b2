//! Collects runs in a grid while they stay within the size that was promised, else in a tree.

use super::Pattern;
use super::builder::Builder;
use super::runs::Joiner;
use crate::grid::Grid;
use crate::support::bits;
use crate::support::error::Result;

/// For busy patterns a grid is several times smaller than a tree, and faster to fill.
#[derive(Default)]
pub(crate) struct Canvas {
    grid: Option<Grid>,
    builder: Builder,
}

impl Canvas {
    /// Before any run: expects them all to lie within this empty grid.
    pub fn expect(&mut self, grid: Grid) {
        self.grid = Some(grid);
    }

    /// As [`Builder::run`].
    #[inline]
    pub fn run(&mut self, x: u64, y: u64, length: u64) {
        match &mut self.grid {
            Some(grid) if y < grid.height().into() && x + length <= grid.width().into() => {
                let row = grid.row_mut(y as u32);
                for at in (x..x + length).step_by(64) {
                    bits::or_at(row, at, bits::low((x + length - at).min(64) as u32));
                }
            }
            Some(_) => {
                self.spill();
                self.builder.run(x, y, length);
            }
            None => self.builder.run(x, y, length),
        }
    }

    /// How many cells of the grid lie from `(x, y)` to the end of its row. Without a grid, none.
    #[inline]
    pub fn room(&self, x: u64, y: u64) -> u64 {
        let grid = self.grid.as_ref().filter(|grid| y < grid.height().into());
        grid.map_or(0, |grid| u64::from(grid.width()).saturating_sub(x))
    }

    /// Adds the cell `x + i` for each bit i. There must be [`room`](Self::room) for them.
    #[inline]
    pub fn word(&mut self, x: u64, y: u64, cells: u64) {
        if let Some(grid) = &mut self.grid {
            bits::or_at(grid.row_mut(y as u32), x, cells);
        }
    }

    #[cold]
    fn spill(&mut self) {
        let copy = Joiner::new(|run: super::Run| {
            self.builder.run(run.x, run.y, run.length);
            Ok(())
        });
        if let Some(grid) = self.grid.take() {
            copy.grid(&grid).ok();
        }
    }

    /// The pattern, with the first cell at (0, 0).
    pub fn finish(self) -> Result<Pattern> {
        match self.grid {
            Some(grid) => Ok(Pattern::from_grid(grid, Default::default())),
            None => self.builder.into_pattern(),
        }
    }
}

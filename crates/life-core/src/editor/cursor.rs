//! The shape that is being placed, and what placing it does.

use crate::document::Document;
use crate::format::KeyShape;
use crate::geometry::bounds::Bounds;
use crate::geometry::number::Coord;
use crate::geometry::point::Point;
use crate::grid::Grid;
use crate::pattern::Pattern;
use crate::support::error::Result;

/// What [`Action::Place`](super::Action::Place) does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// Adds the shape's live cells, clipped at the board's edges.
    #[default]
    Stamp,
    /// Clears the shape's rectangle.
    Erase,
    /// Fills the board with the shape, its dead margin included. On the unbounded plane, the view.
    Tile,
}

#[derive(Debug)]
pub(super) struct Cursor {
    /// The cell under the shape's middle.
    pub at: Point,
    pub chosen: KeyShape,
    /// The chosen shape, turned and mirrored.
    pub cells: Grid,
    pub mode: Mode,
}

fn drawn(width: u32, height: u32, is_alive: impl Fn(u32, u32) -> bool) -> Result<Grid> {
    let mut grid = Grid::new(width, height)?;
    (0..height).for_each(|y| (0..width).for_each(|x| grid.set(x, y, is_alive(x, y))));
    Ok(grid)
}

impl Cursor {
    pub fn rotate(&mut self) -> Result<()> {
        let (width, height) = (self.cells.width(), self.cells.height());
        self.cells = drawn(height, width, |x, y| self.cells.get(y, height - 1 - x))?;
        Ok(())
    }

    pub fn mirror(&mut self) -> Result<()> {
        let (width, height) = (self.cells.width(), self.cells.height());
        self.cells = drawn(width, height, |x, y| self.cells.get(width - 1 - x, y))?;
        Ok(())
    }

    pub fn area(&self) -> Bounds {
        let (width, height) = (self.cells.width(), self.cells.height());
        let (x, y) = (&self.at.x - i64::from(width / 2), &self.at.y - i64::from(height / 2));
        Bounds { x, y, width: u64::from(width).into(), height: u64::from(height).into() }
    }

    /// The document's cells with the shape added, or with its rectangle cleared.
    pub fn stamped(&self, document: &Document) -> Result<Pattern> {
        let (area, room) = (self.area(), document.board().bounds());
        let (mut pattern, mut window) = (document.pattern().clone(), self.cells.clone());
        window.clear();
        if self.mode != Mode::Erase {
            pattern.read_window(&area.x, &area.y, &mut window);
            for (x, y) in self.cells.live_cells() {
                if room.as_ref().is_none_or(|room| room.contains(&area.cell(x, y))) {
                    window.set(x, y, true);
                }
            }
        }
        pattern.write_window(&area.x, &area.y, &window).map(|()| pattern)
    }

    /// Fills a grid whose corner is `area`'s, so that one copy lies under the cursor.
    pub fn tile(&self, area: &Bounds, grid: &mut Grid) {
        let own = self.area();
        let (width, height) = (self.cells.width(), self.cells.height());
        let phase = |from: &Coord, to: &Coord, length: u32| {
            (to - from).to_i64().unwrap_or(0).rem_euclid(length.into()) as u32
        };
        let (left, top) = (phase(&own.x, &area.x, width), phase(&own.y, &area.y, height));
        for y in 0..grid.height() {
            for x in 0..grid.width() {
                grid.set(x, y, self.cells.get((left + x) % width, (top + y) % height));
            }
        }
    }
}

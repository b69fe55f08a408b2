//! Records every cell that is alive at any time.

use alloc::vec::Vec;
use hashbrown::HashMap;

use super::Tiled;
use super::tiles::SIDE;
use crate::cell_list::{self, Cell};
use crate::kernel::window::Window;
use crate::support::bits;
use crate::support::error::Result;
use crate::support::memory::{TryRoom, TryVec};

#[derive(Default)]
pub(crate) struct Trace {
    /// By corner. The two phases' tiles overlap.
    tiles: HashMap<Cell, Window>,
    generations: u64,
}

impl Trace {
    /// Adds the present cells, and returns how many tiles that took. It must see every generation.
    pub fn record(&mut self, tiled: &mut Tiled) -> Result<u64> {
        let Tiled { tiles, gliders, scan, clock, .. } = tiled;
        scan.fill_queue(tiles);
        let mut add = |tile: u32| {
            self.tiles.try_room(1)?;
            let seen = self.tiles.entry(tiles.corner(tile)).or_default().as_flattened_mut();
            let rows = tiles.cells[tiles.phase][tile as usize * tiles.layers].0.as_flattened();
            seen.iter_mut().zip(rows).for_each(|(seen, row)| *seen |= row);
            Ok::<_, crate::Error>(())
        };
        // A tile that sleeps is as it was two generations ago.
        match self.generations {
            0 | 1 => tiles.ids().try_for_each(&mut add)?,
            _ => tiles.queue.iter().copied().try_for_each(&mut add)?,
        }
        for (x, y) in gliders.cells(*clock) {
            let (column, row) = (x.rem_euclid(SIDE), y.rem_euclid(SIDE));
            self.tiles.try_room(1)?;
            let seen = self.tiles.entry((x - column, y - row)).or_default();
            seen[row as usize % 4][row as usize / 4] |= 1 << column;
        }
        self.generations += 1;
        Ok((tiles.queue.len() + 4 * gliders.len()) as u64)
    }

    /// In reading order.
    pub fn into_cells(self) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        for ((left, top), seen) in self.tiles {
            for y in 0..SIDE as usize {
                let columns = bits::ones(seen[y % 4][y / 4].into());
                cells.try_push_all(columns.map(|x| (left + i64::from(x), top + y as i64)))?;
            }
        }
        cell_list::sort(&mut cells);
        cells.dedup();
        Ok(cells)
    }
}

//! Groups a pattern's cells by distance.
//!
//! The cells are a list in reading order, and are named by their index in it.

use alloc::vec::Vec;

use crate::analysis::groups::Groups;
use crate::cell_list::Cell;
use crate::support::error::Result;
use crate::support::memory::{self, TryRoom};

/// Where a row has this many more cells, a binary search passes them faster than a scan.
const LONG_ROW: usize = 16;
/// Ends a cluster's list. Cell 0 is the first of its cluster, so it follows no other.
const END: usize = 0;

#[derive(Default)]
pub(super) struct Clusters {
    groups: Groups,
    /// For each cell, the next one of its cluster, as of the last `link_members`.
    next: Vec<usize>,
}

impl Clusters {
    /// Makes each of this many cells a cluster of its own.
    pub fn reset(&mut self, cells: usize) -> Result<()> {
        self.groups.reset(cells)
    }

    pub fn join(&mut self, a: usize, b: usize) {
        self.groups.unite(a, b);
    }

    /// Joins cells within `radius` of each other, if either is chosen.
    pub fn join_near(&mut self, cells: &[Cell], radius: i64, is_chosen: impl Fn(usize) -> bool) {
        for (a, &(x, y)) in cells.iter().enumerate() {
            let mut b = a + 1;
            while let Some(&(other_x, other_y)) = cells.get(b).filter(|other| other.1 <= y + radius)
            {
                if (other_x - x).abs() <= radius {
                    if is_chosen(a) || is_chosen(b) {
                        self.groups.unite(a, b);
                    }
                } else if cells.get(b + LONG_ROW).is_some_and(|later| later.1 == other_y) {
                    // Jump to the next cell that is near, in this row or the next.
                    let wanted = (other_y + i64::from(other_x > x), x - radius);
                    b += cells[b..].partition_point(|&(x, y)| (y, x) < wanted) - 1;
                }
                b += 1;
            }
        }
    }

    /// Joins the clusters that start at the sorted `first_cells` to all within `radius` of them.
    pub fn widen(&mut self, cells: &[Cell], first_cells: &[usize], radius: i64) -> Result<()> {
        let is_chosen = |cell| first_cells.binary_search(&self.groups.find(cell)).is_ok();
        let chosen = memory::collect((0..cells.len()).map(is_chosen))?;
        self.join_near(cells, radius, |cell| chosen[cell]);
        Ok(())
    }

    /// Prepares [`starting_at`](Self::starting_at), after the last join.
    pub fn link_members(&mut self) -> Result<()> {
        self.next.clear();
        self.next.try_room(self.groups.len())?;
        self.next.resize(self.groups.len(), END);
        for cell in (0..self.groups.len()).rev() {
            let first = self.groups.find(cell);
            if first != cell {
                self.next[cell] = core::mem::replace(&mut self.next[first], cell);
            }
        }
        Ok(())
    }

    /// The cells of a cluster in order, if `cell` is its first.
    pub fn starting_at(&mut self, cell: usize) -> Option<impl Iterator<Item = usize>> {
        let is_first = self.groups.find(cell) == cell;
        let after = |&cell: &usize| Some(self.next[cell]).filter(|&next| next != END);
        is_first.then(|| core::iter::successors(Some(cell), after))
    }
}

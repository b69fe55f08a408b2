//! Changes a rectangle of a pattern.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::forest::Forest;
use super::tree::{EMPTY, Id, LEAF_LEVEL, check_level};
use super::{Cells, Pattern};
use crate::geometry::number::Coord;
use crate::grid::Grid;
use crate::support::error::Result;

impl Pattern {
    /// Replaces the cells whose top-left one is `(x, y)` with `window`'s, dead and alive.
    /// Fails, and changes nothing, if the pattern would be more than 2^1024 cells across, or
    /// without the memory.
    pub fn write_window(&mut self, x: &Coord, y: &Coord, window: &Grid) -> Result<()> {
        let corner = [x - &self.origin[0], y - &self.origin[1]];
        *self = match self.with_window_in_grid(&corner, window)? {
            Some(written) => written,
            None => self.with_window_in_tree(corner.map(|at| at.0), window)?,
        };
        Ok(())
    }

    /// If the cells are in a grid that has room for the window's live ones.
    fn with_window_in_grid(&self, corner: &[Coord; 2], window: &Grid) -> Result<Option<Self>> {
        let near = corner.each_ref().map(|at| at.0.to_i32().map(i64::from));
        let (Cells::Grid(grid), [Some(left), Some(top)]) = (&*self.cells, near) else {
            return Ok(None);
        };
        let mut grid = grid.try_clone()?;
        for (x, y) in (0..window.height()).flat_map(|y| (0..window.width()).map(move |x| (x, y))) {
            let within = |at: i64, length: u32| u32::try_from(at).ok().filter(|&at| at < length);
            let column = within(left + i64::from(x), grid.width());
            match column.zip(within(top + i64::from(y), grid.height())) {
                Some((column, row)) => grid.set(column, row, window.get(x, y)),
                None if window.get(x, y) => return Ok(None),
                None => {}
            }
        }
        Ok(Some(Self::from_grid(grid, self.origin.clone())))
    }

    fn with_window_in_tree(&self, mut corner: [BigInt; 2], window: &Grid) -> Result<Self> {
        let (tree, origin) = self.to_tree()?;
        let (mut forest, mut origin) = (Forest::default(), origin.clone());
        let (mut root, mut level) = (forest.adopt(&tree)?, tree.level);
        let size = [window.width(), window.height()];
        loop {
            let side = BigInt::from(1) << level;
            let is_before = corner.each_ref().map(|at| *at < BigInt::ZERO);
            if (0..2).all(|axis| !is_before[axis] && &corner[axis] + size[axis] <= side) {
                break;
            }
            level += 1;
            check_level(level.into())?;
            let mut children = [EMPTY; 4];
            children[usize::from(is_before[0]) + 2 * usize::from(is_before[1])] = root;
            root = forest.branch(level, children);
            for axis in (0..2).filter(|&axis| is_before[axis]) {
                corner[axis] += &side;
                origin[axis].0 -= &side;
            }
        }
        let root = write(&mut forest, root, level, corner.map(|at| -at), window);
        Self::from_tree(forest.finish(root, level)?, origin)
    }
}

/// The square with the window written over it. `at` is its corner, seen from the window's.
fn write(forest: &mut Forest, id: Id, level: u32, at: [BigInt; 2], window: &Grid) -> Id {
    let (side, size) = (BigInt::from(1) << level, [window.width(), window.height()]);
    if (0..2).any(|axis| at[axis] >= size[axis].into() || -&at[axis] >= side) {
        return id;
    }
    if level == LEAF_LEVEL {
        let ([left, top], mut cells) =
            (at.map(|at| at.to_i64().unwrap_or(0)), forest.tree.leaf(id));
        for bit in 0..64 {
            let (x, y) = ((left + i64::from(bit % 8)) as u32, (top + i64::from(bit / 8)) as u32);
            if x < size[0] && y < size[1] {
                crate::support::bits::put(&mut cells, bit, window.get(x, y));
            }
        }
        return forest.leaf(cells);
    }
    let mut children = forest.tree.children(id);
    for (quarter, child) in children.iter_mut().enumerate() {
        let at = [0, 1].map(|axis| &at[axis] + (&side >> 1) * (quarter >> axis & 1));
        *child = write(forest, *child, level - 1, at, window);
    }
    forest.branch(level, children)
}

//! Changes a rectangle of a pattern.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::forest::Forest;
use super::tree::{EMPTY, Id, LEAF_LEVEL, check_level};
use super::{Cells, Pattern};
use crate::geometry::number::Coord;
use crate::geometry::point::Point;
use crate::grid::Grid;
use crate::support::error::Result;

impl Pattern {
    /// Replaces the cells whose top-left one is `(x, y)` with `window`'s, dead and alive.
    /// Fails, and changes nothing, if the pattern would be more than 2^1024 cells across, or
    /// without the memory.
    pub fn write_window(&mut self, x: &Coord, y: &Coord, window: &Grid) -> Result<()> {
        let corner = Point::new(x - &self.origin.x, y - &self.origin.y);
        *self = match self.with_window_in_grid(&corner, window)? {
            Some(written) => written,
            None => self.with_window_in_tree(corner, window)?,
        };
        Ok(())
    }

    /// If the cells are in a grid that has room for the window's live ones.
    fn with_window_in_grid(&self, corner: &Point, window: &Grid) -> Result<Option<Self>> {
        let near = corner.as_ref().map(|at| at.0.to_i32().map(i64::from));
        let (Cells::Grid(grid), Point { x: Some(left), y: Some(top) }) = (&*self.cells, near)
        else {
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

    fn with_window_in_tree(&self, mut corner: Point, window: &Grid) -> Result<Self> {
        let (tree, origin) = self.to_tree()?;
        let (mut forest, mut origin) = (Forest::default(), origin.clone());
        let (mut root, mut level) = (forest.adopt(&tree)?, tree.level);
        // The root doubles, towards the window, until it covers it.
        loop {
            let side = BigInt::from(1) << level;
            let is_covered =
                corner.as_ref().zip(window.size(), |at, size| *at >= 0 && &at.0 + size <= side);
            if is_covered.both() {
                break;
            }
            check_level(u64::from(level) + 1)?;
            let is_before = corner.as_ref().map(|at| *at < 0);
            let mut children = [EMPTY; 4];
            children[is_before.to_quarter()] = root;
            corner = corner.moved_by_squares(is_before.map(i64::from), level);
            origin = origin.moved_by_squares(is_before.map(|grows| -i64::from(grows)), level);
            level += 1;
            root = forest.branch(level, children);
        }
        let root = write(&mut forest, root, level, corner.map(|at| -at), window);
        Self::from_tree(forest.finish(root, level)?, origin)
    }
}

/// The square with the window written over it. `at` is its corner, seen from the window's.
fn write(forest: &mut Forest, id: Id, level: u32, at: Point, window: &Grid) -> Id {
    let side = BigInt::from(1) << level;
    if !at.as_ref().zip(window.size(), |at, size| *at < i64::from(size) && -&at.0 < side).both() {
        return id;
    }
    if level == LEAF_LEVEL {
        let (at, mut cells) = (at.to_i64().unwrap_or_default(), forest.tree.leaf(id));
        for bit in 0..64 {
            let (x, y) = ((at.x + i64::from(bit % 8)) as u32, (at.y + i64::from(bit / 8)) as u32);
            if x < window.width() && y < window.height() {
                crate::support::bits::put(&mut cells, bit, window.get(x, y));
            }
        }
        return forest.leaf(cells);
    }
    let mut children = forest.tree.children(id);
    for (quarter, child) in children.iter_mut().enumerate() {
        let at = at.moved_by_squares(Point::of_quarter(quarter), level - 1);
        *child = write(forest, *child, level - 1, at, window);
    }
    forest.branch(level, children)
}

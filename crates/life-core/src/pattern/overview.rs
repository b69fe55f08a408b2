//! A pattern scaled down without being expanded.

use alloc::vec;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::tree::{EMPTY, LEAF_LEVEL};
use super::{Cells, Pattern};
use crate::bits;
use crate::bounds::Bounds;
use crate::error::Result;
use crate::grid::Grid;

impl Pattern {
    /// A picture of `area` that is at most `width` by `height`, and its zoom z. Each cell of the
    /// picture stands for a square of side 2^z, and is alive if any cell there is. The squares are
    /// those that the pattern is stored in, so the picture may start up to one square early.
    pub fn overview(&self, area: &Bounds, width: u32, height: u32) -> Result<(Grid, u32)> {
        let first = [&area.x - &self.origin[0], &area.y - &self.origin[1]].map(|at| at.0);
        let last: [BigInt; 2] = [
            &first[0] + BigInt::from(area.width.0.clone()) - 1,
            &first[1] + BigInt::from(area.height.0.clone()) - 1,
        ];
        let side = |axis: usize, zoom: u32| {
            ((&last[axis] >> zoom) - (&first[axis] >> zoom) + 1u8).to_u32().unwrap_or(u32::MAX)
        };
        // An area across the origin never shrinks below two squares.
        let fits = |&zoom: &u32| side(0, zoom) <= width.max(2) && side(1, zoom) <= height.max(2);
        let zoom = (0..).find(fits).unwrap_or(0);
        let mut picture = Grid::new(side(0, zoom).min(width), side(1, zoom).min(height))?;
        if zoom == 0 {
            self.read_window(&area.x, &area.y, &mut picture);
            return Ok((picture, 0));
        }
        let size = [picture.width(), picture.height()];
        let corner = first.map(|at| -(at >> zoom));
        let near = |at: &[BigInt; 2]| {
            at[0].to_i32().zip(at[1].to_i32()).map(|(x, y)| (i64::from(x), i64::from(y)))
        };
        let mut plot = |at: Option<(i64, i64)>, x: u32, y: u32| {
            let scaled = |at: u32| i64::from(at.checked_shr(zoom).unwrap_or(0));
            at.inspect(|(left, top)| picture.paint(left + scaled(x), top + scaled(y), 1));
        };
        let tree = match &self.cells {
            Cells::Tree(tree) => tree,
            Cells::Grid(grid) => {
                let at = near(&corner);
                grid.live_cells().for_each(|(x, y)| plot(at, x, y));
                return Ok((picture, zoom));
            }
        };
        // Positions are in cells of the picture.
        let mut pending = vec![(tree.root, tree.level, corner)];
        while let Some((id, level, at)) = pending.pop() {
            let side = BigInt::from(1) << level.saturating_sub(zoom);
            if id == EMPTY || (0..2).any(|axis| at[axis] >= size[axis].into() || -&at[axis] >= side)
            {
                continue;
            }
            match level {
                _ if level <= zoom => plot(near(&at), 0, 0),
                LEAF_LEVEL => {
                    bits::ones(tree.leaf(id)).for_each(|bit| plot(near(&at), bit % 8, bit / 8))
                }
                _ => pending.extend((0..4u8).zip(tree.children(id)).map(|(index, child)| {
                    (
                        child,
                        level - 1,
                        [0, 1].map(|axis| &at[axis] + (&side >> 1) * (index >> axis & 1)),
                    )
                })),
            }
        }
        Ok((picture, zoom))
    }
}

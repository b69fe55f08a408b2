//! The 8×8 cells of a leaf, as a word in which cell (x, y) is bit 8y + x.

use super::tree::LEAF_LEVEL;
use crate::geometry::orientation::Orientation;
use crate::geometry::point::Point;
use crate::support::bits;

/// The leftmost cell of each row.
const COLUMN: u64 = 0x0101_0101_0101_0101;

/// The cells in the first columns and rows, 0 to 8 of each.
pub(crate) fn rectangle(size: Point<u32>) -> u64 {
    (COLUMN * bits::low(size.x)) & bits::low(8 * size.y)
}

/// The 8×8 cells from `at` on, 0 to 7 each way, of the square that four leaves make.
#[inline]
pub(crate) fn window(quad: [u64; 4], at: Point<u32>) -> u64 {
    let rows = |upper: u64, lower: u64| upper >> (8 * at.y) | lower << 8 << (56 - 8 * at.y);
    let from_west = rectangle(Point::new(8 - at.x, 8));
    (rows(quad[0], quad[2]) >> at.x & from_west)
        | (rows(quad[1], quad[3]) << (8 - at.x) & !from_west)
}

/// Moves the cells right and down, and drops those that leave the leaf.
pub(crate) fn shifted(cells: u64, by: Point<i64>) -> u64 {
    if by.x.abs() >= 8 || by.y.abs() >= 8 {
        return 0;
    }
    let mut quad = [0; 4];
    quad[by.map(|by| by > 0).to_quarter()] = cells;
    window(quad, by.map(|by| (-by).rem_euclid(8) as u32))
}

pub(crate) fn oriented(mut cells: u64, orientation: Orientation) -> u64 {
    if orientation.swaps_axes() {
        // The corners off the diagonal change places, in squares of side 2, 4 and 8.
        for (corners, distance) in
            [(0x00AA_00AA_00AA_00AA, 7), (0x0000_CCCC_0000_CCCC, 14), (0x0000_0000_F0F0_F0F0, 28)]
        {
            let difference = (cells ^ cells >> distance) & corners;
            cells ^= difference | difference << distance;
        }
    }
    match orientation.reverses() {
        Point { x: false, y: false } => cells,
        Point { x: false, y: true } => cells.swap_bytes(),
        Point { x: true, y: false } => cells.reverse_bits().swap_bytes(),
        Point { x: true, y: true } => cells.reverse_bits(),
    }
}

/// The live cells, in reading order.
pub(crate) fn cells(cells: u64) -> impl Iterator<Item = Point<u32>> {
    bits::ones(cells).map(|bit| Point::new(bit % 8, bit / 8))
}

/// The bit that stands for a cell of a tree, in the leaf that holds it.
pub(crate) fn bit_of(cell: &Point) -> u32 {
    let Point { x, y } = cell.within_square(LEAF_LEVEL);
    8 * y + x
}

//! The extended Wechsler format, in which apgcodes spell their cells.
//!
//! The bounding box is cut into strips of five rows, joined by `z`. Each column of a strip is one
//! digit in base 32, with the top cell worth 1. `w` is two zeros, `x` three, and `y0` to `yz` 4 to 39.

use alloc::{string::String, vec::Vec};

use super::Cell;

/// Adds the cells, at most five for each byte, or returns the offset of a byte that makes no sense.
pub(crate) fn decode(code: &str, cells: &mut Vec<Cell>) -> Result<(), usize> {
    let mut digits =
        code.char_indices().map(|(at, c)| c.to_digit(36).map(|d| (at, i64::from(d))).ok_or(at));
    let (mut x, mut top) = (0, 0);
    while let Some(digit) = digits.next() {
        match digit? {
            (_, 32) => x += 2,
            (_, 33) => x += 3,
            (at, 34) => x += 4 + digits.next().ok_or(at)??.1,
            (_, 35) => (x, top) = (0, top + 5),
            (_, column) => {
                cells.extend((0..5).filter(|y| column >> y & 1 == 1).map(|y| (x, top + y)));
                x += 1;
            }
        }
    }
    Ok(())
}

/// Moves the cells' bounding box to the origin, and sorts them as they are spelled.
pub(super) fn normalise(cells: &mut [Cell]) {
    let left = cells.iter().map(|cell| cell.0).min().unwrap_or(0);
    let top = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
    // For the sort, a cell's row within its strip goes into the low bits of its column.
    for (x, y) in cells.iter_mut() {
        (*x, *y) = ((*x - left) << 3 | ((*y - top) % 5), (*y - top) / 5);
    }
    super::sort(cells);
    cells.iter_mut().for_each(|(x, y)| (*x, *y) = (*x >> 3, 5 * *y + (*x & 7)));
}

/// Spells normalised cells.
pub(super) fn encode(cells: &[Cell]) -> String {
    let digit = |value: i64| char::from_digit(value as u32, 36).unwrap_or('0');
    let (mut code, mut strip, mut next_x) = (String::new(), 0, 0);
    for column in cells.chunk_by(|a, b| (a.0, a.1 / 5) == (b.0, b.1 / 5)) {
        let (x, y) = column[0];
        while strip < y / 5 {
            code.push('z');
            (strip, next_x) = (strip + 1, 0);
        }
        while next_x < x {
            let zeros = (x - next_x).min(39);
            match zeros {
                1..=3 => code.push(['0', 'w', 'x'][zeros as usize - 1]),
                _ => code.extend(['y', digit(zeros - 4)]),
            }
            next_x += zeros;
        }
        code.push(digit(column.iter().map(|cell| 1 << (cell.1 % 5)).sum()));
        next_x += 1;
    }
    if code.is_empty() { "0".into() } else { code }
}

//! Life on a short list of cells, for objects so small that an engine is not worth starting.

pub(crate) mod apgcode;
pub(crate) mod orbit;
pub(crate) mod wechsler;

use alloc::vec::Vec;

use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::memory::{self, TryVec};

pub(crate) type Cell = (i64, i64);

/// One generation under a rule without B0, in reading order. Cells that are in that order already
/// take one pass: each row of the result is merged from the three rows that it sees.
pub(crate) fn step(cells: &[Cell], rule: &Rule) -> Result<Vec<Cell>> {
    let mut sorted = memory::copy(cells)?;
    sort(&mut sorted);
    let (mut rows, mut next) =
        (sorted.chunk_by(|a, b| a.1 == b.1).peekable(), memory::with_capacity(cells.len() + 8)?);
    let (mut seen, mut y): ([&[Cell]; 3], _) = ([&[]; 3], 0);
    loop {
        y += 1;
        if seen[1].is_empty() && seen[2].is_empty() {
            let Some(row) = rows.peek() else { return Ok(next) };
            y = row[0].1 - 1;
        }
        seen = [seen[1], seen[2], rows.next_if(|row| row[0].1 == y + 1).unwrap_or_default()];
        step_row(seen, rule, |x| next.try_push((x, y)))?;
    }
}

/// Slides a neighbourhood along three rows, and jumps over their gaps.
fn step_row(
    mut rows: [&[Cell]; 3],
    rule: &Rule,
    mut born: impl FnMut(i64) -> Result<()>,
) -> Result<()> {
    const WITHOUT_WEST: u16 = 0b011_011_011;
    let (mut around, mut east) = (0, 0);
    loop {
        (around, east) = ((around & WITHOUT_WEST) << 1, east + 1);
        if around == 0 {
            let Some(first) = rows.iter().filter_map(|row| Some(row.first()?.0)).min() else {
                return Ok(());
            };
            east = first;
        }
        for (row, bit) in rows.iter_mut().zip([6, 3, 0]) {
            let is_alive = row.first().is_some_and(|cell| cell.0 == east);
            (around, *row) = (around | u16::from(is_alive) << bit, &row[usize::from(is_alive)..]);
        }
        if rule.next(around) {
            born(east - 1)?;
        }
    }
}

/// Puts cells in reading order. One wide key is compared without a branch.
pub(crate) fn sort(cells: &mut [Cell]) {
    cells.sort_unstable_by_key(|&(x, y)| (i128::from(y) << 64) + i128::from(x));
}

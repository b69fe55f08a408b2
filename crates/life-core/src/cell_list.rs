//! Life on a short list of cells, for objects so small that an engine is not worth starting.

use alloc::vec::Vec;
use hashbrown::HashMap;

use crate::rule::Rule;

pub(crate) type Cell = (i64, i64);

/// One generation under a rule without B0. The cells come in no order.
pub(crate) fn step(cells: &[Cell], rule: &Rule) -> Vec<Cell> {
    let mut neighbourhoods: HashMap<Cell, u16> = HashMap::with_capacity(4 * cells.len());
    for (&(x, y), bit) in cells.iter().flat_map(|cell| (0..9).map(move |bit| (cell, bit))) {
        *neighbourhoods.entry((x + bit % 3 - 1, y + bit / 3 - 1)).or_default() |= 1 << bit;
    }
    neighbourhoods
        .into_iter()
        .filter(|&(_, around)| rule.next(around))
        .map(|(cell, _)| cell)
        .collect()
}

/// Puts cells in reading order. One wide key is compared without a branch.
pub(crate) fn sort(cells: &mut [Cell]) {
    cells.sort_unstable_by_key(|&(x, y)| (i128::from(y) << 64) + i128::from(x));
}

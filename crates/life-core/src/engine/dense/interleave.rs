//! Converts a row between a grid's order and the kernel's, in which bit b of word j holds column
//! `b·span + j`. Both directions are a transposition of bits, 64 words at a time.

use crate::support::bits;

/// Calls `put(j, word)` for each word of the interleaved row.
pub(super) fn interleave(row: &[u64], mut put: impl FnMut(usize, u64)) {
    let span = row.len();
    for first in (0..span).step_by(64) {
        let mut block =
            core::array::from_fn(|bit| bits::read_at(row, bit as u64 * span as u64 + first as u64));
        bits::transpose(&mut block);
        (first..span).zip(block).for_each(|(at, word)| put(at, word));
    }
}

/// Rebuilds a row of `width` cells from the interleaved words `get(j)`.
pub(super) fn deinterleave(row: &mut [u64], width: u32, get: impl Fn(usize) -> u64) {
    let span = row.len();
    row.fill(0);
    for first in (0..span).step_by(64) {
        let mut block = [0; 64];
        (first..span).zip(&mut block).for_each(|(at, word)| *word = get(at));
        if block != [0; 64] {
            bits::transpose(&mut block);
            for (bit, cells) in (0..).zip(block) {
                bits::or_at(row, bit * span as u64 + first as u64, cells);
            }
        }
    }
    row[span - 1] &= bits::low((width - 1) % 64 + 1);
}

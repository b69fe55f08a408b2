//! A rule on one 32-bit word of cells, for the smallest machines. It needs no heap.

use super::circuit::{Circuit, Counting, Gates, Line};
use super::vector::Logic;
use crate::rule::Rule;

/// The neighbourhoods of 32 cells: three rows from north to south, each from west to east. Bit b of
/// all nine words belongs to the same cell.
pub(crate) type Neighbourhoods = [[u32; 3]; 3];

#[derive(Clone)]
pub(crate) struct WordKernel(Method);

#[derive(Clone)]
enum Method {
    Counting(Counting),
    /// A rule that is not B/S is looked up cell by cell.
    Table(Rule),
}

impl Logic for u32 {
    #[inline(always)]
    fn splat(word: u64) -> Self {
        word as Self
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self & !other
    }
}

impl WordKernel {
    /// The rule has no B0.
    pub fn new(rule: &Rule) -> Self {
        Self(match rule.counts() {
            Some(counts) => Method::Counting(Counting::new(counts)),
            None => Method::Table(*rule),
        })
    }

    #[inline]
    pub fn next(&self, cells: &Neighbourhoods) -> u32 {
        match &self.0 {
            Method::Counting(circuit) => {
                let [north, middle, south] = [0, 1, 2].map(|row| Line::new(cells[row]));
                // The circuit gives two rows, and the compiler drops the second.
                circuit.ready(&mut None).next([north, middle, south, south])[0]
            }
            Method::Table(rule) => (0..u32::BITS).fold(0, |next, bit| {
                let words = cells.as_flattened().iter();
                let around = words.fold(0, |around, word| around << 1 | (word >> bit & 1) as u16);
                next | u32::from(rule.next(around)) << bit
            }),
        }
    }
}

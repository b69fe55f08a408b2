//! Lets the tests check each type of [`Rows`] by itself, also those that this CPU's paths do not use.

use alloc::vec::Vec;

use super::Isa;
use super::vector::{Cpu, Job, Logic, Rows};

/// What each operation gives for the rows `a` and `b`.
#[derive(Debug, PartialEq, Eq)]
pub struct RowResults {
    /// And, or, xor, and `a & !b`.
    pub logic: [[u32; 8]; 4],
    /// The first two rows of `a` in every word.
    pub splat: [u32; 8],
    /// The first 16 columns of `a`.
    pub widened: [u32; 8],
    /// `a` moved westward and eastward.
    pub moved: [[u32; 8]; 2],
    /// `a` rotated by 1, 2, 4 and 6 lanes.
    pub rotated: [[u32; 8]; 4],
    /// The rows of `a` that have a live cell.
    pub occupied: u32,
}

/// The results on every instruction set that runs here, and on plain words.
pub fn row_results(a: [u32; 8], b: [u32; 8], columns: u32) -> Vec<RowResults> {
    Isa::under_test().map(|isa| isa.run(Operations { a, b, columns })).collect()
}

struct Operations {
    a: [u32; 8],
    b: [u32; 8],
    columns: u32,
}

impl Job for Operations {
    type Output = RowResults;

    #[inline(always)]
    fn run<C: Cpu>(self) -> RowResults {
        let (a, b) = (C::Rows::load(&self.a), C::Rows::load(&self.b));
        let rotated = [a.rotate::<1>(), a.rotate::<2>(), a.rotate::<4>(), a.rotate::<6>()];
        RowResults {
            logic: [a & b, a | b, a ^ b, a.and_not(b)].map(Rows::store),
            splat: C::Rows::splat(bytemuck::cast([self.a[0], self.a[1]])).store(),
            widened: C::Rows::widen(self.a.map(|row| row as u16)).store(),
            moved: [a.westward(self.columns), a.eastward(self.columns)].map(Rows::store),
            rotated: rotated.map(Rows::store),
            occupied: a.occupied(),
        }
    }
}

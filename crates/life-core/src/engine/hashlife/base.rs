//! The smallest squares, whose futures the kernel computes.

use alloc::vec::Vec;

use super::store::{Leaf, STORE_LEAF_LEVEL, Store};
use crate::kernel::{Circuit, Cpu, Rows, RuleJob, window};
use crate::pattern::tree::Quad;

/// The level at which the kernel takes over: 32×32 cells, for up to 8 generations.
pub(super) const BASE_LEVEL: u32 = STORE_LEAF_LEVEL + 1;
pub(super) const BASE_GENERATIONS: u32 = 8;

/// Appends the middle of each square, some generations later, to `futures`.
pub(super) struct BaseCases<'a> {
    pub store: &'a Store,
    /// The four leaves of each square.
    pub squares: &'a [Quad],
    pub generations: u32,
    pub starts_odd: bool,
    pub futures: &'a mut Vec<Leaf>,
}

impl RuleJob for BaseCases<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu, K: Circuit>(self, circuits: &[K; 2]) {
        #[inline(always)]
        fn rows<R: Rows>([nw, ne, sw, se]: [&Leaf; 4], k: usize) -> R {
            R::widen(bytemuck::cast([nw[k], sw[k]]))
                | R::widen(bytemuck::cast([ne[k], se[k]])).eastward(16)
        }
        let Self { store, generations, starts_odd, .. } = self;
        self.squares.as_flattened().iter().for_each(|&leaf| store.prefetch_leaf(leaf));
        for &[nw, ne, sw, se] in self.squares {
            let leaves = [store.cells(nw), store.cells(ne), store.cells(sw), store.cells(se)];
            let start: [C::Rows; 4] =
                [rows(leaves, 0), rows(leaves, 1), rows(leaves, 2), rows(leaves, 3)];
            let end = window::advance(start, circuits, starts_odd, generations, BASE_GENERATIONS);
            let mut cells = Leaf::default();
            for k in 0..4 {
                let rows = end[k].store();
                cells[k] = [rows[0] as u16, rows[1] as u16, rows[2] as u16, rows[3] as u16];
            }
            self.futures.push(cells);
        }
    }
}

//! The recursion that finds a square's future.
//!
//! It can stop after any square that it completes. Everything found by then is remembered, so the
//! next attempt is back at the same place after one walk down the tree. That is how a run is
//! paused for a report, and for the tables to grow or be collected.

use alloc::vec::Vec;
use hashbrown::HashMap;
use num_bigint::BigUint;

use super::store::{LEAF_LEVEL, Leaf, Store, UNKNOWN};
use crate::kernel::{Circuit, Cpu, Kernel, Rows, RuleJob, window};
use crate::pattern::tree::{EMPTY, Id, Quad, inner_quad};

/// The level at which the kernel takes over: 32×32 cells, for up to 8 generations.
const BASE_LEVEL: u32 = LEAF_LEVEL + 1;
const BASE_GENERATIONS: u32 = 8;
/// The most nodes or leaves that one call adds by itself.
pub(super) const ITEMS_PER_CALL: usize = 20;

pub(super) struct Evolution<'a> {
    pub store: &'a mut Store,
    pub kernel: &'a Kernel,
    /// The generations that the whole tree advances by.
    pub leap: &'a BigUint,
    /// Only a leap of one generation may start at an odd one.
    pub starts_odd: bool,
    /// What [`partial`](Self::partial) has found for this leap.
    pub partials: &'a mut HashMap<Id, Id>,
    /// Gets the squares that were being worked on when it stopped.
    pub in_progress: &'a mut Vec<Id>,
    /// It stops when it has completed this many squares.
    pub fuel: usize,
    /// It also stops when the store has this many nodes or leaves.
    pub full_at: [usize; 2],
    pub base_cases: u64,
}

impl Evolution<'_> {
    /// The middle half of a square after a quarter of its side in generations.
    #[inline(always)]
    fn full(&mut self, id: Id, level: u32) -> Option<Id> {
        match self.store.node(id).result {
            UNKNOWN => self.compute_full(id, level),
            known => Some(known),
        }
    }

    fn compute_full(&mut self, id: Id, level: u32) -> Option<Id> {
        let children = self.store.children(id);
        let result = if level == BASE_LEVEL {
            self.base(children, BASE_GENERATIONS)
        } else {
            let nine = self.nine(children);
            let halfway = self.each(nine, &[], |this, id| this.full(id, level - 1))?;
            let four = self.four(halfway);
            let quarters = self.each(four, &nine, |this, id| this.full(id, level - 1))?;
            self.store.join(quarters)
        };
        self.store.nodes.items[id as usize].result = result;
        self.burn(result)
    }

    /// The middle half of a square after the leap, modulo a quarter of its side.
    pub fn partial(&mut self, id: Id, level: u32) -> Option<Id> {
        if id == EMPTY {
            return Some(EMPTY);
        }
        if let Some(&known) = self.partials.get(&id) {
            return Some(known);
        }
        let children = self.store.children(id);
        let result = if self.leap.trailing_zeros().is_none_or(|zeros| zeros >= (level - 2).into()) {
            self.middle(children, level)
        } else if level == BASE_LEVEL {
            self.base(children, self.leap.iter_u32_digits().next().unwrap_or(0) % BASE_GENERATIONS)
        } else {
            // The first half of the time is taken whole or not at all, and the rest is handed down.
            let (nine, halfway) = if self.leap.bit((level - 3).into()) {
                let nine = self.nine(children);
                (nine, self.each(nine, &[], |this, id| this.full(id, level - 1))?)
            } else {
                let grandchildren = children.map(|child| self.store.children(child));
                let middle =
                    |at: usize| self.middle(inner_quad(&grandchildren, at % 3, at / 3), level - 1);
                ([EMPTY; 9], core::array::from_fn(middle))
            };
            let four = self.four(halfway);
            let quarters = self.each(four, &nine, |this, id| this.partial(id, level - 1))?;
            self.store.join(quarters)
        };
        self.partials.insert(id, result);
        self.burn(result)
    }

    #[inline(always)]
    fn burn(&mut self, result: Id) -> Option<Id> {
        self.fuel -= 1;
        let has_room = self.store.nodes.items.len() < self.full_at[0]
            && self.store.leaves.items.len() < self.full_at[1];
        (self.fuel > 0 && has_room).then_some(result)
    }

    #[inline(always)]
    fn each<const N: usize>(
        &mut self,
        squares: [Id; N],
        earlier: &[Id],
        evolve: impl Fn(&mut Self, Id) -> Option<Id>,
    ) -> Option<[Id; N]> {
        let mut results = [EMPTY; N];
        for at in 0..N {
            let Some(result) = evolve(self, squares[at]) else {
                self.in_progress.extend(squares.iter().chain(earlier));
                return None;
            };
            results[at] = result;
        }
        Some(results)
    }

    /// The nine overlapping squares of half the side.
    #[inline(always)]
    fn nine(&mut self, [nw, ne, sw, se]: Quad) -> [Id; 9] {
        let store = &mut *self.store;
        let below =
            [store.children(nw), store.children(ne), store.children(sw), store.children(se)];
        let at = |x, y| inner_quad(&below, x, y);
        let [n, w, c, e, s] = store.join_all([at(1, 0), at(0, 1), at(1, 1), at(2, 1), at(1, 2)]);
        [nw, n, ne, w, c, e, sw, s, se]
    }

    #[inline(always)]
    fn four(&mut self, [nw, n, ne, w, c, e, sw, s, se]: [Id; 9]) -> Quad {
        self.store.join_all([[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]])
    }

    /// The middle half, as it is now, of the square of `level` that has these children.
    fn middle(&mut self, children: Quad, level: u32) -> Id {
        match children {
            [EMPTY, EMPTY, EMPTY, EMPTY] => EMPTY,
            _ if level == BASE_LEVEL => self.base(children, 0),
            _ => {
                self.store.join(inner_quad(&children.map(|child| self.store.children(child)), 1, 1))
            }
        }
    }

    #[inline(always)]
    fn base(&mut self, [nw, ne, sw, se]: Quad, generations: u32) -> Id {
        let store = &*self.store;
        let leaves = [store.cells(nw), store.cells(ne), store.cells(sw), store.cells(se)];
        let cells = self.kernel.run(BaseCase { leaves, generations, starts_odd: self.starts_odd });
        self.base_cases += 1;
        self.store.leaf(cells)
    }
}

struct BaseCase<'a> {
    leaves: [&'a Leaf; 4],
    generations: u32,
    starts_odd: bool,
}

impl RuleJob for BaseCase<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn run<C: Cpu, K: Circuit>(self, circuits: &[K; 2]) -> Leaf {
        #[inline(always)]
        fn rows<R: Rows>([nw, ne, sw, se]: [&Leaf; 4], k: usize) -> R {
            R::widen(bytemuck::cast([nw[k], sw[k]]))
                | R::widen(bytemuck::cast([ne[k], se[k]])).eastward(16)
        }
        let leaves = self.leaves;
        let start: [C::Rows; 4] =
            [rows(leaves, 0), rows(leaves, 1), rows(leaves, 2), rows(leaves, 3)];
        let end =
            window::advance(start, circuits, self.starts_odd, self.generations, BASE_GENERATIONS);
        let mut cells = Leaf::default();
        for k in 0..4 {
            let rows = end[k].store();
            cells[k] = [rows[0] as u16, rows[1] as u16, rows[2] as u16, rows[3] as u16];
        }
        cells
    }
}

//! The recursion that finds the futures of squares.
//!
//! It works on a batch of squares of one level at a time, each stage for all of them before the
//! next. Their lookups do not depend on each other, so their cache misses overlap.
//!
//! It can stop before any stage. Everything found by then is remembered, so the next attempt is
//! back at the same place after one walk down the tree. That is how a run is paused for a report,
//! and for the tables to grow or be collected.

use core::mem::take;

use alloc::vec::Vec;
use hashbrown::HashMap;
use num_bigint::BigUint;

use super::base::Base;
use super::store::{Leaf, Store, UNKNOWN};
use crate::pattern::tree::{EMPTY, Id, Quad, inner_quad};
use crate::support::error::Error;
use crate::support::memory::TryRoom;

/// The most nodes or leaves that one stage adds for each square of a batch.
pub(super) const ITEMS_PER_SQUARE: usize = 9;
/// The result of a square that is already in a batch.
const PENDING: Id = UNKNOWN - 1;

/// How far a square advances: by a quarter of its side, or by the leap modulo that.
const FULL: bool = true;
const PARTIAL: bool = false;

/// Lists that keep their memory from one batch to the next.
#[derive(Default)]
pub(super) struct Lists {
    /// The squares that are to be looked up, as their children or their cells.
    quads: Vec<Quad>,
    cells: Vec<Leaf>,
    /// What the last stage has found.
    found: Vec<Id>,
}

/// The lists of one level, which must last while the levels below it work.
#[derive(Default)]
pub(super) struct Frame {
    unknown: Vec<Id>,
    /// The nine overlapping squares of half the side: all the corners, and then all the others.
    nine: Vec<Id>,
    /// The four that are made of the nine's futures.
    four: Vec<Id>,
}

pub(super) struct Evolution<'a> {
    pub store: &'a mut Store,
    pub base: &'a mut Base,
    /// The level of the squares that it computes.
    pub base_level: u32,
    /// The generations that the whole tree advances by.
    pub leap: &'a BigUint,
    /// Only a leap of one generation may start at an odd one.
    pub starts_odd: bool,
    /// The partial futures that have been found for this leap.
    pub partials: &'a mut HashMap<Id, Id>,
    /// Gets the squares that were being worked on when it stopped.
    pub in_progress: &'a mut Vec<Id>,
    pub lists: &'a mut Lists,
    /// The most squares in a batch.
    pub width: usize,
    /// It stops when it has completed this many squares, or when the store is full.
    pub fuel: u64,
    pub squares: u64,
    pub base_cases: u64,
    /// Why it stopped, if a list or `partials` could not grow.
    pub failure: Option<Error>,
}

impl Evolution<'_> {
    /// The middle half of the root after the leap. There is a frame for each level of the tree.
    pub fn run(&mut self, root: Id, frames: &mut [Frame]) -> Option<Id> {
        self.evolve::<PARTIAL>(&[root], frames)?;
        Some(self.result::<PARTIAL>(root))
    }

    #[inline(always)]
    fn result<const IS_FULL: bool>(&self, id: Id) -> Id {
        match id {
            _ if IS_FULL => self.store.node(id).result,
            EMPTY => EMPTY,
            _ => self.partials.get(&id).copied().unwrap_or(UNKNOWN),
        }
    }

    #[inline(always)]
    fn set_result<const IS_FULL: bool>(&mut self, id: Id, result: Id) {
        if IS_FULL {
            self.store.nodes.items[id as usize].result = result;
        } else if result == UNKNOWN {
            self.partials.remove(&id);
        } else if let Some(known) = self.partials.get_mut(&id) {
            // Inserting would grow a full map even for a key that it has.
            *known = result;
        } else {
            self.partials.insert(id, result);
        }
    }

    /// Makes the results of the squares known. Their level is the number of `frames`.
    fn evolve<const IS_FULL: bool>(&mut self, squares: &[Id], frames: &mut [Frame]) -> Option<()> {
        let (frame, below) = frames.split_last_mut()?;
        let mut unknown = take(&mut frame.unknown);
        unknown.clear();
        unknown.extend_from_slice(squares);
        retain(&mut unknown, |id| self.result::<IS_FULL>(id) == UNKNOWN);
        if !IS_FULL && let Err(error) = self.partials.try_room(unknown.len()) {
            self.failure = Some(error);
            self.in_progress.extend(squares);
            return None;
        }
        retain(&mut unknown, |id| {
            let is_first = self.result::<IS_FULL>(id) == UNKNOWN;
            self.set_result::<IS_FULL>(id, PENDING);
            is_first
        });
        for (number, batch) in unknown.chunks(self.width).enumerate() {
            if self.compute::<IS_FULL>(batch, frame, below).is_none() {
                let left = &unknown[number * self.width..];
                left.iter().for_each(|&id| self.set_result::<IS_FULL>(id, UNKNOWN));
                self.in_progress.extend(squares);
                return None;
            }
            for (at, &id) in batch.iter().enumerate() {
                self.set_result::<IS_FULL>(id, self.lists.found[at]);
            }
            self.squares += batch.len() as u64;
        }
        frame.unknown = unknown;
        Some(())
    }

    /// Leaves the results of a batch in `found`.
    #[inline(always)]
    fn compute<const IS_FULL: bool>(
        &mut self,
        batch: &[Id],
        Frame { nine, four, .. }: &mut Frame,
        below: &mut [Frame],
    ) -> Option<()> {
        let level = below.len() as u32 + 1;
        if self.squares >= self.fuel {
            return None;
        }
        let stands_still =
            !IS_FULL && self.leap.trailing_zeros().is_none_or(|zeros| zeros >= (level - 2).into());
        if stands_still || level == self.base_level {
            self.lists.quads.clear();
            self.lists.quads.extend(batch.iter().map(|&id| self.store.children(id)));
            return match self.leap.iter_u32_digits().next().unwrap_or(0) {
                _ if stands_still => self.middles(level),
                _ if IS_FULL => self.base(1 << (level - 2)),
                leap => self.base(leap % (1 << (level - 2))),
            };
        }

        // The first half of the time is taken whole or not at all, and the rest is handed down.
        self.split(batch, nine);
        if IS_FULL || self.leap.bit((level - 3).into()) {
            self.store.join_all(&self.lists.quads, nine)?;
            self.evolve::<FULL>(nine, below)?;
            self.lists.found.clear();
            self.lists.found.extend(nine.iter().map(|&id| self.store.node(id).result));
        } else {
            self.lists.quads.splice(..0, nine.drain(..).map(|id| self.store.children(id)));
            self.middles(level - 1)?;
        }
        let second_half = self.second_half::<IS_FULL>(four, below);
        if second_half.is_none() {
            self.in_progress.extend(nine.iter());
        }
        second_half
    }

    /// Lists the corners of each square in `corners`, and the five squares between them in `quads`.
    #[inline(always)]
    fn split(&mut self, batch: &[Id], corners: &mut Vec<Id>) {
        let (store, quads) = (&*self.store, &mut self.lists.quads);
        corners.clear();
        batch.iter().for_each(|&id| corners.extend_from_slice(&store.children(id)));
        corners.iter().for_each(|&id| store.prefetch_node(id));
        quads.clear();
        for &[nw, ne, sw, se] in corners.as_chunks().0 {
            let below =
                [store.children(nw), store.children(ne), store.children(sw), store.children(se)];
            let at = |x, y| inner_quad(&below, x, y);
            quads.extend_from_slice(&[at(1, 0), at(0, 1), at(1, 1), at(2, 1), at(1, 2)]);
        }
    }

    /// From the nine halfway futures of each square in `found`, to its result there.
    #[inline(always)]
    fn second_half<const IS_FULL: bool>(
        &mut self,
        four: &mut Vec<Id>,
        below: &mut [Frame],
    ) -> Option<()> {
        let Lists { quads, found, .. } = self.lists;
        let (corners, others) = found.split_at(found.len() / 9 * 4);
        quads.clear();
        for (&[nw, ne, sw, se], &[n, w, c, e, s]) in
            corners.as_chunks().0.iter().zip(others.as_chunks().0)
        {
            quads.extend_from_slice(&[[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]);
        }
        four.clear();
        self.store.join_all(quads, four)?;
        self.evolve::<IS_FULL>(four, below)?;

        let mut quads = take(&mut self.lists.quads);
        quads.clear();
        quads.extend(
            four.as_chunks().0.iter().map(|quad: &Quad| quad.map(|id| self.result::<IS_FULL>(id))),
        );
        self.lists.quads = quads;
        let joined = self.join_quads();
        if joined.is_none() {
            self.in_progress.extend(four.iter());
        }
        joined
    }

    #[inline(always)]
    fn join_quads(&mut self) -> Option<()> {
        self.lists.found.clear();
        self.store.join_all(&self.lists.quads, &mut self.lists.found)
    }

    /// From the children of squares of `level` in `quads`, to their present middles in `found`.
    fn middles(&mut self, level: u32) -> Option<()> {
        if level == self.base_level {
            return self.base(0);
        }
        for quad in &mut self.lists.quads {
            *quad = inner_quad(&quad.map(|child| self.store.children(child)), 1, 1);
        }
        self.join_quads()
    }

    /// From the leaves of squares in `quads`, to their futures in `found`.
    fn base(&mut self, generations: u32) -> Option<()> {
        let Lists { quads, cells, found } = self.lists;
        cells.clear();
        cells.try_room(quads.len()).map_err(|error| self.failure = Some(error)).ok()?;
        self.base_cases += if generations == 0 { 0 } else { quads.len() as u64 };
        found.clear();
        self.base.advance(self.store, quads, (generations, self.starts_odd), cells, found)
    }
}

/// As `Vec::retain`, but with no branch to mispredict.
#[inline(always)]
fn retain(ids: &mut Vec<Id>, mut keeps: impl FnMut(Id) -> bool) {
    let (slots, mut kept) = (&mut ids[..], 0);
    for at in 0..slots.len() {
        let id = slots[at];
        slots[kept] = id;
        kept += usize::from(keeps(id));
    }
    ids.truncate(kept);
}

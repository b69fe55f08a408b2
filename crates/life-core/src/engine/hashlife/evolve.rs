//! The recursion that finds the futures of squares.
//!
//! It works on a batch of squares of one level at a time, each stage for all of them before the
//! next. Their lookups do not depend on each other, so their cache misses overlap.
//!
//! A *task* is a node whose result is wanted: a square that advances in full, or else a [`Memo`].
//!
//! It can stop before any stage. Everything found by then is remembered, so the next attempt is
//! back at the same place after one walk down the tree. That is how a run is paused for a report,
//! and for the tables to grow or be collected.

use core::mem::take;

use alloc::vec::Vec;

use super::base::Base;
use super::leap::Leap;
use super::share::{Exchange, Offer};
use super::store::{FRESHEST, Leaf, Memo, PENDING, UNKNOWN, Writer};
use super::streams::PairLists;
use crate::pattern::tree::{EMPTY, Id, Quad, inner_quad};
use crate::support::error::Error;
use crate::support::memory::TryRoom;
use crate::support::shared::Patience;

/// The most nodes or leaves that one stage adds for each square of a batch.
pub(super) const ITEMS_PER_SQUARE: usize = 9;

/// What the tasks of a list ask for.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    /// Whether a square advances by a quarter of its side, or by the leap modulo that.
    pub is_full: bool,
    /// Whether the squares are StreamLife's pairs. A list then has all first squares, and then
    /// all second ones.
    pub is_pair: bool,
}

/// What one thread keeps from one attempt to the next, on cache lines of its own.
#[repr(align(128))]
pub(super) struct Worker {
    pub base: Base,
    pub lists: Lists,
    /// One for each level of the tree.
    pub frames: Vec<Frame>,
    pub tally: Tally,
}

impl Worker {
    pub fn new(base: Base) -> Self {
        Self { base, lists: Lists::default(), frames: Vec::new(), tally: Tally::default() }
    }
}

/// What a thread has done in an attempt.
#[derive(Default)]
pub(super) struct Tally {
    pub squares: u64,
    pub batches: u64,
    pub base_cases: u64,
    /// The tasks and squares that it was working on when it stopped.
    pub in_progress: Vec<Id>,
    /// Why it stopped, if a list could not grow.
    pub failure: Option<Error>,
}

/// Lists that keep their memory from one stage to the next.
#[derive(Default)]
pub(super) struct Lists {
    /// The squares that are to be looked up, as their children or their cells.
    pub quads: Vec<Quad>,
    cells: Vec<Leaf>,
    /// What the last stage has found.
    pub found: Vec<Id>,
}

/// The lists of one level, which must last while the levels below it work.
#[derive(Default)]
pub(super) struct Frame {
    unknown: Vec<Id>,
    claimed: Vec<Id>,
    memos: Vec<Id>,
    pub pairs: PairLists,
    /// For each square, the nine overlapping squares of half its side, row by row.
    nine: Vec<Id>,
    /// The four that are made of the nine's futures.
    four: Vec<Id>,
    /// The squares that a task of this level has lately taken, with all that lie below it.
    squares_per_task: Option<u64>,
}

/// One thread's part of an attempt. A function's `frames` are as many as its squares' level.
/// It returns `None` when the attempt is over.
pub(super) struct Evolution<'a> {
    pub writer: Writer<'a>,
    pub exchange: &'a Exchange,
    pub base: &'a mut Base,
    pub lists: &'a mut Lists,
    pub tally: &'a mut Tally,
    pub plan: Plan<'a>,
}

/// What is the same for all threads of an attempt.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub leap: &'a Leap,
    /// The level of the squares that the base case computes.
    pub base_level: u32,
    /// The most squares in a batch.
    pub width: usize,
    /// The attempt is over when one thread has completed this many squares.
    pub fuel: u64,
    /// Whether a collection will want to know which results have been used.
    pub tracks_use: bool,
}

impl Evolution<'_> {
    /// Takes offers until the attempt is over.
    pub fn help(&mut self, frames: &mut [Frame]) {
        self.help_until(frames, || false);
    }

    fn help_until(
        &mut self,
        frames: &mut [Frame],
        mut is_done: impl FnMut() -> bool,
    ) -> Option<()> {
        let mut patience = Patience::default();
        while !is_done() {
            if self.exchange.is_closed() {
                return None;
            }
            match self.exchange.take(frames.len() as u32) {
                Some(Offer { level, kind, tasks }) => {
                    let done = self.work_off(&tasks, kind, &mut frames[..level as usize]);
                    done.or_else(|| self.stop_at(&tasks))?;
                    patience = Patience::default();
                }
                None => patience.wait(),
            }
        }
        Some(())
    }

    #[inline(always)]
    pub fn has_fuel(&self) -> Option<()> {
        (self.tally.squares < self.plan.fuel && !self.exchange.is_closed()).then_some(())
    }

    /// Ends the attempt, and notes that the next one needs these squares or tasks with their results.
    pub fn stop_at(&mut self, ids: &[Id]) -> Option<()> {
        self.exchange.close();
        self.tally.in_progress.extend(ids);
        None
    }

    /// Leaves the futures of the squares in `found`.
    pub fn advance(&mut self, squares: &[Id], kind: Kind, frames: &mut [Frame]) -> Option<()> {
        if kind.is_pair {
            return self.advance_pairs(squares, kind, frames);
        }
        let (store, mut memos) = (self.writer.squares(), take(&mut frames.last_mut()?.memos));
        if !kind.is_full {
            let memo = Memo::partial(self.plan.leap.number, false);
            self.lists.quads.clear();
            self.lists.quads.extend(squares.iter().map(|&id| memo.about(id, EMPTY)));
            self.writer
                .join_all(&self.lists.quads, &mut memos)
                .or_else(|| self.stop_at(squares))?;
        }
        let tasks = if kind.is_full { squares } else { &memos };
        self.solve(tasks, kind, frames)?;
        self.lists.found.clear();
        self.lists.found.extend(tasks.iter().map(|&id| store.result(id)));
        frames.last_mut()?.memos = memos;
        Some(())
    }

    /// Makes the results of the tasks known.
    pub fn solve(&mut self, tasks: &[Id], kind: Kind, frames: &mut [Frame]) -> Option<()> {
        let (store, frame) = (self.writer.squares(), frames.last_mut()?);
        if self.plan.tracks_use {
            let used = tasks.iter().map(|&id| store.node(id));
            used.filter(|node| node.result.get() < PENDING && node.freshness() < FRESHEST)
                .for_each(|node| node.set_remarks(node.note(), FRESHEST));
        }
        filter_into(&mut frame.unknown, tasks, |id| store.result(id) >= PENDING);
        if frame.unknown.is_empty() {
            return Some(());
        }
        let (mut unknown, mut claimed) = (take(&mut frame.unknown), take(&mut frame.claimed));
        if self.exchange.is_shared() {
            filter_into(&mut claimed, &unknown, |id| {
                store.result(id) == UNKNOWN && store.node(id).result.set_if(UNKNOWN, PENDING)
            });
        } else {
            filter_into(&mut claimed, &unknown, |id| {
                let is_first = store.result(id) == UNKNOWN;
                store.node(id).result.set(PENDING);
                is_first
            });
            unknown.clear();
        }
        let is_all_known = || {
            while unknown.pop_if(|id| store.result(*id) < PENDING).is_some() {}
            unknown.is_empty()
        };
        (self.work_off(&claimed, kind, frames))
            .and_then(|()| self.help_until(frames, is_all_known))
            .or_else(|| self.stop_at(tasks))?;
        let frame = frames.last_mut()?;
        (frame.unknown, frame.claimed) = (unknown, claimed);
        Some(())
    }

    /// Computes claimed tasks, or offers them. If it stops, it gives up the claims that are left.
    fn work_off(&mut self, mut tasks: &[Id], kind: Kind, frames: &mut [Frame]) -> Option<()> {
        let (store, level) = (self.writer.squares(), frames.len() as u32);
        let (frame, below) = frames.split_last_mut()?;
        let width = self.plan.width.div_ceil(1 + usize::from(kind.is_pair));
        while !tasks.is_empty() {
            let (kept, spare) = tasks.split_at(tasks.len().div_ceil(2));
            // A level on which nothing has been finished yet probably has long tasks.
            let spare_work = spare.len() as u64 * frame.squares_per_task.unwrap_or(self.plan.fuel);
            if self.exchange.wants(level, spare_work) {
                self.exchange.offer(Offer { level, kind, tasks: spare.into() });
                tasks = kept;
            }
            let (batch, later) = tasks.split_at(width.min(tasks.len()));
            let before = self.tally.squares;
            if self.compute(batch, kind, frame, below).is_none() {
                tasks.iter().for_each(|&id| store.node(id).result.set(UNKNOWN));
                return None;
            }
            self.tally.squares += self.lists.found.len() as u64;
            self.tally.batches += 1;
            let each = (self.tally.squares - before) / batch.len() as u64;
            let (results, seconds) = self.lists.found.split_at(batch.len());
            // A new result is as fresh as its work in squares has digits, less one.
            let freshness = if self.plan.tracks_use { FRESHEST.min(each.ilog10()) } else { 0 };
            if kind.is_pair || freshness > 0 {
                for (at, &id) in batch.iter().enumerate() {
                    let node = store.node(id);
                    node.set_remarks(
                        seconds.get(at).map_or(node.note(), |&second| second),
                        freshness,
                    );
                }
            }
            for (&id, &result) in batch.iter().zip(results) {
                store.node(id).result.set(result);
            }
            frame.squares_per_task = Some(each.midpoint(frame.squares_per_task.unwrap_or(each)));
            tasks = later;
        }
        Some(())
    }

    /// Leaves the results of a batch in `found`.
    #[inline(always)]
    fn compute(
        &mut self,
        batch: &[Id],
        kind: Kind,
        Frame { nine, four, .. }: &mut Frame,
        below: &mut [Frame],
    ) -> Option<()> {
        let (store, level) = (self.writer.squares(), below.len() as u32 + 1);
        self.has_fuel()?;
        let (leap, quads) = (&self.plan.leap.length, &mut self.lists.quads);
        quads.clear();
        if kind.is_full && !kind.is_pair {
            quads.extend(batch.iter().map(|&id| store.children(id)));
        } else {
            for side in 0..=usize::from(kind.is_pair) {
                quads.extend(batch.iter().map(|&memo| store.children(store.children(memo)[side])));
            }
        }
        if !kind.is_full && leap.trailing_zeros().is_none_or(|zeros| zeros >= (level - 2).into()) {
            return self.middles(level);
        }
        if level == self.plan.base_level {
            let (full, low) = (1 << (level - 2), leap.iter_u32_digits().next().unwrap_or(0));
            return self.base(if kind.is_full { full } else { low % full });
        }

        // The first half of the time is taken whole or not at all, and the rest is handed down.
        if kind.is_full || leap.bit((level - 3).into()) {
            self.split(nine)?;
            self.advance(nine, Kind { is_full: true, ..kind }, below)?;
        } else {
            let overlapping = |below| (0..9).map(move |at| inner_quad(&below, at % 3, at / 3));
            let squares = quads.len();
            for at in 0..squares {
                quads.extend(overlapping(store.grandchildren(quads[at])));
            }
            quads.drain(..squares);
            nine.clear();
            self.middles(level - 1)?;
        }
        self.second_half(kind, four, below).or_else(|| self.stop_at(nine))
    }

    /// From the children of squares in `quads`, to their nine overlapping squares.
    #[inline(always)]
    fn split(&mut self, nine: &mut Vec<Id>) -> Option<()> {
        let (store, Lists { quads, found, .. }) = (self.writer.squares(), &mut *self.lists);
        let squares = quads.len();
        quads.as_flattened().iter().for_each(|&id| store.prefetch_node(id));
        quads.resize(6 * squares, Quad::default());
        let (corners, between) = quads.split_at_mut(squares);
        for (&corners, five) in corners.iter().zip(between.as_chunks_mut().0) {
            let below = store.grandchildren(corners);
            let at = |x, y| inner_quad(&below, x, y);
            *five = [at(1, 0), at(0, 1), at(1, 1), at(2, 1), at(1, 2)];
        }
        self.writer.join_all(between, found)?;
        nine.clear();
        for (&[nw, ne, sw, se], &[n, w, c, e, s]) in corners.iter().zip(found.as_chunks().0) {
            nine.extend_from_slice(&[nw, n, ne, w, c, e, sw, s, se]);
        }
        Some(())
    }

    /// From the nine halfway futures of each square in `found`, to its result there.
    #[inline(always)]
    fn second_half(&mut self, kind: Kind, four: &mut Vec<Id>, below: &mut [Frame]) -> Option<()> {
        let Lists { quads, found, .. } = self.lists;
        quads.clear();
        for &[nw, n, ne, w, c, e, sw, s, se] in found.as_chunks().0 {
            quads.extend_from_slice(&[[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]);
        }
        self.writer.join_all(quads, four)?;
        self.advance(four, kind, below)?;
        let Lists { quads, found, .. } = self.lists;
        quads.clear();
        quads.extend_from_slice(found.as_chunks().0);
        self.writer.join_all(quads, found).or_else(|| self.stop_at(four))
    }

    /// From the children of squares of `level` in `quads`, to their present middles in `found`.
    fn middles(&mut self, level: u32) -> Option<()> {
        if level == self.plan.base_level {
            return self.base(0);
        }
        let (store, Lists { quads, found, .. }) = (self.writer.squares(), &mut *self.lists);
        quads.iter_mut().for_each(|quad| *quad = inner_quad(&store.grandchildren(*quad), 1, 1));
        self.writer.join_all(quads, found)
    }

    /// From the leaves of squares in `quads`, to their futures in `found`.
    fn base(&mut self, generations: u32) -> Option<()> {
        let Lists { quads, cells, found } = self.lists;
        cells.clear();
        cells.try_room(quads.len()).map_err(|error| self.tally.failure = Some(error)).ok()?;
        self.tally.base_cases += if generations == 0 { 0 } else { quads.len() as u64 };
        let time = (generations, self.plan.leap.starts_odd);
        self.base.advance(&mut self.writer, quads, time, cells, found)
    }
}

/// Replaces `kept` with the ids that pass, with no branch to mispredict.
#[inline(always)]
fn filter_into(kept: &mut Vec<Id>, ids: &[Id], mut passes: impl FnMut(Id) -> bool) {
    kept.resize(ids.len(), 0);
    let (slots, mut count) = (&mut kept[..], 0);
    for &id in ids {
        slots[count] = id;
        count += usize::from(passes(id));
    }
    kept.truncate(count);
}

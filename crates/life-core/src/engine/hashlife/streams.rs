//! StreamLife, for B3/S23 patterns in which streams of spaceships pass each other.
//!
//! HashLife sees new squares at every moment of such a passing. StreamLife holds the pattern as a
//! *pair* of trees: the second has what flies backward along an axis, and the first all else. Where
//! the [`Lanes`] of two squares in one place show that they cannot touch, each is advanced alone.
//! Other pairs go through HashLife's recursion together, and have memos of their own. The smallest
//! are united, which is how a spaceship gets from one tree to the other.

use core::mem::{swap, take};

use alloc::vec::Vec;

use super::evolve::{Evolution, Frame, Kind};
use super::lanes::Lanes;
use super::store::{LEAF, Leaf, Memo, STORE_LEAF_LEVEL, UNKNOWN, Writer};
use crate::pattern::tree::{EMPTY, Id, inner_quad};

pub(super) type Pair = [Id; 2];

/// The level of the smallest squares that have lanes.
const WINDOW_LEVEL: u32 = STORE_LEAF_LEVEL + 1;
/// A square's note is the number of a leaf that holds its lanes, or this for [`Lanes::BLOCKED`].
pub(super) const BLOCKED_NOTE: u32 = (1 << 30) - 1;
/// Finding the lanes of a smallest square takes as long as this many squares do.
const SQUARES_PER_WINDOW: u64 = 3;

#[derive(Default)]
pub(super) struct PairLists {
    /// The squares that are advanced alone, and the memos of the other pairs. Gaps are empty.
    alone: Vec<Id>,
    memos: Vec<Id>,
    futures: Vec<Id>,
}

impl Evolution<'_> {
    /// As [`advance`](Self::advance), for pairs.
    pub fn advance_pairs(
        &mut self,
        squares: &[Id],
        kind: Kind,
        frames: &mut [Frame],
    ) -> Option<()> {
        let mut lists = take(&mut frames.last_mut()?.pairs);
        (self.sort_pairs(squares, kind, frames.len() as u32, &mut lists))
            .and_then(|()| self.advance(&lists.alone, Kind { is_pair: false, ..kind }, frames))
            .map(|()| swap(&mut self.lists.found, &mut lists.futures))
            .and_then(|()| self.solve(&lists.memos, kind, frames))
            .or_else(|| self.stop_at(squares))?;
        let (firsts, seconds) = lists.futures.split_at_mut(lists.memos.len());
        for ((first, second), &memo) in firsts.iter_mut().zip(seconds).zip(&lists.memos) {
            let memo = self.writer.squares().node(memo);
            (*first, *second) = (*first | memo.result.get(), *second | memo.note());
        }
        swap(&mut self.lists.found, &mut lists.futures);
        frames.last_mut()?.pairs = lists;
        Some(())
    }

    /// Puts each pair either into `alone` or into `memos`.
    fn sort_pairs(
        &mut self,
        squares: &[Id],
        kind: Kind,
        level: u32,
        PairLists { alone, memos, .. }: &mut PairLists,
    ) -> Option<()> {
        let memo =
            if kind.is_full { Memo::PAIR } else { Memo::partial(self.plan.leap.number, true) };
        let count = squares.len() / 2;
        squares.iter().for_each(|&id| self.writer.squares().prefetch_node(id));
        alone.resize(2 * count, EMPTY);
        self.lists.quads.clear();
        for at in 0..count {
            let pair @ [first, second] = [squares[at], squares[count + at]];
            let apart = self.apart(pair, level)?;
            [alone[at], alone[count + at]] = apart.unwrap_or([EMPTY; 2]);
            self.lists.quads.push(apart.map_or(memo.about(first, second), |_| [EMPTY; 4]));
        }
        self.writer.join_all(&self.lists.quads, memos)
    }

    /// Two squares that can be advanced alone in the pair's place, if there are any.
    #[inline(always)]
    fn apart(&mut self, pair @ [first, second]: Pair, level: u32) -> Option<Option<Pair>> {
        let is_smallest = level == WINDOW_LEVEL;
        let only = if first == EMPTY || second == EMPTY {
            first | second
        } else if self.never_touch(pair, level)? {
            return Some(Some(pair));
        } else if is_smallest {
            unite(&mut self.writer, pair, level)?
        } else {
            return Some(None);
        };
        let lanes = self.lanes(only, level)?;
        let sorted = if lanes.flies_backward() { [EMPTY, only] } else { [only, EMPTY] };
        Some((is_smallest || lanes != Lanes::BLOCKED).then_some(sorted))
    }

    #[inline(always)]
    pub fn never_touch(&mut self, [first, second]: Pair, level: u32) -> Option<bool> {
        let lanes = self.lanes(first, level)?;
        Some(lanes != Lanes::BLOCKED && lanes.misses(self.lanes(second, level)?))
    }

    #[inline(always)]
    fn lanes(&mut self, id: Id, level: u32) -> Option<Lanes> {
        let store = self.writer.squares();
        match store.node(id).note() {
            BLOCKED_NOTE => Some(Lanes::BLOCKED),
            0 if id != EMPTY => self.note_lanes(id, level),
            leaf => Some(Lanes(bytemuck::cast(store.cells(leaf)))),
        }
    }

    #[inline(never)]
    fn note_lanes(&mut self, id: Id, level: u32) -> Option<Lanes> {
        let store = self.writer.squares();
        let lanes = if level == WINDOW_LEVEL {
            self.tally.squares += SQUARES_PER_WINDOW;
            Lanes::of_leaves(store.children(id).map(|leaf| store.cells(leaf)), self.base.isa()?)
        } else {
            self.lanes_of_parts(id, level)?
        };
        let note = match lanes {
            Lanes::BLOCKED => BLOCKED_NOTE,
            Lanes(words) => self.writer.leaf(bytemuck::cast(words)) & !LEAF,
        };
        self.writer.had_room()?;
        store.node(id).set_remarks(note, store.node(id).freshness());
        Some(lanes)
    }

    /// The nine overlapping squares of half the side determine all that a square does at first.
    fn lanes_of_parts(&mut self, id: Id, level: u32) -> Option<Lanes> {
        const CORNERS_FIRST: [(u8, u8); 9] =
            [(0, 0), (2, 0), (0, 2), (2, 2), (1, 0), (0, 1), (1, 1), (2, 1), (1, 2)];
        self.has_fuel()?;
        let store = self.writer.squares();
        let (corners, mut parts, mut lanes) = (store.children(id), [EMPTY; 9], Lanes::FREE);
        let below = store.grandchildren(corners);
        for (at, (x, y)) in CORNERS_FIRST.into_iter().enumerate() {
            parts[at] = match corners.get(at) {
                Some(&corner) => corner,
                None => self.writer.join(inner_quad(&below, x.into(), y.into())),
            };
            let Some(part) = self.writer.had_room().and_then(|()| self.lanes(parts[at], level - 1))
            else {
                self.stop_at(&parts);
                return None;
            };
            lanes = lanes.with_part(part, level, (x.into(), y.into()));
            if lanes == Lanes::BLOCKED {
                break;
            }
        }
        self.tally.squares += 1;
        Some(lanes)
    }
}

/// The square with the cells of both. `None` if the store has no room.
pub(super) fn unite(writer: &mut Writer<'_>, [first, second]: Pair, level: u32) -> Option<Id> {
    let store = writer.squares();
    if first == EMPTY || second == EMPTY {
        return Some(first | second);
    }
    if level == STORE_LEAF_LEVEL {
        let [a, b]: [[u64; 4]; 2] = bytemuck::cast([store.cells(first), store.cells(second)]);
        let cells: Leaf = bytemuck::cast([a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]]);
        let leaf = writer.leaf(cells);
        return writer.had_room().map(|()| leaf);
    }
    let memo = (level > WINDOW_LEVEL).then(|| writer.join(Memo::UNION.about(first, second)));
    writer.had_room()?;
    if let Some(known) = memo.map(|memo| store.result(memo)).filter(|&id| id != UNKNOWN) {
        return Some(known);
    }
    let mut children = store.children(first);
    for (child, other) in children.iter_mut().zip(store.children(second)) {
        *child = unite(writer, [*child, other], level - 1)?;
    }
    let union = writer.join(children);
    writer.had_room()?;
    memo.inspect(|&memo| store.node(memo).result.set(union));
    Some(union)
}

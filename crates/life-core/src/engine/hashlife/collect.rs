//! Garbage collection: marks what is needed or useful, and slides it to the front of the tables.

use alloc::vec::Vec;

use super::store::{FRESHEST, LEAF, Memo, NO_SQUARE, Node, Squares, Store, UNKNOWN};
use super::streams::BLOCKED_NOTE;
use crate::pattern::tree::{EMPTY, Id};
use crate::support::error::Result;
use crate::support::memory::{self, TryRoom, TryVec};

/// What a collection keeps beside the parts of the squares that it is given.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    Squares,
    /// The results of those squares, and of their memos under the leap with this number.
    TheirResults(u64),
    /// Those, and the freshest other results, until they fill two thirds of a table.
    FreshResults(u64),
}

/// Which items stay, and from that their new numbers. It takes a bit and a half an item.
struct Marks {
    words: Vec<u64>,
    count: usize,
    /// How many marks precede each word.
    before: Vec<u32>,
}

impl Marks {
    fn new(items: usize) -> Result<Self> {
        let mut words = memory::zeroed(items.div_ceil(64) as u64)?;
        words[0] = 1;
        Ok(Self { before: memory::with_capacity(words.len())?, count: 1, words })
    }

    fn has(&self, number: u32) -> bool {
        self.words[number as usize / 64] >> (number % 64) & 1 == 1
    }

    /// Returns whether the mark is new.
    fn add(&mut self, number: u32) -> bool {
        let is_new = !self.has(number);
        self.words[number as usize / 64] |= 1 << (number % 64);
        self.count += usize::from(is_new);
        is_new
    }

    fn add_up(&mut self) {
        let totals = self
            .words
            .iter()
            .scan(0, |total, word| Some(core::mem::replace(total, *total + word.count_ones())));
        self.before.extend(totals);
    }

    fn new_number(&self, number: u32) -> u32 {
        let word = number as usize / 64;
        self.before[word] + (self.words[word] & crate::support::bits::low(number % 64)).count_ones()
    }
}

/// The marks of the nodes and the leaves, which say what becomes of each square.
pub(super) struct Renaming {
    marks: [Marks; 2],
    /// Whether some of the freshest results had to go.
    pub is_cramped: bool,
}

/// The square that a node's note names: a pair's second result, or the leaf with a square's lanes.
fn noted(node: &Node) -> Id {
    match node.note() {
        0 | BLOCKED_NOTE => EMPTY,
        second if Memo::of(node.children()).is_some() => second,
        lanes => LEAF | lanes,
    }
}

impl Renaming {
    pub fn get(&self, id: Id) -> Option<Id> {
        let (marks, number) = (&self.marks[usize::from(id & LEAF != 0)], id & !LEAF);
        (id < NO_SQUARE && marks.has(number)).then(|| id & LEAF | marks.new_number(number))
    }

    /// Marks the squares on the stack with all their parts.
    fn mark(&mut self, stack: &mut Vec<Id>, store: Squares<'_>) -> Result<()> {
        while let Some(id) = stack.pop() {
            let is_leaf = id & LEAF != 0;
            if id < NO_SQUARE && self.marks[usize::from(is_leaf)].add(id & !LEAF) && !is_leaf {
                stack.try_room(5)?;
                stack.extend(store.children(id));
                stack.push(noted(store.node(id)));
            }
        }
        Ok(())
    }

    fn rename(&self, node: &Node) {
        let note = match noted(node) {
            EMPTY => node.note(),
            noted => self.get(noted).unwrap_or(EMPTY) & !LEAF,
        };
        node.set_remarks(note, node.freshness().saturating_sub(1));
        node.set_children(node.children().map(|child| self.get(child).unwrap_or(child)));
        node.result.set(self.get(node.result.get()).unwrap_or(UNKNOWN));
    }
}

impl Store {
    /// Keeps the `needed` squares and what `keep` says. If it fails, nothing has changed.
    pub fn collect(&mut self, mut needed: Vec<Id>, keep: Keep) -> Result<Renaming> {
        let (store, lengths) = (self.squares(), [self.nodes.len(), self.leaves.len()]);
        let marks = [Marks::new(lengths[0])?, Marks::new(lengths[1])?];
        let mut kept = Renaming { marks, is_cramped: false };
        if let Keep::TheirResults(leap) | Keep::FreshResults(leap) = keep {
            self.add_results(&mut needed, leap)?;
        }
        kept.mark(&mut needed, store)?;
        if let Keep::FreshResults(leap) = keep {
            let newest_first = || (1..lengths[0] as Id).rev();
            let by_freshness = (0..=FRESHEST).rev().flat_map(|freshness| {
                newest_first().filter(move |&id| store.node(id).freshness() == freshness)
            });
            let room = [self.nodes.capacity(), self.leaves.capacity()];
            for id in by_freshness {
                if (0..2).any(|table| kept.marks[table].count > room[table] / 3 * 2) {
                    kept.is_cramped = store.node(id).freshness() == FRESHEST;
                    break;
                }
                let is_stale = Memo::of(store.children(id)).is_some_and(|memo| memo.is_stale(leap));
                if store.result(id) != UNKNOWN && !is_stale {
                    needed.try_extend([id, store.result(id)])?;
                    kept.mark(&mut needed, store)?;
                }
            }
        }
        kept.marks.iter_mut().for_each(Marks::add_up);
        self.nodes.retain(|number| kept.marks[0].has(number), |node| kept.rename(node), &self.team);
        self.leaves.retain(|number| kept.marks[1].has(number), |_| (), &self.team);
        Ok(kept)
    }

    /// Adds the memos that are about these squares alone, and then the results of all.
    fn add_results(&self, needed: &mut Vec<Id>, leap: u64) -> Result<()> {
        let (store, mut is_needed) = (self.squares(), Marks::new(self.nodes.len())?);
        needed.iter().for_each(|&id| _ = is_needed.add(id));
        needed.try_extend((1..self.nodes.len() as Id).filter(|&id| {
            let children @ [first, second, ..] = store.children(id);
            Memo::of(children).is_some_and(|memo| !memo.is_stale(leap))
                && is_needed.has(first)
                && is_needed.has(second)
        }))?;
        (0..needed.len()).try_for_each(|at| needed.try_push(store.result(needed[at])))
    }
}

//! Garbage collection: marks what is needed, and slides it to the front of the tables.

use alloc::vec::Vec;

use super::store::{LEAF, Store, UNKNOWN};
use crate::pattern::tree::{EMPTY, Id};
use crate::support::error::Result;
use crate::support::memory::{self, TryRoom};

/// Which items stay, and from that their new numbers. It takes a bit and a half an item.
struct Marks {
    words: Vec<u64>,
    /// How many marks precede each word.
    before: Vec<u32>,
}

impl Marks {
    fn new(items: usize) -> Result<Self> {
        let mut words = memory::zeroed(items.div_ceil(64) as u64)?;
        words[0] = 1;
        Ok(Self { before: memory::with_capacity(words.len())?, words })
    }

    fn has(&self, number: u32) -> bool {
        self.words[number as usize / 64] >> (number % 64) & 1 == 1
    }

    fn count(&mut self) {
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

    fn retain<T>(&self, items: &mut Vec<T>) {
        let mut numbers = 0..;
        items.retain(|_| numbers.next().is_some_and(|number| self.has(number)));
    }
}

/// Says what became of each square.
pub(super) struct Renaming([Marks; 2]);

impl Renaming {
    pub fn get(&self, id: Id) -> Option<Id> {
        let (marks, number) = (&self.0[usize::from(id & LEAF != 0)], id & !LEAF);
        (id != UNKNOWN && marks.has(number)).then(|| id & LEAF | marks.new_number(number))
    }
}

impl Store {
    /// Keeps `roots` and their parts. With `keep_results`, it also keeps what each became.
    /// The indexes are stale until [`reindex`](Self::reindex). If it fails, nothing has changed.
    pub fn collect(&mut self, mut roots: Vec<Id>, keep_results: bool) -> Result<Renaming> {
        let mut marks = [Marks::new(self.nodes.items.len())?, Marks::new(self.leaves.items.len())?];
        while let Some(id) = roots.pop() {
            let (marks, number) = (&mut marks[usize::from(id & LEAF != 0)], id & !LEAF);
            if id == UNKNOWN || marks.has(number) {
                continue;
            }
            marks.words[number as usize / 64] |= 1 << (number % 64);
            if id & LEAF == 0 {
                roots.try_room(5)?;
                roots.extend(self.children(id));
                roots.extend(keep_results.then(|| self.node(id).result));
            }
        }
        marks.iter_mut().for_each(Marks::count);
        marks[0].retain(&mut self.nodes.items);
        marks[1].retain(&mut self.leaves.items);

        let renaming = Renaming(marks);
        for node in &mut self.nodes.items {
            node.children = node.children.map(|child| renaming.get(child).unwrap_or(EMPTY));
            node.result = renaming.get(node.result).unwrap_or(UNKNOWN);
        }
        Ok(renaming)
    }

    pub fn reindex(&mut self) {
        self.nodes.reindex();
        self.leaves.reindex();
    }
}

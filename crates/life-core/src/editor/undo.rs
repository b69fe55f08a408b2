//! The states before each edit.

use alloc::{collections::VecDeque, vec::Vec};

use crate::document::Document;
use crate::geometry::bounds::Bounds;

const MAX_EDITS: usize = 1000;
const MAX_BYTES: u64 = 512 << 20;

/// The board, the quick buffer and the selection.
#[derive(Clone, Debug)]
pub(super) struct Work {
    pub board: Document,
    pub quick: Document,
    /// Whether there are edits that no file has.
    pub is_edited: bool,
    /// The same for the quick buffer.
    pub is_quick_edited: bool,
    pub selection: Option<Bounds>,
    /// Counts the fresh starts, across which no history holds.
    pub era: u64,
}

impl Work {
    pub fn quick_save(&mut self) {
        (self.quick, self.is_quick_edited) = (self.board.clone(), self.is_edited);
    }
}

#[derive(Debug)]
pub(super) struct Undo {
    earlier: VecDeque<Work>,
    later: Vec<Work>,
    /// The most bytes for the states before the latest, which is always kept.
    budget: u64,
}

impl Undo {
    pub fn new() -> Self {
        Self { earlier: VecDeque::new(), later: Vec::new(), budget: MAX_BYTES }
    }

    pub fn set_budget(&mut self, bytes: u64) {
        self.budget = bytes.min(MAX_BYTES);
    }

    pub fn remember(&mut self, work: &Work) {
        self.later.clear();
        self.earlier.push_back(work.clone());
        let bytes = |work: &Work| work.board.states().bytes() + work.quick.states().bytes();
        while self.earlier.len() > MAX_EDITS
            || (self.earlier.len() > 1 && self.earlier.iter().map(bytes).sum::<u64>() > self.budget)
        {
            self.earlier.pop_front();
        }
    }

    pub fn undo(&mut self, work: &mut Work) -> Option<()> {
        self.later.push(core::mem::replace(work, self.earlier.pop_back()?));
        Some(())
    }

    pub fn redo(&mut self, work: &mut Work) -> Option<()> {
        self.earlier.push_back(core::mem::replace(work, self.later.pop()?));
        Some(())
    }

    /// Once the present is in a file, no other state is known to be.
    pub fn mark_all_edited(&mut self) {
        self.earlier
            .iter_mut()
            .chain(&mut self.later)
            .for_each(|work| (work.is_edited, work.is_quick_edited) = (true, true));
    }
}

//! Finds a cycle among leaps that cannot grow any longer.
//!
//! A leap needs a root of its own length, and trees have a highest level. A pattern that stays in
//! its place can still go on for ever: it comes back after some number of equal leaps.

use crate::pattern::States;

/// Brent's method, over the patterns after equal leaps.
#[derive(Default)]
pub(super) struct LeapCycle {
    marked: Option<States>,
    /// The leaps since the mark was set, and after how many it is moved.
    age: u64,
    patience: u64,
}

impl LeapCycle {
    /// Takes the pattern after the next leap. Returns a number of leaps that brings it back.
    pub fn after_leap(&mut self, pattern: States) -> Option<u64> {
        self.age += 1;
        if self.marked.as_ref() == Some(&pattern) {
            return Some(core::mem::take(&mut self.age));
        }
        if self.age >= self.patience {
            *self = Self { marked: Some(pattern), age: 0, patience: 2 * self.age };
        }
        None
    }
}

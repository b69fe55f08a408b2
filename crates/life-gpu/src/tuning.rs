//! The numbers that shape the kernel. They change its speed, and never a result.

use std::fmt;

use life_core::backend::Task;
use life_core::{Error, ErrorKind};

use crate::Result;

/// A thread's cells reach this far to the left and right of those that it stores, so a launch has at
/// most this many generations.
pub(crate) const HALO: u32 = 16;

/// How the kernel's work is cut. `life-cli bench --gpu --sweep` times each of [`Tuning::candidates`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tuning {
    /// The generations of a launch, from 1 to 16.
    pub generations: u32,
    /// The width of a thread's cells in words of 32, from 2 to 8. One word's worth is its halo.
    pub words: u32,
    /// Their height, from 1 to 32.
    pub rows: u32,
    /// The threads of a workgroup, up to 256. Times `words`, it is at most 1,024.
    pub workgroup: u32,
    /// Whether threads pass rows by subgroup operations, where the adapter has those and its subgroups
    /// are large enough. Otherwise they use workgroup memory.
    pub subgroups: bool,
}

/// For two states: 32 registers of cells a thread. It comes from counting operations, and not from a trial.
impl Default for Tuning {
    fn default() -> Self {
        Self { generations: HALO, words: 4, rows: 8, workgroup: 64, subgroups: true }
    }
}

impl Tuning {
    /// More layers get fewer cells, so that they still fit the registers.
    pub(crate) fn for_task(task: &Task) -> Self {
        let (words, rows) = match task.layer_count() {
            1 => return Self::default(),
            2 => (3, 8),
            3 | 4 => (2, 8),
            _ => (2, 4),
        };
        Self { words, rows, ..Self::default() }
    }

    /// The tunings that are worth a trial on a new device.
    pub fn candidates() -> Vec<Self> {
        let mut all = Vec::new();
        for (words, rows) in
            [(2, 8), (2, 16), (3, 8), (3, 16), (4, 4), (4, 8), (4, 16), (6, 8), (8, 4), (8, 8)]
        {
            for (workgroup, subgroups) in [(64, true), (128, true), (64, false), (128, false)] {
                all.extend([8, HALO].map(|generations| Self {
                    generations,
                    words,
                    rows,
                    workgroup,
                    subgroups,
                }));
            }
        }
        all
    }

    /// The rows that a team of so many threads stores, if its halo leaves any.
    pub(crate) fn stored_rows(&self, team: u32) -> Option<u32> {
        (team * self.rows).checked_sub(2 * self.generations).filter(|&rows| rows > 0)
    }

    pub(crate) fn check(&self) -> Result {
        let is_valid = (1..=HALO).contains(&self.generations)
            && (2..=8).contains(&self.words)
            && (1..=32).contains(&self.rows)
            && (1..=256).contains(&self.workgroup)
            && self.workgroup * self.words <= 1024
            && self.stored_rows(self.workgroup).is_some();
        let refusal =
            || Error::new(ErrorKind::Invalid, format!("the tuning is out of range: {self}"));
        is_valid.then_some(()).ok_or_else(refusal)
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { generations, words, rows, workgroup, subgroups } = self;
        let exchange = if *subgroups { "subgroups" } else { "workgroup memory" };
        write!(
            f,
            "{generations} generations, {words}x{rows} words, {workgroup} threads, {exchange}"
        )
    }
}

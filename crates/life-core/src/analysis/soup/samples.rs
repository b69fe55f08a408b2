//! A run whose population is noted at a fixed interval.

use alloc::vec::Vec;

use crate::analysis::Poll;
use crate::analysis::growth::Trend;
use crate::analysis::runner::Runner;
use crate::cell_list::Cell;
use crate::cell_list::repeat::Effort;
use crate::engine::Settings;
use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::memory::TryVec;

/// Generations between samples. The common periods divide it.
pub(super) const INTERVAL: u64 = 24;

pub(super) struct Samples {
    pub runner: Runner,
    pub populations: Vec<u64>,
}

impl Samples {
    pub fn new(rule: Rule, settings: &Settings) -> Result<Self> {
        Ok(Self { runner: Runner::new(rule, settings)?, populations: Vec::new() })
    }

    /// Takes the first sample of a new run.
    pub fn restart(&mut self, start: &[Cell]) -> Result<()> {
        self.runner.tiled.restart(start)?;
        self.populations.clear();
        self.populations.try_push(start.len() as u64)
    }

    pub fn take(&mut self, poll: Poll<'_>) -> Result<()> {
        self.runner.advance(INTERVAL, &mut Effort::unlimited(0, poll))?;
        self.populations.try_push(self.runner.tiled.population())
    }

    /// The age of the last sample.
    pub fn age(&self) -> u64 {
        (self.populations.len() as u64 - 1) * INTERVAL
    }

    pub fn population(&self) -> u64 {
        self.populations.last().copied().unwrap_or(0)
    }

    /// How the later half of the populations behaves.
    pub fn trend(&self) -> Option<Trend> {
        Trend::of(&self.populations[self.populations.len() / 2..])
    }
}

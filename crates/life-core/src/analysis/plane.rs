//! Runs a pattern on the unbounded plane until its future is known.

use alloc::vec::Vec;

use super::ash::{Piece, Sieve};
use super::growth::{self, Trend};
use super::orbit::Effort;
use super::{Watch, lcm, report, steady_rule};
use crate::cell_list::{self, Cell};
use crate::engine::{Engine, Settings, Tiled};
use crate::kernel::Kernel;
use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::memory::TryVec;

/// Generations between looks at the population. The common periods divide it.
const SAMPLE: u64 = 24;
/// Less common behaviour is first looked for after this many samples.
const FIRST_REVIEW: usize = 40;
/// A proof is also tried without a sign of repeats, for this share of the cells times generations
/// so far, and from this many of them on. A proof's cells cost far more than the tiles'.
const BLIND_SHARE: u64 = 300;
const FIRST_BLIND_TRY: u64 = 30_000_000;
const MAX_BUDGET: u64 = 30_000_000;

pub(super) enum Ending {
    Settled(Settled),
    Grows,
    Unknown,
}

pub(super) struct Settled {
    pub pieces: Vec<Piece>,
    /// When the pieces were found. The lifespan is at most this.
    pub generation: u64,
    pub least_lifespan: u64,
}

/// Keeps its memory from one pattern to the next.
pub(super) struct Runner {
    rule: Rule,
    settings: Settings,
    tiled: Tiled,
    pub sieve: Sieve,
    populations: Vec<u32>,
    cells: Vec<Cell>,
}

impl Runner {
    pub fn new(rule: Rule, settings: &Settings) -> Result<Self> {
        let rule = steady_rule(rule)?;
        let kernel = Kernel::new(rule, settings.isa()?);
        Ok(Self {
            rule,
            settings: settings.clone().with_engine(Engine::HashLife),
            tiled: Tiled::new(kernel, rule, &Default::default(), false, settings.memory),
            sieve: Sieve::new(rule),
            populations: Vec::new(),
            cells: Vec::new(),
        })
    }

    fn advance(&mut self, mut generations: u64) -> Result<()> {
        while generations > 0 {
            generations -= self.tiled.advance(generations, u64::MAX)?;
        }
        Ok(())
    }

    pub fn run(
        &mut self,
        start: &[Cell],
        generations: u64,
        population: u64,
        watch: Watch<'_>,
    ) -> Result<Ending> {
        self.tiled.restart(start)?;
        self.populations.clear();
        let (mut next_review, mut next_try, mut wait, mut reported) =
            (FIRST_REVIEW, 0, 1, self.tiled.work());
        let (mut cell_generations, mut next_blind_try) = (0u64, FIRST_BLIND_TRY);
        loop {
            let (sample, now) = (self.populations.len(), self.tiled.population());
            if now > population.min(u32::MAX.into()) {
                return Ok(Ending::Unknown);
            }
            self.populations.try_push(now as u32)?;
            cell_generations += now * SAMPLE;
            let generation = sample as u64 * SAMPLE;
            let is_last = generation >= generations;

            let is_steady = self.populations.ends_with(&[now as u32; 3]);
            if now == 0 || (is_steady && sample >= next_try) || is_last {
                if let Some(settled) = self.settle(SAMPLE, 20_000 + 100 * now, false, watch)? {
                    return Ok(Ending::Settled(settled));
                }
                (next_try, wait) = (sample + wait, (2 * wait).min(sample / 8 + 1));
            }
            if sample == next_review || is_last {
                next_review += next_review / 4;
                let budget = match growth::trend(&self.populations) {
                    Some((Trend::Periodic, _)) => 4 * now * generation,
                    Some((Trend::Growing, lag)) if self.keeps_growing(lag, watch)? => {
                        return Ok(Ending::Grows);
                    }
                    // Many small oscillators may have a common period that no run would reach.
                    None if cell_generations >= next_blind_try => {
                        next_blind_try = 2 * cell_generations;
                        cell_generations / BLIND_SHARE
                    }
                    _ => 0,
                };
                if budget > 0
                    && let Some(settled) =
                        self.settle(generation / 2, budget.min(MAX_BUDGET), true, watch)?
                {
                    return Ok(Ending::Settled(settled));
                }
                report(watch, generation)?;
            } else if self.tiled.work() + now > reported + 4_000_000 {
                reported = self.tiled.work();
                report(watch, generation)?;
            }
            if is_last {
                return Ok(Ending::Unknown);
            }
            self.advance(SAMPLE)?;
        }
    }

    fn generation(&self) -> u64 {
        (self.populations.len() as u64 - 1) * SAMPLE
    }

    fn keeps_growing(&self, lag: usize, watch: Watch<'_>) -> Result<bool> {
        let (period, poll) = (lag as u64 * SAMPLE, &mut || report(watch, self.generation()));
        growth::confirm(self.tiled.pattern()?, self.rule, period, &self.settings, poll)
    }

    fn settle(
        &mut self,
        longest_period: u64,
        budget: u64,
        persist: bool,
        watch: Watch<'_>,
    ) -> Result<Option<Settled>> {
        self.tiled.list_cells(&mut self.cells)?;
        let generation = self.generation();
        let effort = Effort { longest_period, budget, poll: &mut || report(watch, generation) };
        let pieces = self.sieve.settle(&mut self.cells, effort, persist)?;
        let Some(pieces) = pieces else { return Ok(None) };
        // Where the population was not yet periodic, neither were the cells.
        let lag =
            usize::try_from(lcm(self.sieve.period(&pieces), SAMPLE) / SAMPLE).unwrap_or(usize::MAX);
        let samples = &self.populations;
        let unsettled =
            (0..samples.len().saturating_sub(lag)).rfind(|&at| samples[at] != samples[at + lag]);
        let least_lifespan = unsettled.map_or(0, |at| at as u64 * SAMPLE + 1);
        Ok(Some(Settled { pieces, generation, least_lifespan }))
    }

    /// The first generation from which the cells are those of the pieces, run backwards.
    pub fn lifespan(&mut self, start: &[Cell], settled: &Settled, watch: Watch<'_>) -> Result<u64> {
        self.tiled.restart(start)?;
        let (mut generation, mut expected) = (0, Vec::new());
        while generation < settled.least_lifespan {
            generation += self.tiled.advance(settled.least_lifespan - generation, 4_000_000)?;
            report(watch, generation)?;
        }
        // Run backwards, the pieces may pass through each other. Until they are apart for good, a
        // match counts only if the cells go on matching.
        let apart_from = settled.generation
            - self.sieve.apart_for(&settled.pieces, settled.generation - generation);
        let mut lifespan = generation;
        for generation in generation..settled.generation {
            let time = generation as i64 - settled.generation as i64;
            let is_same = self.sieve.population(&settled.pieces, time) == self.tiled.population()
                && {
                    expected.clear();
                    expected.try_extend(self.sieve.cells(&settled.pieces, time))?;
                    self.tiled.list_cells(&mut self.cells)?;
                    cell_list::sort(&mut expected);
                    cell_list::sort(&mut self.cells);
                    expected == self.cells
                };
            if !is_same {
                lifespan = generation + 1;
            } else if generation >= apart_from {
                break;
            }
            self.advance(1)?;
            report(watch, generation)?;
        }
        Ok(lifespan)
    }
}

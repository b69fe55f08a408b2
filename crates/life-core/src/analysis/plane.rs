//! Runs a pattern on the unbounded plane until its future is known.

use alloc::vec::Vec;

use super::ash::{Piece, Sieve};
use super::growth::{self, Trend};
use super::orbit::Effort;
use super::{Watch, lcm, report, steady_rule};
use crate::cell_list::Cell;
use crate::engine::{Engine, Settings, Tiled};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::pattern::tree::Tree;
use crate::rule::Rule;

/// Generations between looks at the population. The common periods divide it.
const SAMPLE: u64 = 24;
/// Less common behaviour is first looked for after this many samples.
const FIRST_REVIEW: usize = 40;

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
            settings: settings.clone().engine(Engine::HashLife),
            tiled: Tiled::new(
                kernel,
                rule,
                &Tree::default(),
                &Default::default(),
                false,
                settings.memory,
            )?,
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
        loop {
            let (sample, now) = (self.populations.len(), self.tiled.population());
            if now > population.min(u32::MAX.into()) {
                return Ok(Ending::Unknown);
            }
            self.populations.push(now as u32);
            let generation = sample as u64 * SAMPLE;
            let is_last = generation >= generations;

            let is_steady = self.populations.ends_with(&[now as u32; 3]);
            if now == 0 || (is_steady && sample >= next_try) || is_last {
                if let Some(settled) = self
                    .settle(Effort { longest_period: SAMPLE, budget: 20_000 + 100 * now }, false)
                {
                    return Ok(Ending::Settled(settled));
                }
                (next_try, wait) = (sample + wait, (2 * wait).min(sample / 8 + 1));
            }
            if sample == next_review || is_last {
                next_review += next_review / 4;
                match growth::trend(&self.populations) {
                    Some((Trend::Periodic, _)) => {
                        let effort = Effort {
                            longest_period: generation / 2,
                            budget: (4 * now * generation).min(30_000_000),
                        };
                        if let Some(settled) = self.settle(effort, true) {
                            return Ok(Ending::Settled(settled));
                        }
                    }
                    Some((Trend::Growing, lag))
                        if growth::confirm(
                            self.tiled.pattern(),
                            self.rule,
                            lag as u64 * SAMPLE,
                            &self.settings,
                        ) =>
                    {
                        return Ok(Ending::Grows);
                    }
                    _ => {}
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

    fn settle(&mut self, effort: Effort, persist: bool) -> Option<Settled> {
        self.tiled.list_cells(&mut self.cells);
        let pieces = self.sieve.settle(&mut self.cells, effort, persist)?;
        // Where the population was not yet periodic, neither were the cells.
        let lag =
            usize::try_from(lcm(self.sieve.period(&pieces), SAMPLE) / SAMPLE).unwrap_or(usize::MAX);
        let samples = &self.populations;
        let unsettled =
            (0..samples.len().saturating_sub(lag)).rfind(|&at| samples[at] != samples[at + lag]);
        let least_lifespan = unsettled.map_or(0, |at| at as u64 * SAMPLE + 1);
        Some(Settled { pieces, generation: (samples.len() as u64 - 1) * SAMPLE, least_lifespan })
    }

    /// The first generation from which the cells are those of the pieces, run backwards.
    pub fn lifespan(&mut self, start: &[Cell], settled: &Settled, watch: Watch<'_>) -> Result<u64> {
        self.tiled.restart(start)?;
        self.advance(settled.least_lifespan)?;
        let (mut lifespan, mut expected) = (settled.least_lifespan, Vec::new());
        for generation in settled.least_lifespan..settled.generation {
            expected.clear();
            expected.extend(
                self.sieve.cells(&settled.pieces, generation as i64 - settled.generation as i64),
            );
            self.tiled.list_cells(&mut self.cells);
            expected.sort_unstable();
            self.cells.sort_unstable();
            if expected != self.cells {
                lifespan = generation + 1;
            }
            self.advance(1)?;
            report(watch, generation)?;
        }
        Ok(lifespan)
    }
}

//! Runs a pattern on the unbounded plane until its future is known.
//!
//! Only the population is watched, since that is nearly free. It never proves anything: it says
//! when a proof is worth trying, and `ash` then gives one or not.
//!
//! - When three samples in a row are equal, a quick proof is tried. Most soups end so.
//! - At *reviews*, which thin out, the samples are searched for a longer period, and a thorough
//!   proof is tried if there is one. If they rise steadily, `growth` tests that instead.
//!
//! A proof shows that the pattern has settled, and not since when. [`PlaneRun::lifespan`] finds that.

use alloc::vec::Vec;

use super::ash::{Attempt, Piece, Prover};
use super::growth::{self, Trend};
use super::{Watch, lcm, report, steady_rule};
use crate::cell_list::orbit::Effort;
use crate::cell_list::{self, Cell};
use crate::engine::{Engine, REPORT_EVERY, Settings, Tiled};
use crate::kernel::Kernel;
use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::memory::TryVec;
use crate::support::team::Team;

/// Generations between looks at the population. The common periods divide it.
const SAMPLE: u64 = 24;
/// The first review comes after this many samples, and each later one after a quarter more.
const FIRST_REVIEW: usize = 40;
/// A quick proof may step this many cells, and a hundred times the population.
const QUICK_BUDGET: u64 = 20_000;
const QUICK_BUDGET_PER_CELL: u64 = 100;
/// Where the population has a period, a thorough proof may step four times the population
/// times the generations so far.
const PERIODIC_BUDGET_FACTOR: u64 = 4;
/// Many small oscillators may have a common period that no run would reach. So a thorough proof is
/// also tried with no period in sight: first when the run has stepped this many cells, and again
/// each time that has doubled.
const FIRST_BLIND_TRY: u64 = 30_000_000;
/// Such a proof may step one cell for every 300 of the run's, since it steps them far more slowly.
const RUN_CELLS_PER_BLIND_CELL: u64 = 300;
/// No proof steps more cells than this, which takes about a second.
const MOST_BUDGET: u64 = 30_000_000;

/// After each quick proof that fails, the next waits twice as long, up to an eighth of the run.
struct Backoff {
    next_sample: usize,
    wait: usize,
}

impl Backoff {
    fn failed_at(&mut self, sample: usize) {
        *self = Self { next_sample: sample + self.wait, wait: (2 * self.wait).min(sample / 8 + 1) };
    }
}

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
pub(super) struct PlaneRun {
    rule: Rule,
    settings: Settings,
    tiled: Tiled,
    pub prover: Prover,
    populations: Vec<u32>,
    cells: Vec<Cell>,
}

impl PlaneRun {
    pub fn new(rule: Rule, settings: &Settings) -> Result<Self> {
        let rule = steady_rule(rule)?;
        let kernel = Kernel::new(rule, settings.isa()?);
        Ok(Self {
            rule,
            settings: settings.clone().with_engine(Engine::HashLife),
            tiled: Tiled::new(
                kernel,
                rule,
                &Default::default(),
                false,
                settings.memory,
                Team::new(1),
            ),
            prover: Prover::new(rule),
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

    /// Gives up after this many generations, or above this population.
    pub fn run(
        &mut self,
        start: &[Cell],
        generations: u64,
        population: u64,
        watch: Watch<'_>,
    ) -> Result<Ending> {
        self.tiled.restart(start)?;
        self.populations.clear();
        let (mut next_review, mut reported) = (FIRST_REVIEW, self.tiled.work());
        let mut quick_tries = Backoff { next_sample: 0, wait: 1 };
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
            if now == 0 || (is_steady && sample >= quick_tries.next_sample) || is_last {
                let budget = QUICK_BUDGET + QUICK_BUDGET_PER_CELL * now;
                if let Some(settled) = self.prove(SAMPLE, budget, Attempt::Quick, watch)? {
                    return Ok(Ending::Settled(settled));
                }
                quick_tries.failed_at(sample);
            }
            if sample == next_review || is_last {
                next_review += next_review / 4;
                let budget = match growth::trend(&self.populations) {
                    Some((Trend::Periodic, _)) => PERIODIC_BUDGET_FACTOR * now * generation,
                    Some((Trend::Growing, lag)) if self.keeps_growing(lag, watch)? => {
                        return Ok(Ending::Grows);
                    }
                    None if cell_generations >= next_blind_try => {
                        next_blind_try = 2 * cell_generations;
                        cell_generations / RUN_CELLS_PER_BLIND_CELL
                    }
                    _ => 0,
                };
                if budget > 0
                    && let Some(settled) = self.prove(
                        generation / 2,
                        budget.min(MOST_BUDGET),
                        Attempt::Thorough,
                        watch,
                    )?
                {
                    return Ok(Ending::Settled(settled));
                }
                report(watch, generation)?;
            } else if self.tiled.work() + now > reported + REPORT_EVERY {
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
        growth::confirm(self.tiled.pattern(0)?, self.rule, period, &self.settings, poll)
    }

    fn prove(
        &mut self,
        longest_period: u64,
        budget: u64,
        attempt: Attempt,
        watch: Watch<'_>,
    ) -> Result<Option<Settled>> {
        self.tiled.list_cells(&mut self.cells)?;
        let generation = self.generation();
        let effort = Effort { longest_period, budget, poll: &mut || report(watch, generation) };
        let pieces = self.prover.prove(&mut self.cells, effort, attempt)?;
        let Some(pieces) = pieces else { return Ok(None) };
        // Where the population was not yet periodic, neither were the cells.
        let lag = usize::try_from(lcm(self.prover.period(&pieces), SAMPLE) / SAMPLE)
            .unwrap_or(usize::MAX);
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
            generation += self.tiled.advance(settled.least_lifespan - generation, REPORT_EVERY)?;
            report(watch, generation)?;
        }
        // Run backwards, the pieces may pass through each other. Until they are apart for good, a
        // match counts only if the cells go on matching.
        let apart_from = settled.generation
            - self.prover.apart_for(&settled.pieces, settled.generation - generation);
        let mut lifespan = generation;
        for generation in generation..settled.generation {
            let time = generation as i64 - settled.generation as i64;
            let is_same = self.prover.population(&settled.pieces, time) == self.tiled.population()
                && {
                    expected.clear();
                    expected.try_extend(self.prover.cells(&settled.pieces, time))?;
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

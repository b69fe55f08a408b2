//! Runs a soup on the unbounded plane until its future is known.
//!
//! Only the population is watched, since that is nearly free. It never proves anything: it says
//! when a proof is worth trying, and `ash` then gives one or not.
//!
//! - When three samples in a row are equal, a quick proof is tried. Most soups end so.
//! - At *reviews*, which thin out, the samples are searched for a longer period, and a thorough
//!   proof is tried if there is one. If they rise steadily, that is tested far ahead instead.
//! - A soup that has taken very long is taken apart anyway. If a part grows alone, it ends there.

use alloc::{string::String, vec::Vec};

use super::samples::{INTERVAL, Samples};
use super::tally::Counting;
use crate::analysis::area::Area;
use crate::analysis::ash::{Joining, Lattice, Parts, Piece, Prover, REACH};
use crate::analysis::growth::{Forecast, Namer, Naming, Sources, Trend, power_law_name};
use crate::analysis::timeline::Timeline;
use crate::analysis::{Limits, Moment, Poll, lifespan, steady_rule};
use crate::cell_list::Cell;
use crate::cell_list::repeat::Effort;
use crate::engine::Settings;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::error::{ErrorKind, Result};
use crate::support::memory::{self, TryVec};

/// The first review comes after this many samples, and each later one after a quarter more.
const FIRST_REVIEW: usize = 40;
/// Where the population has a period, a thorough proof looks for periods up to this part of the age.
const PERIODIC_AGE_PER_PERIOD: u64 = 4;
/// Each review looks for a replicator once the run has stepped this many cells. It tries this many clusters.
const FIRST_REPLICATOR_TRY: u64 = 6_000_000;
const MOST_CANDIDATES: usize = 4;
/// Many small oscillators may have a common period that no run would reach. So a soup is also taken
/// apart with no period in sight: first when the run has stepped this many cells, and again each time
/// that has doubled.
const FIRST_BLIND_TRY: u64 = 30_000_000;
const BLIND_AGE_PER_PERIOD: u64 = 32;
/// Nearer to the start than this, a part that would grow alone may yet be stopped by the rest.
const ESCAPE_DISTANCE: i64 = 500;
/// Steady growth must hold for this many laps, which may take this much work.
const FAR_LAPS: u64 = 1 << 20;
const PATIENCE: u64 = 4_000_000_000;
/// Growing parts take in all that they touch within this many generations.
const GROWTH_TRACE: u64 = 512;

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
    /// With its objects, unless the counting leaves them out.
    Grows(Vec<String>),
    Unknown,
}

pub(super) struct Settled {
    pub pieces: Vec<Piece>,
    /// When the pieces were found. The lifespan is at most this.
    pub age: u64,
    pub least_lifespan: u64,
}

/// Keeps its memory from one soup to the next.
pub(super) struct PlaneRun {
    pub rule: Rule,
    pub settings: Settings,
    pub prover: Prover,
    counting: Counting,
    samples: Samples,
    namer: Namer,
    cells: Vec<Cell>,
}

impl PlaneRun {
    pub fn new(rule: Rule, counting: Counting, settings: &Settings) -> Result<Self> {
        let rule = steady_rule(rule)?;
        let lattice =
            if counting == Counting::First { Lattice::square() } else { Lattice::of(&rule) };
        Ok(Self {
            rule,
            settings: settings.clone(),
            prover: Prover::new(rule, lattice, settings)?,
            counting,
            samples: Samples::new(rule, settings)?,
            namer: Namer::default(),
            cells: Vec::new(),
        })
    }

    pub fn run(&mut self, start: &[Cell], limits: Limits, poll: Poll<'_>) -> Result<Ending> {
        self.samples.restart(start)?;
        let (mut quick_tries, mut next_review) =
            (Backoff { next_sample: 0, wait: 1 }, FIRST_REVIEW);
        let (mut cell_generations, mut next_blind_try) = (0u64, FIRST_BLIND_TRY);
        let home = Area::around(start).padded(ESCAPE_DISTANCE);
        loop {
            let (age, now) = (self.samples.age(), self.samples.population());
            if now > limits.population {
                return Ok(Ending::Unknown);
            }
            cell_generations += now * INTERVAL;
            let (sample, is_last) = (self.samples.populations.len() - 1, age >= limits.generations);

            let is_steady = self.samples.populations.ends_with(&[now; 3]);
            if now == 0 || (is_steady && sample >= quick_tries.next_sample) || is_last {
                self.samples.runner.tiled.list_cells(&mut self.cells)?;
                if let Some(pieces) = self.prover.prove_quickly(&mut self.cells, poll)? {
                    return Ok(self.settled(pieces));
                }
                quick_tries.failed_at(sample);
            }
            if sample == next_review || is_last {
                next_review += next_review / 4;
                let ending = match self.samples.trend() {
                    Some(Trend::Periodic) => {
                        self.take_apart(age / PERIODIC_AGE_PER_PERIOD, None, poll)?
                    }
                    Some(Trend::Growing { lag }) => self.test_growth(lag * INTERVAL, poll)?,
                    None if cell_generations >= next_blind_try => {
                        next_blind_try = 2 * cell_generations;
                        self.take_apart(age / BLIND_AGE_PER_PERIOD, Some(home), poll)?
                    }
                    None if cell_generations >= FIRST_REPLICATOR_TRY => {
                        self.find_replicator(home, poll)?
                    }
                    None => None,
                };
                if let Some(ending) = ending {
                    return Ok(ending);
                }
            }
            if is_last {
                return Ok(Ending::Unknown);
            }
            self.samples.take(poll)?;
        }
    }

    fn settled(&self, pieces: Vec<Piece>) -> Ending {
        // Where the population was not yet periodic, neither were the cells.
        let periods = self.prover.pieces(&pieces).orbits().map(|orbit| orbit.period);
        let lap = periods.fold(INTERVAL, |lap, period| match lap.is_multiple_of(period) {
            true => lap,
            false => crate::analysis::lcm(lap, period),
        });
        let (lag, samples) =
            (usize::try_from(lap / INTERVAL).unwrap_or(usize::MAX), &self.samples.populations);
        let unsettled =
            (0..samples.len().saturating_sub(lag)).rfind(|&at| samples[at] != samples[at + lag]);
        let least_lifespan = unsettled.map_or(0, |at| at as u64 * INTERVAL + 1);
        Ending::Settled(Settled { pieces, age: self.samples.age(), least_lifespan })
    }

    /// Tries a thorough proof. If that fails, it looks for a part that grows and has left `home`.
    fn take_apart(
        &mut self,
        longest_period: u64,
        home: Option<Area>,
        poll: Poll<'_>,
    ) -> Result<Option<Ending>> {
        self.samples.runner.tiled.list_cells(&mut self.cells)?;
        self.prover.forget_if_full();
        let effort = &mut Effort::unlimited(longest_period.max(INTERVAL), poll);
        let mut parts = self.prover.take_apart(&mut self.cells, effort, Joining::ByTrace)?;
        if parts.rest.is_empty() {
            self.prover.name(&parts.pieces, poll)?;
            return Ok(Some(self.settled(parts.pieces)));
        }
        let Some(home) = home.filter(|_| self.counting != Counting::First) else { return Ok(None) };
        parts.rest.retain(|cells| has_left(home, cells));
        Ok(self.census_of_growth(parts, poll)?.map(Ending::Grows))
    }

    /// Looks for a small cluster that has left `home`, and grows alone with no period. A whole line of
    /// replicators would be too irregular for HashLife to name.
    fn find_replicator(&mut self, home: Area, poll: Poll<'_>) -> Result<Option<Ending>> {
        if self.counting == Counting::First {
            return Ok(None);
        }
        self.samples.runner.tiled.list_cells(&mut self.cells)?;
        self.prover.forget_if_full();
        let effort = &mut Effort::unlimited(INTERVAL, poll);
        let mut parts =
            self.prover.take_apart(&mut self.cells, effort, Joining::Within(2 * REACH))?;
        parts.rest.retain(|cells| has_left(home, cells));
        parts.rest.sort_by_key(Vec::len);
        parts.rest.dedup_by_key(|cells| cells.len());
        parts.rest.truncate(MOST_CANDIDATES);
        // A switch engine needs its surroundings, so a cluster that makes one alone shows nothing.
        let is_replicator = |objects: &Vec<String>| objects[0].starts_with("zz");
        Ok(self.census_of_growth(parts, poll)?.filter(is_replicator).map(Ending::Grows))
    }

    /// For a population that seems to follow a polynomial with this period.
    fn test_growth(&mut self, period: u64, poll: Poll<'_>) -> Result<Option<Ending>> {
        let timeline =
            &mut Timeline::new(self.samples.runner.tiled.pattern(0)?, self.rule, &self.settings)?;
        let forecast = match forecast_that_holds(timeline, period, poll) {
            Ok(Some(forecast)) => forecast,
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            // A pattern that is as regular as it seems would not have reached a limit.
            _ => return Ok(None),
        };
        if self.counting == Counting::First {
            return Ok(Some(Ending::Grows(Vec::new())));
        }
        self.prover.forget_if_full();
        let sources = Sources::find(&forecast, 0, timeline, &mut self.prover, poll)?;
        let age = sources.as_ref().map_or(0, |sources| sources.age);
        let (mut cells, effort) =
            (timeline.at(age, poll)?.to_cells()?, &mut Effort::unlimited(GROWTH_TRACE, poll));
        let mut parts = self.prover.take_apart(&mut cells, effort, Joining::ByTrace)?;
        // The endless output does not count. A lap later, its source has put a copy in its place.
        let later = timeline.at(age + forecast.lap, poll)?;
        let mut debris = Vec::new();
        for piece in parts.pieces {
            let cells = self.prover.pieces(&[piece]).cells(0)?;
            let is_copied = |(dx, dy): Cell| cells.iter().all(|&(x, y)| later.get(x + dx, y + dy));
            let course = self
                .prover
                .pieces(&[piece])
                .orbits()
                .map(|orbit| orbit.step_in(forecast.lap))
                .next();
            let mut steps =
                sources.iter().flat_map(Sources::steps).filter(|&step| Some(step) != course);
            debris.try_extend((!steps.any(is_copied)).then_some(piece))?;
        }
        parts.pieces = debris;
        // Where no part grows alone, the whole has the name.
        let objects = match self.census_of_growth(parts, poll)? {
            None => {
                self.census_of_growth(Parts { pieces: Vec::new(), rest: [cells].into() }, poll)?
            }
            objects => objects,
        };
        Ok(Some(Ending::Grows(objects.unwrap_or_default())))
    }

    /// The objects, with the growing ones first, if any of the rest grows alone. Each `yl` object counts. One `zz` object stands for
    /// all the rest, since replicators are as many as the moment makes them.
    fn census_of_growth(
        &mut self,
        mut parts: Parts,
        poll: Poll<'_>,
    ) -> Result<Option<Vec<String>>> {
        let mut objects = Vec::new();
        parts.rest.sort_by_key(Vec::len);
        for cells in &parts.rest {
            let name =
                match self.namer.name(cells, self.rule, &self.settings, &mut self.prover, poll)? {
                    Naming::Grows(name) => Some(name),
                    Naming::Bounded => None,
                    // The soup's own past must do.
                    Naming::Restless => {
                        let past =
                            self.samples.populations.iter().map(|&population| population as f64);
                        power_law_name(&memory::collect(past)?, 1.0)
                    }
                };
            let is_last = name.as_ref().is_some_and(|name| name.starts_with("zz"));
            objects.try_extend(name)?;
            if is_last {
                break;
            }
        }
        if objects.is_empty() {
            return Ok(None);
        }
        self.prover.name(&parts.pieces, poll)?;
        objects.try_extend(self.prover.pieces(&parts.pieces).objects().map(String::from))?;
        Ok(Some(objects))
    }

    /// Raises the least lifespan beyond `age`, if the soup had not settled by then. That is quicker
    /// than to find the lifespan.
    pub fn look_at(
        &mut self,
        age: u64,
        start: &[Cell],
        settled: &mut Settled,
        poll: Poll<'_>,
    ) -> Result<()> {
        let runner = &mut self.samples.runner;
        runner.tiled.restart(start)?;
        runner.advance(age, &mut Effort::unlimited(0, poll))?;
        let expected =
            self.prover.pieces(&settled.pieces).cells(age as i64 - settled.age as i64)?;
        if runner.tiled.population() != expected.len() as u64 {
            settled.least_lifespan = age + 1;
        }
        Ok(())
    }

    pub fn lifespan(&mut self, start: &[Cell], settled: &Settled, poll: Poll<'_>) -> Result<u64> {
        let start = Pattern::from_cells(start.iter().copied())?;
        let timeline = &mut Timeline::new(start, self.rule, &self.settings)?;
        let bounds = settled.least_lifespan..=settled.age;
        timeline.at(settled.least_lifespan, poll)?;
        lifespan::find(timeline, self.prover.pieces(&settled.pieces), bounds, poll)
    }
}

fn has_left(home: Area, cells: &[Cell]) -> bool {
    home.union(Area::around(cells)) != home
}

fn forecast_that_holds(
    timeline: &mut Timeline,
    period: u64,
    poll: Poll<'_>,
) -> Result<Option<Forecast>> {
    let Some(forecast) = Forecast::find(timeline, 0, period, poll)? else { return Ok(None) };
    let age = FAR_LAPS * forecast.lap;
    let holds = timeline.approach(age, PATIENCE, poll)?
        && forecast.holds_at(&Moment { age, population: timeline.population() });
    Ok(holds.then_some(forecast))
}

//! The universe on the unbounded plane, which moves its cells between the tiles and HashLife.
//!
//! Under `auto`, a pattern starts on the tiles, unless it is far smaller as a tree. A run is cut
//! into slices of a few milliseconds, and after each the [`Race`] says whether to switch. The cells
//! also move if one engine runs out of memory or range, since the other may not.
//!
//! Both engines run two states and Generations. A rule that is looked up has only HashLife here.

use alloc::boxed::Box;

use super::hashlife::{Base, HashLife};
use super::race::Race;
use super::settings::{Engine, Settings};
use super::tiled::Tiled;
use super::universe::{REPORT_EVERY, Sealed, Universe, Watch, report};
use crate::automaton::{Automaton, Family};
use crate::document::{check_state, check_states};
use crate::geometry::board::Board;
use crate::geometry::number::{Coord, Count};
use crate::geometry::point::Point;
use crate::grid::Grid;
use crate::kernel::lookup::LookupKernel;
use crate::kernel::{Isa, Kernel};
use crate::pattern::layers::{self, Stack};
use crate::pattern::tree::Tree;
use crate::pattern::{Pattern, States};
use crate::support::error::Result;
use crate::support::memory;
use crate::support::team::Team;

/// The work of putting one of a pattern's 8×8 leaves into the tiles.
const LEAF_LOAD_COST: f64 = 200.0;
/// Until the tiles' rate is measured, one tile is taken to be computed in each generation for this
/// many leaves: a tile has about three, and a step is four generations.
const LEAVES_PER_VISIT: f64 = 12.0;
/// A pattern starts on HashLife if it has over 10,000 leaves, plus four for each distinct branch of
/// its tree. It is then regular, and slow even to put into the tiles.
const REGULAR_LEAST_LEAVES: f64 = 10_000.0;
const REGULAR_LEAVES_PER_BRANCH: f64 = 4.0;
/// At the end of its turn, HashLife keeps the cells if loading the tiles would take this many
/// times all its own work.
const DEAREST_RETURN: f64 = 4.0;
/// An idle HashLife keeps what it has learned, if that takes at most one part in four of the memory.
const IDLE_MEMORY_PARTS: u64 = 4;
/// The least work that a slice counts for, so that a run of empty slices is still reported.
const SLICE_COST: u64 = 1000;
/// Threads take time to stop and start. So slices grow with a call, to a sixteenth of it so far.
const WORK_PER_SLICE: u64 = 16;
const LONGEST_SLICE: u64 = 16 * REPORT_EVERY;

/// The engine that has the cells.
enum ActiveEngine {
    /// The tiles, and an idle HashLife that remembers what it learned in its earlier turns.
    Tiled(Box<Tiled>, Option<Box<HashLife>>),
    HashLife(Box<HashLife>),
}

pub(super) struct Plane {
    active: ActiveEngine,
    config: EngineConfig,
    generation: Count,
    race: Race,
}

/// All that is needed to start either engine.
struct EngineConfig {
    kernel: Kernel,
    automaton: Automaton,
    engine: Engine,
    memory: u64,
    team: Team,
}

/// What one slice of a run did.
#[derive(Default)]
pub(super) struct Slice {
    pub generations: Count,
    work: u64,
}

/// The 8×8 leaves with live cells, where each copy of one counts.
fn leaf_count(tree: &Tree) -> Result<f64> {
    Ok(Count(tree.sum(|_| 1)?).to_f64())
}

/// Generations for the race, capped so that its products stay finite.
fn roughly(generations: &Count) -> f64 {
    generations.to_f64().min(1e200)
}

impl EngineConfig {
    fn tiled(
        &self,
        origin: &Point,
        generation: &Count,
        in_use: u64,
        load: impl FnOnce(&mut Tiled) -> Result<()>,
    ) -> Result<Box<Tiled>> {
        let limit = self.memory.saturating_sub(in_use);
        let mut tiled = Tiled::new(
            self.kernel.clone(),
            self.automaton.base_rule(),
            origin,
            generation.is_odd(),
            limit,
            self.team.clone(),
        );
        load(&mut tiled).map(|()| Box::new(tiled))
    }

    fn hashlife(
        &self,
        idle: Option<Box<HashLife>>,
        stack: &Stack<'_>,
        generation: &Count,
    ) -> Result<Box<HashLife>> {
        let fresh = || {
            let base = match &self.automaton.0 {
                Family::Lookup(rule) => {
                    Base::Lookup(LookupKernel::new(rule)?, layers::count_for(rule.states()))
                }
                _ => Base::Bits(self.kernel.clone()),
            };
            HashLife::new(base, self.automaton.alternates(), self.memory, self.team.clone())
                .map(Box::new)
        };
        let mut hashlife = idle.map_or_else(fresh, Ok)?;
        hashlife.load(stack, generation.is_odd())?;
        hashlife.set_streams(self.engine == Engine::StreamLife);
        Ok(hashlife)
    }

    fn start(&self, states: &States, generation: &Count) -> Result<(ActiveEngine, Race)> {
        let pattern = states.occupied();
        let race = |leaves: f64| {
            let rate = leaves / LEAVES_PER_VISIT * Tiled::visit_cost(&self.kernel) as f64;
            Race::new(rate, leaves * LEAF_LOAD_COST, pattern.population().to_f64())
        };
        // A grid goes into the tiles several times faster than into a tree.
        if let Some((grid, origin)) = pattern.grid().filter(|_| {
            matches!(self.engine, Engine::Auto | Engine::Tiled) && states.layer_count() == 1
        }) {
            let leaves = grid.leaves().count() as u64;
            if let Ok(tiled) =
                self.tiled(origin, generation, 0, |tiled| tiled.load_grid(grid, leaves))
            {
                return Ok((ActiveEngine::Tiled(tiled, None), race(leaves as f64)));
            }
        }
        let stack = states.to_stack()?;
        let (tree, origin) = (&stack.trees[0], &stack.corner);
        let leaves = leaf_count(tree)?;
        let tiled = || {
            let tiled = self.tiled(origin, generation, 0, |tiled| tiled.load_stack(&stack))?;
            Ok(ActiveEngine::Tiled(tiled, None))
        };
        let hashlife = || self.hashlife(None, &stack, generation).map(ActiveEngine::HashLife);
        let is_regular =
            leaves > REGULAR_LEAST_LEAVES + REGULAR_LEAVES_PER_BRANCH * tree.branches.len() as f64;
        let active = match self.engine {
            Engine::Tiled => tiled(),
            Engine::HashLife | Engine::StreamLife => hashlife(),
            _ if is_regular => hashlife().or_else(|_| tiled()),
            _ => tiled().or_else(|_| hashlife()),
        }?;
        Ok((active, race(leaves)))
    }
}

impl Plane {
    pub fn new(
        automaton: &Automaton,
        settings: &Settings,
        states: &States,
        generation: Count,
    ) -> Result<Self> {
        Self::with_isa(settings.isa()?, automaton, settings, states, generation)
    }

    pub fn with_isa(
        isa: Isa,
        automaton: &Automaton,
        settings: &Settings,
        states: &States,
        generation: Count,
    ) -> Result<Self> {
        let kernel = Kernel::new(automaton.base_rule(), isa).with_states(automaton.state_count());
        let engine =
            if let Family::Lookup(_) = automaton.0 { Engine::HashLife } else { settings.engine };
        let (memory, team) = (settings.memory, Team::new(settings.thread_count()));
        let config = EngineConfig { kernel, automaton: automaton.clone(), engine, memory, team };
        let (active, race) = config.start(states, &generation)?;
        Ok(Self { active, config, generation, race })
    }

    /// Moves the cells to the other engine. If that fails, they stay where they are.
    pub fn switch(&mut self) -> Result<()> {
        match &mut self.active {
            ActiveEngine::Tiled(tiled, idle) => {
                let stack = tiled.to_stack()?;
                self.active = ActiveEngine::HashLife(self.config.hashlife(
                    idle.take(),
                    &stack,
                    &self.generation,
                )?);
            }
            ActiveEngine::HashLife(hashlife) => {
                let bytes = hashlife.bytes();
                let keeps = bytes <= self.config.memory / IDLE_MEMORY_PARTS;
                if !keeps {
                    hashlife.shrink()?;
                }
                let stack = hashlife.to_stack()?;
                let tiled = self.config.tiled(
                    &stack.corner,
                    &self.generation,
                    if keeps { bytes } else { 0 },
                    |tiled| tiled.load_stack(&stack),
                )?;
                let old = core::mem::replace(&mut self.active, ActiveEngine::Tiled(tiled, None));
                if let (true, ActiveEngine::HashLife(old), ActiveEngine::Tiled(_, idle)) =
                    (keeps, old, &mut self.active)
                {
                    *idle = Some(old);
                }
            }
        }
        Ok(())
    }

    /// Frees that memory for the tiles, and returns whether there was any.
    fn forget_what_hashlife_learned(&mut self) -> bool {
        match &mut self.active {
            ActiveEngine::Tiled(_, idle) => idle.take().is_some(),
            ActiveEngine::HashLife(_) => false,
        }
    }

    /// Does up to about `longest` work towards `remaining` generations. Under `auto`, it may switch engines.
    pub fn run_slice(&mut self, remaining: &Count, longest: u64) -> Result<Slice> {
        let (is_auto, left) = (self.config.engine == Engine::Auto, roughly(remaining));
        match &mut self.active {
            ActiveEngine::Tiled(tiled, _) => {
                let (before, budget) = (tiled.work(), self.race.tiled_budget().min(longest));
                let done = tiled.advance(remaining.saturating_u64(), budget)?;
                let work = tiled.work() - before;
                self.race.record_tiled(done as f64, work as f64);
                self.generation += done;
                let (tiles, population) = (tiled.tile_count() as f64, || tiled.population() as f64);
                if is_auto
                    && *remaining != done
                    && self.race.starts_turn(left - done as f64, tiles, population)
                {
                    // The tiles can go on if HashLife has no room.
                    self.switch().ok();
                }
                Ok(Slice { generations: done.into(), work })
            }
            ActiveEngine::HashLife(hashlife) => {
                let leap = roughly(&Count(hashlife.next_leap(remaining).clone()));
                let budget = if is_auto { self.race.hashlife_budget(left, leap) } else { u64::MAX };
                if budget == 0 {
                    if !is_worth_leaving(hashlife) || self.switch().is_err() {
                        self.race.extend_turn();
                    }
                    return Ok(Slice::default());
                }
                let before = hashlife.work();
                let generations = hashlife.advance(remaining, budget.min(longest))?;
                let work = hashlife.work() - before;
                self.race.record_hashlife(roughly(&generations), work as f64);
                self.generation.0 += &generations.0;
                Ok(Slice { generations, work })
            }
        }
    }
}

/// Whether the tiles could load HashLife's cells for a price that is in proportion to its work.
fn is_worth_leaving(hashlife: &HashLife) -> bool {
    match hashlife.tree(0).and_then(|tree| leaf_count(&tree)) {
        Ok(leaves) => leaves * LEAF_LOAD_COST < DEAREST_RETURN * hashlife.work() as f64,
        // A pattern that is too large to be exported is not a regular one.
        Err(_) => true,
    }
}

impl Sealed for Plane {}

impl Universe for Plane {
    fn advance_with(&mut self, generations: &Count, watch: Watch<'_>) -> Result<()> {
        let mut remaining = generations.clone();
        let (mut work, mut unreported, mut failed_at) = (0, 0, None);
        while !remaining.is_zero() {
            if unreported >= REPORT_EVERY {
                report(watch, &Count(&generations.0 - &remaining.0), self.engine())?;
                unreported = 0;
            }
            let longest = (work / WORK_PER_SLICE).clamp(REPORT_EVERY, LONGEST_SLICE);
            match self.run_slice(&remaining, longest) {
                Ok(slice) => {
                    remaining.0 -= &slice.generations.0;
                    unreported += slice.work + SLICE_COST;
                    work += slice.work;
                }
                Err(_) if self.forget_what_hashlife_learned() => {}
                // Where one engine is out of memory or range, the other may not be.
                Err(error) => {
                    let is_stuck = failed_at.replace(self.generation.clone()).as_ref()
                        == Some(&self.generation);
                    if self.config.engine != Engine::Auto || is_stuck || self.switch().is_err() {
                        return Err(error);
                    }
                    if self.engine() != Engine::Tiled {
                        self.race.extend_turn();
                    }
                }
            }
        }
        Ok(())
    }

    fn generation(&self) -> Count {
        self.generation.clone()
    }

    fn population(&self) -> Count {
        match &self.active {
            ActiveEngine::Tiled(tiled, _) => tiled.population().into(),
            ActiveEngine::HashLife(hashlife) => memory::or_panic(|| hashlife.population()),
        }
    }

    fn state(&self, x: i64, y: i64) -> u8 {
        match &self.active {
            ActiveEngine::Tiled(tiled, _) => tiled.get(x, y),
            ActiveEngine::HashLife(hashlife) => hashlife.get(x, y),
        }
    }

    fn set_state(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        check_state(state, self.automaton())?;
        match &mut self.active {
            ActiveEngine::HashLife(hashlife) => hashlife.set(x, y, state),
            ActiveEngine::Tiled(tiled, _) => match tiled.set(x, y, state) {
                Err(_) if self.config.engine == Engine::Auto => {
                    self.switch().and_then(|()| self.set_state(x, y, state))
                }
                outcome => outcome,
            },
        }
    }

    fn read_window(&self, x: &Coord, y: &Coord, window: &mut Grid) {
        match &self.active {
            ActiveEngine::Tiled(tiled, _) => tiled.read_window(0, x, y, window),
            ActiveEngine::HashLife(hashlife) => {
                memory::or_panic(|| hashlife.states()).occupied().read_window(x, y, window)
            }
        }
    }

    fn try_pattern(&self) -> Result<Pattern> {
        match &self.active {
            ActiveEngine::Tiled(tiled, _) => tiled.pattern(0),
            ActiveEngine::HashLife(hashlife) => Ok(hashlife.states()?.occupied().clone()),
        }
    }

    fn try_states(&self) -> Result<States> {
        match &self.active {
            ActiveEngine::Tiled(tiled, _) => tiled.states(),
            ActiveEngine::HashLife(hashlife) => hashlife.states().cloned(),
        }
    }

    fn into_states(self: Box<Self>) -> States {
        memory::or_panic(|| match self.active {
            ActiveEngine::Tiled(tiled, idle) => {
                drop(idle);
                tiled.into_states()
            }
            ActiveEngine::HashLife(hashlife) => hashlife.into_states(),
        })
    }

    fn reset_states(&mut self, states: &States, generation: &Count) -> Result<()> {
        check_states(states, self.automaton())?;
        if let ActiveEngine::HashLife(hashlife) = &mut self.active {
            hashlife.load(&states.to_stack()?, generation.is_odd())?;
        } else {
            (self.active, self.race) = self.config.start(states, generation)?;
        }
        self.generation = generation.clone();
        Ok(())
    }

    fn automaton(&self) -> &Automaton {
        &self.config.automaton
    }

    fn board(&self) -> Board {
        Board::INFINITE
    }

    fn engine(&self) -> Engine {
        match &self.active {
            ActiveEngine::Tiled(..) => Engine::Tiled,
            ActiveEngine::HashLife(hashlife) if hashlife.has_streams() => Engine::StreamLife,
            ActiveEngine::HashLife(_) => Engine::HashLife,
        }
    }
}

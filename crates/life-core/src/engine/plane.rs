//! The universe on the unbounded plane, which moves its cells between the tiles and HashLife.

use alloc::boxed::Box;

use super::hashlife::HashLife;
use super::race::Race;
use super::settings::{Engine, Settings};
use super::tiled::Tiled;
use super::universe::{REPORT_EVERY, Sealed, Universe, Watch, report};
use crate::geometry::board::Board;
use crate::geometry::number::{Coord, Count};
use crate::geometry::point::Point;
use crate::grid::Grid;
use crate::kernel::Kernel;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;
use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::memory;

/// What it costs to put an 8×8 leaf into the tiles.
const LEAF_LOAD_COST: f64 = 200.0;

enum Holder {
    /// With what HashLife learned in its earlier turns.
    Tiled(Box<Tiled>, Option<Box<HashLife>>),
    HashLife(Box<HashLife>),
}

pub(super) struct Plane {
    holder: Holder,
    maker: Maker,
    generation: Count,
    race: Race,
}

/// All that is needed to start either engine.
struct Maker {
    kernel: Kernel,
    rule: Rule,
    engine: Engine,
    memory: u64,
}

fn leaf_count(tree: &Tree) -> Result<f64> {
    Ok(Count(tree.sum(|_| 1)?).to_f64())
}

impl Maker {
    fn tiled(
        &self,
        origin: &Point,
        generation: &Count,
        in_use: u64,
        load: impl FnOnce(&mut Tiled) -> Result<()>,
    ) -> Result<Box<Tiled>> {
        let limit = self.memory.saturating_sub(in_use);
        let mut tiled =
            Tiled::new(self.kernel.clone(), self.rule, origin, generation.is_odd(), limit);
        load(&mut tiled).map(|()| Box::new(tiled))
    }

    fn hashlife(
        &self,
        known: Option<Box<HashLife>>,
        tree: &Tree,
        origin: &Point,
        generation: &Count,
    ) -> Result<Box<HashLife>> {
        let fresh = || HashLife::new(self.kernel.clone(), self.rule, self.memory).map(Box::new);
        let mut hashlife = known.map_or_else(fresh, Ok)?;
        hashlife.load(tree, origin, generation.is_odd())?;
        Ok(hashlife)
    }

    fn start(&self, pattern: &Pattern, generation: &Count) -> Result<(Holder, Race)> {
        let race = |leaves: f64| {
            // Until it is measured: three leaves to a tile, all awake.
            let rate = leaves / 12.0 * Tiled::visit_cost(&self.kernel) as f64;
            Race::new(rate, leaves * LEAF_LOAD_COST, pattern.population().to_f64())
        };
        // A grid goes into the tiles several times faster than into a tree.
        if let Some((grid, origin)) = pattern.grid().filter(|_| self.engine != Engine::HashLife) {
            let leaves = grid.leaves().count() as u64;
            if let Ok(tiled) =
                self.tiled(origin, generation, 0, |tiled| tiled.load_grid(grid, leaves))
            {
                return Ok((Holder::Tiled(tiled, None), race(leaves as f64)));
            }
        }
        let (tree, origin) = pattern.to_tree()?;
        let leaves = leaf_count(&tree)?;
        let tiled = || {
            let tiled = self.tiled(origin, generation, 0, |tiled| tiled.load_tree(&tree))?;
            Ok(Holder::Tiled(tiled, None))
        };
        let hashlife = || self.hashlife(None, &tree, origin, generation).map(Holder::HashLife);
        // A pattern that is much smaller as a tree is regular, and slow even to put into tiles.
        let is_regular = leaves > 10_000.0 + 4.0 * tree.branches.len() as f64;
        let holder = match self.engine {
            Engine::Tiled => tiled(),
            Engine::HashLife => hashlife(),
            _ if is_regular => hashlife().or_else(|_| tiled()),
            _ => tiled().or_else(|_| hashlife()),
        }?;
        Ok((holder, race(leaves)))
    }
}

impl Plane {
    pub fn new(
        rule: Rule,
        settings: &Settings,
        pattern: &Pattern,
        generation: Count,
    ) -> Result<Self> {
        Self::with_kernel(Kernel::new(rule, settings.isa()?), rule, settings, pattern, generation)
    }

    pub fn with_kernel(
        kernel: Kernel,
        rule: Rule,
        settings: &Settings,
        pattern: &Pattern,
        generation: Count,
    ) -> Result<Self> {
        let maker = Maker { kernel, rule, engine: settings.engine, memory: settings.memory };
        let (holder, race) = maker.start(pattern, &generation)?;
        Ok(Self { holder, maker, generation, race })
    }

    /// Moves the cells to the other engine. If that fails, they stay where they are.
    pub fn switch(&mut self) -> Result<()> {
        match &mut self.holder {
            Holder::Tiled(tiled, known) => {
                let (tree, origin) = tiled.to_tree()?;
                self.holder = Holder::HashLife(self.maker.hashlife(
                    known.take(),
                    &tree,
                    &origin,
                    &self.generation,
                )?);
            }
            Holder::HashLife(hashlife) => {
                // What HashLife has learned is kept, unless that would crowd the tiles.
                let bytes = hashlife.bytes();
                let keeps = bytes <= self.maker.memory / 4;
                if !keeps {
                    hashlife.shrink()?;
                }
                let (tree, origin) = hashlife.to_tree()?;
                let tiled = self.maker.tiled(
                    &origin,
                    &self.generation,
                    if keeps { bytes } else { 0 },
                    |tiled| tiled.load_tree(&tree),
                )?;
                let old = core::mem::replace(&mut self.holder, Holder::Tiled(tiled, None));
                if let (true, Holder::HashLife(old), Holder::Tiled(_, known)) =
                    (keeps, old, &mut self.holder)
                {
                    *known = Some(old);
                }
            }
        }
        Ok(())
    }

    /// Frees that memory for the tiles, and returns whether there was any.
    fn forget_what_hashlife_learned(&mut self) -> bool {
        match &mut self.holder {
            Holder::Tiled(_, known) => known.take().is_some(),
            Holder::HashLife(_) => false,
        }
    }

    /// Does some work towards `remaining` generations. Returns the generations and the work.
    fn stint(&mut self, remaining: &Count) -> Result<(Count, u64)> {
        let (is_auto, left) = (self.maker.engine == Engine::Auto, remaining.to_f64().min(1e200));
        match &mut self.holder {
            Holder::Tiled(tiled, _) => {
                let before = tiled.work();
                let done = tiled.advance(
                    remaining.saturating_u64(),
                    self.race.tiled_stint().min(REPORT_EVERY),
                )?;
                let work = tiled.work() - before;
                self.race.tiled_did(done as f64, work as f64);
                self.generation += done;
                let (tiles, population) = (tiled.tile_count() as f64, || tiled.population() as f64);
                if is_auto
                    && *remaining != done
                    && self.race.starts_turn(left - done as f64, tiles, population)
                {
                    // The tiles can go on if HashLife has no room.
                    self.switch().ok();
                }
                Ok((done.into(), work))
            }
            Holder::HashLife(hashlife) => {
                let leap = Count(hashlife.next_leap(remaining).clone()).to_f64().min(1e200);
                let budget = if is_auto { self.race.hashlife_stint(left, leap) } else { u64::MAX };
                if budget == 0 {
                    let leaves = hashlife.to_tree().and_then(|(tree, _)| leaf_count(&tree));
                    // A pattern that is too large to be exported is not a regular one.
                    let is_worth_it = leaves.map_or(true, |leaves| {
                        leaves * LEAF_LOAD_COST < 4.0 * hashlife.work() as f64
                    });
                    if !is_worth_it || self.switch().is_err() {
                        self.race.extend_turn();
                    }
                    return Ok((Count::default(), 0));
                }
                let before = hashlife.work();
                let done = hashlife.advance(remaining, budget.min(REPORT_EVERY))?;
                let work = hashlife.work() - before;
                self.race.hashlife_did(done.to_f64().min(1e200), work as f64);
                self.generation.0 += &done.0;
                Ok((done, work))
            }
        }
    }
}

impl Sealed for Plane {}

impl Universe for Plane {
    fn advance_with(&mut self, generations: &Count, watch: Watch<'_>) -> Result<()> {
        let mut remaining = generations.clone();
        let (mut unreported, mut failed) = (0, None);
        while !remaining.is_zero() {
            if unreported >= REPORT_EVERY {
                report(watch, &Count(&generations.0 - &remaining.0), self.engine())?;
                unreported = 0;
            }
            match self.stint(&remaining) {
                Ok((done, work)) => {
                    remaining.0 -= &done.0;
                    unreported += work + 1000;
                }
                Err(_) if self.forget_what_hashlife_learned() => {}
                // Where one engine is out of memory or range, the other may not be.
                Err(error) => {
                    let is_stuck =
                        failed.replace(self.generation.clone()).as_ref() == Some(&self.generation);
                    if self.maker.engine != Engine::Auto || is_stuck || self.switch().is_err() {
                        return Err(error);
                    }
                    if self.engine() == Engine::HashLife {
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
        match &self.holder {
            Holder::Tiled(tiled, _) => tiled.population().into(),
            Holder::HashLife(hashlife) => memory::or_panic(|| hashlife.pattern()).population(),
        }
    }

    fn get(&self, x: i64, y: i64) -> bool {
        Grid::new(1, 1).is_ok_and(|mut cell| {
            self.read_window(&x.into(), &y.into(), &mut cell);
            cell.get(0, 0)
        })
    }

    fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        match &mut self.holder {
            Holder::HashLife(hashlife) => hashlife.set(x, y, alive),
            Holder::Tiled(tiled, _) => match tiled.set(x, y, alive) {
                Err(_) if self.maker.engine == Engine::Auto => {
                    self.switch().and_then(|()| self.set(x, y, alive))
                }
                outcome => outcome,
            },
        }
    }

    fn read_window(&self, x: &Coord, y: &Coord, window: &mut Grid) {
        match &self.holder {
            Holder::Tiled(tiled, _) => tiled.read_window(x, y, window),
            Holder::HashLife(hashlife) => {
                memory::or_panic(|| hashlife.pattern()).read_window(x, y, window)
            }
        }
    }

    fn try_pattern(&self) -> Result<Pattern> {
        match &self.holder {
            Holder::Tiled(tiled, _) => tiled.pattern(),
            Holder::HashLife(hashlife) => hashlife.pattern().cloned(),
        }
    }

    fn into_pattern(self: Box<Self>) -> Pattern {
        memory::or_panic(|| match self.holder {
            Holder::Tiled(tiled, known) => {
                drop(known);
                tiled.into_pattern()
            }
            Holder::HashLife(hashlife) => hashlife.into_pattern(),
        })
    }

    fn reset(&mut self, pattern: &Pattern, generation: &Count) -> Result<()> {
        if let Holder::HashLife(hashlife) = &mut self.holder {
            let (tree, origin) = pattern.to_tree()?;
            hashlife.load(&tree, origin, generation.is_odd())?;
        } else {
            (self.holder, self.race) = self.maker.start(pattern, generation)?;
        }
        self.generation = generation.clone();
        Ok(())
    }

    fn rule(&self) -> Rule {
        self.maker.rule
    }

    fn board(&self) -> Board {
        Board::INFINITE
    }

    fn engine(&self) -> Engine {
        match self.holder {
            Holder::Tiled(..) => Engine::Tiled,
            Holder::HashLife(_) => Engine::HashLife,
        }
    }
}

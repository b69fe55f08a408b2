//! The universe on a bounded board: the choice between its two steppers, and the skipping of cycles.
//!
//! The dense stepper's work follows the board's area, and the sparse stepper's the cells that
//! change. Both costs are known, so `auto` needs no trial. The sparse stepper counts its changes
//! anyway, and hands over once it is clearly dearer. The dense one does not count them, so now and
//! then a *review* compares two of its generations, and hands over if few cells differ.

use alloc::{boxed::Box, vec};

use super::cycle::CycleFinder;
use super::dense::DenseStepper;
use super::settings::{Engine, Settings};
use super::sparse::SparseStepper;
use super::stepper::Stepper;
use super::universe::{REPORT_EVERY, Sealed, Universe, Watch, report};
use crate::document::check_fit;
use crate::geometry::board::{Board, Surface};
use crate::geometry::bounds::Bounds;
use crate::geometry::number::{Coord, Count};
use crate::geometry::point::Point;
use crate::grid::{self, Grid};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::error::{Result, error};
use crate::support::memory;

/// What a changing cell costs the sparse stepper, in the unit of [`DenseStepper::cost`].
/// The `crossover` benchmark measures both.
const COST_PER_CHANGE: u64 = 30;
/// The sparse stepper takes over if it would be this many times cheaper.
const SPARSE_ADVANTAGE: u64 = 2;
/// Activity can explode, so the sparse stepper's cost is looked at after this many generations.
const SPARSE_SLICE: u64 = 16;
/// The same, where it cannot hand over and only the reports of progress depend on its cost.
const FORCED_SPARSE_SLICE: u64 = 64;
/// The dense stepper's pass over a board is this many generations, unless the board is huge.
const PASS: u64 = 8;

/// When the dense stepper's changes are counted next.
struct ReviewSchedule {
    /// The generations until then.
    due_in: u64,
    interval: u64,
}

impl ReviewSchedule {
    const FIRST: Self = Self { due_in: 256, interval: 256 };

    /// Reviews thin out, so that switching back and forth cannot hide a cycle for ever.
    fn plan_next(&mut self) {
        self.due_in = self.interval;
        self.interval = self.interval.saturating_add(self.interval / 2);
    }
}

/// The stepper that has the cells.
enum ActiveStepper {
    Dense(Box<DenseStepper>),
    Sparse(Box<SparseStepper>),
}

macro_rules! either {
    ($active:expr, $stepper:ident => $action:expr) => {
        match $active {
            ActiveStepper::Dense($stepper) => $action,
            ActiveStepper::Sparse($stepper) => $action,
        }
    };
}

pub(super) struct Bounded {
    active: ActiveStepper,
    surface: Surface,
    rule: Rule,
    settings: Settings,
    generation: Count,
    /// What a generation costs the dense stepper.
    dense_cost: u64,
    review: ReviewSchedule,
    cycle: CycleFinder,
}

impl Bounded {
    /// Ready for a pattern with this population.
    pub fn empty(
        surface: Surface,
        rule: Rule,
        settings: &Settings,
        population: &Count,
        generation: Count,
    ) -> Result<Self> {
        let dense_cost = DenseStepper::cost(surface, rule, settings)?;
        let is_quiet =
            population.saturating_u64() < dense_cost / COST_PER_CHANGE / SPARSE_ADVANTAGE;
        let sparse = || {
            SparseStepper::empty(surface, rule, settings.memory)
                .map(Box::new)
                .map(ActiveStepper::Sparse)
        };
        let dense =
            || DenseStepper::empty(surface, rule, settings).map(Box::new).map(ActiveStepper::Dense);
        let active = match settings.engine {
            Engine::Sparse => sparse(),
            Engine::Auto if is_quiet => sparse().or_else(|_| dense()),
            _ => dense(),
        }?;
        Ok(Self {
            active,
            surface,
            rule,
            settings: settings.clone(),
            generation,
            dense_cost,
            review: ReviewSchedule::FIRST,
            cycle: CycleFinder::new(),
        })
    }

    pub fn load(&mut self, pattern: &Pattern) -> Result<()> {
        match pattern.as_grid().filter(|grid| grid.surface() == self.surface) {
            Some(grid) => either!(&mut self.active, stepper => stepper.load(grid))?,
            None => {
                let (mut grid, (x, y)) = (self.grid_for_moving()?, self.surface.origin());
                pattern.read_window(&x.into(), &y.into(), &mut grid);
                self.load_owned(grid)?;
            }
        }
        if let ActiveStepper::Dense(dense) = &mut self.active {
            dense.set_odd_generation(self.generation.is_odd());
        }
        Ok(())
    }

    /// As [`load`](Self::load), and may empty the pattern if it succeeds.
    pub fn take(&mut self, pattern: &mut Pattern) -> Result<()> {
        let fits = pattern.as_grid().is_some_and(|grid| grid.surface() == self.surface);
        match (fits && self.engine() == Engine::Dense).then(|| pattern.take_grid()).flatten() {
            Some(grid) => self.load_owned(grid),
            None => self.load(pattern),
        }
    }

    fn load_owned(&mut self, grid: Grid) -> Result<()> {
        match &mut self.active {
            ActiveStepper::Sparse(sparse) => sparse.load(&grid)?,
            ActiveStepper::Dense(dense) => {
                dense.absorb(grid);
                dense.set_odd_generation(self.generation.is_odd());
            }
        }
        Ok(())
    }

    /// A grid for cells on their way in. The heap's limit does not count it, since the stepper's
    /// pages are touched only as the grid's are freed.
    fn grid_for_moving(&self) -> Result<Grid> {
        memory::with_credit(self.surface.area() / 8, || Grid::for_board(self.board()))
    }

    fn on_board(&self, x: i64, y: i64) -> Option<(u32, u32)> {
        let (left, top) = self.surface.origin();
        let (x, y) =
            (u32::try_from(x.checked_sub(left)?).ok()?, u32::try_from(y.checked_sub(top)?).ok()?);
        (x < self.surface.width && y < self.surface.height).then_some((x, y))
    }

    /// A copy of the cells, if the memory limit has room for one beside the stepper.
    fn snapshot(&self) -> Option<Grid> {
        memory::check("", u128::from(self.surface.area()) / 4, self.settings.memory).ok()?;
        let mut grid = Grid::for_board(self.surface.into()).ok()?;
        either!(&self.active, stepper => stepper.store(&mut grid)).ok().map(|()| grid)
    }

    /// The number of cells that differ from `earlier`.
    fn changes_since(active: &ActiveStepper, earlier: &Grid) -> u64 {
        let mut row = vec![0; earlier.row(0).len()];
        let changes_in_row = |y| {
            either!(active, stepper => stepper.read_row(y, &mut row));
            row.iter()
                .zip(earlier.row(y))
                .map(|(a, b)| u64::from((a ^ b).count_ones()))
                .sum::<u64>()
        };
        (0..earlier.height()).map(changes_in_row).sum()
    }

    /// The work of a generation, as things stand.
    fn cost(&self) -> u64 {
        match &self.active {
            ActiveStepper::Dense(_) => self.dense_cost,
            ActiveStepper::Sparse(sparse) => (sparse.activity() + 1) * COST_PER_CHANGE,
        }
    }

    /// By half again, so that a pattern near the break-even does not go back and forth.
    fn is_clearly_dearer_than_dense(&self) -> bool {
        self.cost() > self.dense_cost + self.dense_cost / 2 + COST_PER_CHANGE
    }

    /// Advances by 1 to `most` generations, looks for a cycle, and may switch steppers.
    fn advance_auto(&mut self, most: u64) -> u64 {
        let is_dense = matches!(self.active, ActiveStepper::Dense(_));
        let before = (is_dense && self.review.due_in == 0).then(|| self.snapshot());
        let count = match &self.active {
            ActiveStepper::Dense(_) => self.review.due_in.max(1),
            ActiveStepper::Sparse(_) => SPARSE_SLICE,
        };
        let count = count.min(most).min(self.cycle.until_next_look());
        either!(&mut self.active, stepper => stepper.advance(count));
        self.generation += count;
        self.review.due_in = self.review.due_in.saturating_sub(count);

        let mut cycle = core::mem::replace(&mut self.cycle, CycleFinder::new());
        cycle.advanced(count, self);
        self.cycle = cycle;

        if let Some(before) = before {
            self.review.plan_next();
            let changes = before.map(|before| Self::changes_since(&self.active, &before));
            let is_quiet = |changes| SPARSE_ADVANTAGE * changes * COST_PER_CHANGE < self.dense_cost;
            if changes.is_some_and(is_quiet) {
                self.switch_to(Engine::Sparse);
            }
        } else if !is_dense && self.is_clearly_dearer_than_dense() {
            self.review.due_in = self.review.interval;
            self.switch_to(Engine::Dense);
        }
        count
    }

    /// Stays with the present stepper if the other does not fit in memory or cannot run the rule.
    fn switch_to(&mut self, engine: Engine) {
        let Some(grid) = self.snapshot() else { return };
        let (rule, settings) = (self.rule, &self.settings);
        let active = match engine {
            Engine::Sparse => SparseStepper::new_with(&grid, rule, settings)
                .map(Box::new)
                .map(ActiveStepper::Sparse),
            _ => DenseStepper::new_with(&grid, rule, settings)
                .map(Box::new)
                .map(ActiveStepper::Dense),
        };
        if let Ok(active) = active {
            self.active = active;
            self.cycle.forget_fingerprints();
        }
    }
}

impl super::cycle::State for Bounded {
    fn fingerprint(&self) -> u64 {
        either!(&self.active, stepper => stepper.fingerprint())
    }

    fn snapshot(&self) -> Option<Grid> {
        self.snapshot()
    }

    fn equals(&self, snapshot: &Grid) -> bool {
        Self::changes_since(&self.active, snapshot) == 0
    }
}

impl Sealed for Bounded {}

impl Universe for Bounded {
    fn advance_with(&mut self, generations: &Count, watch: Watch<'_>) -> Result<()> {
        let mut remaining = generations.clone();
        let mut work = 0;
        while !remaining.is_zero() {
            if let Some(period) = self.cycle.period() {
                let rest = &remaining.0 % period;
                self.generation.0 += &remaining.0 - &rest;
                remaining.0 = rest;
            }
            if work >= REPORT_EVERY {
                report(watch, &Count(&generations.0 - &remaining.0), self.engine())?;
                work = 0;
            }
            let cost = self.cost();
            // Whole passes keep a large board in cache.
            let affordable = (REPORT_EVERY / cost)
                .max(1)
                .next_multiple_of(if cost < PASS * REPORT_EVERY { PASS } else { 1 });
            let mut count = remaining.saturating_u64().min(affordable);
            if self.settings.engine == Engine::Auto && count > 0 {
                count = self.advance_auto(count);
            } else {
                if matches!(self.active, ActiveStepper::Sparse(_)) {
                    count = count.min(FORCED_SPARSE_SLICE);
                }
                either!(&mut self.active, stepper => stepper.advance(count));
                self.generation += count;
            }
            remaining.0 -= count;
            work += count * cost;
        }
        Ok(())
    }

    fn generation(&self) -> Count {
        self.generation.clone()
    }

    fn population(&self) -> Count {
        either!(&self.active, stepper => stepper.population()).into()
    }

    fn bounds(&self) -> Option<Bounds> {
        let mut row = vec![0; self.surface.width.div_ceil(64) as usize];
        let extent = (0..self.surface.height).fold(None, |extent, y| {
            either!(&self.active, stepper => stepper.read_row(y, &mut row));
            grid::extend(extent, y, &row)
        });
        let (left, top) = self.surface.origin();
        Some(
            Bounds::spanning(extent?.map(|at| i64::from(at).into()))
                .translated(&left.into(), &top.into()),
        )
    }

    fn get(&self, x: i64, y: i64) -> bool {
        self.on_board(x, y)
            .is_some_and(|(x, y)| either!(&self.active, stepper => stepper.get(x, y)))
    }

    fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        let outside = || error!(DoesNotFit, "({x}, {y}) is outside the board {}", self.board());
        let (x, y) = self.on_board(x, y).ok_or_else(outside)?;
        either!(&mut self.active, stepper => stepper.set(x, y, alive));
        self.cycle = CycleFinder::new();
        Ok(())
    }

    fn read_window(&self, x: &Coord, y: &Coord, window: &mut Grid) {
        let (left, top) = self.surface.origin();
        let mut row = vec![0; self.surface.width.div_ceil(64) as usize];
        let size = (self.surface.width, self.surface.height);
        window.copy_rows(size, Point::new(x - left, y - top), |y, paint| {
            either!(&self.active, stepper => stepper.read_row(y, &mut row));
            paint(&row);
        });
    }

    fn try_pattern(&self) -> Result<Pattern> {
        let mut grid = Grid::for_board(self.board())?;
        either!(&self.active, stepper => stepper.store(&mut grid)).map(|()| grid.into())
    }

    fn into_pattern(mut self: Box<Self>) -> Pattern {
        // The finder may hold a copy of the board.
        self.cycle = CycleFinder::new();
        match self.active {
            ActiveStepper::Dense(dense) => memory::or_panic(|| dense.into_grid()).into(),
            ActiveStepper::Sparse(_) => self.pattern(),
        }
    }

    fn reset(&mut self, pattern: &Pattern, generation: &Count) -> Result<()> {
        check_fit(pattern, self.board())?;
        let mut fresh = Self::empty(
            self.surface,
            self.rule,
            &self.settings,
            &pattern.population(),
            generation.clone(),
        )?;
        fresh.load(pattern).map(|()| *self = fresh)
    }

    fn rule(&self) -> Rule {
        self.rule
    }

    fn board(&self) -> Board {
        self.surface.into()
    }

    fn engine(&self) -> Engine {
        match self.active {
            ActiveStepper::Dense(_) => Engine::Dense,
            ActiveStepper::Sparse(_) => Engine::Sparse,
        }
    }
}

//! The universe on a bounded board: the choice between its two steppers, and the skipping of cycles.

use alloc::{boxed::Box, vec};

use super::cycle::CycleFinder;
use super::dense::DenseStepper;
use super::settings::{Engine, Settings};
use super::sparse::SparseStepper;
use super::stepper::Stepper;
use super::universe::{REPORT_EVERY, Sealed, Universe, Watch, report};
use crate::document::check_fit;
use crate::geometry::board::{Board, Surface};
use crate::geometry::number::{Coord, Count};
use crate::geometry::point::Point;
use crate::grid::Grid;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::error::{Result, error};
use crate::support::memory;

/// What a changing cell costs the sparse stepper, in the unit of [`DenseStepper::cost`].
/// The `crossover` benchmark measures both.
const COST_PER_CHANGE: u64 = 30;
/// The dense stepper's activity is first measured after this many generations.
const FIRST_REVIEW: u64 = 256;

enum Worker {
    Dense(Box<DenseStepper>),
    Sparse(Box<SparseStepper>),
}

macro_rules! either {
    ($worker:expr, $stepper:ident => $action:expr) => {
        match $worker {
            Worker::Dense($stepper) => $action,
            Worker::Sparse($stepper) => $action,
        }
    };
}

pub(super) struct Bounded {
    worker: Worker,
    surface: Surface,
    rule: Rule,
    settings: Settings,
    generation: Count,
    /// What a generation costs the dense stepper.
    dense_cost: u64,
    /// Generations until the dense stepper's activity is measured, and the interval after that.
    review: (u64, u64),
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
        let is_quiet = population.saturating_u64() < dense_cost / COST_PER_CHANGE / 2;
        let sparse = || {
            SparseStepper::empty(surface, rule, settings.memory).map(Box::new).map(Worker::Sparse)
        };
        let dense =
            || DenseStepper::empty(surface, rule, settings).map(Box::new).map(Worker::Dense);
        let worker = match settings.engine {
            Engine::Sparse => sparse(),
            Engine::Auto if is_quiet => sparse().or_else(|_| dense()),
            _ => dense(),
        }?;
        let (settings, review) = (settings.clone(), (FIRST_REVIEW, FIRST_REVIEW));
        Ok(Self {
            worker,
            surface,
            rule,
            settings,
            generation,
            dense_cost,
            review,
            cycle: CycleFinder::new(),
        })
    }

    pub fn load(&mut self, pattern: &Pattern) -> Result<()> {
        match pattern.as_grid().filter(|grid| grid.surface() == self.surface) {
            Some(grid) => either!(&mut self.worker, stepper => stepper.load(grid))?,
            None => {
                let (mut grid, (x, y)) = (self.grid_for_moving()?, self.surface.origin());
                pattern.read_window(&x.into(), &y.into(), &mut grid);
                self.load_owned(grid)?;
            }
        }
        if let Worker::Dense(dense) = &mut self.worker {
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
        match &mut self.worker {
            Worker::Sparse(sparse) => sparse.load(&grid)?,
            Worker::Dense(dense) => {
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
        either!(&self.worker, stepper => stepper.store(&mut grid)).ok().map(|()| grid)
    }

    /// The number of cells that differ from `earlier`.
    fn changes_since(worker: &Worker, earlier: &Grid) -> u64 {
        let mut row = vec![0; earlier.row(0).len()];
        let changes_in_row = |y| {
            either!(worker, stepper => stepper.read_row(y, &mut row));
            row.iter()
                .zip(earlier.row(y))
                .map(|(a, b)| u64::from((a ^ b).count_ones()))
                .sum::<u64>()
        };
        (0..earlier.height()).map(changes_in_row).sum()
    }

    fn cost(&self) -> u64 {
        match &self.worker {
            Worker::Dense(_) => self.dense_cost,
            Worker::Sparse(sparse) => (sparse.activity() + 1) * COST_PER_CHANGE,
        }
    }

    /// Advances by 1 to `most` generations, minding the cycle and the choice of stepper.
    fn advance_watchfully(&mut self, most: u64) -> u64 {
        let is_dense = matches!(self.worker, Worker::Dense(_));
        let before = (is_dense && self.review.0 == 0).then(|| self.snapshot());
        let count = match &self.worker {
            Worker::Dense(_) => self.review.0.max(1),
            // Activity can explode, and the check is free.
            Worker::Sparse(_) => 16,
        };
        let count = count.min(most).min(self.cycle.until_next_look());
        either!(&mut self.worker, stepper => stepper.advance(count));
        self.generation += count;
        self.review.0 = self.review.0.saturating_sub(count);

        let mut cycle = core::mem::replace(&mut self.cycle, CycleFinder::new());
        cycle.advanced(count, self);
        self.cycle = cycle;

        if let Some(before) = before {
            // Reviews thin out, so that switching back and forth cannot hide a cycle for ever.
            self.review = (self.review.1, self.review.1.saturating_add(self.review.1 / 2));
            let changes = before.map(|before| Self::changes_since(&self.worker, &before));
            if changes.is_some_and(|changes| 2 * changes * COST_PER_CHANGE < self.dense_cost) {
                self.switch_to(Engine::Sparse);
            }
        } else if !is_dense && self.cost() > self.dense_cost + self.dense_cost / 2 + COST_PER_CHANGE
        {
            self.review.0 = self.review.1;
            self.switch_to(Engine::Dense);
        }
        count
    }

    /// Stays with the present stepper if the other does not fit in memory or cannot run the rule.
    fn switch_to(&mut self, engine: Engine) {
        let Some(grid) = self.snapshot() else { return };
        let (rule, settings) = (self.rule, &self.settings);
        let worker = match engine {
            Engine::Sparse => {
                SparseStepper::new_with(&grid, rule, settings).map(Box::new).map(Worker::Sparse)
            }
            _ => DenseStepper::new_with(&grid, rule, settings).map(Box::new).map(Worker::Dense),
        };
        if let Ok(worker) = worker {
            self.worker = worker;
            self.cycle.forget_fingerprints();
        }
    }
}

impl super::cycle::State for Bounded {
    fn fingerprint(&self) -> u64 {
        either!(&self.worker, stepper => stepper.fingerprint())
    }

    fn snapshot(&self) -> Option<Grid> {
        self.snapshot()
    }

    fn equals(&self, snapshot: &Grid) -> bool {
        Self::changes_since(&self.worker, snapshot) == 0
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
                .next_multiple_of(if cost < 8 * REPORT_EVERY { 8 } else { 1 });
            let mut count = remaining.saturating_u64().min(affordable);
            if self.settings.engine == Engine::Auto && count > 0 {
                count = self.advance_watchfully(count);
            } else {
                if matches!(self.worker, Worker::Sparse(_)) {
                    count = count.min(64);
                }
                either!(&mut self.worker, stepper => stepper.advance(count));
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
        either!(&self.worker, stepper => stepper.population()).into()
    }

    fn get(&self, x: i64, y: i64) -> bool {
        self.on_board(x, y)
            .is_some_and(|(x, y)| either!(&self.worker, stepper => stepper.get(x, y)))
    }

    fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        let outside = || error!(DoesNotFit, "({x}, {y}) is outside the board {}", self.board());
        let (x, y) = self.on_board(x, y).ok_or_else(outside)?;
        either!(&mut self.worker, stepper => stepper.set(x, y, alive));
        self.cycle = CycleFinder::new();
        Ok(())
    }

    fn read_window(&self, x: &Coord, y: &Coord, window: &mut Grid) {
        let (left, top) = self.surface.origin();
        let mut row = vec![0; self.surface.width.div_ceil(64) as usize];
        let size = (self.surface.width, self.surface.height);
        window.copy_rows(size, Point::new(x - left, y - top), |y, paint| {
            either!(&self.worker, stepper => stepper.read_row(y, &mut row));
            paint(&row);
        });
    }

    fn try_pattern(&self) -> Result<Pattern> {
        let mut grid = Grid::for_board(self.board())?;
        either!(&self.worker, stepper => stepper.store(&mut grid)).map(|()| grid.into())
    }

    fn into_pattern(mut self: Box<Self>) -> Pattern {
        // The finder may hold a copy of the board.
        self.cycle = CycleFinder::new();
        match self.worker {
            Worker::Dense(dense) => memory::or_panic(|| dense.into_grid()).into(),
            Worker::Sparse(_) => self.pattern(),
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
        match self.worker {
            Worker::Dense(_) => Engine::Dense,
            Worker::Sparse(_) => Engine::Sparse,
        }
    }
}

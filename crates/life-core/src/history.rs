//! Stepping back.

use core::ops::ControlFlow;

use alloc::collections::VecDeque;

use crate::engine::{Progress, Universe};
use crate::error::Result;
use crate::number::Count;
use crate::pattern::Pattern;

/// A ring of earlier generations, for any universe.
///
/// A history of depth d reaches d − 1 generations back. Depth 1 keeps nothing and costs nothing.
/// Each advance saves one copy of the cells, however long it is, and going back replays from the
/// nearest copy. So a deep history does not slow a fast run.
///
/// Edits between advances are kept. After [`Universe::reset`], call [`clear`](Self::clear).
///
/// ```
/// use life_core::{Document, Grid, History};
///
/// let mut grid = Grid::new(32, 32)?;
/// grid.randomize(0.5, 1);
/// let mut universe = life_core::start(&Document::from(grid))?;
/// let mut history = History::new(3);
/// history.advance(&mut *universe, 100)?;
/// assert_eq!(history.back(&mut *universe, 10)?, 2);
/// assert_eq!(universe.generation(), 98);
/// # Ok::<(), life_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct History {
    depth: u64,
    /// How many generations back can be reached now.
    reach: u64,
    /// The generation that the last call left the universe at.
    now: Count,
    /// The state at the start of each advance, oldest first.
    saved: VecDeque<(Count, Pattern)>,
}

impl History {
    /// An empty history. A depth of 0 counts as 1.
    pub fn new(depth: u64) -> Self {
        Self { depth: depth.max(1), reach: 0, now: Count::default(), saved: VecDeque::new() }
    }

    /// The number of generations that it holds when full, the present one included.
    pub fn depth(&self) -> u64 {
        self.depth
    }

    /// Changes the depth, and forgets what lies beyond it.
    pub fn set_depth(&mut self, depth: u64) {
        self.depth = depth.max(1);
        self.trim();
    }

    /// How many generations back can be reached now.
    pub fn available(&self) -> u64 {
        self.reach
    }

    /// Forgets every earlier generation.
    pub fn clear(&mut self) {
        self.reach = 0;
        self.saved.clear();
    }

    /// As [`Universe::advance`], and remembers the way.
    pub fn advance(&mut self, universe: &mut dyn Universe, generations: u64) -> Result<()> {
        self.advance_with(universe, &generations.into(), &mut |_| ControlFlow::Continue(()))
    }

    /// As [`Universe::advance_with`], and remembers the way.
    pub fn advance_with(
        &mut self,
        universe: &mut dyn Universe,
        generations: &Count,
        watch: &mut dyn FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        if self.depth == 1 {
            return universe.advance_with(generations, watch);
        }
        self.follow(universe);
        let (start, pattern) = (universe.generation(), universe.pattern());
        let outcome = universe.advance_with(generations, watch);
        self.now = universe.generation();
        if let Some(done) = self.now.checked_sub(&start).filter(|done| !done.is_zero()) {
            self.saved.push_back((start, pattern));
            self.reach = self.reach.saturating_add(done.saturating_u64());
            self.trim();
        }
        outcome
    }

    /// Goes back by `generations`, or as far as it can, and returns how far that was.
    pub fn back(&mut self, universe: &mut dyn Universe, generations: u64) -> Result<u64> {
        self.follow(universe);
        let count = generations.min(self.reach);
        let target = Count(&self.now.0 - count);
        let nearest = self.saved.iter().rposition(|(generation, _)| *generation <= target);
        let Some(nearest) = nearest.filter(|_| count > 0) else { return Ok(0) };
        let (generation, pattern) = &self.saved[nearest];
        universe.reset(pattern, generation)?;
        let replay = Count(&target.0 - &generation.0);
        universe.advance_with(&replay, &mut |_| ControlFlow::Continue(()))?;
        self.saved.truncate(nearest + usize::from(!replay.is_zero()));
        (self.now, self.reach) = (target, self.reach - count);
        Ok(count)
    }

    /// If the universe has moved without this history, what was saved no longer leads to it.
    fn follow(&mut self, universe: &dyn Universe) {
        if universe.generation() != self.now {
            self.now = universe.generation();
            self.clear();
        }
    }

    fn trim(&mut self) {
        self.reach = self.reach.min(self.depth - 1);
        let earliest = Count(&self.now.0 - self.reach);
        while self.saved.get(1).map_or(self.reach == 0, |(next, _)| *next <= earliest) {
            if self.saved.pop_front().is_none() {
                break;
            }
        }
    }
}

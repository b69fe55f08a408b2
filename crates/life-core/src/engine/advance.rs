//! Advancing in one call.

use super::plane::Plane;
use super::{Settings, Universe, start};
use crate::document::Document;
use crate::geometry::number::Count;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::error::Result;

impl Pattern {
    /// What the pattern is after so many generations of B3/S23 on the unbounded plane.
    ///
    /// For a small pattern a call takes microseconds. To look at many generations of a large one, keep
    /// a [`Universe`], which also has a choice of engine, a memory limit and a way to cancel.
    ///
    /// ```
    /// let glider: life_core::Pattern = "@glider".parse()?;
    /// assert_eq!(glider.advanced(4_000_000)?, glider.shifted(1_000_000, 1_000_000));
    /// # Ok::<(), life_core::Error>(())
    /// ```
    pub fn advanced(&self, generations: impl Into<Count>) -> Result<Self> {
        self.advanced_under(Rule::LIFE, generations)
    }

    /// As [`advanced`](Self::advanced), under any rule. Where the background flashes, the pattern is
    /// taken to be at an even generation.
    pub fn advanced_under(&self, rule: Rule, generations: impl Into<Count>) -> Result<Self> {
        let mut plane = Plane::new(&rule.into(), &Settings::new(), &self.into(), Count::default())?;
        plane.advance_by(&generations.into())?;
        plane.try_pattern()
    }
}

impl Document {
    /// Advances the cells and the generation, under the document's rule and on its board. If that
    /// fails, nothing changes.
    pub fn advance(&mut self, generations: impl Into<Count>) -> Result<()> {
        let mut universe = start(self)?;
        universe.advance_by(&generations.into())?;
        self.set_cells(universe.try_states()?, self.board());
        self.set_generation(universe.generation());
        Ok(())
    }
}

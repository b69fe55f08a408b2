//! A pattern on the plane at any age, forwards and back.

use core::ops::ControlFlow;

use alloc::collections::BTreeMap;

use super::Poll;
use crate::engine::{Engine, Plane, Settings, Universe};
use crate::geometry::number::Count;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::error::Result;

/// Goes back by starting again from the last age that it has marked.
pub(super) struct Timeline {
    plane: Plane,
    marks: BTreeMap<u64, Pattern>,
}

impl Timeline {
    /// It has one thread, so that its work is the same in every run.
    pub fn new(start: Pattern, rule: Rule, settings: &Settings) -> Result<Self> {
        let settings = settings.clone().with_engine(Engine::Auto).with_threads(1);
        let plane = Plane::new(&rule.into(), &settings, &(&start).into(), Count::default())?;
        Ok(Self { plane, marks: BTreeMap::from([(0, start)]) })
    }

    pub fn age(&self) -> u64 {
        self.plane.generation().saturating_u64()
    }

    pub fn population(&self) -> Count {
        self.plane.population()
    }

    /// All the work done so far.
    pub fn work(&self) -> u64 {
        self.plane.work()
    }

    /// Whether `auto` has found the pattern regular enough for HashLife.
    pub fn is_regular(&self) -> bool {
        self.plane.engine() != Engine::Tiled
    }

    /// The present cells, to which it can then come back.
    pub fn mark(&mut self) -> Result<Pattern> {
        if let Some(marked) = self.marks.get(&self.age()) {
            return Ok(marked.clone());
        }
        let cells = self.plane.try_pattern()?;
        self.marks.insert(self.age(), cells.clone());
        Ok(cells)
    }

    pub fn forget_after(&mut self, age: u64) {
        self.marks.split_off(&(age + 1));
    }

    /// The age of the last mark up to `age`.
    pub fn last_mark(&self, age: u64) -> u64 {
        self.marks.range(..=age).next_back().map_or(0, |mark| *mark.0)
    }

    /// Goes towards an age, and returns whether it arrived within this much work.
    pub fn approach(&mut self, age: u64, work: u64, poll: Poll<'_>) -> Result<bool> {
        let marked = self.last_mark(age);
        if !(marked..=age).contains(&self.age()) {
            self.plane.reset(&self.marks[&marked], &marked.into())?;
        }
        let mut polled = Ok(());
        let outcome = self.plane.advance_within(&(age - self.age()).into(), work, &mut |_| {
            polled = poll();
            if polled.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        polled.and(outcome).map(|()| self.age() == age)
    }

    /// The cells at an age, which is then marked.
    pub fn at(&mut self, age: u64, poll: Poll<'_>) -> Result<Pattern> {
        poll()?;
        match self.marks.get(&age) {
            Some(marked) => Ok(marked.clone()),
            None => self.approach(age, u64::MAX, poll).and_then(|_| self.mark()),
        }
    }
}

//! Measurements of a pattern over time.

use core::ops::ControlFlow;

use alloc::boxed::Box;

use crate::document::Document;
use crate::engine::{Progress, Settings, Universe, start_with};
use crate::geometry::number::Count;
use crate::support::error::Result;

/// Measures a pattern at evenly spaced generations, from its own on, under any rule.
///
/// As an iterator it never ends, so `take` as many samples as you need.
///
/// ```
/// use life_core::{Settings, analysis::Series, builtin};
///
/// let diehard = builtin::find("diehard").unwrap().document();
/// let mut populations = Vec::new();
/// for sample in Series::new(&diehard, &Settings::new())?.with_stride(65).take(3) {
///     populations.push(sample?.population());
/// }
/// assert_eq!(populations, [7, 23, 0]);
/// # Ok::<(), life_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Series {
    universe: Box<dyn Universe>,
    stride: Count,
    /// The generation of the last sample.
    last: Option<Count>,
}

/// A pattern's measurements at one generation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    generation: Count,
    population: Count,
}

impl Sample {
    /// The generation.
    pub fn generation(&self) -> Count {
        self.generation.clone()
    }

    /// The number of live cells.
    pub fn population(&self) -> Count {
        self.population.clone()
    }
}

impl Series {
    /// Measures every generation. Fails where [`start_with`] does.
    pub fn new(document: &Document, settings: &Settings) -> Result<Self> {
        Ok(Self { universe: start_with(document, settings)?, stride: 1.into(), last: None })
    }

    /// Sets the generations from one sample to the next. 0 counts as 1.
    #[must_use]
    pub fn with_stride(self, generations: impl Into<Count>) -> Self {
        Self { stride: generations.into().max(1.into()), ..self }
    }

    /// The next sample. `watch` is called now and then on the way, and may cancel. After a failure,
    /// another call goes on towards the same generation.
    pub fn next_with(
        &mut self,
        watch: &mut dyn FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Sample> {
        if let Some(last) = &self.last {
            let remaining = (last + &self.stride).checked_sub(&self.universe.generation());
            self.universe.advance_with(&remaining.unwrap_or_default(), watch)?;
        }
        let generation = self.last.insert(self.universe.generation()).clone();
        Ok(Sample { generation, population: self.universe.population() })
    }
}

impl Iterator for Series {
    type Item = Result<Sample>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_with(&mut |_| ControlFlow::Continue(())))
    }
}

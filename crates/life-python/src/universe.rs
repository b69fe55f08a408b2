//! A pattern that an engine keeps between calls.

use std::sync::{Arc, Mutex};

use life_core::{Document, Operation, Pattern, States};
use pyo3::prelude::*;

use crate::document::{Cells, state_at};
use crate::error::Outcome;
use crate::numbers::{Int, Natural};
use crate::run::{self, Callback, Watch};

type Running = Box<dyn life_core::Universe>;

#[pyclass(frozen, module = "life_core._native")]
pub struct Universe {
    running: Arc<Mutex<Running>>,
    /// The start with no cells, for its name and comments.
    blank: Arc<Document>,
    /// Whether the start was large. To ask again could cost more than a generation does.
    is_large: bool,
}

/// The present cells and generation, with all else of `start`.
pub fn snapshot(universe: &dyn life_core::Universe, start: &Document) -> Outcome<Document> {
    let mut document = start.clone();
    document.set_states(universe.try_states()?)?;
    document.set_generation(universe.generation());
    Ok(document)
}

impl Universe {
    fn work<T: Send + 'static>(
        &self,
        py: Python<'_>,
        is_large: bool,
        progress: Callback,
        job: impl FnOnce(&mut Running, &mut Watch<'_>) -> Outcome<T> + Send + 'static,
    ) -> Outcome<T> {
        let running = self.running.clone();
        run::watched(py, is_large, progress, move |watch| {
            job(&mut *run::exclusive(&running, "universe")?, watch)
        })
    }
}

#[pymethods]
impl Universe {
    #[new]
    fn new(py: Python<'_>, start: &Cells, engine: &str, threads: u16) -> Outcome<Self> {
        let (document, is_large) = (start.0.clone(), start.is_large());
        let settings = run::settings(threads).with_engine(engine.parse()?);
        let running = run::plain(py, is_large, move || crate::engine::start(&document, &settings))?;
        let mut blank = Document::clone(&start.0);
        blank.take_states();
        Ok(Self { running: Arc::new(running.into()), blank: blank.into(), is_large })
    }

    fn advance(&self, py: Python<'_>, generations: Natural, progress: Callback) -> Outcome {
        self.work(py, run::is_deep(&generations.0), progress, move |running, watch| {
            Ok(running.advance_with(&generations.0, &mut |progress| watch.progress(progress))?)
        })
    }

    fn generation(&self) -> Outcome<Natural> {
        Ok(Natural(run::exclusive(&self.running, "universe")?.generation()))
    }

    fn engine(&self) -> Outcome<String> {
        Ok(run::exclusive(&self.running, "universe")?.engine().to_string())
    }

    fn population(&self, py: Python<'_>) -> Outcome<Natural> {
        self.work(py, false, None, |running, _| Ok(Natural(running.population())))
    }

    fn snapshot(&self, py: Python<'_>) -> Outcome<Cells> {
        let blank = self.blank.clone();
        self.work(py, self.is_large, None, move |running, _| {
            Ok(snapshot(&**running, &blank)?.into())
        })
    }

    /// Takes the cells and the generation.
    fn reset(&self, py: Python<'_>, cells: &Cells) -> Outcome {
        let document = cells.0.clone();
        self.work(py, cells.is_large(), None, move |running, _| {
            Ok(running.reset_states(document.states(), &document.generation())?)
        })
    }

    fn state(&self, x: Int, y: Int) -> Outcome<u8> {
        let (x, y) = (x.0, y.0);
        let running = run::exclusive(&self.running, "universe")?;
        Ok(match x.to_i64().zip(y.to_i64()) {
            Some((x, y)) => running.state(x, y),
            None => state_at(&running.try_states()?, &x, &y),
        })
    }

    fn set_state(&self, x: Int, y: Int, state: Natural) -> Outcome {
        let (mut running, state) =
            (run::exclusive(&self.running, "universe")?, state.small("a state")?);
        if let Some((x, y)) = x.0.to_i64().zip(y.0.to_i64()) {
            return Ok(running.set_state(x, y, state)?);
        }
        // A union takes the cell's new state. It is then taken out again if that stands for 0.
        let cell =
            States::from_pattern(&Pattern::from_cells([(0, 0)])?.shifted(x.0, y.0), state.max(1));
        let mut cells = running.try_states()?.combine(&cell, Operation::Union)?;
        if state == 0 {
            cells = cells.combine(&cell, Operation::Difference)?;
        }
        let generation = running.generation();
        Ok(running.reset_states(&cells, &generation)?)
    }
}

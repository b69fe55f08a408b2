//! The engines, and the choice among them. They know nothing of file formats.

mod bounded;
mod cycle;
mod dense;
mod hashlife;
mod plane;
mod race;
mod settings;
mod sparse;
mod stepper;
#[cfg(test)]
mod tests;
mod tiled;
mod universe;

use alloc::boxed::Box;

pub use self::dense::DenseStepper;
pub use self::settings::{Engine, Settings};
pub use self::sparse::SparseStepper;
pub use self::stepper::Stepper;
pub(crate) use self::tiled::Tiled;
pub use self::universe::{Progress, Universe};
use crate::document::Document;
use crate::error::{Result, error};

/// Makes a universe from a document's cells, rule, board and generation.
pub fn start(document: &Document) -> Result<Box<dyn Universe>> {
    start_with(document, &Settings::new())
}

/// As [`start`], with a choice of engine, threads and memory limit.
pub fn start_with(document: &Document, settings: &Settings) -> Result<Box<dyn Universe>> {
    let (pattern, rule, generation) = (document.pattern(), document.rule(), document.generation());
    match (document.board().surface(), settings.engine) {
        (Some(surface), Engine::Auto | Engine::Dense | Engine::Sparse) => {
            Ok(Box::new(bounded::Bounded::new(surface, rule, settings, pattern, generation)?))
        }
        (Some(_), engine) => {
            Err(error!(Unsupported, "the {engine} engine runs only on the unbounded plane"))
        }
        (None, Engine::Auto | Engine::Tiled | Engine::HashLife) => {
            Ok(Box::new(plane::Plane::new(rule, settings, pattern, generation)?))
        }
        (None, engine) => Err(error!(Unsupported, "the {engine} engine needs a bounded board")),
    }
}

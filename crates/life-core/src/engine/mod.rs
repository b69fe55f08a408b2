//! The engines, and the choice among them. They know nothing of file formats.

mod advance;
mod bitmap;
mod bounded;
mod cycle;
mod dense;
mod hashlife;
pub(crate) mod history;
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

pub use self::bitmap::BitmapStepper;
use self::bounded::Bounded;
pub use self::dense::DenseStepper;
use self::plane::Plane;
pub use self::settings::{Engine, Settings};
pub use self::sparse::SparseStepper;
pub use self::stepper::Stepper;
pub(crate) use self::tiled::Tiled;
#[cfg(feature = "sat")]
pub(crate) use self::universe::Watch;
pub use self::universe::{Progress, Universe};
pub(crate) use self::universe::{REPORT_EVERY, cancelled};
use crate::document::Document;
use crate::support::error::{Result, error};
use crate::support::memory;

/// Makes a universe from a document's cells, rule, board and generation.
///
/// Fails if there is no memory for it.
pub fn start(document: &Document) -> Result<Box<dyn Universe>> {
    start_with(document, &Settings::new())
}

/// As [`start`], with a choice of engine, threads and memory limit. It also fails if the engine
/// does not suit the board or the rule.
pub fn start_with(document: &Document, settings: &Settings) -> Result<Box<dyn Universe>> {
    let Some(mut bounded) = empty_board(document, settings)? else {
        let (pattern, generation) = (document.pattern(), document.generation());
        return Ok(Box::new(Plane::new(document.rule(), settings, pattern, generation)?));
    };
    bounded.load(document.pattern())?;
    Ok(bounded)
}

/// As [`start_with`], and takes the cells out of the document unless it fails.
///
/// With [`Universe::into_pattern`] at the end, a large dense board is never in memory twice.
pub fn start_taking(document: &mut Document, settings: &Settings) -> Result<Box<dyn Universe>> {
    // The stepper's pages are touched only as the grid's are freed.
    let handed_over = document.pattern().as_grid().map_or(0, |_| document.pattern().bytes());
    let universe = match memory::with_credit(handed_over, || empty_board(document, settings))? {
        Some(mut bounded) => bounded.take(document.pattern_mut()).map(|()| bounded)?,
        None => start_with(document, settings)?,
    };
    document.take_pattern();
    Ok(universe)
}

/// `None` stands for the unbounded plane.
fn empty_board(document: &Document, settings: &Settings) -> Result<Option<Box<Bounded>>> {
    match (document.board().surface(), settings.engine) {
        (Some(surface), Engine::Auto | Engine::Dense | Engine::Sparse) => {
            let (population, generation) = (document.pattern().population(), document.generation());
            Ok(Some(Box::new(Bounded::empty(
                surface,
                document.rule(),
                settings,
                &population,
                generation,
            )?)))
        }
        (Some(_), engine) => {
            Err(error!(Unsupported, "the {engine} engine runs only on the unbounded plane"))
        }
        (None, Engine::Auto | Engine::Tiled | Engine::HashLife) => Ok(None),
        (None, engine) => Err(error!(Unsupported, "the {engine} engine needs a bounded board")),
    }
}

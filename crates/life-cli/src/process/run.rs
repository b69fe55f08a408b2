//! A long advance, whose result is kept however it ends.

use life_core::{Count, Document, Engine, Universe};

use crate::files::rescue::Unsaved;
use crate::process::ending;
use crate::process::failure::Outcome;
use crate::terminal::progress::Watcher;

/// Advances the universe, and puts the result into the document. Until [`ending::forget`], an early
/// end saves the generation that was reached, as `unsaved` says.
pub fn advance(
    mut universe: Box<dyn Universe>,
    generations: &Count,
    document: &mut Document,
    is_quiet: bool,
    unsaved: impl Fn(&Document) -> Unsaved,
) -> Outcome<Run> {
    let deferral = ending::defer();
    let mut watcher = Watcher::new(generations, is_quiet);
    let outcome = universe.advance_with(generations, &mut |progress| watcher.watch(progress));
    let run = Run { seconds: watcher.finish().as_secs_f64(), engine: universe.engine() };
    document.set_generation(universe.generation());
    document.set_states(universe.into_states())?;
    ending::keep_pattern(unsaved(document));
    drop(deferral);
    Ok(outcome.map(|()| run)?)
}

pub struct Run {
    pub seconds: f64,
    /// The one that ended it.
    pub engine: Engine,
}

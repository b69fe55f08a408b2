//! A long advance, whose result is kept however it ends.

use std::ops::ControlFlow;
use std::time::Instant;

use life_core::{Count, Document, Engine, ErrorKind, Universe};

use crate::files::checkpoint::Checkpoint;
use crate::files::rescue::Unsaved;
use crate::process::ending;
use crate::process::failure::{Failure, Outcome};
use crate::terminal::progress::Watcher;
use crate::terminal::report;

/// Advances the universe, and puts the result into the document. Until [`ending::forget`], an early
/// end saves the generation that was reached: in the checkpoint, or else as `unsaved` says.
pub fn advance(
    mut universe: Box<dyn Universe>,
    generations: &Count,
    document: &mut Document,
    is_quiet: bool,
    checkpoint: Option<&Checkpoint>,
    unsaved: impl Fn(&Document) -> Unsaved,
) -> Outcome<Run> {
    let deferral = ending::defer();
    let mut watcher = Watcher::new(generations, is_quiet);
    let outcome = match checkpoint {
        Some(checkpoint) => in_stages(&mut *universe, generations, checkpoint, &mut watcher),
        None => universe.advance_with(generations, &mut |progress| watcher.watch(progress)),
    };
    let run = Run { seconds: watcher.finish().as_secs_f64(), engine: universe.engine() };
    document.set_generation(universe.generation());
    document.set_states(universe.into_states())?;
    if let (Err(error), Some(checkpoint)) = (&outcome, checkpoint)
        && checkpoint.save(document.states().clone(), document.generation()).is_ok()
    {
        let (generation, path) = (document.generation(), checkpoint.path.display());
        return Err(Failure::from(error.clone()).help(format!(
            "generation {generation} is saved in {path}; the same command goes on from it"
        )));
    }
    ending::keep_pattern(unsaved(document));
    drop(deferral);
    Ok(outcome.map(|()| run)?)
}

/// Stops the universe at each of the checkpoint's intervals, and saves it.
///
/// HashLife's generation moves only at the end of a leap. So if an interval ends where the last one
/// did, the run goes on in shorter stages, which lengthen again when they turn out quick.
fn in_stages(
    universe: &mut dyn Universe,
    generations: &Count,
    checkpoint: &Checkpoint,
    watcher: &mut Watcher,
) -> Result<(), life_core::Error> {
    let (start, mut saved, mut saved_at) =
        (universe.generation(), Count::default(), Instant::now());
    let mut stage = generations.clone();
    loop {
        let done = universe.generation().checked_sub(&start).unwrap_or_default();
        let left = generations.checked_sub(&done).unwrap_or_default();
        if left.is_zero() {
            return Ok(());
        }
        if saved_at.elapsed() >= checkpoint.interval {
            if done == saved {
                stage = power_of_two_below(&stage.min(done.clone()));
            } else if let Err(failure) = (universe.try_states().map_err(Failure::from))
                .and_then(|states| checkpoint.save(states, universe.generation()))
            {
                watcher.hide();
                report::warning(&format!("no checkpoint was made: {}", failure.message));
            }
            (saved, saved_at) = (done.clone(), Instant::now());
        }
        watcher.start_stage(done);
        let began = Instant::now();
        let outcome = universe.advance_with(&left.min(stage.clone()), &mut |progress| {
            watcher.watch(progress)?;
            let is_due = stage > 1 && saved_at.elapsed() >= checkpoint.interval;
            if is_due { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        match outcome {
            Ok(()) if 4 * began.elapsed() < checkpoint.interval => stage = &stage + &stage,
            Err(error) if error.kind() != ErrorKind::Cancelled || ending::is_requested() => {
                return Err(error);
            }
            _ => {}
        }
    }
}

/// At least 1.
fn power_of_two_below(limit: &Count) -> Count {
    let powers = std::iter::successors(Some(Count::from(1)), |power| Some(power + power));
    powers.take_while(|power| power < limit).last().unwrap_or(1.into())
}

pub struct Run {
    pub seconds: f64,
    /// The one that ended it.
    pub engine: Engine,
}

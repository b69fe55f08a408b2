//! The generations that a picture shows.

use std::ops::ControlFlow;

use life_core::{Count, Document, Settings, Universe};

use crate::process::failure::{Failure, Outcome};
use crate::terminal::progress::Watcher;

/// Evenly spaced generations, from a document's own on.
pub struct Frames {
    pub start: Document,
    pub count: u64,
    pub every: Count,
    /// How far the view moves over all the frames, so that it follows a spaceship.
    pub travel: [i64; 2],
}

impl Frames {
    /// How far the view has moved by a frame: whole cells, and the share of another.
    pub fn shift(&self, frame: u64) -> ([i64; 2], [f64; 2]) {
        let (moved, count) = (self.travel.map(|cells| cells * frame as i64), self.count as i64);
        (
            moved.map(|moved| moved.div_euclid(count)),
            moved.map(|moved| moved.rem_euclid(count) as f64 / count as f64),
        )
    }

    pub fn each(
        &self,
        settings: &Settings,
        watcher: &mut Watcher,
        mut visit: impl FnMut(u64, &dyn Universe) -> Outcome,
    ) -> Outcome {
        let mut universe = life_core::start_with(&self.start, settings)?;
        for frame in 0..self.count {
            let mut watch =
                || watcher.update(frame as f64 / self.count as f64, || format!("frame {frame}"));
            if watch() == ControlFlow::Break(()) {
                return Err(Failure::interrupted());
            }
            if frame > 0 {
                universe.advance_with(&self.every, &mut |_| watch())?;
            }
            visit(frame, &*universe)?;
        }
        Ok(())
    }
}

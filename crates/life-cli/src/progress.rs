//! The progress bar, and Ctrl-C.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use life_core::{Count, Progress};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::failure::{Cause, Failure, Outcome};

const QUIET_START: Duration = Duration::from_millis(500);
const STEPS: u64 = 10_000;

/// Watches one run.
pub struct Watcher {
    interrupted: Arc<AtomicBool>,
    started: Instant,
    total: Count,
    wants_bar: bool,
    bar: Option<ProgressBar>,
}

impl Watcher {
    /// From now on, a first Ctrl-C stops the run and a second ends the program.
    /// A total of 0 is one that is not known.
    pub fn new(total: &Count, quiet: bool) -> Outcome<Self> {
        Self::listen(total, quiet).map_err(|error| Failure::io("listen for Ctrl-C", &error))
    }

    fn listen(total: &Count, quiet: bool) -> io::Result<Self> {
        let interrupted = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register_conditional_shutdown(
            SIGINT,
            Cause::Interrupted as i32,
            interrupted.clone(),
        )?;
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, interrupted.clone())?;
        }
        let wants_bar = !quiet && io::stderr().is_terminal();
        Ok(Self {
            interrupted,
            started: Instant::now(),
            total: total.clone(),
            wants_bar,
            bar: None,
        })
    }

    pub fn watch(&mut self, progress: &Progress) -> ControlFlow<()> {
        self.update(progress.done().to_f64(), || {
            let engine = progress.engine().map(|engine| format!(", {engine}")).unwrap_or_default();
            format!("{} generations{engine}", progress.done())
        })
    }

    pub fn update(&mut self, done: f64, message: impl FnOnce() -> String) -> ControlFlow<()> {
        if self.wants_bar && self.started.elapsed() > QUIET_START {
            let bar = self.bar.get_or_insert_with(|| {
                let bar =
                    if self.total.is_zero() { "{spinner}" } else { "{wide_bar} {percent:>3}%" };
                let style = ProgressStyle::with_template(&format!("{bar} {{msg}}, {{elapsed}}"));
                let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
                ProgressBar::new(STEPS).with_style(style).with_elapsed(self.started.elapsed())
            });
            bar.set_position((done / self.total.to_f64() * STEPS as f64) as u64);
            bar.set_message(message());
        }
        self.poll()
    }

    /// Only asks whether the run should stop.
    pub fn poll(&self) -> ControlFlow<()> {
        if self.interrupted.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Removes the bar until the next update, so that something can be printed.
    pub fn hide(&mut self) {
        self.bar.take().inspect(ProgressBar::finish_and_clear);
    }

    /// Removes the bar, and returns how long the run took. The next Ctrl-C ends the program.
    pub fn finish(mut self) -> Duration {
        self.hide();
        self.interrupted.store(true, Ordering::Relaxed);
        self.started.elapsed()
    }
}

//! How the program ends: by itself, by a failure, or by a signal in any phase of any command.
//!
//! A command hands its unsaved results to [`keep`]. Whichever thread then ends the program removes
//! the temporary files, saves those results and restores the terminal. So after a signal nothing
//! waits for the main thread, which may be stuck on a pipe. Only while an engine holds the result
//! must the command stop by itself, and it says so with a [`Deferral`].

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};
use std::{fs, mem, process};

use crate::files::partial::Partial;
use crate::files::rescue::Unsaved;
use crate::process::failure::{Cause, Failure, Outcome};
use crate::process::signals::{self, Signals};
use crate::terminal::report;
use crate::terminal::screen;

/// How long a command that has stopped by itself gets for printing, and the program for its last words.
const GRACE: Duration = Duration::from_millis(300);
/// An ending that takes longer than this says that it is under way.
const PROMPT: Duration = Duration::from_millis(400);
/// `timeout` and some shells send one signal twice. Within this time, that is no second request.
const ECHO: Duration = Duration::from_millis(100);

/// What must not be lost if the program ends early.
#[derive(Default)]
pub struct Results {
    pub patterns: Vec<Unsaved>,
    /// For standard output.
    pub text: String,
    /// How far the command had come, for the message after a signal.
    pub news: Option<String>,
}

/// The files that must not stay as they are.
pub struct TemporaryFiles {
    pub paths: Vec<PathBuf>,
    /// One of them, which an early end keeps under a proper name.
    pub partial: Option<Partial>,
}

struct State {
    deferrals: u32,
    temporary_files: TemporaryFiles,
    results: Option<Results>,
}

static STATE: Mutex<State> = Mutex::new(State {
    deferrals: 0,
    temporary_files: TemporaryFiles { paths: Vec::new(), partial: None },
    results: None,
});
static DEFERRAL_ENDED: Condvar = Condvar::new();
static IS_REQUESTED: AtomicBool = AtomicBool::new(false);
/// The thread that is ending the program. All others stop when they next come here.
static ENDER: OnceLock<ThreadId> = OnceLock::new();
/// Set when only the last words remain, which a stalled terminal or pipe could hold up for ever.
static IS_SAVED: AtomicBool = AtomicBool::new(false);

fn lock() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_overtaken() -> bool {
    ENDER.get().is_some_and(|&ender| ender != thread::current().id())
}

fn wait_for_ever() -> ! {
    loop {
        thread::park();
    }
}

/// Never returns once another thread is ending the program.
pub fn give_way() {
    if is_overtaken() {
        wait_for_ever();
    }
}

/// As [`give_way`], and no other thread starts the ending while the state is held.
fn state() -> MutexGuard<'static, State> {
    let state = lock();
    if is_overtaken() {
        drop(state);
        wait_for_ever();
    }
    state
}

/// Whether a signal has asked the program to end.
pub fn is_requested() -> bool {
    IS_REQUESTED.load(SeqCst)
}

/// Replaces what a failure or a signal would save.
pub fn keep(results: Results) {
    state().results = Some(results);
}

pub fn keep_pattern(pattern: Unsaved) {
    keep(Results { patterns: vec![pattern], ..Results::default() });
}

/// Says that nothing is unsaved any longer.
pub fn forget() {
    state().results = None;
}

/// Makes, renames or removes a temporary file, in one step with the list of those to remove.
pub fn with_temporary_files<T>(change: impl FnOnce(&mut TemporaryFiles) -> T) -> T {
    change(&mut state().temporary_files)
}

/// While one exists, a signal only sets [`is_requested`], and the command must stop soon.
pub struct Deferral(());

pub fn defer() -> Deferral {
    state().deferrals += 1;
    Deferral(())
}

impl Drop for Deferral {
    fn drop(&mut self) {
        lock().deferrals -= 1;
        DEFERRAL_ENDED.notify_all();
    }
}

fn remove_temporary_files(state: &mut State) {
    state.temporary_files.paths.drain(..).for_each(|path| _ = fs::remove_file(path));
}

/// Ends the program with a command's outcome.
pub fn finish(outcome: Outcome) -> ! {
    end(state(), outcome)
}

fn end(mut state: MutexGuard<'_, State>, outcome: Outcome) -> ! {
    ENDER.get_or_init(|| thread::current().id());
    let partial = state.temporary_files.partial.take().map(|partial| partial.save());
    remove_temporary_files(&mut state);
    let Results { patterns, text, news } = mem::take(&mut state.results).unwrap_or_default();
    drop(state);
    let Err(mut failure) = outcome else { process::exit(0) };
    let news = news.filter(|_| failure.cause == Cause::Interrupted);
    failure = news.into_iter().chain(partial).fold(failure, Failure::help);
    if failure.cause != Cause::ClosedPipe {
        for pattern in patterns {
            let saved = pattern.save(failure.cause);
            failure = failure.help(saved);
        }
    }
    IS_SAVED.store(true, SeqCst);
    screen::restore();
    if !text.is_empty() {
        let _ = io::stdout().write_all(text.as_bytes());
    }
    if is_requested() {
        clear_line();
    }
    failure.report();
    process::exit(failure.cause.exit_code())
}

/// Removes a progress bar, and the `^C` that the terminal has echoed.
fn clear_line() {
    if io::stderr().is_terminal() {
        let _ = write!(io::stderr(), "\r\x1b[K");
    }
}

/// From now on, signals end the program as this module says.
pub fn listen() {
    signals::survive_the_file_size_limit();
    // A signal that comes before the thread has run waits for it.
    let start = |signals| thread::Builder::new().spawn(|| answer(signals));
    if Signals::new().and_then(start).is_err() {
        signals::restore_usual_effect();
    }
}

/// Ends the program as a signal would, since the terminal has gone.
pub fn hang_up() -> ! {
    if !is_requested() {
        signals::raise();
    }
    wait_for_ever()
}

/// Waits for a signal, starts the ending, and watches over it.
fn answer(mut signals: Signals) -> ! {
    signals.wait();
    IS_REQUESTED.store(true, SeqCst);
    if thread::Builder::new().spawn(|| take_over()).is_err() {
        take_over();
    }
    let (began, mut saved_at, mut has_spoken) = (Instant::now(), None, false);
    loop {
        thread::sleep(Duration::from_millis(10));
        if IS_SAVED.load(SeqCst) {
            if saved_at.get_or_insert_with(Instant::now).elapsed() > GRACE {
                break;
            }
        } else if began.elapsed() > PROMPT && !mem::replace(&mut has_spoken, true) {
            // On a thread of its own, since standard error may be stalled.
            let _ = thread::Builder::new().spawn(|| {
                screen::restore();
                clear_line();
                report::note("stopping; a second Ctrl-C quits at once, and saves nothing");
            });
        }
        if signals.has_repeated() && began.elapsed() > ECHO {
            break;
        }
    }
    // The lock stays held, so that no other temporary file is made.
    let mut state = lock();
    remove_temporary_files(&mut state);
    process::exit(Cause::Interrupted.exit_code())
}

/// Ends the program as soon as no command needs to stop by itself.
fn take_over() -> ! {
    let mut held = state();
    while held.deferrals > 0 {
        held = DEFERRAL_ENDED
            .wait_while(held, |state| state.deferrals > 0)
            .unwrap_or_else(PoisonError::into_inner);
        if held.results.is_none() {
            // The command is about to print what it has, and to end by itself.
            drop(held);
            thread::sleep(GRACE);
            held = lock();
        }
    }
    if is_overtaken() {
        drop(held);
        wait_for_ever();
    }
    end(held, Err(Failure::interrupted()))
}

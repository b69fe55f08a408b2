//! The full-screen terminal, which is restored on every way out, and its events.

pub mod dots;

use std::io::{self, IsTerminal, Stdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Instant;
use std::{panic, process, thread};

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, KeyCode};
use ratatui::crossterm::event::{
    DisableBracketedPaste, EnableBracketedPaste, KeyEvent, KeyModifiers,
};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use ratatui::{Frame, Terminal};

use crate::failure::{Cause, Failure, Outcome};

/// Rust's own exit code after a panic.
const PANICKED: i32 = 101;

static IS_OPEN: AtomicBool = AtomicBool::new(false);

/// `M` is what the program's own threads send.
pub enum Event<M> {
    Input(event::Event),
    /// A signal asks the program to end, or the terminal has gone.
    Ended,
    Message(M),
}

pub struct Screen<M> {
    terminal: Terminal<CrosstermBackend<Stdout>>,
    events: Receiver<Event<M>>,
    sender: Sender<Event<M>>,
}

pub fn is_ctrl_c(key: &KeyEvent) -> bool {
    key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL)
}

/// Fails unless the output is a terminal that can be drawn on.
pub fn require(command: &str) -> Outcome {
    if io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb") {
        return Ok(());
    }
    Err(Failure::new(Cause::Failed, format!("`{command}` needs a terminal"))
        .help("`show` and `render` work without one"))
}

fn restore() {
    if IS_OPEN.swap(false, Ordering::SeqCst) {
        // If the terminal has gone, there is nothing to restore.
        let _ = execute!(
            io::stdout(),
            DisableBracketedPaste,
            DisableMouseCapture,
            // After a resize, tmux would spill what is left here into its history.
            terminal::Clear(terminal::ClearType::All),
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}

impl<M: Send + 'static> Screen<M> {
    pub fn open(with_mouse: bool) -> Outcome<Self> {
        Self::enter(with_mouse).map_err(|error| {
            restore();
            Failure::io("use the terminal", &error)
        })
    }

    fn enter(with_mouse: bool) -> io::Result<Self> {
        let report = panic::take_hook();
        // A panic on any thread ends the program, which would otherwise wait for that thread.
        panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            process::exit(PANICKED);
        }));
        let (sender, events) = mpsc::channel();
        #[cfg(unix)]
        forward_signals(sender.clone())?;

        terminal::enable_raw_mode()?;
        IS_OPEN.store(true, Ordering::SeqCst);
        execute!(io::stdout(), EnterAlternateScreen, EnableBracketedPaste)?;
        if with_mouse {
            execute!(io::stdout(), EnableMouseCapture)?;
        }
        let input = sender.clone();
        thread::Builder::new().spawn(move || {
            while event::read().is_ok_and(|event| input.send(Event::Input(event)).is_ok()) {}
            let _ = input.send(Event::Ended);
        })?;
        Ok(Self { terminal: Terminal::new(CrosstermBackend::new(io::stdout()))?, events, sender })
    }

    pub fn sender(&self) -> Sender<Event<M>> {
        self.sender.clone()
    }

    /// Sleeps until the next event, or until the deadline if there is one.
    pub fn wait(&self, deadline: Option<Instant>) -> Option<Event<M>> {
        match deadline {
            Some(deadline) => {
                self.events.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
            }
            None => self.events.recv().ok(),
        }
    }

    pub fn draw(&mut self, paint: impl FnOnce(&mut Frame<'_>)) -> Outcome {
        self.terminal.draw(paint).map(drop).map_err(|error| Failure::io("draw", &error))
    }
}

/// A first signal is an event, and a second ends a program that is too busy to answer.
#[cfg(unix)]
fn forward_signals<M: Send + 'static>(sender: Sender<Event<M>>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    let forward = move || {
        for (count, signal) in signals.forever().enumerate() {
            // A closing terminal and its shell may each send a hang-up.
            if (sender.send(Event::Ended).is_err() || count > 0) && signal != SIGHUP {
                restore();
                process::exit(Cause::Interrupted as i32);
            }
        }
    };
    thread::Builder::new().spawn(forward).map(drop)
}

impl<M> Drop for Screen<M> {
    fn drop(&mut self) {
        // Dropping a terminal whose cursor is hidden prints an error if the terminal has gone.
        let _ = self.terminal.show_cursor();
        restore();
    }
}

#[cfg(all(test, unix))]
#[path = "../../tests/common/pty.rs"]
mod pty;

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// Runs itself in a pseudo-terminal, where it opens the screen and panics on another thread.
    #[test]
    fn a_panic_restores_the_terminal() {
        const INSIDE: &str = "LIFE_TEST_PANICS";
        if std::env::var_os(INSIDE).is_some() {
            let screen = Screen::<()>::open(true).unwrap();
            thread::spawn(|| panic!("on purpose"));
            screen.wait(None);
        }
        let mut command = process::Command::new(std::env::current_exe().unwrap());
        command
            .args(["a_panic_restores", "--nocapture"])
            .env(INSIDE, "1")
            .env("RUST_BACKTRACE", "0");
        let (code, text) = pty::Session::start(&command, 80, 24).end();
        assert_eq!(code, PANICKED as u32);
        assert!(text.contains("on purpose"), "{text}");
    }
}

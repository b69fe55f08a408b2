//! Runs a program in a pseudo-terminal, and reads its screen.
#![allow(dead_code, reason = "each test file uses some of this")]

use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use pty_process::Size;
use pty_process::blocking::{self, Pty};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Session {
    pty: Arc<Pty>,
    child: Child,
    parser: Arc<Mutex<vt100::Parser>>,
    /// All that the program has written.
    written: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
    first_modes: String,
}

fn side(length: u16) -> std::num::NonZeroU16 {
    length.try_into().unwrap()
}

/// Starts the program in a new terminal. Also gives the modes that the terminal had before.
fn spawn(command: &Command, columns: u16, rows: u16) -> (Pty, Child, String) {
    let (pty, pts) = blocking::open().unwrap();
    pty.resize(Size::new(rows, columns)).unwrap();
    let first_modes = modes(&pty);
    let program = blocking::Command::new(command.get_program())
        .args(command.get_args())
        .env("TERM", "xterm-256color")
        .env_remove("NO_COLOR")
        .envs(command.get_envs().map(|(name, value)| (name, value.unwrap())))
        .current_dir(command.get_current_dir().unwrap_or(".".as_ref()));
    (pty, program.spawn(pts).unwrap(), first_modes)
}

fn modes(pty: &Pty) -> String {
    format!("{:?}", rustix::termios::tcgetattr(pty).unwrap())
}

fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| panic!("the program ended by {status}"))
}

/// Types the keys once the program draws, and closes the terminal when the screen shows the
/// phrase. Returns the exit code.
pub fn close_terminal(command: &Command, keys: &str, phrase: &str) -> i32 {
    let (mut pty, mut child, _) = spawn(command, 80, 24);
    let (mut parser, mut bytes) = (vt100::Parser::new(side(24), side(80), 0), [0; 1 << 14]);
    for (awaited, keys) in [("gen", keys), (phrase, "")] {
        while !parser.screen().contents().contains(awaited) {
            let length = pty.read(&mut bytes).unwrap_or(0);
            assert!(length > 0, "waited for {awaited}:\n{}", parser.screen().contents());
            parser.process(&bytes[..length]);
        }
        pty.write_all(keys.as_bytes()).unwrap();
    }
    drop(pty);
    let began = Instant::now();
    loop {
        if let Some(status) = child.try_wait().unwrap() {
            return exit_code(status);
        }
        if began.elapsed() > PATIENCE {
            child.kill().ok();
            panic!("it outlived its terminal");
        }
        thread::sleep(Duration::from_millis(2));
    }
}

impl Session {
    pub fn start(command: &Command, columns: u16, rows: u16) -> Self {
        let (pty, child, first_modes) = spawn(command, columns, rows);
        let pty = Arc::new(pty);
        let parser = Arc::new(Mutex::new(vt100::Parser::new(side(rows), side(columns), 0)));
        let (output, shared) = (pty.clone(), parser.clone());
        let written = Arc::new(Mutex::new(Vec::new()));
        let log = written.clone();
        let reader = thread::spawn(move || {
            let mut bytes = [0; 1 << 14];
            while let Ok(length @ 1..) = (&*output).read(&mut bytes) {
                log.lock().unwrap().extend(&bytes[..length]);
                shared.lock().unwrap().process(&bytes[..length]);
            }
        });
        Self { pty, child, parser, written, reader, first_modes }
    }

    pub fn text(&self) -> String {
        self.parser.lock().unwrap().screen().contents()
    }

    /// The base64 text that was last sent to the clipboard, through OSC 52.
    pub fn clipboard(&self) -> String {
        let written = String::from_utf8_lossy(&self.written.lock().unwrap()).into_owned();
        let (_, rest) = written.rsplit_once("\x1b]52;c;").unwrap();
        rest.split(['\x1b', '\x07']).next().unwrap().into()
    }

    #[track_caller]
    pub fn wait(&mut self, what: &str, holds: impl Fn(&str) -> bool) -> &mut Self {
        let began = Instant::now();
        while !holds(&self.text()) {
            assert!(began.elapsed() < PATIENCE, "waited for {what}:\n{}", self.text());
            thread::sleep(Duration::from_millis(2));
        }
        self
    }

    #[track_caller]
    pub fn sees(&mut self, phrase: &str) -> &mut Self {
        self.wait(phrase, |text| text.contains(phrase))
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Presses and releases a mouse button: 0 is the left, 2 the right, and 64 the wheel.
    pub fn click_at(&mut self, button: u8, column: usize, row: usize) -> &mut Self {
        let event = format!("\x1b[<{button};{};{}", column + 1, row + 1);
        self.send(&if button < 64 { format!("{event}M{event}m") } else { format!("{event}M") })
    }

    /// Clicks on a phrase, once it is on the screen.
    #[track_caller]
    pub fn click(&mut self, phrase: &str) -> &mut Self {
        self.sees(phrase);
        let rows: Vec<_> = self.parser.lock().unwrap().screen().rows(0, u16::MAX).collect();
        let mut places = rows
            .iter()
            .enumerate()
            .filter_map(|(row, line)| Some((line[..line.find(phrase)?].chars().count(), row)));
        let (column, row) = places.next().unwrap();
        self.click_at(0, column, row)
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.parser.lock().unwrap().screen_mut().set_size(side(rows), side(columns));
        self.pty.resize(Size::new(rows, columns)).unwrap();
        self
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self
    }

    /// Waits for the end, checks that the terminal is as it was, and gives the code and the screen.
    #[track_caller]
    pub fn end(&mut self) -> (i32, String) {
        let began = Instant::now();
        while !self.reader.is_finished() {
            assert!(began.elapsed() < PATIENCE, "waited for the end:\n{}", self.text());
            thread::sleep(Duration::from_millis(2));
        }
        let (code, parser) = (exit_code(self.child.wait().unwrap()), self.parser.lock().unwrap());
        let screen = parser.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(modes(&self.pty), self.first_modes);
        (code, screen.contents())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            self.child.kill().and_then(|()| self.child.wait()).ok();
        }
    }
}

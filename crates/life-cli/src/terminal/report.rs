//! Messages on standard error. Text from files never reaches the terminal as control codes.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use life_core::report::printable;
use life_core::{Warning, WarningKind, format};

/// The part of a line that an error points at.
#[derive(Debug)]
pub struct Excerpt {
    name: String,
    line: usize,
    text: String,
    offset: usize,
}

impl Excerpt {
    pub fn new(error: &life_core::Error, name: &str, bytes: &[u8]) -> Option<Self> {
        /// The renderer trims a long line to the window, but it has to measure it first.
        const LONGEST: usize = 10_000;
        let (line, column) = (error.line()?, error.column().filter(|&column| column < LONGEST)?);
        let source = format::source_text(bytes).ok()?;
        // Lines end in LF, CRLF, CR CR LF or CR, as they do for the readers.
        let lines = source.split('\n').map(|text| {
            let text = text.strip_suffix('\r').unwrap_or(text);
            text.strip_suffix('\r').unwrap_or(text)
        });
        let text = lines.flat_map(|text| text.split('\r')).nth(line - 1)?;
        let text: String = text.chars().take(column + 200).collect();
        let text = printable(&text);
        let offset = text.char_indices().nth(column - 1).map_or(text.len(), |(at, _)| at);
        Some(Self { name: printable(name), line, text, offset })
    }
}

fn show(group: Group<'_>) {
    // `anstream` drops the colours unless this is a terminal and NO_COLOR is unset.
    let _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[group]));
}

pub fn error(message: &str, excerpt: Option<&Excerpt>, help: &[String]) {
    let snippet = excerpt.map(|Excerpt { name, line, text, offset }| {
        let end = offset + text[*offset..].chars().next().map_or(0, char::len_utf8);
        Snippet::source(text)
            .line_start(*line)
            .path(name)
            .annotation(AnnotationKind::Primary.span(*offset..end))
    });
    let title = Level::ERROR.primary_title(printable(message));
    let help = help.iter().map(|help| Level::HELP.message(printable(help)));
    show(Group::with_title(title).elements(snippet).elements(help));
}

pub fn warnings(name: &str, warnings: &[Warning]) {
    for warning in warnings {
        let remedy =
            if warning.kind() == WarningKind::GuessedBoard { "; --board sets another" } else { "" };
        self::warning(&format!("{name}: {warning}{remedy}"));
    }
}

pub fn warning(message: &str) {
    show(Group::with_title(Level::WARNING.primary_title(printable(message))));
}

pub fn note(message: &str) {
    let _ = writeln!(std::io::stderr(), "{}", printable(message));
}

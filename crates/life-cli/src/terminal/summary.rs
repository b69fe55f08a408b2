//! The summary line, and the JSON object, that tell of a result.

use std::io::{self, Write};

use life_core::Document;
use life_core::format::Format;
use serde_json::{Value, json};

use crate::files::output::Output;
use crate::process::failure::{Failure, Outcome};
use crate::terminal::report;

/// Prints an object on a line. JSON lets the control codes from U+007F on stand as they are, but
/// a terminal would obey them.
pub fn print_json(object: &Value) -> Outcome {
    let mut line = String::new();
    for character in object.to_string().chars() {
        match character.is_control() {
            true => line += &format!("\\u{:04x}", u32::from(character)),
            false => line.push(character),
        }
    }
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// The JSON keys that describe a pattern. Numbers are strings, since they outgrow 2^53.
pub fn describe(document: &Document) -> Value {
    let bounds = document.pattern().bounds().map(|bounds| {
        json!({
            "x": bounds.x().to_string(),
            "y": bounds.y().to_string(),
            "width": bounds.width().to_string(),
            "height": bounds.height().to_string(),
        })
    });
    json!({
        "generation": document.generation().to_string(),
        "population": document.pattern().population().to_string(),
        "bounds": bounds,
        "rule": document.rule().to_string(),
        "board": document.board().to_string(),
    })
}

/// The start of the summary line.
pub fn summarise(document: &Document) -> String {
    let (generation, population) = (document.generation(), document.pattern().population());
    format!("generation {generation}, population {population}, board {}", document.board())
}

/// How a command that makes a pattern tells of it.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Reporting {
    /// Print a JSON object in place of the pattern; -o still writes it
    #[arg(long)]
    json: bool,

    /// Print no summary and no progress bar
    #[arg(short, long)]
    pub quiet: bool,
}

impl Reporting {
    pub fn check(&self, output: &Output, input: Format) -> Outcome {
        if self.json && output.names_standard_output() {
            return Err(Failure::usage("--json and `-o -` both want standard output"));
        }
        output.check(input)
    }

    pub fn wants_pattern(&self, output: &Output) -> bool {
        !self.json || output.file().is_some()
    }

    pub fn tell(&self, object: &Value, summary: &str) -> Outcome {
        if self.json {
            print_json(object)?;
        }
        if !self.quiet {
            report::note(summary);
        }
        Ok(())
    }
}

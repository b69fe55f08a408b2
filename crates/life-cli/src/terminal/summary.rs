//! The summary line, and the JSON object, that tell of a result.

use std::io::{self, Write};

use life_core::Document;
use life_core::format::Format;
use life_core::report::Report;
use serde_json::Value;

use crate::files::output::Output;
use crate::process::ending;
use crate::process::failure::{Cause, Failure, Outcome};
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

/// A report's JSON object, for a command to add its own keys to.
pub fn to_json(report: Report<'_>) -> Outcome<Value> {
    serde_json::to_value(report).map_err(|error| Failure::new(Cause::Failed, error.to_string()))
}

/// How a command that makes a pattern tells of it.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Reporting {
    /// Print a JSON object in place of the pattern; -o still writes it
    #[arg(long)]
    pub json: bool,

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

    /// Writes a pattern, and tells of it.
    pub fn deliver(
        &self,
        document: &Document,
        output: &Output,
        format: Format,
        is_precious: bool,
    ) -> Outcome {
        self.write(document, output, format, is_precious)?;
        let report = Report::of_document(document);
        self.tell(&to_json(report)?, &report.to_string())
    }

    /// Writes a pattern, unless JSON takes its place. A signal saves it if it `is_precious`: if it
    /// cannot simply be made again from files.
    pub fn write(
        &self,
        document: &Document,
        output: &Output,
        format: Format,
        is_precious: bool,
    ) -> Outcome {
        if self.wants_pattern(output) {
            let keep = || ending::keep_pattern(output.unsaved(document, format));
            if is_precious {
                keep();
            }
            let written = output.write(document, format);
            ending::forget();
            written.map_err(|failure| match failure.cause {
                Cause::Failed => failure.help("macrocell (.mc) holds any pattern"),
                _ => {
                    keep();
                    failure
                }
            })?;
        }
        Ok(())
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

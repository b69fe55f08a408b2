//! `life-cli convert`.

use clap::Args;
use life_core::report::Report;

use crate::files::input::{Input, Loaded};
use crate::files::output::Output;
use crate::process::ending;
use crate::process::failure::{Cause, Outcome};
use crate::process::memory::MemoryCap;
use crate::terminal::summary::{Reporting, to_json};

/// Change a pattern's format, keeping all that the new one can hold
#[derive(Args)]
#[command(after_help = "Examples:
  life-cli convert gun.rle -o gun.mc.gz
  life-cli convert @glider --to cells")]
pub struct Convert {
    #[command(flatten)]
    memory: MemoryCap,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reporting: Reporting,
}

impl Convert {
    pub fn run(self) -> Outcome {
        self.memory.apply();
        let Loaded { document, format, .. } = self.input.load()?;
        self.reporting.check(&self.output, format)?;
        if self.reporting.wants_pattern(&self.output) {
            let keep = || ending::keep_pattern(self.output.unsaved(&document, format));
            // After a signal, a file can be read again.
            if self.input.is_piped() {
                keep();
            }
            let written = self.output.write(&document, format);
            ending::forget();
            written.map_err(|failure| match failure.cause {
                Cause::Failed => failure.help("macrocell (.mc) holds any pattern"),
                _ => {
                    keep();
                    failure
                }
            })?;
        }
        let report = Report::of_document(&document);
        self.reporting.tell(&to_json(report)?, &report.to_string())
    }
}

//! `life-cli convert`.

use clap::Args;

use crate::failure::Outcome;
use crate::input::{Input, Loaded};
use crate::memory;
use crate::output::{Output, WriteError};
use crate::summary::{Reporting, describe, summarise};

/// Change a pattern's format, keeping all that the new one can hold
#[derive(Args)]
#[command(after_help = "Examples:
  life-cli convert gun.rle -o gun.mc.gz
  life-cli convert @glider --to cells")]
pub struct Convert {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reporting: Reporting,
}

impl Convert {
    pub fn run(self) -> Outcome {
        let Loaded { document, format, .. } = self.input.load(memory::default_limit())?;
        self.reporting.check(&self.output)?;
        if self.reporting.wants_pattern(&self.output) {
            self.output.write(&document, format).map_err(|error| match error {
                WriteError::DoesNotHold(failure) => {
                    failure.help("macrocell (.mc) holds any pattern")
                }
                WriteError::Other(failure) => failure,
            })?;
        }
        self.reporting.tell(&describe(&document), &summarise(&document))
    }
}

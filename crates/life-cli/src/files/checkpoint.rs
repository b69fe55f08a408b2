//! The file in which a long run saves itself, and from which the same command goes on.
//!
//! It is a macrocell file with one comment, which names the start that it was computed from.

use std::fs;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use flate2::CrcWriter;
use life_core::format::Format;
use life_core::{Count, Document, States};
use life_files::destination::Destination;

use crate::files::input::{Input, check_distinct, parse_time};
use crate::files::{output, write};
use crate::process::failure::{Cause, Failure, Outcome};

/// With less time between checkpoints, a run would do little but save.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Args)]
#[command(next_help_heading = "Checkpoints")]
pub struct Checkpointing {
    /// Save the run in this file at intervals. The same command goes on from it, and removes it at the end
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// The time between checkpoints, such as 30s, 10m or 2h
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = parse_time, requires = "checkpoint")]
    checkpoint_every: Duration,
}

pub struct Checkpoint {
    pub path: PathBuf,
    pub interval: Duration,
    /// The start's rule and board, with the comment.
    blank: Document,
}

/// The start's cells, rule, board and generation, with no name or comment.
fn bare(start: &Document) -> Outcome<Document> {
    let mut bare = Document::default();
    bare.set_automaton(start.automaton().clone())?;
    bare.set_board(start.board())?;
    bare.set_states(start.states().clone())?;
    bare.set_generation(start.generation());
    Ok(bare)
}

impl Checkpointing {
    /// Fails now, not after a long run, if the file cannot be written.
    pub fn prepare(&self, start: &Document) -> Outcome<Option<Checkpoint>> {
        let Some(path) = self.checkpoint.clone() else { return Ok(None) };
        if Destination::of(&path).is_ok_and(|found| !matches!(found, Destination::File(_))) {
            return Err(Failure::usage("a checkpoint must be a regular file"));
        }
        write::check(&path)?;
        let (mut blank, mut text) = (bare(start)?, BufWriter::new(CrcWriter::new(io::sink())));
        life_files::save::encode(&mut text, &write::name_of(&path), &blank, Format::Macrocell)?;
        let sum = text.into_inner().map_err(io::Error::from)?.crc().sum();
        let population = blank.take_pattern().population();
        blank.add_comment(&format!("life-checkpoint 1: start {sum:08x}, population {population}"));
        Ok(Some(Checkpoint { path, interval: self.checkpoint_every.max(SHORTEST_INTERVAL), blank }))
    }
}

impl Checkpoint {
    /// If the file exists, moves the document on to its generation, and returns true.
    pub fn resume(&self, document: &mut Document, goal: &Count, input: &Input) -> Outcome<bool> {
        if !self.path.exists() {
            return Ok(false);
        }
        let refusal = |why: &str| {
            Failure::new(Cause::Failed, format!("{} {why}", self.path.display()))
                .help("name another checkpoint, or remove this file to start afresh")
        };
        let mut saved = input.load_part(&self.path, document.automaton())?;
        if !saved.comments().eq(self.blank.comments()) {
            return Err(refusal("is not a checkpoint of this pattern, rule and board"));
        }
        if saved.generation() > *goal {
            return Err(refusal(&format!("is at generation {}, past {goal}", saved.generation())));
        }
        document.set_states(saved.take_states())?;
        document.set_generation(saved.generation());
        Ok(true)
    }

    /// Replaces the file, whole or not at all.
    pub fn save(&self, states: States, generation: Count) -> Outcome {
        let mut saved = self.blank.clone();
        saved.set_states(states)?;
        saved.set_generation(generation);
        output::save(&self.path, &saved, Format::Macrocell).map(drop)
    }

    /// For when the result is safe. The file stays if it has become that result.
    pub fn remove(&self, result: Option<&Path>) {
        if result.is_none_or(|result| check_distinct(&self.path, result).is_ok()) {
            let _ = fs::canonicalize(&self.path).and_then(fs::remove_file);
        }
    }
}

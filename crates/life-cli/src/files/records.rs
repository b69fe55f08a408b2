//! `life.max` and `life.min`: the starts of the longest and the shortest run.

use std::fs;
use std::path::{Path, PathBuf};

use life_core::format::{self, Format};
use life_core::{Board, Count, Document, Rule};

use crate::files::input::read_file;
use crate::files::rescue::write_or_rescue;
use crate::files::{results, write};
use crate::process::failure::{Cause, Failure, Outcome};

#[derive(Clone, Copy, PartialEq)]
pub enum Extreme {
    Longest,
    Shortest,
}

impl Extreme {
    pub const BOTH: [Self; 2] = [Self::Longest, Self::Shortest];
}

fn refusal(path: &Path, why: &str) -> Failure {
    Failure::new(Cause::Failed, format!("{} {why}", path.display())).help("choose another --out")
}

/// The two files in a folder, as one command keeps them.
pub struct RecordFiles {
    folder: PathBuf,
    command: &'static str,
}

impl RecordFiles {
    /// Makes the folder if it is missing.
    pub fn new(folder: &Path, command: &'static str) -> Outcome<Self> {
        let failed = |error| Failure::io(&format!("use the folder {}", folder.display()), &error);
        fs::create_dir_all(folder).map_err(failed)?;
        Ok(Self { folder: folder.into(), command })
    }

    fn path(&self, extreme: Extreme) -> PathBuf {
        self.folder.join(if extreme == Extreme::Longest { "life.max" } else { "life.min" })
    }

    /// Starts the comment that holds the lifespan, and tells a record from other files of its name.
    fn mark(&self) -> String {
        format!("A record of life-cli {}: it settles at generation ", self.command)
    }

    /// A record's start and lifespan, if it has a file. Fails for a file that is someone else's.
    pub fn read(&self, extreme: Extreme) -> Outcome<Option<(Document, Count)>> {
        let (path, mark) = (self.path(extreme), self.mark());
        if !path.exists() {
            return Ok(None);
        }
        let start = format::parse(&read_file(&path)?).unwrap_or_default();
        let lifespan = start.comments().find_map(|line| line.strip_prefix(&mark)?.parse().ok());
        let foreign = format!("is not from `{}`, and would be overwritten", self.command);
        lifespan.map(|lifespan| Some((start, lifespan))).ok_or_else(|| refusal(&path, &foreign))
    }

    pub fn write(&self, extreme: Extreme, mut start: Document, lifespan: &Count) -> Outcome {
        start.clear_comments();
        start.add_comment(&format!("{}{lifespan}", self.mark()));
        let text = Format::Rle.to_text(&start)?;
        write_or_rescue(&self.path(extreme), "rle", |out| Ok(out.write_all(text.as_bytes())?))
    }
}

/// The records of `watch` on one board under one rule. Their files are all that is kept of them.
pub struct Records {
    files: RecordFiles,
    board: Board,
    rule: Rule,
    pub longest: Option<Count>,
    pub shortest: Option<Count>,
}

impl Records {
    pub fn open(folder: &Path, board: Board, rule: Rule) -> Outcome<Self> {
        let files = RecordFiles::new(folder, "watch")?;
        let mut records = Self { files, board, rule, longest: None, shortest: None };
        records.reread()?;
        Extreme::BOTH.iter().try_for_each(|&extreme| write::check(&records.files.path(extreme)))?;
        Ok(records)
    }

    fn reread(&mut self) -> Outcome {
        let folder = &self.files.folder;
        if results::read(&folder.join(results::RESULTS)).is_ok() {
            return Err(refusal(folder, "holds a soup search, whose records would be overwritten"));
        }
        self.longest = self.lifespan(Extreme::Longest)?;
        self.shortest = self.lifespan(Extreme::Shortest)?;
        Ok(())
    }

    fn lifespan(&self, extreme: Extreme) -> Outcome<Option<Count>> {
        let Some((start, lifespan)) = self.files.read(extreme)? else { return Ok(None) };
        if (start.board(), start.rule()) != (self.board, self.rule) {
            let why = format!("is a record on {} under {}", start.board(), start.rule());
            return Err(refusal(&self.files.path(extreme), &why));
        }
        Ok(Some(lifespan))
    }

    /// Keeps a run's start if it beats a record, and returns those that it beat.
    pub fn offer(&mut self, start: &Document, lifespan: &Count) -> Outcome<Vec<Extreme>> {
        // Another `watch` may share the folder.
        self.reread()?;
        let mut beaten = Vec::new();
        if self.longest.as_ref().is_none_or(|most| lifespan > most) {
            self.longest = Some(lifespan.clone());
            beaten.push(Extreme::Longest);
        }
        if self.shortest.as_ref().is_none_or(|least| lifespan < least) {
            self.shortest = Some(lifespan.clone());
            beaten.push(Extreme::Shortest);
        }
        beaten
            .iter()
            .try_for_each(|&extreme| self.files.write(extreme, start.clone(), lifespan))?;
        Ok(beaten)
    }
}

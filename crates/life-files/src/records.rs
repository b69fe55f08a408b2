//! `life.max` and `life.min`: the starts of the longest and the shortest run.

use std::fs;
use std::path::{Path, PathBuf};

use life_core::format::{self, Format};
use life_core::{Count, Document};

use crate::error::{Error, Result};
use crate::open::read_file;

#[derive(Clone, Copy, PartialEq)]
pub enum Extreme {
    Longest,
    Shortest,
}

impl Extreme {
    pub const BOTH: [Self; 2] = [Self::Longest, Self::Shortest];
}

/// The two files in a folder, as one command keeps them.
pub struct RecordFiles {
    pub folder: PathBuf,
    command: &'static str,
}

impl RecordFiles {
    /// Makes the folder if it is missing.
    pub fn new(folder: &Path, command: &'static str) -> Result<Self> {
        let failed =
            |error| Error::Io { doing: format!("use the folder {}", folder.display()), error };
        fs::create_dir_all(folder).map_err(failed)?;
        Ok(Self { folder: folder.into(), command })
    }

    pub fn path(&self, extreme: Extreme) -> PathBuf {
        self.folder.join(if extreme == Extreme::Longest { "life.max" } else { "life.min" })
    }

    /// Starts the comment that holds the lifespan, and tells a record from other files of its name.
    fn mark(&self) -> String {
        format!("A record of life-cli {}: it settles at generation ", self.command)
    }

    /// A record's start and lifespan, if it has a file. Fails for a file that is someone else's.
    pub fn read(&self, extreme: Extreme) -> Result<Option<(Document, Count)>> {
        let (path, mark) = (self.path(extreme), self.mark());
        if !path.exists() {
            return Ok(None);
        }
        let name = path.display().to_string();
        let start = format::parse(&read_file(&path, &name)?).unwrap_or_default();
        let lifespan = start.comments().find_map(|line| line.strip_prefix(&mark)?.parse().ok());
        let foreign = format!("{name} is not from `{}`, and would be overwritten", self.command);
        lifespan.map(|lifespan| Some((start, lifespan))).ok_or(Error::Occupied(foreign))
    }

    /// What a record's file holds.
    pub fn text(&self, mut start: Document, lifespan: &Count) -> Result<String> {
        start.clear_comments();
        start.add_comment(&format!("{}{lifespan}", self.mark()));
        Ok(Format::Rle.to_text(&start)?)
    }
}

//! `life.max` and `life.min` as `watch` keeps them.

use std::path::{Path, PathBuf};

use life_core::format::{self, Format};
use life_core::{Board, Count, Document, Rule};

use crate::files::input::read_file;
use crate::files::rescue::write_or_rescue;
use crate::files::results::{RECORDS, RESULTS};
use crate::files::write;
use crate::process::failure::{Cause, Failure, Outcome};

/// Starts the comment that holds a record's lifespan, and tells it from other files of its name.
const MARK: &str = "A record of life-cli watch: it settles at generation ";

/// The longest and the shortest run on one board under one rule.
pub struct Records {
    folder: PathBuf,
    world: (Board, Rule),
    pub lifespans: [Option<Count>; 2],
}

impl Records {
    pub fn open(folder: &Path, board: Board, rule: Rule) -> Outcome<Self> {
        std::fs::create_dir_all(folder).map_err(|error| {
            Failure::io(&format!("use the folder {}", folder.display()), &error)
        })?;
        let mut records =
            Self { folder: folder.into(), world: (board, rule), lifespans: [None, None] };
        records.read()?;
        RECORDS.iter().try_for_each(|name| write::check(&folder.join(name))).map(|()| records)
    }

    fn read(&mut self) -> Outcome {
        let refuse = |path: &Path, why: String| {
            Failure::new(Cause::Failed, format!("{} {why}", path.display()))
                .help("choose another --out")
        };
        if crate::files::results::read(&self.folder.join(RESULTS)).is_ok() {
            return Err(refuse(
                &self.folder,
                "holds a soup search, whose records would be overwritten".into(),
            ));
        }
        for (name, lifespan) in RECORDS.iter().zip(&mut self.lifespans) {
            let path = self.folder.join(name);
            if !path.exists() {
                *lifespan = None;
                continue;
            }
            let start = format::parse(&read_file(&path)?).unwrap_or_default();
            *lifespan =
                start.comments().find_map(|comment| comment.strip_prefix(MARK)?.parse().ok());
            if lifespan.is_none() {
                return Err(refuse(&path, "is not from `watch`, and would be overwritten".into()));
            }
            if (start.board(), start.rule()) != self.world {
                return Err(refuse(
                    &path,
                    format!("is a record on {} under {}", start.board(), start.rule()),
                ));
            }
        }
        Ok(())
    }

    /// Keeps a run's start if it beats a record, and says which it beat.
    pub fn offer(&mut self, start: &Document, lifespan: &Count) -> Outcome<[bool; 2]> {
        // Another `watch` may share the folder.
        self.read()?;
        let [longest, shortest] = self.lifespans.each_ref().map(Option::as_ref);
        let beats = [
            longest.is_none_or(|most| lifespan > most),
            shortest.is_none_or(|least| lifespan < least),
        ];
        let mut start = start.clone();
        start.clear_comments();
        start.add_comment(&format!("{MARK}{lifespan}"));
        for at in (0..2).filter(|&at| beats[at]) {
            let (path, text) = (self.folder.join(RECORDS[at]), Format::Rle.to_text(&start)?);
            write_or_rescue(&path, "rle", |out| Ok(out.write_all(text.as_bytes())?))?;
            self.lifespans[at] = Some(lifespan.clone());
        }
        Ok(beats)
    }
}

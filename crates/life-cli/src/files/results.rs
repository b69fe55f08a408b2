//! A search's folder, and how its results are shown.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use clap::Args;
use life_core::analysis::Tally;
use life_core::report::Report;

use crate::files::input::{check_distinct, read_file};
use crate::files::records::{Extreme, RecordFiles};
use crate::files::rescue::write_or_rescue;
use crate::files::write;
use crate::process::failure::{Failure, Outcome};
use crate::terminal::report;
use crate::terminal::summary::{print_json, to_json};

pub const RESULTS: &str = "search.txt";

/// Reads a search from its folder, or from its file.
pub fn read(path: &Path) -> Outcome<Tally> {
    let path = if path.is_dir() { path.join(RESULTS) } else { path.into() };
    let bytes = read_file(&path)?;
    let tally = life_core::format::source_text(&bytes).and_then(|text| text.parse());
    tally.map_err(|error| Failure::in_file(&error, &path.display().to_string(), &bytes))
}

/// A folder that this process alone writes a search to.
pub struct Folder {
    path: PathBuf,
    records: RecordFiles,
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path) -> Outcome<Self> {
        let failed =
            |error: io::Error| Failure::io(&format!("use the folder {}", path.display()), &error);
        let records = RecordFiles::new(path, "soup")?;
        let lock = File::create(path.join(".lock")).map_err(failed)?;
        // Some network file systems have no locks, which must not stop a search.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(failed(io::Error::other("another search is running in it")));
        }
        Extreme::BOTH.into_iter().try_for_each(|extreme| records.read(extreme).map(drop))?;
        write::check(&path.join(RESULTS))?;
        Ok(Self { path: path.into(), records, _lock: lock })
    }

    pub fn earlier(&self) -> Outcome<Option<Tally>> {
        self.path.join(RESULTS).exists().then(|| read(&self.path)).transpose()
    }

    /// The results go first: the records can be made again from them.
    pub fn save(&self, tally: &Tally) -> Outcome {
        write_or_rescue(&self.path.join(RESULTS), "txt", |out| Ok(write!(out, "{tally}")?))?;
        for (extreme, record) in Extreme::BOTH.into_iter().zip([tally.longest(), tally.shortest()])
        {
            let Some(record) = record else { continue };
            self.records.write(extreme, tally.soup(record.soup())?, &record.lifespan())?;
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct Haul {
    /// Also write the results as apgsearch does: to this file, or as log.TIME.ROOT.txt in this folder
    #[arg(long, value_name = "OUT")]
    haul: Option<PathBuf>,
}

impl Haul {
    fn path(&self, root: &str) -> Option<PathBuf> {
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let root = root.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        let in_folder =
            |path: &PathBuf| path.is_dir().then(|| path.join(format!("log.{time}.{root}.txt")));
        self.haul.as_ref().map(|path| in_folder(path).unwrap_or(path.clone()))
    }

    /// Refuses what can be known to fail, or to replace a search, before the results are there.
    pub fn check(&self, root: &str, as_json: bool) -> Outcome {
        match self.path(root) {
            Some(path) if path == *"-" && as_json => {
                Err(Failure::usage("--json and `--haul -` both want standard output"))
            }
            Some(path) if path.ends_with(RESULTS) => {
                Err(Failure::usage(format!("--haul would replace a search's {RESULTS}")))
            }
            path => path.map_or(Ok(()), |path| write::check(&path)),
        }
    }

    pub fn check_distinct(&self, input: &Path) -> Outcome {
        self.haul.as_deref().map_or(Ok(()), |haul| check_distinct(input, haul))
    }

    /// Writes the haul, and prints the results unless the haul has taken their place.
    pub fn write_and_show(&self, tally: &Tally, seconds: f64, as_json: bool) -> Outcome {
        let path = self.path(tally.soups().root());
        let write = |path: &PathBuf| {
            write_or_rescue(path, "txt", |out| Ok(write!(out, "{}", tally.haul())?))
        };
        let written = path.as_ref().map_or(Ok(()), write);
        if path.is_none_or(|path| path != *"-") {
            show(tally, seconds, as_json)?;
        }
        written
    }
}

fn show(tally: &Tally, seconds: f64, as_json: bool) -> Outcome {
    for gap in tally.gaps() {
        let (first, last) = (gap.start, gap.end - 1);
        report::warning(&format!("there is a gap: soups {first} to {last} are missing"));
    }
    let report = Report::of_tally(tally);
    if !as_json {
        return Ok(writeln!(io::stdout(), "{report}")?);
    }
    let mut object = to_json(report)?;
    object["seconds"] = seconds.into();
    print_json(&object)
}

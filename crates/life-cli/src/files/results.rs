//! A search's folder, and how its results are shown.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use life_core::analysis::{Record, Tally, common_name};
use life_core::format::Format;
use serde_json::{Map, Value, json};

use crate::files::input::read_file;
use crate::files::rescue::write_or_rescue;
use crate::files::write;
use crate::process::failure::{Cause, Failure, Outcome};
use crate::terminal::report;
use crate::terminal::summary::print_json;

pub const RESULTS: &str = "search.txt";
pub const RECORDS: [&str; 2] = ["life.max", "life.min"];
/// Tells a search's records from any other files of those names.
const MARK: &str = "A record of life-cli soup";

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
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path) -> Outcome<Self> {
        let failed =
            |error: io::Error| Failure::io(&format!("use the folder {}", path.display()), &error);
        fs::create_dir_all(path).map_err(failed)?;
        let lock = File::create(path.join(".lock")).map_err(failed)?;
        // Some network file systems have no locks, which must not stop a search.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(failed(io::Error::other("another search is running in it")));
        }
        for file in RECORDS.map(|name| path.join(name)) {
            if file.exists() && !String::from_utf8_lossy(&read_file(&file)?).contains(MARK) {
                let message = format!(
                    "{} is not from a soup search, and would be overwritten",
                    file.display()
                );
                return Err(Failure::new(Cause::Failed, message).help("choose another --out"));
            }
        }
        write::check(&path.join(RESULTS))?;
        Ok(Self { path: path.into(), _lock: lock })
    }

    pub fn earlier(&self) -> Outcome<Option<Tally>> {
        self.path.join(RESULTS).exists().then(|| read(&self.path)).transpose()
    }

    /// The results go first: the records can be made again from them.
    pub fn save(&self, tally: &Tally) -> Outcome {
        write_or_rescue(&self.path.join(RESULTS), "txt", |out| Ok(write!(out, "{tally}")?))?;
        for (name, record) in RECORDS.into_iter().zip([tally.longest(), tally.shortest()]) {
            let Some(record) = record else { continue };
            let mut start = tally.soups().soup(record.soup())?;
            start.add_comment(&format!("{MARK}: it settles at generation {}", record.lifespan()));
            let text = Format::Rle.to_text(&start)?;
            write::write(&self.path.join(name), |out| Ok(out.write_all(text.as_bytes())?))?;
        }
        Ok(())
    }
}

pub fn show(tally: &Tally, seconds: f64, as_json: bool) -> Outcome {
    let gaps: Vec<_> =
        tally.ranges().windows(2).map(|pair| [pair[0].end, pair[1].start - 1]).collect();
    for [first, last] in &gaps {
        report::warning(&format!("there is a gap: soups {first} to {last} are missing"));
    }
    if as_json {
        let record = |record: Record| json!({ "soup": record.soup(), "lifespan": record.lifespan().to_string() });
        let by_code = |value: &dyn Fn(&str, u64) -> Value| -> Map<_, _> {
            tally.census().map(|(code, count)| (code.into(), value(code, count))).collect()
        };
        let unsettled: Vec<_> = tally
            .unsettled()
            .map(|(soup, fate)| json!({ "soup": soup, "fate": fate.to_string() }))
            .collect();
        let object = json!({
            "soups": tally.count(),
            "census": by_code(&|_, count| count.into()),
            "longest": tally.longest().map(record),
            "shortest": tally.shortest().map(record),
            "samples": by_code(&|code, _| tally.samples(code).into()),
            "unsettled": unsettled,
            "ranges": tally.ranges().iter().map(|range| [range.start, range.end - 1]).collect::<Vec<_>>(),
            "gaps": gaps,
            "seconds": seconds,
        });
        return print_json(&object);
    }
    let mut out = io::stdout();
    writeln!(out, "{} soups", tally.count())?;
    for (code, count) in tally.census() {
        let name = common_name(code, tally.soups().rule())
            .map(|name| format!(" ({name})"))
            .unwrap_or_default();
        let samples: Vec<_> = tally.samples(code).iter().map(u64::to_string).collect();
        let rare =
            if count <= 10 { format!(", in soup {}", samples.join(", ")) } else { String::new() };
        writeln!(out, "{count:>12}  {code}{name}{rare}")?;
    }
    for (name, record) in [("longest", tally.longest()), ("shortest", tally.shortest())] {
        record.map_or(Ok(()), |record| {
            writeln!(out, "{name}: soup {}, lifespan {}", record.soup(), record.lifespan())
        })?;
    }
    Ok(tally.unsettled().try_for_each(|(soup, fate)| writeln!(out, "{fate}: soup {soup}"))?)
}

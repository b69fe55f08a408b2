//! Golly's zip bundles: one pattern, with the rule files that it needs. They are read in memory, and
//! their scripts are never run.

use std::io::{Cursor, Read};
use std::path::Path;

use life_core::format::{self, Format};
use life_core::{Error, ErrorKind, Heap, Warning, WarningKind};
use zip::ZipArchive;

use crate::names::extension_of;

/// The most that is unpacked from one bundle, in MiB.
const MOST_UNPACKED: u64 = 256;
const MOST_NAMED: usize = 5;

pub struct Bundle {
    pub name: String,
    pub pattern: Vec<u8>,
    pub rules: Vec<String>,
    pub warning: Option<Warning>,
}

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

pub fn open(bytes: &[u8]) -> Result<Bundle, Error> {
    let failed = |why: String| Error::new(ErrorKind::Malformed, why);
    let damaged =
        |error: &dyn std::fmt::Display| failed(format!("the zip archive cannot be read: {error}"));
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let names = archive.file_names().filter_map(|name| Some(name.ok()?.into_owned()));
    let names: Vec<_> = names.filter(|name| !name.starts_with("__MACOSX")).collect();
    let ending_in = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<_> {
        let is_wanted = |name: &&String| {
            extension_of(Path::new(name)).is_some_and(|end| is_wanted(&end.to_ascii_lowercase()))
        };
        names.iter().filter(is_wanted).map(String::as_str).collect()
    };
    let is_pattern = |end: &str| {
        end == "mcl"
            || Format::from_extension(end)
                .is_some_and(|format| !matches!(format, Format::Text | Format::Matrix))
    };
    let name = match ending_in(&is_pattern)[..] {
        [only] => only,
        [] => {
            return Err(failed("this zip archive or office file holds no pattern file; unpack it or save it as plain text".into()));
        }
        ref several => {
            let (count, first) =
                (several.len(), several[..several.len().min(MOST_NAMED)].join(", "));
            return Err(failed(format!(
                "this zip archive holds {count} patterns, such as {first}; unpack it and name one"
            )));
        }
    };

    let mut room = MOST_UNPACKED << 20;
    let mut unpack = |name: &str| {
        let entry = archive.by_name(name).map_err(|error| damaged(&error))?;
        let size = entry.size();
        let too_large = || {
            failed(format!("the zip archive unpacks to more than the limit of {MOST_UNPACKED} MiB"))
        };
        room = room.checked_sub(size).ok_or_else(too_large)?;
        Heap::new().check(size)?;
        // An entry may hold more than it says, so one byte more is asked for.
        let mut content = Vec::with_capacity(size as usize + 1);
        match entry.take(size + 1).read_to_end(&mut content) {
            Ok(length) if length as u64 == size => Ok(content),
            Ok(_) => Err(damaged(&"an entry is not of its stated size")),
            Err(error) => Err(damaged(&error)),
        }
    };
    let rules =
        ending_in(&|end| end == "rule").into_iter().map(|name| format::source_text(&unpack(name)?));
    let rules = rules.collect::<Result<_, _>>()?;
    let script = ending_in(&|end| ["lua", "py", "pl"].contains(&end)).pop();
    let warning = script.map(|script| {
        Warning::new(WarningKind::Skipped, format!("the script {script} is not run"))
    });
    Ok(Bundle { name: name.into(), pattern: unpack(name)?, rules, warning })
}

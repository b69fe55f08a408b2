//! Golly's zip bundles: one pattern, with the rule files that it needs. They are read in memory, and
//! their scripts are never run.

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use flate2::bufread::DeflateDecoder;
use life_core::format::{self, Format};
use life_core::{Error, ErrorKind, Heap, Warning, WarningKind};
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord as Entry, ZipSliceArchive};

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
    let archive = ZipArchive::from_slice(bytes).map_err(unreadable)?;
    let (mut patterns, mut rules, mut script) = (Vec::new(), Vec::new(), None);
    for entry in archive.entries() {
        let entry = entry.map_err(unreadable)?;
        let name = name_of(&entry);
        if entry.is_dir() || name.starts_with("__MACOSX") {
            continue;
        }
        match extension_of(Path::new(&name)).map(str::to_ascii_lowercase).as_deref() {
            Some("rule") => rules.push(entry),
            Some("lua" | "py" | "pl") => script = Some(name),
            Some(extension) if is_pattern(extension) => patterns.push(entry),
            _ => {}
        }
    }
    let pattern = only_one(&patterns)?;

    let mut room = MOST_UNPACKED << 20;
    let rules = rules.iter().map(|rule| format::source_text(&unpack(&archive, rule, &mut room)?));
    let rules = rules.collect::<Result<_, _>>()?;
    let warning = script.map(|script| {
        Warning::new(WarningKind::Skipped, format!("the script {script} is not run"))
    });
    let (name, pattern) = (name_of(pattern), unpack(&archive, pattern, &mut room)?);
    Ok(Bundle { name, pattern, rules, warning })
}

fn name_of(entry: &Entry) -> String {
    String::from_utf8_lossy(entry.file_path().as_bytes()).into()
}

fn is_pattern(extension: &str) -> bool {
    extension == "mcl"
        || Format::from_extension(extension)
            .is_some_and(|format| !matches!(format, Format::Text | Format::Matrix))
}

fn only_one<'a>(patterns: &'a [Entry<'a>]) -> Result<&'a Entry<'a>, Error> {
    match patterns {
        [only] => Ok(only),
        [] => Err(malformed(
            "this zip archive or office file holds no pattern file; unpack it or save it as plain text".into(),
        )),
        several => {
            let first: Vec<_> = several.iter().take(MOST_NAMED).map(name_of).collect();
            let (count, first) = (several.len(), first.join(", "));
            Err(malformed(format!(
                "this zip archive holds {count} patterns, such as {first}; unpack it and name one"
            )))
        }
    }
}

/// The content of an entry, checked against its stated size and CRC. Its size is taken from `room`.
fn unpack(
    archive: &ZipSliceArchive<&[u8]>,
    entry: &Entry,
    room: &mut u64,
) -> Result<Vec<u8>, Error> {
    if entry.flags().is_encrypted() {
        return Err(unreadable("it needs a password; unpack it first"));
    }
    let size = entry.uncompressed_size_hint();
    *room = room.checked_sub(size).ok_or_else(|| {
        malformed(format!("the zip archive unpacks to more than the limit of {MOST_UNPACKED} MiB"))
    })?;
    Heap::new().check(size)?;
    let packed = archive.get_entry(entry.wayfinder()).map_err(unreadable)?;
    let reader: &mut dyn Read = match entry.compression_method() {
        CompressionMethod::STORE => &mut packed.data(),
        CompressionMethod::DEFLATE => &mut DeflateDecoder::new(packed.data()),
        other => {
            return Err(unreadable(format_args!(
                "it is packed by method {other}; unpack it first"
            )));
        }
    };
    // An entry may hold more than it says, so one byte more is asked for.
    let mut content = Vec::with_capacity(size as usize + 1);
    packed.verifying_reader(reader).take(size + 1).read_to_end(&mut content).map_err(unreadable)?;
    Ok(content)
}

fn malformed(why: String) -> Error {
    Error::new(ErrorKind::Malformed, why)
}

fn unreadable(why: impl Display) -> Error {
    malformed(format!("the zip archive cannot be read: {why}"))
}

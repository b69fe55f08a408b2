//! Where a pattern goes, and in which format.

use std::fmt;
use std::fs;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use flate2::{Compression, write::GzEncoder};
use life_core::format::{Encode, Format};
use life_core::{Document, ErrorKind, Warning};

use crate::failure::{Failure, Outcome};
use crate::input::{format_of, is_gzip};
use crate::replace::{Replacement, write_failure};
use crate::{preview, report};

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Write the result to this file, which may be the input; `-` is standard output.
    /// A name that ends in .gz is compressed
    #[arg(short, long = "output", value_name = "OUT")]
    output: Option<PathBuf>,

    /// The output's format: pat, text, gibson, rle, cells, life105, life106, macrocell or apgcode
    /// [default: by OUT's extension, else the input's]
    #[arg(long, value_name = "FORMAT", value_parser = parse_writable)]
    to: Option<Format>,
}

fn parse_writable(text: &str) -> Result<Format, String> {
    let format = text.parse::<Format>().map_err(|error| error.to_string())?;
    if format.is_writable() { Ok(format) } else { Err(format!("the {format} format is read only")) }
}

pub enum WriteError {
    /// The format cannot hold the pattern, but macrocell might.
    DoesNotHold(Failure),
    Other(Failure),
}

impl From<WriteError> for Failure {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::DoesNotHold(failure) | WriteError::Other(failure) => failure,
        }
    }
}

impl Output {
    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != "-")
    }

    pub fn names_standard_output(&self) -> bool {
        self.output.is_some() && self.file().is_none()
    }

    /// The output for one of several results: `out.rle`, then `out-2.rle`.
    #[cfg(feature = "sat")]
    pub fn numbered(&self, number: u64) -> Self {
        let renamed =
            self.file().filter(|path| number > 1 && !crate::replace::is_device(path)).map(|path| {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let (stem, extensions) = name.split_at(name.find('.').unwrap_or(name.len()));
                path.with_file_name(format!("{stem}-{number}{extensions}"))
            });
        Self { output: renamed.or(self.output.clone()), to: self.to }
    }

    pub fn format(&self, input: Format) -> Format {
        match self.file().and_then(format_of) {
            // `.lif` stands for both versions, so it changes neither into the other.
            Some(Format::Life106)
                if input == Format::Life105
                    && self.file().is_some_and(|f| !f.to_string_lossy().contains("life106")) =>
            {
                self.to.unwrap_or(input)
            }
            by_name => self.to.or(by_name).unwrap_or(input),
        }
    }

    /// Fails now, not after a long run, if the file cannot be written.
    pub fn check(&self) -> Outcome {
        self.file().map_or(Ok(()), Replacement::check)
    }

    pub fn write(&self, document: &Document, input: Format) -> Result<(), WriteError> {
        let format = self.format(input);
        let stdout = io::stdout();
        let (name, warnings) = match self.file() {
            Some(path) => (path.display().to_string(), save(path, document, format)?),
            None if stdout.is_terminal() && self.output.is_none() && self.to.is_none() => {
                return preview::show(document).map_err(WriteError::Other);
            }
            None => {
                let is_terminal = stdout.is_terminal();
                let warnings =
                    encode(document, format, &mut stdout.lock(), "standard output", is_terminal)?;
                ("standard output".into(), warnings)
            }
        };
        report::warnings(&name, &warnings);
        Ok(())
    }

    /// Saves a run that could not end as asked, beside the output and under a name that is free.
    /// The format keeps everything, so that the run can go on from the file.
    pub fn rescue(
        &self,
        document: &Document,
        input: Format,
        only_macrocell: bool,
    ) -> Outcome<PathBuf> {
        let beside =
            self.file().filter(|path| fs::metadata(path).map_or(true, |found| found.is_file()));
        let beside = beside.unwrap_or(Path::new("life"));
        let name = beside.file_name().unwrap_or_default().to_string_lossy();
        let stem = name.split('.').find(|part| !part.is_empty()).unwrap_or("life");
        let generation = document.generation().to_string();
        let generation = if generation.len() > 40 { "eration".into() } else { generation };
        let save = |format: Format, extension: &str| {
            let suffixes = std::iter::once(String::new()).chain((2..).map(|n| format!("-{n}")));
            let mut paths = suffixes
                .map(|n| beside.with_file_name(format!("{stem}.gen{generation}{n}.{extension}")));
            let path = paths.find(|path| fs::symlink_metadata(path).is_err()).unwrap_or_default();
            self::save(&path, document, format).map(|_| path)
        };
        // Spelling out many cells would not be done within the second that an interrupt allows.
        let is_small = document.pattern().population().to_f64() < 1e6;
        let is_bounded = document.board().size().is_some();
        let saved = match self.format(input) {
            _ if only_macrocell || !(is_small || is_bounded) => save(Format::Macrocell, "mc"),
            Format::Macrocell => save(Format::Macrocell, "mc"),
            Format::Pat if is_bounded => save(Format::Pat, "pat"),
            _ => save(Format::Rle, "rle"),
        };
        match saved {
            Err(WriteError::DoesNotHold(_)) => Ok(save(Format::Macrocell, "mc")?),
            saved => Ok(saved?),
        }
    }
}

/// Writes a document to a file, whole or not at all, and returns what the format has lost.
pub fn save(path: &Path, document: &Document, format: Format) -> Result<Vec<Warning>, WriteError> {
    let name = path.display().to_string();
    let mut file = Replacement::begin(path).map_err(WriteError::Other)?;
    let warnings = if is_gzip(path) {
        let mut zipped = GzEncoder::new(&mut file, Compression::default());
        let warnings = encode(document, format, &mut zipped, &name, false)?;
        zipped.finish().map_err(|error| WriteError::Other(write_failure(path, &error)))?;
        warnings
    } else {
        encode(document, format, &mut file, &name, false)?
    };
    file.commit().map(|()| warnings).map_err(WriteError::Other)
}

fn encode(
    document: &Document,
    format: Format,
    out: &mut dyn Write,
    name: &str,
    is_terminal: bool,
) -> Result<Vec<Warning>, WriteError> {
    let mut text =
        TextSink { out: BufWriter::with_capacity(1 << 16, out), is_terminal, error: None };
    let encoded = format.encode(document, &mut text);
    if let Some(error) = text.error.or_else(|| text.out.flush().err()) {
        return Err(WriteError::Other(Failure::io(&format!("write {name}"), &error)));
    }
    encoded.map_err(|error| match error.kind() {
        ErrorKind::Cancelled | ErrorKind::Write => WriteError::Other(error.into()),
        _ => {
            let mut failure = Failure::from(error);
            failure.message = format!("cannot write {name} as {format}: {}", failure.message);
            WriteError::DoesNotHold(failure)
        }
    })
}

/// Lets an encoder write to a file, and keeps the error that `fmt` cannot carry.
struct TextSink<'a> {
    out: BufWriter<&'a mut dyn Write>,
    is_terminal: bool,
    error: Option<io::Error>,
}

impl fmt::Write for TextSink<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let written = if self.is_terminal {
            self.out.write_all(
                text.split('\n').map(report::printable).collect::<Vec<_>>().join("\n").as_bytes(),
            )
        } else {
            self.out.write_all(text.as_bytes())
        };
        written.map_err(|error| {
            self.error = Some(error);
            fmt::Error
        })
    }
}

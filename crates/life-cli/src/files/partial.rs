//! Keeps the finished rows of a CSV file, or frames of a GIF, when a command ends early.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::files::replace::Replacement;
use crate::files::rescue::free_name;
use crate::process::ending;

/// A kind of output that can end wherever its writer has flushed.
#[derive(Clone, Copy)]
pub struct Piecewise {
    pub extension: &'static str,
    /// What must follow the last piece.
    trailer: &'static [u8],
}

impl Piecewise {
    pub const ALL: [Self; 2] =
        [Self { extension: "csv", trailer: b"" }, Self { extension: "gif", trailer: b";" }];
}

/// A temporary file that holds whole pieces only.
pub struct Partial {
    pub temporary: PathBuf,
    output: PathBuf,
    kind: Piecewise,
}

impl Partial {
    /// Ends the file, names it `NAME.partial.EXT`, and says so.
    pub fn save(&self) -> String {
        let folder = self.output.parent().unwrap_or(Path::new(""));
        let path = free_name(folder, Some(&self.output), "partial", self.kind.extension);
        let saved = (File::options().append(true).open(&self.temporary))
            .and_then(|mut file| file.write_all(self.kind.trailer))
            .and_then(|()| fs::rename(&self.temporary, &path));
        match saved {
            Ok(()) => format!("the finished part is saved as {}", path.display()),
            Err(error) => format!("the finished part could not be saved: {error}"),
        }
    }
}

/// Holds bytes back until they are flushed, so that the program never ends within a piece.
pub struct Pieces<'a> {
    replacement: &'a mut Replacement,
    kind: Piecewise,
    pending: Vec<u8>,
}

impl<'a> Pieces<'a> {
    pub fn new(replacement: &'a mut Replacement, kind: Piecewise) -> Self {
        Self { replacement, kind, pending: Vec::new() }
    }
}

impl Write for Pieces<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.try_reserve(bytes.len())?;
        self.pending.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let Replacement { file, temporary, target } = self.replacement;
        ending::with_temporary_files(|temporaries| {
            temporaries.partial = None;
            file.write_all(&self.pending)?;
            self.pending.clear();
            let (temporary, output) = (temporary.clone(), target.clone());
            temporaries.partial = Some(Partial { temporary, output, kind: self.kind });
            Ok(())
        })
    }
}

//! Replaces a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::failure::{Failure, Outcome};

/// New content for a file. If it is dropped before [`commit`](Self::commit), the file is as it was.
pub struct Replacement {
    path: PathBuf,
    out: BufWriter<File>,
    /// Where the content is, and where it goes. A device or a named pipe is written directly.
    rename: Option<(TempPath, PathBuf)>,
}

pub fn write_failure(path: &Path, error: &io::Error) -> Failure {
    Failure::io(&format!("write {}", path.display()), error)
}

pub fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

impl Replacement {
    /// Fails now, not after a long run, if the file cannot be written.
    pub fn check(path: &Path) -> Outcome {
        if is_device(path) { Ok(()) } else { Self::begin(path).map(drop) }
    }

    pub fn begin(path: &Path) -> Outcome<Self> {
        let open = || {
            if is_device(path) {
                return Ok((File::options().write(true).open(path)?, None));
            }
            // A symbolic link is written through, not replaced.
            let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
            temporary_beside(&target).map(|(file, temporary)| (file, Some((temporary, target))))
        };
        let (file, rename) = open().map_err(|error| write_failure(path, &error))?;
        Ok(Self { path: path.into(), out: BufWriter::new(file), rename })
    }

    pub fn commit(self) -> Outcome {
        let commit = || {
            let file = self.out.into_inner()?;
            let Some((temporary, target)) = self.rename else { return Ok(()) };
            file.sync_all()?;
            temporary.persist(target).map_err(|error| error.error)
        };
        commit().map_err(|error| write_failure(&self.path, &error))
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Replaces a file with what `fill` writes. `-` is standard output.
pub fn replace_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    if path == "-" {
        let mut out = BufWriter::new(io::stdout().lock());
        return Ok(fill(&mut out).and_then(|()| out.flush())?);
    }
    let mut file = Replacement::begin(path)?;
    fill(&mut file).map_err(|error| write_failure(path, &error))?;
    file.commit()
}

fn temporary_beside(path: &Path) -> io::Result<(File, TempPath)> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let existing = fs::metadata(path).map(|found| found.permissions());
    if existing.as_ref().is_ok_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // Made as any new file is, and not for its owner's eyes only.
    let temporary = tempfile::Builder::new()
        .prefix(".life-cli-")
        .make_in(folder, |path| File::create_new(path))?;
    if let Ok(permissions) = existing {
        temporary.as_file().set_permissions(permissions)?;
    }
    Ok(temporary.into_parts())
}

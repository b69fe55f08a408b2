//! Replaces a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use crate::files::destination::folder_of;
use crate::process::ending;

/// New content for a file. If it is dropped before [`commit`](Self::commit), or a signal ends the
/// program, the file is as it was and nothing is left beside it but [finished pieces](super::partial).
pub struct Replacement {
    pub file: File,
    pub temporary: PathBuf,
    pub target: PathBuf,
}

impl Replacement {
    /// `target` is a regular file, or does not exist.
    pub fn begin(target: &Path) -> io::Result<Self> {
        let existing = fs::metadata(target).ok();
        if existing.as_ref().is_some_and(|found| found.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let (file, temporary) = ending::with_temporary_files(|temporaries| {
            // Made as any new file is, and not for its owner's eyes only.
            let made = tempfile::Builder::new()
                .prefix(".life-cli-")
                .make_in(folder_of(target), |path| File::create_new(path));
            let kept = made?.keep()?;
            temporaries.paths.push(kept.1.clone());
            io::Result::Ok(kept)
        })?;
        let replacement = Self { file, temporary, target: target.into() };
        existing.map_or(Ok(()), |found| replacement.resemble(&found)).map(|()| replacement)
    }

    /// Takes on the old file's owner and group where that is allowed, and its permissions.
    fn resemble(&self, old: &Metadata) -> io::Result<()> {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(&self.file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&self.file, None, Some(old.gid())));
        }
        self.file.set_permissions(old.permissions())
    }

    /// Gives the new content the file's name. After a power cut, the file is the old or the new.
    pub fn commit(self) -> io::Result<()> {
        // A new name has nothing to lose, and a signal must be answered within a second.
        let must_last = !ending::is_requested() || self.target.exists();
        if must_last {
            self.file.sync_all()?;
        }
        ending::with_temporary_files(|temporaries| {
            temporaries.partial = None;
            fs::rename(&self.temporary, &self.target)
        })?;
        if must_last {
            // Not every system can sync a folder, and the file is in its place regardless.
            let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        ending::with_temporary_files(|temporaries| {
            if temporaries.partial.as_ref().is_none_or(|kept| kept.temporary != self.temporary) {
                let _ = fs::remove_file(&self.temporary);
                temporaries.paths.retain(|path| *path != self.temporary);
            }
        });
    }
}

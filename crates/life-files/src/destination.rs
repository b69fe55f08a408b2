//! What an output's name stands for, once its links are followed.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal};
use std::path::{Path, PathBuf, is_separator};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

pub enum Destination {
    StandardOutput,
    StandardError,
    /// A device, a named pipe, or a file that the shell has opened. It is added to, never replaced.
    Stream(PathBuf),
    /// A regular file, or the name for a new one. It is no link.
    File(PathBuf),
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Destination {
    /// Fails for a folder, and for a name that no file can have.
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == "-" {
            return Ok(Self::StandardOutput);
        }
        // The system goes first, since it refuses to follow some links in shared folders.
        let found = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found?),
        };
        let mut path = path.to_path_buf();
        for _ in 0..MAX_LINKS {
            let last = path.to_string_lossy().rsplit(is_separator).next().map(String::from);
            if matches!(last.as_deref(), Some("" | "." | "..")) {
                return Err(io::Error::new(ErrorKind::IsADirectory, "that is a folder's name"));
            }
            if let Some(descriptor) = Self::descriptor(&path) {
                return descriptor;
            }
            match fs::read_link(&path) {
                Ok(target) => path = folder_of(&path).join(target),
                Err(_) => break,
            }
        }
        match found {
            Some(found) if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
            Some(found) if !found.is_file() => Ok(Self::Stream(path)),
            _ => Ok(Self::File(path)),
        }
    }

    /// For a path such as `/dev/fd/1`. Following that link would lead to a file whose earlier
    /// content the shell wants to keep.
    fn descriptor(path: &Path) -> Option<io::Result<Self>> {
        let folder = fs::canonicalize(folder_of(path)).ok()?;
        if !folder.ends_with("fd")
            || !(folder.starts_with("/proc") || folder == Path::new("/dev/fd"))
        {
            return None;
        }
        let is_own = !folder.starts_with("/proc")
            || fs::canonicalize("/proc/self").is_ok_and(|own| folder.starts_with(own));
        Some(match path.file_name()?.to_str()? {
            "1" if is_own => Ok(Self::StandardOutput),
            "2" if is_own => Ok(Self::StandardError),
            _ => fs::symlink_metadata(path).and_then(|link| match link.permissions().readonly() {
                true => Err(io::Error::other("it is open only for reading")),
                false => Ok(Self::Stream(path.into())),
            }),
        })
    }

    pub fn is_terminal(&self) -> bool {
        match self {
            Self::StandardOutput => io::stdout().is_terminal(),
            Self::StandardError => io::stderr().is_terminal(),
            Self::Stream(path) => {
                !is_pipe(path) && open_stream(path).is_ok_and(|file| file.is_terminal())
            }
            Self::File(_) => false,
        }
    }
}

/// Whether a name stands for something that is written in place and cannot be read back.
pub fn is_stream(path: &Path) -> bool {
    Destination::of(path).is_ok_and(|found| !matches!(found, Destination::File(_)))
}

pub fn open_stream(path: &Path) -> io::Result<File> {
    File::options().append(true).open(path)
}

/// A named pipe cannot be opened on trial: that waits for a reader, and closing it ends the reader.
#[cfg_attr(not(unix), expect(unused_variables))]
pub fn is_pipe(path: &Path) -> bool {
    #[cfg(unix)]
    return fs::metadata(path)
        .is_ok_and(|found| std::os::unix::fs::FileTypeExt::is_fifo(&found.file_type()));
    #[cfg(not(unix))]
    false
}

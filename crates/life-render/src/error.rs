//! Why a picture cannot be made.

use std::{fmt, io};

use crate::Picture;
use crate::plan::MOST_FRAMES;

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

/// Why a picture cannot be made.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The pattern could not be run, a choice is out of its range, or the work was cancelled.
    Life(life_core::Error),
    /// The output failed.
    Io(io::Error),
    /// There would be over 10,000 frames. A longer stride gives fewer.
    TooManyFrames,
    /// At the chosen cell size, one frame would be over [`Picture::LONGEST_SIDE`].
    FrameTooLarge,
    /// Side by side, the frames would be over [`Picture::LONGEST_SIDE`].
    SheetTooLarge,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = Picture::LONGEST_SIDE;
        match self {
            Self::Life(error) => error.fmt(f),
            Self::Io(error) => error.fmt(f),
            Self::TooManyFrames => write!(f, "that is more than {MOST_FRAMES} frames"),
            Self::FrameTooLarge => write!(f, "the picture would be over {side} pixels a side"),
            Self::SheetTooLarge => write!(f, "the sheet would be over {side} pixels a side"),
        }
    }
}

impl std::error::Error for Error {}

impl From<life_core::Error> for Error {
    fn from(error: life_core::Error) -> Self {
        Self::Life(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

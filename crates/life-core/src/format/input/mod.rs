//! The one way from bytes to lines of text, which every format takes.

mod encoding;
mod gzip;
mod lines;

pub(super) use self::encoding::decode;
pub(super) use self::gzip::{gunzip, gunzip_if_valid};
pub(super) use self::lines::{Line, Lines, is_invisible, strip_prefix_ignoring_case};

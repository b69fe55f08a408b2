//! The one way from bytes to lines of text, which every format takes.

mod gzip;
mod lines;
mod text;

pub(super) use self::gzip::{gunzip, gunzip_if_valid};
pub(super) use self::lines::{Line, Lines, is_invisible, strip_prefix_ignoring_case};
pub(super) use self::text::Text;

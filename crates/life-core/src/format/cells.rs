//! Plaintext: `!` comments, and rows of `.` and `O`. Rows may be short, and an empty line is a
//! dead row. `*`, `o` and `X` are alive too.

use core::fmt::Write;

use super::draft::Draft;
use super::input::{Line, Lines};
use super::{labels, picture};
use crate::document::Document;
use crate::error::Result;

pub(super) fn read(lines: Lines<'_>, draft: &mut Draft<'_>) -> Result<()> {
    fn comment(line: Line<'_>) -> Option<&str> {
        line.text.trim_start().strip_prefix('!')
    }
    lines
        .clone()
        .filter_map(comment)
        .for_each(|text| labels::read_worded(text, &mut draft.document));
    let rows = lines.filter(|&line| comment(line).is_none());
    let picture = picture::read(rows)?;
    (draft.pattern, draft.frame) = (picture.pattern, Some(picture.size));
    Ok(())
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> Result<()> {
    let (pattern, size) = (document.pattern(), picture::size(document.pattern()));
    picture::check_size(pattern, size)?;
    labels::write_worded(document, "!", out)?;
    // An empty pattern is one dead cell, since a file without rows is refused.
    picture::write(pattern, size.map(|side| side.max(1)), [0, 0], &picture::PLAINTEXT, out)
}

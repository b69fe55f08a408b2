//! The classroom board: one character a cell, and the file's rectangle is the board.

use core::fmt::Write;

use alloc::format;

use super::Format;
use super::draft::Draft;
use super::input::Lines;
use super::picture::{self, Picture, Style};
use crate::document::Document;
use crate::support::error::{Result, WarningKind};

pub(super) fn read(lines: Lines<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let Picture { pattern, size: [width, height], is_even } = picture::read(lines)?;
    draft.pattern = pattern;
    // Editors strip trailing spaces, so uneven rows do not tell the board's width.
    let is_assignment = !is_even && height == 10 && width <= 10;
    draft.use_frame_as_board([if is_assignment { 10 } else { width }, height])?;
    if is_even || is_assignment || draft.is_bare_pat(Format::Text) {
        return Ok(());
    }
    match draft.options.board {
        // The rows still start at the board's corner.
        Some(board) => {
            if let Some(bounds) = board.bounds() {
                draft.position = Some(bounds.corner());
            }
        }
        None => {
            let message =
                format!("the rows are uneven, so the board is taken to be {width}x{height}");
            draft.warn(WarningKind::GuessedBoard, message);
        }
    }
    Ok(())
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> Result<()> {
    let style = Style { dead: " ", alive: "*", ..picture::PLAINTEXT };
    picture::write_board(document, &style, out)
}

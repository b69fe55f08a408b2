//! Finds the pattern in a text, and tells its format.
//!
//! People paste patterns with whatever stood around them. A line that only one format could have
//! settles the matter; failing that, the first line that looks like data does.

use alloc::format;

use super::draft::Draft;
use super::input::{Line, Lines};
use super::{Format, apgcode, matrix, picture, rle};
use crate::error::{Quoted, Result, WarningKind, error};

/// The format, and the lines from its start on. Comments above that are given to `draft`.
pub(super) fn detect<'a>(
    lines: Lines<'a>,
    forced: Option<Format>,
    draft: &mut Draft<'_>,
) -> Result<(Format, Lines<'a>)> {
    let lines = unwrap(lines)?;
    let Some(first) = lines.clone().filled().next() else {
        // Spaces alone are an empty classroom board.
        let is_board = lines.clone().any(|line| line.text.starts_with(' '));
        return if is_board {
            Ok((Format::Text, lines))
        } else {
            Err(error!(Malformed, "the file is empty"))
        };
    };
    let signed = find_signature(&lines).filter(|&(format, _)| forced.is_none_or(|f| f == format));
    let found = signed.or_else(|| find_data(&lines, forced));
    let (format, start) = match (found, forced) {
        (Some((format, start)), _) => (forced.unwrap_or(format), start),
        (None, Some(format)) => (format, first),
        (None, None) if lines.clone().filled().all(is_comment) => {
            return Err(error!(Malformed, "the file has comments but no pattern"));
        }
        (None, None) => {
            let line = lines.clone().filled().find(|&line| !is_comment(line)).unwrap_or(first);
            return Err(line.locate(error!(Malformed, "no pattern format was recognised")));
        }
    };

    // Readers take the comments that stand directly above their data.
    let reads = |line: Line<'_>| match format {
        Format::Rle | Format::Life105 | Format::Life106 => line.text.starts_with('#'),
        Format::Cells => line.text.starts_with('!'),
        _ => false,
    };
    let above = || lines.clone().filled().take_while(|line| line.number < start.number);
    let Some(last_foreign) = above().filter(|&line| !reads(line)).last() else {
        return Ok((format, lines));
    };
    for line in above().take_while(|line| line.number <= last_foreign.number) {
        if format == Format::Rle && reads(line) {
            rle::read_comment(line, draft)?;
        } else if is_comment(line) {
            draft.document.add_comment(line.from(1).trim().text);
        } else {
            let message = format!(
                "line {} is taken for a title, and skipped: {}",
                line.number,
                Quoted(line.text)
            );
            draft.warn(WarningKind::Skipped, message);
        }
    }
    let mut rest = lines.starting_at(last_foreign);
    rest.next();
    // Empty lines set a title off, and are no rows.
    while rest.clone().next().is_some_and(|line| line.text.is_empty()) {
        rest.next();
    }
    Ok((format, rest))
}

fn is_comment(line: Line<'_>) -> bool {
    line.text.starts_with('!') || (line.text.starts_with('#') && !picture::is_row(line.text))
}

/// Narrows the lines to the inside of forum tags or a Markdown fence, and refuses documents.
pub(super) fn unwrap(mut lines: Lines<'_>) -> Result<Lines<'_>> {
    if let Some(first) = lines.clone().filled().next() {
        if ["<!doctype", "<html", "<head", "<body", "<?xml"]
            .iter()
            .any(|tag| first.after(tag).is_some())
        {
            return Err(error!(
                Malformed,
                "this is a web page, not a pattern; download the raw file, or copy the pattern's text"
            ));
        }
        if first.after("#MCell").is_some() {
            let game = lines
                .clone()
                .find_map(|line| line.after("#GAME"))
                .map_or("Life", |game| game.trim().text);
            return Err(error!(
                Unsupported,
                "this is an MCell file, of the rule family {}; that format and multi-state rules are not supported",
                Quoted(game)
            ));
        }
        if first.after("{\\rtf").is_some() {
            return Err(error!(Malformed, "this is rich text; save it as plain text"));
        }
    }
    // Twice, for a fence within tags or the reverse.
    for _ in 0..2 {
        let before_data = lines.clone().filled().take_while(|&line| !starts_data(line));
        let Some((inside, is_tag)) = before_data.filter(|&line| !is_comment(line)).find_map(opener)
        else {
            break;
        };
        lines = lines.starting_at(inside);
        if inside.is_blank() {
            lines.next();
        }
        let closer = |line| if is_tag { closing_tag(line) } else { closing_fence(line) };
        if let Some(end) = lines.clone().find_map(closer) {
            lines = lines.ending_at(end);
        }
    }
    Ok(lines)
}

fn starts_data(line: Line<'_>) -> bool {
    signature(line).is_some() || (rle::is_data(line.text) && line.text.contains('$'))
}

fn find_ignoring_case<'a>(line: Line<'a>, tag: &str) -> Option<Line<'a>> {
    line.text.match_indices('[').map(|(at, _)| line.from(at)).find(|rest| rest.after(tag).is_some())
}

/// What follows an opening tag or fence on its line, and whether it was a tag.
fn opener(line: Line<'_>) -> Option<(Line<'_>, bool)> {
    if let Some(tag) =
        find_ignoring_case(line, "[code]").or_else(|| find_ignoring_case(line, "[code="))
    {
        return Some((tag.from(tag.text.find(']')? + 1), true));
    }
    if !line.text.starts_with('`') && !line.text.starts_with("~~~") {
        return None;
    }
    let rest = line.part(line.text.trim_start_matches(['`', '~']));
    let is_language = rest.text.trim().chars().all(char::is_alphanumeric);
    Some((if is_language { rest.from(rest.text.len()) } else { rest }, false))
}

fn closing_tag(line: Line<'_>) -> Option<Line<'_>> {
    let tag = find_ignoring_case(line, "[/code]")
        .filter(|_| !is_comment(line.trim()) || line.trim().text.len() == "![/code]".len())?;
    Some(if line.trim().text.as_ptr() == tag.text.as_ptr() { line } else { tag })
}

fn closing_fence(line: Line<'_>) -> Option<Line<'_>> {
    let trimmed = line.trim();
    if trimmed.text.starts_with("```") || trimmed.text.starts_with("~~~") {
        return Some(line);
    }
    let code = trimmed.text.trim_end_matches('`');
    (code.len() < trimmed.text.len() && !is_comment(trimmed)).then(|| trimmed.from(code.len()))
}

/// The format that a line could only begin.
fn signature(line: Line<'_>) -> Option<Format> {
    let version = line.after("#Life").map(|rest| rest.trim().text);
    match line.text.as_bytes()[0] {
        b'[' => line.after("[M2]").map(|_| Format::Macrocell),
        b'#' if version.is_some_and(|v| v.starts_with("1.05")) => Some(Format::Life105),
        b'#' if version.is_some_and(|v| v.starts_with("1.06")) => Some(Format::Life106),
        b'!' => super::pat::is_header(line).then_some(Format::Pat),
        b'/' => line.text.starts_with("/*").then_some(Format::Gibson),
        _ => rle::is_header(line).then_some(Format::Rle),
    }
}

fn find_signature<'a>(lines: &Lines<'a>) -> Option<(Format, Line<'a>)> {
    let mut previous: Option<Line<'a>> = None;
    for line in lines.clone().filled() {
        let follows_life = previous.filter(|previous| previous.text.eq_ignore_ascii_case("LIFE"));
        let is_word =
            |word: &str| line.words().next().is_some_and(|w| w.text.eq_ignore_ascii_case(word));
        if let Some(start) =
            follows_life.filter(|_| is_word("L") || is_word("GEN") || is_word("/*"))
        {
            return Some((Format::Gibson, start));
        }
        if let Some(format) = signature(line) {
            return Some((format, line));
        }
        // What follows the end of headerless RLE is comment, whatever it looks like.
        if starts_data(line) {
            return None;
        }
        previous = Some(line);
    }
    None
}

fn find_data<'a>(lines: &Lines<'a>, forced: Option<Format>) -> Option<(Format, Line<'a>)> {
    let (mut has_bang, mut has_block) = (false, false);
    let mut filled = lines.clone().filled().peekable();
    let mut after_title = false;
    while let Some(line) = filled.next() {
        let (text, next) = (line.text, filled.peek());
        // Dashes right under a title underline it.
        let underlines =
            after_title && text.len() > 3 && text.bytes().all(|b| b == b'-') && next.is_some();
        let format = match text {
            _ if underlines => None,
            _ if matrix::is_row(text) && !next.is_some_and(|n| rle::is_data(n.text)) => {
                Some(Format::Matrix)
            }
            _ if rle::is_data(text) => Some(Format::Rle),
            _ if next.is_none() && apgcode::is_code(text) => Some(Format::Apgcode),
            _ if next.is_some_and(|next| matrix::is_like(text, next.text)) => Some(Format::Matrix),
            _ if is_comment(line) => None,
            _ if picture::resembles_row(text) && has_block => Some(Format::Life105),
            _ if picture::resembles_row(text) && has_bang => Some(Format::Cells),
            _ if picture::resembles_row(text) => Some(picture::classify(lines.starting_at(line))),
            _ if matrix::resembles_row(text) => Some(Format::Matrix),
            _ if forced == Some(Format::Life106)
                && text.starts_with(|c: char| c == '-' || c.is_ascii_digit()) =>
            {
                forced
            }
            _ => None,
        };
        if let Some(format) = format {
            return Some((format, line));
        }
        has_bang |= text.starts_with('!');
        has_block |= line.after("#P ").is_some();
        after_title = !is_comment(line);
    }
    None
}

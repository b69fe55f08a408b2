//! Life 1.06: one `x y` pair for each live cell, in any order, and the `#` lines of Life 1.05.

use core::fmt::Write;

use super::draft::Draft;
use super::input::Lines;
use super::life105::{self, Scattered};
use crate::document::Document;
use crate::error::{Quoted, Result, error};
use crate::memory::TryVec;
use crate::pattern::Run;

pub(super) fn read(lines: Lines<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let mut cells = Scattered::default();
    for line in lines.filled() {
        if line.text.starts_with('#') {
            life105::read_comment(line, draft)?;
            continue;
        }
        let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
        let mut numbers =
            line.text.split(is_separator).filter(|n| !n.is_empty()).map(|n| line.part(n));
        let position = match [numbers.next(), numbers.next(), numbers.next()] {
            [Some(x), Some(y), None] => [x.parse()?, y.parse()?],
            [_, _, Some(extra)] => return Err(extra.unexpected("after x and y")),
            _ => {
                let error = error!(Malformed, "{} is an x whose y is missing", Quoted(line.text));
                return Err(line.from(line.text.len()).locate(error));
            }
        };
        let [x, y] = cells.relative(position, line)?;
        cells.runs.try_push((x, y, 1))?;
    }
    cells.finish(draft)
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> Result<()> {
    life105::write_head(document, "1.06", out)?;
    let Some(bounds) = document.pattern().bounds() else { return Ok(()) };
    document.pattern().for_each_run(|Run { x, y, length }| {
        let y = alloc::string::ToString::to_string(&(&bounds.y + y as i64));
        Ok((x..x + length).try_for_each(|x| writeln!(out, "{} {y}", &bounds.x + x as i64))?)
    })
}

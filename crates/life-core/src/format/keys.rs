//! `LIFE.KEY`: the shapes that keys choose in the Amiga editor.
//!
//! Each entry is `name# k w h cells`. The key is one character, or `^B` for Ctrl-B. The cells are
//! `w × h` zeros and ones, with any white space between them.

use core::fmt;

use alloc::{format, string::String, vec::Vec};

use super::input::{self, Line, Lines, Text};
use super::{excerpt, foreign};
use crate::grid::Grid;
use crate::support::error::{Quoted, Result, error};

const MAX_SHAPES: usize = 100;
const MAX_SIDE: u32 = 16;

/// The contents of a `LIFE.KEY` file. [`Display`](fmt::Display) writes one.
///
/// ```
/// use life_core::format::KeyFile;
///
/// let keys = KeyFile::parse(b"Block# 4 2 2  11 11")?;
/// assert_eq!(keys.get('4').map(|shape| shape.name()), Some("Block"));
/// # Ok::<(), life_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyFile {
    shapes: Vec<KeyShape>,
}

/// One entry of a [`KeyFile`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyShape {
    name: String,
    key: char,
    grid: Grid,
}

impl KeyShape {
    /// The name. It starts with `*` for a farm, whose margin makes it tile well.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The key. Ctrl-B is the control character `'\x02'`.
    pub fn key(&self) -> char {
        self.key
    }

    /// The key as it is printed: `g`, or `^B`.
    pub fn key_label(&self) -> String {
        match u8::try_from(self.key) {
            Ok(control) if control.is_ascii_control() => format!("^{}", char::from(control ^ 0x40)),
            _ => self.key.into(),
        }
    }

    /// The cells, with their margin.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }
}

impl KeyFile {
    /// Reads a file, in any encoding that patterns may have.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let bytes = input::gunzip(bytes)?;
        foreign::refuse_by_bytes(&bytes)?;
        let text = Text::new(&bytes)?;
        Self::read(text.lines()).map_err(|error| text.explain(error))
    }

    #[inline(never)]
    fn read(lines: Lines<'_>) -> Result<Self> {
        foreign::refuse_by_first_line(&lines)?;
        let mut cursor = Cursor { lines: excerpt::find(lines.clone()).inside, rest: None };
        let mut shapes: Vec<(KeyShape, usize)> = Vec::new();
        while let Some(start) = cursor.skip_space() {
            let Some((name, rest)) = start.text.split_once('#') else {
                // Lines of words above the first entry are a title.
                if shapes.is_empty() && !start.text.starts_with(['0', '1']) {
                    cursor.rest = None;
                    continue;
                }
                return Err(start.locate(error!(
                    Malformed,
                    "expected a shape's name and its `#`; the shape before may have too many cells"
                )));
            };
            cursor.rest = Some(start.part(rest));
            let shape = cursor.shape(name.trim(), start)?;
            if let Some((_, line)) = shapes.iter().find(|(other, _)| other.key == shape.key) {
                let (key, again) = (shape.key_label(), start.number);
                return Err(start.locate(error!(
                    Malformed,
                    "the key {key} is defined on line {line} and again on line {again}"
                )));
            }
            if shapes.len() == MAX_SHAPES {
                return Err(
                    start.locate(error!(TooLarge, "a key file holds at most {MAX_SHAPES} shapes"))
                );
            }
            shapes.push((shape, start.number));
        }
        if shapes.is_empty() {
            let cause = if lines.filled().next().is_none() {
                "is empty"
            } else {
                "has no entry such as `Block# 4 2 2 1111`"
            };
            return Err(error!(Malformed, "the file {cause}"));
        }
        Ok(Self { shapes: shapes.into_iter().map(|(shape, _)| shape).collect() })
    }

    /// The shapes, in the file's order.
    pub fn shapes(&self) -> &[KeyShape] {
        &self.shapes
    }

    /// The shape that a key chooses. Case matters.
    pub fn get(&self, key: char) -> Option<&KeyShape> {
        self.shapes.iter().find(|shape| shape.key == key)
    }
}

impl fmt::Display for KeyFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shapes.iter().try_for_each(|shape| {
            let (name, key, grid) = (&shape.name, shape.key_label(), &shape.grid);
            let rows = format!("{grid}").replace('.', "0").replace('O', "1");
            write!(f, "{name}# {key} {} {}\n{rows}", grid.width(), grid.height())
        })
    }
}

struct Cursor<'a> {
    lines: Lines<'a>,
    /// What is left of the present line.
    rest: Option<Line<'a>>,
}

impl<'a> Cursor<'a> {
    /// Only spaces, tabs and line ends separate, since any other control character can be a key.
    fn skip_space(&mut self) -> Option<Line<'a>> {
        loop {
            let line = self.rest.take().or_else(|| self.lines.next())?;
            let line = line.part(line.text.trim_start_matches([' ', '\t', '\u{A0}']));
            if !line.text.is_empty() {
                self.rest = Some(line);
                return self.rest;
            }
        }
    }

    fn shape(&mut self, name: &str, start: Line<'_>) -> Result<KeyShape> {
        let mut take = |length: fn(&str) -> usize| {
            let cut_short =
                || start.locate(error!(Malformed, "the entry {} is cut short", Quoted(name)));
            let line = self.skip_space().ok_or_else(cut_short)?;
            self.rest = Some(line.from(length(line.text)));
            Ok::<_, crate::Error>(line.part(&line.text[..length(line.text)]))
        };
        let word = |text: &str| text.find([' ', '\t', '\u{A0}']).unwrap_or(text.len());

        let spelled = take(word)?;
        let mut characters = spelled.text.chars();
        let key = match [characters.next(), characters.next(), characters.next()] {
            [Some(key), None, _] if key != char::REPLACEMENT_CHARACTER => key,
            [Some('^'), Some(letter @ ('?'..='_' | 'a'..='z')), None] => {
                (letter.to_ascii_uppercase() as u8 ^ 0x40).into()
            }
            _ => {
                return Err(spelled.locate(error!(
                    Malformed,
                    "{} is not a key: write one character, or ^B for Ctrl-B",
                    Quoted(spelled.text)
                )));
            }
        };
        let mut side = || {
            let text = take(word)?;
            let bad = || {
                text.locate(error!(
                    Malformed,
                    "{} is not a size from 1 to {MAX_SIDE}",
                    Quoted(text.text)
                ))
            };
            text.text.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side)).ok_or_else(bad)
        };
        let (width, height) = (side()?, side()?);

        let mut grid = Grid::new(width, height)?;
        for found in 0..width * height {
            let cell = take(|text| text.chars().next().map_or(0, char::len_utf8))?;
            if !matches!(cell.text, "0" | "1") {
                let name = Quoted(name);
                return Err(cell.unexpected(&format!(
                    "after {found} of the {width}x{height} zeros and ones of {name}"
                )));
            }
            grid.set(found % width, found / width, cell.text == "1");
        }
        // Another digit would otherwise become part of the next entry's name.
        if let Some(extra) = self.rest.filter(|rest| rest.text.starts_with(['0', '1'])) {
            return Err(extra.locate(error!(
                Malformed,
                "{} has more than {width}x{height} cells",
                Quoted(name)
            )));
        }
        Ok(KeyShape { name: name.into(), key, grid })
    }
}

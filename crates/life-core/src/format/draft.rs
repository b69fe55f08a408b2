//! What a reader has learned so far, and the placing of its pattern on a board.

use alloc::{format, string::String, vec::Vec};

use super::input::Line;
use super::{Decoded, Format, ReadOptions};
use crate::document::Document;
use crate::geometry::board::{Board, Edges, Surface};
use crate::geometry::number::{Coord, Count};
use crate::geometry::point::Point;
use crate::pattern::Pattern;
use crate::rule::{Rule, parse};
use crate::support::error::{Result, Warning, WarningKind};

/// The Amiga program's board, which a `.pat` file has unless it names another.
const PAT_BOARD: Surface = Surface { width: 318, height: 188, edges: Edges::Dead };

pub(super) struct Draft<'a> {
    pub options: &'a ReadOptions,
    /// The generation, name, author and comments.
    pub document: Document,
    /// The cells, with the data's first cell at (0, 0).
    pub pattern: Pattern,
    /// Where the data's first cell lies, if the file says.
    pub position: Option<Point>,
    /// The rectangle that is centred otherwise: the header's size, or the picture's.
    pub frame: Option<[u64; 2]>,
    pub board: Option<Board>,
    pub rule: Rule,
    /// The cells have the seven states of LifeHistory.
    pub history: bool,
    /// A size stands above the picture, which is then not bare.
    pub states_its_size: bool,
    /// Whether the warning has been given that the file has more patterns.
    has_others: bool,
    warnings: Vec<Warning>,
}

impl<'a> Draft<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            document: Document::default(),
            pattern: Pattern::new(),
            position: None,
            frame: None,
            board: None,
            rule: Rule::LIFE,
            history: false,
            states_its_size: false,
            has_others: false,
            warnings: Vec::new(),
        }
    }

    pub fn warn(&mut self, kind: WarningKind, message: impl Into<String>) {
        /// Of each kind, so that a flood of skipped lines hides no other.
        const MOST: usize = 20;
        let warning = Warning::new(kind, message);
        let alike = self.warnings.iter().filter(|earlier| earlier.kind() == kind).count();
        if alike < MOST && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Says, once, that a line belongs to a pattern that is not read.
    pub fn warn_of_other_pattern(&mut self, line: Line<'_>) {
        if !core::mem::replace(&mut self.has_others, true) {
            let message = format!("a second pattern, on line {}, is not read", line.number);
            self.warnings.push(Warning::new(WarningKind::Skipped, message));
        }
    }

    /// The document, once there is memory for this text as a name, an author or a comment.
    pub fn with_room_for(&mut self, text: &str) -> Result<&mut Document> {
        self.document.try_room_for_text(text.len()).map(|()| &mut self.document)
    }

    pub fn add_comment(&mut self, text: &str) -> Result<()> {
        self.with_room_for(text).map(|document| document.add_comment(text))
    }

    /// Reads a rule with its grid suffix. What the options replace need not be readable.
    pub fn read_rule(&mut self, text: Line<'_>) -> Result<()> {
        let (name, suffix) = text.text.split_at(text.text.find(':').unwrap_or(text.text.len()));
        match parse::parse(if name.is_empty() && !suffix.is_empty() { "Life" } else { name }) {
            Ok(parsed) => (self.rule, self.history) = (parsed.rule, parsed.history),
            Err(_) if self.options.rule.is_some() => {}
            Err(error) => return Err(text.locate(error)),
        }
        match suffix.strip_prefix(':').map(|suffix| Board::from_suffix(suffix.trim())) {
            Some(Err(error)) if self.options.board.is_none() => {
                Err(text.part(suffix).locate(error))
            }
            Some(Ok(board)) => {
                self.board = Some(board);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Whether a LifeHistory state counts as alive.
    pub fn history_state(&mut self, state: u32) -> bool {
        match state {
            3..=5 if !self.warnings.iter().any(|warning| warning.kind() == WarningKind::Lost) => {
                let message = "LifeHistory's marks (the states C, D and E) are not kept; \
                               marked cells are read as plain live or dead ones";
                self.warn(WarningKind::Lost, message);
            }
            6 => {
                let message = "LifeHistory's state F kills its neighbours; it is read as dead, so \
                               the pattern may evolve differently";
                self.warn(WarningKind::Inexact, message);
            }
            _ => {}
        }
        state % 2 == 1
    }

    /// Makes the picture's rectangle the board, with dead edges.
    pub fn use_frame_as_board(&mut self, [width, height]: [u64; 2]) -> Result<()> {
        self.frame = Some([width, height]);
        let surface = Surface::new(width, height, Edges::Dead)?;
        (self.board, self.position) = (Some(surface.into()), Some(surface.origin().into()));
        Ok(())
    }

    /// Whether a bare picture is to be taken as a `.pat` file.
    pub fn is_bare_pat(&self, format: Format) -> bool {
        self.options.hint == Some(Format::Pat)
            && !self.states_its_size
            && matches!(format, Format::Cells | Format::Text)
    }

    fn choose_pat_board(&mut self) -> Result<Board> {
        let [width, height] = self.frame.unwrap_or([0, 0]);
        if width <= PAT_BOARD.width.into() && height <= PAT_BOARD.height.into() {
            return Ok(PAT_BOARD.into());
        }
        let message = format!(
            "the {width}x{height} picture is too large for 318x188, so it is its own board"
        );
        self.warn(WarningKind::GuessedBoard, message);
        Surface::new(width.max(1), height.max(1), Edges::Dead).map(Board::from)
    }

    pub fn finish(mut self, mut format: Format) -> Result<Decoded> {
        if self.is_bare_pat(format) {
            (format, self.board, self.position) = (Format::Pat, None, None);
        }
        let board = match self.options.board.or(self.board) {
            Some(board) => board,
            None if format == Format::Pat => self.choose_pat_board()?,
            None => Board::INFINITE,
        };
        let Point { x, y } = self.position.take().unwrap_or_else(|| self.place_on(board));
        self.pattern.translate(&x, &y);
        self.document.set_board(board)?;
        self.document.set_pattern(self.pattern)?;
        self.document.set_rule(self.options.rule.unwrap_or(self.rule));
        Ok(Decoded { document: self.document, format: Some(format), warnings: self.warnings })
    }

    /// Where the data's first cell goes when the file does not say.
    fn place_on(&self, board: Board) -> Point {
        let (Some(surface), Some(bounds)) = (board.surface(), self.pattern.bounds()) else {
            return Default::default();
        };
        let fits = |&[width, height]: &[u64; 2]| {
            (1..=surface.width.into()).contains(&width)
                && (1..=surface.height.into()).contains(&height)
        };
        // Golly centres the header's rectangle, and uses the board's corner if there is none.
        let corner = match self.frame.filter(fits) {
            Some([width, height]) => Some((-(width as i64 / 2), -(height as i64 / 2))),
            None => (self.board == Some(board)).then_some(surface.origin()),
        };
        let keeps_all = |at: &Point| {
            board.bounds().is_some_and(|room| room.contains(&bounds.translated(&at.x, &at.y)))
        };
        let centre = |first: &Coord, length: &Count| {
            Coord(-&first.0 - num_bigint::BigInt::from(&length.0 / 2u8))
        };
        corner.map(Point::from).filter(keeps_all).unwrap_or_else(|| {
            Point::new(centre(&bounds.x, &bounds.width), centre(&bounds.y, &bounds.height))
        })
    }
}

/// The rule on a line such as `#R B36/S23`, `#RB36/S23` or `#Rule: HighLife`. Other text after
/// those letters, as in `#Rake`, is a comment. A single word after `#R ` is always a rule.
pub(super) fn rule_on(line: Line<'_>) -> Option<Line<'_>> {
    let is_known = |text: &Line<'_>| parse::parse(text.text).is_ok();
    if let Some(rest) = line.after("#Rule") {
        return Some(rest.part(rest.text.trim_start_matches([' ', ':', '=']))).filter(is_known);
    }
    let rest = line.after("#R")?;
    let (rule, text) = (rest.trim(), rest.trim().text);
    let is_name = text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase);
    let is_set_off = rest.text.starts_with(char::is_whitespace);
    let is_meant = rule.words().count() == 1 && (is_set_off || is_name || text.contains('/'));
    (is_meant || is_known(&rule)).then_some(rule)
}

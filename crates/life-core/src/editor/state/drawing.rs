//! Chooses the cursor's shape, and puts it on the board.

use alloc::string::ToString;

use super::Editor;
use crate::editor::cursor::{Cursor, Mode, Stamp};
use crate::geometry::bounds::Bounds;
use crate::geometry::point::Point;
use crate::grid::Grid;
use crate::pattern::Pattern;
use crate::support::error::{Result, error};

/// The most of the unbounded plane that is filled at once, along each side.
const MAX_FILL: u64 = 4096;

/// A line that the pointer is drawing.
#[derive(Debug)]
pub(super) struct Stroke {
    erases: bool,
}

impl Editor {
    /// Makes any cells the cursor's shape, ready to be placed. Fails if there are none.
    pub fn set_stamp(&mut self, cells: &Pattern, name: &str) -> Result<()> {
        let bounds =
            cells.bounds().ok_or_else(|| error!(Invalid, "that pattern has no live cell"))?;
        self.hold(Stamp::new(cells, &bounds), name);
        Ok(())
    }

    /// The name of the cursor's shape, unless that is a key's [`shape`](Self::shape).
    pub fn stamp_name(&self) -> Option<&str> {
        self.cursor.name.as_deref()
    }

    pub(super) fn hold(&mut self, stamp: Stamp, name: &str) {
        (self.cursor.stamp, self.cursor.name) = (stamp, Some(name.to_string()));
        self.set_mode(Mode::Stamp);
    }

    pub(super) fn choose(&mut self, key: char) -> Result<()> {
        let shape = self.keys.get(key).ok_or_else(|| error!(Invalid, "that key has no shape"))?;
        self.cursor = Cursor {
            at: self.cursor.at.clone(),
            mode: self.cursor.mode,
            ..Cursor::new(shape.clone())
        };
        if self.cursor.mode == Mode::Select {
            self.set_mode(Mode::Stamp);
        }
        Ok(())
    }

    pub(super) fn place(&mut self) -> Result<()> {
        let pattern = match self.cursor.mode {
            Mode::Select => return self.mark(),
            Mode::Tile => self.filled(|area, grid| self.cursor.tile(area, grid))?,
            mode => self
                .cursor
                .drawn(self.document(), &self.cursor.at, mode == Mode::Erase)?
                .take_pattern(),
        };
        self.edit_cells(pattern);
        Ok(())
    }

    pub(super) fn press(&mut self) -> Result<()> {
        let is_on_live_dot =
            self.cursor.is_single_dot() && self.document().pattern().is_alive(&self.cursor.at);
        let erases = match self.cursor.mode {
            Mode::Stamp => is_on_live_dot,
            Mode::Erase => true,
            Mode::Select | Mode::Tile => return self.place(),
        };
        let mut drawn = self.cursor.drawn(self.document(), &self.cursor.at, erases)?;
        self.edit_cells(drawn.take_pattern());
        // A gun would be ruined by the least slip of the hand, so only a key's shape draws lines.
        self.stroke = (erases || self.cursor.name.is_none()).then_some(Stroke { erases });
        Ok(())
    }

    pub(super) fn drag(&mut self, dot: Point<u32>) -> Result<()> {
        let start = self.cursor.at.clone();
        self.put_cursor(self.camera.cell_at(dot));
        if let Some(Stroke { erases }) = self.stroke.as_ref().filter(|_| start != self.cursor.at) {
            self.work.board = self.cursor.drawn(self.document(), &start, *erases)?;
            self.work.is_edited = true;
            self.playback.edited();
        }
        Ok(())
    }

    /// Replaces the live cells with some that fit the board, as an edit that can be undone.
    pub(super) fn edit_cells(&mut self, pattern: Pattern) {
        self.begin_edit();
        let board = self.document().board();
        self.work.board.set_state(pattern, board);
        // The plane must not slide away under the cursor.
        self.is_fitted &= board.size().is_some();
    }

    /// The whole board, or the view of the unbounded plane, as `fill` draws it.
    pub(super) fn filled(
        &self,
        fill: impl FnOnce(&Bounds, &mut Grid) -> Result<()>,
    ) -> Result<Pattern> {
        let board = self.document().board();
        let area = board.bounds().unwrap_or(self.camera.view());
        let [width, height] = [&area.width, &area.height].map(|side| side.saturating_u64());
        let mut grid = match board.size() {
            Some(_) => Grid::for_board(board)?,
            None if width.max(height) <= MAX_FILL => Grid::new(width as u32, height as u32)?,
            None => {
                return Err(error!(
                    TooLarge,
                    "zoom in first: at most {MAX_FILL} cells a side are filled"
                ));
            }
        };
        fill(&area, &mut grid)?;
        Ok(Pattern::from_grid(grid, area.corner()))
    }
}

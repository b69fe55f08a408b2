//! Where the editor looks, and what it sees there.

use super::Editor;
use super::selection::Gesture;
use crate::editor::cursor::Mode;
use crate::editor::scene::{Ink, Scene};
use crate::geometry::bounds::Bounds;
use crate::geometry::point::Point;
use crate::support::error::Result;

/// The least that is shown of the unbounded plane when the pattern is fitted.
const LEAST_MARGIN: u64 = 8;

impl Editor {
    /// What is in view.
    pub fn scene(&self) -> Result<Scene> {
        let (mut board, mut carried) = (self.document().states().clone(), None);
        if let Some(Gesture::Carrying(grip)) = &self.gesture {
            let (cells, by) = (self.selected_cells()?, &self.cursor.at - grip);
            board = board.without(cells.occupied())?;
            carried = Some(cells.shifted(by.x, by.y));
        }
        let mut scene =
            Scene::new(&self.camera, &board, self.document().board(), self.document().automaton())?;
        if self.has_grid {
            scene.draw_grid();
        }
        self.selection().inspect(|area| scene.select(area));
        match (self.cursor.mode, carried) {
            (_, Some(cells)) => scene.draw(&cells, Ink::Cursor)?,
            (Mode::Select, _) => scene.paint(&Bounds::of_cell(self.cursor.at.clone()), Ink::Cursor),
            (Mode::Erase, _) => scene.paint(&self.cursor.area(), Ink::Cursor),
            _ => scene.draw(&self.cursor.cells(), Ink::Cursor)?,
        }
        Ok(scene)
    }

    pub(super) fn put_cursor(&mut self, at: Point) {
        self.cursor.at = self.document().board().room_in(&Bounds::of_cell(at.clone())).nearest(at);
    }

    /// The board, or the pattern with some room to grow.
    pub(super) fn whole(&self) -> Bounds {
        self.document().board().bounds().unwrap_or_else(|| {
            let cells = self.document().pattern().bounds().unwrap_or(self.cursor.area());
            let margin = (&cells.width).min(&cells.height).0.clone() / 16u8 + LEAST_MARGIN;
            self.document().board().room_in(&cells.padded(&crate::Count(margin)))
        })
    }

    pub(super) fn look_afresh(&mut self) {
        self.is_fitted = true;
        self.camera.fit(&self.whole());
        if !self.whole().contains(&Bounds::of_cell(self.cursor.at.clone())) {
            self.cursor.at = self.camera.centre.clone();
        }
    }

    pub(super) fn zoom(&mut self, steps: i32) {
        self.is_fitted = false;
        self.camera.zoom_at(&self.cursor.at, steps);
    }

    pub(super) fn pan(&mut self, dots: Point<i32>) {
        self.is_fitted = false;
        let (before, side) = (self.camera.centre.clone(), self.camera.dots_per_cell());
        self.camera.pan(
            dots.map(|dots| {
                i64::from(dots.signum()) * i64::from(dots.unsigned_abs().div_ceil(side))
            }),
        );
        if let Some(room) = self.document().board().bounds() {
            self.camera.centre = room.nearest(self.camera.centre.clone());
        }
        self.put_cursor(&self.cursor.at + &(&self.camera.centre - &before));
    }
}

//! The editor's state, and what each action does to it.

use super::action::Action;
use super::camera::Camera;
use super::cursor::{Cursor, Mode};
use super::playback::{Playback, Speed, Task};
use super::scene::{Ink, Scene};
use super::undo::{Undo, Work};
use crate::document::Document;
use crate::engine::Settings;
use crate::format::{KeyFile, KeyShape};
use crate::geometry::bounds::Bounds;
use crate::geometry::number::Coord;
use crate::geometry::point::Point;
use crate::grid::Grid;
use crate::pattern::Pattern;
use crate::support::error::{Result, error};

/// The most of the unbounded plane that is filled at once, along each side.
const MAX_FILL: u64 = 4096;
/// The least that is shown of the unbounded plane when the pattern is fitted.
const LEAST_MARGIN: u64 = 8;
/// Keeps zooming out from running away, far beyond the largest pattern.
const FURTHEST: i32 = 2100;

/// The Amiga's LIFE editor, on any board. See the [module](super) for an example.
#[derive(Debug)]
pub struct Editor {
    work: Work,
    undo: Undo,
    playback: Playback,
    keys: KeyFile,
    cursor: Cursor,
    camera: Camera,
    /// Whether the camera keeps everything in view.
    is_fitted: bool,
    has_grid: bool,
}

/// A flashing background makes the generation's parity part of the state.
fn restarted(mut document: Document) -> Document {
    let is_odd = document.rule().alternates() && document.generation().is_odd();
    document.set_generation(u64::from(is_odd));
    document
}

impl Editor {
    /// A stopped editor, as after [`open`](Self::open). Its cursor is the shape with the fewest
    /// cells. Its history has no limit: it keeps each edit and up to 64 other copies, and replays.
    pub fn new(document: Document, keys: KeyFile) -> Self {
        let smallest = keys.shapes().iter().min_by_key(|shape| shape.grid().population());
        let chosen = smallest.expect("a key file has a shape").clone();
        let (board, cells) = (restarted(document), chosen.grid().clone());
        let mut editor = Self {
            work: Work {
                quick: board.clone(),
                board,
                is_edited: false,
                is_quick_edited: false,
                era: 0,
            },
            undo: Undo::new(),
            playback: Playback::new(),
            keys,
            cursor: Cursor { at: Default::default(), chosen, cells, mode: Mode::Stamp },
            camera: Camera::new(),
            is_fitted: true,
            has_grid: false,
        };
        editor.look_afresh();
        editor.cursor.at = editor.camera.centre.clone();
        editor
    }

    /// Chooses the engine, threads and memory limit. The history and the edits that can be undone
    /// each take at most a quarter of that limit, and reach less far back if they must.
    #[must_use]
    pub fn with_settings(mut self, settings: &Settings) -> Self {
        self.playback.settings = settings.clone();
        if settings.memory != u64::MAX {
            self.playback.history.set_budget(settings.memory / 4);
            self.undo.set_budget(settings.memory / 4);
        }
        self
    }

    /// Replaces the board and the quick buffer, sets generation 0 and stops. It can be undone.
    pub fn open(&mut self, document: Document) {
        self.restart(document);
        self.work.quick_save();
        self.mark_saved();
        self.playback.set_running(false);
        self.look_afresh();
    }

    /// Replaces the board with a parent, such as an [`Ancestry`](crate::analysis::Ancestry) finds,
    /// and stops. It can be undone. Fails unless the parent steps to the board.
    pub fn go_back_to(&mut self, parent: &Document) -> Result<()> {
        let mut earlier = self.document().clone();
        earlier.set_pattern(parent.pattern().clone())?;
        earlier.set_generation(earlier.generation().checked_sub(&1.into()).unwrap_or_default());
        let mut universe = crate::start_with(&earlier, &self.playback.settings)?;
        universe.advance(1)?;
        if universe.try_pattern()? != *self.document().pattern() {
            return Err(error!(Invalid, "that is no parent of the board"));
        }
        self.restart(Document::default());
        self.work.board = earlier;
        self.playback.set_running(false);
        Ok(())
    }

    /// Does what the user asked. If that fails, the board is as it was.
    pub fn apply(&mut self, action: Action) -> Result<()> {
        let now = self.document().generation();
        match action {
            Action::Choose(key) => self.choose(key)?,
            Action::Place => self.place()?,
            Action::Rotate => self.cursor.rotate()?,
            Action::Mirror => self.cursor.mirror()?,
            Action::Move(dx, dy) => {
                self.put_cursor(&self.cursor.at + &(dx.into(), dy.into()).into());
                self.camera.reveal(&self.cursor.at);
            }
            Action::MoveToDot(x, y) => self.put_cursor(self.camera.cell_at(Point::new(x, y))),
            Action::ToggleMode(mode) => {
                self.cursor.mode = if self.cursor.mode == mode { Mode::Stamp } else { mode };
            }
            Action::RunOrStop => self.playback.set_running(!self.is_running()),
            Action::Step => self.playback.step(now),
            Action::Back => {
                self.playback.back(now)?;
                if self.playback.follows_edit {
                    self.undo.remember(&self.work);
                }
            }
            Action::SetDepth(depth) => self.playback.set_depth(depth),
            Action::Faster => self.set_speed(self.speed().faster()),
            Action::Slower => self.set_speed(self.speed().slower()),
            Action::Clear => self.restart(self.holding(Pattern::new())),
            Action::RandomFill(seed) => {
                self.restart(self.holding(self.filled(|_, grid| grid.randomize(0.5, seed))?));
                self.work.quick_save();
            }
            Action::QuickSave => self.work.quick_save(),
            Action::QuickRestore => {
                self.restart(self.work.quick.clone());
                self.work.is_edited = self.work.is_quick_edited;
            }
            Action::Undo => self.revisit(Undo::undo, "undo")?,
            Action::Redo => self.revisit(Undo::redo, "redo")?,
            Action::ShowGrid(has_grid) => self.has_grid = has_grid,
            Action::ZoomIn => self.zoom(-1),
            Action::ZoomOut => self.zoom(i32::from(self.camera.zoom < FURTHEST)),
            Action::Fit => self.look_afresh(),
            Action::Pan(dx, dy) => self.pan(Point::new(dx, dy)),
            Action::Resize(width, height) => {
                self.camera.resize(width, height);
                if self.is_fitted {
                    self.camera.fit(&self.whole());
                }
            }
        }
        Ok(())
    }

    /// The engine's next piece of work, if there is any and no other task is out. While running,
    /// ask for one every [`Speed::frame_time`]. Each must come back through [`finish`](Self::finish).
    pub fn next_task(&mut self) -> Option<Task> {
        self.playback.next_task(&self.work.board)
    }

    /// Takes in what a task computed, unless an action has overtaken it. If the task failed, the
    /// run stops at the generation in view.
    pub fn finish(&mut self, task: Task) -> Result<()> {
        self.playback.finish(task, &mut self.work.board)?;
        let bounds = self.document().pattern().bounds();
        if self.is_fitted && bounds.is_some_and(|bounds| !self.camera.shows(&bounds)) {
            self.camera.fit(&self.whole());
        }
        Ok(())
    }

    /// Runs the next task here and now, for a front end with one thread.
    pub fn update(&mut self) -> Result<()> {
        let Some(mut task) = self.next_task() else { return Ok(()) };
        task.run();
        self.finish(task)
    }

    /// What is in view.
    pub fn scene(&self) -> Result<Scene> {
        let mut scene =
            Scene::new(&self.camera, self.document().pattern(), self.document().board())?;
        if self.has_grid {
            scene.draw_grid();
        }
        let area = self.cursor.area();
        match self.cursor.mode {
            Mode::Erase => scene.paint(&area, Ink::Cursor),
            _ => self
                .cursor
                .cells
                .live_cells()
                .for_each(|(x, y)| scene.paint(&area.cell(x, y), Ink::Cursor)),
        }
        Ok(scene)
    }

    /// The board as it is now.
    pub fn document(&self) -> &Document {
        &self.work.board
    }

    /// Whether there are edits that no file has. A run alone is none, since it can be repeated.
    pub fn has_unsaved_work(&self) -> bool {
        let Work { board, quick, is_edited, .. } = &self.work;
        *is_edited && !(board.pattern().is_empty() && quick.pattern().is_empty())
    }

    /// Says that the document has been written to a file.
    pub fn mark_saved(&mut self) {
        self.work.is_edited = false;
        self.work.is_quick_edited = self.work.quick.pattern() != self.work.board.pattern();
        self.undo.mark_all_edited();
    }

    /// Whether generations follow by themselves.
    pub fn is_running(&self) -> bool {
        self.playback.is_running()
    }

    /// How fast they do.
    pub fn speed(&self) -> Speed {
        self.playback.speed
    }

    /// Chooses how fast they do.
    pub fn set_speed(&mut self, speed: Speed) {
        self.playback.speed = speed;
    }

    /// The history's depth, and how far back it reaches now.
    pub fn history(&self) -> &crate::History {
        &self.playback.history
    }

    /// The shapes to choose from.
    pub fn keys(&self) -> &KeyFile {
        &self.keys
    }

    /// The chosen shape, as the key file has it.
    pub fn shape(&self) -> &KeyShape {
        &self.cursor.chosen
    }

    /// What placing it does.
    pub fn mode(&self) -> Mode {
        self.cursor.mode
    }

    /// The cell under the middle of the shape.
    pub fn cursor(&self) -> (Coord, Coord) {
        (self.cursor.at.x.clone(), self.cursor.at.y.clone())
    }

    /// Which cells are in view.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    fn choose(&mut self, key: char) -> Result<()> {
        let shape = self.keys.get(key).ok_or_else(|| error!(Invalid, "that key has no shape"))?;
        (self.cursor.cells, self.cursor.chosen) = (shape.grid().clone(), shape.clone());
        Ok(())
    }

    fn place(&mut self) -> Result<()> {
        let pattern = match self.cursor.mode {
            Mode::Tile => self.filled(|area, grid| self.cursor.tile(area, grid))?,
            _ => self.cursor.stamped(self.document())?,
        };
        self.begin_edit();
        let board = self.document().board();
        self.work.board.set_state(pattern, board);
        // The plane must not slide away under the cursor.
        self.is_fitted &= board.size().is_some();
        Ok(())
    }

    fn begin_edit(&mut self) {
        self.undo.remember(&self.work);
        self.work.is_edited = true;
        self.playback.edited();
    }

    fn restart(&mut self, document: Document) {
        self.begin_edit();
        self.playback.history.clear();
        self.work.board = restarted(document);
        self.work.era += 1;
    }

    /// A new document on this board and under this rule. The old one's name would not suit it.
    fn holding(&self, pattern: Pattern) -> Document {
        let mut document = Document::default();
        document.set_state(pattern, self.document().board());
        document.set_rule(self.document().rule());
        document
    }

    /// The whole board, or the view of the unbounded plane, as `fill` draws it.
    fn filled(&self, fill: impl FnOnce(&Bounds, &mut Grid)) -> Result<Pattern> {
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
        fill(&area, &mut grid);
        let (x, y) = grid.surface().origin();
        let mut pattern = Pattern::from(grid);
        pattern.translate(&(&area.x + -x), &(&area.y + -y));
        Ok(pattern)
    }

    fn revisit(&mut self, swap: fn(&mut Undo, &mut Work) -> Option<()>, verb: &str) -> Result<()> {
        let place = |work: &Work| (work.board.generation(), work.board.board(), work.era);
        let before = place(&self.work);
        swap(&mut self.undo, &mut self.work)
            .ok_or_else(|| error!(Invalid, "there is nothing to {verb}"))?;
        self.playback.edited();
        self.playback.set_running(false);
        let after = place(&self.work);
        if before != after {
            self.playback.history.clear();
        }
        if before.1 != after.1 {
            self.look_afresh();
        }
        Ok(())
    }

    fn put_cursor(&mut self, at: Point) {
        self.cursor.at = match self.document().board().bounds() {
            Some(room) => room.nearest(at),
            None => at,
        };
    }

    /// The board, or the pattern with some room to grow.
    fn whole(&self) -> Bounds {
        self.document().board().bounds().unwrap_or_else(|| {
            let cells = self.document().pattern().bounds().unwrap_or(self.cursor.area());
            let margin = (&cells.width).min(&cells.height).0.clone() / 16u8 + LEAST_MARGIN;
            cells.padded(&crate::Count(margin))
        })
    }

    fn look_afresh(&mut self) {
        self.is_fitted = true;
        self.camera.fit(&self.whole());
        if !self.whole().contains(&Bounds::of_cell(self.cursor.at.clone())) {
            self.cursor.at = self.camera.centre.clone();
        }
    }

    fn zoom(&mut self, steps: i32) {
        self.is_fitted = false;
        self.camera.zoom_at(&self.cursor.at, steps);
    }

    fn pan(&mut self, dots: Point<i32>) {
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

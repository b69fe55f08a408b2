//! What each dot of a view shows.

use alloc::{vec, vec::Vec};
use num_bigint::BigInt;
use num_traits::Euclid;

use super::camera::Camera;
use crate::automaton::Automaton;
use crate::geometry::board::Board;
use crate::geometry::bounds::Bounds;
use crate::geometry::point::Point;
use crate::pattern::States;
use crate::support::error::Result;

/// The least dots between two lines of the background grid, unless every cell has one.
const GRID_GAP: u32 = 10;

/// What a dot shows. Where several would, the greatest does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Ink {
    /// Beyond a bounded board.
    Outside,
    /// Dead cells.
    Empty,
    /// The background grid, or the board's edge.
    Line,
    /// Live cells.
    Live,
    /// The cursor's shape.
    Cursor,
}

/// A view as dots, ready for any display.
#[derive(Clone, Debug)]
pub struct Scene {
    camera: Camera,
    inks: Vec<Ink>,
    /// Each dot's state and each state's colour. Both are empty under a rule with two states.
    states: Vec<u8>,
    colours: Vec<[u8; 3]>,
    /// The left, top, right and bottom dots, of which the last two lie just past it.
    selection: [i64; 4],
}

impl Scene {
    /// The number of dots across.
    pub fn width(&self) -> u32 {
        self.camera.size.x
    }

    /// The number of dots down.
    pub fn height(&self) -> u32 {
        self.camera.size.y
    }

    /// The camera that it was seen through.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// What a dot shows. Dots beyond the view are [`Ink::Outside`].
    pub fn ink(&self, x: u32, y: u32) -> Ink {
        let Point { x: width, y: height } = self.camera.size;
        if x < width && y < height { self.inks[(y * width + x) as usize] } else { Ink::Outside }
    }

    /// Whether a dot lies in the selection. [`Ink::Line`] also goes around that.
    pub fn is_selected(&self, x: u32, y: u32) -> bool {
        let [left, top, right, bottom] = self.selection;
        (left..right).contains(&x.into()) && (top..bottom).contains(&y.into())
    }

    /// Under a rule with more than two states, the red, green and blue of the cells at a dot. From
    /// afar it is that of the state that most of its live cells have.
    pub fn colour(&self, x: u32, y: u32) -> Option<[u8; 3]> {
        let state = self
            .states
            .get((y as usize * self.width() as usize) + x as usize)
            .filter(|_| x < self.width())?;
        Some(self.colours[usize::from(*state)])
    }

    /// The same for empty cells.
    pub fn background(&self) -> Option<[u8; 3]> {
        self.colours.first().copied()
    }

    pub(super) fn new(
        camera: &Camera,
        cells: &States,
        board: Board,
        automaton: &Automaton,
    ) -> Result<Self> {
        let Point { x: width, y: height } = camera.size;
        let has_states = automaton.state_count() > 2;
        let mut scene = Self {
            camera: camera.clone(),
            inks: vec![Ink::Outside; (width * height) as usize],
            states: vec![0; if has_states { (width * height) as usize } else { 0 }],
            colours: (0..=u8::MAX)
                .filter(|_| has_states)
                .map(|state| automaton.colour(state))
                .collect(),
            selection: [0; 4],
        };
        let room = scene.dots_of(&board.room_in(&camera.view()));
        scene.fill(room, Ink::Empty);
        scene.outline(room);
        scene.draw(cells, Ink::Live).map(|()| scene)
    }

    fn outline(&mut self, [left, top, right, bottom]: [i64; 4]) {
        for edge in [
            [left - 1, top - 1, right + 1, top],
            [left - 1, bottom, right + 1, bottom + 1],
            [left - 1, top, left, bottom],
            [right, top, right + 1, bottom],
        ] {
            self.fill(edge, Ink::Line);
        }
    }

    pub(super) fn select(&mut self, area: &Bounds) {
        self.selection = self.dots_of(area);
        self.outline(self.selection);
    }

    pub(super) fn draw(&mut self, cells: &States, ink: Ink) -> Result<()> {
        let (camera, Point { x: width, y: height }) = (&self.camera, self.camera.size);
        let picture = cells.sample(&camera.corner(), camera.scale(), camera.squares())?;
        let squares =
            || (0..picture.height()).flat_map(|y| (0..picture.width()).map(move |x| (x, y)));
        let densities = squares().map(|(x, y)| picture.density(x, y)).filter(|&share| share > 0.0);
        let (lit, sum) =
            densities.fold((0.0, 0.0), |(lit, sum), share| (lit + 1.0, sum + f64::from(share)));
        // From afar a busy pattern would be a solid block, so then only its denser parts are lit.
        let [left, top, right, bottom] =
            cells.occupied().bounds().map_or([0; 4], |cells| self.dots_of(&cells));
        let area =
            (right.min(width.into()) - left.max(0)) * (bottom.min(height.into()) - top.max(0));
        let is_crowded = camera.zoom > 1 && ink == Ink::Live && lit > area as f64 / 2.0;
        let least = if is_crowded { (0.999 * sum / lit) as f32 } else { 0.0 };
        let side = i64::from(camera.dots_per_cell());
        for (x, y) in squares().filter(|&(x, y)| picture.density(x, y) > least) {
            let (state, x, y) = (picture.state(x, y), i64::from(x) * side, i64::from(y) * side);
            self.fill([x, y, x + side, y + side], ink);
            if ink == Ink::Live && !self.states.is_empty() {
                for row in self
                    .states
                    .chunks_exact_mut(width as usize)
                    .skip(y as usize)
                    .take(side as usize)
                {
                    row.iter_mut()
                        .skip(x as usize)
                        .take(side as usize)
                        .for_each(|dot| *dot = state);
                }
            }
        }
        Ok(())
    }

    /// The left, top, right and bottom. The last two lie just past the area.
    fn dots_of(&self, area: &Bounds) -> [i64; 4] {
        let [first, last] = [area.corner(), area.last()].map(|cell| self.camera.square_of(&cell));
        [first.x, first.y, last.x + 1, last.y + 1]
            .map(|square| square * i64::from(self.camera.dots_per_cell()))
    }

    fn fill(&mut self, [left, top, right, bottom]: [i64; 4], ink: Ink) {
        let Point { x: width, y: height } = self.camera.size.map(i64::from);
        for y in top.max(0)..bottom.min(height) {
            for x in left.max(0)..right.min(width) {
                let dot = &mut self.inks[(y * width + x) as usize];
                *dot = ink.max(*dot);
            }
        }
    }

    pub(super) fn paint(&mut self, area: &Bounds, ink: Ink) {
        self.fill(self.dots_of(area), ink);
    }

    /// Lines lie at round coordinates: at every cell, or every 10, 100, … cells.
    pub(super) fn draw_grid(&mut self) {
        let camera = &self.camera;
        let (side, step) = (camera.dots_per_cell(), camera.step());
        let mut gap = BigInt::from(1);
        while side < 8 && &gap * side < &step * GRID_GAP {
            gap *= 10;
        }
        let Point { x: columns, y: rows } = camera.corner().zip(camera.size, |first, dots| {
            let starts_line =
                |dot: u32| (-(&first.0 + &step * (dot / side))).rem_euclid(&gap) < step;
            (0..dots).map(|dot| dot % side == 0 && starts_line(dot)).collect::<Vec<_>>()
        });
        for (at, ink) in self.inks.iter_mut().enumerate().filter(|(_, ink)| **ink == Ink::Empty) {
            if columns[at % columns.len()] || rows[at / columns.len()] {
                *ink = Ink::Line;
            }
        }
    }
}

//! Which part of the plane is in view, and how large.

use num_bigint::BigInt;
use num_traits::{Euclid, ToPrimitive};

use crate::geometry::bounds::Bounds;
use crate::geometry::number::{Coord, Count};
use crate::pattern::overview::Scale;

/// At this zoom a cell is 8 dots wide.
const NEAREST: i32 = -3;
const MAX_DOTS: u32 = 4096;

/// Maps cells to the dots of a view. Dots count from the view's top-left one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Camera {
    pub(super) centre: [Coord; 2],
    /// Below 0, each step doubles a cell's side. From 0 on, it is a [`Scale`].
    pub(super) zoom: i32,
    pub(super) size: [u32; 2],
}

impl Camera {
    pub(super) fn new() -> Self {
        Self { centre: Default::default(), zoom: 0, size: [320, 192] }
    }

    /// The side of the square of cells that a dot stands for.
    pub fn cells_per_dot(&self) -> Count {
        Count(self.scale().cells())
    }

    /// The side of a cell in dots: 1, 2, 4 or 8.
    pub fn dots_per_cell(&self) -> u32 {
        1 << (-self.zoom).max(0)
    }

    /// The cells in view.
    pub fn view(&self) -> Bounds {
        let length = |axis: usize| Count(self.scale().cells() * self.squares()[axis]);
        let [x, y] = self.corner();
        Bounds { x, y, width: length(0), height: length(1) }
    }

    /// The cell under a dot.
    pub(super) fn cell_at(&self, x: u32, y: u32) -> (Coord, Coord) {
        let (corner, scale) = (self.corner(), self.step());
        let along = |axis: usize, dot: u32| {
            Coord(&corner[axis].0 + &scale * (dot / self.dots_per_cell()) + &scale / 2)
        };
        (along(0, x), along(1, y))
    }

    /// The first dot of a cell, if that is in view.
    pub fn dot_of(&self, x: &Coord, y: &Coord) -> Option<(u32, u32)> {
        let along = |axis: usize, at: &Coord| {
            let square = u32::try_from(self.square_of(axis, at)).ok()?;
            square.checked_mul(self.dots_per_cell()).filter(|&dot| dot < self.size[axis])
        };
        along(0, x).zip(along(1, y))
    }

    pub(super) fn scale(&self) -> Scale {
        Scale(self.zoom.max(0) as u32)
    }

    /// A *square* is a dot's cells, or a magnified cell. This is its side in cells.
    pub(super) fn step(&self) -> BigInt {
        self.scale().cells().into()
    }

    /// The squares in view, those that the edge cuts included.
    pub(super) fn squares(&self) -> [u32; 2] {
        self.size.map(|dots| dots.div_ceil(self.dots_per_cell()))
    }

    /// It is a multiple of the scale, so that a pan does not regroup the cells.
    pub(super) fn corner(&self) -> [Coord; 2] {
        let step = self.step();
        [0, 1].map(|axis| {
            Coord((self.centre[axis].0.div_euclid(&step) - self.squares()[axis] / 2) * &step)
        })
    }

    /// Far squares are brought nearer, and stay out of view.
    pub(super) fn square_of(&self, axis: usize, at: &Coord) -> i64 {
        let square = (&at.0 - &self.corner()[axis].0).div_euclid(&self.step());
        square.clamp(i32::MIN.into(), i32::MAX.into()).to_i64().unwrap_or(0)
    }

    pub(super) fn resize(&mut self, width: u32, height: u32) {
        self.size = [width, height].map(|dots| dots.clamp(4, MAX_DOTS));
    }

    pub(super) fn shows(&self, area: &Bounds) -> bool {
        let (right, bottom) = area.end();
        self.dot_of(&area.x, &area.y).is_some()
            && self.dot_of(&(&right + -1), &(&bottom + -1)).is_some()
    }

    /// Comes as near as shows all of the area.
    pub(super) fn fit(&mut self, area: &Bounds) {
        (self.centre, self.zoom) = (area.middle(), NEAREST);
        while !self.shows(area) {
            self.zoom += 1;
        }
    }

    /// Zooms out by some steps, or in, and keeps a cell where it is in the view.
    pub(super) fn zoom_at(&mut self, cell: &[Coord; 2], steps: i32) {
        let dot = self.dot_of(&cell[0], &cell[1]);
        (self.centre, self.zoom) = (cell.clone(), (self.zoom + steps).max(NEAREST));
        if let Some((x, y)) = dot {
            let squares = [x, y].map(|dot| i64::from(dot / self.dots_per_cell()));
            self.pan([0, 1].map(|axis| i64::from(self.squares()[axis] / 2) - squares[axis]));
        }
    }

    pub(super) fn pan(&mut self, squares: [i64; 2]) {
        let step = self.step();
        (0..2).for_each(|axis| self.centre[axis].0 += &step * squares[axis]);
    }

    /// Moves as little as brings a cell into view.
    pub(super) fn reveal(&mut self, cell: &[Coord; 2]) {
        self.pan([0, 1].map(|axis| {
            let square = self.square_of(axis, &cell[axis]);
            square - square.clamp(0, i64::from((self.size[axis] / self.dots_per_cell()).max(1)) - 1)
        }));
    }
}

//! The shape that is being placed, and what placing it does.

use alloc::string::String;

use crate::document::Document;
use crate::format::KeyShape;
use crate::geometry::bounds::Bounds;
use crate::geometry::orientation::Orientation;
use crate::geometry::point::Point;
use crate::grid::Grid;
use crate::pattern::{Operation, Pattern};
use crate::support::error::{Result, error};

/// The most cells of a line that is drawn in one go.
const LONGEST_LINE: i64 = 1 << 16;

/// What [`Action::Place`](super::Action::Place) does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// Adds the shape's live cells. A key's shape is clipped at the board's edges, and any other must fit.
    #[default]
    Stamp,
    /// Clears the shape's rectangle.
    Erase,
    /// Fills the board with the shape, its dead margin included. On the unbounded plane, the view.
    Tile,
    /// Marks one corner of the selection, and then the other. Within the selection, picks it up, and
    /// then puts it down.
    Select,
}

/// Live cells in a rectangle that starts at (0, 0), and may have a dead margin.
#[derive(Clone, Debug)]
pub(super) struct Stamp {
    pub cells: Pattern,
    pub frame: Bounds,
}

impl Stamp {
    /// The cells lie within `area`.
    pub fn new(cells: &Pattern, area: &Bounds) -> Self {
        let (dx, dy) = (-&area.x, -&area.y);
        Self { cells: cells.shifted(&dx, &dy), frame: area.translated(&dx, &dy) }
    }

    pub fn of_grid(grid: &Grid) -> Self {
        let frame = Bounds::of_size(Point::default(), grid.size());
        Self { cells: Pattern::from_grid(grid.clone(), Point::default()), frame }
    }

    pub fn oriented(&self, orientation: Orientation) -> Result<Self> {
        let cells = self.cells.oriented_with(orientation, &self.frame)?;
        Ok(Self { cells, frame: orientation.apply(&self.frame, &self.frame) })
    }
}

#[derive(Debug)]
pub(super) struct Cursor {
    /// The cell under the shape's middle.
    pub at: Point,
    /// The last key's shape.
    pub chosen: KeyShape,
    /// The name of any other shape that has taken its place.
    pub name: Option<String>,
    /// The shape, turned and mirrored.
    pub stamp: Stamp,
    pub mode: Mode,
}

impl Cursor {
    pub fn new(chosen: KeyShape) -> Self {
        let stamp = Stamp::of_grid(chosen.grid());
        Self { at: Point::default(), chosen, name: None, stamp, mode: Mode::Stamp }
    }

    pub fn area(&self) -> Bounds {
        let corner = &self.at - &self.stamp.frame.middle();
        self.stamp.frame.translated(&corner.x, &corner.y)
    }

    /// The shape's live cells, where the cursor is.
    pub fn cells(&self) -> Pattern {
        let Bounds { x, y, .. } = self.area();
        self.stamp.cells.shifted(x, y)
    }

    pub fn is_single_dot(&self) -> bool {
        self.stamp.frame.area() == 1 && !self.stamp.cells.is_empty()
    }

    /// The document with the shape added, or with its rectangle cleared, at each cell of the line from
    /// `start` to the cursor.
    pub fn drawn(&self, document: &Document, start: &Point, erases: bool) -> Result<Document> {
        let brush = if erases { Pattern::filled(&self.area())? } else { self.cells() };
        let mut cells =
            if *start == self.at { brush } else { line_to(start - &self.at)?.convolved(&brush)? };
        let mut document = document.clone();
        let pattern = document.pattern().clone();
        match document.board().bounds() {
            Some(room) if erases || self.name.is_none() => cells = cells.cropped(&room)?,
            _ => cells = document.place_pattern(cells).map(|()| document.take_pattern())?,
        }
        let operation = if erases { Operation::Difference } else { Operation::Union };
        document.set_pattern(pattern.combine(&cells, operation)?).map(|()| document)
    }

    /// Fills a grid whose corner is `area`'s, so that one copy lies under the cursor.
    pub fn tile(&self, area: &Bounds, grid: &mut Grid) -> Result<()> {
        self.cells().lattice(&self.stamp.frame, area)?.read_window(&area.x, &area.y, grid);
        Ok(())
    }
}

/// The unbroken line from (0, 0) to `end`.
fn line_to(end: Point) -> Result<Pattern> {
    let end = end
        .to_i64()
        .filter(|end| end.map(|at| (-LONGEST_LINE..=LONGEST_LINE).contains(&at)).both());
    let end = end.ok_or_else(|| {
        error!(TooLarge, "zoom in first: a line has at most {LONGEST_LINE} cells")
    })?;
    let steps = end.x.abs().max(end.y.abs()).max(1);
    let nearest = |whole: i64, step: i64| (2 * whole * step + steps).div_euclid(2 * steps);
    Pattern::from_cells((0..=steps).map(|step| (nearest(end.x, step), nearest(end.y, step))))
}

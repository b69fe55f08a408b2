//! Boxes around listed cells.

use crate::cell_list::Cell;
use crate::geometry::bounds::Bounds;

/// Coordinates on one axis, or times, with both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Span<T = i64> {
    pub low: T,
    pub high: T,
}

impl Span {
    /// All that it covers on the way to a place `step` further.
    pub fn swept(self, step: i64) -> Self {
        Self { low: self.low + step.min(0), high: self.high + step.max(0) }
    }

    pub fn length(self) -> i64 {
        self.high - self.low + 1
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

impl<T: Ord> Span<T> {
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.low <= other.high) & (other.low <= self.high)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Area {
    pub x: Span,
    pub y: Span,
}

impl Area {
    /// With no cells, it is the cell (0, 0).
    pub fn around(cells: &[Cell]) -> Self {
        let of_cell = |&cell: &Cell| Self::default().shifted(cell);
        cells.iter().map(of_cell).reduce(Self::union).unwrap_or_default()
    }

    pub fn union(self, other: Self) -> Self {
        Self { x: self.x.union(other.x), y: self.y.union(other.y) }
    }

    pub fn shifted(self, (dx, dy): Cell) -> Self {
        let moved = |Span { low, high }, by| Span { low: low + by, high: high + by };
        Self { x: moved(self.x, dx), y: moved(self.y, dy) }
    }

    pub fn padded(self, margin: i64) -> Self {
        self.swept((margin, margin)).swept((-margin, -margin))
    }

    pub fn swept(self, (dx, dy): Cell) -> Self {
        Self { x: self.x.swept(dx), y: self.y.swept(dy) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x.overlaps(&other.x) & self.y.overlaps(&other.y)
    }

    /// The longer side.
    pub fn breadth(self) -> i64 {
        self.x.length().max(self.y.length())
    }

    /// The values that a·x + b·y takes in it.
    pub fn projected(self, (a, b): Cell) -> Span<i128> {
        let ends = |span: Span, factor: i64| {
            let [first, last] = [span.low, span.high].map(|at| i128::from(at) * i128::from(factor));
            Span { low: first.min(last), high: first.max(last) }
        };
        let (x, y) = (ends(self.x, a), ends(self.y, b));
        Span { low: x.low + y.low, high: x.high + y.high }
    }

    pub fn to_bounds(self) -> Bounds {
        Bounds::spanning([self.x.low, self.y.low, self.x.high, self.y.high].map(Into::into))
    }
}

//! Rectangles of any size.

use crate::number::{Coord, Count};

/// A rectangle of at least one cell, such as the smallest one around a pattern.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub(crate) x: Coord,
    pub(crate) y: Coord,
    pub(crate) width: Count,
    pub(crate) height: Count,
}

impl Bounds {
    /// The rectangle whose first and last cells are `(left, top)` and `(right, bottom)`.
    pub(crate) fn spanning([left, top, right, bottom]: [Coord; 4]) -> Self {
        let length = |first: &Coord, last: &Coord| Count((&last.0 - &first.0).magnitude() + 1u8);
        Self { width: length(&left, &right), height: length(&top, &bottom), x: left, y: top }
    }

    /// The leftmost column.
    pub fn x(&self) -> &Coord {
        &self.x
    }

    /// The top row.
    pub fn y(&self) -> &Coord {
        &self.y
    }

    /// The number of columns.
    pub fn width(&self) -> &Count {
        &self.width
    }

    /// The number of rows.
    pub fn height(&self) -> &Count {
        &self.height
    }

    /// The first column past the rectangle, and the first row below it.
    pub(crate) fn end(&self) -> (Coord, Coord) {
        (&self.x + &Coord::from(self.width.clone()), &self.y + &Coord::from(self.height.clone()))
    }

    pub(crate) fn contains(&self, inner: &Self) -> bool {
        let (end, inner_end) = (self.end(), inner.end());
        self.x <= inner.x && self.y <= inner.y && inner_end.0 <= end.0 && inner_end.1 <= end.1
    }
}

//! A pair of values, one for each axis.

use core::ops::{Add, Sub};

use num_bigint::BigInt;

use super::number::Coord;

/// A position, an offset or a size. x grows rightwards and y downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Point<T = Coord> {
    pub x: T,
    pub y: T,
}

impl<T> Point<T> {
    pub const fn new(x: T, y: T) -> Self {
        Self { x, y }
    }

    pub fn as_ref(&self) -> Point<&T> {
        Point::new(&self.x, &self.y)
    }

    #[inline]
    pub fn map<U>(self, mut f: impl FnMut(T) -> U) -> Point<U> {
        Point::new(f(self.x), f(self.y))
    }

    /// Combines the two values of each axis.
    #[inline]
    pub fn zip<U, V>(self, other: Point<U>, mut f: impl FnMut(T, U) -> V) -> Point<V> {
        Point::new(f(self.x, other.x), f(self.y, other.y))
    }
}

impl Point<bool> {
    pub fn both(self) -> bool {
        self.x && self.y
    }

    /// The number of a square's quarter, from whether it is in the east and in the south.
    pub fn to_quarter(self) -> usize {
        usize::from(self.x) + 2 * usize::from(self.y)
    }
}

impl Point<i64> {
    /// Where a square's quarter lies, in halves of its side. Quarters count in reading order.
    pub fn of_quarter(quarter: usize) -> Self {
        Self::new(quarter as i64 % 2, quarter as i64 / 2)
    }
}

impl Point {
    pub fn of(x: &Coord, y: &Coord) -> Self {
        Self::new(x.clone(), y.clone())
    }

    pub fn to_i64(&self) -> Option<Point<i64>> {
        Some(Point::new(self.x.to_i64()?, self.y.to_i64()?))
    }

    /// The bits that the larger coordinate takes, without its sign.
    pub fn bits(&self) -> u64 {
        self.x.0.bits().max(self.y.0.bits())
    }

    /// Which of four squares of `level` holds this cell, in the square that they make together.
    pub fn quarter_at(&self, level: u32) -> usize {
        self.as_ref().map(|at| at.0.bit(level.into())).to_quarter()
    }

    /// Where this cell lies within its square of `level`, which is below 32.
    pub fn within_square(&self, level: u32) -> Point<u32> {
        self.as_ref().map(|at| (0..level).map(|bit| u32::from(at.0.bit(bit.into())) << bit).sum())
    }

    /// This point, moved by whole squares of side 2^level.
    pub fn moved_by_squares(&self, squares: Point<i64>, level: u32) -> Self {
        self.as_ref().zip(squares, |at, count| Coord(&at.0 + (BigInt::from(count) << level)))
    }
}

impl From<(i64, i64)> for Point {
    fn from((x, y): (i64, i64)) -> Self {
        Self::new(x.into(), y.into())
    }
}

impl Add for &Point {
    type Output = Point;

    fn add(self, other: Self) -> Point {
        self.as_ref().zip(other.as_ref(), Add::add)
    }
}

impl Sub for &Point {
    type Output = Point;

    fn sub(self, other: Self) -> Point {
        self.as_ref().zip(other.as_ref(), Sub::sub)
    }
}

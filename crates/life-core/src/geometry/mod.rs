//! Numbers of any size, and the points, rectangles and boards that are made of them.

pub(crate) mod board;
pub(crate) mod bounds;
pub(crate) mod number;
pub(crate) mod orientation;
pub(crate) mod point;

//! Steppers that follow the definitions one cell at a time. Every engine is compared with them.

mod states;
mod table;
mod two_states;

pub use states::{Definition, is_on, weight};
pub use table::Table;
pub use two_states::{life, on_board, on_plane};

/// A place on the plane.
pub type Cell = (i64, i64);

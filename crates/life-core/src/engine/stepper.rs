//! The interface of the steppers for bounded boards.

use crate::geometry::board::Surface;
use crate::grid::Grid;
use crate::support::error::{Result, error};

/// Advances a bounded board.
///
/// A stepper keeps the cells in a form of its own between calls, so many short advances cost no
/// more than one long one. The trait is open, so that code over it can also run a stepper of your own.
pub trait Stepper {
    /// Replaces the cells with `grid`'s. Fails if its board is not the stepper's.
    fn load(&mut self, grid: &Grid) -> Result<()>;

    /// Advances by exactly this many generations.
    fn advance(&mut self, generations: u64);

    /// Copies the cells into `grid`. Fails if its board is not the stepper's.
    fn store(&self, grid: &mut Grid) -> Result<()>;
}

pub(super) fn check_same_board(surface: Surface, grid: &Grid) -> Result<()> {
    if grid.surface() == surface {
        return Ok(());
    }
    let (theirs, ours) = (grid.board(), crate::Board::from(surface));
    Err(error!(DoesNotFit, "the grid's board is {theirs}, and the stepper's is {ours}"))
}

//! The part that needs no `std`, and allocates nothing after `Life::new`.

use life_core::{Board, DenseStepper, Error, Grid, Rule, Stepper};

pub const WIDTH: u32 = 128;
pub const HEIGHT: u32 = 64;

/// Row by row, with the leftmost pixel in each byte's highest bit.
pub type Frame = [u8; (WIDTH * HEIGHT / 8) as usize];

pub struct Life {
    grid: Grid,
    stepper: DenseStepper,
}

impl Life {
    pub fn new(seed: u64) -> Result<Self, Error> {
        let mut grid = Grid::for_board(Board::torus(WIDTH, HEIGHT)?)?;
        grid.randomize(0.35, seed);
        Ok(Self { stepper: DenseStepper::new(&grid, Rule::LIFE)?, grid })
    }

    pub fn draw_next(&mut self, frame: &mut Frame) -> Result<(), Error> {
        self.stepper.advance(1);
        self.stepper.store(&mut self.grid)?;
        self.grid.read_bitmap(frame);
        Ok(())
    }
}

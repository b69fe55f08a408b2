//! The part that needs no `std`, no heap and no atomics.

use life_core::{BitmapStepper, Board, Error, Rule};

const WIDTH: u32 = 128;
const HEIGHT: u32 = 64;
const ROW_BYTES: usize = WIDTH as usize / 8;

/// Row by row, with the leftmost pixel in each byte's highest bit.
type Frame = [[u8; ROW_BYTES]; HEIGHT as usize];

/// Runs a random board, and sends every hundredth frame to `show`, as lines of text.
pub fn run(mut show: impl FnMut(&[u8])) -> Result<(), Error> {
    let mut stepper = BitmapStepper::new(Board::torus(WIDTH, HEIGHT)?, Rule::LIFE)?;
    let mut spare = [0; BitmapStepper::spare_bytes(WIDTH)];
    let mut frame = random_frame(1);
    for _ in 0..5 {
        for _ in 0..100 {
            stepper.step(frame.as_flattened_mut(), &mut spare)?;
        }
        draw(&frame, &mut show);
    }
    Ok(())
}

/// Marsaglia's xorshift, whose seed is not 0.
fn random_frame(mut seed: u32) -> Frame {
    let mut frame = [[0; _]; _];
    for byte in frame.as_flattened_mut() {
        seed ^= seed << 13;
        seed ^= seed >> 17;
        seed ^= seed << 5;
        *byte = seed as u8;
    }
    frame
}

/// A real display would take the frame as it is.
fn draw(frame: &Frame, show: &mut impl FnMut(&[u8])) {
    for row in frame {
        let mut line = [b'\n'; WIDTH as usize + 1];
        for x in 0..WIDTH as usize {
            line[x] = if row[x / 8] << (x % 8) >= 0x80 { b'#' } else { b'.' };
        }
        show(&line);
    }
    show(b"\n");
}

//! Steps a 128×64 torus in its one-bit frame buffer, as firmware would, and prints some frames.

mod firmware;

fn main() -> Result<(), life_core::Error> {
    firmware::run(|line| print!("{}", String::from_utf8_lossy(line)))
}

//! Steps a 128×64 torus and draws it into a one-bit frame buffer, as firmware would.

mod firmware;

fn main() -> Result<(), life_core::Error> {
    let (mut life, mut frame) = (firmware::Life::new(1)?, [0; _]);
    for _ in 0..500 {
        life.draw_next(&mut frame)?;
    }
    for row in frame.chunks(firmware::WIDTH as usize / 8) {
        let bits: String = row.iter().map(|byte| format!("{byte:08b}")).collect();
        println!("{}", bits.replace('0', ".").replace('1', "#"));
    }
    Ok(())
}

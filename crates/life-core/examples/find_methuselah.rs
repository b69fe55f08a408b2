//! Tries small random starts, and prints the longest-lived as RLE.

use life_core::analysis::identify;
use life_core::format::Format;
use life_core::{Count, Document, Error, Grid, Pattern};

fn main() -> Result<(), Error> {
    let mut grid = Grid::new(4, 4)?;
    let (mut longest, mut best) = (Count::default(), Document::default());
    for seed in 0..1000 {
        grid.randomize(0.4, seed);
        let start = Document::new(Pattern::from(&grid));
        if let Some(lifespan) = identify(&start)?.lifespan()
            && lifespan > longest
        {
            (longest, best) = (lifespan, start);
        }
    }
    best.add_comment(&format!("Settles at generation {longest}"));
    print!("{}", Format::Rle.to_text(&best)?);
    Ok(())
}

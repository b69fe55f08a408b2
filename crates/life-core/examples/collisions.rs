//! Lets two gliders meet in every way, head-on and from the side, and counts the outcomes.

use life_core::{Document, Orientation, Pattern, analysis};
use std::collections::BTreeMap;

fn main() -> Result<(), life_core::Error> {
    let glider: Pattern = "bo$2bo$3o!".parse()?;
    let mut outcomes = BTreeMap::<String, u32>::new();
    for (turn, x, y) in [(Orientation::Rotate180, 20, 20), (Orientation::FlipX, 40, 0)] {
        for (phase, lane) in (0..4).flat_map(|phase| (-9..=9).map(move |lane| (phase, lane))) {
            let start = &glider | glider.oriented(turn)?.advanced(phase)?.shifted(x, y + lane);
            let fate = analysis::identify(&Document::new(start))?;
            // Gliders that miss each other have settled from the start.
            if fate.lifespan() != Some(0.into()) {
                let objects = fate.census().map(|(code, count)| format!("{count} {code}"));
                *outcomes.entry(objects.collect::<Vec<_>>().join(", ")).or_default() += 1;
            }
        }
    }
    outcomes.iter().for_each(|(left, ways)| println!("{ways:3} ways leave [{left}]"));
    Ok(())
}

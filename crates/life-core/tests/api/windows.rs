//! Writing a pattern's rectangles and scaling it down, against lists of cells.

use std::collections::BTreeSet;

use crate::common::{config, parse};
use life_core::analysis::{Cause, changes};
use life_core::{Bounds, Grid, Pattern, Rule};
use proptest::prelude::*;

fn grids() -> impl Strategy<Value = Grid> {
    (1..90u32, 1..90u32, 0.0..1.0, any::<u64>()).prop_map(|(width, height, density, seed)| {
        let mut grid = Grid::new(width, height).unwrap();
        grid.randomize(density, seed);
        grid
    })
}

/// Held in a grid or in a tree.
fn patterns() -> impl Strategy<Value = Pattern> {
    (grids(), any::<bool>()).prop_map(|(grid, as_tree)| match Pattern::from(grid) {
        pattern if as_tree => Pattern::from_cells(pattern.to_cells().unwrap()).unwrap(),
        pattern => pattern,
    })
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_window_replaces_its_rectangle(mut pattern in patterns(), window in grids(), x in -150..99i64, y in -150..99i64) {
        let is_outside = |cell: &(i64, i64)| {
            !(x..x + i64::from(window.width())).contains(&cell.0) || !(y..y + i64::from(window.height())).contains(&cell.1)
        };
        let kept = pattern.to_cells().unwrap().into_iter().filter(is_outside);
        let expected: BTreeSet<_> = kept.chain(window.live_cells().map(|(i, j)| (x + i64::from(i), y + i64::from(j)))).collect();
        pattern.write_window(&x.into(), &y.into(), &window).unwrap();
        prop_assert_eq!(pattern, Pattern::from_cells(expected).unwrap());
    }

    #[test]
    fn an_overview_counts_every_cell(pattern in patterns(), margin in 0..70u64, most in 1..40u32) {
        let area = pattern.bounds().or(Bounds::new(0, 0, 1, 1)).unwrap().padded(&margin.into());
        let picture = pattern.overview(&area, most, most).unwrap();
        let scale = picture.scale().to_f64();
        let mut counts = vec![vec![0.0; picture.width() as usize]; picture.height() as usize];
        for (x, y) in pattern.to_cells().unwrap() {
            let dot = |at: i64, first: f64| ((at as f64 - first) / scale) as usize;
            counts[dot(y, area.y().to_f64())][dot(x, area.x().to_f64())] += 1.0;
        }
        let mut total = 0.0;
        for (y, row) in (0..).zip(counts) {
            for (x, count) in (0..).zip(row) {
                let found = f64::from(picture.density(x, y)) * scale * scale;
                prop_assert!(scale >= 16.0 || (found - count).abs() < 0.01);
                total += found;
            }
        }
        // A dot at the edge may be handed more than it can hold.
        let population = pattern.population().to_f64();
        prop_assert!(picture.width() <= most && total < population + 0.5 && (total > population - 0.5 || margin < scale as u64));
    }

    #[test]
    fn changes_are_the_difference_to_the_next_generation(grid in grids(), rule in "B3/S23|B2/S34H|B3/S2-i34q") {
        let (rule, mut next) = (rule.parse().unwrap(), grid.clone());
        changes(&grid, rule).unwrap().iter().for_each(|change| next.set(change.x, change.y, change.cause == Cause::Birth));
        let mut document = life_core::Document::from(grid);
        document.set_rule(rule);
        prop_assert_eq!(Pattern::from(next), crate::common::after(&document, 1));
    }
}

#[test]
fn changes_have_their_causes() {
    let grid = parse("x = 5, y = 3, rule = B3/S23:P5,3\n3obo$2o!").to_grid().unwrap();
    let found = changes(&grid, Rule::LIFE).unwrap();
    let found: Vec<_> =
        found.iter().map(|change| (change.x, change.y, change.neighbours, change.cause)).collect();
    assert_eq!(
        found,
        [
            (1, 0, 4, Cause::Overcrowding),
            (4, 0, 0, Cause::Loneliness),
            (1, 1, 4, Cause::Overcrowding),
            (2, 1, 3, Cause::Birth)
        ]
    );
}

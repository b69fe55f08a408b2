//! Stepping a bounded grid allocates nothing after set-up, which firmware relies on.

use life_core::{DenseStepper, Grid, Rule, Settings, SparseStepper, Stepper};

#[test]
fn steppers_allocate_nothing_after_set_up() {
    for (board, rule) in [("128x64", "Life"), ("T1500,1000", "HighLife"), ("K70*,30", "B3/S2-i34q")]
    {
        let rule: Rule = rule.parse().unwrap();
        let mut grid = Grid::for_board(board.parse().unwrap()).unwrap();
        grid.randomize(0.5, 1);
        let mut dense =
            DenseStepper::new_with(&grid, rule, &Settings::new().with_threads(1)).unwrap();
        let mut sparse = SparseStepper::new(&grid, rule).unwrap();
        for stepper in [&mut dense as &mut dyn Stepper, &mut sparse] {
            let counted = allocation_counter::measure(|| {
                stepper.load(&grid).unwrap();
                stepper.advance(5);
                stepper.store(&mut grid).unwrap();
            });
            assert_eq!(counted.count_total, 0, "{board}");
        }
    }
}

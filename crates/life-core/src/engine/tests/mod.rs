//! Every engine against a naive stepper.

mod bounded;
mod plane;

use alloc::{format, vec::Vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::rule::{Digits, Rule};

/// The same cases on every run. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` choose others.
fn config(cases: u32) -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1970);
    }
    config
}

/// The next stored state of a cell, from the definition: the background is made explicit, the
/// rule is applied, and the new background is taken away again.
fn naive_next(rule: &Rule, generation: u64, stored: impl Fn(i64, i64) -> bool) -> bool {
    let background = |generation: u64| rule.next(0) && (rule.next(511) || generation % 2 == 1);
    let around = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dx, dy)));
    let cells = around.fold(0, |cells, (dx, dy)| {
        cells << 1 | u16::from(stored(dx, dy) != background(generation))
    });
    rule.next(cells) != background(generation + 1)
}

fn rules() -> impl Strategy<Value = Rule> {
    let counting = |birth: u16, survival: u16| {
        format!("B{}/S{}", Digits(birth), Digits(survival)).parse().unwrap()
    };
    prop_oneof![
        3 => Just(Rule::LIFE),
        3 => (0..256u16, 0..512u16).prop_map(move |(birth, survival)| counting(birth << 1, survival)),
        1 => (0..512u16, 0..512u16).prop_map(move |(birth, survival)| counting(birth | 1, survival)),
        1 => prop::collection::vec(any::<bool>(), 512)
            .prop_map(|table: Vec<bool>| Rule::from_fn(|cells| table[usize::from(cells)])),
    ]
}

/// Shows that a run under emulation tests the path that it is meant to.
#[test]
fn the_widest_vector_path_is_chosen() {
    let best = crate::VectorPath::best();
    assert!(crate::VectorPath::available().all(|path| path.bits() <= best.bits()));
    if let Ok(expected) = std::env::var("LIFE_EXPECTED_PATH") {
        assert_eq!(expected.parse(), Ok(best));
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_list_of_cells_steps_like_the_naive_stepper(
        cells in prop::collection::btree_set((-9..9i64, -9..9i64), 0..100),
        rule in rules().prop_map(|rule| rule.phases()[0]),
    ) {
        let places = (-10..10).flat_map(|y| (-10..10).map(move |x| (x, y)));
        let lives = |&(x, y): &(i64, i64)| naive_next(&rule, 0, |dx, dy| cells.contains(&(x + dx, y + dy)));
        let stepped = crate::cell_list::step(&Vec::from_iter(cells.clone()), &rule);
        prop_assert_eq!(stepped, places.filter(lives).collect::<Vec<_>>());
    }
}

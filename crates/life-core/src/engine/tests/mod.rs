//! Every engine against a naive stepper.

mod backend;
mod bounded;
mod plane;
mod states;
mod threads;
mod vast;

use alloc::{format, vec::Vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::rule::{Digits, Rule, hensel};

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

/// Inverts the rule on those of the 102 classes of neighbourhoods whose bit is set.
fn changed_isotropically(rule: Rule, changes: u128) -> Rule {
    let least = |cells| hensel::images(cells).into_iter().min();
    let classes: Vec<_> =
        (0..512).map(Some).filter(|&cells| cells.and_then(least) == cells).collect();
    Rule::from_fn(|cells| {
        rule.next(cells) != (changes >> classes.binary_search(&least(cells)).unwrap() & 1 == 1)
    })
}

fn rules() -> impl Strategy<Value = Rule> {
    let counting = |birth: u16, survival: u16| {
        format!("B{}/S{}", Digits(birth), Digits(survival)).parse().unwrap()
    };
    prop_oneof![
        3 => Just(Rule::LIFE),
        3 => (0..256u16, 0..512u16).prop_map(move |(birth, survival)| counting(birth << 1, survival)),
        1 => (0..512u16, 0..512u16).prop_map(move |(birth, survival)| counting(birth | 1, survival)),
        2 => (any::<[u128; 2]>(), 0..512u16, 0..512u16, any::<bool>()).prop_map(
            // Either any isotropic rule, or a B/S rule with a few letters changed.
            move |([a, b], birth, survival, is_near)| {
                let changes = if is_near { a & b & a >> 7 & b >> 5 } else { a };
                changed_isotropically(counting(birth, survival), changes)
            }
        ),
        1 => prop::collection::vec(any::<bool>(), 512)
            .prop_map(|table: Vec<bool>| Rule::from_fn(|cells| table[usize::from(cells)])),
    ]
}

/// A class that the terms could not express would fall back to the slower diagram unnoticed.
#[test]
fn every_isotropic_class_has_terms() {
    let isa = crate::Settings::new().isa().unwrap();
    for class in 0..102 {
        let rule = changed_isotropically(Rule::LIFE, 1 << class);
        assert!(!crate::kernel::Kernel::new(rule, isa).is_diagram(), "{rule}");
    }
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

/// Every kernel with every kind of circuit. It is small enough to run unoptimised under emulation.
#[test]
fn each_vector_path_agrees_with_the_portable_one() {
    use crate::{Document, Engine, Grid, Settings, VectorPath};

    let diagram =
        format!("{}", Rule::from_fn(|cells| Rule::LIFE.next(cells) || cells == 0b011_000_000));
    let rules = [
        "B3/S23",
        "B36/S125",
        "B3/S2-i34q",
        &diagram,
        "345/2/5",
        "23-a/2c3/3",
        "R2,C0,M1,S7..12,B7..9,NM",
    ];
    for (rule, engine) in rules
        .iter()
        .flat_map(|rule| [Engine::Dense, Engine::Tiled, Engine::HashLife].map(|it| (rule, it)))
    {
        let mut grid = Grid::new(if engine == Engine::Dense { 150 } else { 30 }, 25).unwrap();
        grid.randomize(0.35, 1);
        let mut document =
            if engine == Engine::Dense { grid.into() } else { Document::new(grid.into()) };
        document.set_automaton(rule.parse().unwrap()).unwrap();
        let run = |path| {
            let mut universe = crate::start_with(
                &document,
                &Settings::new().with_engine(engine).with_vector_path(path),
            )?;
            universe.advance(13).and_then(|()| universe.try_states())
        };
        let expected = run(VectorPath::Portable);
        let is_refused = rule.starts_with('R') && engine == Engine::HashLife;
        assert_eq!(
            expected.as_ref().is_ok_and(|cells| !cells.occupied().is_empty()),
            !is_refused,
            "{rule} {engine}"
        );
        assert!(VectorPath::available().all(|path| run(path) == expected), "{rule} {engine}");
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
        let stepped = crate::cell_list::step(&Vec::from_iter(cells.clone()), &rule)?;
        prop_assert_eq!(stepped, places.filter(lives).collect::<Vec<_>>());
    }
}

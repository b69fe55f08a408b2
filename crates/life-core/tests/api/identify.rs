//! What patterns become.

use std::collections::HashMap;
use std::ops::ControlFlow;

use crate::common::{after, config, parse, table};
use life_core::analysis::{Fate, Identity, Limits, Soups, common_name, identify, identify_with};
use life_core::{Board, Count, Document, ErrorKind, Grid, Rule, Settings, builtin};
use proptest::prelude::*;

fn of(text: &str) -> Identity {
    identify(&parse(text)).unwrap()
}

fn plain(count: Option<Count>) -> u64 {
    count.unwrap().to_u64().unwrap()
}

#[test]
fn the_known_fates() {
    for row in table("fates.tsv") {
        let found = of(&row[1]);
        let shown = |count: Option<Count>| count.map_or("-".into(), |count| count.to_string());
        let actual = [
            found.fate().to_string(),
            shown(found.lifespan()),
            shown(found.final_population()),
            shown(found.period()),
            found.apgcode().unwrap_or("-").into(),
        ];
        assert_eq!(actual, row[2..], "{}", row[0]);
    }
}

#[test]
fn spaceships_have_their_displacement() {
    assert_eq!(of("bo$2bo$3o!").displacement(), Some((1.into(), 1.into())));
    assert_eq!(of("bo2bo$o$o3bo$4o!").displacement(), Some(((-2).into(), 0.into())));
    // Two that part are no spaceship, although nothing is left to happen.
    let parting = of("3o$o$bo5$9bo$10bo$8b3o!");
    assert_eq!((parting.fate(), plain(parting.lifespan())), (Fate::Stabilises, 0));
}

#[test]
fn parts_that_evolve_alone_count_separately() {
    for (text, census) in [
        ("2ob2o$2ob2o!", ("xs4_33", 2)),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", ("xp2_7", 4)),
        ("2o$2o$2b2o$2b2o!", ("xp2_318c", 1)),
        ("2o$o$3bo$2b2o!", ("xp2_318c", 1)),
        ("2o$o2bo$2b2o!", ("xs6_39c", 1)),
    ] {
        assert_eq!(of(text).census().collect::<Vec<_>>(), [census], "{text}");
    }
    let pulsar = identify(&builtin::find("pulsar").unwrap().document()).unwrap();
    let names = pulsar.census().map(|(code, count)| (common_name(code, Rule::LIFE), count));
    assert!(names.eq([(Some("pulsar"), 1)]));
}

#[test]
fn a_steady_population_is_not_taken_for_the_end() {
    // The glider flies for about 2,000 generations before it and the block destroy each other.
    let text = "bo$2bo$3o498$500b2o$500b2o!";
    let (found, document) = (of(text), parse(text));
    assert!(plain(found.lifespan()) > 1900);
    assert_eq!(found.final_population(), Some(after(&document, 5000).population()));
}

#[test]
fn a_proof_can_be_cancelled() {
    let (pentadecathlon, mut calls) = (builtin::find("pentadecathlon").unwrap().document(), 0);
    let mut run = |last: u32| {
        calls = 0;
        let found = identify_with(&pentadecathlon, Limits::new(), &Settings::new(), &mut |_| {
            calls += 1;
            if calls == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        (found.map(|found| found.fate()).map_err(|error| error.kind()), calls)
    };
    let (fate, total) = run(0);
    assert_eq!(fate, Ok(Fate::Oscillator));
    (1..=total)
        .step_by(7)
        .for_each(|last| assert_eq!(run(last), (Err(ErrorKind::Cancelled), last)));
}

#[test]
fn guns_and_puffers_grow() {
    let gun = builtin::find("gosper-gun").unwrap().rle();
    for text in [&gun, "6bo$4bob2o$4bobo$4bo$2bo$obo!"] {
        let found = of(text);
        assert_eq!((found.fate(), found.lifespan()), (Fate::Grows, None));
    }
}

#[test]
fn a_limit_gives_unknown_and_a_watcher_can_cancel() {
    let acorn = builtin::find("acorn").unwrap().document();
    let within = |limits, answer: ControlFlow<()>| {
        identify_with(&acorn, limits, &Settings::new(), &mut |_| answer).map(|found| found.fate())
    };
    for limits in [Limits::new().with_generations(5000), Limits::new().with_population(500)] {
        assert_eq!(within(limits, ControlFlow::Continue(())), Ok(Fate::Unknown));
    }
    let cancelled = within(Limits::new(), ControlFlow::Break(()));
    assert_eq!(cancelled.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_glider_circles_a_torus() {
    let found = of("x = 3, y = 3, rule = B3/S23:T10,15\nbo$2bo$3o!");
    assert_eq!((found.fate(), plain(found.period())), (Fate::Oscillator, 4 * 30));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_board_ends_where_a_list_of_its_states_says(
        (width, height) in (1..9u32, 1..9u32),
        edges in "[PTK]",
        rule in prop::sample::select(vec!["B3/S23", "B36/S23", "B3/S2-i34q", "B3678/S34678"]),
        seed: u64,
    ) {
        let board: Board = format!("{edges}{width},{height}").parse().unwrap();
        let mut grid = Grid::for_board(board).unwrap();
        grid.randomize(0.4, seed);
        let mut document = Document::from(grid);
        document.set_rule(rule.parse().unwrap());

        let (mut universe, mut seen) = (life_core::start(&document).unwrap(), HashMap::new());
        let (first, again) = (0u64..).find_map(|generation| {
            let first = seen.insert(universe.pattern().to_cells().unwrap(), generation);
            universe.advance(1).unwrap();
            Some((first?, generation))
        }).unwrap();
        let found = identify(&document).unwrap();
        prop_assert_eq!(plain(found.lifespan()), first);
        prop_assert_eq!(found.period().map_or(1, |period| plain(Some(period))), again - first);
    }

    #[test]
    fn a_lifespan_is_where_the_cells_begin_to_repeat(number in 0..1_000_000u64) {
        const LAP: u64 = 60;
        let document = Soups::new("lifespans").with_size(6, 6).soup(number).unwrap();
        let found = identify(&document).unwrap();
        let lifespan = plain(found.lifespan());
        prop_assert_eq!(found.final_population(), Some(after(&document, lifespan).population()));

        // Once settled, each cell is back a lap later, where it was or where a spaceship takes it.
        let repeats = |generation: u64| {
            let (now, later) = (after(&document, generation), after(&document, generation + LAP));
            let moves = [(0, 0), (15, 15), (15, -15), (30, 0), (0, 30)];
            now.population() == later.population()
                && now.to_cells().unwrap().iter().all(|&(x, y)| {
                    moves.iter().any(|(dx, dy)| later.get(x + dx, y + dy) || later.get(x - dx, y - dy))
                })
        };
        prop_assert!([0, 1, 7, 100_000].into_iter().all(|later| repeats(lifespan + later)));
        prop_assert!(lifespan == 0 || !repeats(lifespan - 1));
    }
}

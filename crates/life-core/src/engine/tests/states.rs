//! Every engine of every family against a naive stepper with states.

use core::ops::RangeInclusive;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{boxed::Box, format, string::String, vec::Vec};
use proptest::prelude::*;

use super::{config, naive_next, rules};
use crate::automaton::Family;
use crate::engine::dense::Tuning;
use crate::engine::patches::Patches;
use crate::engine::plane::Plane;
use crate::geometry::board::{Axis, Edges};
use crate::kernel::Isa;
use crate::*;

type Cells = BTreeMap<(i64, i64), u8>;

/// A rule as its definition gives it.
#[derive(Clone, Debug)]
enum Definition {
    Generations(Rule, u16),
    LongRange {
        shape: String,
        range: i64,
        states: u16,
        birth: [RangeInclusive<i64>; 2],
        survival: RangeInclusive<i64>,
    },
    Lookup(&'static str),
}

fn faded(state: u8, lives: bool, states: u16) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((u16::from(state) + 1) % states) as u8,
    }
}

fn weight(shape: &str, r: i64, (x, y): (i64, i64), is_odd: bool) -> i64 {
    let y = if is_odd && shape.ends_with('L') { -y } else { y };
    match shape {
        "L" => {
            (x.abs() <= if y < 0 { 2 * r + 1 + y } else { 2 * r - y } && (x, y) != (0, 0)).into()
        }
        _ if x.abs() > r => 0,
        "G" => (r + 1 - x.abs()) * (r + 1 - y.abs()),
        _ if shape.starts_with('W') => {
            let digit = i64::from_str_radix(
                &shape[(1 + (y + r) * (2 * r + 1) + x + r) as usize..][..1],
                16,
            )
            .unwrap();
            if digit < 8 { digit } else { 8 - digit }
        }
        _ if (x, y) == (0, 0) => 0,
        "N" => (x.abs() + y.abs() <= r).into(),
        "B" => ((x + y) % 2 != 0).into(),
        "X" => (x.abs() == y.abs()).into(),
        _ => 1,
    }
}

impl Definition {
    fn automaton(&self) -> Result<Automaton, Error> {
        match self {
            Self::Generations(rule, 2) => Ok((*rule).into()),
            Self::Generations(rule, states) => Ok(Automaton(Family::Generations(*rule, *states))),
            Self::LongRange { shape, range, states, birth, survival } => {
                let [a, b, s] = [&birth[0], &birth[1], survival]
                    .map(|sums| format!("{}-{}", sums.start(), sums.end()));
                format!("R{range},C{states},S{s},B{a},{b},N{shape}").parse()
            }
            Self::Lookup(name) => name.parse(),
        }
    }

    fn reach(&self) -> (i64, i64) {
        match self {
            Self::LongRange { shape, range, .. } => {
                (if shape == "L" { 2 * range } else { *range }, *range)
            }
            _ => (1, 1),
        }
    }

    fn offsets(&self) -> impl Iterator<Item = (i64, i64)> + Clone + use<> {
        let (across, down) = self.reach();
        (-down..=down).flat_map(move |dy| (-across..=across).map(move |dx| (dx, dy)))
    }

    fn next(
        &self,
        automaton: &Automaton,
        generation: u64,
        is_odd: bool,
        seen: &dyn Fn(i64, i64) -> u8,
    ) -> u8 {
        match (self, &automaton.0) {
            (Self::Generations(rule, states), _) => {
                faded(seen(0, 0), naive_next(rule, generation, |dx, dy| seen(dx, dy) == 1), *states)
            }
            (Self::LongRange { shape, range, states, birth, survival }, _) => {
                let lives = |is_alive: &dyn Fn(i64, i64) -> bool| {
                    let alive = self.offsets().filter(|&(dx, dy)| is_alive(dx, dy));
                    let sum: i64 = alive.map(|at| weight(shape, *range, at, is_odd)).sum();
                    if is_alive(0, 0) {
                        survival.contains(&sum)
                    } else {
                        birth.iter().any(|sums| sums.contains(&sum))
                    }
                };
                let background = |generation: u64| {
                    lives(&|_, _| false) && (generation % 2 == 1 || lives(&|_, _| true))
                };
                let lives = lives(&|dx, dy| (seen(dx, dy) == 1) != background(generation));
                faded(seen(0, 0), lives != background(generation + 1), *states)
            }
            (_, Family::Lookup(rule)) => {
                rule.next(&core::array::from_fn(|at| seen(at as i64 % 3 - 1, at as i64 / 3 - 1)))
            }
            _ => unreachable!(),
        }
    }

    fn step(&self, automaton: &Automaton, board: Board, cells: &Cells, generation: u64) -> Cells {
        let near =
            cells.keys().flat_map(|&(x, y)| self.offsets().map(move |(dx, dy)| (x + dx, y + dy)));
        let places: BTreeSet<_> = match board.surface() {
            Some(surface) => {
                let ((left, top), width) = (surface.origin(), i64::from(surface.width));
                (0..surface.area() as i64).map(|at| (left + at % width, top + at / width)).collect()
            }
            None => near.filter_map(|cell| place_on(board, cell)).collect(),
        };
        let next = |(x, y): (i64, i64)| {
            let seen = |dx, dy| {
                place_on(board, (x + dx, y + dy))
                    .and_then(|at| cells.get(&at).copied())
                    .unwrap_or(0)
            };
            ((x, y), self.next(automaton, generation, (x + y) % 2 != 0, &seen))
        };
        places.into_iter().map(next).filter(|&(_, state)| state != 0).collect()
    }
}

/// The cell of the board that is seen at a place.
fn place_on(board: Board, (x, y): (i64, i64)) -> Option<(i64, i64)> {
    let along = |at: i64, length: u32, wraps: bool| {
        let (length, first) = (i64::from(length), -i64::from(length / 2));
        Some(first + (at - first).rem_euclid(length)).filter(|&inside| wraps || inside == at)
    };
    match (board.surface(), board.strip()) {
        (Some(surface), _) if matches!(surface.edges, Edges::Dead | Edges::Torus) => along(
            x,
            surface.width,
            board.is_torus(),
        )
        .zip(along(y, surface.height, board.is_torus())),
        (Some(surface), _) => {
            let (left, top) = surface.origin();
            surface.wrap(x - left, y - top).map(|(x, y)| (left + i64::from(x), top + i64::from(y)))
        }
        (_, Some(strip)) if strip.along == Axis::X => {
            Some((x, along(y, strip.breadth, strip.wraps)?))
        }
        (_, Some(strip)) => Some((along(x, strip.breadth, strip.wraps)?, y)),
        _ => Some((x, y)),
    }
}

fn states_of(cells: &Cells) -> States {
    States::from_cells(cells.iter().map(|(&(x, y), &state)| (x, y, state))).unwrap()
}

fn generations() -> impl Strategy<Value = Definition> {
    let states =
        prop_oneof![3 => 2..8u16, 1 => prop::sample::select(&[9, 10, 17, 40, 129, 130, 256][..])];
    (rules(), states).prop_map(|(rule, states)| {
        Definition::Generations(if states > 2 { rule.phases()[0] } else { rule }, states)
    })
}

fn long_ranges() -> impl Strategy<Value = Definition> {
    let shapes = prop::sample::select(&["M", "M", "N", "B", "X", "L", "G", "W", "WL"][..]);
    let digits = prop::collection::vec(0..11u8, 49);
    (shapes, 1..4i64, prop::sample::select(&[2, 2, 3, 256][..]), any::<[u8; 6]>(), digits).prop_map(
        |(shape, range, states, shares, digits)| {
            let digits: String = digits[..(2 * range as usize + 1).pow(2)]
                .iter()
                .map(|digit| format!("{digit:x}"))
                .collect();
            let shape = shape.replace('W', &format!("W{digits}"));
            let places =
                (-2 * range..=2 * range).flat_map(|x| (-range..=range).map(move |y| (x, y)));
            let most: i64 = places.map(|at| weight(&shape, range, at, false).max(0)).sum();
            let sums = |nth: usize, least: i64| {
                let first = (most * i64::from(shares[nth]) / 700).max(least);
                first..=(first + most * i64::from(shares[nth + 1]) / 255).min(most)
            };
            let least = i64::from(states > 2);
            Definition::LongRange {
                birth: [sums(0, least), sums(2, 1)],
                survival: sums(4, 0),
                shape,
                range,
                states,
            }
        },
    )
}

fn lookups() -> impl Strategy<Value = Definition> {
    let names = &[
        "WireWorld",
        "LifeHistory",
        "B2/S34HSuper",
        "B36/S23Investigator",
        "JvN29",
        "Hutton32",
    ][..];
    prop::sample::select(names).prop_map(Definition::Lookup)
}

fn boards(kinds: usize) -> impl Strategy<Value = Board> {
    (0..kinds, 6..40u32, 6..24u32).prop_map(|(kind, w, h)| {
        let texts =
            ["P0,0", "P0,0", "Pw,h", "Tw,h", "T0,h", "Pw,0", "Kw*,h", "Tw+2,h", "Cw,h", "Sh"];
        texts[kind].replace('w', &format!("{w}")).replace('h', &format!("{h}")).parse().unwrap()
    })
}

/// Places, and the seeds of their states.
fn sprinkles(most: usize) -> impl Strategy<Value = Vec<((i64, i64), u16)>> {
    prop::collection::vec(((-9..9i64, -7..7i64), any::<u16>()), 0..most)
}

/// Every way to run a document.
fn universes(document: &Document) -> Vec<Box<dyn Universe>> {
    let mut all = Vec::from([start(document).unwrap()]);
    let (automaton, board) = (document.automaton(), document.board());
    if let Family::LongRange(_) | Family::Lookup(_) = automaton.0 {
        let tiny = |path| Patches::tiny(document, &Settings::new().with_vector_path(path)).unwrap();
        all.extend(VectorPath::available().map(|path| Box::new(tiny(path)) as _));
    } else if board == Board::INFINITE {
        for (isa, engine) in
            Isa::under_test().flat_map(|isa| [(isa, Engine::Tiled), (isa, Engine::HashLife)])
        {
            let settings = Settings::new().with_engine(engine);
            all.push(Box::new(
                Plane::with_isa(
                    isa,
                    automaton,
                    &settings,
                    document.states(),
                    document.generation(),
                )
                .unwrap(),
            ));
        }
    }
    all
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn every_family_agrees_with_the_naive_stepper(
        (definition, board) in prop_oneof![(generations(), boards(10)), (long_ranges(), boards(6)), (lookups(), boards(10))],
        start in sprinkles(200),
        mut generation in 0..2u64,
        turns in prop::collection::vec((0..7u64, sprinkles(3)), 1..4),
    ) {
        let automaton = definition.automaton()?;
        let on_board = |&((x, y), seed): &((i64, i64), u16)| {
            let state = if seed % 2 == 0 { 1 } else { seed / 2 % automaton.state_count() };
            Some(((x, y), state as u8)).filter(|_| super::super::universe::check_cell(x, y, board).is_ok())
        };
        let mut cells: Cells = start.iter().filter_map(on_board).collect();
        let mut document = Document::default();
        document.set_automaton(automaton.clone())?;
        document.set_board(board)?;
        document.set_states(states_of(&cells))?;
        document.set_generation(generation);
        let mut universes = universes(&document);
        for (count, edits) in turns {
            let edits: Vec<_> = edits.iter().filter_map(on_board).collect();
            cells.extend(edits.iter().copied());
            cells.retain(|_, state| *state != 0);
            for _ in 0..count {
                (cells, generation) = (definition.step(&automaton, board, &cells, generation), generation + 1);
            }
            let expected = states_of(&cells);
            for (number, universe) in universes.iter_mut().enumerate() {
                edits.iter().try_for_each(|&((x, y), state)| universe.set_state(x, y, state))?;
                universe.advance(count)?;
                prop_assert_eq!(universe.population(), cells.len() as u64, "{} {}", number, automaton);
                prop_assert_eq!(&universe.try_states()?, &expected, "{} {}", number, automaton);
                prop_assert!(cells.iter().take(20).all(|(&(x, y), &state)| universe.state(x, y) == state));
            }
        }
    }
}

fn random(board: Board, automaton: &Automaton, (side, seed): (u32, u64)) -> Document {
    let mut grid = Grid::new(side, side).unwrap();
    grid.randomize(0.4, seed);
    let mut document = Document::from(grid);
    document.set_board(board).unwrap();
    document.set_automaton(automaton.clone()).unwrap();
    document
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn any_cut_of_a_dense_board_fades_like_the_naive_stepper(
        (rule, states) in (rules().prop_map(|rule| rule.phases()[0]), 3..12u16),
        (width, height, wraps, seed) in (prop_oneof![20..70u32, 127..130u32], 20..50u32, any::<bool>(), any::<u64>()),
        (depth, turn, count) in (1..6usize, 1..12usize, 1..14u64),
    ) {
        let board = if wraps { Board::torus(width, height) } else { Board::bounded(width, height) }?;
        let (definition, mut grid) = (Definition::Generations(rule, states), Grid::for_board(board)?);
        grid.randomize(0.4, seed);
        let ((left, top), automaton) = (grid.surface().origin(), definition.automaton()?);
        let start: Cells = Pattern::from(&grid).to_cells()?.into_iter().map(|cell| (cell, 1)).collect();
        let expected = (0..count).fold(start, |cells, _| definition.step(&automaton, board, &cells, 0));
        for (isa, slabs) in Isa::under_test().flat_map(|isa| [(isa, 1), (isa, 3)]) {
            let tuning = Tuning { slabs, depth, turn, worth_waking: 0 };
            let mut dense = DenseStepper::tuned(grid.surface(), (rule, states), isa, tuning, u64::MAX)?;
            dense.load(&grid)?;
            dense.advance(count);
            prop_assert_eq!(dense.population(), expected.len() as u64);
            prop_assert!(expected.iter().all(|(&(x, y), &state)| dense.get((x - left) as u32, (y - top) as u32) == state));
        }
    }

    /// Long enough for tiles and patches to sleep, for `auto` to switch, and for cycles to be skipped.
    #[test]
    fn long_runs_with_states_agree(
        name in prop::sample::select(&["345/2/4", "23/3/5", "/2/3", "LifeHistory", "R2,C3,S5-9,B7-9"][..]),
        board in prop::sample::select(&["P0,0", "T24,20", "P0,20"][..]),
        (seed, count) in (any::<u64>(), 0..1500u64),
    ) {
        let document = random(board.parse()?, &name.parse()?, (16, seed));
        let count = if board == "P0,0" { count / 8 } else { count };
        let mut singly = start(&document)?;
        for _ in 0..count {
            let (cells, generation) = (singly.try_states()?, singly.generation());
            if board == "T24,20" {
                // A fresh start knows of no cycle.
                singly.reset_states(&cells, &generation)?;
            }
            singly.advance(1)?;
        }
        let expected = singly.try_states()?;
        for mut universe in universes(&document) {
            universe.advance(count)?;
            prop_assert_eq!(&universe.try_states()?, &expected, "{}", universe.engine());
        }
    }
}

#[test]
fn threads_and_wide_sums_change_nothing() {
    let board = Board::torus(600, 300).unwrap();
    // Packed cells, and sums of 8, 16 and 32 bits. Each square is also spelled out, which takes the taps' way.
    for (range, rest) in [
        (5, "C2,S33-57,B34-45"),
        (31, "C2,S800-1600,B900-1000,1580-1590"),
        (5, "C3,S33-57,B34-45"),
        (10, "C3,S100-211,B123-170"),
        (130, "C2,S10000-26000,B9000-12000"),
    ] {
        let after = |rule: &Automaton, threads| {
            let mut universe =
                start_with(&random(board, rule, (300, 1)), &Settings::new().with_threads(threads))
                    .unwrap();
            universe.advance(2).unwrap();
            universe.try_states().unwrap()
        };
        let square: Automaton = format!("R{range},{rest}").parse().unwrap();
        let Family::LongRange(rule) = &square.0 else { unreachable!() };
        let mut spelled = (**rule).clone();
        spelled.neighbourhood.reach.y += 1;
        let margin = || core::iter::repeat_n(0, 2 * range + 1);
        spelled.neighbourhood.weights =
            margin().chain(spelled.neighbourhood.weights).chain(margin()).collect();
        let expected = after(&Automaton(Family::LongRange(spelled.into())), 1);
        assert!(
            !expected.occupied().is_empty()
                && [1, 3].map(|threads| after(&square, threads))
                    == [0; 2].map(|_| expected.clone())
        );
    }
}

#[test]
fn cycles_are_skipped_under_every_family() {
    let far: Count = "1e30".parse().unwrap();
    for (text, moved) in [
        ("x = 2, y = 2, rule = /2/3:T10,10\n2A$2B!", 0),
        ("x = 2, y = 2, rule = /2/3:T10,0\n2A$2B!", 1),
        ("x = 2, y = 2, rule = /2/3\n2A$2B!", 1),
        ("x = 3, y = 3, rule = WireWorld:P9,9\n.A$B.C$.C!", 0),
        ("x = 3, y = 3, rule = WireWorld\n.A$B.C$.C!", 0),
        ("x = 3, y = 1, rule = R1,C2,S2-3,B3\n3o!", 0),
    ] {
        let mut document =
            format::parse_with(text.as_bytes(), &format::ReadOptions::new().with_states())
                .unwrap()
                .document;
        let expected = document.states().shifted(0, -Coord::from(&far * moved));
        document.advance(&far).unwrap();
        assert_eq!(*document.states(), expected, "{text}");
    }
}

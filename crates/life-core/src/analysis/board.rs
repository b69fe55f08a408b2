//! Runs a bounded board until the whole of it repeats.

use alloc::{string::String, vec, vec::Vec};

use super::ash::{REACH, Sieve};
use super::orbit::Effort;
use super::{Poll, Watch, report};
use crate::board::Edges;
use crate::cell_list::Cell;
use crate::engine::{DenseStepper, Settings, Stepper};
use crate::error::Result;
use crate::grid::Grid;
use crate::rule::Rule;

/// Generations between fingerprints.
const SAMPLE: u64 = 12;
/// The census's name for what does not repeat away from its board's edges.
const ON_EDGE: &str = "zz_EDGE";

pub(super) struct Cycle {
    /// The first generation that comes back, and its cells.
    pub lifespan: u64,
    pub cells: Grid,
    pub period: u64,
}

struct Replay<'a, 'w> {
    stepper: DenseStepper,
    watch: &'a mut (dyn FnMut(u64) -> core::ops::ControlFlow<()> + 'w),
    generation: u64,
}

impl Replay<'_, '_> {
    fn after(&mut self, grid: &Grid, mut generations: u64) -> Result<Grid> {
        self.stepper.load(grid)?;
        while generations > 0 {
            let count = generations.min((1 << 29) / grid.surface().area() + 1);
            self.stepper.advance(count);
            generations -= count;
            report(self.watch, self.generation)?;
        }
        let mut later = grid.clone();
        self.stepper.store(&mut later).map(|()| later)
    }
}

pub(super) fn find_cycle(
    start: &Grid,
    rule: Rule,
    limit: u64,
    settings: &Settings,
    watch: Watch<'_>,
) -> Result<Option<Cycle>> {
    let stepper = DenseStepper::new_with(start, rule, settings)?;
    let mut replay = Replay { stepper, watch, generation: 0 };
    // Brent's method. A matching fingerprint is confirmed against the marked cells.
    let (mut marked, mut marked_at, mut fingerprint) =
        (start.clone(), 0, replay.stepper.fingerprint());
    let mut now = start.clone();
    loop {
        if replay.generation >= limit {
            return Ok(None);
        }
        replay.stepper.advance(SAMPLE);
        replay.generation += SAMPLE;
        report(replay.watch, replay.generation)?;
        let latest = replay.stepper.fingerprint();
        if latest == fingerprint && replay.stepper.store(&mut now).is_ok() && now == marked {
            break;
        }
        if replay.generation > marked_at + marked_at / 2 {
            replay.stepper.store(&mut marked)?;
            (marked_at, fingerprint) = (replay.generation, latest);
        }
    }

    let mut period = replay.generation - marked_at;
    let (mut unfactored, mut prime) = (period, 2);
    while unfactored > 1 {
        if !unfactored.is_multiple_of(prime) {
            prime += 1;
            continue;
        }
        unfactored /= prime;
        if replay.after(&marked, period / prime)? == marked {
            period /= prime;
        }
    }

    // Two copies a period apart first meet at the lifespan, and stay together after it.
    let (mut behind, mut ahead) = (start.clone(), replay.after(start, period)?);
    if behind == ahead {
        return Ok(Some(Cycle { lifespan: 0, cells: behind, period }));
    }
    let mut apart_at = 0;
    for stride in (0..=marked_at.ilog2()).rev().map(|bit| 1 << bit) {
        let later = (replay.after(&behind, stride)?, replay.after(&ahead, stride)?);
        if later.0 != later.1 {
            ((behind, ahead), apart_at) = (later, apart_at + stride);
        }
    }
    Ok(Some(Cycle { lifespan: apart_at + 1, cells: replay.after(&behind, 1)?, period }))
}

/// The apgcodes of the objects on a settled board.
pub(super) fn objects(cycle: &Cycle, sieve: &mut Sieve, poll: Poll<'_>) -> Vec<String> {
    let mut name = |mut cells: Vec<Cell>| {
        let effort = Effort {
            longest_period: cycle.period.clamp(SAMPLE, 1000),
            budget: 1_000_000,
            poll: &mut *poll,
        };
        sieve
            .settle(&mut cells, effort, false)
            .map(|pieces| sieve.objects(&pieces).map(String::from).collect::<Vec<_>>())
    };
    let mut objects = Vec::new();
    // What has no name by itself may be half of an object whose halves lie apart in this phase.
    let mut unnamed = cycle.cells.clone();
    for (radius, is_last) in [(REACH, false), (3 * REACH, true)] {
        for cluster in clusters(unnamed.clone(), radius) {
            let Some(codes) = name(cluster.iter().map(|&(_, unrolled)| unrolled).collect())
                .or(is_last.then(|| vec![ON_EDGE.into()]))
            else {
                continue;
            };
            objects.extend(codes);
            cluster.into_iter().for_each(|((x, y), _)| unnamed.set(x, y, false));
        }
    }
    objects
}

/// Groups of cells within `radius` of each other: each on the board, and with a torus unrolled.
fn clusters(mut grid: Grid, radius: i64) -> Vec<Vec<((u32, u32), Cell)>> {
    let (width, height) = (i64::from(grid.width()), i64::from(grid.height()));
    let wraps = grid.surface().edges == Edges::Torus;
    let mut clusters = Vec::new();
    for first in grid.live_cells().collect::<Vec<_>>() {
        let mut cluster = Vec::new();
        let mut take = |(x, y): Cell, cluster: &mut Vec<_>| {
            let place = if wraps {
                (x.rem_euclid(width) as u32, y.rem_euclid(height) as u32)
            } else {
                (x as u32, y as u32)
            };
            if grid.get(place.0, place.1) {
                grid.set(place.0, place.1, false);
                cluster.push((place, (x, y)));
            }
        };
        take((first.0.into(), first.1.into()), &mut cluster);
        let mut done = 0;
        while let Some(&(_, (x, y))) = cluster.get(done) {
            (-radius..=radius).for_each(|dy| {
                (-radius..=radius).for_each(|dx| take((x + dx, y + dy), &mut cluster))
            });
            done += 1;
        }
        clusters.extend((done > 0).then_some(cluster));
    }
    clusters
}

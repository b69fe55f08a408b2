//! Runs a bounded board until the whole of it repeats.

use alloc::{string::String, vec::Vec};

use super::ash::{Attempt, Prover, REACH};
use super::{Poll, Watch, report};
use crate::cell_list::Cell;
use crate::cell_list::orbit::Effort;
use crate::engine::{DenseStepper, Settings, Stepper};
use crate::geometry::board::Edges;
use crate::grid::Grid;
use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::memory::{self, TryVec};

/// Generations between fingerprints.
const SAMPLE: u64 = 12;
/// The census's name for what is not seen to repeat alone, away from its board's edges.
const ON_EDGE: &str = "zz_EDGE";
/// The cells times generations between two reports.
const CELLS_PER_REPORT: u64 = 1 << 29;
/// The effort that one cluster of a settled board gets: its longest period, and its budget.
const LONGEST_NAMED_PERIOD: u64 = 1000;
const CLUSTER_BUDGET: u64 = 1_000_000;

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
            let count = generations.min(CELLS_PER_REPORT / grid.surface().area() + 1);
            self.stepper.advance(count);
            generations -= count;
            report(self.watch, self.generation)?;
        }
        let mut later = grid.try_clone()?;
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
        (start.try_clone()?, 0, replay.stepper.fingerprint());
    let mut now = start.try_clone()?;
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

    // The cells came back after a multiple of their period. Each prime that it can spare is taken out.
    drop(now);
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

    drop(marked);

    // Two copies a period apart first meet at the lifespan, and stay together after it.
    let (mut behind, mut ahead) = (start.try_clone()?, replay.after(start, period)?);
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
pub(super) fn objects(cycle: &Cycle, prover: &mut Prover, poll: Poll<'_>) -> Result<Vec<String>> {
    let mut objects = Vec::new();
    // What has no name by itself may be half of an object whose halves lie apart in this phase.
    let mut unnamed = cycle.cells.try_clone()?;
    for (radius, is_last) in [(REACH, false), (3 * REACH, true)] {
        let mut unvisited = unnamed.try_clone()?;
        for first in memory::collect(unvisited.live_cells())? {
            let cluster = take_cluster(&mut unvisited, first, radius)?;
            if cluster.is_empty() {
                continue;
            }
            let mut cells = memory::collect(cluster.iter().map(|&(_, unrolled)| unrolled))?;
            let longest_period = cycle.period.clamp(SAMPLE, LONGEST_NAMED_PERIOD);
            let effort = Effort { longest_period, budget: CLUSTER_BUDGET, poll: &mut *poll };
            match prover.prove(&mut cells, effort, Attempt::Quick)? {
                Some(pieces) => objects.try_extend(prover.objects(&pieces).map(String::from))?,
                None if is_last => objects.try_push(ON_EDGE.into())?,
                None => continue,
            }
            cluster.into_iter().for_each(|((x, y), _)| unnamed.set(x, y, false));
        }
    }
    Ok(objects)
}

/// Removes the cells that are linked to `first` by steps of up to `radius`, and returns each as it
/// lies on the board and with a torus unrolled.
fn take_cluster(
    grid: &mut Grid,
    first: (u32, u32),
    radius: i64,
) -> Result<Vec<((u32, u32), Cell)>> {
    let (width, height) = (i64::from(grid.width()), i64::from(grid.height()));
    let wraps = grid.surface().edges == Edges::Torus;
    let mut take = |(x, y): Cell, cluster: &mut Vec<_>| {
        let place = if wraps {
            (x.rem_euclid(width) as u32, y.rem_euclid(height) as u32)
        } else {
            (x as u32, y as u32)
        };
        if !grid.get(place.0, place.1) {
            return Ok(());
        }
        grid.set(place.0, place.1, false);
        cluster.try_push((place, (x, y)))
    };
    let (mut cluster, mut done) = (Vec::new(), 0);
    take((first.0.into(), first.1.into()), &mut cluster)?;
    while let Some(&(_, (x, y))) = cluster.get(done) {
        for dy in -radius..=radius {
            (-radius..=radius).try_for_each(|dx| take((x + dx, y + dy), &mut cluster))?;
        }
        done += 1;
    }
    Ok(cluster)
}

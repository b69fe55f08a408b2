//! Chooses the cells that a picture shows, where the whole pattern would make a poor one: a gun
//! whose stream never ends, or ash that a few far spaceships would shrink to a smudge.

use std::collections::HashMap;
use std::hash::BuildHasher;

use life_core::{Bounds, Coord, Count, Document, Operation, Pattern, Rule};

use crate::Watch;
use crate::error::Result;
use crate::frames::{Extent, Frames, cancelled};

/// A gun's picture has room for its stream: half of the gun's longer side, within these limits.
const STREAM_ROOM: (u64, u64) = (12, 64);
/// The most generations, and generations times live cells, in which a gun's loop is looked for.
const LOOP_GENERATIONS: u64 = 6000;
const LOOP_WORK: u64 = 20_000_000;
/// A gun has to add cells over this many periods.
const PERIODS_TESTED: u64 = 4;

/// Spaceships are left out only if the whole is longer than this, and twice as long as the rest.
const LONGEST_WHOLE: u64 = 128;
/// They are also left out only if they have at most half of the cells, or are no more than this many.
/// Otherwise they are what there is to see, as a gun's stream is.
const FEW_SHIPS: u64 = 8;
/// The most live cells, over all frames, that are split into objects.
const MOST_CELLS_SPLIT: u64 = 500_000;
/// A spaceship is recognised if it has at most this many cells, and its period divides the second number.
const LARGEST_SHIP: u64 = 200;
const SHIP_PERIODS: u64 = 420;
/// Those generations are run in strides of this many, so that an explosion is given up early.
const SHIP_STRIDE: u64 = 30;

fn longer_side(area: &Bounds) -> &Count {
    area.width().max(area.height())
}

fn union(a: Option<Bounds>, b: Option<Bounds>) -> Option<Bounds> {
    a.into_iter().chain(b).reduce(|a, b| a.union(&b))
}

/// A window on a gun, in which all repeats.
pub struct GunLoop {
    /// The gun once its stream has reached the window's edge.
    pub start: Document,
    pub period: u64,
    pub window: Bounds,
}

/// Runs a pattern on the plane until the area around its start repeats. It is a gun if the cells of
/// that area alone keep it repeating, and send more and more cells out.
pub fn gun_loop(
    frames: &Frames,
    chosen: Option<&Bounds>,
    watch: Watch<'_>,
) -> Result<Option<GunLoop>> {
    let mut start = frames.start.clone();
    let Some((gun, rule)) = start.pattern().bounds().zip(frames.plain_rule()) else {
        return Ok(None);
    };
    let room = longer_side(&gun)
        .to_u64()
        .map_or(u64::MAX, |side| side / 2)
        .clamp(STREAM_ROOM.0, STREAM_ROOM.1);
    let area = gun.padded(&room.into());
    let area = chosen.map_or(area.clone(), |chosen| area.union(chosen));

    let mut universe = life_core::start_with(&start, &frames.settings)?;
    let (mut seen, mut shown, mut work) = (HashMap::new(), Vec::new(), Count::default());
    for generation in 0..LOOP_GENERATIONS {
        watch(0.0).continue_value().ok_or_else(cancelled)?;
        work += universe.population();
        if work > LOOP_WORK {
            break;
        }
        let cells = universe.try_pattern()?.cropped(&area)?;
        if let Some(first) = seen.insert(seen.hasher().hash_one(&cells), generation) {
            let period = generation - first;
            let later = cells.advanced_under(rule, PERIODS_TESTED * period)?;
            let latest = later.advanced_under(rule, PERIODS_TESTED * period)?;
            let is_gun =
                latest.cropped(&area)? == cells && latest.population() > later.population();
            let all = shown.drain(first as usize..).fold(None, union).filter(|_| is_gun);
            let Some(window) = all.and_then(|all| all.padded(&1.into()).intersection(&area)) else {
                break;
            };
            start.advance(first)?;
            return Ok(Some(GunLoop { start, period, window }));
        }
        shown.push(cells.bounds());
        universe.advance(1)?;
    }
    Ok(None)
}

/// A window without the spaceships that have escaped.
pub struct Ash {
    pub window: Bounds,
    /// The spaceships that the last frame leaves out, and the live cells.
    pub ships: u64,
    pub cells: Count,
}

/// `None` if the whole is as good a window.
pub fn ash(
    frames: &Frames,
    Extent { window: whole, cells }: &Extent,
    watch: Watch<'_>,
) -> Result<Option<Ash>> {
    if *longer_side(whole) <= LONGEST_WHOLE || frames.travel != (0, 0) || *cells > MOST_CELLS_SPLIT
    {
        return Ok(None);
    }
    let Some(rule) = frames.plain_rule() else { return Ok(None) };
    let mut ships = Ships { rule, travels: HashMap::new() };
    let (mut kept, mut last) = (None, (Pattern::new(), Vec::new()));
    frames.each(watch, |frame| {
        let (rest, escaped) = ships.split(frame.cells.occupied())?;
        (kept, last) = (union(kept.take(), rest), (frame.cells.occupied().clone(), escaped));
        Ok(())
    })?;
    let Some(window) = kept.map(|kept| kept.padded(&1.into())) else { return Ok(None) };
    let (pattern, escaped) = last;
    let ships = escaped.iter().filter(|ship| !window.contains(ship)).count() as u64;
    let cells = pattern.combine(&pattern.cropped(&window)?, Operation::Difference)?.population();
    let is_better = *longer_side(whole) > longer_side(&window) * 2
        && ships > 0
        && (ships <= FEW_SHIPS || &cells * 2 <= pattern.population());
    Ok(is_better.then_some(Ash { window, ships, cells }))
}

struct Ships {
    rule: Rule,
    /// By shape, how far it moves in [`SHIP_PERIODS`] generations if it is a spaceship.
    travels: HashMap<Pattern, Option<(Coord, Coord)>>,
}

impl Ships {
    fn travel(&mut self, object: &Pattern) -> Result<Option<(Coord, Coord)>> {
        if object.population() > LARGEST_SHIP {
            return Ok(None);
        }
        let shape = object.at_origin();
        if let Some(known) = self.travels.get(&shape) {
            return Ok(known.clone());
        }
        let mut later = shape.clone();
        for _ in 0..SHIP_PERIODS / SHIP_STRIDE {
            if later.population() <= 2 * LARGEST_SHIP {
                later = later.advanced_under(self.rule, SHIP_STRIDE)?;
            }
        }
        let moved = later.bounds().filter(|_| later != shape && later.at_origin() == shape);
        let travel = moved.map(|moved| (moved.x().clone(), moved.y().clone()));
        Ok(self.travels.entry(shape).or_insert(travel).clone())
    }

    /// The bounds of all that stays, and those of each spaceship that is outside it and moves away.
    fn split(&mut self, pattern: &Pattern) -> Result<(Option<Bounds>, Vec<Bounds>)> {
        let (mut rest, mut ships) = (None, Vec::new());
        for object in pattern.components(2)? {
            let object = object?;
            match self.travel(&object)?.zip(object.bounds()) {
                Some(((dx, dy), now)) => ships.push((now.translated(&dx, &dy), now)),
                None => rest = union(rest, object.bounds()),
            }
        }
        let Some(core) = rest.clone() else { return Ok((pattern.bounds(), Vec::new())) };
        let mut escaped = Vec::new();
        for (later, now) in ships {
            if !core.contains(&now) && core.union(&later).contains(&core.union(&now)) {
                escaped.push(now);
            } else {
                rest = union(rest, Some(now));
            }
        }
        Ok((rest, escaped))
    }
}

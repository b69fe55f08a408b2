//! Chooses the generations that a picture shows, where the user has not.

use life_core::analysis::{Identity, Limits, identify_with};
use life_core::{Board, Count, Document, ErrorKind, Settings};

use crate::Watch;
use crate::error::{Error, Result};
use crate::frames::Frames;
use crate::framing::{self, GunLoop};
use crate::picture::{Format, Picture};

pub const MOST_FRAMES: u64 = 10_000;
/// A GIF of a pattern that has no loop has this many frames.
const DEFAULT_FRAMES: u64 = 100;
/// A longer loop is not looked for. Finding one may take ten of its periods.
const LONGEST_LOOP: u64 = 2000;
const LOOP_SEARCH: u64 = 10 * LONGEST_LOOP;
/// A plot covers this many generations, unless the pattern settles within the second number.
const DEFAULT_PLOT: u64 = 1000;
const SETTLING_SEARCH: u64 = 200_000;
/// A plot goes on past the pattern's end by a tenth, and by this many generations.
const PLOT_TAIL: u64 = 30;
/// The most samples that are taken for a plot of over [`MOST_FRAMES`] generations.
const LONG_PLOT_SAMPLES: u64 = 2048;
/// So that a search stays within about a second: the most cells times generations on a bounded
/// board, and the largest population on the plane.
const SEARCH_CELLS: u64 = 50_000_000_000;
const SEARCH_POPULATION: u64 = 100_000;
/// On a board of more cells than this, the search takes the pattern to be on the plane.
const VAST_BOARD: u64 = 1 << 26;

pub fn frames(
    picture: &Picture,
    mut start: Document,
    settings: &Settings,
    watch: Watch<'_>,
) -> Result<Frames> {
    advance(&mut start, &picture.first, settings, watch)?;
    let stride = picture.stride.clone().unwrap_or(1.into());
    let mut frames = Frames {
        start,
        settings: settings.clone(),
        count: 1,
        stride,
        travel: (0, 0),
        gun_window: None,
    };
    let span = match &picture.last {
        Some(last) => last.checked_sub(&picture.first).unwrap_or_default(),
        None if picture.is_plot => {
            let found = identity(&frames, SETTLING_SEARCH, watch)?;
            let lifespan = found.and_then(|found| found.lifespan()?.to_u64());
            lifespan.map_or(DEFAULT_PLOT, |lifespan| lifespan + lifespan / 10 + PLOT_TAIL).into()
        }
        None if picture.format == Format::Gif => return one_loop(picture, frames, watch),
        None => return Ok(frames),
    };
    if picture.is_plot && picture.stride.is_none() {
        frames.stride = plot_stride(&span);
    }
    let steps = span.checked_div(&frames.stride).and_then(|steps| steps.to_u64());
    frames.count = steps.filter(|&steps| steps <= MOST_FRAMES).ok_or(Error::TooManyFrames)? + 1;
    Ok(frames)
}

fn advance(
    document: &mut Document,
    generations: &Count,
    settings: &Settings,
    watch: Watch<'_>,
) -> Result {
    if generations.is_zero() {
        return Ok(());
    }
    let (mut universe, total) =
        (life_core::start_taking(document, settings)?, generations.to_f64());
    universe.advance_with(generations, &mut |progress| watch(progress.done().to_f64() / total))?;
    document.set_generation(universe.generation());
    Ok(document.set_states(universe.into_states())?)
}

/// A power of two, in which HashLife is quickest.
fn plot_stride(span: &Count) -> Count {
    let most = if *span <= MOST_FRAMES { MOST_FRAMES } else { LONG_PLOT_SAMPLES };
    let mut stride = Count::from(1);
    while span.checked_div(&stride).is_some_and(|steps| steps > most) {
        stride = &stride + &stride;
    }
    stride
}

/// What the first frame becomes, if that can be found out quickly.
fn identity(frames: &Frames, generations: u64, watch: Watch<'_>) -> Result<Option<Identity>> {
    let (width, height) = frames.start.board().size().unwrap_or_default();
    let (area, mut start) = (u64::from(width) * u64::from(height), frames.start.clone());
    let is_vast = area > VAST_BOARD && start.set_board(Board::INFINITE).is_ok();
    let affordable = if is_vast { u64::MAX } else { SEARCH_CELLS / (area + 1) };
    // Under other rules, a generation costs more, and no periodic part is set aside.
    let generations =
        if frames.start.automaton().as_rule().is_some() { generations } else { generations / 20 };
    let limits = Limits::new()
        .with_generations(generations.min(affordable))
        .with_population(SEARCH_POPULATION);
    match identify_with(&start, limits, &frames.settings, &mut |_| watch(0.0)) {
        Err(error) if error.kind() == ErrorKind::Cancelled => Err(error.into()),
        // The view of a board does not follow a spaceship.
        Ok(found) if is_vast && found.displacement().is_some_and(|(x, y)| x != 0 || y != 0) => {
            Ok(None)
        }
        found => Ok(found.ok()),
    }
}

/// As many frames as bring an oscillator, a spaceship or a gun back, so that the animation has no seam.
fn one_loop(picture: &Picture, mut frames: Frames, watch: Watch<'_>) -> Result<Frames> {
    frames.count = DEFAULT_FRAMES;
    let Some(stride) = frames.stride.to_u64().filter(|&stride| stride <= u32::MAX.into()) else {
        return Ok(frames);
    };
    let count_for = |period: u64| {
        (1..period).find(|count| (count * stride).is_multiple_of(period)).unwrap_or(period)
    };
    let found = identity(&frames, LOOP_SEARCH, watch)?;
    let Some(lifespan) = found.as_ref().and_then(Identity::lifespan) else {
        let gun = if picture.is_whole {
            None
        } else {
            framing::gun_loop(&frames, picture.window.as_ref(), watch)?
        };
        return Ok(match gun.filter(|gun| gun.period <= LONGEST_LOOP) {
            Some(GunLoop { start, period, window }) => {
                Frames { start, count: count_for(period), gun_window: Some(window), ..frames }
            }
            None => frames,
        });
    };
    let period = found.as_ref().and_then(|found| found.period()?.to_u64());
    let Some(period) = period.filter(|&period| lifespan.is_zero() && period <= LONGEST_LOOP) else {
        return Ok(frames);
    };
    let count = count_for(period);
    let periods = (count * stride / period) as i64;
    let (dx, dy) = found.and_then(|found| found.displacement()).unwrap_or_default();
    let travel = (dx.to_i64().unwrap_or(0) * periods, dy.to_i64().unwrap_or(0) * periods);
    Ok(Frames { count, travel, ..frames })
}

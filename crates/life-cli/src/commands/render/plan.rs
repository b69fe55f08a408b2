//! Which generations a picture shows.

use life_core::analysis::{Identity, Limits, identify_with};
use life_core::{Count, Document, ErrorKind};

use super::{Job, Kind, too_large};
use crate::picture::frames::Frames;
use crate::process::failure::Outcome;

const MAX_FRAMES: u64 = 10_000;
/// A GIF of a pattern that has no loop has this many frames.
const DEFAULT_FRAMES: u64 = 100;
/// A longer loop is not looked for.
const LONGEST_LOOP: u64 = 2000;
/// A plot of a pattern that has no end covers this many generations.
const DEFAULT_PLOT: u64 = 1000;
/// The most that are taken for a long plot.
const SAMPLES: u64 = 2048;

impl Job {
    /// What the pattern becomes, if that can be found out quickly.
    fn identity(&mut self, document: &Document, generations: u64) -> Outcome<Option<Identity>> {
        let area = document
            .board()
            .size()
            .map_or(0, |(width, height)| u64::from(width) * u64::from(height));
        let limits = Limits::new()
            .with_generations(generations.min(50_000_000_000 / (area + 1)))
            .with_population(100_000);
        match identify_with(document, limits, &self.settings, &mut |_| {
            self.watcher.update(0.0, String::new)
        }) {
            Err(error) if error.kind() == ErrorKind::Cancelled => Err(error.into()),
            found => Ok(found.ok()),
        }
    }

    pub(super) fn frames(&mut self, mut start: Document) -> Outcome<Frames> {
        let (first, last) = match self.options.generations.clone() {
            (length, None) if self.options.plot && !length.is_zero() => (0.into(), Some(length)),
            range => range,
        };
        if !first.is_zero() {
            let mut universe = life_core::start_taking(&mut start, &self.settings)?;
            universe.advance_with(&first, &mut |progress| {
                self.watcher.update(progress.done().to_f64() / first.to_f64(), String::new)
            })?;
            start.set_generation(universe.generation());
            start.set_pattern(universe.into_pattern())?;
        }
        let mut every = self.options.every.clone();
        let span = match last {
            Some(last) => last.checked_sub(&first).unwrap_or_default(),
            None if self.options.plot => {
                let lifespan =
                    self.identity(&start, 200_000)?.and_then(|found| found.lifespan()?.to_u64());
                lifespan.map_or(DEFAULT_PLOT, |lifespan| lifespan + lifespan / 10 + 30).into()
            }
            None if self.kind == Kind::Gif => return self.animation(start),
            None => 0.into(),
        };
        if self.options.plot && every.is_none() {
            // HashLife is quickest in powers of two.
            let most = if span <= MAX_FRAMES { MAX_FRAMES } else { SAMPLES };
            let mut strides =
                std::iter::successors(Some(Count::from(1)), |stride| Some(stride + stride));
            every =
                strides.find(|stride| span.checked_div(stride).is_some_and(|steps| steps <= most));
        }
        let every = every.unwrap_or(1.into());
        let steps = span
            .checked_div(&every)
            .and_then(|steps| steps.to_u64())
            .filter(|&steps| steps <= MAX_FRAMES);
        let steps = steps.ok_or_else(|| {
            too_large(format!("that is more than {MAX_FRAMES} frames"), "--every skips generations")
        })?;
        Ok(Frames { start, count: steps + 1, every, travel: [0, 0] })
    }

    fn animation(&mut self, start: Document) -> Outcome<Frames> {
        let every = self.options.every.clone().unwrap_or(1.into());
        let found = self
            .identity(&start, 10 * LONGEST_LOOP)?
            .filter(|found| found.lifespan().is_some_and(|lifespan| lifespan.is_zero()));
        let period = found
            .as_ref()
            .and_then(|found| found.period()?.to_u64())
            .filter(|&period| period <= LONGEST_LOOP);
        let Some((period, stride)) =
            period.zip(every.to_u64().filter(|&stride| stride <= u32::MAX.into()))
        else {
            return Ok(Frames { start, count: DEFAULT_FRAMES, every, travel: [0, 0] });
        };
        let count =
            (1..period).find(|count| (count * stride).is_multiple_of(period)).unwrap_or(period);
        let (dx, dy) = found.and_then(|found| found.displacement()).unwrap_or_default();
        let laps = (count * stride / period) as i64;
        Ok(Frames {
            start,
            count,
            every,
            travel: [dx, dy].map(|cells| cells.to_i64().unwrap_or(0) * laps),
        })
    }
}

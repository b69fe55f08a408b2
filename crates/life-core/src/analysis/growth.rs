//! Recognises guns, puffers and breeders.
//!
//! Their population is a polynomial in the number of periods. That alone is a suspicion. It stands
//! only if the count of every 3×3 arrangement of cells follows a polynomial too, and HashLife finds
//! exactly the predicted population a million periods later.

use core::ops::ControlFlow;

use hashbrown::HashMap;

use super::Poll;
use crate::document::Document;
use crate::engine::{Settings, start_with};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::error::{ErrorKind, Result};
use crate::support::memory::TryRoom;

const FAR_PERIODS: u64 = 1 << 20;
/// A pattern that is as regular as it seems gets there within this many progress reports.
const PATIENCE: u32 = 1000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trend {
    Periodic,
    Growing,
}

/// The difference of an order from 1 to 3.
fn difference(order: usize, value: impl Fn(usize) -> i64) -> i64 {
    const WEIGHTS: [&[i64]; 3] = [&[-1, 1], &[1, -2, 1], &[-1, 3, -3, 1]];
    WEIGHTS[order - 1].iter().enumerate().map(|(at, weight)| weight * value(at)).sum()
}

/// How the later half of the populations behaves, and with what period in samples.
pub(super) fn trend(populations: &[u32]) -> Option<(Trend, usize)> {
    let recent = &populations[populations.len() / 2..];
    let vanishes = |order: usize, lag: usize| {
        (0..recent.len() - order * lag)
            .rev()
            .all(|first| difference(order, |at| recent[first + at * lag].into()) == 0)
    };
    [(1, Trend::Periodic), (2, Trend::Growing), (3, Trend::Growing)].into_iter().find_map(
        |(order, trend)| {
            (1..=recent.len() / (order + 2))
                .find(|&lag| vanishes(order, lag))
                .map(|lag| (trend, lag))
        },
    )
}

fn arrangements(pattern: &Pattern) -> Result<[i64; 512]> {
    let mut around: HashMap<_, usize> = HashMap::new();
    for (x, y) in pattern.to_cells()? {
        around.try_room(9)?;
        (0..9).for_each(|bit| *around.entry((x + bit % 3, y + bit / 3)).or_default() |= 1 << bit);
    }
    let mut counts = [0; 512];
    around.into_values().for_each(|cells| counts[cells] += 1);
    Ok(counts)
}

/// Whether the pattern goes on growing with this period, or a small multiple of it.
pub(super) fn confirm(
    pattern: Pattern,
    rule: Rule,
    period: u64,
    settings: &Settings,
    poll: Poll<'_>,
) -> Result<bool> {
    let mut document = Document::new(pattern);
    document.set_rule(rule);
    // The cells may repeat less often than their number.
    for multiple in 1..=6 {
        poll()?;
        match test(&document, period * multiple, settings, poll) {
            Ok(None) => {}
            Ok(Some(grows)) => return Ok(grows),
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            // A pattern that is as regular as it seems would not have reached a limit.
            Err(_) => break,
        }
    }
    Ok(false)
}

/// Whether the population far ahead is as predicted, unless the pattern lacks this period.
fn test(
    document: &Document,
    period: u64,
    settings: &Settings,
    poll: Poll<'_>,
) -> Result<Option<bool>> {
    let mut universe = start_with(document, settings)?;
    let (mut counts, mut populations) = ([[0; 512]; 5], [0i128; 5]);
    for (counts, population) in counts.iter_mut().zip(&mut populations) {
        let pattern = universe.try_pattern()?;
        (*counts, *population) =
            (arrangements(&pattern)?, pattern.population().saturating_u64().into());
        let mut watch = |_: &_| poll().map_or(ControlFlow::Break(()), ControlFlow::Continue);
        universe.advance_with(&period.into(), &mut watch)?;
        poll()?;
    }
    let is_regular = (0..2)
        .all(|first| (0..512).all(|cells| difference(3, |at| counts[first + at][cells]) == 0));
    let [p0, p1, p2, ..] = populations;
    let n = i128::from(FAR_PERIODS + 5);
    let predicted = p0 + n * (p1 - p0) + n * (n - 1) / 2 * (p2 - 2 * p1 + p0);
    if !is_regular || predicted <= p0 {
        return Ok(None);
    }
    let (mut reports, mut polled) = (0..PATIENCE, Ok(()));
    let mut watch = |_: &_| {
        polled = poll();
        reports
            .next()
            .filter(|_| polled.is_ok())
            .map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
    };
    let arrived = universe.advance_with(&(period * FAR_PERIODS).into(), &mut watch).is_ok();
    polled?;
    Ok(Some(arrived && universe.try_pattern()?.population().0 == (predicted as u128).into()))
}

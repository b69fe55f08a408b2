//! Whether two clusters that repeat ever come within reach of each other.
//!
//! Time is cut into *laps*, of a length that both periods divide. During a lap each cluster stays
//! in a box, and from lap to lap the box moves by a fixed step. So each axis gives a range of laps
//! in which the boxes are within reach, and the clusters can meet only in a lap that is in both.

use super::REACH;
use super::catalogue::Kind;
use crate::analysis::lcm;
use crate::cell_list::Cell;
use crate::geometry::point::Point;

#[derive(PartialEq)]
pub(super) enum Contact {
    Never,
    /// They keep their distance, and it is too small.
    Always,
    /// Their boxes cross at some time. The cells in them may still miss each other.
    Possible,
}

/// Coordinates on one axis, or laps, with both ends included.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub low: i64,
    pub high: i64,
}

impl Span {
    const EVERY_LAP: Self = Self { low: 0, high: i64::MAX };

    pub fn around(values: impl Iterator<Item = i64> + Clone) -> Self {
        Self { low: values.clone().min().unwrap_or(0), high: values.max().unwrap_or(0) }
    }
}

/// One axis of a cluster's box during the first lap, and how far the box moves in a lap.
#[derive(Clone, Copy)]
struct Sweep {
    span: Span,
    speed: i64,
}

fn sweep(kind: &Kind, lap: u64) -> Point<Sweep> {
    let (dx, dy) = kind.orbit.displacement;
    let periods = if kind.orbit.moves() { (lap / kind.orbit.period()) as i64 } else { 1 };
    kind.extent.zip(Point::new(dx, dy), |Span { low, high }, step| {
        let last_period = (periods - 1) * step;
        let span = Span { low: low + last_period.min(0), high: high + last_period.max(0) };
        Sweep { span, speed: periods * step }
    })
}

/// The laps in which two boxes are within reach on one axis, if the second starts `offset` further.
fn laps_within_reach(a: Sweep, b: Sweep, offset: i64) -> Option<Span> {
    // They are within reach in lap n if low <= n·speed <= high.
    let speed = b.speed - a.speed;
    let low = a.span.low - b.span.high - offset - REACH;
    let high = a.span.high - b.span.low - offset + REACH;
    let (speed, low, high) = if speed < 0 { (-speed, -high, -low) } else { (speed, low, high) };
    match speed {
        _ if high < 0 => None,
        0 => (low <= 0).then_some(Span::EVERY_LAP),
        _ => Some(Span { low: (low.max(0) + speed - 1) / speed, high: high / speed }),
    }
}

/// The second cluster's first cell lies `offset` from the first cluster's.
#[inline]
pub(super) fn contact(a: &Kind, b: &Kind, offset: Cell) -> Contact {
    // A resting cluster's box is the same for any lap, so its period need not divide the lap.
    let lap = match (a.orbit.moves(), b.orbit.moves()) {
        (true, true) => lcm(a.orbit.period(), b.orbit.period()),
        (true, false) => a.orbit.period(),
        (false, _) => b.orbit.period(),
    };
    let (first, second) = (sweep(a, lap), sweep(b, lap));
    let Some(x) = laps_within_reach(first.x, second.x, offset.0) else { return Contact::Never };
    let Some(y) = laps_within_reach(first.y, second.y, offset.1) else { return Contact::Never };
    if first.x.speed != second.x.speed || first.y.speed != second.y.speed {
        let share_a_lap = x.low.max(y.low) <= x.high.min(y.high);
        return if share_a_lap { Contact::Possible } else { Contact::Never };
    }
    // The boxes stay within reach for ever. For resting clusters, the cells can tell more.
    if a.orbit.moves() || envelopes_touch(a, b, offset) { Contact::Always } else { Contact::Never }
}

/// Whether any cell that one resting cluster ever has is within reach of any of the other's.
fn envelopes_touch(a: &Kind, b: &Kind, offset: Cell) -> bool {
    b.envelope.iter().any(|&(x, y)| {
        let (x, y) = (x + offset.0, y + offset.1);
        let from = a.envelope.partition_point(|cell| cell.0 < x - REACH);
        let mut near_columns = a.envelope[from..].iter().take_while(|cell| cell.0 <= x + REACH);
        near_columns.any(|cell| (cell.1 - y).abs() <= REACH)
    })
}

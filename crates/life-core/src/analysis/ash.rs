//! Proves that a pattern has settled, by taking it apart.
//!
//! Cells that are close form a cluster, and each cluster is run alone until it repeats. If every
//! cluster does, and no two can ever come within reach of each other, the pattern's whole future
//! is known. Most clusters have been seen before, so what was found about them is kept.

use alloc::{string::String, vec::Vec};
use hashbrown::HashMap;

use super::lcm;
use super::orbit::{Effort, Orbit, anchor};
use super::separate::{Groups, separate};
use crate::cell_list::{self, Cell};
use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::memory::{self, TryRoom, TryVec};

/// Live cells that are further apart than this on either axis share no neighbour.
pub(super) const REACH: i64 = 2;
/// When this many cells are remembered, all are forgotten, so that memory stays flat.
const MAX_REMEMBERED: usize = 200_000;

/// A cluster that repeats.
pub(super) struct Kind {
    pub orbit: Orbit,
    /// The apgcodes of the objects in it.
    pub objects: Vec<String>,
    /// Every cell that lives during one period, and the box around them.
    envelope: Vec<Cell>,
    extent: [[i64; 2]; 2],
}

/// A cluster in its place.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub kind: usize,
    pub at: Cell,
    /// The number of its first cell.
    member: usize,
}

pub(super) struct Sieve {
    rule: Rule,
    pub kinds: Vec<Kind>,
    by_shape: HashMap<Vec<Cell>, usize>,
    remembered: usize,
    groups: Groups,
    next: Vec<usize>,
    shape: Vec<Cell>,
}

#[derive(PartialEq)]
enum Contact {
    Never,
    /// They keep their distance, and it is too small.
    Always,
    Possible,
}

impl Sieve {
    pub fn new(rule: Rule) -> Self {
        let (kinds, next, shape) = Default::default();
        Self {
            rule,
            kinds,
            by_shape: HashMap::new(),
            remembered: 0,
            groups: Groups::default(),
            next,
            shape,
        }
    }

    /// The kind of anchored cells, if they repeat.
    fn kind(&mut self, shape: &[Cell], effort: &mut Effort<'_>) -> Result<Option<usize>> {
        // What was remembered counts as much as when it was found, so that results do not depend
        // on what this sieve has seen before.
        if let Some(&known) = self.by_shape.get(shape) {
            let orbit = &self.kinds[known].orbit;
            if orbit.period() <= effort.longest_period {
                let cost = orbit.phases.iter().map(|cells| cells.len() as u64 + 10).sum();
                if effort.spend(cost) {
                    return Ok(Some(known));
                }
            }
        }
        let Some(orbit) = Orbit::find(shape, &self.rule, effort)? else { return Ok(None) };
        let parts = separate(&orbit, &self.rule, effort.poll)?;
        let mut objects = Vec::new();
        if parts.len() == 1 {
            objects.push(orbit.apgcode()?);
        } else {
            for mut part in parts {
                anchor(&mut part);
                let kind = self.kind(
                    &part,
                    &mut Effort {
                        longest_period: orbit.period(),
                        budget: u64::MAX,
                        poll: effort.poll,
                    },
                )?;
                let Some(kind) = kind else { return Ok(None) };
                objects.try_extend(self.kinds[kind].objects.iter().cloned())?;
            }
        }
        let mut envelope = memory::collect(orbit.phases.iter().flatten().copied())?;
        self.remembered += envelope.len() + 30;
        envelope.sort_unstable();
        envelope.dedup();
        let along = |axis: usize| envelope.iter().map(move |cell| [cell.0, cell.1][axis]);
        let extent =
            [0, 1].map(|axis| [along(axis).min().unwrap_or(0), along(axis).max().unwrap_or(0)]);
        memory::admit_many_small(self.kinds.len())?;
        self.kinds.try_push(Kind { orbit, objects, envelope, extent })?;
        self.by_shape.try_room(1)?;
        self.by_shape.insert(memory::copy(shape)?, self.kinds.len() - 1);
        Ok(Some(self.kinds.len() - 1))
    }

    /// The pieces of a pattern that is proven to have settled. They stay valid until the next
    /// call. `persist` also tries the parts of loops and shuttles together, however far apart.
    pub fn settle(
        &mut self,
        cells: &mut [Cell],
        mut effort: Effort<'_>,
        persist: bool,
    ) -> Result<Option<Vec<Piece>>> {
        if self.remembered > MAX_REMEMBERED {
            *self = Self::new(self.rule);
        }
        cell_list::sort(cells);
        self.groups.reset(cells.len())?;
        self.unite_near(cells, REACH, |_| true);
        let mut radius = REACH;
        loop {
            let (pieces, restless) = self.pieces(cells, &mut effort)?;
            (effort.poll)()?;
            if !restless.is_empty() {
                // Some objects fall into distant parts in some phases.
                radius *= 2;
                if radius > if persist { 4096 } else { 4 * REACH }
                    || !effort.spend(cells.len() as u64)
                {
                    return Ok(None);
                }
                let mut is_restless: Vec<bool> = memory::zeroed(cells.len() as u64)?;
                for (member, flag) in is_restless.iter_mut().enumerate() {
                    *flag = restless.binary_search(&self.groups.find(member)).is_ok();
                }
                self.unite_near(cells, radius, |member| is_restless[member]);
                continue;
            }
            let mut is_settled = true;
            // Pieces that stay put are in order from the top, so each meets only the last few.
            let moves = |piece: &Piece| self.kinds[piece.kind].orbit.displacement != (0, 0);
            let mut all = memory::with_capacity(pieces.len())?;
            all.extend(pieces.iter().filter(|piece| !moves(piece)));
            let resting = all.len();
            all.extend(pieces.iter().filter(|piece| moves(piece)));
            let rows = |piece: &Piece| self.kinds[piece.kind].extent[1];
            let lowest = all[..resting].iter().map(|piece| rows(piece)[1]).max().unwrap_or(0);
            for (index, a) in all.iter().enumerate() {
                let top = if index < resting {
                    a.at.1 + self.kinds[a.kind].extent[1][0]
                } else {
                    i64::MIN
                };
                for b in all[..index].iter().rev().take_while(|b| b.at.1 + lowest + REACH >= top) {
                    match self.contact(a, b) {
                        Contact::Never => continue,
                        Contact::Possible if !persist => return Ok(None),
                        _ => self.groups.unite(a.member, b.member),
                    }
                    is_settled = false;
                }
            }
            if is_settled {
                return Ok(Some(pieces));
            }
        }
    }

    /// Unites cells within `radius` of each other, if either is chosen.
    fn unite_near(&mut self, cells: &[Cell], radius: i64, is_chosen: impl Fn(usize) -> bool) {
        for (a, &(x, y)) in cells.iter().enumerate() {
            let mut b = a + 1;
            while let Some(&(other_x, other_y)) = cells.get(b).filter(|other| other.1 <= y + radius)
            {
                if (other_x - x).abs() <= radius {
                    if is_chosen(a) || is_chosen(b) {
                        self.groups.unite(a, b);
                    }
                } else if cells.get(b + 16).is_some_and(|later| later.1 == other_y) {
                    // In a long row, jump to the next cell that is near.
                    let wanted = (other_y + i64::from(other_x > x), x - radius);
                    b += cells[b..].partition_point(|&(x, y)| (y, x) < wanted) - 1;
                }
                b += 1;
            }
        }
    }

    /// The groups that repeat, and the first members of those that were not seen to.
    fn pieces(
        &mut self,
        cells: &[Cell],
        effort: &mut Effort<'_>,
    ) -> Result<(Vec<Piece>, Vec<usize>)> {
        let (mut next, mut shape) =
            (core::mem::take(&mut self.next), core::mem::take(&mut self.shape));
        // Each group is a list from its first member on, in which 0 is the end.
        next.clear();
        next.try_room(cells.len())?;
        next.resize(cells.len(), 0);
        for member in (0..cells.len()).rev() {
            let first = self.groups.find(member);
            if first != member {
                next[member] = core::mem::replace(&mut next[first], member);
            }
        }
        let (mut pieces, mut restless) = (Vec::with_capacity(32), Vec::new());
        for (member, &at) in cells.iter().enumerate() {
            if self.groups.find(member) != member {
                continue;
            }
            let group = core::iter::successors(Some(member), |&last| {
                Some(next[last]).filter(|&next| next != 0)
            });
            shape.clear();
            shape
                .try_extend(group.map(|member| (cells[member].0 - at.0, cells[member].1 - at.1)))?;
            match self.kind(&shape, effort)? {
                Some(kind) => pieces.try_push(Piece { kind, at, member })?,
                None => restless.try_push(member)?,
            }
        }
        (self.next, self.shape) = (next, shape);
        Ok((pieces, restless))
    }

    #[inline]
    fn contact(&self, a: &Piece, b: &Piece) -> Contact {
        let (first, second) = (&self.kinds[a.kind], &self.kinds[b.kind]);
        let offset = [b.at.0 - a.at.0, b.at.1 - a.at.1];
        let moves = [first, second].map(|kind| kind.orbit.displacement != (0, 0));
        // In a lap that both periods divide, each stays in a box, and the boxes move steadily.
        let lap = match moves {
            [false, false] => 0,
            [true, true] => lcm(first.orbit.period(), second.orbit.period()),
            _ => if moves[0] { first } else { second }.orbit.period(),
        };
        let sweep = |kind: &Kind, axis: usize| {
            let (step, [low, high]) =
                ([kind.orbit.displacement.0, kind.orbit.displacement.1][axis], kind.extent[axis]);
            if step == 0 {
                return (0, low, high);
            }
            let steps = (lap / kind.orbit.period()) as i64;
            (steps * step, low + ((steps - 1) * step).min(0), high + ((steps - 1) * step).max(0))
        };
        let (mut earliest, mut latest, mut drifts) = (0, i64::MAX, false);
        for (axis, offset) in offset.into_iter().enumerate() {
            let ((speed_a, low_a, high_a), (speed_b, low_b, high_b)) =
                (sweep(first, axis), sweep(second, axis));
            // The boxes are within reach in the laps n for which low <= n·speed <= high.
            let (speed, low, high) = (
                speed_b - speed_a,
                low_a - high_b - offset - REACH,
                high_a - low_b - offset + REACH,
            );
            let (speed, low, high) =
                if speed < 0 { (-speed, -high, -low) } else { (speed, low, high) };
            if high < 0 || (speed == 0 && low > 0) {
                return Contact::Never;
            }
            if speed != 0 {
                (earliest, latest, drifts) =
                    (earliest.max(-(-low).div_euclid(speed)), latest.min(high / speed), true);
            }
        }
        let touches = |&(x, y): &Cell| {
            let (x, y) = (x + offset[0], y + offset[1]);
            let from = first.envelope.partition_point(|cell| cell.0 < x - REACH);
            first.envelope[from..]
                .iter()
                .take_while(|cell| cell.0 <= x + REACH)
                .any(|cell| (cell.1 - y).abs() <= REACH)
        };
        match drifts {
            true if earliest <= latest => Contact::Possible,
            false if lap != 0 || second.envelope.iter().any(touches) => Contact::Always,
            _ => Contact::Never,
        }
    }

    /// For how many generations back, up to `most`, the pieces are known to have been apart.
    pub fn apart_for(&self, pieces: &[Piece], most: u64) -> u64 {
        let orbit = |piece: &Piece| &self.kinds[piece.kind].orbit;
        let moving = || pieces.iter().filter(|piece| orbit(piece).displacement != (0, 0));
        let lap = moving().map(|piece| orbit(piece).period()).fold(1, lcm);
        let are_apart = |laps: u64| {
            let earlier = |piece: &Piece| {
                let (periods, (dx, dy)) =
                    ((laps * lap / orbit(piece).period()) as i64, orbit(piece).displacement);
                Piece { at: (piece.at.0 - periods * dx, piece.at.1 - periods * dy), ..*piece }
            };
            moving().all(|a| {
                pieces.iter().all(|b| {
                    a.member == b.member || self.contact(&earlier(a), &earlier(b)) == Contact::Never
                })
            })
        };
        let strides = (0..=(most / lap).max(1).ilog2()).rev().map(|bit| 1 << bit);
        lap * strides.fold(0, |laps, stride| {
            if laps + stride <= most / lap && are_apart(laps + stride) {
                laps + stride
            } else {
                laps
            }
        })
    }

    /// The cells of the pieces, `time` generations from when they were found, in no order.
    pub fn cells<'a>(&'a self, pieces: &'a [Piece], time: i64) -> impl Iterator<Item = Cell> + 'a {
        pieces.iter().flat_map(move |piece| {
            self.kinds[piece.kind].orbit.at(time).map(|(x, y)| (x + piece.at.0, y + piece.at.1))
        })
    }

    pub fn population(&self, pieces: &[Piece], time: i64) -> u64 {
        pieces.iter().map(|piece| self.kinds[piece.kind].orbit.at(time).len() as u64).sum()
    }

    pub fn objects<'a>(&'a self, pieces: &'a [Piece]) -> impl Iterator<Item = &'a str> {
        pieces.iter().flat_map(|piece| &self.kinds[piece.kind].objects).map(String::as_str)
    }

    /// The least period that every piece has.
    pub fn period(&self, pieces: &[Piece]) -> u64 {
        pieces.iter().map(|piece| self.kinds[piece.kind].orbit.period()).fold(1, lcm)
    }
}

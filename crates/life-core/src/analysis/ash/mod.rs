//! Proves that a pattern has settled into *ash*: objects that repeat and never touch again.
//!
//! Waiting for the whole pattern to repeat would not do, since a glider that leaves never comes
//! back. So the pattern is taken apart. The proof rests on one fact: live cells that are more than
//! [`REACH`] apart on either axis share no neighbour, so each acts as if the other were not there.
//!
//! ```text
//! group the live cells into clusters of cells within reach      (clusters.rs)
//! loop
//!     run each cluster alone until it repeats                   (catalogue.rs)
//!     if one does not: join it to the clusters near it, and start again
//!     for each pair, work out if they ever come within reach    (contact.rs)
//!     if a pair does: join the two, and start again
//!     otherwise each goes on alone for ever, and the future is known
//! ```
//!
//! Joining is always sound, since the joined cluster must pass the same tests. A proof that runs
//! out of effort says nothing: the caller steps on, and tries again later.
//!
//! # An example
//!
//! A block covers x and y from 0 to 1. A glider flies south-east, and during its first period
//! covers x from −12 to −9 and y from 0 to 3.
//!
//! 1. They are two clusters. Alone, the block comes back after 1 generation, and the glider after
//!    4, one cell further on each axis.
//! 2. So in the n-th *lap* of 4 generations, the glider stays in its first box moved by (n, n).
//! 3. That box is within reach of the block's on the x axis in laps 7 to 15, and on the y axis in
//!    laps 0 to 3. No lap is in both, so they never meet, and the pattern has settled.
//!
//! If the glider starts 12 cells higher, both axes give laps 7 to 15, and there is no proof.

mod catalogue;
mod clusters;
mod contact;

use alloc::{string::String, vec::Vec};

use self::catalogue::{Catalogue, Kind};
use self::clusters::Clusters;
use self::contact::{Contact, contact};
use super::lcm;
use crate::cell_list::orbit::{Effort, Orbit};
use crate::cell_list::{self, Cell};
use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::memory::{self, TryVec};

/// Live cells that are further apart than this on either axis share no neighbour.
pub(super) const REACH: i64 = 2;

/// How hard a proof is tried.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Attempt {
    /// For common ash. It gives up as soon as two clusters may collide.
    Quick,
    /// Also joins clusters that may collide, or lie far apart, since they may be the parts of one
    /// loop or shuttle.
    Thorough,
}

impl Attempt {
    /// A cluster that does not repeat is joined to others up to this far away.
    fn widest_join(self) -> i64 {
        match self {
            Self::Quick => 4 * REACH,
            Self::Thorough => 4096,
        }
    }
}

/// A cluster that repeats, in its place.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    /// Its number in the catalogue.
    kind: usize,
    /// Where its first cell in reading order lies, and that cell's index among the pattern's.
    at: Cell,
    first_cell: usize,
}

/// The clusters, by whether they were seen to repeat.
struct Sorted {
    pieces: Vec<Piece>,
    /// The index of the first cell of each of the others, in rising order.
    restless: Vec<usize>,
}

enum Pairs {
    AllApart,
    SomeJoined,
    MayCollide,
}

/// Keeps its catalogue and its memory from one proof to the next.
pub(super) struct Prover {
    catalogue: Catalogue,
    clusters: Clusters,
    shape: Vec<Cell>,
}

impl Prover {
    pub fn new(rule: Rule) -> Self {
        Self { catalogue: Catalogue::new(rule), clusters: Clusters::default(), shape: Vec::new() }
    }

    /// The pieces of a pattern that is proven to have settled. They stay valid until the next call.
    pub fn prove(
        &mut self,
        cells: &mut [Cell],
        mut effort: Effort<'_>,
        attempt: Attempt,
    ) -> Result<Option<Vec<Piece>>> {
        self.catalogue.forget_if_full();
        cell_list::sort(cells);
        self.clusters.reset(cells.len())?;
        self.clusters.join_near(cells, REACH, |_| true);
        let mut radius = REACH;
        loop {
            let Sorted { pieces, restless } = self.run_each_alone(cells, &mut effort)?;
            (effort.poll)()?;
            if !restless.is_empty() {
                // Some objects fall into distant parts in some phases.
                radius *= 2;
                if radius > attempt.widest_join() || !effort.spend(cells.len() as u64) {
                    return Ok(None);
                }
                self.clusters.widen(cells, &restless, radius)?;
                continue;
            }
            match self.check_pairs(&pieces, attempt)? {
                Pairs::AllApart => return Ok(Some(pieces)),
                Pairs::SomeJoined => {}
                Pairs::MayCollide => return Ok(None),
            }
        }
    }

    fn run_each_alone(&mut self, cells: &[Cell], effort: &mut Effort<'_>) -> Result<Sorted> {
        self.clusters.link_members()?;
        let mut sorted = Sorted { pieces: Vec::with_capacity(32), restless: Vec::new() };
        for (first_cell, &at) in cells.iter().enumerate() {
            let Some(members) = self.clusters.starting_at(first_cell) else { continue };
            self.shape.clear();
            self.shape.try_extend(members.map(|n| (cells[n].0 - at.0, cells[n].1 - at.1)))?;
            match self.catalogue.look_up(&self.shape, effort)? {
                Some(kind) => sorted.pieces.try_push(Piece { kind, at, first_cell })?,
                None => sorted.restless.try_push(first_cell)?,
            }
        }
        Ok(sorted)
    }

    /// Joins the pieces that come within reach of each other.
    fn check_pairs(&mut self, pieces: &[Piece], attempt: Attempt) -> Result<Pairs> {
        let mut ordered: Vec<Piece> = memory::with_capacity(pieces.len())?;
        ordered.extend(pieces.iter().filter(|piece| !self.orbit(piece).moves()));
        let resting = ordered.len();
        ordered.extend(pieces.iter().filter(|piece| self.orbit(piece).moves()));

        // Resting pieces are in order from the top, so each can meet only the last few before it.
        let depths = ordered[..resting].iter().map(|piece| self.kind(piece).extent.y.high);
        let deepest = depths.max().unwrap_or(0);
        let mut outcome = Pairs::AllApart;
        for (index, a) in ordered.iter().enumerate() {
            let top = if index < resting { a.at.1 + self.kind(a).extent.y.low } else { i64::MIN };
            let is_low_enough = |b: &&Piece| b.at.1 + deepest + REACH >= top;
            for b in ordered[..index].iter().rev().take_while(is_low_enough) {
                match self.contact(a, b) {
                    Contact::Never => continue,
                    Contact::Possible if attempt == Attempt::Quick => return Ok(Pairs::MayCollide),
                    _ => self.clusters.join(a.first_cell, b.first_cell),
                }
                outcome = Pairs::SomeJoined;
            }
        }
        Ok(outcome)
    }

    fn kind(&self, piece: &Piece) -> &Kind {
        self.catalogue.get(piece.kind)
    }

    pub fn orbit(&self, piece: &Piece) -> &Orbit {
        &self.kind(piece).orbit
    }

    #[inline]
    fn contact(&self, a: &Piece, b: &Piece) -> Contact {
        contact(self.kind(a), self.kind(b), (b.at.0 - a.at.0, b.at.1 - a.at.1))
    }

    /// For how many generations back, up to `most`, the pieces are known to have been apart.
    pub fn apart_for(&self, pieces: &[Piece], most: u64) -> u64 {
        let moving = pieces.iter().map(|piece| self.orbit(piece)).filter(|orbit| orbit.moves());
        let lap = moving.map(Orbit::period).fold(1, lcm);
        // A binary search: pieces that are apart from some time on are so from any later one.
        let (mut laps, most_laps) = (0, most / lap);
        for bit in (0..=most_laps.max(1).ilog2()).rev() {
            let further = laps + (1 << bit);
            if further <= most_laps && self.are_apart_since(pieces, further * lap) {
                laps = further;
            }
        }
        laps * lap
    }

    /// Whether the pieces would never meet if they were moved back by whole periods.
    fn are_apart_since(&self, pieces: &[Piece], generations_ago: u64) -> bool {
        let earlier = |piece: &Piece| {
            let orbit = self.orbit(piece);
            let (periods, (dx, dy)) =
                ((generations_ago / orbit.period()) as i64, orbit.displacement);
            Piece { at: (piece.at.0 - periods * dx, piece.at.1 - periods * dy), ..*piece }
        };
        pieces.iter().filter(|piece| self.orbit(piece).moves()).all(|a| {
            let mut others = pieces.iter().filter(|b| b.first_cell != a.first_cell);
            others.all(|b| self.contact(&earlier(a), &earlier(b)) == Contact::Never)
        })
    }

    /// The cells of the pieces, `time` generations from when they were found, in no order.
    pub fn cells<'a>(&'a self, pieces: &'a [Piece], time: i64) -> impl Iterator<Item = Cell> + 'a {
        pieces.iter().flat_map(move |piece| {
            self.orbit(piece).at(time).map(|(x, y)| (x + piece.at.0, y + piece.at.1))
        })
    }

    pub fn population(&self, pieces: &[Piece], time: i64) -> u64 {
        pieces.iter().map(|piece| self.orbit(piece).at(time).len() as u64).sum()
    }

    /// The apgcode of each object in the pieces.
    pub fn objects<'a>(&'a self, pieces: &'a [Piece]) -> impl Iterator<Item = &'a str> {
        pieces.iter().flat_map(|piece| &self.kind(piece).objects).map(String::as_str)
    }

    /// The least period that every piece has.
    pub fn period(&self, pieces: &[Piece]) -> u64 {
        pieces.iter().map(|piece| self.orbit(piece).period()).fold(1, lcm)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The objects of the module's example, with the glider's top row at `top`.
    fn prove_example(top: i64) -> Option<Vec<String>> {
        let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (x - 12, y + top));
        let mut cells = [&[(0, 0), (1, 0), (0, 1), (1, 1)], &glider[..]].concat();
        let effort = Effort { longest_period: 24, budget: 10_000, poll: &mut || Ok(()) };
        let mut prover = Prover::new(Rule::LIFE);
        let pieces = prover.prove(&mut cells, effort, Attempt::Quick).unwrap()?;
        Some(prover.objects(&pieces).map(String::from).collect())
    }

    #[test]
    fn in_the_example_only_the_glider_that_misses_has_settled() {
        assert_eq!(prove_example(0).unwrap(), ["xq4_153", "xs4_33"]);
        assert_eq!(prove_example(-12), None);
    }
}

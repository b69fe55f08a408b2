//! HashLife, for regular patterns on the unbounded plane.
//!
//! The plane is a quadtree in which equal squares are one node. A square of side 2^k settles what
//! its middle half will be 2^(k-2) generations later, and its node remembers that. The future of a
//! square is pieced together from the futures of 13 smaller ones, most of which have been seen
//! before, so repetition in space and in time both come almost free.
//!
//! Leaves are 16×16 cells, and a 32×32 square is computed by the vector kernel. Rules with more
//! states differ only in their [leaves] and their [base] case. A run is a series of [leaps](leap) that
//! grow in length.

mod base;
mod cells;
mod collect;
mod cycle;
mod evolve;
mod index;
mod leap;
mod leaves;
mod store;
mod transfer;

use core::cell::{OnceCell, RefCell};

use alloc::{borrow::Cow, vec::Vec};
use hashbrown::HashMap;
use num_bigint::BigUint;

pub(super) use self::base::Base;
use self::cells::Populations;
use self::cycle::LeapCycle;
use self::evolve::{Evolution, Frame, ITEMS_PER_SQUARE, Lists};
use self::leap::{LONGEST_LEAP, Leap, Pace};
use self::leaves::Leaves;
use self::store::{STORE_LEAF_LEVEL, Store};
use crate::geometry::number::Count;
use crate::geometry::point::Point;
use crate::pattern::layers::Stack;
use crate::pattern::tree::{EMPTY, Id, MAX_LEVEL, Tree, inner_quad};
use crate::pattern::{Pattern, States};
use crate::support::error::{Result, error};
use crate::support::memory::{self, Bytes};

/// The work of looking up or computing one square, in the unit of `REPORT_EVERY`.
const SQUARE_COST: u64 = 130;
/// The work of starting an attempt, and of collecting for each node in the store.
const ATTEMPT_COST: u64 = 200;
const COLLECTION_COST_PER_NODE: u64 = 10;
/// An attempt stops after this many squares, so that the tables' room is checked again.
const MOST_SQUARES_PER_ATTEMPT: u64 = 1 << 20;
/// Without a tighter limit, garbage is first collected at this size.
const FIRST_COLLECTION: u64 = 4 << 30;
/// One level is spare, so that the result can be written as macrocell.
const MAX_ROOT_LEVEL: u32 = MAX_LEVEL - 1;
/// The most squares in a batch. All that a batch touches should stay in the cache.
const WIDEST_BATCH: u64 = 256;
/// The squares of unfinished batches cannot be collected. So a batch has one square for this many
/// bytes of the limit, at each level of the tree.
const BYTES_PER_BATCH_SQUARE: u64 = 1 << 14;
/// The partial results may take one part in 16 of the memory. They double when they grow, so the
/// store leaves them two parts.
const PARTIALS_PARTS: u64 = 16;
/// A collection must leave room for one more item for every 4 that there were, or else another
/// would follow at once. After one that forgets results too, one for every 32 will do.
const ITEMS_PER_SPARE: usize = 4;
const ITEMS_PER_SPARE_AT_LAST: usize = 32;

pub(super) struct HashLife {
    base: Base,
    leaves: Leaves,
    base_cost: u64,
    alternates: bool,
    store: Store,
    limit: u64,
    /// The size at which garbage is collected. It rises towards `limit` if too little is freed.
    soft_limit: u64,
    root: Id,
    level: u32,
    /// Where the root's south-east quarter starts.
    centre: Point,
    odd: bool,
    leap: Leap,
    /// The results of squares that are too large to be advanced in full by this leap.
    partials: HashMap<Id, Id>,
    in_progress: Vec<Id>,
    lists: Lists,
    frames: Vec<Frame>,
    pace: Pace,
    work: u64,
    cycle: LeapCycle,
    /// The root as a pattern, for windows and bounds.
    snapshot: OnceCell<States>,
    populations: RefCell<Populations>,
}

impl HashLife {
    pub fn new(base: Base, alternates: bool, limit: u64) -> Result<Self> {
        Ok(Self {
            base_cost: base.cost(),
            leaves: base.leaves(),
            base,
            alternates,
            store: Store::new()?,
            limit,
            soft_limit: limit.min(FIRST_COLLECTION),
            root: EMPTY,
            level: STORE_LEAF_LEVEL + 1,
            centre: Default::default(),
            odd: false,
            leap: Default::default(),
            partials: HashMap::new(),
            in_progress: Vec::new(),
            lists: Lists::default(),
            frames: Vec::new(),
            pace: Pace::new(),
            work: 0,
            cycle: LeapCycle::default(),
            snapshot: OnceCell::new(),
            populations: RefCell::default(),
        })
    }

    /// Replaces the cells, and keeps what has been learned. If that fails, nothing changes.
    pub fn load(&mut self, stack: &Stack<'_>, odd: bool) -> Result<()> {
        let (nodes, leaves) = transfer::size(stack, self.leaves)?;
        self.make_room(nodes, leaves)?;
        (self.root, self.level) = transfer::import(&mut self.store, stack, self.leaves)?;
        self.centre = stack.corner.moved_by_squares(Point::new(1, 1), self.level - 1);
        (self.odd, self.pace) = (odd && self.alternates, Pace::new());
        self.in_progress.clear();
        self.cycle = LeapCycle::default();
        self.snapshot.take();
        Ok(())
    }

    /// All the work done so far.
    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn bytes(&self) -> u64 {
        self.store.bytes() + self.partials.allocation_size() as u64
    }

    /// How far the next leap goes, if `most` generations remain.
    pub fn next_leap<'a>(&'a self, most: &'a Count) -> &'a BigUint {
        self.pace.next_length().min(&most.0)
    }

    /// Works on one leap of up to `most` generations until `budget` is spent. Returns the
    /// generations that it has advanced by, which is 0 unless the leap was completed.
    pub fn advance(&mut self, most: &Count, budget: u64) -> Result<Count> {
        if self.root == EMPTY {
            self.odd ^= self.alternates && most.is_odd();
            return Ok(most.clone());
        }
        // Remembered results start at even generations.
        let length = if self.odd { 1u8.into() } else { self.next_leap(most).clone() };
        let leap = Leap { length, starts_odd: self.odd };
        if leap != self.leap {
            self.leap = leap;
            self.partials.clear();
        }
        let enough = self.work.saturating_add(budget);
        loop {
            self.frame()?;
            if let Some(result) = self.attempt(enough)? {
                (self.root, self.level) = (result, self.level - 1);
                self.odd ^= self.alternates && self.leap.length.bit(0);
                self.snapshot.take();
                self.pace.finish_leap(&self.leap.length);
                return Ok(Count(
                    self.skip_cycles(&most.0 - &self.leap.length) + &self.leap.length,
                ));
            }
            if self.work >= enough {
                return Ok(Count::default());
            }
        }
    }

    /// Returns as many of the `remaining` generations as are known to change nothing.
    fn skip_cycles(&mut self, remaining: BigUint) -> BigUint {
        let is_longest = self.leap.length == BigUint::from(1u8) << LONGEST_LEAP;
        let Some(Ok(pattern)) = is_longest.then(|| self.states().cloned()) else {
            self.cycle = LeapCycle::default();
            return BigUint::ZERO;
        };
        let period = self.cycle.after_leap(pattern).map(|leaps| &self.leap.length * leaps);
        period.map_or(BigUint::ZERO, |period| &remaining - &remaining % period)
    }

    /// Whether all live cells lie in the root's middle, whose side is the root's over 2^depth.
    fn is_confined(&self, depth: u32) -> bool {
        self.store.children(self.root).into_iter().enumerate().all(|(quarter, mut id)| {
            (0..depth).all(|_| {
                let mut children = self.store.children(id);
                id = core::mem::take(&mut children[3 - quarter]);
                children == [EMPTY; 4]
            })
        })
    }

    /// Makes the root the smallest one whose middle half holds all that the leap can reach.
    fn frame(&mut self) -> Result<()> {
        let least = (self.leap.length.bits() + 3).max((STORE_LEAF_LEVEL + 4).into());
        while u64::from(self.level) > least && self.is_confined(3) {
            self.make_room(1, 0)?;
            let below = self.store.children(self.root).map(|child| self.store.children(child));
            (self.root, self.level) = (self.store.join(inner_quad(&below, 1, 1)), self.level - 1);
        }
        while u64::from(self.level) < least || !self.is_confined(2) {
            self.expand()?;
        }
        Ok(())
    }

    /// Doubles the root's side around its centre.
    fn expand(&mut self) -> Result<()> {
        if self.level >= MAX_ROOT_LEVEL {
            let reach = MAX_ROOT_LEVEL - 3;
            return Err(error!(
                TooLarge,
                "the pattern has spread too far: the limit is 2^{reach} cells from its middle at the start"
            ));
        }
        self.make_room(5, 0)?;
        let children = self.store.children(self.root);
        let wrapped = core::array::from_fn(|quarter| {
            self.store.join(core::array::from_fn(|at| {
                if at == 3 - quarter { children[quarter] } else { EMPTY }
            }))
        });
        (self.root, self.level) = (self.store.join(wrapped), self.level + 1);
        Ok(())
    }

    /// Works on the leap until it is done, or the work reaches `enough`, or the tables are full.
    fn attempt(&mut self, enough: u64) -> Result<Option<Id>> {
        let affordable = self.limit / (u64::from(self.level) * BYTES_PER_BATCH_SQUARE);
        let width = affordable.clamp(1, WIDEST_BATCH) as usize;
        let (nodes, leaves) = self.leaves.smallest_size();
        self.make_room((2 + nodes) * ITEMS_PER_SQUARE * width, leaves * ITEMS_PER_SQUARE * width)?;
        self.frames.resize_with(self.level as usize, Frame::default);
        self.in_progress.clear();
        let mut evolution = Evolution {
            store: &mut self.store,
            base: &mut self.base,
            base_level: self.leaves.level() + 1,
            leap: &self.leap.length,
            starts_odd: self.leap.starts_odd,
            partials: &mut self.partials,
            in_progress: &mut self.in_progress,
            lists: &mut self.lists,
            width,
            fuel: (enough.saturating_sub(self.work) / SQUARE_COST + 1)
                .min(MOST_SQUARES_PER_ATTEMPT),
            squares: 0,
            base_cases: 0,
            failure: None,
        };
        let result = evolution.run(self.root, &mut self.frames);
        let work =
            ATTEMPT_COST + evolution.squares * SQUARE_COST + evolution.base_cases * self.base_cost;
        self.work += work;
        self.pace.add_work(work);
        if let Some(error) = evolution.failure {
            // Forgetting helps only if it leaves room for a while.
            let before = self.partials.len();
            self.forget_spare_partials();
            if self.partials.len() >= before / 2 {
                return Err(error);
            }
        }
        Ok(result)
    }

    /// Keeps only the partial results that the present leap cannot do without.
    fn forget_spare_partials(&mut self) {
        let kept = self.needed().filter_map(|id| Some((id, *self.partials.get(&id)?)));
        self.partials = kept.collect();
    }

    /// Grows the tables or collects garbage until there is room for more items.
    fn make_room(&mut self, nodes: usize, leaves: usize) -> Result<()> {
        if self.partials.allocation_size() as u64 > self.soft_limit / PARTIALS_PARTS {
            self.forget_spare_partials();
        }
        // Where the allocator refuses, collecting may help as it does at the limit.
        let mut grown = self.grow(nodes, leaves);
        for keep_results in [true, false] {
            if grown == Ok(true) {
                break;
            }
            let per_spare = if keep_results { ITEMS_PER_SPARE } else { ITEMS_PER_SPARE_AT_LAST };
            let nodes = nodes + self.store.nodes.items.len() / per_spare;
            let leaves = leaves + self.store.leaves.items.len() / per_spare;
            self.collect(keep_results)?;
            grown = self.grow(nodes, leaves);
            while grown == Ok(false) && self.soft_limit < self.limit {
                self.soft_limit = self.soft_limit.saturating_mul(2).min(self.limit);
                grown = self.grow(nodes, leaves);
            }
        }
        match grown? {
            true => Ok(()),
            false if self.limit == u64::MAX => {
                Err(error!(TooLarge, "HashLife holds at most 2^30 squares, and more are needed"))
            }
            false => Err(error!(
                OutOfMemory,
                "the pattern does not fit in the memory limit of {}",
                Bytes(self.limit.into())
            )),
        }
    }

    /// Grows the tables for more items, and returns whether the soft limit has room for them.
    fn grow(&mut self, nodes: usize, leaves: usize) -> Result<bool> {
        self.store.make_room(
            nodes,
            leaves,
            self.soft_limit - self.soft_limit / (PARTIALS_PARTS / 2),
        )
    }

    /// The squares whose results the present leap cannot do without.
    fn needed(&self) -> impl Iterator<Item = Id> + '_ {
        self.in_progress.iter().copied().chain([self.root])
    }

    fn collect(&mut self, keep_results: bool) -> Result<()> {
        let with_results =
            |id| [id, self.store.node(id).result, self.partials.get(&id).copied().unwrap_or(EMPTY)];
        self.populations.take();
        // Collecting is how memory is won back, so the heap's limit must not prevent it.
        let roots = self.needed().flat_map(with_results);
        let roots = memory::with_credit(u64::MAX, || memory::collect(roots))?;
        self.work += COLLECTION_COST_PER_NODE * self.store.nodes.items.len() as u64;
        let renaming = memory::with_credit(u64::MAX, || self.store.collect(roots, keep_results))?;
        // Nothing may fail until all that names a square has its new name.
        self.store.reindex();
        for id in self.in_progress.iter_mut().chain([&mut self.root]) {
            *id = renaming.get(*id).unwrap_or(EMPTY);
        }
        let renamed = |(&id, &result)| renaming.get(id).zip(renaming.get(result));
        let kept = memory::with_credit(u64::MAX, || {
            memory::collect(self.partials.iter().filter_map(renamed))
        });
        self.partials.clear();
        kept.map(|kept| self.partials.extend(kept))
    }

    /// Forgets all but the present cells, and gives the memory back.
    pub fn shrink(&mut self) -> Result<()> {
        self.in_progress.clear();
        self.partials = HashMap::new();
        self.collect(false).map(|()| self.store.shrink())
    }

    /// Where the root's top-left cell lies.
    fn corner(&self) -> Point {
        self.centre.moved_by_squares(Point::new(-1, -1), self.level - 1)
    }

    pub fn tree(&self, layer: usize) -> Result<Tree> {
        transfer::export(&self.store, self.leaves, layer, self.root, self.level)
    }

    pub fn to_stack(&self) -> Result<Stack<'static>> {
        let trees = (0..self.leaves.layers()).map(|layer| self.tree(layer).map(Cow::Owned));
        Ok(Stack { trees: trees.collect::<Result<_>>()?, corner: self.corner() })
    }

    pub fn states(&self) -> Result<&States> {
        if let Some(states) = self.snapshot.get() {
            return Ok(states);
        }
        let layer = |layer| Pattern::from_tree(self.tree(layer)?, self.corner());
        let states = States::try_from_fn(self.leaves.layers(), layer)?;
        Ok(self.snapshot.get_or_init(|| states))
    }

    pub fn into_states(mut self) -> Result<States> {
        self.partials = HashMap::new();
        if let Some(states) = memory::if_spare(|| self.states().cloned()) {
            return Ok(states);
        }
        if self.leaves != Leaves::Bits {
            return self.shrink().and_then(|()| self.states().cloned());
        }
        let corner = self.corner();
        let tree = transfer::export_taking(self.store, self.root, self.level)?;
        Pattern::from_tree(tree, corner).map(States::from)
    }
}

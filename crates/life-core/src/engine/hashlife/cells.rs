//! Reads, writes and counts HashLife's cells where they are, with no copy of the tree.

use alloc::vec::Vec;
use hashbrown::HashMap;
use num_bigint::BigUint;

use super::HashLife;
use super::cycle::LeapCycle;
use super::store::{LEAF, STORE_LEAF_LEVEL, Store};
use crate::geometry::number::Count;
use crate::geometry::point::Point;
use crate::pattern::tree::{EMPTY, Id};
use crate::support::error::Result;
use crate::support::memory::TryRoom;

/// The populations of the nodes that have been counted, so that a count after a change visits only
/// what is new.
#[derive(Default)]
pub(super) struct Populations {
    known: HashMap<Id, BigUint>,
    /// Most entries are of past generations, so all are dropped beyond this many.
    most: usize,
}

impl Populations {
    /// They may grow to four times the nodes of one generation, and to this many in any case.
    const ALWAYS_KEPT: usize = 1 << 14;

    fn of_root(&mut self, store: &Store, root: Id) -> Result<BigUint> {
        if self.known.len() >= self.most {
            self.known.clear();
            self.of(store, root)?;
            self.most = Self::ALWAYS_KEPT.max(4 * self.known.len());
        }
        self.of(store, root)
    }

    fn of(&mut self, store: &Store, id: Id) -> Result<BigUint> {
        if id == EMPTY || id & LEAF != 0 {
            let words: [u64; 4] = bytemuck::cast(*store.cells(id));
            return Ok(words.into_iter().map(u64::count_ones).sum::<u32>().into());
        }
        if let Some(known) = self.known.get(&id) {
            return Ok(known.clone());
        }
        let sum: BigUint =
            store.children(id).into_iter().map(|child| self.of(store, child)).sum::<Result<_>>()?;
        self.known.try_room(1)?;
        self.known.insert(id, sum.clone());
        Ok(sum)
    }
}

impl HashLife {
    pub fn population(&self) -> Result<Count> {
        match self.snapshot.get() {
            Some(pattern) => Ok(pattern.population()),
            None => self.populations.borrow_mut().of_root(&self.store, self.root).map(Count),
        }
    }

    pub fn get(&self, x: i64, y: i64) -> bool {
        let cell = &Point::from((x, y)) - &self.corner();
        if cell.x < 0 || cell.y < 0 || cell.bits() > self.level.into() {
            return false;
        }
        let below = (STORE_LEAF_LEVEL..self.level).rev();
        let leaf =
            below.fold(self.root, |id, level| self.store.children(id)[cell.quarter_at(level)]);
        let Point { x, y } = cell.within_square(STORE_LEAF_LEVEL).map(|at| at as usize);
        self.store.cells(leaf)[y % 4][y / 4] >> x & 1 == 1
    }

    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        let cell = Point::from((x, y));
        while u64::from(self.level) <= (&cell - &self.centre).bits() {
            self.expand()?;
        }
        self.make_room(self.level as usize, 1)?;
        let cell = &cell - &self.corner();
        let (mut id, mut trail) = (self.root, Vec::new());
        for level in (STORE_LEAF_LEVEL..self.level).rev() {
            let (children, quarter) = (self.store.children(id), cell.quarter_at(level));
            trail.push((children, quarter));
            id = children[quarter];
        }
        let Point { x, y } = cell.within_square(STORE_LEAF_LEVEL).map(|at| at as usize);
        let mut cells = *self.store.cells(id);
        cells[y % 4][y / 4] = cells[y % 4][y / 4] & !(1 << x) | u16::from(alive) << x;
        let leaf = self.store.leaf(cells);
        self.root = trail.into_iter().rfold(leaf, |id, (mut children, quarter)| {
            children[quarter] = id;
            self.store.join(children)
        });
        self.cycle = LeapCycle::default();
        self.snapshot.take();
        Ok(())
    }
}

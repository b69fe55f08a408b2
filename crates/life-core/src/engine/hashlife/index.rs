//! A hash index over an array of items that only grows, or is rebuilt.

use alloc::vec::Vec;

use crate::kernel::hints;
use crate::support::error::Result;
use crate::support::memory::{self, TryVec};

/// Open addressing with linear probing. A slot is 0, or an item's number in its low bits and more
/// of the item's hash in the rest, so that a probe rarely reads an item in vain.
pub(super) struct Index {
    slots: Vec<u32>,
    /// The slots less one. It also masks an item's number.
    mask: u32,
}

impl Index {
    /// An empty index. `slots` is a power of two.
    pub fn new(slots: usize) -> Result<Self> {
        Ok(Self { slots: memory::zeroed(slots as u64)?, mask: (slots - 1) as u32 })
    }

    /// Forgets all items, and grows to `slots` in place, so that two tables never take memory at
    /// once. If that fails, nothing changes.
    pub fn reset(&mut self, slots: usize) -> Result<()> {
        self.slots.try_room_exact(slots - self.slots.len())?;
        hints::prefer_huge_pages(&mut self.slots);
        hints::populate(&mut self.slots);
        self.slots.clear();
        self.slots.resize(slots, 0);
        self.mask = (slots - 1) as u32;
        Ok(())
    }

    /// Leaves at most `slots`, whose content is stale.
    pub fn shrink(&mut self, slots: usize) {
        self.slots.truncate(slots);
        self.slots.shrink_to_fit();
        self.mask = (self.slots.len() - 1) as u32;
    }

    pub fn clear(&mut self) {
        self.slots.fill(0);
    }

    /// Indexes items from 1 on. The index is empty, and has more slots than there are items.
    pub fn fill_all<T>(&mut self, items: &[T], hash: impl Fn(&T) -> u64) {
        const AHEAD: usize = 16;
        for (number, item) in items.iter().enumerate().skip(1) {
            if let Some(later) = items.get(number + AHEAD) {
                self.prefetch(hash(later));
            }
            let hash = hash(item);
            if let Err(slot) = self.find(hash, |_| false) {
                self.fill(slot, hash, number as u32);
            }
        }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((hash >> 32) as u32 & self.mask) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        hints::prefetch(&self.slots, self.home(hash));
    }

    /// The number of the item that is most likely meant, or 0.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> u32 {
        let (home, tag) = (self.home(hash), hash as u32 & !self.mask);
        let number =
            (self.slots[home] ^ tag).min(self.slots[(home + 1) & self.mask as usize] ^ tag);
        core::hint::select_unpredictable(number <= self.mask, number, 0)
    }

    /// The item's number, or else the slot where it belongs.
    #[inline(always)]
    pub fn find(&self, hash: u64, is_item: impl Fn(u32) -> bool) -> Result<u32, usize> {
        let (mut slot, tag) = (self.home(hash), hash as u32 & !self.mask);
        loop {
            let entry = self.slots[slot];
            if entry == 0 {
                return Err(slot);
            }
            if entry ^ tag <= self.mask && is_item(entry ^ tag) {
                return Ok(entry ^ tag);
            }
            slot = (slot + 1) & self.mask as usize;
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, slot: usize, hash: u64, number: u32) {
        self.slots[slot] = hash as u32 & !self.mask | number;
    }
}

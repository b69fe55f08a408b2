//! A hash index over an array of items that only grows, or is rebuilt.

use alloc::vec::Vec;

use crate::error::Result;
use crate::kernel::hints;
use crate::memory;

/// Open addressing with linear probing. A slot is 0, or an item's number in its low bits and more
/// of the item's hash in the rest, so that a probe rarely reads an item in vain.
pub(super) struct Index {
    slots: Vec<u32>,
    /// The slots less one. It also masks an item's number.
    mask: u32,
}

impl Index {
    /// Indexes items from 1 on. There must be fewer of them than `slots`, a power of two.
    pub fn new<T>(slots: usize, items: &[T], hash: impl Fn(&T) -> u64) -> Result<Self> {
        const AHEAD: usize = 16;
        let mut index = Self { slots: memory::zeroed(slots as u64)?, mask: (slots - 1) as u32 };
        hints::prefer_huge_pages(&mut index.slots);
        hints::populate(&mut index.slots);
        for (number, item) in items.iter().enumerate().skip(1) {
            if let Some(later) = items.get(number + AHEAD) {
                index.prefetch(hash(later));
            }
            let hash = hash(item);
            if let Err(slot) = index.find(hash, |_| false) {
                index.fill(slot, hash, number as u32);
            }
        }
        Ok(index)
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

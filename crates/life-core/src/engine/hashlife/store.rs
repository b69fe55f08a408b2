//! The squares that HashLife knows, each stored once.

use alloc::{vec, vec::Vec};

use super::index::Index;
use crate::kernel::hints;
use crate::pattern::tree::{EMPTY, Id, Quad};
use crate::support::error::Result;
use crate::support::memory::TryVec;

/// The level of the store's leaves: 16×16 cells, or four of a pattern's leaves.
pub(super) const STORE_LEAF_LEVEL: u32 = 4;
/// Marks the names of leaves. [`EMPTY`] is the empty square of every level.
pub(super) const LEAF: Id = 1 << 31;
pub(super) const UNKNOWN: Id = Id::MAX;

/// `[k][i]` is row `4i + k`, as in the kernel's window.
pub(super) type Leaf = [[u16; 4]; 4];

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub children: Quad,
    /// The middle half of the square after a quarter of its side in generations, if known.
    pub result: Id,
}

/// Items are appended, so that those made together lie together, and children precede parents.
pub(super) struct Table<T> {
    pub items: Vec<T>,
    pub index: Index,
}

pub(super) trait Item: Copy {
    /// What makes it the square that it is. The default is the empty square.
    type Key: Copy + Default + PartialEq;

    fn new(key: Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn hash_of(key: &Self::Key) -> u64;

    #[inline(always)]
    fn hash(&self) -> u64 {
        Self::hash_of(self.key())
    }
}

#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

impl Item for Node {
    type Key = Quad;

    #[inline(always)]
    fn new(children: Quad) -> Self {
        Self { children, result: UNKNOWN }
    }

    #[inline(always)]
    fn key(&self) -> &Quad {
        &self.children
    }

    #[inline(always)]
    fn hash_of(children: &Quad) -> u64 {
        let [north, south]: [u64; 2] = bytemuck::cast(*children);
        fold(north ^ 0x243F_6A88_85A3_08D3, south ^ 0x9E37_79B9_7F4A_7C15)
    }
}

impl Item for Leaf {
    type Key = Self;

    #[inline(always)]
    fn new(cells: Self) -> Self {
        cells
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn hash_of(cells: &Self) -> u64 {
        let [a, b, c, d]: [u64; 4] = bytemuck::cast(*cells);
        let halves = fold(a ^ 0x243F_6A88_85A3_08D3, b ^ 0x9E37_79B9_7F4A_7C15)
            ^ fold(c ^ 0xA409_3822_299F_31D0, d ^ 0x4528_21E6_38D0_1377);
        crate::support::bits::mix(halves)
    }
}

impl<T: Item> Table<T> {
    const FIRST_SLOTS: usize = 256;

    fn new(empty: T) -> Result<Self> {
        Ok(Self { index: Index::new(Self::FIRST_SLOTS)?, items: vec![empty] })
    }

    /// Items that can be added before the table must grow. The index is kept half empty.
    pub fn room(&self) -> usize {
        self.items.capacity().min(self.index.len() / 2).saturating_sub(self.items.len())
    }

    fn bytes_for(capacity: usize, slots: usize) -> u64 {
        capacity as u64 * size_of::<T>() as u64 + slots as u64 * 4
    }

    pub fn bytes(&self) -> u64 {
        Self::bytes_for(self.items.capacity(), self.index.len())
    }

    /// Grows to have room for `more` items, and for as many as it holds if `limit` bytes allow.
    /// Returns whether they allow enough. An error is the allocator's, and leaves the table valid.
    fn grow(&mut self, more: usize, limit: u64) -> Result<bool> {
        let needed = self.items.len() + more;
        // Small tables take big strides, since each growth rebuilds the index.
        let stride = if needed < 1 << 18 { 4 } else { 2 };
        let most = (self.index.len() / 2 * stride).max(needed.next_power_of_two()).min(1 << 30);
        let candidates = [most, most / 2, most / 4].map(|half| {
            let affordable = limit.saturating_sub(8 * half as u64) / size_of::<T>() as u64;
            (affordable.min(half as u64) as usize, 2 * half)
        });
        let (capacity, slots) =
            candidates.into_iter().max_by_key(|&(capacity, _)| capacity).unwrap_or_default();
        if capacity < needed {
            return Ok(false);
        }
        self.items.try_room_exact(capacity - self.items.len())?;
        hints::prefer_huge_pages(&mut self.items);
        if slots > self.index.len() {
            self.index.reset(slots)?;
            self.index.fill_all(&self.items, T::hash);
        }
        Ok(true)
    }

    fn shrink(&mut self) {
        self.items.shrink_to_fit();
        self.index.shrink((2 * self.items.len()).next_power_of_two().max(Self::FIRST_SLOTS));
        self.reindex();
    }

    /// For when the items have moved.
    pub fn reindex(&mut self) {
        self.index.clear();
        self.index.fill_all(&self.items, T::hash);
    }

    /// The caller has made sure that there is room.
    #[inline(always)]
    fn intern(&mut self, key: &T::Key) -> u32 {
        if *key == T::Key::default() {
            return EMPTY;
        }
        let hash = T::hash_of(key);
        self.index.find(hash, |number| self.items[number as usize].key() == key).unwrap_or_else(
            |slot| {
                let number = self.items.len() as u32;
                self.index.fill(slot, hash, number);
                self.items.push(T::new(*key));
                number
            },
        )
    }

    /// Appends the numbers of the items. Each pass fetches what the next one reads, and only the
    /// last has a branch to mispredict.
    #[inline(never)]
    fn intern_all(&mut self, keys: &[T::Key], numbers: &mut Vec<u32>) -> Option<()> {
        if self.room() < keys.len() {
            return None;
        }
        let start = numbers.len();
        numbers.resize(start + keys.len(), 0);
        let (numbers, index, items) = (&mut numbers[start..], &self.index, &self.items[..]);
        keys.iter().for_each(|key| index.prefetch(T::hash_of(key)));
        for (key, guess) in keys.iter().zip(numbers.iter_mut()) {
            *guess = index.guess(T::hash_of(key));
            hints::prefetch(items, *guess as usize);
        }
        for (keys, numbers) in keys.chunks(64).zip(numbers.chunks_mut(64)) {
            let mut wrong = 0;
            for (key, &guess) in keys.iter().zip(numbers.iter()).rev() {
                wrong = 2 * wrong + u64::from(self.items[guess as usize].key() != key);
            }
            for at in crate::support::bits::ones(wrong) {
                numbers[at as usize] = self.intern(&keys[at as usize]);
            }
        }
        Some(())
    }
}

pub(super) struct Store {
    pub nodes: Table<Node>,
    pub leaves: Table<Leaf>,
}

impl Store {
    pub fn new() -> Result<Self> {
        Ok(Self {
            nodes: Table::new(Node { children: [EMPTY; 4], result: EMPTY })?,
            leaves: Table::new(Leaf::default())?,
        })
    }

    pub fn bytes(&self) -> u64 {
        self.nodes.bytes() + self.leaves.bytes()
    }

    /// Gives back the memory that its squares do not need.
    pub fn shrink(&mut self) {
        self.nodes.shrink();
        self.leaves.shrink();
    }

    /// The nodes and the leaves, without their indexes.
    pub fn into_items(self) -> (Vec<Node>, Vec<Leaf>) {
        (self.nodes.items, self.leaves.items)
    }

    /// Tries to make room for this many more nodes and leaves within `limit` bytes.
    pub fn make_room(&mut self, nodes: usize, leaves: usize, limit: u64) -> Result<bool> {
        // Neither table may take all, or the other could never grow again.
        let share = |other: u64| limit.saturating_sub(other.max(limit / 8));
        Ok((self.nodes.room() >= nodes || self.nodes.grow(nodes, share(self.leaves.bytes()))?)
            && (self.leaves.room() >= leaves
                || self.leaves.grow(leaves, share(self.nodes.bytes()))?))
    }

    #[inline(always)]
    pub fn node(&self, id: Id) -> &Node {
        &self.nodes.items[id as usize]
    }

    #[inline(always)]
    pub fn children(&self, id: Id) -> Quad {
        self.node(id).children
    }

    #[inline(always)]
    pub fn cells(&self, leaf: Id) -> &Leaf {
        &self.leaves.items[(leaf & !LEAF) as usize]
    }

    #[inline(always)]
    pub fn prefetch_node(&self, id: Id) {
        hints::prefetch(&self.nodes.items, id as usize);
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, leaf: Id) {
        hints::prefetch(&self.leaves.items, (leaf & !LEAF) as usize);
    }

    /// The caller has made sure that there is room.
    pub fn join(&mut self, children: Quad) -> Id {
        self.nodes.intern(&children)
    }

    /// The caller has made sure that there is room.
    pub fn leaf(&mut self, cells: Leaf) -> Id {
        leaf_name(self.leaves.intern(&cells))
    }

    /// Appends the squares to `ids`. `None` if there may be no room for them.
    #[inline(always)]
    pub fn join_all(&mut self, quads: &[Quad], ids: &mut Vec<Id>) -> Option<()> {
        self.nodes.intern_all(quads, ids)
    }

    /// The same for leaves. `ids` must be empty.
    pub fn leaf_all(&mut self, cells: &[Leaf], ids: &mut Vec<Id>) -> Option<()> {
        self.leaves.intern_all(cells, ids)?;
        ids.iter_mut().for_each(|id| *id = leaf_name(*id));
        Some(())
    }
}

fn leaf_name(number: u32) -> Id {
    if number == EMPTY { EMPTY } else { LEAF | number }
}

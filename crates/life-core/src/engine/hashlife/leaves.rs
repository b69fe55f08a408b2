//! How each family of rules keeps its cells in the store.
//!
//! Above 16×16 cells, all squares are the same to HashLife. Everything but the base case reads and
//! writes that size, a *block*, as one [`Leaf`] of bits for each [layer](crate::pattern::layers).

use super::store::{Leaf, STORE_LEAF_LEVEL, Squares, Writer};
use crate::pattern::layers;
use crate::pattern::tree::{EMPTY, Id};

/// A square of 4×4 states, which lies in the first half of a leaf.
pub(super) type Bytes = [[u8; 4]; 4];
const BYTES_LEVEL: u32 = 2;
/// A node of a chain has this many layers, and then the rest of the chain.
const LINK: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leaves {
    /// A block is one leaf.
    Bits,
    /// A block is a chain of nodes with a leaf for each of so many layers.
    Chained(usize),
    /// A block is two levels of nodes over [`Bytes`], whose states need so many layers.
    Bytes(usize),
}

pub(super) fn to_bytes(leaf: Leaf) -> Bytes {
    bytemuck::cast::<_, [Bytes; 2]>(leaf)[0]
}

pub(super) fn from_bytes(states: Bytes) -> Leaf {
    bytemuck::cast([states, Bytes::default()])
}

impl Leaves {
    pub fn layers(self) -> usize {
        if let Self::Chained(layers) | Self::Bytes(layers) = self { layers } else { 1 }
    }

    /// The level of the squares that a base case takes four of.
    pub fn level(self) -> u32 {
        if let Self::Bytes(_) = self { BYTES_LEVEL } else { STORE_LEAF_LEVEL }
    }

    /// The most nodes and leaves that a square of that level takes.
    pub fn smallest_size(self) -> (usize, usize) {
        if let Self::Chained(layers) = self { (layers.div_ceil(LINK), layers) } else { (0, 1) }
    }

    /// The most that a block takes.
    pub fn block_size(self) -> (usize, usize) {
        if let Self::Bytes(_) = self { (5, 16) } else { self.smallest_size() }
    }

    pub fn read(self, store: Squares<'_>, block: Id, layer: usize) -> Leaf {
        match self {
            Self::Bits => store.cells(block),
            Self::Chained(_) => store.cells(chained(store, block, layer)),
            Self::Bytes(_) => {
                let mut bits = Leaf::default();
                for (outer, quarter) in store.children(block).into_iter().enumerate() {
                    for (inner, leaf) in store
                        .children(quarter)
                        .into_iter()
                        .enumerate()
                        .filter(|leaf| leaf.1 != EMPTY)
                    {
                        let (left, band) =
                            (outer % 2 * 8 + inner % 2 * 4, outer / 2 * 2 + inner / 2);
                        for (y, row) in to_bytes(store.cells(leaf)).iter().enumerate() {
                            let cells = row.iter().rfold(0, |cells, &state| {
                                cells << 1 | layers::bits_of(state) >> layer & 1
                            });
                            bits[y][band] |= cells << left;
                        }
                    }
                }
                bits
            }
        }
    }

    /// The block with these layers, and with any further ones empty.
    pub fn write(self, store: &mut Writer<'_>, layers: &[Leaf]) -> Id {
        match self {
            Self::Bits => store.leaf(layers[0]),
            Self::Chained(_) => layers.chunks(LINK).rfold(EMPTY, |rest, layers| {
                let [a, b, c] =
                    [0, 1, 2].map(|at| layers.get(at).map_or(EMPTY, |&cells| store.leaf(cells)));
                store.join([a, b, c, rest])
            }),
            Self::Bytes(_) => {
                let quarters = core::array::from_fn(|outer| {
                    let leaves = core::array::from_fn(|inner| {
                        let (left, band) =
                            (outer % 2 * 8 + inner % 2 * 4, outer / 2 * 2 + inner / 2);
                        let state = |x: usize, y: usize| {
                            layers::state_of(
                                layers.iter().map(|bits| bits[y][band] >> (left + x) & 1 == 1),
                            )
                        };
                        store.leaf(from_bytes(core::array::from_fn(|y| {
                            core::array::from_fn(|x| state(x, y))
                        })))
                    });
                    store.join(leaves)
                });
                store.join(quarters)
            }
        }
    }
}

/// The leaf of one layer of a chain.
#[inline]
pub(super) fn chained(store: Squares<'_>, block: Id, layer: usize) -> Id {
    store.children((0..layer / LINK).fold(block, |link, _| store.children(link)[LINK]))
        [layer % LINK]
}

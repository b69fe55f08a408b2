//! Builds a tree from rows of cells, in time that follows the number of runs and not their length.
//!
//! Eight rows make a band of leaves. Two bands of a level make one of the next, so at most one
//! band per level waits for its partner.

use alloc::vec::Vec;

use super::tree::{EMPTY, Forest, Id, LEAF_LEVEL, Tree};

/// Coordinates given to a builder, and the sides of a pattern that is read as runs, stay below this.
pub(crate) const MAX_SPAN: u64 = 1 << 60;

/// Leaves nearer than this are collected in an array; further ones are sorted.
const NEAR_LEAVES: u64 = 1 << 17;

/// `count` equal squares side by side, the first being the `x`th of its band.
#[derive(Clone, Copy)]
pub(super) struct Repeat {
    pub x: u64,
    pub count: u64,
    pub id: Id,
}

/// Appends to a band, which omits empty squares and merges equal neighbours.
pub(super) fn extend_band(band: &mut Vec<Repeat>, next: Repeat) {
    match band.last_mut() {
        _ if next.id == EMPTY || next.count == 0 => {}
        Some(last) if last.id == next.id && last.x + last.count == next.x => {
            last.count += next.count
        }
        _ => band.push(next),
    }
}

#[derive(Default)]
pub(crate) struct Builder {
    forest: Forest,
    /// Which band of eight rows is being filled.
    band: u64,
    near: Vec<u64>,
    touched: Vec<u64>,
    /// From this leaf of the band on, these cells are inverted.
    toggles: Vec<(u64, u64)>,
    /// By level: the row of squares, and its band.
    waiting: Vec<Option<(u64, Vec<Repeat>)>>,
}

impl Builder {
    /// Adds `length` live cells from `(x, y)` on. Rows come in order, and runs do not overlap.
    #[inline]
    pub fn run(&mut self, x: u64, y: u64, length: u64) {
        self.enter_band(y / 8);
        let (shift, end) = (y % 8 * 8, x + length);
        let from = |x: u64| (0xFF << (x % 8) & 0xFF) << shift;
        if x / 8 == end / 8 {
            return self.add(x / 8, from(x) ^ from(end));
        }
        self.add(x / 8, from(x));
        if x / 8 + 1 < end / 8 {
            self.toggles.extend([(x / 8 + 1, from(0)), (end / 8, from(0))]);
        }
        self.add(end / 8, from(0) ^ from(end));
    }

    /// Adds the leaf in column `x` and row `y` of leaves. Rows come in order.
    pub fn leaf(&mut self, x: u64, y: u64, cells: u64) {
        self.enter_band(y);
        self.add(x, cells);
    }

    #[inline]
    fn enter_band(&mut self, band: u64) {
        if band != self.band {
            debug_assert!(band > self.band);
            self.close_band();
            self.band = band;
        }
    }

    #[inline]
    fn add(&mut self, x: u64, cells: u64) {
        if x >= NEAR_LEAVES {
            return self.toggles.extend([(x, cells), (x + 1, cells)]);
        }
        if x as usize >= self.near.len() {
            self.near.resize(x as usize + 1, 0);
        }
        let leaf = &mut self.near[x as usize];
        if *leaf == 0 {
            self.touched.push(x);
        }
        *leaf |= cells;
    }

    fn close_band(&mut self) {
        self.touched.sort_unstable();
        for x in self.touched.drain(..) {
            let cells = core::mem::take(&mut self.near[x as usize]);
            self.toggles.extend([(x, cells), (x + 1, cells)]);
        }
        // A stable sort, because it merges the stretches that are in order already.
        self.toggles.sort_by_key(|&(x, _)| x);
        let mut band = Vec::new();
        let (mut x, mut cells) = (0, 0);
        for (next, inverted) in self.toggles.drain(..) {
            if next > x {
                extend_band(&mut band, Repeat { x, count: next - x, id: self.forest.leaf(cells) });
            }
            (x, cells) = (next, cells ^ inverted);
        }
        if !band.is_empty() {
            self.file(0, self.band, band);
        }
    }

    /// Files a band that is `height` levels above the leaves.
    fn file(&mut self, height: usize, row: u64, band: Vec<Repeat>) {
        if self.waiting.len() <= height {
            self.waiting.push(None);
        }
        match self.waiting[height].take() {
            Some((upper_row, upper)) if upper_row / 2 == row / 2 => {
                let joined = self.join(height, [&upper, &band]);
                self.file(height + 1, row / 2, joined);
            }
            earlier => {
                if let Some((row, band)) = earlier {
                    self.raise(height, row, &band);
                }
                self.waiting[height] = Some((row, band));
            }
        }
    }

    /// Passes up a band whose partner is empty.
    fn raise(&mut self, height: usize, row: u64, band: &[Repeat]) {
        let joined =
            self.join(height, if row.is_multiple_of(2) { [band, &[]] } else { [&[], band] });
        self.file(height + 1, row / 2, joined);
    }

    fn join(&mut self, height: usize, mut bands: [&[Repeat]; 2]) -> Vec<Repeat> {
        // The square at x, and where the band next changes.
        fn seek(band: &mut &[Repeat], x: u64) -> (Id, u64) {
            while band.first().is_some_and(|first| first.x + first.count <= x) {
                *band = &band[1..];
            }
            match band.first() {
                Some(first) if first.x <= x => (first.id, first.x + first.count),
                Some(first) => (EMPTY, first.x),
                None => (EMPTY, u64::MAX),
            }
        }
        let mut joined = Vec::new();
        let mut x = 0;
        loop {
            let [north_west, south_west] = bands.each_mut().map(|band| seek(band, 2 * x));
            let change = north_west.1.min(south_west.1);
            if change == u64::MAX {
                return joined;
            }
            let [north_east, south_east] = bands.each_mut().map(|band| seek(band, 2 * x + 1).0);
            let children = [north_west.0, north_east, south_west.0, south_east];
            let id = self.forest.branch(LEAF_LEVEL + height as u32 + 1, children);
            let count = (change / 2 - x).max(1);
            extend_band(&mut joined, Repeat { x, count, id });
            x += count;
        }
    }

    /// The tree, whose corner is the builder's `(0, 0)`.
    pub fn finish(mut self) -> Tree {
        self.close_band();
        let mut height = 0;
        while height < self.waiting.len() {
            let is_top = height + 1 == self.waiting.len();
            if let Some((row, band)) = self.waiting[height].take() {
                if let (true, 0, &[Repeat { x: 0, count: 1, id }]) = (is_top, row, &band[..]) {
                    return self.forest.finish(id, LEAF_LEVEL + height as u32);
                }
                self.raise(height, row, &band);
            }
            height += 1;
        }
        Tree::default()
    }
}

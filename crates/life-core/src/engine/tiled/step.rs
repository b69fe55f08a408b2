//! One step of the tiles that are awake.

use alloc::vec::Vec;

use super::tiles::{Cells, NONE, STRIDE, Tiles};
use crate::kernel::window::{self, Window};
use crate::kernel::{Circuit, Cpu, Job, Kernel, Rows, RuleJob, hints};
use crate::pattern::layers;

/// Computes the tiles of `awake` and fills the queue for the next step.
pub(super) struct Step<'a> {
    pub tiles: &'a mut Tiles,
    pub awake: &'a [u32],
    /// Gets the tiles whose changes reach a missing neighbour, with the directions.
    pub frontier: &'a mut Vec<(u32, u8)>,
    pub generations: u32,
    pub starts_odd: bool,
}

/// What a step does with the cells of one tile.
trait Visit {
    /// Stores them in the other phase, and returns where they differ from those that were there.
    fn visit<R: Rows, const PHASE: usize>(
        &mut self,
        cells: &mut [Cells],
        digits: &mut [Vec<Cells>],
        tile: u32,
        neighbours: [u32; 3],
    ) -> R;
}

struct TwoStates<'a, K> {
    circuits: &'a [K; 2],
    generations: u32,
    starts_odd: bool,
}

impl<K: Circuit> Visit for TwoStates<'_, K> {
    #[inline(always)]
    fn visit<R: Rows, const PHASE: usize>(
        &mut self,
        cells: &mut [Cells],
        _: &mut [Vec<Cells>],
        tile: u32,
        neighbours: [u32; 3],
    ) -> R {
        let rows = gather::<R, PHASE>(cells, tile, neighbours);
        let rows = window::advance(rows, self.circuits, self.starts_odd, self.generations, STRIDE);
        replace(&mut cells[tile as usize].0[1 - PHASE], rows)
    }
}

struct Layers<'a> {
    kernel: &'a Kernel,
    generations: u32,
    windows: [Window; layers::MOST],
}

impl Visit for Layers<'_> {
    #[inline(always)]
    fn visit<R: Rows, const PHASE: usize>(
        &mut self,
        cells: &mut [Cells],
        digits: &mut [Vec<Cells>],
        tile: u32,
        neighbours: [u32; 3],
    ) -> R {
        let (windows, mut changed) = (&mut self.windows[..=digits.len()], R::splat(0));
        for (layer, window) in windows.iter_mut().enumerate() {
            let [a, b, c, d] = gather::<R, PHASE>(
                if layer == 0 { cells } else { &digits[layer - 1] },
                tile,
                neighbours,
            );
            *window = [a.store(), b.store(), c.store(), d.store()];
        }
        self.kernel.advance_layers(windows, self.generations, STRIDE);
        for (layer, [a, b, c, d]) in windows.iter().enumerate() {
            let cells = if layer == 0 { &mut *cells } else { &mut digits[layer - 1] };
            let rows = [R::load(a), R::load(b), R::load(c), R::load(d)];
            changed = changed | replace(&mut cells[tile as usize].0[1 - PHASE], rows);
        }
        changed
    }
}

/// Stores the part of a window that is a tile, and returns where that differs from before.
#[inline(always)]
fn replace<R: Rows>(stored: &mut Window, rows: [R; 4]) -> R {
    const CORE: u32 = 0xFF_FFFF;
    let (core, mut changed) = (R::load(&[CORE, CORE, CORE, CORE, CORE, CORE, 0, 0]), R::splat(0));
    for k in 0..4 {
        changed = changed | ((rows[k] & core) ^ R::load(&stored[k]));
        stored[k] = (rows[k] & core).store();
    }
    changed
}

impl RuleJob for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu, K: Circuit>(self, circuits: &[K; 2]) {
        let visit =
            TwoStates { circuits, generations: self.generations, starts_odd: self.starts_odd };
        self.run_with::<C::Rows>(visit);
    }
}

/// Under Generations the kernel is called for each tile, so this is compiled once for all circuits.
struct LayeredStep<'a>(Step<'a>, &'a Kernel);

impl Job for LayeredStep<'_> {
    #[cfg(test)]
    const HAS_VECTORS: bool = false;
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self) {
        let visit =
            Layers { kernel: self.1, generations: self.0.generations, windows: Default::default() };
        self.0.run_with::<C::Rows>(visit);
    }
}

impl Step<'_> {
    pub fn take(self, kernel: &Kernel) {
        if kernel.layers() == 1 {
            kernel.run(self)
        } else {
            kernel.isa().run(LayeredStep(self, kernel))
        }
    }

    #[inline(always)]
    fn run_with<R: Rows>(self, visit: impl Visit) {
        if self.tiles.phase == 0 {
            self.run_from::<R, 0>(visit);
        } else {
            self.run_from::<R, 1>(visit);
        }
    }

    #[inline(always)]
    fn run_from<R: Rows, const PHASE: usize>(self, mut visit: impl Visit) {
        let Tiles { cells, digits, links, queue, .. } = self.tiles;
        let (cells, links) = (&mut cells[..], &mut links[..]);
        self.awake.iter().for_each(|&tile| links[tile as usize].queued = false);
        // Room for every wake-up, so that they need no branch.
        queue.resize(links.len().min(4 * self.awake.len()) + 1, NONE);
        let (slots, mut queued) = (&mut queue[..], 0);

        // Tiles that have outgrown the cache are fetched a few visits ahead.
        const NEAR_CACHE_TILES: usize = 2000;
        const AHEAD: usize = 4;
        let is_large = self.awake.len() > NEAR_CACHE_TILES;
        // The part of the result that the neighbours' windows overlap.
        let (shared_columns, shared_lanes) =
            if PHASE == 0 { (0xFF << 16, 0b11_0000) } else { (0xFF, 0b11) };
        for (at, &tile) in self.awake.iter().enumerate() {
            if is_large && let Some(&[soon, .., later]) = self.awake[at..].get(AHEAD..=2 * AHEAD) {
                hints::prefetch(links, later as usize);
                hints::prefetch_all(&cells[later as usize]);
                for neighbour in links[soon as usize].neighbours[PHASE] {
                    hints::prefetch_all(&cells[neighbour as usize].0[PHASE]);
                }
            }
            let neighbours = links[tile as usize].neighbours[PHASE];
            let changed = visit.visit::<R, PHASE>(cells, digits, tile, neighbours);
            let (anywhere, across) =
                (changed.occupied(), (changed & R::load(&[shared_columns; 8])).occupied());
            let reached = [across, anywhere & shared_lanes, across & shared_lanes];
            let mut missing = 0;
            let mut wake = |tile: u32, wanted: bool| {
                let flag = &mut links[tile as usize].queued;
                slots[queued] = tile;
                queued += usize::from(wanted & !*flag);
                *flag |= wanted;
            };
            wake(tile, anywhere != 0);
            for direction in 0..3 {
                wake(neighbours[direction], reached[direction] != 0);
                missing |= u8::from((reached[direction] != 0) & (neighbours[direction] == NONE))
                    << direction;
            }
            if missing != 0 {
                self.frontier.push((tile, missing));
            }
        }
        queue.truncate(queued);
    }
}

/// The tile's 24×24 cells with 8 more columns and rows: after them in phase 0, before in phase 1.
#[inline(always)]
fn gather<R: Rows, const PHASE: usize>(
    cells: &[Cells],
    tile: u32,
    [across, down, diagonal]: [u32; 3],
) -> [R; 4] {
    let of = |tile: u32| &cells[tile as usize].0[PHASE];
    let (own, across, down, diagonal) = (of(tile), of(across), of(down), of(diagonal));
    let mut rows = [R::splat(0); 4];
    for k in 0..4 {
        let (own, across) = (R::load(&own[k]), R::load(&across[k]));
        let (down, diagonal) = (R::load(&down[k]), R::load(&diagonal[k]));
        rows[k] = if PHASE == 0 {
            let below =
                (down | diagonal.eastward(24)).rotate::<2>() & R::load(&[0, 0, 0, 0, 0, 0, !0, !0]);
            own | across.eastward(24) | below
        } else {
            let above = (down.eastward(8) | diagonal.westward(16)).rotate::<4>()
                & R::load(&[!0, !0, 0, 0, 0, 0, 0, 0]);
            (own.eastward(8) | across.westward(16)).rotate::<6>() | above
        };
    }
    rows
}

/// Counts the live cells. As a job, it gets the CPU's instruction for that.
pub(super) struct Population<'a>(pub &'a Tiles);

impl Job for Population<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<C: Cpu>(self) -> u64 {
        let mut population = 0;
        for tile in &self.0.cells {
            for word in bytemuck::cast::<_, [u64; 16]>(tile.0[self.0.phase]) {
                population += u64::from(word.count_ones());
            }
        }
        population
    }
}

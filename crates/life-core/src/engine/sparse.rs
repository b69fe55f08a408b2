//! The sparse stepper, after Ward Christensen and Leor Zolman.
//!
//! Each cell is a byte with its state and the number of its live neighbours. A cell that is born
//! adds one to the eight counts around it, and one that dies takes one away. Only the cells whose
//! byte changed can change next, so a generation costs in proportion to the activity.
//!
//! The bytes are kept in blocks of 64×64, a memory page each, so that a small pattern touches few
//! pages however wide the board is.

use alloc::{format, vec::Vec};

use super::settings::Settings;
use super::stepper::{Stepper, check_same_board};
use crate::geometry::board::Surface;
use crate::grid::Grid;
use crate::rule::Rule;
use crate::support::bits;
use crate::support::error::{Result, error};
use crate::support::memory;

const COUNT: u8 = 0b1111;
const ALIVE: u8 = 1 << 4;
/// The byte changed since the cell was last judged.
const STALE: u8 = 1 << 5;
/// The cell was judged to change in this generation.
const DUE: u8 = 1 << 6;

const SIDE: usize = 64;
const BLOCK: usize = SIDE * SIDE;

/// Steps a bounded board in time that follows the number of cells that change.
///
/// It reserves a byte and a quarter for each cell, and allocates nothing after it is made.
pub struct SparseStepper {
    surface: Surface,
    rule: Rule,
    /// Bit `byte & (ALIVE | COUNT)` says whether the cell changes, if counts settle that.
    changes: Option<u32>,
    cells: Vec<u8>,
    blocks_across: usize,
    /// Which blocks have ever been written.
    used: Vec<bool>,
    stale: List,
    due: List,
    population: u64,
    fingerprint: u64,
    /// The cells that changed in the last generation.
    activity: u64,
}

/// The cells that have some flag. When there are too many to list, all cells are searched, which
/// by then costs no more than handling the flagged ones.
#[derive(Default)]
struct List {
    cells: Vec<usize>,
    count: usize,
}

impl List {
    #[inline]
    fn push_if(&mut self, cell: usize, wanted: bool) {
        if let Some(slot) = self.cells.get_mut(self.count) {
            *slot = cell;
        }
        self.count += usize::from(wanted);
    }
}

impl core::fmt::Debug for SparseStepper {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("SparseStepper")
            .field("board", &crate::Board::from(self.surface))
            .finish_non_exhaustive()
    }
}

impl SparseStepper {
    /// A stepper for boards like `grid`'s, loaded with its cells.
    ///
    /// Fails for a B0 rule whose background flashes, under which no cell is ever at rest.
    pub fn new(grid: &Grid, rule: Rule) -> Result<Self> {
        Self::new_with(grid, rule, &Settings::new())
    }

    /// As [`new`](Self::new), with a memory limit.
    pub fn new_with(grid: &Grid, rule: Rule, settings: &Settings) -> Result<Self> {
        let mut stepper = Self::empty(grid.surface(), rule, settings.memory)?;
        stepper.load(grid)?;
        Ok(stepper)
    }

    pub(crate) fn empty(surface: Surface, rule: Rule, limit: u64) -> Result<Self> {
        if rule.alternates() {
            return Err(error!(
                Unsupported,
                "the sparse engine cannot run {rule}, whose background flashes"
            ));
        }
        let [across, down] =
            [surface.width, surface.height].map(|side| u64::from(side).div_ceil(SIDE as u64));
        let bytes = across * down * BLOCK as u64;
        let listed = bytes / 64;
        let needed = u128::from(bytes) + 2 * u128::from(listed) * size_of::<usize>() as u128;
        let what = format!("a {}x{} board in the sparse engine", surface.width, surface.height);
        memory::check(what, needed, limit)?;
        let [rule, _] = rule.phases();
        let list = || memory::zeroed(listed).map(|cells| List { cells, count: 0 });
        Ok(Self {
            surface,
            rule,
            changes: rule
                .counts()
                .map(|counts| u32::from(counts.birth) | u32::from(!counts.survival) << 16),
            cells: memory::zeroed(bytes)?,
            blocks_across: across as usize,
            used: memory::zeroed(across * down)?,
            stale: list()?,
            due: list()?,
            population: 0,
            fingerprint: 0,
            activity: 0,
        })
    }

    #[inline]
    fn index(&self, (x, y): (u32, u32)) -> usize {
        let (x, y) = (x as usize, y as usize);
        (y / SIDE * self.blocks_across + x / SIDE) * BLOCK + y % SIDE * SIDE + x % SIDE
    }

    #[inline]
    fn position(&self, cell: usize) -> (u32, u32) {
        let block = cell / BLOCK;
        let (x, y) = (block % self.blocks_across * SIDE, block / self.blocks_across * SIDE);
        ((x + cell % SIDE) as u32, (y + cell % BLOCK / SIDE) as u32)
    }

    /// The 3×3 cells around `cell` in reading order, if they lie on the board in one block.
    #[inline]
    fn inner_neighbourhood(&self, cell: usize) -> Option<[usize; 9]> {
        let (x, y) = self.position(cell);
        let is_inner =
            |at: u32, length: u32| (1..SIDE - 1).contains(&(at as usize % SIDE)) && at + 1 < length;
        (is_inner(x, self.surface.width) && is_inner(y, self.surface.height))
            .then(|| core::array::from_fn(|at| cell + at / 3 * SIDE + at % 3 - SIDE - 1))
    }

    /// The 3×3 cells around any cell in reading order, with `None` beyond a dead edge.
    fn neighbourhood(&self, cell: usize) -> [Option<usize>; 9] {
        let (x, y) = self.position(cell);
        core::array::from_fn(|at| {
            let (dx, dy) = (at as i64 % 3 - 1, at as i64 / 3 - 1);
            self.surface.wrap(i64::from(x) + dx, i64::from(y) + dy).map(|at| self.index(at))
        })
    }

    #[inline]
    fn add(&mut self, cell: usize, amount: u8) {
        let byte = &mut self.cells[cell];
        self.stale.push_if(cell, *byte & STALE == 0);
        *byte = byte.wrapping_add(amount) | STALE;
    }

    #[inline]
    fn flip(&mut self, cell: usize) {
        let born = self.cells[cell] & ALIVE == 0;
        let sign: i8 = if born { 1 } else { -1 };
        let amount = |at: usize| (sign as u8).wrapping_mul(if at == 4 { ALIVE } else { 1 });
        self.cells[cell] &= !DUE;
        self.population = self.population.wrapping_add_signed(sign.into());
        self.fingerprint ^= bits::mix(bits::mix(!cell as u64));
        if let Some(cells) = self.inner_neighbourhood(cell) {
            self.used[cell / BLOCK] = true;
            cells.into_iter().enumerate().for_each(|(at, cell)| self.add(cell, amount(at)));
            return;
        }
        for (at, cell) in self.neighbourhood(cell).into_iter().enumerate() {
            if let Some(cell) = cell {
                self.used[cell / BLOCK] = true;
                self.add(cell, amount(at));
            }
        }
    }

    #[inline]
    fn judge(&mut self, cell: usize) {
        let byte = self.cells[cell] & (ALIVE | COUNT);
        let changes = match self.changes {
            Some(changes) => changes >> byte & 1 == 1,
            None => self.changes_by_arrangement(cell),
        };
        self.cells[cell] = byte | if changes { DUE } else { 0 };
        self.due.push_if(cell, changes);
    }

    fn changes_by_arrangement(&self, cell: usize) -> bool {
        let is_alive = |cell: Option<usize>| cell.is_some_and(|cell| self.cells[cell] & ALIVE != 0);
        let around = self
            .inner_neighbourhood(cell)
            .map_or_else(|| self.neighbourhood(cell), |c| c.map(Some));
        let cells =
            around.into_iter().fold(0, |cells, cell| cells << 1 | u16::from(is_alive(cell)));
        self.rule.next(cells) != is_alive(Some(cell))
    }

    /// Handles the cells that have `flag`, and returns their list empty.
    #[inline(always)]
    fn drain(&mut self, mut list: List, flag: u8, handle: impl Fn(&mut Self, usize)) -> List {
        match list.cells.get(..list.count) {
            Some(cells) => cells.iter().for_each(|&cell| handle(self, cell)),
            None => {
                for block in 0..self.used.len() {
                    let cells =
                        if self.used[block] { block * BLOCK..(block + 1) * BLOCK } else { 0..0 };
                    for cell in cells {
                        if self.cells[cell] & flag != 0 {
                            handle(self, cell);
                        }
                    }
                }
            }
        }
        list.count = 0;
        list
    }

    pub(crate) fn get(&self, x: u32, y: u32) -> bool {
        self.cells[self.index((x, y))] & ALIVE != 0
    }

    pub(crate) fn set(&mut self, x: u32, y: u32, alive: bool) {
        if self.get(x, y) != alive {
            self.flip(self.index((x, y)));
        }
    }

    /// Packs a row in a grid's order.
    pub(crate) fn read_row(&self, y: u32, words: &mut [u64]) {
        for (x, word) in (0..).step_by(SIDE).zip(words) {
            let first = self.index((x, y));
            let bytes =
                if self.used[first / BLOCK] { &self.cells[first..first + SIDE] } else { &[] };
            *word = bytes.iter().rfold(0, |word, byte| word << 1 | u64::from(byte & ALIVE != 0));
        }
    }

    pub(crate) fn population(&self) -> u64 {
        self.population
    }

    /// Equal for equal states of this stepper, and almost never otherwise.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub(crate) fn activity(&self) -> u64 {
        self.activity
    }
}

impl Stepper for SparseStepper {
    fn load(&mut self, grid: &Grid) -> Result<()> {
        check_same_board(self.surface, grid)?;
        for (block, used) in self.cells.chunks_exact_mut(BLOCK).zip(&mut self.used) {
            if core::mem::take(used) {
                block.fill(0);
            }
        }
        (self.stale.count, self.population, self.fingerprint) = (0, 0, 0);
        grid.live_cells().for_each(|at| self.flip(self.index(at)));
        self.activity = self.population;
        Ok(())
    }

    fn advance(&mut self, generations: u64) {
        for _ in 0..generations {
            let stale = core::mem::take(&mut self.stale);
            self.stale = self.drain(stale, STALE, Self::judge);
            self.activity = self.due.count as u64;
            if self.activity == 0 {
                return;
            }
            let due = core::mem::take(&mut self.due);
            self.due = self.drain(due, DUE, Self::flip);
        }
    }

    fn store(&self, grid: &mut Grid) -> Result<()> {
        check_same_board(self.surface, grid)?;
        (0..grid.height()).for_each(|y| self.read_row(y, grid.row_mut(y)));
        Ok(())
    }
}

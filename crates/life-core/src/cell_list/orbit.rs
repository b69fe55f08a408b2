//! The phases of something that repeats when it is left alone.

use alloc::{string::String, vec::Vec};

use super::{Cell, apgcode, sort, step};
use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::memory::{self, TryVec};

/// A generation costs as much effort as this many cells, beside its own.
const GENERATION_COST: u64 = 10;
/// Part of a machine falls apart when it is alone, and its gliders would fly for ever. So cells that
/// spread to three times their breadth, and 200 more, are taken to have no orbit.
const MOST_SPREAD: i64 = 3;
const SPARE_BREADTH: i64 = 200;

/// Sorts cells in reading order and moves the first to (0, 0). Returns where it was.
pub(crate) fn anchor(cells: &mut [Cell]) -> Cell {
    sort(cells);
    let first = cells.first().copied().unwrap_or_default();
    cells.iter_mut().for_each(|(x, y)| (*x, *y) = (*x - first.0, *y - first.1));
    first
}

/// The longer side of the box around anchored cells.
fn breadth(cells: &[Cell]) -> i64 {
    let (left, right) =
        cells.iter().fold((0, 0), |(left, right), &(x, _)| (x.min(left), x.max(right)));
    (right - left).max(cells.last().map_or(0, |cell| cell.1))
}

/// How much may be spent on finding orbits.
pub(crate) struct Effort<'a> {
    pub longest_period: u64,
    /// Cells times generations.
    pub budget: u64,
    /// Is called now and then, and cancels by returning an error.
    pub poll: &'a mut dyn FnMut() -> Result<()>,
}

impl Effort<'_> {
    /// Takes `cost` from the budget, if that much is left.
    pub fn spend(&mut self, cost: u64) -> bool {
        self.budget.checked_sub(cost).map(|left| self.budget = left).is_some()
    }
}

/// When and where cells come back.
#[derive(Clone, Copy)]
pub(crate) struct Repeat {
    pub period: u64,
    pub displacement: Cell,
}

/// Runs anchored cells until they come back, or the effort is spent, or they are broader than
/// `widest`. `odd` is the parity of their generation. `keep` gets each phase but the first.
pub(crate) fn find_repeat(
    start: &[Cell],
    rule: &Rule,
    odd: bool,
    effort: &mut Effort<'_>,
    widest: i64,
    mut keep: impl FnMut(&[Cell]) -> Result<()>,
) -> Result<Option<Repeat>> {
    let (rules, flashes) = (rule.phases(), rule.alternates() && !start.is_empty());
    let (mut cells, mut marked) = (memory::copy(start)?, Vec::new());
    for period in 1..=effort.longest_period {
        cells = step(&cells, &rules[usize::from(odd == (period % 2 == 1))])?;
        if !effort.spend(cells.len() as u64 + GENERATION_COST) {
            break;
        }
        (effort.poll)()?;
        // Where the background flashes, equal cells are the same state only at the same parity.
        if !flashes || period % 2 == 0 {
            let mut shape = memory::copy(&cells)?;
            let displacement = anchor(&mut shape);
            if shape == start {
                return Ok(Some(Repeat { period, displacement }));
            }
            // Brent's method notices a cycle that the start is not part of.
            if shape == marked || shape.is_empty() || breadth(&shape) > widest {
                break;
            }
            if period.is_power_of_two() {
                marked = shape;
            }
        }
        keep(&cells)?;
    }
    Ok(None)
}

pub(crate) struct Orbit {
    /// One for each generation of the least period. The first is anchored.
    pub phases: Vec<Vec<Cell>>,
    pub displacement: Cell,
}

impl Orbit {
    /// The orbit of anchored cells at an even generation, if they come back within the effort.
    pub fn find(start: &[Cell], rule: &Rule, effort: &mut Effort<'_>) -> Result<Option<Self>> {
        let mut phases = Vec::from([memory::copy(start)?]);
        let widest = MOST_SPREAD * breadth(start) + SPARE_BREADTH;
        let repeat = find_repeat(start, rule, false, effort, widest, |cells| {
            memory::admit_many_small(phases.len())?;
            phases.try_push(memory::copy(cells)?)
        })?;
        Ok(repeat.map(|Repeat { displacement, .. }| Self { phases, displacement }))
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub fn moves(&self) -> bool {
        self.displacement != (0, 0)
    }

    /// The effort that finding it took.
    pub fn cost(&self) -> u64 {
        self.phases.iter().map(|cells| cells.len() as u64 + GENERATION_COST).sum()
    }

    /// The cells at any time, also before the first phase.
    pub fn at(&self, time: i64) -> impl ExactSizeIterator<Item = Cell> + '_ {
        let (period, (dx, dy)) = (self.phases.len() as i64, self.displacement);
        let laps = time.div_euclid(period);
        self.phases[time.rem_euclid(period) as usize]
            .iter()
            .map(move |&(x, y)| (x + laps * dx, y + laps * dy))
    }

    pub fn apgcode(&self) -> Result<String> {
        let repeat = Repeat { period: self.period(), displacement: self.displacement };
        apgcode::canonical(repeat, self.phases.iter().map(|cells| memory::copy(cells)))
    }
}

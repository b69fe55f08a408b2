//! The phases of something that repeats when it is left alone.

use alloc::{format, string::String, vec::Vec};

use super::Poll;
use crate::cell_list::wechsler;
use crate::cell_list::{self, Cell};
use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::memory::{self, TryVec};

/// Longer codes become `ov_` labels, as in Catagolue.
const MAX_CODE: usize = 1280;

/// Sorts cells in reading order and moves the first to (0, 0). Returns where it was.
pub(super) fn anchor(cells: &mut [Cell]) -> Cell {
    cell_list::sort(cells);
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

pub(super) struct Orbit {
    /// One for each generation of the least period. The first is anchored.
    pub phases: Vec<Vec<Cell>>,
    pub displacement: Cell,
}

/// How much may be spent on finding orbits.
pub(super) struct Effort<'a> {
    pub longest_period: u64,
    /// Cells times generations.
    pub budget: u64,
    pub poll: Poll<'a>,
}

impl Effort<'_> {
    /// Takes `cost` from the budget, if that much is left.
    pub fn spend(&mut self, cost: u64) -> bool {
        self.budget.checked_sub(cost).map(|left| self.budget = left).is_some()
    }
}

impl Orbit {
    /// Runs anchored cells until they come back, or give up.
    pub fn find(start: &[Cell], rule: &Rule, effort: &mut Effort<'_>) -> Result<Option<Self>> {
        let mut phases = Vec::from([memory::copy(start)?]);
        // Part of a machine falls apart when it is alone, and its gliders would fly for ever.
        let (mut marked, widest) = (Vec::new(), 3 * breadth(start) + 200);
        for generation in 1..=effort.longest_period {
            let next = cell_list::step(&phases[phases.len() - 1], rule)?;
            if !effort.spend(next.len() as u64 + 10) {
                break;
            }
            (effort.poll)()?;
            let mut shape = memory::copy(&next)?;
            let displacement = anchor(&mut shape);
            if shape == start {
                return Ok(Some(Self { phases, displacement }));
            }
            // It has died, or fallen into a cycle that its start is not part of.
            if shape == marked || shape.is_empty() || breadth(&shape) > widest {
                break;
            }
            if generation.is_power_of_two() {
                marked = shape;
            }
            memory::admit_many_small(phases.len())?;
            phases.try_push(next)?;
        }
        Ok(None)
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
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
        apgcode(
            self.period(),
            self.displacement,
            self.phases.iter().map(|cells| memory::copy(cells)),
        )
    }
}

/// The canonical code: the shortest over all phases and orientations, then the first in ASCII order.
pub(super) fn apgcode(
    period: u64,
    displacement: Cell,
    phases: impl Iterator<Item = Result<Vec<Cell>>>,
) -> Result<String> {
    let (mut best, mut population): (Option<String>, _) = (None, 0);
    for cells in phases {
        let mut cells = cells?;
        population = cells.len();
        wechsler::normalise(&mut cells);
        // A character stands for at most 5 live cells, or 20 empty columns.
        let reach = cells.iter().map(|&(x, y)| x.max(y)).max().unwrap_or(0);
        if population > 5 * MAX_CODE || reach > 20 * MAX_CODE as i64 {
            continue;
        }
        for turn in 0..8 {
            cells
                .iter_mut()
                .for_each(|(x, y)| (*x, *y) = if turn % 2 == 0 { (*y, *x) } else { (-*x, *y) });
            wechsler::normalise(&mut cells);
            let code = wechsler::encode(&cells);
            if best.as_ref().is_none_or(|best| (code.len(), &code) < (best.len(), best)) {
                best = Some(code);
            }
        }
    }
    let prefix = match (displacement, period) {
        ((0, 0), 1) => format!("s{population}"),
        ((0, 0), _) => format!("p{period}"),
        _ => format!("q{period}"),
    };
    Ok(match best.filter(|code| code.len() <= MAX_CODE) {
        Some(code) => format!("x{prefix}_{code}"),
        None => format!("ov_{prefix}"),
    })
}

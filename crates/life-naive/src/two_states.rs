//! Rules with two states.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use life_core::{Grid, testing};

use crate::table::around;
use crate::{Cell, Table};

/// Steps a bounded board from each of these generations to the next.
pub fn on_board(grid: &Grid, rule: &Table, generations: Range<u64>) -> Grid {
    let (board, width, height) = (grid.board(), grid.width(), grid.height());
    generations.fold(grid.clone(), |grid, generation| {
        let mut next = grid.clone();
        for y in 0..height {
            for x in 0..width {
                let stored = |dx, dy| {
                    let (x, y) = (i64::from(x) + dx, i64::from(y) + dy);
                    let is_inside =
                        (0..width.into()).contains(&x) && (0..height.into()).contains(&y);
                    let seen = if is_inside {
                        Some((x as u32, y as u32))
                    } else {
                        testing::wrap(board, x, y)
                    };
                    seen.is_some_and(|(x, y)| grid.get(x, y))
                };
                next.set(x, y, rule.next(generation, stored));
            }
        }
        next
    })
}

/// The same on the plane. The result is in reading order.
pub fn on_plane(cells: &[Cell], rule: &Table, generations: Range<u64>) -> Vec<Cell> {
    let mut cells: HashSet<_> = cells.iter().copied().collect();
    for generation in generations {
        let mut near = HashSet::new();
        cells.iter().for_each(|&(x, y)| near.extend(around().map(|(dx, dy)| (x + dx, y + dy))));
        near.retain(|&(x, y)| rule.next(generation, |dx, dy| cells.contains(&(x + dx, y + dy))));
        cells = near;
    }
    in_reading_order(cells.into_iter().collect())
}

/// B3/S23 on the plane by counting, which is quick enough for long runs. The result is in reading order.
pub fn life(cells: &[Cell], generations: u64) -> Vec<Cell> {
    /// A cell's own life counts 1, and each neighbour's this much.
    const NEIGHBOUR: u8 = 2;
    let (mut cells, mut counts) = (in_reading_order(cells.into()), HashMap::new());
    for _ in 0..generations {
        for (x, y) in cells.drain(..) {
            for (dx, dy) in around() {
                *counts.entry((x + dx, y + dy)).or_insert(0) +=
                    if (dx, dy) == (0, 0) { 1 } else { NEIGHBOUR };
            }
        }
        let lives = |count: u8| count / NEIGHBOUR == 3 || count == 2 * NEIGHBOUR + 1;
        cells.extend(counts.drain().filter(|&(_, count)| lives(count)).map(|(cell, _)| cell));
    }
    in_reading_order(cells)
}

/// Each cell once.
fn in_reading_order(mut cells: Vec<Cell>) -> Vec<Cell> {
    cells.sort_unstable_by_key(|&(x, y)| (y, x));
    cells.dedup();
    cells
}

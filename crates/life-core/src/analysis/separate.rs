//! Splits something periodic into the objects that would evolve the same way alone.
//!
//! An *island* is a set of cells that touch in space or in time. Islands affect each other only
//! by crowding an empty cell that some of them alone would bring to life. So a set of islands is an
//! object of its own if it brings none of those cells to life.

use alloc::{vec, vec::Vec};
use hashbrown::HashMap;

use super::Poll;
use super::groups::Groups;
use crate::cell_list::Cell;
use crate::cell_list::orbit::Orbit;
use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::memory::{self, TryRoom, TryVec};

/// More islands than this that all depend on each other stay one object.
const MAX_SEARCHED: usize = 12;

/// An empty cell that stays empty: the islands around it, each with its part of the neighbourhood.
type Site = Vec<(usize, u16)>;

/// The objects' cells in the orbit's first phase.
pub(super) fn separate(orbit: &Orbit, rule: &Rule, poll: Poll<'_>) -> Result<Vec<Vec<Cell>>> {
    let mut numbers: HashMap<(usize, Cell), usize> = HashMap::new();
    for (time, cells) in orbit.phases.iter().enumerate() {
        poll()?;
        numbers.try_room(cells.len())?;
        for &cell in cells {
            numbers.insert((time, cell), numbers.len());
        }
    }
    let mut groups = Groups::default();
    groups.reset(numbers.len())?;
    let mut sites = Vec::new();
    for (time, cells) in orbit.phases.iter().enumerate() {
        poll()?;
        let mut around: Vec<(Cell, usize, u16)> = memory::with_capacity(9 * cells.len())?;
        for &(x, y) in cells {
            let number = numbers[&(time, (x, y))];
            around.extend((0..9).map(|bit| ((x + bit % 3 - 1, y + bit / 3 - 1), number, 1 << bit)));
        }
        around.sort_unstable();
        let wraps = time + 1 == orbit.phases.len();
        let (next, (dx, dy)) = if wraps { (0, orbit.displacement) } else { (time + 1, (0, 0)) };
        for seen in around.chunk_by(|a, b| a.0 == b.0) {
            let (x, y) = seen[0].0;
            let lives = [(time, (x, y)), (next, (x - dx, y - dy))].map(|key| numbers.get(&key));
            for &centre in lives.into_iter().flatten() {
                seen.iter().for_each(|&(_, number, _)| groups.unite(centre, number));
            }
            if lives == [None; 2] && seen.len() > 1 {
                memory::admit_many_small(sites.len())?;
                sites.try_push(
                    seen.iter().map(|&(_, number, bit)| (number, bit)).collect::<Site>(),
                )?;
            }
        }
    }
    sites.iter_mut().flatten().for_each(|(number, _)| *number = groups.find(*number));
    sites.retain(|site| site.iter().any(|part| part.0 != site[0].0));

    // The first phase's cells were numbered first, and in order.
    let island_of = memory::collect((0..orbit.phases[0].len()).map(|number| groups.find(number)))?;
    let mut islands = memory::copy(&island_of)?;
    islands.sort_unstable();
    islands.dedup();
    // An oscillator has the same sites in many phases.
    for site in &mut sites {
        site.sort_unstable();
    }
    sites.sort_unstable();
    sites.dedup();
    let stands_alone = |set: &[usize]| {
        let seen =
            |site: &Site| site.iter().filter(|part| set.contains(&part.0)).map(|part| part.1).sum();
        !sites.iter().any(|site| rule.next(seen(site)))
    };
    let cells_of = |set: Vec<usize>| {
        let members =
            orbit.phases[0].iter().zip(&island_of).filter(|(_, island)| set.contains(island));
        memory::collect(members.map(|(&cell, _)| cell))
    };
    partition(islands, stands_alone).into_iter().map(cells_of).collect()
}

/// As many sets as possible that each stand alone.
fn partition(mut islands: Vec<usize>, stands_alone: impl Fn(&[usize]) -> bool) -> Vec<Vec<usize>> {
    if islands.iter().all(|&island| stands_alone(&[island])) {
        return islands.into_iter().map(|island| vec![island]).collect();
    }
    let mut sets = Vec::new();
    // Where there are too many to search, those that the rest can do without go first.
    while islands.len() > MAX_SEARCHED {
        let is_spare = |&at: &usize| {
            stands_alone(&islands[at..=at])
                && stands_alone(&[&islands[..at], &islands[at + 1..]].concat())
        };
        match (0..islands.len()).find(is_spare) {
            Some(at) => sets.push(vec![islands.remove(at)]),
            None => return [sets, vec![islands]].concat(),
        }
    }
    let members = |mask: usize| {
        crate::support::bits::ones(mask as u64).map(|at| islands[at as usize]).collect::<Vec<_>>()
    };
    let all = (1 << islands.len()) - 1;
    let valid: Vec<bool> = (0..=all).map(|mask| stands_alone(&members(mask))).collect();
    // For each set of islands, the most parts that it splits into, and one of them.
    let mut best: Vec<Option<(usize, usize)>> = vec![Some((0, 0))];
    for mask in 1..=all {
        let subsets = core::iter::successors(Some(mask), |&part| {
            Some((part - 1) & mask).filter(|&part| part != 0)
        });
        best.push(
            subsets
                .filter(|&part| valid[part])
                .filter_map(|part| Some((best[mask ^ part]?.0 + 1, part)))
                .max(),
        );
    }
    let mut rest = all;
    while rest != 0 {
        let part = best[rest].map_or(rest, |(_, part)| part);
        sets.push(members(part));
        rest ^= part;
    }
    sets
}

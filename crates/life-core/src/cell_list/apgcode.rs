//! An object's apgcode: a prefix for how it repeats, and its cells in the Wechsler format.

use alloc::{format, string::String, vec::Vec};

use super::orbit::{Effort, Repeat, anchor, find_repeat};
use super::{Cell, wechsler};
use crate::rule::Rule;
use crate::support::error::Result;

/// Longer codes become `ov_` labels, as in Catagolue.
const LONGEST_CODE: usize = 1280;
/// One character of a code stands for at most this many live cells, or empty columns.
const CELLS_PER_CHARACTER: usize = 5;
const COLUMNS_PER_CHARACTER: usize = 20;

/// `s4` for a still life of four cells, `p2` for an oscillator, and `q4` for a spaceship.
fn prefix(repeat: Repeat, population: usize) -> String {
    match (repeat.displacement, repeat.period) {
        ((0, 0), 1) => format!("s{population}"),
        ((0, 0), period) => format!("p{period}"),
        (_, period) => format!("q{period}"),
    }
}

/// The canonical code: the shortest over all phases and orientations, then the first in ASCII order.
pub(crate) fn canonical(
    repeat: Repeat,
    phases: impl Iterator<Item = Result<Vec<Cell>>>,
) -> Result<String> {
    let (mut best, mut population): (Option<String>, _) = (None, 0);
    for cells in phases {
        let mut cells = cells?;
        population = cells.len();
        wechsler::normalise(&mut cells);
        let reach = cells.iter().map(|&(x, y)| x.max(y)).max().unwrap_or(0);
        if population > CELLS_PER_CHARACTER * LONGEST_CODE
            || reach > (COLUMNS_PER_CHARACTER * LONGEST_CODE) as i64
        {
            continue;
        }
        // Two reflections, taken in turn, pass through all eight orientations.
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
    let prefix = prefix(repeat, population);
    Ok(match best.filter(|code| code.len() <= LONGEST_CODE) {
        Some(code) => format!("x{prefix}_{code}"),
        None => format!("ov_{prefix}"),
    })
}

/// The code of an object in the phase and orientation that it has now, if it is seen to repeat.
/// `odd` is the parity of its generation.
pub(crate) fn as_it_lies(mut cells: Vec<Cell>, rule: &Rule, odd: bool) -> Result<Option<String>> {
    /// The cells times generations that are tried: about a tenth of a second's.
    const BUDGET: u64 = 4_000_000;

    anchor(&mut cells);
    let effort = &mut Effort { longest_period: u64::MAX, budget: BUDGET, poll: &mut || Ok(()) };
    let repeat = find_repeat(&cells, rule, odd, effort, i64::MAX, |_| Ok(()))?;
    wechsler::normalise(&mut cells);
    Ok(repeat
        .map(|repeat| format!("x{}_{}", prefix(repeat, cells.len()), wechsler::encode(&cells))))
}

//! Any rule at all, as a binary decision diagram that is evaluated on whole vectors.

use core::mem::MaybeUninit;

use alloc::vec::Vec;

use super::circuit::{Circuit, Gates, Line, Scratch};
use super::vector::Logic;
use crate::rule::Rule;

/// Slots 0 and 1 hold dead and alive. Each decision fills the next slot.
const CONSTANTS: usize = 2;

/// The rule's table, with one decision for each distinct sub-table. There are at most 141.
#[derive(Clone)]
pub(super) struct Diagram {
    /// From the last test to the first: the neighbourhood's bit, and the decisions on it as the
    /// slots that they take for a dead and for a live cell. Decisions name earlier slots only.
    levels: [(usize, Vec<[u8; 2]>); 9],
    result: u8,
}

impl Diagram {
    pub fn new(rule: &Rule) -> Self {
        // The size depends on the order of the tests, so try swaps while they help.
        let mut order = [8, 6, 0, 2, 7, 3, 1, 5, 4];
        let mut best = Self::in_order(rule, order);
        for (a, b) in (0..9).flat_map(|a| (0..a).map(move |b| (a, b))) {
            order.swap(a, b);
            match Self::in_order(rule, order) {
                smaller if smaller.len() < best.len() => best = smaller,
                _ => order.swap(a, b),
            }
        }
        best
    }

    fn in_order(rule: &Rule, order: [usize; 9]) -> Self {
        // The neighbourhoods, sorted so that bit `at` of an index is the cell `order[at]`.
        let mut sorted = [0u16; 512];
        for index in 1..512usize {
            sorted[index] =
                sorted[index & (index - 1)] | 1 << order[index.trailing_zeros() as usize];
        }
        let mut slots: Vec<u8> = sorted.iter().map(|&cells| rule.next(cells).into()).collect();
        let mut used = CONSTANTS;
        let levels = order.map(|bit| {
            let mut decisions = Vec::new();
            let decide = |&choices: &[u8; 2]| match choices {
                [dead, alive] if dead == alive => dead,
                _ => {
                    let known = decisions.iter().position(|&known| known == choices);
                    let at = known.unwrap_or_else(|| {
                        decisions.push(choices);
                        decisions.len() - 1
                    });
                    (used + at) as u8
                }
            };
            slots = slots.as_chunks().0.iter().map(decide).collect();
            used += decisions.len();
            (bit, decisions)
        });
        assert!(used <= 256);
        Self { levels, result: slots[0] }
    }

    /// The number of decisions.
    pub fn len(&self) -> usize {
        self.levels.iter().map(|(_, decisions)| decisions.len()).sum()
    }
}

impl Diagram {
    /// The results for `N` neighbourhoods, of which the nth starts at `cells[3 * n]`.
    #[inline(always)]
    fn evaluate<V: Logic, const N: usize>(&self, cells: &[V]) -> [V; N] {
        let mut slots = [MaybeUninit::<[V; N]>::uninit(); 256];
        slots[0].write([V::splat(0); N]);
        slots[1].write([V::splat(!0); N]);
        let mut filled = CONSTANTS as u8;
        for (bit, decisions) in &self.levels {
            let mut tested = [cells[0]; N];
            for n in 0..N {
                tested[n] = cells[3 * n + 8 - bit.min(&8)];
            }
            for &[dead, alive] in decisions {
                // SAFETY: a decision names earlier slots only, and those have been written.
                let (mut chosen, alive) = unsafe {
                    (
                        slots[usize::from(dead)].assume_init(),
                        slots[usize::from(alive)].assume_init(),
                    )
                };
                for n in 0..N {
                    chosen[n] = chosen[n] ^ (tested[n] & (chosen[n] ^ alive[n]));
                }
                slots[usize::from(filled)].write(chosen);
                filled = filled.wrapping_add(1);
            }
        }
        // SAFETY: the result is a constant or the slot of a decision.
        unsafe { slots[usize::from(self.result)].assume_init() }
    }
}

impl Circuit for Diagram {
    #[inline(always)]
    fn ready<V: Logic>(&self, _: &mut Scratch<V>) -> impl Gates<V> {
        self
    }
}

impl<V: Logic> Gates<V> for &Diagram {
    #[inline(always)]
    fn next(&mut self, [a, b, c, d]: [Line<V>; 4]) -> [V; 2] {
        self.evaluate([a.cells, b.cells, c.cells, d.cells].as_flattened())
    }

    /// Each decision waits for those below it, so more at once is faster.
    #[inline(always)]
    fn next_four(&mut self, [a, b, c, d, e, f]: [Line<V>; 6]) -> [V; 4] {
        self.evaluate([a.cells, b.cells, c.cells, d.cells, e.cells, f.cells].as_flattened())
    }
}

//! Any rule at all, as a binary decision diagram that is evaluated on whole vectors.

use core::mem::MaybeUninit;

use alloc::vec::Vec;
use hashbrown::HashMap;

use super::circuit::{Circuit, Line};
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
        let cells = |index: u16| (0..9).fold(0, |cells, at| cells | (index >> at & 1) << order[at]);
        let mut slots: Vec<u8> = (0..512).map(|index| rule.next(cells(index)).into()).collect();
        let mut used = CONSTANTS;
        let levels = order.map(|bit| {
            let mut decisions = Vec::new();
            let mut known = HashMap::new();
            let decide = |&choices: &[u8; 2]| match choices {
                [dead, alive] if dead == alive => dead,
                _ => *known.entry(choices).or_insert_with(|| {
                    decisions.push(choices);
                    (used + decisions.len() - 1) as u8
                }),
            };
            slots = slots.as_chunks().0.iter().map(decide).collect();
            used += decisions.len();
            (bit, decisions)
        });
        assert!(used <= 256);
        Self { levels, result: slots[0] }
    }

    /// The number of decisions.
    fn len(&self) -> usize {
        self.levels.iter().map(|(_, decisions)| decisions.len()).sum()
    }
}

impl Circuit for Diagram {
    #[inline(always)]
    fn next<V: Logic>(&self, lines: [Line<V>; 4]) -> [V; 2] {
        let cells = [lines[0].cells, lines[1].cells, lines[2].cells, lines[3].cells];
        let cells = cells.as_flattened();
        let mut slots = [MaybeUninit::<[V; 2]>::uninit(); 256];
        slots[0].write([V::splat(0); 2]);
        slots[1].write([V::splat(!0); 2]);
        let mut filled = CONSTANTS as u8;
        for (bit, decisions) in &self.levels {
            let tested = [cells[8 - bit], cells[11 - bit]];
            for &[dead, alive] in decisions {
                // SAFETY: a decision names earlier slots only, and those have been written.
                let (dead, alive) = unsafe {
                    (
                        slots[usize::from(dead)].assume_init(),
                        slots[usize::from(alive)].assume_init(),
                    )
                };
                slots[usize::from(filled)].write([
                    dead[0] ^ (tested[0] & (dead[0] ^ alive[0])),
                    dead[1] ^ (tested[1] & (dead[1] ^ alive[1])),
                ]);
                filled = filled.wrapping_add(1);
            }
        }
        // SAFETY: the result is a constant or the slot of a decision.
        unsafe { slots[usize::from(self.result)].assume_init() }
    }
}

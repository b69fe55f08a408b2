//! One generation on rows whose cells lie in order, as a grid has them.
//!
//! Each word needs two shifts, which the dense stepper's interleaved rows save. But to interleave a
//! board and to undo that takes as long as a dozen generations here.

use super::circuit::{Circuit, Conway, Gates, Line};
use super::portable::Portable;
use super::vector::{Cpu, Vector};
use super::{Circuits, Kernel};

/// Every CPU that matters has vectors of this width, so the loop is compiled once.
type Words = <Portable<LANES> as Cpu>::Vector;
pub(crate) const LANES: usize = 2;

impl Kernel {
    /// Whether it runs [`step_in_order`](Self::step_in_order).
    pub fn steps_in_order(&self) -> bool {
        matches!(self.circuits, Circuits::Conway | Circuits::Counting(_))
    }

    /// Computes `to` from `from`, but for the first and the last row, and each row's first and last
    /// word. The rows between those are of an even number, and the words a multiple of [`LANES`].
    pub fn step_in_order(&self, from: &[u64], to: &mut [u64], stride: usize, is_odd: bool) {
        match &self.circuits {
            Circuits::Counting(circuits) => step(&circuits[usize::from(is_odd)], from, to, stride),
            _ => step(&Conway, from, to, stride),
        }
    }
}

fn step(circuit: &impl Circuit, from: &[u64], to: &mut [u64], stride: usize) {
    let mut scratch = None;
    let mut gates = circuit.ready::<Words>(&mut scratch);
    for (pair, to) in to[stride..].chunks_exact_mut(2 * stride).enumerate() {
        let from = &from[2 * pair * stride..][..4 * stride];
        for at in (1..stride - 1).step_by(LANES) {
            let line = |row: usize| {
                let words = &from[row * stride + at - 1..][..LANES + 2];
                let (before, own, after) =
                    (Words::read(words, 0), Words::read(words, 1), Words::read(words, 2));
                let west = own.shift_left(1) | before.shift_right(63);
                Line::new([west, own, own.shift_right(1) | after.shift_left(63)])
            };
            let [first, second] = gates.next([line(0), line(1), line(2), line(3)]);
            first.write(to, at);
            second.write(to, stride + at);
        }
    }
}

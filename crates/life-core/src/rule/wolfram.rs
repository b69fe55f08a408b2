//! Wolfram's rules of one dimension, which draw their history downwards: a live cell stays, and a
//! dead one is born by the three cells above it.

use super::{CENTRE, Rule};

pub(super) fn rule(number: u8) -> Rule {
    Rule::from_fn(|cells| cells & CENTRE != 0 || number >> (cells >> 6) & 1 == 1)
}

/// An odd number would fill the empty plane, and names no rule.
pub(super) fn number_of(other: &Rule) -> Option<u8> {
    let number = (1..8).fold(0, |number, above| number | u8::from(other.next(above << 6)) << above);
    (rule(number) == *other).then_some(number)
}

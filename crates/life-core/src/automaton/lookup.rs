//! Rules on the 3×3 neighbourhood whose cells are looked up one at a time.

use alloc::string::String;

use super::marked::Marked;
use super::rule_file::RuleFile;
use super::von_neumann::VonNeumann;
use crate::support::memory::Shared;

/// The states of a cell and its neighbours, in reading order.
pub(crate) type Around = [u8; 9];

pub(crate) const NW: usize = 0;
pub(crate) const N: usize = 1;
pub(crate) const NE: usize = 2;
pub(crate) const W: usize = 3;
pub(crate) const C: usize = 4;
pub(crate) const E: usize = 5;
pub(crate) const SW: usize = 6;
pub(crate) const S: usize = 7;
pub(crate) const SE: usize = 8;

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Lookup {
    Marked(Marked),
    VonNeumann(VonNeumann),
    File(Shared<RuleFile>),
}

impl Lookup {
    pub fn states(&self) -> u16 {
        match self {
            Self::Marked(rule) => rule.marks.states(),
            Self::VonNeumann(rule) => rule.states(),
            Self::File(file) => file.states(),
        }
    }

    /// The centre's next state. All nine states exist under the rule.
    pub fn next(&self, cells: &Around) -> u8 {
        match self {
            Self::Marked(rule) => rule.next(cells),
            Self::VonNeumann(rule) => rule.next(cells),
            Self::File(file) => file.next(cells),
        }
    }

    /// The places of [`Around`] that can matter.
    pub fn places(&self) -> &'static [usize] {
        match self {
            Self::Marked(_) => &[NW, N, NE, W, C, E, SW, S, SE],
            Self::VonNeumann(_) => &[N, W, C, E, S],
            Self::File(file) => file.places(),
        }
    }

    /// Whether a cell among nothing but state 0 leaves that state.
    pub fn fills_empty_space(&self) -> bool {
        self.next(&[0; 9]) != 0
    }

    pub(super) fn spelling(&self) -> String {
        match self {
            Self::Marked(rule) => rule.spelling.clone(),
            Self::VonNeumann(rule) => rule.name().into(),
            Self::File(file) => file.name.clone(),
        }
    }

    pub(super) fn state_name(&self, state: u8) -> Option<&str> {
        match self {
            Self::Marked(rule) => rule.marks.state_name(state),
            Self::VonNeumann(rule) => rule.state_name(state),
            Self::File(file) => file.names.get(&state).map(String::as_str),
        }
    }
}

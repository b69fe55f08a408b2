//! Lets the tests choose what the engines choose for themselves.

mod parts;

use core::ops::{Deref, DerefMut};

use alloc::boxed::Box;

pub use self::parts::*;
use super::backend::{Backend, cpu::Cpu};
pub use super::dense::Tuning;
use super::settings::Forced;
use super::{Patches, Plane, Settings, Universe, Vast};
use crate::Document;
use crate::automaton::{Automaton, Family};
use crate::kernel::Isa;
use crate::support::error::Result;
use crate::support::threshold::Scale;

/// Settings under which a small pattern is shared among threads, and cut into many patches and pieces.
pub fn miniature() -> Settings {
    let mut settings = Settings::new();
    settings.scale = Scale::Miniature;
    settings
}

/// [`miniature`] on every instruction set that runs here, and on portable vectors of 64 and 512 bits.
pub fn every_width() -> impl Iterator<Item = Settings> {
    Isa::under_test().map(|isa| {
        let mut settings = miniature();
        settings.forced.isa = Some(isa);
        settings
    })
}

/// Makes the dense stepper cut up any board in this way.
pub fn tuned(settings: &Settings, tuning: Tuning) -> Settings {
    let mut tuned = settings.clone();
    tuned.forced = Forced { tuning: Some(tuning), ..settings.forced };
    tuned
}

/// A universe on the plane, which can be stopped and switched at will.
#[allow(missing_debug_implementations, reason = "its cells are compared, and it is never printed")]
pub struct Steered(Plane);

impl Steered {
    /// The document is on the plane.
    pub fn new(document: &Document, settings: &Settings) -> Result<Self> {
        Plane::new(document.automaton(), settings, document.states(), document.generation())
            .map(Self)
    }

    /// Moves the cells between the tiles and HashLife.
    pub fn switch(&mut self) -> Result<()> {
        self.0.switch()
    }

    /// Stops after about this much work, even in the middle of a leap.
    pub fn run_slice(&mut self, generations: u64, work: u64) -> Result<()> {
        self.0.run_slice(&generations.into(), work).map(drop)
    }
}

impl Deref for Steered {
    type Target = dyn Universe;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Steered {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Runs a bounded board of any size on the plane's engines.
pub fn vast(document: &Document, may_hand_over: bool) -> Result<Box<dyn Universe>> {
    let surface = document.board().surface().expect("the board is bounded");
    let (automaton, states) = (document.automaton(), document.states());
    let vast = Vast::new(surface, automaton, &miniature(), states, document.generation())?;
    Ok(Box::new(if may_hand_over { vast } else { vast.never_handing_over() }))
}

/// Runs a rule on the patches, also where HashLife would be chosen.
pub fn patches(document: &Document, settings: &Settings) -> Result<Box<dyn Universe>> {
    Ok(Box::new(Patches::new(document, settings)?))
}

/// The dense stepper as a back end.
pub fn cpu_backend(document: &Document) -> Result<Box<dyn Backend>> {
    let surface = document.board().surface().expect("the board is bounded");
    Ok(Box::new(Cpu::new(surface, document.automaton(), &Settings::new())?))
}

/// The same long-range rule with empty rows around its neighbourhood, so that no kernel knows its shape.
pub fn spelled_out(automaton: &Automaton) -> Automaton {
    let Family::LongRange(rule) = &automaton.0 else { panic!("{automaton} has no long range") };
    let mut spelled = (**rule).clone();
    let (shape, row) = (&mut spelled.neighbourhood, &alloc::vec![0; 2 * rule.range as usize + 1]);
    shape.reach.y += 1;
    shape.weights = [row, &shape.weights[..], row].concat();
    Automaton(Family::LongRange(spelled.into()))
}

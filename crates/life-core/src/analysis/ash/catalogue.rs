//! What is known about each shape of cluster. Most of a soup's clusters have been seen before.

use alloc::{string::String, vec::Vec};
use hashbrown::HashMap;

use super::contact::Span;
use crate::analysis::separate::separate;
use crate::cell_list::Cell;
use crate::cell_list::orbit::{Effort, Orbit, anchor};
use crate::geometry::point::Point;
use crate::rule::Rule;
use crate::support::error::Result;
use crate::support::memory::{self, TryRoom, TryVec};

/// When this many cells are remembered, all are forgotten, so that memory stays flat.
const MOST_CELLS: usize = 200_000;
/// An entry takes as much memory as this many cells, beside its own.
const CELLS_PER_ENTRY: usize = 30;

/// A cluster that repeats. Its first cell in reading order lies at (0, 0).
pub(super) struct Kind {
    pub orbit: Orbit,
    /// The apgcodes of the objects in it.
    pub objects: Vec<String>,
    /// Every cell that lives during one period, sorted by column, and the box around them.
    pub envelope: Vec<Cell>,
    pub extent: Point<Span>,
}

pub(super) struct Catalogue {
    rule: Rule,
    kinds: Vec<Kind>,
    by_shape: HashMap<Vec<Cell>, usize>,
    cells: usize,
}

impl Catalogue {
    pub fn new(rule: Rule) -> Self {
        Self { rule, kinds: Vec::new(), by_shape: HashMap::new(), cells: 0 }
    }

    /// The numbers that were given out may then be invalid.
    pub fn forget_if_full(&mut self) {
        if self.cells > MOST_CELLS {
            *self = Self::new(self.rule);
        }
    }

    pub fn get(&self, number: usize) -> &Kind {
        &self.kinds[number]
    }

    /// The number of the kind of these anchored cells, if they repeat within the effort.
    pub fn look_up(&mut self, shape: &[Cell], effort: &mut Effort<'_>) -> Result<Option<usize>> {
        // A known shape costs as much effort as when it was found, so that a result does not depend
        // on what was seen before.
        if let Some(&known) = self.by_shape.get(shape) {
            let orbit = &self.kinds[known].orbit;
            if orbit.period() <= effort.longest_period && effort.spend(orbit.cost()) {
                return Ok(Some(known));
            }
        }
        let Some(orbit) = Orbit::find(shape, &self.rule, effort)? else { return Ok(None) };
        let Some(objects) = self.objects_in(&orbit, effort)? else { return Ok(None) };
        self.add(shape, orbit, objects).map(Some)
    }

    /// A cluster may be several objects that lie close, such as two blocks.
    fn objects_in(
        &mut self,
        orbit: &Orbit,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Vec<String>>> {
        let parts = separate(orbit, &self.rule, effort.poll)?;
        if parts.len() == 1 {
            return Ok(Some(Vec::from([orbit.apgcode()?])));
        }
        let mut effort =
            Effort { longest_period: orbit.period(), budget: u64::MAX, poll: effort.poll };
        let mut objects = Vec::new();
        for mut part in parts {
            anchor(&mut part);
            let Some(number) = self.look_up(&part, &mut effort)? else { return Ok(None) };
            objects.try_extend(self.kinds[number].objects.iter().cloned())?;
        }
        Ok(Some(objects))
    }

    fn add(&mut self, shape: &[Cell], orbit: Orbit, objects: Vec<String>) -> Result<usize> {
        let mut envelope = memory::collect(orbit.phases.iter().flatten().copied())?;
        self.cells += envelope.len() + CELLS_PER_ENTRY;
        envelope.sort_unstable();
        envelope.dedup();
        let extent = Point::new(
            Span::around(envelope.iter().map(|cell| cell.0)),
            Span::around(envelope.iter().map(|cell| cell.1)),
        );
        let number = self.kinds.len();
        memory::admit_many_small(number)?;
        self.kinds.try_push(Kind { orbit, objects, envelope, extent })?;
        self.by_shape.try_room(1)?;
        self.by_shape.insert(memory::copy(shape)?, number);
        Ok(number)
    }
}

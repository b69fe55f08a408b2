//! The universe on a board with one infinite side.
//!
//! Nothing moves faster than a cell a generation. So for some generations, a bounded board with
//! that much room at both ends of the pattern is as good as the strip. A run is a series of such
//! *legs*, each on a board of its own.

use alloc::boxed::Box;

use super::cycle::INTERVAL;
use super::settings::{Engine, Settings};
use super::universe::{Sealed, Universe, Watch, after, report};
use crate::automaton::Automaton;
use crate::document::Document;
use crate::geometry::board::{Axis, Board, Strip};
use crate::geometry::bounds::Bounds;
use crate::geometry::number::{Coord, Count};
use crate::geometry::point::Point;
use crate::grid::Grid;
use crate::pattern::States;
use crate::support::error::{Result, error};

/// A leg has a generation for every so many cells of the pattern's length.
const CELLS_PER_GENERATION: u64 = 8;

pub(super) struct OnStrip {
    document: Document,
    strip: Strip,
    settings: Settings,
    engine: Engine,
}

impl OnStrip {
    pub fn new(document: &Document, settings: &Settings) -> Result<Self> {
        let strip = document.board().strip().expect("the board is a strip");
        settings.isa()?;
        Ok(Self {
            document: document.clone(),
            strip,
            settings: settings.clone(),
            engine: Engine::Dense,
        })
    }

    /// How far the middle of some cells lies along the strip.
    fn offset(&self, cells: &Bounds) -> Point {
        let Point { x, y } = cells.middle();
        if self.strip.along == Axis::X { Point::new(x, 0.into()) } else { Point::new(0.into(), y) }
    }

    /// Runs one leg of up to `most` generations. `done` counts those before it.
    fn leg(&mut self, cells: &Bounds, most: u64, done: &Count, watch: Watch<'_>) -> Result<()> {
        let length =
            if self.strip.along == Axis::X { &cells.width } else { &cells.height }.saturating_u64();
        let generations = (length / CELLS_PER_GENERATION + 1).next_multiple_of(INTERVAL).min(most);
        let piece = self.strip.piece(length.saturating_add(2 * generations + 2)).map_err(|_| {
            error!(TooLarge, "the pattern is too long for a strip: the limit is 1.6 billion cells")
        })?;
        let (offset, mut start) = (self.offset(cells), self.document.blank());
        start.set_cells(self.document.states().shifted(-&offset.x, -&offset.y), piece.into());
        start.set_generation(self.generation());

        let mut universe = super::start_taking(&mut start, &self.settings)?;
        let outcome = universe.advance_with(&generations.into(), &mut after(done, watch));
        self.document.set_cells(universe.try_states()?.shifted(offset.x, offset.y), self.board());
        self.document.set_generation(universe.generation());
        self.engine = universe.engine();
        outcome
    }
}

impl Sealed for OnStrip {}

impl Universe for OnStrip {
    /// Brent's method looks for a leg after which the cells are as they were, here or further along.
    fn advance_with(&mut self, generations: &Count, watch: Watch<'_>) -> Result<()> {
        let (start, goal) = (self.generation(), self.generation() + generations);
        let mut mark: Option<(States, Point, Count)> = None;
        for legs in 1u64.. {
            let (now, remaining) = (self.generation(), Count(&goal.0 - self.generation().0));
            let Some(cells) = self.bounds().filter(|_| !remaining.is_zero()) else { break };
            let offset = self.offset(&cells);
            let shape = self.document.states().shifted(-&offset.x, -&offset.y);
            if let Some((_, was_at, then)) = mark.take_if(|(earlier, ..)| *earlier == shape) {
                let period = &now.0 - then.0;
                let laps = Count(&remaining.0 / &period);
                let moved = (&offset - &was_at).map(|cells| cells * Coord::from(laps.clone()));
                self.document
                    .set_cells(self.document.states().shifted(moved.x, moved.y), self.board());
                self.document.set_generation(Count(now.0 + laps.0 * period));
                continue;
            }
            let done = Count(&now.0 - &start.0);
            if legs > 1 {
                report(watch, &done, self.engine)?;
            }
            if legs.is_power_of_two() {
                mark = Some((shape, offset, now));
            }
            self.leg(&cells, remaining.saturating_u64(), &done, watch)?;
        }
        self.document.set_generation(goal);
        Ok(())
    }

    fn generation(&self) -> Count {
        self.document.generation()
    }

    fn population(&self) -> Count {
        self.document.pattern().population()
    }

    fn state(&self, x: i64, y: i64) -> u8 {
        self.document.states().get(x, y)
    }

    fn set_state(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        super::universe::check_cell(x, y, self.board())?;
        let mut states = self.document.states().clone();
        states.set(x, y, state)?;
        self.document.set_states(states)
    }

    fn read_window(&self, x: &Coord, y: &Coord, window: &mut Grid) {
        self.document.pattern().read_window(x, y, window);
    }

    fn try_states(&self) -> Result<States> {
        Ok(self.document.states().clone())
    }

    fn into_states(mut self: Box<Self>) -> States {
        self.document.take_states()
    }

    fn reset_states(&mut self, states: &States, generation: &Count) -> Result<()> {
        self.document.set_states(states.clone())?;
        self.document.set_generation(generation);
        Ok(())
    }

    fn automaton(&self) -> &Automaton {
        self.document.automaton()
    }

    fn board(&self) -> Board {
        self.document.board()
    }

    fn engine(&self) -> Engine {
        self.engine
    }
}

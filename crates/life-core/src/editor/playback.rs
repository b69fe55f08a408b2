//! Moves a document through time, in tasks that may run on another thread.
//!
//! The document is the truth, and the universe only saves loading it for each frame. So an edit
//! applies to the generation in view, and never waits for an engine: it makes the task stale.

use core::{ops::ControlFlow, time::Duration};

use alloc::boxed::Box;

use crate::document::Document;
use crate::engine::history::History;
use crate::engine::{Progress, Settings, Universe, start_with};
use crate::geometry::number::Count;
use crate::pattern::States;
use crate::support::error::{ErrorKind, Result, error};

const FRAMES_A_SECOND: u64 = 30;
/// Generations a second. After the last comes the full rate.
const SPEEDS: [u64; 13] = [1, 2, 4, 8, 15, 30, 60, 120, 300, 990, 3030, 10_110, 100_110];
/// A cycle costs nothing however far it runs, so even the full rate needs a bound.
const MAX_STRIDE: u64 = 1 << 40;

/// How fast a run goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Speed(usize);

impl Speed {
    /// As fast as the engine can.
    pub const FULL: Self = Self(SPEEDS.len());

    /// The lowest speed that has this many generations a second.
    pub fn at_least(generations_per_second: u64) -> Self {
        Self(SPEEDS.partition_point(|&speed| speed < generations_per_second))
    }

    /// The generations a second, or `None` for the full rate.
    pub fn per_second(self) -> Option<u64> {
        SPEEDS.get(self.0).copied()
    }

    /// The time from one frame to the next.
    pub fn frame_time(self) -> Duration {
        Duration::from_secs(1) / self.per_second().unwrap_or(u64::MAX).min(FRAMES_A_SECOND) as u32
    }

    /// The next higher speed, if there is one.
    #[must_use]
    pub fn faster(self) -> Self {
        Self((self.0 + 1).min(SPEEDS.len()))
    }

    /// The next lower speed, if there is one.
    #[must_use]
    pub fn slower(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    pub(super) fn per_frame(self) -> Option<u64> {
        self.per_second().map(|speed| speed.div_ceil(FRAMES_A_SECOND))
    }
}

/// The Amiga's 15 generations a second.
impl Default for Speed {
    fn default() -> Self {
        Self::at_least(15)
    }
}

/// Some generations to compute for an [`Editor`](super::Editor), on any thread.
#[derive(Debug)]
pub struct Task {
    revision: u64,
    universe: Option<Box<dyn Universe>>,
    /// What to load first, unless the universe can go on from where it is.
    start: Option<Document>,
    settings: Settings,
    from: Count,
    goal: Count,
    outcome: Result<Option<(States, Count)>>,
}

impl Task {
    /// Works until it is done.
    pub fn run(&mut self) {
        self.run_with(&mut |_| ControlFlow::Continue(()));
    }

    /// Works until it is done, or until `watch` breaks. That is called every few milliseconds.
    /// Nothing is lost by a break: the editor's next task goes on from there.
    pub fn run_with(&mut self, watch: &mut dyn FnMut(&Progress) -> ControlFlow<()>) {
        self.outcome = self.advance(watch);
    }

    fn advance(
        &mut self,
        watch: &mut dyn FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Option<(States, Count)>> {
        if let Some(start) = &self.start {
            match &mut self.universe {
                Some(old)
                    if (old.automaton(), old.board()) == (start.automaton(), start.board()) =>
                {
                    old.reset_states(start.states(), &start.generation())?;
                }
                other => *other = Some(start_with(start, &self.settings)?),
            }
        }
        self.start = None;
        let Some(universe) = &mut self.universe else { return Ok(None) };
        let remaining = self.goal.checked_sub(&universe.generation()).unwrap_or_default();
        match universe.advance_with(&remaining, watch) {
            Err(error) if error.kind() != ErrorKind::Cancelled => return Err(error),
            _ => {}
        }
        let reached = universe.generation();
        let is_news = reached == self.goal || reached > self.from;
        is_news.then(|| Ok((universe.try_states()?, reached))).transpose()
    }
}

#[derive(Debug)]
pub(super) struct Playback {
    pub history: History,
    pub speed: Speed,
    pub settings: Settings,
    is_running: bool,
    /// The generation that steps and backs have asked for.
    goal: Option<Count>,
    /// Generations a frame at the full rate.
    stride: u64,
    /// Whether the present cells do not follow from the generation before.
    pub follows_edit: bool,
    /// Rises whenever a task that is out, or the universe's state, is no longer of use.
    revision: u64,
    universe: Option<Box<dyn Universe>>,
    universe_revision: Option<u64>,
    has_task_out: bool,
}

impl Playback {
    pub fn new() -> Self {
        Self {
            history: History::new(u64::MAX),
            speed: Speed::default(),
            settings: Settings::new(),
            is_running: false,
            goal: None,
            stride: 1,
            follows_edit: true,
            revision: 0,
            universe: None,
            universe_revision: None,
            has_task_out: false,
        }
    }

    pub fn is_running(&self) -> bool {
        self.is_running
    }

    /// Drops whatever was under way.
    pub fn set_running(&mut self, is_running: bool) {
        (self.is_running, self.goal, self.stride) = (is_running, None, 1);
        self.revision += 1;
    }

    pub fn edited(&mut self) {
        self.set_running(self.is_running);
        self.follows_edit = true;
    }

    pub fn step(&mut self, now: Count) {
        let goal = self.goal.take().unwrap_or(now.clone());
        if self.is_running || goal < now {
            self.set_running(false);
        }
        self.goal = Some(&goal + 1).filter(|goal| *goal != now);
    }

    pub fn back(&mut self, now: Count) -> Result<()> {
        let wanted = self.goal.as_ref().unwrap_or(&now).checked_sub(&1.into());
        let within_reach = |goal: &Count| goal + self.history.available() >= now;
        let goal = wanted.filter(within_reach);
        if goal.is_some() || self.is_running {
            self.set_running(false);
        }
        let goal = goal.ok_or_else(|| error!(Invalid, "the history goes no further back"))?;
        self.goal = Some(goal).filter(|goal| *goal != now);
        Ok(())
    }

    pub fn go_to(&mut self, goal: Count, now: Count) -> Result<()> {
        if &goal + self.history.available() < now {
            let earliest = now.checked_sub(&self.history.available().into()).unwrap_or_default();
            return Err(error!(Invalid, "the history goes back only to generation {earliest}"));
        }
        self.set_running(false);
        self.goal = Some(goal).filter(|goal| *goal != now);
        Ok(())
    }

    pub fn set_depth(&mut self, depth: u64) {
        self.history.set_depth(depth);
        self.set_running(self.is_running);
    }

    pub fn next_task(&mut self, document: &Document) -> Option<Task> {
        let now = document.generation();
        let frame = || &now + self.speed.per_frame().unwrap_or(self.stride);
        let goal =
            self.goal.clone().or(self.is_running.then(frame)).filter(|_| !self.has_task_out)?;
        let start = (self.universe_revision != Some(self.revision)).then(|| {
            let mut start = document.clone();
            if let Some(saved) = self.history.nearest(&goal).filter(|_| goal < now) {
                start.set_cells(saved.cells.clone(), document.board());
                start.set_generation(saved.generation.clone());
            }
            start
        });
        self.has_task_out = true;
        let (revision, universe, settings) =
            (self.revision, self.universe.take(), self.settings.clone());
        Some(Task { revision, universe, start, settings, from: now, goal, outcome: Ok(None) })
    }

    pub fn finish(&mut self, task: Task, document: &mut Document) -> Result<()> {
        (self.has_task_out, self.universe) = (false, task.universe);
        self.universe_revision = task.start.is_none().then_some(task.revision);
        if task.revision != self.revision {
            return Ok(());
        }
        let outcome = task.outcome.inspect_err(|_| self.set_running(false))?;
        let Some((cells, reached)) = outcome else { return Ok(()) };
        let earlier = document.take_states();
        document.set_cells(cells, document.board());
        document.set_generation(reached.clone());
        self.follows_edit = if reached > task.from {
            self.history.record(task.from, earlier, &reached, self.follows_edit);
            false
        } else {
            self.history.rewind(&reached)
        };
        self.goal.take_if(|goal| *goal == reached);
        if self.speed == Speed::FULL && reached == task.goal {
            self.stride = (2 * self.stride).min(MAX_STRIDE);
        }
        Ok(())
    }
}

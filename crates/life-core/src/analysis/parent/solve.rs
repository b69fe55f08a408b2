//! Finds parents with CaDiCaL, or the strongest proof that there are none.

use core::{fmt, ops::ControlFlow};

use alloc::vec::Vec;

use super::{Ancestry, Clauses, counter};
use crate::document::Document;
use crate::engine::Progress;
use crate::error::{Result, error};

/// The most cells times population that are counted, which is about the clauses that it takes.
const MAX_COUNTED: u64 = 10_000_000;

/// What a search for parents has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// There is a parent that steps to exactly the pattern.
    Found,
    /// There is none, whatever surrounds the bounding box. On a bounded board: no state leads to it.
    GardenOfEden,
    /// The same holds at the depth that was asked for, but not at depth 1.
    NoAncestor,
    /// There is none within the margin.
    NoneInRegion,
    /// The search was stopped first.
    Unknown,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Found => "found",
            Self::GardenOfEden => "garden-of-eden",
            Self::NoAncestor => "no-ancestor",
            Self::NoneInRegion => "none-in-region",
            Self::Unknown => "unknown",
        })
    }
}

/// The answer to an [`Ancestry`].
#[derive(Clone, Debug)]
pub struct Parents {
    verdict: Verdict,
    parents: Vec<Document>,
    margin: Option<u32>,
    is_complete: bool,
    is_smallest: bool,
}

impl Parents {
    /// What was shown.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The parents. Each has been stepped forward and gave exactly the pattern.
    pub fn parents(&self) -> &[Document] {
        &self.parents
    }

    /// How far from the bounding box they were looked for, unless that was the whole board.
    pub fn margin(&self) -> Option<u32> {
        self.margin
    }

    /// Whether it is proved that there are no others within the margin.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Whether it is proved that no other within the margin has fewer cells than any of these.
    pub fn is_smallest(&self) -> bool {
        self.is_smallest
    }
}

type Watch<'a> = &'a mut dyn FnMut(&Progress) -> ControlFlow<()>;

fn ask(watch: Watch<'_>) -> Option<()> {
    watch(&Progress::new(Default::default(), None)).continue_value()
}

struct Poll<'a>(Watch<'a>);

impl cadical::Callbacks for Poll<'_> {
    fn terminate(&mut self) -> bool {
        ask(self.0).is_none()
    }
}

/// Each answer is `None` if the watcher has stopped it.
struct Solver<'a> {
    cadical: cadical::Solver<Poll<'a>>,
    cells: i32,
    variables: i32,
    /// The one at index i is true if more than i cells are alive.
    exceeds: Vec<i32>,
}

impl<'a> Solver<'a> {
    fn new(clauses: &Clauses, watch: Watch<'a>) -> Option<Self> {
        let (mut cadical, variables) = (cadical::Solver::new(), clauses.variables() as i32);
        cadical.reserve(variables);
        // The solver tries true first, so it is given negations. Its parents then have fewer cells.
        for (index, clause) in clauses.iter().enumerate() {
            cadical.add_clause(clause.iter().map(|literal| -literal));
            if index % 4096 == 0 {
                ask(watch)?;
            }
        }
        cadical.set_callbacks(Some(Poll(watch)));
        Some(Self { cadical, cells: clauses.cell_count(), variables, exceeds: Vec::new() })
    }

    /// Whether each cell is alive, if there is a solution in which `assumed` holds.
    fn solve(&mut self, assumed: Option<i32>) -> Option<Option<Vec<bool>>> {
        ask(self.cadical.get_callbacks()?.0)?;
        let is_solved = self.cadical.solve_with(assumed.map(|literal| -literal))?;
        Some(is_solved.then(|| {
            (1..=self.cells).map(|cell| self.cadical.value(cell) == Some(false)).collect()
        }))
    }

    fn exclude(&mut self, solution: &[bool]) {
        self.cadical
            .add_clause((1..).zip(solution).map(|(cell, &alive)| if alive { cell } else { -cell }));
    }

    /// Replaces a solution with ever smaller ones. None has fewer cells than `least`.
    fn shrink(&mut self, solution: &mut Vec<bool>, least: usize) -> Result<Option<()>> {
        while population(solution) > least {
            let most = population(solution);
            if most > self.exceeds.len() {
                if self.cells as u64 * most as u64 > MAX_COUNTED {
                    return Err(error!(
                        TooLarge,
                        "the problem is too large: {most} live cells of {} are too many to minimise",
                        self.cells
                    ));
                }
                let (cells, cadical): (Vec<_>, _) = ((1..=self.cells).collect(), &mut self.cadical);
                let mut add =
                    |clause: &[i32]| cadical.add_clause(clause.iter().map(|literal| -literal));
                self.exceeds = counter::count(&cells, most + 8, &mut self.variables, &mut add);
            }
            match self.solve(Some(-self.exceeds[most - 1])) {
                Some(Some(smaller)) => *solution = smaller,
                Some(None) => break,
                None => return Ok(None),
            }
        }
        Ok(Some(()))
    }
}

fn population(solution: &[bool]) -> usize {
    solution.iter().filter(|&&alive| alive).count()
}

impl Ancestry {
    /// Searches for as long as it takes, which may be very long.
    pub fn search(&self) -> Result<Parents> {
        self.search_with(&mut |_| ControlFlow::Continue(()))
    }

    /// As [`search`](Self::search), and calls `watch` many times a second. If that breaks, the
    /// answer has the parents found so far.
    pub fn search_with(
        &self,
        watch: &mut dyn FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Parents> {
        let margin = self.widest_margin()?;
        // Any parent will do, and one near the pattern is quicker to find and easier to look at.
        if margin.is_none()
            && self.count.is_none()
            && !self.is_smallest
            && self.is_small_on_its_board()
        {
            let near = self.enumerate(Some(self.near_margin()), watch)?;
            if near.verdict != Verdict::NoneInRegion {
                return Ok(near);
            }
        }
        let mut answer = self.enumerate(margin, watch)?;
        if answer.verdict == Verdict::NoneInRegion {
            answer.verdict = self.strongest_proof(margin, watch)?;
        }
        Ok(answer)
    }

    fn is_small_on_its_board(&self) -> bool {
        let near = self
            .document
            .pattern()
            .bounds()
            .map(|cells| cells.padded(&u64::from(self.near_margin()).into()));
        near.zip(self.document.board().bounds()).is_none_or(|(near, board)| !near.contains(&board))
    }

    fn enumerate(&self, margin: Option<u32>, watch: Watch<'_>) -> Result<Parents> {
        let clauses = Clauses::exact(&self.document, self.depth, margin)?;
        let mut answer = Parents {
            verdict: Verdict::Unknown,
            parents: Vec::new(),
            margin,
            is_complete: false,
            is_smallest: false,
        };
        let Some(mut solver) = Solver::new(&clauses, watch) else { return Ok(answer) };
        let mut least = 0;
        while let Some(solution) = solver.solve(None) {
            answer.is_complete = solution.is_none();
            let is_wanted = (answer.parents.len() as u64) < self.count.unwrap_or(1);
            let Some(mut solution) = solution.filter(|_| is_wanted) else { break };
            answer.is_smallest = self.is_smallest && solver.shrink(&mut solution, least)?.is_some();
            answer.parents.push(clauses.parent(&|variable| solution[variable as usize - 1])?);
            if self.count.is_none() || answer.is_smallest != self.is_smallest {
                break;
            }
            least = population(&solution);
            solver.exclude(&solution);
        }
        answer.verdict = match (answer.parents.is_empty(), answer.is_complete) {
            (false, _) => Verdict::Found,
            (true, true) => Verdict::NoneInRegion,
            (true, false) => Verdict::Unknown,
        };
        Ok(answer)
    }

    /// There is none within the margin. If the watcher stops this, what is proved so far stands.
    fn strongest_proof(&self, margin: Option<u32>, watch: Watch<'_>) -> Result<Verdict> {
        let mut is_refuted = |depth: u32| -> Result<Option<bool>> {
            let clauses = match margin {
                None if depth == self.depth => return Ok(Some(true)),
                None => Clauses::exact(&self.document, depth, None)?,
                Some(_) => Clauses::relaxed(&self.document, depth)?,
            };
            Ok(Solver::new(&clauses, watch)
                .and_then(|mut solver| solver.solve(None))
                .map(|solution| solution.is_none()))
        };
        Ok(match is_refuted(1)? {
            Some(true) => Verdict::GardenOfEden,
            Some(false) if self.depth > 1 && is_refuted(self.depth)? == Some(true) => {
                Verdict::NoAncestor
            }
            _ => Verdict::NoneInRegion,
        })
    }
}

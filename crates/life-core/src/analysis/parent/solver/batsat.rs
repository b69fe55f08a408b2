//! BatSat, a port of MiniSat to Rust.

use core::cell::RefCell;

use alloc::vec::Vec;
use batsat::{Callbacks, Lit, SolverInterface, SolverOpts, lbool};

use super::Guard;

/// The bytes that it takes for each of a problem's literals, with its watch lists.
pub(super) const BYTES_PER_LITERAL: u64 = 14;

/// BatSat asks through a shared reference whether to stop.
struct Stop<'a>(RefCell<Guard<'a>>);

impl Callbacks for Stop<'_> {
    fn stop(&self) -> bool {
        self.0.borrow_mut().must_stop_now_and_then()
    }
}

pub(super) struct Backend<'a> {
    solver: batsat::Solver<Stop<'a>>,
    clause: Vec<Lit>,
}

impl<'a> Backend<'a> {
    pub fn new(variables: i32, guard: Guard<'a>) -> Self {
        // A rule's clauses are many and redundant. Against MiniSat's defaults, rarer restarts and
        // fewer learnt clauses halve the time for the parents of random starts.
        let options =
            SolverOpts { restart_first: 1000, learntsize_factor: 0.03, ..Default::default() };
        let solver = batsat::Solver::new(options, Stop(guard.into()));
        let mut backend = Self { solver, clause: Vec::new() };
        backend.literal(variables.max(1));
        backend
    }

    /// Makes the variable if it is new. BatSat tries false first, so its parents have few cells.
    fn literal(&mut self, literal: i32) -> Lit {
        Lit::new(self.solver.var_of_int(literal.unsigned_abs() - 1), literal > 0)
    }

    pub fn guard(&mut self) -> &mut Guard<'a> {
        self.solver.cb_mut().0.get_mut()
    }

    pub fn add_clause(&mut self, literals: impl Iterator<Item = i32>) {
        let mut clause = core::mem::take(&mut self.clause);
        clause.clear();
        clause.extend(literals.map(|literal| self.literal(literal)));
        self.solver.add_clause_reuse(&mut clause);
        self.clause = clause;
    }

    /// Whether there is a solution in which `assumed` holds, unless the guard has stopped it.
    pub fn solve(&mut self, assumed: Option<i32>) -> Option<bool> {
        let assumed = assumed.map(|literal| self.literal(literal));
        let answer = self.solver.solve_limited(assumed.as_slice());
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    /// A variable's value in the last solution.
    pub fn is_true(&self, variable: i32) -> bool {
        self.solver.get_model()[variable as usize - 1] == lbool::TRUE
    }
}

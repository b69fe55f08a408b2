//! CaDiCaL. It tries true first, so it is given negations, and its parents then have fewer cells.

use super::Guard;

/// The bytes that it takes for each of a problem's literals. The heap cannot count what C++
/// allocates, so this covers its simplification too, and a run of some minutes.
pub(super) const BYTES_PER_LITERAL: u64 = 40;

impl cadical::Callbacks for Guard<'_> {
    fn terminate(&mut self) -> bool {
        self.must_stop()
    }
}

pub(super) struct Backend<'a>(cadical::Solver<Guard<'a>>);

impl<'a> Backend<'a> {
    pub fn new(variables: i32, guard: Guard<'a>) -> Self {
        let mut solver = cadical::Solver::new();
        solver.reserve(variables);
        solver.set_callbacks(Some(guard));
        Self(solver)
    }

    pub fn guard(&mut self) -> &mut Guard<'a> {
        self.0.get_callbacks().expect("`new` sets the callbacks")
    }

    pub fn add_clause(&mut self, literals: impl Iterator<Item = i32>) {
        self.0.add_clause(literals.map(|literal| -literal));
    }

    /// Whether there is a solution in which `assumed` holds, unless the guard has stopped it.
    pub fn solve(&mut self, assumed: Option<i32>) -> Option<bool> {
        self.0.solve_with(assumed.map(|literal| -literal))
    }

    /// A variable's value in the last solution.
    pub fn is_true(&self, variable: i32) -> bool {
        self.0.value(variable) == Some(false)
    }
}

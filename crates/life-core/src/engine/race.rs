//! Decides when HashLife gets a turn, and when its turn is over.
//!
//! The tiled engine's cost per generation is steady and easy to measure. HashLife's is not: it
//! starts slower, and then may become millions of times faster. So HashLife is run on credit. Its
//! *loss* is the work that it did beyond what the tiles would have needed for the same
//! generations, and the loss may grow to a small share of the tiles' work, past and expected.
//! A pattern that suits the tiles loses at most that share, and one that suits HashLife repays it.

/// The shares of the tiles' past and of their expected work that HashLife may lose.
const OF_PAST: f64 = 0.05;
const OF_EXPECTED: f64 = 0.08;
/// The share of the expected work counts only up to this multiple of the past.
const TRUST: f64 = 1.5;
/// Chaos dies down and machines do not. Below this trend, no further work is expected.
const DYING: f64 = 0.95;
/// Generations on the tiles before the trend means anything. It takes longer while the population
/// falls, since all of a soup is awake at first.
const WARM_UP: u64 = 24;
const SOUP_WARM_UP: u64 = 400;
/// A turn with less credit than this would end before HashLife had learned anything.
const LEAST_CREDIT: f64 = 300_000.0;

pub(super) struct Race {
    /// The tiles' work per generation, as last measured or estimated.
    rate: f64,
    /// The rate when `tiled_work` last doubled and the time before, and where it next doubles.
    marks: [f64; 2],
    next_mark: f64,
first_population: f64,
    tiled_generations: u64,
    tiled_work: f64,
    hashlife_work: f64,
    loss: f64,
}

impl Race {
    /// `head_start` is work that starting on the tiles would have cost.
    pub fn new(rate: f64, head_start: f64, population: f64) -> Self {
        Self {
            rate,
            marks: [rate; 2],
next_mark: 0.0,
first_population: population,
            tiled_generations: 0,
            tiled_work: head_start,
            hashlife_work: 0.0,
            loss: 0.0,
        }
    }

    fn credit(&self, remaining: f64) -> f64 {
        let trend = self.rate / self.marks[1].max(f64::MIN_POSITIVE);
        let outlook = if trend < DYING { 0.0 } else { trend.min(2.0) };
        let expected = (OF_EXPECTED * outlook * self.rate * remaining).min(TRUST * self.tiled_work);
        OF_PAST * self.tiled_work + expected - self.loss
    }

    /// How much work the tiles should do before the next decision.
    pub fn tiled_stint(&self) -> u64 {
        (self.tiled_work / 8.0).max(100_000.0) as u64
    }

    pub fn tiled_did(&mut self, generations: u64, work: u64) {
        self.rate = work as f64 / generations as f64;
        self.tiled_work += work as f64;
        self.tiled_generations = self.tiled_generations.saturating_add(generations);
        if self.tiled_work >= self.next_mark {
            (self.marks, self.next_mark) = ([self.rate, self.marks[0]], 2.0 * self.tiled_work);
        }
    }

    pub fn hashlife_did(&mut self, generations: f64, work: u64) {
        self.hashlife_work += work as f64;
        // Old gains are mostly forgotten, so that a pattern that turns chaotic goes back soon.
        self.loss =
            (self.loss + work as f64 - self.rate * generations).max(-self.hashlife_work / 2.0);
    }

    /// `switch_cost` is the work of moving the cells there and back. It is charged if so.
    pub fn starts_turn(&mut self, remaining: f64, switch_cost: f64, population: impl Fn() -> u64) -> bool {
        let starts = self.tiled_generations >= WARM_UP
            && self.credit(remaining) >= (3.0 * switch_cost).max(self.loss / 2.0).max(LEAST_CREDIT)
            && (self.tiled_generations >= SOUP_WARM_UP || population() as f64 >= DYING * self.first_population);
        self.loss += if starts { switch_cost } else { 0.0 };
        starts
    }

    /// The work that HashLife may still spend on a leap of this length. At 0, its turn is over.
    pub fn hashlife_stint(&self, remaining: f64, leap: f64) -> u64 {
        (self.credit(remaining) + self.rate * leap) as u64
    }

    /// Lets HashLife go on for as long again, because the tiles cannot take over.
    pub fn extend_turn(&mut self) {
        self.loss = self.loss.min(0.0) - self.hashlife_work - LEAST_CREDIT;
    }
}

//! Decides when HashLife gets a turn, and when its turn is over.
//!
//! The tiled engine's cost per generation is easy to measure. HashLife's is not: it starts slower,
//! and then may become millions of times faster. So HashLife is run on credit. Its *loss* is the
//! work that it did beyond what the tiles would have needed for the same generations, and the loss
//! may grow to a share of the tiles' work, past and expected. A pattern that suits the tiles loses
//! at most that share, and one that suits HashLife repays it.
//!
//! The share is small for what looks like chaos, which dies down, flickers or fills the plane, and
//! large for what looks like a machine, which is sparse and keeps or raises its pace.

/// The shares that HashLife may lose: of the tiles' past work, and of their expected work.
const OF_PAST: f64 = 0.05;
const OF_CHAOS: f64 = 0.08;
const OF_A_MACHINE: f64 = 0.2;
/// The share of the expected work counts only up to this multiple of the past, and for a machine
/// this many more generations.
const TRUST: f64 = 1.5;
const MACHINE_TRUST: f64 = 4000.0;
/// Below this trend, no further work is expected. Above the next, no more is.
const DYING: f64 = 0.95;
const BOOMING: f64 = 2.0;
/// A machine's work stays above this share of its peak, and its tiles average fewer cells than this.
const STEADY: f64 = 0.8;
const SPARSE: f64 = 60.0;
/// A drop in the work counts until the tiles' total has grown by this factor.
const DROP_MEMORY: f64 = 3.0;
/// Generations on the tiles before the trend means anything. It takes longer once the population
/// has fallen to this share, since all of a soup is awake at first.
const WARM_UP: f64 = 24.0;
const SOUP_WARM_UP: f64 = 400.0;
const SOUP_FALL: f64 = 0.7;
/// A turn with less credit than this would end before HashLife had learned anything.
const LEAST_CREDIT: f64 = 600_000.0;
/// What it costs to move a tile to HashLife and back.
const TILE_SWITCH_COST: f64 = 1200.0;

#[derive(Default)]
pub(super) struct Race {
    /// The tiles' work per generation, as last measured or estimated.
    rate: f64,
    /// The rate when `tiled_work` last doubled and the time before, and where it next doubles.
    marks: [f64; 2],
    next_mark: f64,
    /// The highest rate since it last dropped, and up to what `tiled_work` that drop counts.
    peak: f64,
    unsteady_until: f64,
    is_machine: bool,
    first_population: f64,
    tiled_generations: f64,
    tiled_work: f64,
    hashlife_work: f64,
    loss: f64,
}

impl Race {
    /// `head_start` is work that starting on the tiles would have cost.
    pub fn new(rate: f64, head_start: f64, first_population: f64) -> Self {
        Self { rate, tiled_work: head_start, first_population, is_machine: true, ..Self::default() }
    }

    fn credit(&self, remaining: f64) -> f64 {
        let trend = if self.marks[1] == 0.0 { 1.0 } else { self.rate / self.marks[1] };
        let outlook = if trend < DYING { 0.0 } else { trend.min(BOOMING) };
        let (share, trust) =
            if self.is_machine { (OF_A_MACHINE, MACHINE_TRUST) } else { (OF_CHAOS, 0.0) };
        let expected = (share * outlook * self.rate * remaining)
            .min(TRUST * self.tiled_work + trust * self.rate);
        OF_PAST * self.tiled_work + expected - self.loss
    }

    /// How much work the tiles should do before the next decision.
    pub fn tiled_stint(&self) -> u64 {
        (self.tiled_work / 8.0).max(100_000.0) as u64
    }

    pub fn tiled_did(&mut self, generations: f64, work: f64) {
        self.rate = work / generations;
        self.tiled_work += work;
        self.tiled_generations += generations;
        // Loading wakes every tile, so the first steps set no standard.
        if self.tiled_generations < WARM_UP {
            return;
        }
        if self.tiled_work >= self.next_mark {
            (self.marks, self.next_mark) = ([self.rate, self.marks[0]], 2.0 * self.tiled_work);
        }
        if self.rate < STEADY * self.peak {
            (self.peak, self.unsteady_until) = (0.0, DROP_MEMORY * self.tiled_work);
        }
        self.peak = self.peak.max(self.rate);
    }

    pub fn hashlife_did(&mut self, generations: f64, work: f64) {
        self.hashlife_work += work;
        // Old gains are mostly forgotten, so that a pattern that turns chaotic goes back soon.
        self.loss = (self.loss + work - self.rate * generations).max(-self.hashlife_work / 2.0);
    }

    /// Whether HashLife gets a turn. If so, it is charged for moving the cells there and back.
    pub fn starts_turn(
        &mut self,
        remaining: f64,
        tiles: f64,
        population: impl Fn() -> f64,
    ) -> bool {
        let switch_cost = tiles * TILE_SWITCH_COST;
        // Twice the loss so far, so that failed turns grow rare.
        let needed = (3.0 * switch_cost).max(2.0 * self.loss).max(LEAST_CREDIT);
        self.is_machine = self.tiled_work >= self.unsteady_until;
        if self.tiled_generations < WARM_UP || self.credit(remaining) < needed {
            return false;
        }
        // Counting the cells takes time, so it comes last.
        let population = population();
        let is_young_soup =
            self.tiled_generations < SOUP_WARM_UP && population < SOUP_FALL * self.first_population;
        self.is_machine &= population < SPARSE * tiles;
        let starts = !is_young_soup && self.credit(remaining) >= needed;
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

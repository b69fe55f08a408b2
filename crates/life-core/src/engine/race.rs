//! The race between the tiles and HashLife: when HashLife gets a turn, and when its turn is over.
//!
//! Everything is measured in *work*, the nanoseconds that an engine estimates for what it did.
//! The tiles' work per generation, their *rate*, is steady and easy to measure. HashLife's is not:
//! it starts slower, and then may become millions of times faster. Only trying it can tell.
//!
//! So HashLife runs on credit. Its *loss* is the work that it did beyond what the tiles would have
//! needed for the same generations; where it is faster, the loss shrinks. It may go on while
//!
//! ```text
//! credit = 5% of the tiles' work so far + a share of their remaining work − loss
//! ```
//!
//! is above zero, where a leap in progress counts as if it were done. A pattern that suits the tiles
//! wastes at most those shares, unless they cannot take it back, and one that suits HashLife never
//! runs out. The second share is large for what looks like a *machine*, which is
//! sparse and keeps its pace, and small for *chaos*, which dies down, flickers or fills the plane.
//!
//! # An example
//!
//! A sparse pattern on 100 tiles has a rate of 1,000, and a million generations to go.
//!
//! 1. The tiles run 100 generations, for 100,000. The rate is steady, so this may be a machine.
//!    20% of the remaining work would be 200 million, but so young a forecast is capped at
//!    1.5 × 100,000 + 4,000 × 1,000. With 5% of the past, the credit is 4,155,000.
//! 2. That is enough for a turn. Moving 100 tiles there and back is the first loss: 120,000.
//! 3. If HashLife needs 500,000 for its first 32 generations, it has lost another 468,000. If it
//!    then needs 100,000 for 512 generations, it has won back 412,000. Its turn never ends.
//! 4. If it needs 5,000 for every generation, it loses 4,000 each time, and its turn is over
//!    after about 1,000. The next turn needs a credit of twice the loss, which takes the tiles
//!    about 5,400 generations to earn. So failed turns grow rare.

/// HashLife may always lose this share of the work that the tiles have done.
const SHARE_OF_PAST: f64 = 0.05;
/// It may also lose this share of the tiles' remaining work, if the pattern looks like chaos.
const SHARE_FOR_CHAOS: f64 = 0.08;
/// It may lose this share instead, if the pattern looks like a machine.
const SHARE_FOR_A_MACHINE: f64 = 0.2;
/// The share of the remaining work is capped at 1.5 times the work done so far, so that a pattern
/// that soon dies cannot lend HashLife much.
const FORECAST_CAP: f64 = 1.5;
/// For a machine, the cap is higher by the work of this many generations.
const MACHINE_EXTRA_GENERATIONS: f64 = 4000.0;
/// If the rate has fallen below this share of what it was, the pattern is dying down, and the
/// forecast of its remaining work is 0.
const DYING_TREND: f64 = 0.95;
/// A rising rate raises the forecast, by this factor at most.
const STEEPEST_TREND: f64 = 2.0;
/// A pattern whose rate drops below this share of its peak is not a machine.
const MACHINE_LEAST_PACE: f64 = 0.8;
/// Such a drop is forgiven once the tiles' total work has grown by this factor.
const DROP_FORGIVEN_AFTER: f64 = 3.0;
/// A pattern with this many live cells to a tile is not a machine either.
const MACHINE_MOST_CELLS_PER_TILE: f64 = 60.0;
/// Loading wakes every tile, so the rate of this many first generations says nothing.
const WARM_UP_GENERATIONS: f64 = 24.0;
/// A pattern whose population falls below this share of its first is taken for a random soup.
const SOUP_POPULATION_FALL: f64 = 0.7;
/// All of a soup is awake at first, so it gets no turn in this many generations.
const SOUP_WARM_UP_GENERATIONS: f64 = 400.0;
/// A turn with less credit than this would end before HashLife had learned anything.
const LEAST_CREDIT: f64 = 600_000.0;
/// The work of moving one tile to HashLife and back.
const TILE_SWITCH_COST: f64 = 1200.0;
/// A turn needs this many times the work of moving the cells as its credit.
const CREDIT_PER_SWITCH_COST: f64 = 3.0;
/// A turn also needs this many times the loss so far, so that failed turns grow rare.
const CREDIT_PER_LOSS: f64 = 2.0;
/// HashLife's gains count up to this share of its own work, so that a pattern that turns chaotic
/// goes back to the tiles soon.
const MOST_GAIN: f64 = 0.5;
/// Between two decisions, the tiles add this share to their work, and at least [`LEAST_BUDGET`].
const BUDGET_SHARE: f64 = 0.125;
const LEAST_BUDGET: f64 = 100_000.0;

#[derive(Default)]
pub(super) struct Race {
    /// The tiles' work per generation, as last measured or estimated.
    rate: f64,
    trend: Trend,
    /// The highest rate since it last dropped.
    peak_rate: f64,
    /// The last drop rules out a machine until `tiled_work` reaches this.
    unsteady_until: f64,
    is_machine: bool,
    first_population: f64,
    tiled_generations: f64,
    tiled_work: f64,
    hashlife_work: f64,
    loss: f64,
}

/// Samples of the rate, taken each time that the tiles' total work has doubled.
#[derive(Default)]
struct Trend {
    latest: f64,
    /// The sample before the latest, or 0.
    earlier: f64,
    next_at_work: f64,
}

impl Trend {
    fn observe(&mut self, rate: f64, work: f64) {
        if work >= self.next_at_work {
            *self = Self { latest: rate, earlier: self.latest, next_at_work: 2.0 * work };
        }
    }

    /// The future rate that is expected, as a multiple of the present one.
    fn outlook(&self, rate: f64) -> f64 {
        let change = if self.earlier == 0.0 { 1.0 } else { rate / self.earlier };
        if change < DYING_TREND { 0.0 } else { change.min(STEEPEST_TREND) }
    }
}

impl Race {
    /// `rate` is an estimate, and `load_cost` the work of putting the pattern into the tiles.
    pub fn new(rate: f64, load_cost: f64, first_population: f64) -> Self {
        Self { rate, tiled_work: load_cost, first_population, is_machine: true, ..Self::default() }
    }

    /// What HashLife may still lose, with this many generations to go.
    fn credit(&self, remaining: f64) -> f64 {
        let (share, extra_generations) = match self.is_machine {
            true => (SHARE_FOR_A_MACHINE, MACHINE_EXTRA_GENERATIONS),
            false => (SHARE_FOR_CHAOS, 0.0),
        };
        let of_forecast = share * self.trend.outlook(self.rate) * self.rate * remaining;
        let cap = FORECAST_CAP * self.tiled_work + extra_generations * self.rate;
        SHARE_OF_PAST * self.tiled_work + of_forecast.min(cap) - self.loss
    }

    /// How much work the tiles should do before the next decision.
    pub fn tiled_budget(&self) -> u64 {
        (BUDGET_SHARE * self.tiled_work).max(LEAST_BUDGET) as u64
    }

    pub fn record_tiled(&mut self, generations: f64, work: f64) {
        self.rate = work / generations;
        self.tiled_work += work;
        self.tiled_generations += generations;
        if self.tiled_generations < WARM_UP_GENERATIONS {
            return;
        }
        self.trend.observe(self.rate, self.tiled_work);
        if self.rate < MACHINE_LEAST_PACE * self.peak_rate {
            (self.peak_rate, self.unsteady_until) = (0.0, DROP_FORGIVEN_AFTER * self.tiled_work);
        }
        self.peak_rate = self.peak_rate.max(self.rate);
    }

    pub fn record_hashlife(&mut self, generations: f64, work: f64) {
        self.hashlife_work += work;
        let loss = self.loss + work - self.rate * generations;
        self.loss = loss.max(-MOST_GAIN * self.hashlife_work);
    }

    /// Whether HashLife gets a turn. If so, it is charged for moving the cells there and back.
    pub fn starts_turn(
        &mut self,
        remaining: f64,
        tiles: f64,
        population: impl Fn() -> f64,
    ) -> bool {
        let switch_cost = tiles * TILE_SWITCH_COST;
        let needed = (CREDIT_PER_SWITCH_COST * switch_cost)
            .max(CREDIT_PER_LOSS * self.loss)
            .max(LEAST_CREDIT);
        self.is_machine = self.tiled_work >= self.unsteady_until;
        if self.tiled_generations < WARM_UP_GENERATIONS || self.credit(remaining) < needed {
            return false;
        }
        // Counting the cells takes time, so the tests that need the population come last.
        let population = population();
        let is_young_soup = self.tiled_generations < SOUP_WARM_UP_GENERATIONS
            && population < SOUP_POPULATION_FALL * self.first_population;
        self.is_machine &= population < MACHINE_MOST_CELLS_PER_TILE * tiles;
        let starts = !is_young_soup && self.credit(remaining) >= needed;
        self.loss += if starts { switch_cost } else { 0.0 };
        starts
    }

    /// The work that HashLife may still spend on a leap of this length: its credit, and what the
    /// tiles would need for the leap. At 0, its turn is over.
    pub fn hashlife_budget(&self, remaining: f64, leap: f64) -> u64 {
        (self.credit(remaining) + self.rate * leap) as u64
    }

    /// Lets HashLife go on for as long again, because the tiles cannot take over.
    pub fn extend_turn(&mut self) {
        self.loss = self.loss.min(0.0) - self.hashlife_work - LEAST_CREDIT;
    }
}

#[cfg(test)]
mod tests {
    use super::Race;

    const REMAINING: f64 = 1e6;

    /// Steps 1 and 2 of the module's example.
    fn at_first_turn() -> Race {
        let mut race = Race::new(1000.0, 0.0, 500.0);
        race.record_tiled(100.0, 100_000.0);
        assert_eq!(race.credit(REMAINING), 4_155_000.0);
        assert!(race.starts_turn(REMAINING, 100.0, || 500.0));
        assert_eq!(race.loss, 120_000.0);
        race
    }

    #[test]
    fn in_the_example_a_machine_wins_back_its_loss() {
        let mut race = at_first_turn();
        race.record_hashlife(32.0, 500_000.0);
        race.record_hashlife(512.0, 100_000.0);
        assert_eq!(race.loss, 120_000.0 + 468_000.0 - 412_000.0);
    }

    #[test]
    fn in_the_example_chaos_loses_its_turn_and_waits_longer_for_the_next() {
        let mut race = at_first_turn();
        let turn = (1..).find(|_| {
            race.record_hashlife(1.0, 5000.0);
            race.hashlife_budget(REMAINING, 1.0) == 0
        });
        let wait = (1..).find(|_| {
            race.record_tiled(1.0, 1000.0);
            race.starts_turn(REMAINING, 100.0, || 500.0)
        });
        assert_eq!((turn, wait), (Some(1009), Some(5364)));
    }
}

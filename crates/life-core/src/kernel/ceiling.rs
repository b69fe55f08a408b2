//! A loop of nothing but vector logic, which shows how fast the CPU can do that.

use core::hint::black_box;

use super::vector::{Cpu, Job, Logic};

/// Enough independent values to fill every pipeline, and few enough to stay in registers.
const VALUES: usize = 12;

pub(super) struct Exercise {
    pub operations: u64,
}

impl Job for Exercise {
    type Output = u64;

    #[inline(always)]
    fn run<C: Cpu>(self) -> u64 {
        const PER_ROUND: u64 = 3 * VALUES as u64;
        let rounds = self.operations.div_ceil(PER_ROUND);
        let mut values = black_box([C::Vector::splat(1); VALUES]);
        for _ in 0..rounds {
            // Each result is used twice, so the compiler can neither drop nor fuse operations.
            for at in 0..VALUES {
                values[at] = values[at] ^ values[(at + 1) % VALUES];
            }
            for at in 0..VALUES {
                values[at] = values[at] & values[(at + 2) % VALUES];
            }
            for at in 0..VALUES {
                values[at] = values[at] | values[(at + 4) % VALUES];
            }
        }
        black_box(values);
        rounds.saturating_mul(PER_ROUND)
    }
}

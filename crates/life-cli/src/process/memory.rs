//! The cap on the program's memory.

use std::sync::OnceLock;

use clap::Args;
use life_core::{Heap, Settings};

use crate::process::failure::Outcome;
use crate::process::free_memory;

#[global_allocator]
static HEAP: Heap = Heap::new();

/// What `--memory` allows beyond itself, so that an engine can have all of it.
const SLACK: u64 = 16 << 20;

#[derive(Args)]
pub struct MemoryCap {
    /// The most memory to use, such as 512M or 4G [default: most of what is free]
    #[arg(long, value_name = "BYTES", value_parser = parse)]
    memory: Option<u64>,
}

impl MemoryCap {
    /// Holds the program to the cap from now on, and returns settings that hold an engine to it.
    pub fn apply(&self) -> Settings {
        let Some(asked) = self.memory else { return apply_default() };
        let addressable = most_of(free_memory::address_space());
        HEAP.set_limit(asked.saturating_add(SLACK).min(addressable));
        Settings::new().with_memory_limit(asked.min(addressable))
    }
}

/// As [`MemoryCap::apply`], with most of what is free, so that a run is refused or slowed before
/// the system kills it. Where that is not known, the allocator has the last word.
pub fn apply_default() -> Settings {
    static LIMIT: OnceLock<u64> = OnceLock::new();
    let free = || free_memory::physical().into_iter().chain(free_memory::address_space()).min();
    let limit = *LIMIT.get_or_init(|| most_of(free()));
    HEAP.set_limit(limit);
    Settings::new().with_memory_limit(limit)
}

fn most_of(bytes: Option<u64>) -> u64 {
    bytes.map_or(u64::MAX, |bytes| bytes / 4 * 3)
}

/// Fails unless the cap and the system have room for an allocation of this size.
pub fn check(bytes: usize) -> Outcome {
    Ok(HEAP.check(bytes as u64)?)
}

/// Reads `512M`, `4G`, `1.5GiB` or a number of bytes. Units are powers of 1024.
fn parse(text: &str) -> Result<u64, &'static str> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text.trim());
    bytes.ok().filter(|&bytes| bytes > 0).ok_or("expected an amount such as 512M or 4G")
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn amounts() {
        for (text, bytes) in [
            ("512M", 512 << 20),
            ("4g", 4 << 30),
            ("1.5GiB", 3 << 29),
            ("64 kB", 65536),
            ("100", 100),
        ] {
            assert_eq!(parse(text), Ok(bytes), "{text}");
        }
        assert!(["", "M", "-1G", "0", "5X", "nan"].iter().all(|text| parse(text).is_err()));
    }
}

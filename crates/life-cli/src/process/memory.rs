//! The cap on the program's memory.

use clap::Args;
use life_core::{Heap, Settings};

use crate::process::failure::Outcome;

#[global_allocator]
static HEAP: Heap = Heap::new();

#[derive(Args)]
pub struct MemoryCap {
    /// The most memory to use, such as 512M or 4G [default: most of what is free]
    #[arg(long, value_name = "BYTES", value_parser = parse)]
    memory: Option<u64>,
}

impl MemoryCap {
    /// Holds the program to the cap from now on, and returns settings that hold an engine to it.
    pub fn apply(&self) -> Settings {
        life_files::memory::cap(self.memory)
    }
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

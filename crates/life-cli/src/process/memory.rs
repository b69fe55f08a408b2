//! The cap on the program's memory.

use clap::Args;
use life_core::{Heap, Settings};

use crate::process::failure::Outcome;

#[global_allocator]
static HEAP: Heap = Heap::new();

#[derive(Args)]
pub struct MemoryCap {
    /// The most memory to use, such as 512M or 4G [default: most of what is free]
    #[arg(long, value_name = "BYTES", value_parser = life_files::memory::parse_amount)]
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

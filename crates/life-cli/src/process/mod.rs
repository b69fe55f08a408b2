//! The program as a whole: its memory, its signals and how it ends.

pub mod ending;
pub mod failure;
mod free_memory;
pub mod memory;
mod signals;

//! One module for each command.

pub mod bench;
pub mod convert;
pub mod patterns;
pub mod step;

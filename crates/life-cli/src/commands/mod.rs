//! One module for each command.

pub mod bench;
pub mod convert;
pub mod identify;
pub mod merge;
pub mod patterns;
pub mod soup;
pub mod step;

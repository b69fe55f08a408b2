//! Allocation that fails with an error, not an abort.

use alloc::vec::Vec;
use core::fmt;

use crate::error::{Error, Result, error};

/// A number of bytes, shown in the nearest binary unit.
pub(crate) struct Bytes(pub u128);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
        match (self.0.max(1).ilog2() as usize / 10).min(units.len() - 1) {
            0 => write!(f, "{} bytes", self.0),
            unit => {
                write!(f, "{:.1} {}", self.0 as f64 / (1u64 << (10 * unit)) as f64, units[unit])
            }
        }
    }
}

pub(crate) fn refused(bytes: u128) -> Error {
    error!(OutOfMemory, "not enough memory: {} could not be allocated", Bytes(bytes))
}

/// Fails if `what` needs more than `limit` bytes.
pub(crate) fn check(what: impl fmt::Display, needed: u128, limit: u64) -> Result<()> {
    if needed <= limit.into() {
        return Ok(());
    }
    let (needed, limit) = (Bytes(needed), Bytes(limit.into()));
    Err(error!(OutOfMemory, "{what} needs {needed} of memory, and the limit is {limit}"))
}

/// `len` zeros. The system commits their pages only as they are touched.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(len: u64) -> Result<Vec<T>> {
    usize::try_from(len)
        .ok()
        .and_then(|len| bytemuck::allocation::try_zeroed_vec(len).ok())
        .ok_or_else(|| refused(u128::from(len) * size_of::<T>() as u128))
}

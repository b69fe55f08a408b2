//! Fills new memory on all threads, since the first touch of a page costs more than its contents.

use alloc::vec::Vec;

use super::hints;
use crate::support::team::Team;

/// A huge page.
const BYTES_AT_A_TIME: usize = 2 << 20;

/// Appends `count` default items, for which the vector has room.
pub(crate) fn extend_with_defaults<T: Default + Send>(
    items: &mut Vec<T>,
    count: usize,
    team: &Team,
) {
    let parts = items.spare_capacity_mut()[..count].chunks_mut(BYTES_AT_A_TIME / size_of::<T>());
    team.for_each(parts, |part| {
        hints::populate(part);
        part.iter_mut().for_each(|item| _ = item.write(T::default()));
    });
    // SAFETY: `for_each` has visited every part, so that many more items are initialised.
    unsafe { items.set_len(items.len() + count) };
}

//! Values that a [`Team`](super::team::Team) shares. Where it has one thread, they are plain cells.

pub(crate) use self::values::{Lock, Patience, Word32, Word64};

impl Word64 {
    #[inline(always)]
    pub fn get_all<const N: usize>(words: &[Self; N]) -> [u64; N] {
        let mut values = [0; N];
        values.iter_mut().zip(words).for_each(|(value, word)| *value = word.get());
        values
    }

    #[inline(always)]
    pub fn set_all<const N: usize>(words: &[Self; N], values: [u64; N]) {
        words.iter().zip(values).for_each(|(word, value)| word.set(value));
    }

    /// Compares with no branch.
    #[inline(always)]
    pub fn are<const N: usize>(words: &[Self; N], values: [u64; N]) -> bool {
        words.iter().zip(values).fold(0, |differ, (word, value)| differ | word.get() ^ value) == 0
    }
}

#[cfg(all(feature = "parallel", target_has_atomic = "64"))]
mod values {
    use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
    use std::sync::atomic::{AtomicU32, AtomicU64};
    use std::sync::{Mutex, PoisonError};
    use std::time::Duration;

    /// A thread that reads a value also sees all that its writer wrote before it.
    #[derive(Default)]
    pub(crate) struct Word32(AtomicU32);

    impl Word32 {
        pub fn new(value: u32) -> Self {
            Self(value.into())
        }

        #[inline(always)]
        pub fn get(&self) -> u32 {
            self.0.load(Acquire)
        }

        #[inline(always)]
        pub fn set(&self, value: u32) {
            self.0.store(value, Release);
        }

        /// Sets it if it is `expected`, in one step, and returns whether it was.
        #[inline(always)]
        pub fn set_if(&self, expected: u32, value: u32) -> bool {
            self.0.compare_exchange(expected, value, AcqRel, Acquire).is_ok()
        }
    }

    /// Another thread may read it once a [`Word32`] has told it to.
    #[derive(Default)]
    pub(crate) struct Word64(AtomicU64);

    impl Word64 {
        #[inline(always)]
        pub(super) fn get(&self) -> u64 {
            self.0.load(Relaxed)
        }

        #[inline(always)]
        pub(super) fn set(&self, value: u64) {
            self.0.store(value, Relaxed);
        }
    }

    #[derive(Default)]
    pub(crate) struct Lock<T>(Mutex<T>);

    impl<T> Lock<T> {
        pub fn new(value: T) -> Self {
            Self(value.into())
        }

        pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
            work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
        }
    }

    /// Waits for another thread: alertly at first, and then without taking a core from it.
    #[derive(Default)]
    pub(crate) struct Patience(u32);

    impl Patience {
        pub fn wait(&mut self) {
            match self.0 {
                ..200 => std::hint::spin_loop(),
                200..1000 => std::thread::yield_now(),
                _ => std::thread::sleep(Duration::from_micros(50)),
            }
            self.0 = self.0.saturating_add(1);
        }
    }
}

#[cfg(not(all(feature = "parallel", target_has_atomic = "64")))]
mod values {
    use core::cell::{Cell, RefCell};

    pub(crate) type Word32 = Word<u32>;
    pub(crate) type Word64 = Word<u64>;

    #[derive(Default)]
    pub(crate) struct Word<T>(Cell<T>);

    impl<T: Copy + PartialEq> Word<T> {
        pub fn new(value: T) -> Self {
            Self(value.into())
        }

        #[inline(always)]
        pub fn get(&self) -> T {
            self.0.get()
        }

        #[inline(always)]
        pub fn set(&self, value: T) {
            self.0.set(value);
        }

        #[inline(always)]
        pub fn set_if(&self, expected: T, value: T) -> bool {
            (self.get() == expected).then(|| self.set(value)).is_some()
        }
    }

    #[derive(Default)]
    pub(crate) struct Lock<T>(RefCell<T>);

    impl<T> Lock<T> {
        pub fn new(value: T) -> Self {
            Self(value.into())
        }

        pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
            work(&mut self.0.borrow_mut())
        }
    }

    #[derive(Default)]
    pub(crate) struct Patience {}

    impl Patience {
        pub fn wait(&mut self) {}
    }
}

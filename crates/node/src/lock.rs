//! A lock for data that is held only for a few instructions, and so needs nothing of the system's.

use core::cell::UnsafeCell;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{Acquire, Release};

#[derive(Default)]
pub struct Lock<T> {
    is_held: AtomicBool,
    data: UnsafeCell<T>,
}

impl<T> Lock<T> {
    pub fn new(data: T) -> Self {
        Self { is_held: AtomicBool::new(false), data: UnsafeCell::new(data) }
    }

    /// `work` must not call the host, which may run JavaScript that comes back for this lock.
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        while self.is_held.swap(true, Acquire) {
            yield_thread();
        }
        // SAFETY: this thread holds the lock.
        let result = work(unsafe { &mut *self.data.get() });
        self.is_held.store(false, Release);
        result
    }
}

#[cfg(not(windows))]
unsafe extern "C" {
    #[link_name = "sched_yield"]
    pub safe fn yield_thread() -> i32;
}

#[cfg(windows)]
#[link(name = "kernel32", kind = "raw-dylib")]
unsafe extern "system" {
    #[link_name = "SwitchToThread"]
    pub safe fn yield_thread() -> i32;
}

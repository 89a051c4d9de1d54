//! How claret's own threads wait for work.
//!
//! Under Wine they must not wait on a `Condvar`. At exit Wine ends each thread that does with
//! SIGQUIT, for which a driver's LLVM has put in a handler that lasts for one signal. A second
//! signal then kills the process, with status 131. A thread that waits on a handle gets no signal.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A condition variable for threads that may still be waiting when the process ends.
pub(crate) struct Wakeup {
    condvar: Condvar,
    #[cfg(windows)]
    semaphore: std::sync::LazyLock<Option<semaphore::Semaphore>>,
}

impl Wakeup {
    pub(crate) const fn new() -> Self {
        Self {
            condvar: Condvar::new(),
            #[cfg(windows)]
            semaphore: std::sync::LazyLock::new(semaphore::Semaphore::under_wine),
        }
    }

    pub(crate) fn notify_one(&self) {
        #[cfg(windows)]
        if let Some(semaphore) = &*self.semaphore {
            return semaphore.release();
        }
        self.condvar.notify_one();
    }

    /// Releases `guard`, which is that of `mutex`, and sleeps until it is notified or `limit` has
    /// passed, and says whether the time ran out. It may wake for no reason.
    #[cfg_attr(not(windows), expect(unused_variables))]
    pub(crate) fn wait<'a, T>(
        &self,
        mutex: &'a Mutex<T>,
        guard: MutexGuard<'a, T>,
        limit: Duration,
    ) -> (MutexGuard<'a, T>, bool) {
        #[cfg(windows)]
        if let Some(semaphore) = &*self.semaphore {
            // A semaphore remembers a notification that comes before the wait.
            drop(guard);
            let timed_out = !semaphore.acquire(limit);
            return (crate::base::lock(mutex), timed_out);
        }
        let waited = self.condvar.wait_timeout(guard, limit);
        let (guard, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        (guard, wait.timed_out())
    }
}

#[cfg(windows)]
mod semaphore {
    use std::ffi::c_void;
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
    use std::ptr::{null, null_mut};
    use std::time::Duration;

    /// No pool has more threads, so further notices could wake none.
    const MOST_NOTICES: i32 = 64;
    const INFINITE: u32 = u32::MAX;
    const WAIT_OBJECT_0: u32 = 0;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn CreateSemaphoreW(
            security: *const c_void,
            count: i32,
            most: i32,
            name: *const u16,
        ) -> HandleOrNull;
        fn ReleaseSemaphore(semaphore: RawHandle, count: i32, previous: *mut i32) -> i32;
        fn WaitForSingleObject(object: RawHandle, milliseconds: u32) -> u32;
    }

    pub(super) struct Semaphore(OwnedHandle);

    impl Semaphore {
        pub(super) fn under_wine() -> Option<Self> {
            // SAFETY: both pointers may be null.
            let create = || unsafe { CreateSemaphoreW(null(), 0, MOST_NOTICES, null()) };
            let handle = crate::base::process::wine::is_in_use().then(create)?;
            handle.try_into().ok().map(Self)
        }

        pub(super) fn release(&self) {
            // SAFETY: the handle is a live semaphore, and the pointer may be null.
            unsafe { ReleaseSemaphore(self.0.as_raw_handle(), 1, null_mut()) };
        }

        /// Whether a notice came within `limit`.
        pub(super) fn acquire(&self, limit: Duration) -> bool {
            let milliseconds = limit.as_millis().try_into().unwrap_or(INFINITE);
            // SAFETY: the handle is alive.
            unsafe { WaitForSingleObject(self.0.as_raw_handle(), milliseconds) == WAIT_OBJECT_0 }
        }
    }
}

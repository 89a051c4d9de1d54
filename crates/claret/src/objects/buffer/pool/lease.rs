//! Whether an allocation returns to the pool, and whether it still holds an earlier buffer's data.

use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) struct Lease {
    returns: AtomicBool,
    has_stale_spare: AtomicBool,
}

impl Lease {
    pub(crate) fn new(is_from_pool: bool) -> Self {
        Self {
            returns: is_from_pool.into(),
            has_stale_spare: is_from_pool.into(),
        }
    }

    /// Whether the memory goes to the pool when it is dropped.
    pub(crate) fn returns(&self) -> bool {
        self.returns.load(Ordering::Relaxed)
    }

    pub(crate) fn keep_from_pool(&self) {
        self.returns.store(false, Ordering::Relaxed);
    }

    /// Whether what lies past the buffer's size may be another buffer's data.
    pub(crate) fn has_stale_spare(&self) -> bool {
        self.has_stale_spare.load(Ordering::Acquire)
    }

    /// Call once the zeroing of what lies past the buffer's size has been enqueued.
    pub(crate) fn note_spare_zeroed(&self) {
        self.has_stale_spare.store(false, Ordering::Release);
    }
}

//! After a driver has refused a flush, or a wait that would have flushed, a command may never start.
//! So the queue owes a flush, and each look at one of its unfinished events tries it again.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::Result;

#[derive(Default)]
pub(in crate::driver) struct OwedFlush(AtomicBool);

impl OwedFlush {
    pub(in crate::driver) fn is_owed(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    pub(in crate::driver) fn note_owed(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// Runs `flush`. The debt is cleared first, so that another thread's refusal is not lost.
    pub(in crate::driver) fn settle_with(&self, flush: impl FnOnce() -> Result<()>) -> Result<()> {
        self.0.store(false, Ordering::SeqCst);
        flush().inspect_err(|_| self.note_owed())
    }
}

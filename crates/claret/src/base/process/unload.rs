//! Keeps a shared library that holds claret from being unloaded under claret's threads, which
//! never end, and under the callbacks that a driver has been given.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_PINNED: AtomicBool = AtomicBool::new(false);

/// Call without a lock held: this takes the loader's, under which a constructor may call claret.
pub(crate) fn stay_loaded() {
    if !IS_PINNED.load(Ordering::Relaxed) && !IS_PINNED.swap(true, Ordering::Relaxed) {
        claret_sys::keep_loaded((&raw const IS_PINNED).cast());
    }
}

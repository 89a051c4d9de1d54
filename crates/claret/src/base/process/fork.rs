//! What a forked child may not do.
//!
//! A child has no threads but the one that forked, so the locks that the others held stay taken.
//! claret-sys already refuses its calls to the driver. What is left is to keep it from taking a
//! lock that one of claret's threads may have held, and from waiting for such a thread.

use std::sync::{Mutex, MutexGuard};

use crate::base::lock;
use crate::{Error, ErrorKind, Result};

pub(crate) use claret_sys::is_forked;

/// Gives an error in a forked child.
#[inline]
pub(crate) fn refuse_fork() -> Result<()> {
    match is_forked() {
        true => Err(forked()),
        false => Ok(()),
    }
}

/// Locks a mutex that claret's own threads also take, or gives an error in a forked child.
#[inline]
pub(crate) fn lock_unless_forked<T>(mutex: &Mutex<T>) -> Result<MutexGuard<'_, T>> {
    refuse_fork().map(|()| lock(mutex))
}

#[cold]
fn forked() -> Error {
    let message = "this process was forked from one that had used OpenCL, and drivers do not \
        survive that; fork before the first use, or start a new program in the child";
    Error::new(ErrorKind::NoDriver, message)
}

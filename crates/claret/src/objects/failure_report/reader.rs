//! The read of a report that a queue adds when it must know how its launches went.

use std::sync::Mutex;

use claret_sys::{self as sys, cl_int};

use super::Words;
use super::copies::{Copies, HostCopy};
use crate::base::lock;
use crate::driver::Enqueue;
use crate::objects::transfer::{Direction, Place};
use crate::order::{Report, ReportCopy};
use crate::{Context, Result};

/// It does not own the report's memory, whose stamps keep the queue that keeps this.
pub(super) struct Reader {
    words: Place,
    /// Room for the next read, which cannot allocate any.
    spare: Mutex<Option<HostCopy>>,
}

// SAFETY: the place is only ever passed to the driver, whose calls are thread-safe.
unsafe impl Send for Reader {}
// SAFETY: as for `Send`.
unsafe impl Sync for Reader {}

impl Reader {
    pub(super) fn new(words: Place) -> Self {
        let spare = Mutex::default();
        Self { words, spare }
    }

    /// Makes room for the next read.
    pub(super) fn prepare(&self, copies: &Copies, context: &Context) -> Result<()> {
        if lock(&self.spare).is_none() {
            let copy = copies.take(context)?;
            *lock(&self.spare) = Some(copy);
        }
        Ok(())
    }
}

impl Report for Reader {
    unsafe fn read(&self, at: Enqueue) -> std::result::Result<Box<dyn ReportCopy>, cl_int> {
        let mut spare = lock(&self.spare);
        let copy = spare.take().ok_or(sys::CL_OUT_OF_HOST_MEMORY)?;
        let (bytes, host) = (0..size_of::<Words>(), copy.address().cast());
        // SAFETY: the caller vouches for the report. The copy has room for it, and the report's
        // owner keeps that memory until the read has ended.
        match unsafe { Direction::ToHost.call(self.words, bytes, host) }(at) {
            sys::CL_SUCCESS => Ok(Box::new(copy)),
            status => {
                *spare = Some(copy);
                Err(status)
            }
        }
    }
}

//! Callbacks that a driver makes once, when it destroys an object.

use std::ffi::c_void;

use claret_sys::cl_int;

use crate::Result;
use crate::base::{JOBS, Started, check};

type Notify<H> = Option<unsafe extern "system" fn(H, *mut c_void)>;

/// Runs `job` on a thread of ours when the driver calls back. If `call` fails, `job` is dropped.
///
/// # Safety
///
/// `register` must pass its arguments to the C function `call`, which must call back at most once,
/// and never if it fails.
pub(crate) unsafe fn once<H, Job: FnOnce() + Send + 'static>(
    call: &str,
    job: Job,
    register: impl FnOnce(Notify<H>, *mut c_void) -> cl_int,
) -> Result<()> {
    unsafe extern "system" fn notify<H, Job: FnOnce() + Send + 'static>(_: H, data: *mut c_void) {
        // SAFETY: this is the box made below, and the driver calls back once.
        let (workers, job) = *unsafe { Box::from_raw(data.cast::<(Started, Job)>()) };
        workers.run(job);
    }
    let data = Box::into_raw(Box::new((JOBS.start()?, job)));
    check(call, register(Some(notify::<H, Job>), data.cast()))
        // SAFETY: a refused callback is never called, so the box is still ours.
        .inspect_err(|_| drop(unsafe { Box::from_raw(data) }))
}

//! NVIDIA's driver refuses a rectangle unless the padding after its last row fits the buffer too.
//! Such a rectangle goes row by row.

use claret_sys::{self as sys, cl_int};

use crate::driver::{Enqueue, QueueHandle};

/// Whether a rectangle that claret has checked was refused for that reason.
pub(crate) fn is_refusal(status: cl_int) -> bool {
    status == sys::CL_INVALID_VALUE
}

/// Enqueues the `rows` of a read or a write as if they were the one command that `at` is for.
///
/// # Safety
///
/// `at` must come from an enqueue on `queue`, and each row pass its argument to a C function.
#[cold]
pub(crate) unsafe fn enqueue_rows(
    queue: &QueueHandle,
    at: Enqueue,
    rows: impl Iterator<Item = impl FnMut(Enqueue) -> cl_int>,
) -> cl_int {
    let (mut quiet, mut after_all) = (at, at);
    (quiet.event, quiet.blocking) = (std::ptr::null_mut(), sys::CL_FALSE);
    (after_all.wait_count, after_all.wait_list) = (0, std::ptr::null());
    let finish = || queue.finish().err().and_then(|error| error.status());
    let mut statuses = rows.map(|mut row| row(quiet));
    // The host's memory may be borrowed, so the rows have ended unless a marker stands for them.
    let status = match statuses.find(|&status| status != sys::CL_SUCCESS) {
        None if at.event.is_null() => return finish().map_or(sys::CL_SUCCESS, |status| status.0),
        // SAFETY: passed on from the caller.
        None => unsafe { queue.synchronise(after_all, false) },
        Some(refused) => refused,
    };
    if status != sys::CL_SUCCESS {
        finish();
    }
    status
}

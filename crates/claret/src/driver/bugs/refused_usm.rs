//! Calls on unified shared memory that Intel's CPU runtime refuses, although they are valid.

use claret_sys::{self as sys, cl_int};

use crate::driver::{Enqueue, QueueHandle};

/// It takes no migration but a plain move to the host. USM also moves when it is used, so a marker
/// takes the place of a migration that was refused with `status`.
///
/// # Safety
///
/// `at` must come from an enqueue on `queue`.
pub(in crate::driver) unsafe fn skip_refused_migration(
    queue: &QueueHandle,
    at: Enqueue,
    status: cl_int,
) -> cl_int {
    match status {
        // SAFETY: passed on from the caller.
        sys::CL_INVALID_VALUE => unsafe { queue.synchronise(at, false) },
        status => status,
    }
}

/// It launches a kernel with a list of USM only if each kind in the list is allowed too. These are
/// the settings for memory on the host, on the device and shared.
pub(crate) const PERMISSIONS: [sys::cl_kernel_exec_info; 3] = [
    sys::CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
    sys::CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
    sys::CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL,
];

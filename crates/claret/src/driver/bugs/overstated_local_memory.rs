//! NVIDIA's driver reports a little more local memory for a kernel than its source declares, and so
//! more than the device has for a kernel that fits exactly. It refuses a launch that needs too much,
//! so the check is left to it. Other drivers may abort instead.

use claret_sys::{self as sys, cl_kernel};

use super::Quirk;
use crate::Device;
use crate::driver::{Owned, query};

/// The local memory that the source declares, as far as that can be relied on. The kernel must have
/// had no arguments yet, which would count too.
pub(crate) fn declared_bytes(kernel: &Owned<cl_kernel>) -> u64 {
    let (api, raw, name) = (kernel.api(), kernel.raw(), sys::CL_KERNEL_LOCAL_MEM_SIZE);
    // SAFETY: the objects are alive and of one context, and the query only writes its answer.
    let ask = |device: &Device| unsafe { query::work_group(api, raw, device.as_raw(), name) };
    let is_exact = |device: &&Device| !device.quirks().contains(Quirk::OverstatesLocalMemory);
    // A device that the kernel was not built for refuses.
    let mut answers = (kernel.context().devices.iter())
        .filter(is_exact)
        .flat_map(ask);
    answers.next().unwrap_or(0)
}

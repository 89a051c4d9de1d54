//! Queries that a driver refuses or answers oddly, where the right answer is plain.

use claret_sys::{self as sys, cl_int};

use crate::{DeviceType, Result};

/// How Rusticl says that a program, which has been built, has no kernels.
pub(in crate::driver) const NO_KERNELS: cl_int = sys::CL_INVALID_PROGRAM_EXECUTABLE;

/// NVIDIA's driver does not know the custom type of device, and so has none.
pub(in crate::driver) fn devices_of_kind<T>(
    kind: DeviceType,
    listed: Result<Vec<T>>,
) -> Result<Vec<T>> {
    match listed {
        Err(error)
            if kind == DeviceType::CUSTOM && error.has_status(sys::CL_INVALID_DEVICE_TYPE) =>
        {
            Ok(Vec::new())
        }
        listed => listed,
    }
}

/// NVIDIA's compiler says this of every kernel, and no source can prevent it.
pub(in crate::driver) fn is_false_warning(line: &str) -> bool {
    line.contains("is a kernel, so overriding noinline")
}

/// Rusticl 25.0 suggests no work-group for a launch whose offset is null.
pub(crate) fn offset_for_suggestion(offset: *const usize) -> *const usize {
    static ZEROS: [usize; 3] = [0; 3];
    if offset.is_null() {
        ZEROS.as_ptr()
    } else {
        offset
    }
}

/// Runs `require` with the name of the extension for semaphores. NVIDIA's older drivers have them,
/// but list only the extension that builds on that one.
pub(crate) fn require_semaphores<T>(require: impl Fn(&str) -> Result<T>) -> Result<T> {
    require("cl_khr_semaphore")
        .or_else(|error| require("cl_khr_external_semaphore").map_err(|_| error))
}

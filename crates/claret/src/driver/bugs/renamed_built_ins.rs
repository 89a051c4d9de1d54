//! PoCL renames a kernel or a parameter that is called like a built-in function, such as `step`.

use claret_sys as sys;

use crate::Result;

const PREFIX: &str = "_cl_";

pub(crate) fn as_in_source(name: &str) -> &str {
    name.strip_prefix(PREFIX).unwrap_or(name)
}

/// Runs `create` with the kernel's name in the source, and if need be with the driver's name for it.
pub(in crate::driver) fn under_either_name<T>(
    name: &str,
    create: impl Fn(&str) -> Result<T>,
) -> Result<T> {
    create(name).or_else(
        |error| match error.has_status(sys::CL_INVALID_KERNEL_NAME) {
            true => create(&format!("{PREFIX}{name}")).map_err(|_| error),
            false => Err(error),
        },
    )
}

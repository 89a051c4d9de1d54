//! Wine's `opencl.dll` passes the calls of OpenCL 1.2 on to a driver of the host system, but reports
//! that driver's version. It has no callbacks, and neither compiles without linking nor links.

use claret_sys::Core;

use crate::{Error, Result, Version};

/// A library as old as Wine's cannot reach what a driver has from 2.0 on.
pub(in crate::driver) fn reachable_version(api: &Core, reported: Version) -> Version {
    match api.clCreateCommandQueueWithProperties {
        Some(_) => reported,
        None => reported.min(Version::V1_2),
    }
}

/// Refuses `feature` under Wine, which would only answer `CL_INVALID_OPERATION`.
pub(crate) fn refuse(feature: &str) -> Result<()> {
    if crate::base::process::wine::is_in_use() {
        let message = format!("Wine's OpenCL does not support {feature}");
        return Err(Error::unsupported(message));
    }
    Ok(())
}

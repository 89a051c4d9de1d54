//! Commands that fail and are reported as complete.
//!
//! From version 4, PoCL tells of a failure only through the command's own event, and PoCL-Remote
//! completes the commands in flight when its server dies. Intel's CPU runtime gives the status
//! "complete" to a command whose wait list failed, and only `clWaitForEvents` tells otherwise.

use claret_sys::{self as sys, cl_int};

use super::Quirk;
use crate::driver::ContextHandle;
use crate::{Error, ErrorKind, Result};

/// Whether each command needs an event, because a later one's tells nothing about it.
pub(crate) fn needs_every_event(context: &ContextHandle) -> bool {
    context.has(Quirk::HidesFailures)
}

/// Whether a command that is called complete may never have run. PoCL-Remote marks the device
/// unavailable before it completes them.
pub(in crate::driver) fn has_lost_a_device(context: &ContextHandle) -> bool {
    context.has(Quirk::HidesFailures)
        && (context.devices.iter()).any(|device| matches!(device.is_available(), Ok(false)))
}

/// The final status of a command that is called complete, although waiting for it gave `error`.
pub(in crate::driver) fn after_failed_wait(
    context: &ContextHandle,
    error: Error,
) -> Result<cl_int> {
    match error.status() {
        Some(status) if error.kind() == ErrorKind::CommandFailed => Ok(status.0),
        _ if has_lost_a_device(context) => Ok(sys::CL_DEVICE_NOT_AVAILABLE),
        _ => Err(error),
    }
}

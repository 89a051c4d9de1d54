//! NVIDIA's driver spins a core for as long as an event's callback is due, so claret polls there.

use super::Quirk;
use crate::Version;
use crate::driver::ContextHandle;

/// Whether to ask for a callback, which reports a command's end sooner than polling.
pub(in crate::driver) fn are_cheap(context: &ContextHandle) -> bool {
    !context.has(Quirk::SpinsForCallbacks)
        && !crate::base::process::wine::is_in_use()
        && (context.devices.iter()).all(|device| device.version() >= Version::V1_1)
}

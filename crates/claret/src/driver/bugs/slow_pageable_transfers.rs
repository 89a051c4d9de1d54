//! NVIDIA's driver moves pageable memory at a fraction of the bus's speed, and from 64 MiB on it
//! blocks in a call that was asked not to, until the commands ahead have ended and most bytes have
//! moved. Staging such a transfer within the call then blocks for less time, and ends far sooner.

use super::Quirk;
use crate::driver::ContextHandle;

const SMALLEST_BLOCKING: usize = 64 << 20;

/// Whether a transfer of `size` pageable bytes that is not meant to wait should be staged at once.
/// A smaller one is staged only if it `can_start`, which bounds the call to a few milliseconds.
pub(crate) fn should_stage(
    context: &ContextHandle,
    size: usize,
    can_start: impl FnOnce() -> bool,
) -> bool {
    context.has(Quirk::SlowPageableTransfers) && (size >= SMALLEST_BLOCKING || can_start())
}

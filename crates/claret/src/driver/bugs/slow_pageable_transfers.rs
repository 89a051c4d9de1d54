//! NVIDIA's driver moves pageable memory at a fraction of the bus's speed, and from 64 MiB on it
//! blocks in a call that was asked not to, until the commands ahead have ended and most bytes have
//! moved. Staging such a transfer within the call then blocks for less time, and ends far sooner.

use super::Quirk;
use crate::driver::ContextHandle;

const SMALLEST_BLOCKING: usize = 64 << 20;

/// Whether the driver would block in a transfer of `size` pageable bytes that is not meant to wait.
/// A smaller one must be left to it, since staging that would hold the caller several times as long.
pub(crate) fn blocks_anyway(context: &ContextHandle, size: usize) -> bool {
    context.has(Quirk::SlowPageableTransfers) && size >= SMALLEST_BLOCKING
}

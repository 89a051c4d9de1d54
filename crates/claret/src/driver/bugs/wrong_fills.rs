//! Fills that cannot be left to the driver.

use super::Quirk;
use crate::driver::ContextHandle;

/// Apple's fill of a buffer writes wrong values if it has no event. It does so only now and then,
/// so a check can miss it.
pub(crate) fn spoils_buffers(context: &ContextHandle) -> bool {
    context.has(Quirk::WrongFills)
}

/// PoCL 3.1 crashes on a fill of an image over a buffer.
pub(crate) fn crashes_over_a_buffer(context: &ContextHandle) -> bool {
    context.has(Quirk::CannotFillOverBuffer)
}

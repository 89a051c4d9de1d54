//! To know that a command has completed takes a query of its status and a wait. On NVIDIA's driver
//! the query is far slower than the wait, and on PoCL and Intel's CPU runtime it is the other way
//! round.

use std::collections::VecDeque;

use claret_sys as sys;

use super::Quirk;
use crate::driver::{ContextHandle, EventHandle};

/// Whether a wait for brief launches is better left to the driver. NVIDIA's then returns sooner than
/// polling would, and still reports a kernel's fault, which other drivers may show only in an event.
#[inline]
pub(crate) fn gains_by_brief_launches(context: &ContextHandle) -> bool {
    context.has(Quirk::SlowStatus)
}

/// How many of the leading `commands` of an in-order queue the driver has shown to be complete. It
/// makes as few of the slow calls as it can, so none of the commands may have failed early.
pub(crate) fn count_complete<T>(
    context: &ContextHandle,
    commands: &VecDeque<T>,
    event_of: impl Fn(&T) -> &EventHandle,
) -> usize {
    let is_complete = |command: &T| matches!(event_of(command).status(), Ok(sys::CL_COMPLETE));
    let to_wait_for = if context.has(Quirk::SlowWaits) {
        // Only a wait shows that a command's wait list has failed: see `hidden_failures`.
        let is_plain = |command: &&T| !event_of(command).has_wait_list() && is_complete(command);
        let count = commands.iter().take_while(is_plain).count();
        count.saturating_sub(1)..count
    } else if !context.has(Quirk::SlowStatus) {
        0..commands.iter().take_while(|it| is_complete(it)).count()
    } else if commands.front().is_some_and(is_complete) {
        0..commands.partition_point(is_complete)
    } else {
        return 0;
    };
    let events: Vec<_> = commands.range(to_wait_for.clone()).map(&event_of).collect();
    match EventHandle::wait_together(&events) {
        true => to_wait_for.end,
        false => 0,
    }
}

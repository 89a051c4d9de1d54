//! Work on a driver's own threads that crashes if the process exits meanwhile.
//!
//! PoCL and Rusticl [compile a launch](super::compiles_at_launch) on such a thread. Intel's CPU
//! runtime crashes if an unmap ends during exit, or if an out-of-order queue is then busy or half
//! released. So exit waits for these, unless they are themselves waiting for the host.

use std::sync::Arc;

use claret_sys::{self as sys, cl_int};

use super::Quirk;
use crate::Result;
use crate::base::JOBS;
use crate::base::process::exit::hold_while;
use crate::driver::{CommandKind, ContextHandle, EventHandle, QueueHandle};

/// Whether a command of this kind needs an event, a flush and then [`await_command`].
#[inline]
pub(crate) fn must_await(context: &ContextHandle, kind: CommandKind) -> bool {
    kind == CommandKind::FirstLaunch
        || (kind == CommandKind::Unmap && context.has(Quirk::UnmapsRaceExit))
}

/// Has exit wait until a launch has started or an unmap has ended, while its event is kept.
pub(crate) fn await_command(event: &Arc<EventHandle>, kind: CommandKind) {
    fn is_before(event: &EventHandle, safe: cl_int) -> bool {
        event.status().is_ok_and(|status| {
            status > safe && !(status == sys::CL_QUEUED && event.may_wait_for_host())
        })
    }
    match kind {
        CommandKind::FirstLaunch => hold_while(event, |event| is_before(event, sys::CL_RUNNING)),
        _ => hold_while(event, |event| is_before(event, sys::CL_COMPLETE)),
    }
}

/// Keeps the event of an unmap that exit waits for, when its queue may be about to be dropped.
pub(crate) fn keep_unmap(event: &Arc<EventHandle>) -> Result<()> {
    let kept = event.clone();
    match must_await(event.context(), CommandKind::Unmap) {
        true => event.on_end(&JOBS, move |_| drop(kept)),
        false => Ok(()),
    }
}

/// Whether a queue's commands must be followed to their end after it is dropped. Exit waits only
/// for events that are kept, and PoCL frees its compiler after the last command, perhaps during exit.
pub(super) fn must_follow_commands(context: &ContextHandle) -> bool {
    context.has(Quirk::CompilesAtLaunch) || context.has(Quirk::UnmapsRaceExit)
}

fn is_fragile(queue: &QueueHandle) -> bool {
    !queue.in_order && queue.context().has(Quirk::FragileOutOfOrder)
}

/// Has exit wait, if `queue` needs that, for as long as its `owner` lives and `is_busy`.
pub(crate) fn await_idle<T: Send + Sync + 'static>(
    queue: &QueueHandle,
    owner: &Arc<T>,
    is_busy: fn(&T) -> bool,
) {
    if is_fragile(queue) {
        hold_while(owner, is_busy);
    }
}

/// Has exit wait, if the release of `queue` needs that, until what this gives is dropped.
pub(super) fn await_release(queue: &QueueHandle) -> Option<impl Send + use<>> {
    is_fragile(queue).then(|| {
        let hold = Arc::new(queue.context().clone());
        hold_while(&hold, |context| !context.may_wait_for_host());
        hold
    })
}

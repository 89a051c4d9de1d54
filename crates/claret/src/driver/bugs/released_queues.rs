//! Queues that are released too soon for their driver.
//!
//! Intel's CPU runtime deadlocks if a command is the last to hold an out-of-order queue, so such a
//! queue is released on a thread of claret's once it has finished. AMD's driver and clvk use an
//! event's queue at every wait, but do not keep it alive, so every [`EventHandle`] does.

use std::sync::Arc;

use super::crashes_at_exit;
use crate::Result;
use crate::base::JOBS;
use crate::driver::{EventHandle, QueueHandle};

/// Whether `queue` needs [`release_after`]. It `is_busy` if commands may still be running.
pub(crate) fn must_outlive_commands(queue: &QueueHandle, is_busy: bool) -> bool {
    !queue.in_order || (is_busy && crashes_at_exit::must_follow_commands(queue.context()))
}

/// Flushes `queue`, and runs `release` once `last` has ended, which is a marker after its commands.
pub(crate) fn release_after(
    queue: &Arc<QueueHandle>,
    last: &Arc<EventHandle>,
    release: impl FnOnce() + Send + 'static,
) -> Result<()> {
    let (flushed, queue) = (queue.flush(), queue.clone());
    let exit = flushed
        .is_ok()
        .then(|| crashes_at_exit::await_release(&queue));
    let release = move |_| {
        if !queue.in_order {
            let _ = queue.finish();
        }
        drop(queue);
        release();
        drop(exit);
    };
    last.on_end(&JOBS, release).and(flushed)
}

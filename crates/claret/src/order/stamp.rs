//! A reference to a command that needs no event.

use std::sync::Arc;

use claret_sys::cl_int;

use super::Timeline;
use crate::Result;
use crate::driver::EventHandle;

/// One command's place on its queue.
#[derive(Clone)]
pub(crate) struct Stamp {
    pub(crate) timeline: Arc<Timeline>,
    pub(crate) number: u64,
}

impl Stamp {
    #[inline]
    pub(crate) fn is_on(&self, timeline: &Arc<Timeline>) -> bool {
        Arc::ptr_eq(&self.timeline, timeline)
    }

    /// Whether the command is known to have ended, without asking the driver.
    #[inline]
    pub(crate) fn is_known_ended(&self) -> bool {
        self.timeline.ended() >= self.number
    }

    /// Whether the command can be shown to have ended, without enqueueing anything.
    pub(crate) fn has_ended(&self) -> bool {
        self.is_known_ended() || self.timeline.has_ended(self.number)
    }

    /// An event of a flushed queue that ends no earlier than the command, unless that has ended.
    pub(crate) fn event(&self) -> Result<Option<Arc<EventHandle>>> {
        if self.is_known_ended() {
            return Ok(None);
        }
        self.timeline.event_for(self.number)
    }

    /// The status of a failure that reaches this command other than the context's first `seen`
    /// failures.
    pub(crate) fn failure_since(&self, seen: u64) -> Option<cl_int> {
        self.timeline.failure_since(seen, self.number)
    }
}

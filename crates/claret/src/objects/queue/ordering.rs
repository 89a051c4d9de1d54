//! A queue as the ordering layer sees it.

use std::ops::Range;
use std::sync::Arc;

use crate::base::lock;
use crate::objects::Command;
use crate::objects::memory::Root;
use crate::objects::queue::capture::Capture;
use crate::objects::transfer::fill_bytes;
use crate::order::{OrderedQueue, Timeline};
use crate::{Event, Queue, Result};

impl OrderedQueue for Queue {
    type Memory = Root;

    #[inline]
    fn timeline(&self) -> &Arc<Timeline> {
        &self.state.timeline
    }

    #[inline]
    fn waits(&self) -> &[Event] {
        Queue::waits(self)
    }

    /// The commands that a command buffer can hold are stored before they get here.
    #[inline]
    fn check_runs_commands(&self) -> Result<()> {
        match self.is_capturing() {
            true => Err(Capture::refusal()),
            false => Ok(()),
        }
    }

    #[inline]
    fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    fn note_recorded(&self, event: Event) {
        if let Some(recorder) = &self.recorder
            && let Some(events) = &mut *lock(recorder)
        {
            Event::gather(events, event);
        }
    }

    #[inline]
    fn retry_when_full<T>(&self, call: impl FnMut() -> Result<T>) -> Result<T> {
        self.context().pool().retry_when_full(call)
    }

    unsafe fn zero(command: &mut Command<'_>, root: &Root, spared: &Range<usize>) -> Result<()> {
        // SAFETY: the root is claimed, and both ranges lie in it.
        unsafe {
            match &root.backing {
                Some(backing) => backing.zero(command, root),
                None => [0..spared.start, spared.end..root.size()]
                    .into_iter()
                    .try_for_each(|range| fill_bytes(command, root.place(), range, &[0])),
            }
        }
    }
}

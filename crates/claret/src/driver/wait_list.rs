//! What a command must wait for.

use std::sync::Arc;

use claret_sys::cl_event;
use smallvec::SmallVec;

use super::EventHandle;

/// Why a command waits for an event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    /// The caller asked for it, so the command fails if the event does.
    Requested,
    /// The two use the same memory. The command may be rewriting what a failure has spoiled.
    Order,
}

/// The kinds of command that need care of their own.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum CommandKind {
    #[default]
    Work,
    /// With an empty wait list, it waits for all earlier commands of its queue.
    Marker,
    /// As a marker, and all later commands of its queue wait for it.
    Barrier,
    Unmap,
    /// A launch that the driver may have to compile first.
    FirstLaunch,
}

#[derive(Default)]
pub(crate) struct WaitList {
    events: SmallVec<[(Arc<EventHandle>, Reason); 4]>,
    raw: SmallVec<[cl_event; 4]>,
    pub(crate) kind: CommandKind,
}

impl WaitList {
    #[inline]
    pub(crate) fn for_kind(kind: CommandKind) -> Self {
        Self {
            kind,
            ..Self::default()
        }
    }

    pub(crate) fn push(&mut self, event: Arc<EventHandle>, reason: Reason) {
        self.raw.push(event.raw());
        self.events.push((event, reason));
    }

    #[inline]
    pub(crate) fn raw(&self) -> &[cl_event] {
        &self.raw
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&EventHandle, Reason)> + Clone {
        self.events
            .iter()
            .map(|(event, reason)| (&**event, *reason))
    }
}

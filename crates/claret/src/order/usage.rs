//! What ordering knows of one allocation, and the rules for which commands may use it.

use std::sync::{Arc, Mutex, PoisonError};

use claret_sys::{self as sys, cl_int};

use super::maps::Maps;
use crate::base::lock;
use crate::driver::ContextHandle;
use crate::order::{History, Map, OrderedMemory, Producers, Stamp, Timeline, Use};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    /// Whatever the memory held before. It is zeroed at its first use, unless wholly written.
    Unwritten,
    Valid,
    /// Left by a command that failed with this status.
    Poisoned(cl_int),
}

impl Contents {
    pub(super) fn poisoned_by(error: &Error) -> Self {
        Self::Poisoned(
            error
                .status()
                .map_or(sys::CL_INVALID_OPERATION, |status| status.0),
        )
    }
}

/// Who may use memory now. No guard borrows the memory for this, so a forgotten one does no harm.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    /// The memory is not shared, or is acquired.
    OpenCl,
    OtherApi,
    /// This was the alias of an [`Atomics`](crate::Atomics), which a command buffer can outlive.
    Nobody,
}

/// What a command has to do with the host's maps of its memory, or with another API.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Other,
    Map,
    Unmap,
    Acquire,
}

pub(crate) struct Usage(pub(super) Mutex<State>);

pub(super) struct State {
    pub(super) contents: Contents,
    pub(super) history: History,
    /// Where the contents came from, besides the last write.
    pub(super) producers: Producers,
    /// Set once one queue had to wait for another over this memory. From then on its commands get
    /// events, which are more exact than a marker added later.
    pub(super) contended: bool,
    pub(super) maps: Maps,
    pub(super) owner: Owner,
    pub(super) label: Option<Box<str>>,
}

impl Usage {
    pub(crate) fn new(context: &ContextHandle, contents: Contents) -> Self {
        Self(Mutex::new(State {
            contents,
            history: History::default(),
            producers: Producers::new(context.failure_count()),
            contended: false,
            maps: Maps::default(),
            owner: Owner::OpenCl,
            label: None,
        }))
    }

    /// Says that the commands in `history` may still be using the memory.
    pub(crate) fn inherit(&mut self, history: History) {
        (self.0.get_mut().unwrap_or_else(PoisonError::into_inner)).history = history;
    }

    pub(crate) fn set_owner(&self, owner: Owner) {
        lock(&self.0).owner = owner;
    }

    pub(crate) fn label(&self) -> Option<String> {
        lock(&self.0).label.as_deref().map(String::from)
    }

    pub(crate) fn set_label(&self, label: &str) {
        lock(&self.0).label = Some(label.into());
    }

    /// Marks the contents unknown after a write that was only partly done.
    pub(crate) fn poison(&self, error: &Error) {
        lock(&self.0).contents = Contents::poisoned_by(error);
    }

    /// Forgets a map that needs no unmap.
    pub(crate) fn forget_map(&self, map: &Map) {
        lock(&self.0).maps.remove(map);
    }

    pub(crate) fn last_write(&self) -> Option<Stamp> {
        lock(&self.0).history.write.clone()
    }

    /// Whether the last write is command `number` of `timeline`, or a later one.
    pub(crate) fn is_written_since(&self, timeline: &Arc<Timeline>, number: u64) -> bool {
        let is_since = |write: &Stamp| write.is_on(timeline) && write.number >= number;
        lock(&self.0).history.write.as_ref().is_some_and(is_since)
    }

    /// Runs `look`, during which no command can start to use the memory.
    pub(crate) fn with_history<R>(&self, look: impl FnOnce(&History) -> R) -> R {
        look(&lock(&self.0).history)
    }

    /// Takes the history of memory that is being dropped, and says whether that is still mapped.
    pub(crate) fn close(&mut self) -> (History, bool) {
        let state = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        (std::mem::take(&mut state.history), !state.maps.is_empty())
    }
}

impl State {
    /// Whether none of the rules in [`Self::admit`] can refuse an ordinary command. The fast path
    /// asks only this, so a new rule must show here.
    #[inline]
    pub(super) fn is_unrestricted(&self) -> bool {
        self.owner == Owner::OpenCl && self.maps.is_empty()
    }

    /// Refuses `uses` of this memory that are out of turn, which drivers do not notice.
    #[inline]
    pub(super) fn admit<M: OrderedMemory>(&self, role: Role, uses: &[Use<'_, M>]) -> Result<()> {
        let refusal = match (self.owner, role) {
            (Owner::OpenCl, Role::Acquire) => "the memory is already acquired",
            _ if self.is_unrestricted() => return Ok(()),
            (Owner::OpenCl | Owner::Nobody, Role::Unmap) => return Ok(()),
            (Owner::OpenCl, _) | (Owner::OtherApi, Role::Acquire) => {
                return uses.iter().try_for_each(|used| self.maps.admit(role, used));
            }
            (Owner::OtherApi, _) => {
                "the memory is shared with another API and is not acquired; use it while the guard \
                 from Queue::acquire lives"
            }
            (Owner::Nobody, _) => "the memory was passed as Atomics, which have since been dropped",
        };
        Err(Error::invalid(refusal))
    }

    /// The commands that the contents came from.
    #[inline]
    pub(super) fn sources(&self) -> impl Iterator<Item = &Stamp> {
        self.history.write.iter().chain(self.producers.stamps())
    }

    /// Poisons the contents if one of the context's first `failures` failures reaches them.
    #[inline]
    pub(super) fn apply_failures(&mut self, failures: u64) {
        let cleared = std::mem::replace(&mut self.producers.cleared, failures);
        if cleared == failures {
            return;
        }
        self.history.restore_displaced();
        if self.contents == Contents::Valid {
            let failure = self
                .sources()
                .find_map(|stamp| stamp.failure_since(cleared));
            self.contents = failure.map_or(Contents::Valid, Contents::Poisoned);
        }
    }
}

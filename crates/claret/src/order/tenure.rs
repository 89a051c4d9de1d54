//! Whose turn it is with memory that another API shares.

use super::command::Role;
use super::{Command, Use};
use crate::{Error, Queue, Result};

/// It is kept on the root, so no guard needs to borrow the memory, and a forgotten one does no harm.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tenure {
    /// The memory is not shared, or is acquired.
    Ours,
    Theirs,
    /// The root was the alias of an [`Atomics`](crate::Atomics), which a recording can outlive.
    Over,
}

impl Tenure {
    /// Refuses a command out of turn, which drivers do not notice.
    #[inline]
    pub(super) fn admit(self, role: Role) -> Result<()> {
        match (self, role == Role::Acquire) {
            (Self::Ours, false) | (Self::Theirs, true) => Ok(()),
            (Self::Over, _) if role == Role::Unmap => Ok(()),
            (Self::Over, _) => Err(Error::invalid(
                "the memory was passed as Atomics, which have since been dropped",
            )),
            (Self::Ours, true) => Err(Error::invalid("the memory is already acquired")),
            (Self::Theirs, false) => Err(Error::invalid(
                "the memory is shared with another API and is not acquired; use it while the guard from Queue::acquire lives",
            )),
        }
    }
}

impl<'a> Command<'a> {
    /// A command that has claimed `uses`, which must all be with another API.
    pub(crate) fn begin_acquiring(queue: &'a Queue, uses: &mut [Use<'a>]) -> Result<Self> {
        let mut command = Self::new(queue);
        command.claim_as(Role::Acquire, uses).map(|()| command)
    }

    /// Says that the claimed roots have been acquired, or else released.
    pub(crate) fn note_acquired(&mut self, acquired: bool) {
        let tenure = if acquired {
            Tenure::Ours
        } else {
            Tenure::Theirs
        };
        self.states().for_each(|state| state.tenure = tenure);
    }
}

//! Which commands some contents came from, so that a failure of one can be traced to them.

use claret_sys::{Status, cl_int};
use smallvec::SmallVec;

use super::Stamp;
use crate::base::error::cause_of_failure;
use crate::{Error, ErrorKind, Result};

/// The latest contributing command of each queue. A failure reaches every later command of its
/// queue, so the earlier ones need no entry.
#[derive(Clone, Default)]
pub(crate) struct Producers {
    stamps: SmallVec<[Stamp; 1]>,
    /// How many failures the context had seen when these commands were last checked for one.
    pub(super) cleared: u64,
}

impl Producers {
    pub(super) fn new(cleared: u64) -> Self {
        Self {
            stamps: SmallVec::new(),
            cleared,
        }
    }

    #[inline]
    pub(super) fn stamps(&self) -> &[Stamp] {
        &self.stamps
    }

    pub(super) fn clear(&mut self) {
        self.stamps.clear();
    }

    pub(super) fn add(&mut self, stamp: &Stamp) {
        if let Some(known) = self
            .stamps
            .iter_mut()
            .find(|known| known.is_on(&stamp.timeline))
        {
            known.number = known.number.max(stamp.number);
        } else if !stamp.is_known_ended() || self.failure_of(stamp).is_some() {
            self.stamps.push(stamp.clone());
        }
    }

    fn failure_of(&self, stamp: &Stamp) -> Option<cl_int> {
        let failures = stamp.timeline.context().failure_count();
        (failures != self.cleared).then(|| stamp.failure_since(self.cleared))?
    }

    /// After a read has ended, makes sure that nothing it came from failed.
    pub(crate) fn verify(&self) -> Result<()> {
        for stamp in &self.stamps {
            // An earlier command of its queue may have failed unseen, unless all have ended.
            if !(stamp.has_ended() && stamp.is_known_ended()) {
                stamp.timeline.look_for_failures();
            }
            if let Some(status) = self.failure_of(stamp) {
                return Err(poisoned(status));
            }
        }
        Ok(())
    }
}

#[cold]
pub(super) fn poisoned(status: cl_int) -> Error {
    let cause = cause_of_failure(status);
    let message = format!(
        "the memory's contents are unknown, because a command that they came from failed with \
         {cause}; write, fill or copy over all of it to use it again, or reset it if it is a pipe"
    );
    Error::new(ErrorKind::Poisoned, message).with_status(Status(status))
}

//! What a queue needs before it takes a command after a failure.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::Timeline;
use super::progress::Watched;
use crate::error::refuse_fork;
use crate::sync::lock;
use crate::{Error, ErrorKind, Result};

impl Timeline {
    /// Looks for failures if there was one anywhere in the context, so that a command which is
    /// about to be enqueued is not blamed for them.
    #[inline]
    pub(crate) fn catch_up(&self) -> Result<()> {
        let failures = self.context().failures.load(Ordering::Acquire);
        if self.caught_up.load(Ordering::Relaxed) != failures {
            self.restore_order()?;
            self.caught_up.store(failures, Ordering::Relaxed);
        }
        Ok(())
    }

    /// PoCL orders a command only behind the one before it, so later ones would overtake all that
    /// a command which failed early was waiting behind.
    #[cold]
    fn restore_order(&self) -> Result<()> {
        refuse_fork()?;
        self.refuse_broken()?;
        self.look_for_failures();
        let mut log = lock(&self.log);
        let is_running = |watched: &&Watched| watched.status.is_none();
        if self.in_order
            && log.watched.back().is_some_and(|last| !is_running(&last))
            && let Some(ahead) = log.watched.iter().rfind(is_running)
        {
            let ahead = ahead.event.clone();
            self.mark_after(&mut log, &[ahead.raw()])?;
        }
        Ok(())
    }

    /// Refuses a queue that the driver can no longer be given.
    pub(super) fn refuse_broken(&self) -> Result<()> {
        if !(self.is_fragile && self.context().has_failed_user_event.load(Ordering::SeqCst)) {
            return Ok(());
        }
        self.look_for_failures();
        match lock(&self.log).failures.is_empty() {
            true => Ok(()),
            false => Err(Error::new(
                ErrorKind::CommandFailed,
                "Intel's CPU runtime cannot use an out-of-order queue again after a user event has \
                 failed one of its commands; make a new queue",
            )),
        }
    }

    /// Like [`Self::refuse_broken`], and keeps such a queue from ever being released.
    pub(super) fn leak_if_broken(self: &Arc<Self>) -> Result<()> {
        self.refuse_broken()
            .inspect_err(|_| std::mem::forget(self.clone()))
    }

    /// Waits for the commands that have events, without a call on the queue.
    pub(super) fn wait_for_each(&self) {
        let event = |watched: &Watched| watched.event.clone();
        let events: Vec<_> = lock(&self.log).watched.iter().map(event).collect();
        events.iter().for_each(|event| _ = event.wait(self.waiting));
        self.reap();
    }
}

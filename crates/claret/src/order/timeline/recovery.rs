//! What a queue needs before it takes a command after a failure.

use std::sync::atomic::Ordering;

use super::Timeline;
use super::progress::Watched;
use crate::Result;
use crate::error::refuse_fork;
use crate::sync::lock;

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
    /// a command which failed early was waiting behind. A [`UserEvent`](crate::UserEvent) ends no
    /// command early, but a failure in the driver does.
    #[cold]
    fn restore_order(&self) -> Result<()> {
        refuse_fork()?;
        self.look_for_failures();
        let mut log = lock(&self.log);
        let is_running = |watched: &&Watched| !watched.has_ended;
        if self.in_order
            && log.watched.back().is_some_and(|last| !is_running(&last))
            && let Some(ahead) = log.watched.iter().rfind(is_running)
        {
            let ahead = ahead.event.clone();
            self.mark_after(&mut log, Some(ahead))?;
        }
        Ok(())
    }
}

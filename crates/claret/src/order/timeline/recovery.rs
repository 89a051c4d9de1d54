//! What a queue needs before it takes a command after a failure.

use std::sync::atomic::Ordering;

use super::Timeline;
use super::progress::Watched;
use crate::Result;
use crate::base::lock_unless_forked;

impl Timeline {
    /// Looks for failures if there was one anywhere in the context, so that a command which is
    /// about to be enqueued is not blamed for them.
    #[inline]
    pub(crate) fn catch_up(&self) -> Result<()> {
        let failures = self.context().failure_count();
        if self.caught_up.load(Ordering::Relaxed) != failures {
            self.restore_order()?;
            self.caught_up.store(failures, Ordering::Relaxed);
        }
        Ok(())
    }

    /// A command can fail before those ahead of it have ended, and OpenCL does not promise that later
    /// ones then stay behind those. So this adds a marker that waits for the latest one still running.
    #[cold]
    fn restore_order(&self) -> Result<()> {
        self.look_for_failures();
        let mut log = lock_unless_forked(&self.log)?;
        let is_running = |watched: &&Watched| !watched.has_ended;
        if self.in_order
            && log.watched.back().is_some_and(|last| !is_running(&last))
            && let Some(ahead) = log.watched.iter().rfind(is_running)
        {
            let ahead = ahead.event.clone();
            self.mark(&mut log, Some(ahead))?;
        }
        Ok(())
    }
}

//! Events: the progress of commands.

mod future;

use std::fmt;
use std::sync::Arc;

use claret_sys::{self as sys, cl_event, cl_int};
use smallvec::{SmallVec, smallvec};

use crate::base::JOBS;
use crate::driver::{EventHandle, Reason, UserWait, WaitList, Waiting};
use crate::order::trace::{Activity, Span};
use crate::order::{Stamp, Timeline};
use crate::{Device, Error, Result};

/// The progress of one or more commands, from [`Queue::record`](crate::Queue::record) or
/// [`Queue::marker`](crate::Queue::marker).
///
/// Wait for it with [`wait`](Self::wait) or `.await`, or give it to
/// [`Queue::after`](crate::Queue::after). Dropping it does not affect the commands.
///
/// ```
/// # let queue = claret::Queue::best()?;
/// let queue = claret::Queue::builder(queue.context()).profiling().build()?;
/// let mut numbers = queue.zeroed::<u32>(1 << 20)?;
/// let filled = queue.record(|queue| queue.fill(&mut numbers, 7))?;
/// println!("the fill took {:?}", filled.duration()?);
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "cl_event")]
pub struct Event {
    /// There is at least one.
    pub(crate) parts: SmallVec<[Part; 1]>,
    progress: future::Progress,
}

/// The event of one command.
#[derive(Clone)]
pub(crate) struct Part {
    pub(crate) handle: Arc<EventHandle>,
    /// Absent for user events and foreign ones.
    pub(crate) stamp: Option<Stamp>,
}

impl Part {
    fn flush(&self) -> Result<()> {
        self.stamp
            .as_ref()
            .map_or(Ok(()), |stamp| stamp.timeline.flush(stamp.number))
    }

    fn waiting(&self) -> Waiting {
        match &self.stamp {
            Some(stamp) => stamp.timeline.waiting,
            None if self.handle.context().devices.iter().all(Device::is_cpu) => Waiting::InDriver,
            None => Waiting::PollThenSleep,
        }
    }

    fn wait(&self, waiting: Waiting) -> Result<()> {
        // The driver's own wait flushes, so it also serves when flushing fails.
        let flushed = waiting == Waiting::PollThenSleep && self.flush().is_ok();
        self.note_end(
            self.handle
                .wait(if flushed { waiting } else { Waiting::InDriver })?,
        )
    }

    /// Gives an error if the command has `ended` with a failure, or waits for a user event that has
    /// failed.
    fn check(&self, ended: Option<cl_int>) -> Result<()> {
        match (ended, self.handle.user_failure()) {
            (Some(status), _) => self.note_end(status),
            (None, None) => Ok(()),
            (None, Some(status)) => {
                if let Some(stamp) = &self.stamp {
                    stamp.timeline.note_reported();
                }
                Err(Error::command_failed(status))
            }
        }
    }

    /// Tells the queue how the command ended, and turns that into a result.
    pub(crate) fn note_end(&self, status: cl_int) -> Result<()> {
        if let Some(stamp) = &self.stamp {
            stamp.timeline.note_end(stamp.number, status);
            stamp.timeline.update_trace();
        }
        match status {
            ..0 => Err(Error::command_failed(status)),
            _ => Ok(()),
        }
    }
}

impl Event {
    pub(crate) fn of_part(handle: Arc<EventHandle>, stamp: Option<Stamp>) -> Self {
        Self {
            parts: smallvec![Part { handle, stamp }],
            progress: future::Progress::default(),
        }
    }

    pub(crate) fn of_command(handle: Arc<EventHandle>, stamp: Stamp) -> Self {
        Self::of_part(handle, Some(stamp))
    }

    /// The raw handle of the last command, valid while `self` lives. Flush its queue before a
    /// command of another queue waits for it.
    ///
    /// The driver is not told when a [`UserEvent`](crate::UserEvent) fails, so the handle does not
    /// show that failure.
    pub fn as_raw(&self) -> cl_event {
        self.last().handle.raw()
    }

    /// Blocks until the commands have ended. A long wait sleeps.
    ///
    /// # Errors
    ///
    /// [`CommandFailed`](crate::ErrorKind::CommandFailed) if any of them failed.
    #[doc(alias = "clWaitForEvents")]
    pub fn wait(&self) -> Result<()> {
        let _span = Span::new(Activity::Wait, "event", None);
        self.wait_by(self.last().waiting())
    }

    /// Blocks until all of `events` have ended, even if some fail.
    ///
    /// # Errors
    ///
    /// The first failure.
    pub fn wait_all<'a>(events: impl IntoIterator<Item = &'a Self>) -> Result<()> {
        let parts: Vec<_> = events.into_iter().flat_map(|event| &event.parts).collect();
        let _span = (!parts.is_empty()).then(|| Span::new(Activity::Wait, "events", None));
        let handles: Vec<_> = parts.iter().map(|part| &*part.handle).collect();
        // One sleep in the driver serves for all, unless it reports a failure.
        let in_driver = parts.iter().all(|part| part.waiting() == Waiting::InDriver);
        match in_driver && EventHandle::wait_together(&handles) {
            true => first_error(
                parts
                    .iter()
                    .map(|part| part.note_end(part.handle.final_status(sys::CL_COMPLETE))),
            ),
            false => {
                // One queue's commands should not wait to be sent until another's have ended.
                parts.iter().for_each(|part| _ = part.flush());
                first_error(parts.iter().map(|part| part.wait(part.waiting())))
            }
        }
    }

    /// Whether the commands have ended, well or not. It does not block.
    ///
    /// # Errors
    ///
    /// If the driver cannot tell.
    pub fn has_ended(&self) -> Result<bool> {
        for part in self.parts.iter().rev() {
            part.flush()?;
            if part.handle.ended()?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Has the command count as failed if `failure` gives a status once it has ended. An error
    /// means that it ended so soon that another thread has already taken it for a success.
    pub(crate) fn fail_with(
        &self,
        failure: impl Fn() -> Option<cl_int> + Send + Sync + 'static,
    ) -> Result<()> {
        let missed = self.last().handle.fail_with(failure);
        missed.map_or(Ok(()), |status| Err(Error::command_failed(status)))
    }

    /// The user events that the commands wait for.
    pub(crate) fn user_waits(&self) -> impl Iterator<Item = Arc<UserWait>> {
        (self.parts.iter()).filter_map(|part| part.handle.user_wait().cloned())
    }

    pub(crate) fn last(&self) -> &Part {
        &self.parts[self.parts.len() - 1]
    }

    pub(crate) fn has_several_parts(&self) -> bool {
        self.parts.len() > 1
    }

    pub(crate) fn append(&mut self, later: Self) {
        self.parts.extend(later.parts);
    }

    /// Adds the commands of `later` to `events`.
    pub(crate) fn gather(events: &mut Option<Self>, later: Self) {
        match events {
            Some(earlier) => earlier.append(later),
            None => *events = Some(later),
        }
    }

    /// Waits for every part, even after one has failed: the others may be using borrowed memory.
    pub(crate) fn wait_by(&self, waiting: Waiting) -> Result<()> {
        first_error(self.parts.iter().map(|part| part.wait(waiting)))
    }

    pub(crate) fn flush(&self) -> Result<()> {
        self.parts.iter().try_for_each(Part::flush)
    }

    /// Adds the parts that have yet to end to the wait list of a command of `timeline`.
    pub(crate) fn join_wait_list(
        &self,
        timeline: &Arc<Timeline>,
        waits: &mut WaitList,
        reason: Reason,
    ) -> Result<()> {
        for part in &self.parts {
            timeline
                .context()
                .check_owns(part.handle.context(), "the event")?;
            let ended = part.handle.ended()?;
            if reason == Reason::Requested {
                part.check(ended)
                    .map_err(|error| error.because("an event to wait for has failed"))?;
            }
            // Drivers differ, and some hang, when a wait list holds an event that has failed.
            if ended.is_some() {
                continue;
            }
            if !part
                .stamp
                .as_ref()
                .is_some_and(|stamp| stamp.is_on(timeline))
            {
                part.flush()?;
            }
            part.handle.note_awaited();
            waits.push(part.handle.clone(), reason);
        }
        Ok(())
    }

    /// Runs `wake`, which must be brief, once the last part has ended or cannot be followed.
    pub(crate) fn wake_on_end(&self, wake: impl FnOnce() + Send + 'static) -> Result<()> {
        self.last().handle.wake_on_end(|_| wake())
    }

    /// Drops `value`, which the commands may be using, once they have ended. It does not block.
    /// If their end cannot be proved, `value` is leaked.
    pub(crate) fn keep_alive(&self, value: impl Send + 'static) {
        let _ = self.flush();
        let value = Arc::new(std::sync::Mutex::new(value));
        for part in &self.parts {
            let value = value.clone();
            let _ = part.handle.on_end(&JOBS, move |_| drop(value));
        }
    }
}

/// Runs through all of `results`.
fn first_error(results: impl Iterator<Item = Result<()>>) -> Result<()> {
    let mut first = Ok(());
    for result in results {
        first = first.and(result);
    }
    first
}

impl Clone for Event {
    fn clone(&self) -> Self {
        Self {
            parts: self.parts.clone(),
            progress: future::Progress::default(),
        }
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event")
            .field("commands", &self.parts.len())
            .field("status", &self.last().handle.status())
            .finish()
    }
}

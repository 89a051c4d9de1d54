//! The owner of a `cl_event`, and the ways to wait for one.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use claret_sys::{self as sys, cl_command_queue, cl_event, cl_int};

use super::{ContextHandle, Handle, Owned, UserWait, query, watcher};
use crate::base::{Workers, check, is_forked};
use crate::driver::QueueHandle;
use crate::driver::bugs::{hidden_failures, profiling_times, wine};
use crate::{Result, Version};

/// How long a blocking wait polls before it sleeps. Being woken costs tens of microseconds.
const POLL_TIME: Duration = Duration::from_millis(2);

/// A driver that cannot wait, and refuses to tell a status for about a second, counts as lost.
const MOST_REFUSALS: u32 = 1000;

/// How long to sleep between looks at a command that has been running for `waited`. The end is then
/// noticed a few percent late, and a long wait costs about one percent of a core.
pub(crate) fn nap_after(waited: Duration) -> Duration {
    (waited / 64).clamp(Duration::from_micros(20), Duration::from_millis(2))
}

/// How to wait for a device.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Waiting {
    /// Leave it to the driver. Polling would take a core from a CPU device.
    InDriver,
    /// Poll, then sleep. GPU drivers may spin for as long as the wait lasts.
    PollThenSleep,
}

/// Where an event comes from. It keeps its queue alive: see [`super::bugs::released_queues`].
pub(crate) enum Origin {
    Command {
        queue: Arc<QueueHandle>,
        /// Its place among the commands of its queue.
        number: u64,
        has_wait_list: bool,
    },
    User(Arc<ContextHandle>),
    Foreign {
        _queue: Option<Owned<cl_command_queue>>,
        context: Arc<ContextHandle>,
    },
}

pub(crate) struct EventHandle {
    raw: cl_event,
    origin: Origin,
    /// The user events that it waits for, or the one that it is.
    user_wait: Option<Arc<UserWait>>,
    /// The final status, once known. Asking NVIDIA's driver takes over a microsecond.
    end: OnceLock<cl_int>,
    /// Asked once the command has ended, for a failure that the driver cannot know of.
    failed: OnceLock<Box<dyn Fn() -> Option<cl_int> + Send + Sync>>,
}

// SAFETY: every call on an event is thread-safe.
unsafe impl Send for EventHandle {}
// SAFETY: as for `Send`.
unsafe impl Sync for EventHandle {}

type Signal = Box<dyn FnOnce(cl_int) + Send>;

impl EventHandle {
    /// # Safety
    ///
    /// The caller must own a reference to `raw`, an event of `origin`, and gives it up.
    pub(crate) unsafe fn take(
        raw: cl_event,
        origin: Origin,
        user_wait: Option<Arc<UserWait>>,
    ) -> Arc<Self> {
        Arc::new(Self {
            raw,
            origin,
            user_wait,
            end: OnceLock::new(),
            failed: OnceLock::new(),
        })
    }

    pub(crate) fn raw(&self) -> cl_event {
        self.raw
    }

    pub(crate) fn context(&self) -> &Arc<ContextHandle> {
        match &self.origin {
            Origin::Command { queue, .. } => queue.context(),
            Origin::User(context) | Origin::Foreign { context, .. } => context,
        }
    }

    fn queue(&self) -> Option<&QueueHandle> {
        match &self.origin {
            Origin::Command { queue, .. } => Some(queue),
            _ => None,
        }
    }

    pub(crate) fn is_in_order(&self) -> bool {
        self.queue().is_some_and(|queue| queue.in_order)
    }

    pub(super) fn has_wait_list(&self) -> bool {
        matches!(
            self.origin,
            Origin::Command {
                has_wait_list: true,
                ..
            }
        )
    }

    /// The address of its in-order queue and its number there, or else its own address.
    pub(super) fn place(&self) -> (usize, u64) {
        match &self.origin {
            Origin::Command { queue, number, .. } if queue.in_order => {
                (Arc::as_ptr(queue).addr(), *number)
            }
            _ => (std::ptr::from_ref(self).addr(), 0),
        }
    }

    /// Whether dropping this may release its queue.
    pub(super) fn is_last_to_hold_queue(&self) -> bool {
        match &self.origin {
            Origin::Command { queue, .. } => Arc::strong_count(queue) == 1,
            Origin::User(_) => false,
            Origin::Foreign { .. } => true,
        }
    }

    /// Call before the event goes into a wait list.
    pub(crate) fn note_awaited(&self) {
        if let Origin::Foreign { context, .. } = &self.origin {
            context.note_outside_wait();
        }
    }

    pub(crate) fn user_wait(&self) -> Option<&Arc<UserWait>> {
        self.user_wait.as_ref()
    }

    /// The status of a failed user event that it waits for. The command may not have ended yet.
    pub(crate) fn user_failure(&self) -> Option<cl_int> {
        self.user_wait()?.failure()
    }

    /// Whether the command might be waiting for something that the host has yet to do.
    pub(crate) fn may_wait_for_host(&self) -> bool {
        let context = self.context();
        context.waits_on_outsiders.load(Ordering::Relaxed)
            || (self.user_wait()).is_some_and(|wait| context.user_events.is_waiting(wait))
    }

    /// Makes the command fail if `failure` gives a status once it has ended. If it has already been
    /// reported as a success, this calls `failure` now and gives that status.
    pub(crate) fn fail_with(
        &self,
        failure: impl Fn() -> Option<cl_int> + Send + Sync + 'static,
    ) -> Option<cl_int> {
        let failure = self.failed.get_or_init(|| Box::new(failure));
        (self.end.get() == Some(&sys::CL_COMPLETE)).then(failure)?
    }

    /// The final status of a command whose driver gives `status`.
    pub(crate) fn final_status(&self, status: cl_int) -> cl_int {
        if let Some(failure) = self.user_failure() {
            return failure;
        }
        match self.failed.get().and_then(|failure| failure()) {
            Some(failure) => failure,
            _ if hidden_failures::has_lost_a_device(self.context()) => sys::CL_DEVICE_NOT_AVAILABLE,
            _ => status,
        }
    }

    /// Waits for all of `events` with one call, and says whether the driver found them complete.
    pub(crate) fn wait_together(events: &[&Self]) -> bool {
        let Some(first) = events.first() else {
            return true;
        };
        let handles: Vec<_> = events.iter().map(|event| event.raw).collect();
        events.iter().all(|event| event.context().raw() == first.context().raw())
            // SAFETY: the events are alive, and of that context.
            && unsafe { wait_for(first.context(), &handles) } == sys::CL_SUCCESS
    }

    /// `CL_QUEUED` down to `CL_COMPLETE`, or a negative code after a failure.
    pub(crate) fn status(&self) -> Result<cl_int> {
        let name = sys::CL_EVENT_COMMAND_EXECUTION_STATUS;
        // SAFETY: the event is alive, and this query only writes its answer.
        let status = unsafe { query::event(self.context().api, self.raw, name) }?;
        if status > sys::CL_COMPLETE
            && let Some(queue) = self.queue()
            && queue.owed_flush.is_owed()
        {
            // Another refusal leaves it owed.
            let _ = queue.flush();
        }
        Ok(status)
    }

    /// When the command reached a stage, in nanoseconds of the device's clock.
    pub(crate) fn time(&self, stage: sys::cl_profiling_info) -> Result<u64> {
        // SAFETY: the event is alive, and these queries only write their answers.
        let time: u64 = unsafe { query::profile(self.context().api, self.raw, stage) }?;
        profiling_times::in_nanoseconds(self.context(), time)
    }

    /// The final status if the command has ended, with its writes visible to the host.
    pub(crate) fn ended(&self) -> Result<Option<cl_int>> {
        if let Some(&status) = self.end.get() {
            return Ok(Some(status));
        }
        match self.status()? {
            // OpenCL makes the writes visible only after a wait, and not after a query of the
            // status.
            sys::CL_COMPLETE => self.wait_in_driver().map(Some),
            status => Ok((status < 0).then_some(status)),
        }
    }

    /// Waits for the end and gives the final status. The event's queue must have been flushed.
    ///
    /// It gives an error before the end only if the driver can neither wait nor tell the status.
    pub(crate) fn wait(&self, waiting: Waiting) -> Result<cl_int> {
        if waiting == Waiting::PollThenSleep {
            // If polling fails, the driver's own wait may still work.
            if let Ok(Some(status)) = self.poll_for(POLL_TIME) {
                return Ok(status);
            }
            self.sleep_until_ended();
        }
        self.wait_in_driver()
    }

    /// Spins for at most `limit`, and gives the final status if the command ended.
    pub(crate) fn poll_for(&self, limit: Duration) -> Result<Option<cl_int>> {
        let start = Instant::now();
        loop {
            let ended = self.ended()?;
            if ended.is_some() || start.elapsed() >= limit {
                return Ok(ended);
            }
            std::hint::spin_loop();
        }
    }

    fn wait_in_driver(&self) -> Result<cl_int> {
        match self.end.get() {
            Some(&status) => Ok(status),
            None => self
                .ask_driver_to_wait()
                .map(|status| *self.end.get_or_init(|| status)),
        }
    }

    fn ask_driver_to_wait(&self) -> Result<cl_int> {
        // SAFETY: the list holds one live event.
        let status = unsafe { wait_for(self.context(), &[self.raw]) };
        let Err(error) = check("clWaitForEvents", status) else {
            return Ok(self.final_status(sys::CL_COMPLETE));
        };
        // The wait would have flushed the queue.
        self.queue().inspect(|queue| queue.owed_flush.note_owed());
        // A failed wait does not say whether the command has ended, and its memory may be borrowed.
        let mut refusals = 0;
        loop {
            match self.status() {
                Ok(status) if status < 0 => return Ok(status),
                Ok(sys::CL_COMPLETE) => {
                    return hidden_failures::after_failed_wait(self.context(), error);
                }
                Ok(_) => refusals = 0,
                Err(_) if refusals == MOST_REFUSALS || is_forked() => return Err(error),
                Err(_) => refusals += 1,
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// It asks for no callback: see [`super::bugs::spinning_callbacks`].
    fn sleep_until_ended(&self) {
        let start = Instant::now();
        while self.status().is_ok_and(|status| status > sys::CL_COMPLETE) {
            std::thread::sleep(nap_after(POLL_TIME + start.elapsed()));
        }
    }

    /// # Safety
    ///
    /// `callback` must only signal, and `data` stay valid for it until it has been called.
    pub(super) unsafe fn set_callback(
        &self,
        state: cl_int,
        callback: unsafe extern "system" fn(cl_event, cl_int, *mut c_void),
        data: *mut c_void,
    ) -> Result<()> {
        self.context().require(Version::V1_1, "an event callback")?;
        wine::refuse("an event callback")?;
        // SAFETY: the event is alive, the call exists, and the caller vouches for the rest.
        check("clSetEventCallback", unsafe {
            self.context()
                .api
                .clSetEventCallback(self.raw, state, Some(callback), data)
        })
    }

    /// Has the driver call `signal`, which must only signal, when the event reaches `state`.
    pub(crate) fn signal_at(&self, state: cl_int, signal: Signal) -> Result<()> {
        unsafe extern "system" fn call(_: cl_event, status: cl_int, signal: *mut c_void) {
            // SAFETY: this is the box made below, and the driver calls back once.
            let signal = unsafe { Box::from_raw(signal.cast::<Signal>()) };
            signal(status);
        }
        let signal = Box::into_raw(Box::new(signal));
        // SAFETY: the box lives until `call` frees it. A refused callback is never called, so the
        // box is then still ours.
        unsafe {
            self.set_callback(state, call, signal.cast())
                .inspect_err(|_| drop(Box::from_raw(signal)))
        }
    }

    /// Runs `wake`, which must be brief, with the final status, or with `None` once the driver
    /// has proved unable to tell it. The queue must have been flushed.
    pub(crate) fn wake_on_end(
        self: &Arc<Self>,
        wake: impl FnOnce(Option<cl_int>) + Send + 'static,
    ) -> Result<()> {
        watcher::watch(self, Box::new(wake))
    }

    /// Runs `job` on one of `workers` with the final status. The queue must have been flushed.
    ///
    /// If the end cannot be proved, `job` is leaked, because it may own memory that is in use.
    pub(crate) fn on_end(
        self: &Arc<Self>,
        workers: &'static Workers,
        job: impl FnOnce(cl_int) + Send + 'static,
    ) -> Result<()> {
        let job = ManuallyDrop::new(job);
        let workers = workers.start()?;
        self.wake_on_end(move |status| {
            if let Some(status) = status {
                workers.run(move || ManuallyDrop::into_inner(job)(status));
            }
        })
    }
}

/// # Safety
///
/// `events` must be live events of `context`.
unsafe fn wait_for(context: &ContextHandle, events: &[cl_event]) -> cl_int {
    let (count, list) = super::list(events);
    // SAFETY: passed on from the caller.
    unsafe { context.api.clWaitForEvents(count, list) }
}

impl Drop for EventHandle {
    fn drop(&mut self) {
        // SAFETY: we own this reference, and events may be released at any time.
        unsafe { self.raw.release(self.context().api) };
    }
}

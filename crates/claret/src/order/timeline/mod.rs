//! The numbered commands of one queue.

mod failures;
mod progress;
mod recovery;

use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use claret_sys::{self as sys, Core, cl_command_queue, cl_event, cl_int, cl_uint};

use self::progress::{Log, Watched};
use super::Stamp;
use crate::device::Quirks;
use crate::error::{check, refuse_fork};
use crate::raw::{
    self, CommandKind, ContextHandle, EventHandle, Origin, Owned, Reason, UserWait, WaitList,
    Waiting,
};
use crate::sync::lock;
use crate::trace::{self, Track};
use crate::workers::JOBS;
use crate::{Device, Error, ErrorKind, Result, Version};

/// The fewest watched events at which enqueueing looks for those that have ended.
const FIRST_REAP: usize = 64;

/// More brief commands than this in a row may take long together.
const MOST_BRIEF: u64 = 64;

/// The arguments that every `clEnqueue*` function shares.
#[derive(Clone, Copy)]
pub(crate) struct Enqueue {
    pub(crate) api: &'static Core,
    pub(crate) queue: cl_command_queue,
    pub(crate) wait_count: cl_uint,
    pub(crate) wait_list: *const cl_event,
    pub(crate) event: *mut cl_event,
    /// True only for [`Tracking::EventUnlessBlocking`].
    pub(crate) blocking: sys::cl_bool,
}

/// What the caller needs to know of a command's end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tracking {
    None,
    /// Nothing, but the command takes so little time that no wait for it needs to sleep.
    Brief,
    Event,
    /// An event, unless the command is brief and can run at once, in a blocking call.
    EventUnlessBlocking,
}

pub(crate) struct Timeline {
    queue: Arc<Owned<cl_command_queue>>,
    version: Version,
    pub(crate) in_order: bool,
    /// A later command tells nothing of an earlier one, so each needs an event.
    watches_all: bool,
    /// See [`Quirks::FRAGILE_OUT_OF_ORDER`].
    is_fragile: bool,
    pub(crate) waiting: Waiting,
    /// Present while a trace is written.
    pub(crate) track: Option<Box<Track>>,
    /// Every command up to this one has ended, and its failure, if seen, is in the log.
    ended: AtomicU64,
    /// The context's count of failures when this queue last looked for its own.
    caught_up: AtomicU64,
    /// Others have the raw queue, so it may hold commands that claret knows nothing of.
    exposed: AtomicBool,
    log: Mutex<Log>,
}

impl Timeline {
    pub(crate) fn new(
        queue: Owned<cl_command_queue>,
        device: &Device,
        in_order: bool,
    ) -> Arc<Self> {
        let watches_all = !in_order || queue.context().has(Quirks::HIDES_FAILURES);
        // An earlier wrapper of the same queue may have left it held back.
        let may_be_held = queue.context().may_be_stalled();
        let timeline = Arc::new(Self {
            watches_all,
            is_fragile: !in_order && queue.context().has(Quirks::FRAGILE_OUT_OF_ORDER),
            queue: Arc::new(queue),
            version: device.version(),
            track: trace::is_on()
                .is_ok_and(|on| on)
                .then(|| Box::new(Track::new(device))),
            in_order,
            waiting: if device.is_cpu() {
                Waiting::InDriver
            } else {
                Waiting::PollThenSleep
            },
            ended: AtomicU64::new(0),
            caught_up: AtomicU64::new(0),
            exposed: AtomicBool::new(false),
            log: Mutex::new(Log {
                may_be_held,
                needs_events: watches_all || may_be_held,
                ..Log::default()
            }),
        });
        if timeline.is_fragile {
            crate::exit::drain_at_exit(&timeline);
        }
        timeline
    }

    #[inline]
    pub(crate) fn raw(&self) -> cl_command_queue {
        self.queue.raw()
    }

    #[inline]
    pub(crate) fn context(&self) -> &Arc<ContextHandle> {
        self.queue.context()
    }

    /// Enqueues a command and gives its number, and its event if it has one.
    ///
    /// # Safety
    ///
    /// `enqueue` must pass its argument to a `clEnqueue*` function and return that status.
    #[inline]
    pub(crate) unsafe fn issue(
        &self,
        call: &str,
        waits: Option<&WaitList>,
        tracking: Tracking,
        enqueue: impl FnOnce(Enqueue) -> cl_int,
    ) -> Result<(u64, Option<Arc<EventHandle>>)> {
        refuse_fork()?;
        let mut log = lock(&self.log);
        let has_waits = waits.is_some_and(|waits| !waits.raw().is_empty());
        if has_waits {
            self.fence_locked(&mut log)?;
        }
        let at_once = || self.is_idle_locked(&log) && !self.exposed.load(Ordering::Relaxed);
        let tracking = match tracking {
            _ if has_waits || log.needs_events => Tracking::Event,
            Tracking::Brief if !at_once() || log.issued - self.ended() > MOST_BRIEF => {
                Tracking::None
            }
            Tracking::EventUnlessBlocking if !at_once() => Tracking::Event,
            tracking => tracking,
        };
        // SAFETY: passed on from the caller.
        let event = unsafe { self.issue_locked(&mut log, call, waits, tracking, enqueue) }?;
        Ok((log.issued, event))
    }

    /// # Safety
    ///
    /// As for [`Self::issue`].
    #[inline]
    unsafe fn issue_locked(
        &self,
        log: &mut Log,
        call: &str,
        waits: Option<&WaitList>,
        tracking: Tracking,
        enqueue: impl FnOnce(Enqueue) -> cl_int,
    ) -> Result<Option<Arc<EventHandle>>> {
        let (wait_count, wait_list) = raw::list(waits.map_or(&[], WaitList::raw));
        let (mut event, blocking) = (null_mut(), tracking == Tracking::EventUnlessBlocking);
        let status = enqueue(Enqueue {
            api: self.queue.api(),
            queue: self.raw(),
            wait_count,
            wait_list,
            event: if tracking == Tracking::Event {
                &raw mut event
            } else {
                null_mut()
            },
            blocking: blocking.into(),
        });
        if blocking && status != sys::CL_MEM_OBJECT_ALLOCATION_FAILURE {
            // A blocking call may be reporting the failure of a command ahead of it.
            self.log_end(log, 0, status);
            log.unreported.take_if(|_| status < 0);
        }
        check(call, status)?;
        log.issued += 1;
        match tracking {
            Tracking::None => {}
            Tracking::Brief | Tracking::EventUnlessBlocking => log.brief = log.issued,
            Tracking::Event => {
                // SAFETY: a successful enqueue gave us this reference.
                return unsafe { self.watch(log, call, event, waits) }.map(Some);
            }
        }
        Ok(None)
    }

    /// # Safety
    ///
    /// `event` must be null, or a reference that we own to the latest command's event.
    unsafe fn watch(
        &self,
        log: &mut Log,
        call: &str,
        event: cl_event,
        waits: Option<&WaitList>,
    ) -> Result<Arc<EventHandle>> {
        if event.is_null() {
            // The command may be using memory that the caller is about to give back.
            let _ = self.finish_in_driver();
            let message = format!("{call} reported success but made no event");
            return Err(Error::new(ErrorKind::Driver, message));
        }
        let (first, number) = (log.last_watched + 1, log.issued);
        let origin = Origin::Command {
            queue: self.queue.clone(),
            number: self.in_order.then_some(number),
        };
        let user_wait = self.find_user_wait(log, waits);
        // SAFETY: the caller gives up the reference.
        let event = unsafe { EventHandle::take(event, origin, user_wait) };
        log.watched.push_back(Watched {
            first,
            number,
            event: event.clone(),
            has_wait_list: waits.is_some_and(|waits| !waits.raw().is_empty()),
            has_ended: false,
            is_failure_logged: false,
        });
        log.last_watched = number;
        if log.watched.len() >= log.reap_at.max(FIRST_REAP) {
            self.reap_front(log);
            self.forget_overtakers(log);
            log.reap_at = 2 * log.watched.len();
        }
        Ok(event)
    }

    /// The user events that the latest command, which has the wait list `waits`, is behind.
    fn find_user_wait(&self, log: &mut Log, waits: Option<&WaitList>) -> Option<Arc<UserWait>> {
        let mut listed = waits.into_iter().flat_map(WaitList::iter);
        if !log.may_be_held && listed.all(|(event, _)| event.user_wait().is_none()) {
            return None;
        }
        let (user_events, empty) = (&self.context().user_events, WaitList::default());
        let (wait, is_held) =
            user_events.add_command(self.raw(), self.in_order, waits.unwrap_or(&empty));
        log.may_be_held = is_held;
        log.needs_events = is_held || self.watches_all;
        wait
    }

    /// Enqueues a marker or a barrier with the calls that this driver has.
    ///
    /// # Safety
    ///
    /// `at` must come from [`Self::issue`] on this timeline.
    pub(crate) unsafe fn synchronise(&self, at: Enqueue, barrier: bool) -> cl_int {
        let Enqueue {
            api,
            queue,
            wait_count,
            wait_list,
            event,
            ..
        } = at;
        // SAFETY: `issue` vouches for the queue, the list and the event's place.
        unsafe {
            if self.version >= Version::V1_2 {
                return match barrier {
                    true => api.clEnqueueBarrierWithWaitList(queue, wait_count, wait_list, event),
                    false => api.clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event),
                };
            }
            let status = match (wait_count, barrier) {
                (0, false) => sys::CL_SUCCESS,
                (0, true) => api.clEnqueueBarrier(queue),
                _ => api.clEnqueueWaitForEvents(queue, wait_count, wait_list),
            };
            match status == sys::CL_SUCCESS && !event.is_null() {
                true => api.clEnqueueMarker(queue, event),
                false => status,
            }
        }
    }

    fn mark(&self, log: &mut Log) -> Result<Option<Arc<EventHandle>>> {
        self.mark_after(log, None)
    }

    fn mark_after(
        &self,
        log: &mut Log,
        ahead: Option<Arc<EventHandle>>,
    ) -> Result<Option<Arc<EventHandle>>> {
        let mut waits = WaitList::for_kind(CommandKind::Marker);
        if let Some(event) = ahead {
            waits.push(event, Reason::Order);
        }
        // SAFETY: the closure passes its argument on.
        unsafe {
            self.issue_locked(
                log,
                "clEnqueueMarker",
                Some(&waits),
                Tracking::Event,
                |at| self.synchronise(at, false),
            )
        }
    }

    /// Gives all work so far an event, before a command that may wait for long. A marker put
    /// after that command would make whoever needs the earlier work wait too, perhaps for ever.
    pub(crate) fn fence(&self) -> Result<()> {
        refuse_fork()?;
        self.fence_locked(&mut lock(&self.log))
    }

    /// Call when the last [`Queue`](crate::Queue) is dropped.
    pub(crate) fn retire(self: &Arc<Self>) -> Result<()> {
        refuse_fork()?;
        // Exit waits only for commands whose events are kept, and PoCL would free its compiler
        // after the last command, perhaps during exit.
        let holds_exit = self
            .context()
            .has(Quirks::COMPILES_AT_LAUNCH | Quirks::UNMAPS_RACE_EXIT);
        // A trace still needs the commands that are running.
        let outlives_commands = holds_exit || self.track.is_some();
        self.update_trace();
        if self.in_order && !(outlives_commands && self.last_slow().is_some()) {
            // Memory outlives the queue. An event on the last command lets it forget the queue later.
            return self.fence().and_then(|()| self.flush_all());
        }
        // Intel's CPU runtime deadlocks if a command is the last to hold an out-of-order queue.
        let last = self.mark(&mut lock(&self.log))?;
        let (flushed, timeline) = (self.flush_all(), self.clone());
        // It can also crash if it must release such a queue itself, at exit.
        let must_go = self.is_fragile && flushed.is_ok();
        let exit = must_go.then(|| crate::exit::hold_unless_stalled(self.context()));
        let release = move |_| {
            if !timeline.in_order {
                let _ = timeline.finish_in_driver();
            }
            timeline.update_trace();
            drop((timeline, exit));
        };
        last.map_or(Ok(()), |last| last.on_end(&JOBS, release))
            .and(flushed)
    }

    fn fence_locked(&self, log: &mut Log) -> Result<()> {
        if log.last_watched < log.issued && self.ended.load(Ordering::Relaxed) < log.issued {
            self.mark(log)?;
        }
        Ok(())
    }

    /// The latest command, unless all of claret's have ended or are about to.
    pub(crate) fn last_slow(self: &Arc<Self>) -> Option<Stamp> {
        let log = lock(&self.log);
        (!self.is_idle_locked(&log)).then(|| Stamp {
            timeline: self.clone(),
            number: log.issued,
        })
    }

    fn is_idle_locked(&self, log: &Log) -> bool {
        log.issued <= log.brief.max(self.ended())
    }

    /// Call before anyone else gets the raw queue.
    pub(crate) fn expose(&self) {
        self.exposed.store(true, Ordering::Relaxed);
    }

    /// Makes sure that command `number` has been sent to the device.
    pub(crate) fn flush(&self, number: u64) -> Result<()> {
        refuse_fork()?;
        self.flush_locked(&mut lock(&self.log), number)
    }

    /// Sends everything to the device, other libraries' commands included.
    pub(crate) fn flush_all(&self) -> Result<()> {
        // SAFETY: the queue is alive.
        check("clFlush", unsafe { self.queue.api().clFlush(self.raw()) })
    }

    fn flush_locked(&self, log: &mut Log, number: u64) -> Result<()> {
        if log.flushed < number {
            self.flush_all()?;
            log.flushed = log.issued;
        }
        Ok(())
    }
}

//! The numbered commands of one queue.

mod failures;
mod progress;
mod recovery;
mod reports;

use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use claret_sys::{self as sys, cl_command_queue, cl_event, cl_int};

use self::progress::{Log, Watched};
use super::Stamp;
use crate::base::{check, lock, lock_unless_forked, refuse_fork};
use crate::driver::bugs::{crashes_at_exit, hidden_failures, released_queues};
use crate::driver::{
    self, CommandKind, ContextHandle, Enqueue, EventHandle, Origin, Owned, QueueHandle, Reason,
    UserWait, WaitList, Waiting,
};
use crate::order::trace::{self, Track};
use crate::{Device, Error, Result};

pub(crate) use reports::{Report, ReportCopy, launch_id};

/// More brief commands than this in a row may take long together.
const MOST_BRIEF: u64 = 64;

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
    pub(crate) queue: Arc<QueueHandle>,
    pub(crate) in_order: bool,
    /// Whether every command needs an event, because a later one's end says nothing about it.
    watches_all: bool,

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
        let watches_all = !in_order || hidden_failures::needs_every_event(queue.context());
        // An earlier wrapper of the same queue may have left it held back.
        let may_be_held = queue.context().may_wait_for_host();
        let timeline = Arc::new(Self {
            watches_all,
            queue: Arc::new(QueueHandle::new(queue, device, in_order)),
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
        crashes_at_exit::await_idle(&timeline.queue, &timeline, Self::is_draining);
        timeline
    }

    #[inline]
    pub(crate) fn raw(&self) -> cl_command_queue {
        self.queue.handle.raw()
    }

    #[inline]
    pub(crate) fn context(&self) -> &Arc<ContextHandle> {
        self.queue.context()
    }

    #[inline]
    pub(crate) fn stamp(self: &Arc<Self>, number: u64) -> Stamp {
        Stamp {
            timeline: self.clone(),
            number,
        }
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
        let mut log = lock_unless_forked(&self.log)?;
        let kind = waits.map(|waits| waits.kind);
        let holds_exit = kind.filter(|&kind| crashes_at_exit::must_await(self.context(), kind));
        let has_waits = waits.is_some_and(|waits| !waits.raw().is_empty());
        if has_waits {
            self.fence_locked(&mut log)?;
        }
        let at_once = || self.is_idle_locked(&log) && !self.exposed.load(Ordering::Relaxed);
        let tracking = match tracking {
            _ if has_waits || log.needs_events || holds_exit.is_some() => Tracking::Event,
            _ if log.waits_in_driver > 0 => Tracking::Event,
            Tracking::Brief if !at_once() || log.issued - self.ended() >= MOST_BRIEF => {
                Tracking::None
            }
            Tracking::EventUnlessBlocking if !at_once() => Tracking::Event,
            tracking => tracking,
        };
        // SAFETY: passed on from the caller.
        let event = unsafe { self.issue_locked(&mut log, call, waits, tracking, enqueue) }?;
        let number = log.issued;
        // Without a flush it may never start. The command is enqueued, so a refusal is no error.
        if let (Some(kind), Some(event)) = (holds_exit, &event)
            && self.flush_locked(&mut log, number).is_ok()
        {
            drop(log);
            crashes_at_exit::await_command(event, kind);
        }
        Ok((number, event))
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
        if tracking == Tracking::Event {
            self.read_report_locked(log)?;
        }
        // SAFETY: passed on from the caller.
        let event = unsafe { self.enqueue_locked(log, call, waits, tracking, enqueue) }?;
        if event.is_some() && log.sweeps.is_due(log.watched.len()) {
            self.forget_ended_locked(log);
            self.forget_overtakers(log);
            log.sweeps.note_done(log.watched.len());
        }
        Ok(event)
    }

    /// Makes the call and numbers its command, and does nothing else.
    ///
    /// # Safety
    ///
    /// As for [`Self::issue`].
    #[inline(always)]
    unsafe fn enqueue_locked(
        &self,
        log: &mut Log,
        call: &str,
        waits: Option<&WaitList>,
        tracking: Tracking,
        enqueue: impl FnOnce(Enqueue) -> cl_int,
    ) -> Result<Option<Arc<EventHandle>>> {
        let (wait_count, wait_list) = driver::list(waits.map_or(&[], WaitList::raw));
        let (mut event, blocking) = (null_mut(), tracking == Tracking::EventUnlessBlocking);
        let status = enqueue(Enqueue {
            api: self.queue.handle.api(),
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
            let _ = self.queue.finish();
            return Err(Error::returned_nothing(call));
        }
        let (first, number) = (log.last_watched + 1, log.issued);
        let origin = Origin::Command {
            queue: self.queue.clone(),
            number,
            has_wait_list: waits.is_some_and(|waits| !waits.raw().is_empty()),
        };
        let user_wait = self.find_user_wait(log, waits);
        // SAFETY: the caller gives up the reference.
        let event = unsafe { EventHandle::take(event, origin, user_wait) };
        log.watched.push_back(Watched {
            first,
            number,
            event: event.clone(),
            reading: None,
            has_ended: false,
            is_failure_logged: false,
        });
        log.last_watched = number;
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

    /// Enqueues a marker with an event, which also waits for `ahead`.
    fn mark(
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
            let marker = |at| self.queue.synchronise(at, false);
            let call = "clEnqueueMarker";
            self.issue_locked(log, call, Some(&waits), Tracking::Event, marker)
        }
    }

    /// Gives all work so far an event, before a command that may wait for long. A marker put
    /// after that command would make whoever needs the earlier work wait too, perhaps for ever.
    pub(crate) fn fence(&self) -> Result<()> {
        self.fence_locked(&mut *lock_unless_forked(&self.log)?)
    }

    /// Call when the last [`Queue`](crate::Queue) is dropped.
    pub(crate) fn retire(self: &Arc<Self>) -> Result<()> {
        refuse_fork()?;
        self.update_trace();
        let is_busy = self.last_running().is_some();
        // A trace still needs the commands that are running.
        let is_traced = is_busy && self.track.is_some();
        if !(is_traced || released_queues::must_outlive_commands(&self.queue, is_busy)) {
            // Stamps in memory keep this timeline. With an event on the last command, they can find
            // that it has ended, and be dropped.
            return self.fence().and_then(|()| self.queue.flush());
        }
        let (last, timeline) = (self.mark(&mut lock(&self.log), None)?, self.clone());
        let release = move || timeline.update_trace();
        last.map_or(Ok(()), |last| {
            released_queues::release_after(&self.queue, &last, release)
        })
    }

    fn fence_locked(&self, log: &mut Log) -> Result<()> {
        self.read_report_locked(log)?;
        if log.last_watched < log.issued && self.ended.load(Ordering::Relaxed) < log.issued {
            self.mark(log, None)?;
        }
        Ok(())
    }

    /// The latest command, unless all of claret's have ended or are about to.
    pub(crate) fn last_running(self: &Arc<Self>) -> Option<Stamp> {
        let log = lock(&self.log);
        (!self.is_idle_locked(&log)).then(|| self.stamp(log.issued))
    }

    fn is_idle_locked(&self, log: &Log) -> bool {
        log.issued <= log.brief.max(self.ended())
    }

    /// Call before anyone else gets the raw queue.
    pub(crate) fn expose(&self) {
        // A wait that holds the lock counts on there being no commands but claret's.
        let _log = lock_unless_forked(&self.log);
        self.exposed.store(true, Ordering::Relaxed);
    }

    /// Makes sure that command `number` has been sent to the device.
    pub(crate) fn flush(&self, number: u64) -> Result<()> {
        self.flush_locked(&mut *lock_unless_forked(&self.log)?, number)
    }

    fn flush_locked(&self, log: &mut Log, number: u64) -> Result<()> {
        if log.flushed < number {
            self.queue.flush()?;
            log.flushed = log.issued;
        }
        Ok(())
    }
}

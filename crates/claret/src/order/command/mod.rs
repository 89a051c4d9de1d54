//! The one path by which commands reach a queue.

mod claims;

use std::sync::Arc;

use claret_sys::cl_int;
use smallvec::SmallVec;

pub use self::claims::Access;
use self::claims::Claim;
pub(super) use self::claims::Role;
pub(crate) use self::claims::Use;
use super::{Enqueue, Stamp, Tracking};
use crate::exit::{Until, await_at_exit};
use crate::raw::{CommandKind, EventHandle, WaitList};
use crate::trace::{Note, Work};
use crate::{Error, ErrorKind, Event, Queue, Result};

/// Moving this many bytes takes so little time that no wait for it needs to sleep.
const LARGEST_BRIEF: usize = 1 << 20;

/// A command of one or more parts. It holds the locks of its roots, so drop it before waiting.
pub(crate) struct Command<'a> {
    queue: &'a Queue,
    claims: SmallVec<[Claim<'a>; 16]>,
    /// The claim being zeroed. The parts that do so are not the user's.
    zeroing: Option<usize>,
    started: bool,
    /// The first part has waited for all that the claims ask for, and the rest need only follow it.
    follows_first: bool,
    latest: u64,
    /// What the next part does.
    work: Work,
    kind: CommandKind,
    /// An event to wait for, besides those that the claims and the queue ask for.
    behind: Option<&'a Event>,
}

impl<'a> Command<'a> {
    /// A command that has claimed no memory yet.
    #[inline]
    pub(crate) fn new(queue: &'a Queue) -> Self {
        Self {
            queue,
            claims: SmallVec::new(),
            zeroing: None,
            started: false,
            follows_first: false,
            latest: 0,
            work: Work::Other,
            kind: CommandKind::Work,
            behind: None,
        }
    }

    /// The commands that a command buffer can hold are taken down before they get here.
    #[inline]
    fn refuse_capture(&self) -> Result<()> {
        match self.queue.is_capturing() {
            true => Err(crate::command_buffer::Capture::refusal()),
            false => Ok(()),
        }
    }

    pub(crate) fn queue(&self) -> &'a Queue {
        self.queue
    }

    /// Has the command wait until `event` has ended, even if that is known to fail.
    pub(super) fn put_behind(&mut self, event: Option<&'a Event>) {
        self.behind = event;
    }

    /// Says that the next part is no kernel, and moves at most `bytes`.
    #[inline]
    pub(crate) fn moving(&mut self, bytes: usize) {
        self.work = Work::Transfer(bytes);
    }

    /// Tells the trace, if there is one, what the next part does.
    #[inline]
    pub(crate) fn describe(&mut self, work: impl FnOnce() -> Work) {
        if self.queue.timeline().track.is_some() {
            self.work = work();
        }
    }

    /// The place of the latest part.
    pub(crate) fn stamp(&self) -> Stamp {
        Stamp {
            timeline: self.queue.timeline().clone(),
            number: self.latest,
        }
    }

    /// Enqueues one part, after all that it depends on, with no event unless one is needed.
    ///
    /// # Safety
    ///
    /// `enqueue` must pass its argument to the C function `call` and return that status. The
    /// part must use no memory of claret's beyond what was claimed.
    #[inline]
    pub(crate) unsafe fn enqueue(
        &mut self,
        call: &str,
        mut enqueue: impl FnMut(Enqueue) -> cl_int,
    ) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe {
            match self.follows_first {
                true => self.follow(call, &mut enqueue),
                false => self.submit(call, Tracking::None, &mut enqueue).map(drop),
            }
        }
    }

    /// # Safety
    ///
    /// As for [`Self::enqueue`].
    unsafe fn follow(
        &mut self,
        call: &str,
        enqueue: &mut dyn FnMut(Enqueue) -> cl_int,
    ) -> Result<()> {
        self.work = Work::Other;
        let (timeline, pool) = (self.queue.timeline(), self.queue.context().pool());
        // SAFETY: passed on from the caller.
        let issue = || unsafe { timeline.issue(call, None, Tracking::None, &mut *enqueue) };
        (self.latest, _) = pool
            .retry_when_full(issue)
            .inspect_err(|error| self.abandon(error))?;
        for Claim { state, writes, .. } in &mut self.claims {
            state.history.record(timeline, self.latest, *writes);
        }
        Ok(())
    }

    /// Enqueues one part and gives its event. After an error, that part is not running.
    ///
    /// # Safety
    ///
    /// As for [`Self::enqueue`].
    pub(crate) unsafe fn enqueue_with_event(
        &mut self,
        call: &str,
        mut enqueue: impl FnMut(Enqueue) -> cl_int,
    ) -> Result<Event> {
        // SAFETY: passed on from the caller.
        let handle = unsafe { self.submit(call, Tracking::Event, &mut enqueue) }?;
        let handle =
            handle.ok_or_else(|| Error::new(ErrorKind::Driver, format!("{call} made no event")))?;
        Ok(Event::of_command(handle, self.stamp()))
    }

    /// Enqueues one part that the process's exit must wait for.
    ///
    /// # Safety
    ///
    /// As for [`Self::enqueue`].
    pub(crate) unsafe fn enqueue_before_exit(
        &mut self,
        until: Until,
        call: &str,
        mut enqueue: impl FnMut(Enqueue) -> cl_int,
    ) -> Result<()> {
        // SAFETY: passed on from the caller.
        let event = unsafe { self.submit(call, Tracking::Event, &mut enqueue) }?;
        // Without a flush it may never start. The part is enqueued, so a refusal is no error.
        if let (Some(event), Ok(())) = (event, self.queue.timeline().flush(self.latest)) {
            await_at_exit(&event, until);
        }
        Ok(())
    }

    /// Enqueues a launch that the driver may have to compile, which the process's exit must wait
    /// for. `covers_later` is called if launches like it need no such care from now on.
    ///
    /// # Safety
    ///
    /// As for [`Self::enqueue`].
    pub(crate) unsafe fn enqueue_compiling(
        &mut self,
        call: &str,
        enqueue: impl FnMut(Enqueue) -> cl_int,
        covers_later: impl FnOnce(),
    ) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe { self.enqueue_before_exit(Until::Started, call, enqueue) }?;
        // A later launch could overtake one that waits for the host.
        if !self.queue.context().handle().may_be_stalled() {
            covers_later();
        }
        Ok(())
    }

    /// Runs a short transfer in a blocking call if it can start at once, or else gives its event.
    ///
    /// # Safety
    ///
    /// As for [`Self::enqueue`], and `enqueue` must pass `blocking` on.
    pub(crate) unsafe fn enqueue_or_run(
        &mut self,
        call: &str,
        mut enqueue: impl FnMut(Enqueue) -> cl_int,
    ) -> Result<Option<Event>> {
        let mut blocked = false;
        let mut enqueue = |at: Enqueue| {
            blocked = at.blocking != 0;
            enqueue(at)
        };
        // SAFETY: passed on from the caller.
        let handle = unsafe { self.submit(call, Tracking::EventUnlessBlocking, &mut enqueue) };
        // A blocking call can fail halfway.
        self.started |= blocked;
        let handle = handle.inspect_err(|error| self.abandon(error))?;
        Ok(handle.map(|handle| Event::of_command(handle, self.stamp())))
    }

    /// Enqueues a marker as one part.
    pub(crate) fn marker(&mut self) -> Result<Event> {
        let timeline = self.queue.timeline();
        timeline.catch_up()?;
        self.kind = CommandKind::Marker;
        // SAFETY: the closure passes its argument on, and a marker uses no memory.
        unsafe { self.enqueue_with_event("clEnqueueMarker", |at| timeline.synchronise(at, false)) }
    }

    /// Enqueues a barrier as one part.
    pub(crate) fn barrier(&mut self) -> Result<()> {
        let timeline = self.queue.timeline();
        timeline.catch_up()?;
        self.kind = CommandKind::Barrier;
        // SAFETY: the closure passes its argument on, and a barrier uses no memory.
        unsafe { self.enqueue("clEnqueueBarrier", |at| timeline.synchronise(at, true)) }
    }

    /// # Safety
    ///
    /// As for [`Self::enqueue`].
    unsafe fn submit(
        &mut self,
        call: &str,
        tracking: Tracking,
        enqueue: &mut dyn FnMut(Enqueue) -> cl_int,
    ) -> Result<Option<Arc<EventHandle>>> {
        self.refuse_capture()?;
        let queue = self.queue;
        let recorded = self.zeroing.is_none() && queue.is_recording();
        let work = std::mem::take(&mut self.work);
        let tracking = match (tracking, &work) {
            (Tracking::None, Work::Transfer(..=LARGEST_BRIEF)) => Tracking::Brief,
            _ => tracking,
        };
        let mut waits = WaitList::for_kind(std::mem::take(&mut self.kind));
        let note = self.note(call, &work);
        let issued = self.find_waits(&mut waits).and_then(|contended| {
            let tracking = if recorded || contended || note.is_some() {
                Tracking::Event
            } else {
                tracking
            };
            // SAFETY: passed on from the caller.
            let issue = || unsafe {
                queue
                    .timeline()
                    .issue(call, Some(&waits), tracking, &mut *enqueue)
            };
            // Drivers allocate at first use, so this is where a full device shows.
            queue.context().pool().retry_when_full(issue)
        });
        let (number, event) = issued.inspect_err(|error| self.abandon(error))?;
        self.latest = number;
        self.stamp_claims();
        self.follows_first = self.started && event.is_none() && queue.waits().is_empty();
        if let (Some(note), Some(track), Some(event)) = (note, &queue.timeline().track, &event) {
            track.add(event.clone(), note);
        }
        if recorded && let Some(event) = &event {
            queue.note_recorded(Event::of_command(event.clone(), self.stamp()));
        }
        Ok(event)
    }

    fn note(&self, call: &str, work: &Work) -> Option<Note> {
        self.queue.timeline().track.as_ref()?;
        let claims = self
            .zeroing
            .map_or(&self.claims[..], |index| &self.claims[index..=index]);
        let labels = claims
            .iter()
            .filter_map(|claim| claim.state.label.as_deref());
        Some(Note::new(call, work, self.zeroing.is_some(), labels))
    }
}

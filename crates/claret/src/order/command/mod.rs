//! The one path by which commands reach a queue.

mod claims;

use std::sync::Arc;

use claret_sys::cl_int;
use smallvec::SmallVec;

use self::claims::Claim;
use super::{Stamp, Tracking};
use crate::driver::{CommandKind, Enqueue, EventHandle, WaitList};
use crate::order::trace::{Note, Work};
use crate::order::{OrderedQueue, Role};
use crate::{Error, Event, Result};

/// Moving this many bytes takes so little time that no wait for it needs to sleep.
const LARGEST_BRIEF: usize = 1 << 20;

/// What the caller of [`Command::enqueue`] gets back: [`NoEvent`], [`Brief`], [`WithEvent`] or
/// [`MayBlock`].
pub(crate) trait Wanted {
    type Output;
    const TRACKING: Tracking;

    fn output(call: &str, event: impl FnOnce() -> Option<Event>) -> Result<Self::Output>;
}

/// Nothing, which is the cheapest.
pub(crate) struct NoEvent;

/// Nothing, for a launch that takes so little time that no wait for it needs to sleep.
pub(crate) struct Brief;

/// The part's event.
pub(crate) struct WithEvent;

/// For a brief transfer or a map whose caller will wait. If it can start at once it runs in a
/// blocking call, which is faster than an event. Otherwise the caller gets its event.
pub(crate) struct MayBlock;

impl Wanted for NoEvent {
    type Output = ();
    const TRACKING: Tracking = Tracking::None;

    fn output(_: &str, _: impl FnOnce() -> Option<Event>) -> Result<()> {
        Ok(())
    }
}

impl Wanted for Brief {
    type Output = ();
    const TRACKING: Tracking = Tracking::Brief;

    fn output(_: &str, _: impl FnOnce() -> Option<Event>) -> Result<()> {
        Ok(())
    }
}

impl Wanted for WithEvent {
    type Output = Event;
    const TRACKING: Tracking = Tracking::Event;

    fn output(call: &str, event: impl FnOnce() -> Option<Event>) -> Result<Event> {
        event().ok_or_else(|| Error::returned_nothing(call))
    }
}

impl Wanted for MayBlock {
    type Output = Option<Event>;
    const TRACKING: Tracking = Tracking::EventUnlessBlocking;

    fn output(_: &str, event: impl FnOnce() -> Option<Event>) -> Result<Option<Event>> {
        Ok(event())
    }
}

/// A command of one or more parts, each of which is one `clEnqueue*` call. It holds the locks of the
/// memory that it has claimed, so drop it before waiting.
pub(crate) struct Command<'a, Q> {
    queue: &'a Q,
    role: Role,
    claims: SmallVec<[Claim<'a>; 16]>,
    /// The claim being zeroed. The parts that do so are not the user's.
    zeroing: Option<usize>,
    /// Whether some part may have written to the memory.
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

impl<'a, Q: OrderedQueue> Command<'a, Q> {
    /// A command that has claimed no memory yet.
    #[inline]
    pub(crate) fn new(queue: &'a Q) -> Self {
        Self {
            queue,
            role: Role::Other,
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

    pub(crate) fn queue(&self) -> &'a Q {
        self.queue
    }

    /// Has the command wait until `event` has ended, even if that is known to fail.
    pub(crate) fn put_behind(&mut self, event: Option<&'a Event>) {
        self.behind = event;
    }

    /// Says that the next part is no kernel, and moves at most `bytes`.
    #[inline]
    pub(crate) fn moving(&mut self, bytes: usize) {
        self.work = Work::Transfer(bytes);
    }

    /// Says what the next part is, if it is not plain work.
    #[inline]
    pub(crate) fn set_kind(&mut self, kind: CommandKind) {
        self.kind = kind;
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
        self.queue.timeline().stamp(self.latest)
    }

    /// Enqueues one part, after all that it depends on. After an error, that part is not running.
    ///
    /// # Safety
    ///
    /// `enqueue` must pass its argument to the C function `call`, as
    /// [`cl_enqueue`](crate::driver::cl_enqueue) does, and return that status. With [`MayBlock`],
    /// that includes `blocking`. The part must use no memory of claret's beyond what was claimed.
    #[inline]
    pub(crate) unsafe fn enqueue<W: Wanted>(
        &mut self,
        _: W,
        call: &str,
        mut enqueue: impl FnMut(Enqueue) -> cl_int,
    ) -> Result<W::Output> {
        let follows =
            self.follows_first && W::TRACKING == Tracking::None && self.kind == CommandKind::Work;
        // SAFETY: passed on from the caller.
        let event = unsafe {
            match follows {
                true => self.follow(call, &mut enqueue).map(|()| None),
                false => self.submit(call, W::TRACKING, &mut enqueue),
            }
        };
        let event = event.inspect_err(|error| self.abandon(error))?;
        W::output(call, || Some(Event::of_command(event?, self.stamp())))
    }

    /// Enqueues a later part of a command on an in-order queue, which has nothing more to wait for.
    ///
    /// # Safety
    ///
    /// As for [`Self::enqueue`].
    unsafe fn follow(
        &mut self,
        call: &str,
        enqueue: &mut dyn FnMut(Enqueue) -> cl_int,
    ) -> Result<()> {
        self.work = Work::Other;
        let timeline = self.queue.timeline();
        // SAFETY: passed on from the caller.
        let issue = || unsafe { timeline.issue(call, None, Tracking::None, &mut *enqueue) };
        (self.latest, _) = self.queue.retry_when_full(issue)?;
        for Claim { state, writes, .. } in &mut self.claims {
            state.history.record(timeline, self.latest, *writes);
        }
        Ok(())
    }

    /// Enqueues a marker as one part.
    pub(crate) fn marker(&mut self) -> Result<Event> {
        let timeline = self.queue.timeline();
        timeline.catch_up()?;
        self.kind = CommandKind::Marker;
        // SAFETY: the closure passes its argument on, and a marker uses no memory.
        unsafe {
            self.enqueue(WithEvent, "clEnqueueMarker", |at| {
                timeline.queue.synchronise(at, false)
            })
        }
    }

    /// Enqueues a barrier as one part.
    pub(crate) fn barrier(&mut self) -> Result<()> {
        let timeline = self.queue.timeline();
        timeline.catch_up()?;
        self.kind = CommandKind::Barrier;
        // SAFETY: the closure passes its argument on, and a barrier uses no memory.
        unsafe {
            self.enqueue(NoEvent, "clEnqueueBarrier", |at| {
                timeline.queue.synchronise(at, true)
            })
        }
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
        let queue = self.queue;
        queue.check_runs_commands()?;
        let recorded = self.zeroing.is_none() && queue.is_recording();
        let work = std::mem::take(&mut self.work);
        let mut waits = WaitList::for_kind(std::mem::take(&mut self.kind));
        let note = self.note(call, &work);
        let contended = self.find_waits(&mut waits)?;
        let tracking = match (tracking, &work) {
            _ if recorded || contended || note.is_some() => Tracking::Event,
            (Tracking::None, Work::Transfer(..=LARGEST_BRIEF)) => Tracking::Brief,
            _ => tracking,
        };
        let mut enqueue = |at: Enqueue| {
            // A blocking call can fail halfway.
            self.started |= at.blocking != 0;
            enqueue(at)
        };
        // SAFETY: passed on from the caller.
        let issue =
            || unsafe { (queue.timeline()).issue(call, Some(&waits), tracking, &mut enqueue) };
        // Drivers allocate at first use, so this is where a full device shows.
        let (number, event) = queue.retry_when_full(issue)?;
        self.latest = number;
        self.record_uses();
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

//! The one path by which commands reach a queue.

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, MutexGuard};

use claret_sys::{cl_event, cl_int};
use smallvec::SmallVec;

use super::lineage::poisoned;
use super::root::RootState;
use super::{Contents, Enqueue, Lineage, Root, Stamp, Tracking};
use crate::error::refuse_fork;
use crate::raw::EventHandle;
use crate::sync::lock;
use crate::trace::{Activity, Note, Span, Work};
use crate::{Error, ErrorKind, Event, Queue, Result};

/// Moving this many bytes takes so little time that no wait for it needs to sleep.
const LARGEST_BRIEF: usize = 1 << 20;

/// How a command uses some memory. claret orders commands by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// The command only reads.
    Read,
    /// The command may read and write.
    Write,
    /// The command writes every element before it reads it, so new memory is not zeroed first.
    Overwrite,
}

/// One use of a root by a command. `range` counts bytes.
#[derive(Clone)]
pub(crate) struct Use<'a> {
    pub(crate) root: &'a Root,
    pub(crate) range: Range<usize>,
    pub(crate) access: Access,
}

/// The events that one part waits for.
pub(crate) type WaitList = SmallVec<[Arc<EventHandle>; 4]>;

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
}

/// What a command has to do with the host's maps of its memory, or with another API's turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Other,
    Map,
    Unmap,
    Acquire,
}

struct Claim<'a> {
    state: MutexGuard<'a, RootState>,
    writes: bool,
    /// Nothing of the earlier contents is read or kept.
    replaces: bool,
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
        }
    }

    /// A command that has claimed `uses`.
    #[inline]
    pub(crate) fn begin(queue: &'a Queue, uses: &mut [Use<'a>]) -> Result<Self> {
        let mut command = Self::new(queue);
        command.claim(uses)?;
        Ok(command)
    }

    /// Locks the roots, refuses those that cannot be used, and zeroes those that need it.
    /// Call it once, with all of the command's uses.
    #[inline]
    pub(crate) fn claim(&mut self, uses: &mut [Use<'a>]) -> Result<()> {
        self.claim_as(Role::Other, uses)
    }

    pub(super) fn claim_as(&mut self, role: Role, uses: &mut [Use<'a>]) -> Result<()> {
        refuse_fork()?;
        self.refuse_capture()?;
        uses.sort_unstable_by_key(|used| std::ptr::from_ref(used.root));
        let timeline = self.queue.timeline();
        timeline.catch_up()?;
        for same_root in uses.chunk_by(|a, b| std::ptr::eq(a.root, b.root)) {
            let root = same_root[0].root;
            self.queue
                .context()
                .check_owns(root.context.handle(), "the memory")?;
            let overwritten = match same_root {
                [only] if only.access == Access::Overwrite => only.range.clone(),
                _ => 0..0,
            };
            let replaces = overwritten == (0..root.size());
            let mut state = lock(&root.state);
            state.tenure.admit(role)?;
            state.maps.admit(role, same_root)?;
            if let Some(write) = &state.history.write
                && !write.is_on(timeline)
            {
                // Asking brings a failure of that write to light.
                write.has_ended();
            }
            state.audit(timeline.context().failures.load(Ordering::Acquire));
            let contents = state.contents;
            let writes = same_root.iter().any(|used| used.access != Access::Read);
            self.claims.push(Claim {
                state,
                writes,
                replaces,
            });
            match contents {
                _ if replaces || role == Role::Unmap => {}
                Contents::Valid => {}
                Contents::Poisoned(status) => return Err(poisoned(status)),
                Contents::Unwritten => self.zero_around(root, overwritten)?,
            }
        }
        Ok(())
    }

    /// The commands that a command buffer can hold are taken down before they get here.
    #[inline]
    fn refuse_capture(&self) -> Result<()> {
        match self.queue.is_capturing() {
            true => Err(crate::command_buffer::Capture::refusal()),
            false => Ok(()),
        }
    }

    /// Zeroes the latest claim's root, apart from the range that the command will overwrite.
    fn zero_around(&mut self, root: &Root, overwritten: Range<usize>) -> Result<()> {
        let index = self.claims.len() - 1;
        self.zeroing = Some(index);
        // SAFETY: the root is claimed.
        let zeroed = unsafe { root.zero_around(self, &overwritten) };
        self.zeroing = None;
        if zeroed.is_ok() && overwritten.is_empty() {
            self.claims[index].state.contents = Contents::Valid;
        }
        zeroed
    }

    /// The states of the claimed roots.
    pub(super) fn states(&mut self) -> impl Iterator<Item = &mut RootState> {
        self.claims.iter_mut().map(|claim| &mut *claim.state)
    }

    /// Has the claimed roots zeroed at their next use, after a part that left them undefined.
    pub(crate) fn discard_contents(&mut self) {
        self.states()
            .for_each(|state| state.contents = Contents::Unwritten);
    }

    pub(crate) fn queue(&self) -> &'a Queue {
        self.queue
    }

    /// Like [`Self::begin`], but first sleeps until the command would start at once.
    pub(crate) fn begin_when_clear(queue: &'a Queue, used: Use<'a>) -> Result<Self> {
        let mut command = Self::begin(queue, &mut [used.clone()])?;
        let (timeline, mut waits) = (queue.timeline(), WaitList::new());
        command.find_waits(&mut waits)?;
        let ahead = timeline.last_slow().filter(|_| timeline.in_order);
        waits.extend(ahead.as_ref().map(Stamp::event).transpose()?.flatten());
        if waits.is_empty() {
            return Ok(command);
        }
        drop(command);
        let span = Span::new(Activity::Wait, "earlier commands", None);
        timeline.flush_all()?;
        for event in waits {
            // The second claim reports a failure, if it concerns this command.
            event.wait(timeline.waiting)?;
        }
        drop(span);
        timeline.reap();
        Self::begin(queue, &mut [used])
    }

    /// Counts the claimed ranges as written, for a write whose pieces are commands of their own.
    /// Whoever calls this poisons the roots if a piece fails.
    pub(crate) fn promise_writes(&mut self) {
        for Claim {
            state, replaces, ..
        } in self.claims.iter_mut().filter(|claim| claim.writes)
        {
            state.contents = Contents::Valid;
            if *replaces {
                state.lineage.clear();
            }
        }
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

    /// Where the claimed contents came from. Verify it before the host trusts what it read.
    pub(crate) fn lineage(&self) -> Lineage {
        let states = self.claims.iter().map(|claim| &claim.state);
        let mut lineage = Lineage::new(
            states
                .clone()
                .map(|state| state.lineage.cleared)
                .min()
                .unwrap_or(0),
        );
        states
            .flat_map(|state| state.sources())
            .for_each(|stamp| lineage.add(stamp));
        lineage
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
        let issue = || unsafe { timeline.issue(call, &[], Tracking::None, &mut *enqueue) };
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

    /// Enqueues one part that the driver will first compile on its own thread.
    ///
    /// # Safety
    ///
    /// As for [`Self::enqueue`].
    pub(crate) unsafe fn enqueue_compiling(
        &mut self,
        call: &str,
        mut enqueue: impl FnMut(Enqueue) -> cl_int,
    ) -> Result<()> {
        // SAFETY: passed on from the caller.
        let event = unsafe { self.submit(call, Tracking::Event, &mut enqueue) }?;
        // Without a flush it may never start. The part is enqueued, so a refusal is no error.
        if let (Some(event), Ok(())) = (event, self.queue.timeline().flush(self.latest)) {
            crate::exit::await_start_at_exit(&event);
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
        // SAFETY: the closure passes its argument on, and a marker uses no memory.
        unsafe { self.enqueue_with_event("clEnqueueMarker", |at| timeline.synchronise(at, false)) }
    }

    /// Enqueues a barrier as one part.
    pub(crate) fn barrier(&mut self) -> Result<()> {
        let timeline = self.queue.timeline();
        timeline.catch_up()?;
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
        let (mut waits, note) = (WaitList::new(), self.note(call, &work));
        let issued = self.find_waits(&mut waits).and_then(|contended| {
            let waits: SmallVec<[cl_event; 4]> = waits.iter().map(|event| event.raw()).collect();
            let tracking = if recorded || contended || note.is_some() {
                Tracking::Event
            } else {
                tracking
            };
            // SAFETY: passed on from the caller.
            let issue = || unsafe {
                queue
                    .timeline()
                    .issue(call, &waits, tracking, &mut *enqueue)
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

    /// Lists what the next part must wait for, and says whether any of its memory is contended.
    fn find_waits(&mut self, waits: &mut WaitList) -> Result<bool> {
        let timeline = self.queue.timeline();
        let (claims, zeroing) = match self.zeroing {
            Some(index) => (&mut self.claims[index..=index], true),
            None => (&mut self.claims[..], false),
        };
        let mut any_contended = false;
        for claim in claims {
            let RootState {
                history, contended, ..
            } = &mut *claim.state;
            for stamp in history.conflicts(claim.writes || zeroing) {
                if !(timeline.in_order && stamp.is_on(timeline))
                    && let Some(event) = stamp.event()?
                {
                    *contended = true;
                    waits.push(event);
                }
            }
            any_contended |= *contended;
        }
        if !zeroing {
            for event in self.queue.waits() {
                event.join_wait_list(self.queue, waits)?;
            }
        }
        Ok(any_contended)
    }

    fn stamp_claims(&mut self) {
        let timeline = self.queue.timeline();
        if let Some(index) = self.zeroing {
            let history = &mut self.claims[index].state.history;
            history.displace(timeline);
            return history.record_write(timeline, self.latest);
        }
        // Sources on this queue need no entry: the new write comes after them.
        let mut foreign = SmallVec::<[Stamp; 4]>::new();
        for Claim { state, .. } in self.claims.iter().filter(|claim| !claim.replaces) {
            for stamp in state.sources().filter(|stamp| !stamp.is_on(timeline)) {
                foreign.push(stamp.clone());
            }
        }
        for Claim {
            state,
            writes,
            replaces,
        } in &mut self.claims
        {
            if !*writes {
                state.history.record_read(timeline, self.latest);
                continue;
            }
            state.lineage.clear();
            foreign.iter().for_each(|stamp| state.lineage.add(stamp));
            state.history.displace(timeline);
            state.history.record_write(timeline, self.latest);
            state.contents = Contents::Valid;
            *replaces = false;
        }
        self.started = true;
    }

    /// A command that stops between its parts leaves what it writes half done.
    #[cold]
    fn abandon(&mut self, error: &Error) {
        if self.started {
            for claim in self.claims.iter_mut().filter(|claim| claim.writes) {
                claim.state.contents = Contents::poisoned_by(error);
            }
        }
    }
}

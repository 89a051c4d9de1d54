//! A command's hold on its memory: what it must wait for, and what it leaves behind.

use std::ops::Range;
use std::sync::MutexGuard;
use std::sync::atomic::Ordering;

use smallvec::SmallVec;

use super::Command;
use crate::error::refuse_fork;
use crate::order::lineage::poisoned;
use crate::order::root::RootState;
use crate::order::{Contents, Lineage, Root, Stamp};
use crate::raw::{Reason, WaitList};
use crate::sync::lock;
use crate::trace::{Activity, Span};
use crate::{Error, Queue, Result};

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

/// What a command has to do with the host's maps of its memory, or with another API's turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::order) enum Role {
    Other,
    Map,
    Unmap,
    Acquire,
}

pub(super) struct Claim<'a> {
    pub(super) state: MutexGuard<'a, RootState>,
    pub(super) writes: bool,
    /// Nothing of the earlier contents is read or kept.
    replaces: bool,
}

/// The bytes of a root that these uses of it write without reading.
#[inline]
fn overwritten(same_root: &[Use<'_>]) -> Range<usize> {
    match same_root {
        [only] if only.access == Access::Overwrite => only.range.clone(),
        _ => 0..0,
    }
}

impl<'a> Command<'a> {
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

    pub(in crate::order) fn claim_as(&mut self, role: Role, uses: &mut [Use<'a>]) -> Result<()> {
        refuse_fork()?;
        self.refuse_capture()?;
        uses.sort_unstable_by_key(|used| std::ptr::from_ref(used.root));
        let timeline = self.queue.timeline();
        timeline.catch_up()?;
        let by_root = || uses.chunk_by(|a, b| std::ptr::eq(a.root, b.root));
        for same_root in by_root() {
            let root = same_root[0].root;
            self.queue
                .context()
                .check_owns(root.context.handle(), "the memory")?;
            let state = lock(&root.state);
            state.tenure.admit(role)?;
            state.maps.admit(role, same_root)?;
            if let Some(write) = &state.history.write
                && !write.is_on(timeline)
            {
                // Asking brings a failure of that write to light.
                write.timeline.catch_up()?;
                write.has_ended();
            }
            self.claims.push(Claim {
                state,
                writes: same_root.iter().any(|used| used.access != Access::Read),
                replaces: overwritten(same_root) == (0..root.size()),
            });
        }
        // With a count each, an output could be cleared of a failure that its input had not heard of.
        let failures = timeline.context().failures.load(Ordering::Acquire);
        for (index, same_root) in by_root().enumerate() {
            let claim = &mut self.claims[index];
            claim.state.audit(failures);
            match claim.state.contents {
                _ if claim.replaces || role == Role::Unmap => {}
                Contents::Valid => {}
                Contents::Poisoned(status) => return Err(poisoned(status)),
                Contents::Unwritten => self.zero_around(index, same_root)?,
            }
        }
        Ok(())
    }

    /// Zeroes a claim's root, apart from the range that the command will overwrite.
    fn zero_around(&mut self, index: usize, same_root: &[Use<'_>]) -> Result<()> {
        let (root, overwritten) = (same_root[0].root, overwritten(same_root));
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
    pub(in crate::order) fn states(&mut self) -> impl Iterator<Item = &mut RootState> {
        self.claims.iter_mut().map(|claim| &mut *claim.state)
    }

    /// Has the claimed roots zeroed at their next use, after a part that left them undefined.
    pub(crate) fn discard_contents(&mut self) {
        self.states()
            .for_each(|state| state.contents = Contents::Unwritten);
    }

    /// Like [`Self::begin`], but first sleeps until the command would start at once.
    pub(crate) fn begin_when_clear(queue: &'a Queue, used: Use<'a>) -> Result<Self> {
        let mut command = Self::begin(queue, &mut [used.clone()])?;
        let (timeline, mut waits) = (queue.timeline(), WaitList::default());
        command.find_waits(&mut waits)?;
        let ahead = timeline.last_slow().filter(|_| timeline.in_order);
        if let Some(event) = ahead.as_ref().map(Stamp::event).transpose()?.flatten() {
            waits.push(event, Reason::Order);
        }
        if waits.raw().is_empty() {
            return Ok(command);
        }
        drop(command);
        let span = Span::new(Activity::Wait, "earlier commands", None);
        timeline.flush_all()?;
        for (event, _) in waits.iter() {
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

    /// Lists what the next part must wait for, and says whether any of its memory is contended.
    pub(super) fn find_waits(&mut self, waits: &mut WaitList) -> Result<bool> {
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
                    waits.push(event, Reason::Order);
                }
            }
            any_contended |= *contended;
        }
        if !zeroing {
            for event in self.queue.waits() {
                event.join_wait_list(self.queue, waits, Reason::Requested)?;
            }
            if let Some(event) = self.behind {
                event.join_wait_list(self.queue, waits, Reason::Order)?;
            }
        }
        Ok(any_contended)
    }

    pub(super) fn stamp_claims(&mut self) {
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
    pub(super) fn abandon(&mut self, error: &Error) {
        if self.started {
            for claim in self.claims.iter_mut().filter(|claim| claim.writes) {
                claim.state.contents = Contents::poisoned_by(error);
            }
        }
    }
}

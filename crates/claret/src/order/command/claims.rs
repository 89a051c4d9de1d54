//! A command's claims on its memory: the locks, what it must wait for, and what it records.

use std::ops::Range;
use std::sync::MutexGuard;

use smallvec::SmallVec;

use super::Command;
use crate::base::{lock, refuse_fork};
use crate::driver::{Reason, WaitList};
use crate::order::producers::poisoned;
use crate::order::trace::{Activity, Span};
use crate::order::usage::State;
use crate::order::{
    Contents, Map, OrderedMemory, OrderedQueue, Owner, Producers, Role, Stamp, Use,
};
use crate::{Access, Error, Result};

pub(super) struct Claim<'a> {
    pub(super) state: MutexGuard<'a, State>,
    pub(super) writes: bool,
    /// Nothing of the earlier contents is read or kept.
    replaces: bool,
}

/// The bytes of a root that these uses of it write without reading.
#[inline]
fn overwritten<M>(same_root: &[Use<'_, M>]) -> Range<usize> {
    match same_root {
        [only] if only.access == Access::Overwrite => only.range.clone(),
        _ => 0..0,
    }
}

impl<'a, Q: OrderedQueue> Command<'a, Q> {
    /// A command that has claimed `uses`.
    #[inline]
    pub(crate) fn begin(queue: &'a Q, uses: &mut [Use<'a, Q::Memory>]) -> Result<Self> {
        let mut command = Self::new(queue);
        command.claim(uses)?;
        Ok(command)
    }

    /// Locks the roots, refuses those that cannot be used, and zeroes those that need it.
    /// Call it once, with all of the command's uses.
    #[inline]
    pub(crate) fn claim(&mut self, uses: &mut [Use<'a, Q::Memory>]) -> Result<()> {
        self.claim_as(Role::Other, uses)
    }

    /// As [`Self::claim`], for a command that maps, unmaps or acquires.
    pub(crate) fn claim_as(&mut self, role: Role, uses: &mut [Use<'a, Q::Memory>]) -> Result<()> {
        refuse_fork()?;
        self.queue.check_runs_commands()?;
        self.role = role;
        uses.sort_unstable_by_key(|used| std::ptr::from_ref(used.root));
        let timeline = self.queue.timeline();
        timeline.catch_up()?;
        let by_root = || uses.chunk_by(|a, b| std::ptr::eq(a.root, b.root));
        for same_root in by_root() {
            let root = same_root[0].root;
            (timeline.context()).check_owns(root.context_handle(), "the memory")?;
            let state = lock(&root.usage().0);
            state.admit(role, same_root)?;
            if let Some(write) = &state.history.write
                && !write.is_on(timeline)
            {
                // Asking its queue logs the failure of that write, if it has failed.
                write.timeline.catch_up()?;
                write.has_ended();
            }
            self.claims.push(Claim {
                state,
                writes: same_root.iter().any(|used| used.access != Access::Read),
                replaces: overwritten(same_root) == (0..root.reachable_bytes()),
            });
        }
        // One count serves all claims. Otherwise an output could be cleared of a failure that had
        // not yet been applied to its input.
        let failures = timeline.context().failure_count();
        for (index, same_root) in by_root().enumerate() {
            let claim = &mut self.claims[index];
            claim.state.apply_failures(failures);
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
    fn zero_around(&mut self, index: usize, same_root: &[Use<'_, Q::Memory>]) -> Result<()> {
        let (root, overwritten) = (same_root[0].root, overwritten(same_root));
        self.zeroing = Some(index);
        // SAFETY: the root is claimed.
        let zeroed = unsafe { Q::zero(self, root, &overwritten) };
        self.zeroing = None;
        if zeroed.is_ok() && overwritten.is_empty() {
            self.claims[index].state.contents = Contents::Valid;
        }
        zeroed
    }

    /// The states of the claimed roots.
    fn states(&mut self) -> impl Iterator<Item = &mut State> {
        self.claims.iter_mut().map(|claim| &mut *claim.state)
    }

    /// Has the claimed roots zeroed at their next use, after a part that left them undefined.
    pub(crate) fn discard_contents(&mut self) {
        self.states()
            .for_each(|state| state.contents = Contents::Unwritten);
    }

    /// Call once the claimed memory has been acquired from another API, or released to it.
    pub(crate) fn set_owner(&mut self, owner: Owner) {
        self.states().for_each(|state| state.owner = owner);
    }

    pub(crate) fn note_mapped(&mut self, map: &Map) {
        self.states().for_each(|state| state.maps.add(map));
    }

    pub(crate) fn note_unmapped(&mut self, map: &Map) {
        self.states().for_each(|state| state.maps.remove(map));
    }

    pub(crate) fn has_poisoned_memory(&self) -> bool {
        (self.claims.iter()).any(|claim| matches!(claim.state.contents, Contents::Poisoned(_)))
    }

    /// Whether the contents are in place, and nothing that the command would wait for is running.
    pub(crate) fn is_known_ready(&self) -> bool {
        let is_ready = |Claim { state, writes, .. }: &Claim<'_>| {
            state.contents == Contents::Valid
                && state.history.all_conflicts(*writes, Stamp::is_known_ended)
        };
        self.queue.waits().is_empty() && self.claims.iter().all(is_ready)
    }

    /// Like [`Self::begin`], but first sleeps until the command would start at once.
    pub(crate) fn begin_when_clear(queue: &'a Q, used: Use<'a, Q::Memory>) -> Result<Self> {
        let mut command = Self::begin(queue, &mut [used.clone()])?;
        let (timeline, mut waits) = (queue.timeline(), WaitList::default());
        command.find_waits(&mut waits)?;
        let ahead = timeline.last_running().filter(|_| timeline.in_order);
        if let Some(event) = ahead.as_ref().map(Stamp::event).transpose()?.flatten() {
            waits.push(event, Reason::Order);
        }
        if waits.raw().is_empty() {
            return Ok(command);
        }
        drop(command);
        let span = Span::new(Activity::Wait, "earlier commands", None);
        timeline.queue.flush()?;
        for (event, _) in waits.iter() {
            // The second claim reports a failure, if it concerns this command.
            event.wait(timeline.waiting)?;
        }
        drop(span);
        timeline.forget_ended();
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
                state.producers.clear();
            }
        }
    }

    /// Where the claimed contents came from. Verify it before the host trusts what it read.
    pub(crate) fn producers(&self) -> Producers {
        let states = self.claims.iter().map(|claim| &claim.state);
        let mut producers = Producers::new(
            states
                .clone()
                .map(|state| state.producers.cleared)
                .min()
                .unwrap_or(0),
        );
        states
            .flat_map(|state| state.sources())
            .for_each(|stamp| producers.add(stamp));
        producers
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
            let State {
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
                event.join_wait_list(timeline, waits, Reason::Requested)?;
            }
            if let Some(event) = self.behind {
                event.join_wait_list(timeline, waits, Reason::Order)?;
            }
        }
        Ok(any_contended)
    }

    /// Records the latest part as a use of the claimed memory.
    pub(super) fn record_uses(&mut self) {
        let timeline = self.queue.timeline();
        if let Some(index) = self.zeroing {
            let history = &mut self.claims[index].state.history;
            history.displace(timeline);
            return history.record_write(timeline, self.latest);
        }
        // An unmap counts as a write, but leaves poisoned contents as they are.
        let unmapped = self.claims.iter().filter(|_| self.role == Role::Unmap);
        let poison = (unmapped.map(|claim| claim.state.contents))
            .find(|contents| matches!(contents, Contents::Poisoned(_)));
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
            state.producers.clear();
            foreign.iter().for_each(|stamp| state.producers.add(stamp));
            state.history.displace(timeline);
            state.history.record_write(timeline, self.latest);
            state.contents = poison.unwrap_or(Contents::Valid);
            *replaces = false;
        }
        self.started = true;
    }

    /// A command that stops between its parts leaves what it writes half done. If its caller goes
    /// on another way, the next part is recorded in full, which makes the contents valid again.
    #[cold]
    pub(super) fn abandon(&mut self, error: &Error) {
        self.follows_first = false;
        if self.started {
            for claim in self.claims.iter_mut().filter(|claim| claim.writes) {
                claim.state.contents = Contents::poisoned_by(error);
            }
        }
    }
}

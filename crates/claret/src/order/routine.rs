//! A short cut for the usual command: one whose memory is valid, and has nothing under way on any
//! other queue. It needs no wait list, zeroing or tracing of failures.

use std::sync::atomic::Ordering;
use std::sync::{Arc, MutexGuard};

use claret_sys::cl_int;

use super::root::RootState;
use super::tenure::Tenure;
use super::{Contents, Enqueue, Root, Stamp, Timeline, Tracking};
use crate::{Access, Event, Queue, Result};

/// Enqueues a command as [`Command`](super::Command) would, or does nothing and gives `None` if it
/// is not routine. The roots must be of the queue's context.
///
/// # Safety
///
/// As for [`Command::enqueue`](super::Command::enqueue), with `uses` as what is claimed.
#[inline]
pub(crate) unsafe fn enqueue_routine<'a>(
    queue: &Queue,
    mut uses: impl Iterator<Item = (&'a Root, Access)>,
    call: &str,
    mut enqueue: impl FnMut(Enqueue) -> cl_int,
) -> Option<Result<()>> {
    let timeline = queue.timeline();
    let tracking = if queue.is_recording() {
        Tracking::Event
    } else {
        Tracking::None
    };
    if !(queue.is_plain() && timeline.in_order && timeline.track.is_none()) {
        return None;
    }
    timeline.catch_up().ok()?;
    // SAFETY: passed on from the caller.
    let mut issue = || unsafe { timeline.issue(call, None, tracking, &mut enqueue) };
    let mut issue = || {
        let (number, event) = queue.context().pool().retry_when_full(&mut issue)?;
        if let Some(event) = event {
            queue.note_recorded(Event::of_command(
                event,
                Stamp {
                    timeline: timeline.clone(),
                    number,
                },
            ));
        }
        Ok(number)
    };
    Some(claim_each(timeline, &mut uses, &mut issue)?.map(drop))
}

/// Holds each root's lock in a frame of its own while `issue` runs, then stamps it. It never waits
/// for a lock, so the order does not matter, and a root that comes twice is not routine.
fn claim_each<'a>(
    timeline: &Arc<Timeline>,
    uses: &mut impl Iterator<Item = (&'a Root, Access)>,
    issue: &mut impl FnMut() -> Result<u64>,
) -> Option<Result<u64>> {
    let Some((root, access)) = uses.next() else {
        return Some(issue());
    };
    let writes = access != Access::Read;
    let mut state = claim(root, timeline, writes)?;
    let issued = claim_each(timeline, uses, issue)?;
    if let Ok(number) = issued {
        state.history.record(timeline, number, writes);
    }
    Some(issued)
}

#[inline]
fn claim<'a>(
    root: &'a Root,
    timeline: &Arc<Timeline>,
    writes: bool,
) -> Option<MutexGuard<'a, RootState>> {
    let state = root.state.try_lock().ok()?;
    // Every field is named, so that a new reason to refuse a command cannot be missed here.
    let RootState {
        contents,
        history,
        lineage,
        contended,
        maps,
        tenure,
        label: _,
    } = &*state;
    let is_behind_us = |stamp: &Stamp| stamp.is_on(timeline) || stamp.is_known_ended();
    // A failure is counted before its command is known to have ended, so that is read last.
    let is_routine = *contents == Contents::Valid
        && *tenure == Tenure::Ours
        && !contended
        && maps.is_empty()
        && history.all_conflicts(writes, is_behind_us)
        && lineage.stamps().iter().all(Stamp::is_known_ended)
        && lineage.cleared == timeline.context().failures.load(Ordering::Acquire);
    is_routine.then_some(state)
}

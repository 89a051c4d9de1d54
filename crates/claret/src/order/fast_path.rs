//! A short cut for the usual command, whose memory is valid and has nothing under way on any other
//! queue. For it, most steps of a [`Command`](super::Command) would do nothing.

use std::sync::Arc;

use claret_sys::cl_int;

use super::usage::State;
use crate::driver::Enqueue;
use crate::order::{Contents, OrderedQueue, Stamp, Timeline, Tracking, Usage};
use crate::{Access, Event, Result};

/// Enqueues a command as [`Command`](super::Command) would, or does nothing and gives `None` if it
/// is not that simple. The memory must be of the queue's context.
///
/// # Safety
///
/// As for [`Command::enqueue`](super::Command::enqueue), with `uses` as what is claimed.
#[inline]
pub(crate) unsafe fn try_fast_path<'a>(
    queue: &impl OrderedQueue,
    mut uses: impl Iterator<Item = (&'a Usage, Access)>,
    is_brief: bool,
    call: &str,
    mut enqueue: impl FnMut(Enqueue) -> cl_int,
) -> Option<Result<()>> {
    let timeline = queue.timeline();
    if !(queue.waits().is_empty() && timeline.in_order && timeline.track.is_none()) {
        return None;
    }
    queue.check_runs_commands().ok()?;
    timeline.catch_up().ok()?;
    let tracking = match queue.is_recording() {
        true => Tracking::Event,
        false if is_brief => Tracking::Brief,
        false => Tracking::None,
    };
    let mut issue = || {
        // SAFETY: passed on from the caller.
        let issue = || unsafe { timeline.issue(call, None, tracking, &mut enqueue) };
        let (number, event) = queue.retry_when_full(issue)?;
        if let Some(event) = event {
            queue.note_recorded(Event::of_command(event, timeline.stamp(number)));
        }
        Ok(number)
    };
    Some(claim_each(timeline, &mut uses, &mut issue)?.map(drop))
}

/// Holds each lock in a stack frame of its own while `issue` runs, and then records the command. It
/// never waits for a lock, so their order does not matter, and memory that comes twice gives `None`.
fn claim_each<'a>(
    timeline: &Arc<Timeline>,
    uses: &mut impl Iterator<Item = (&'a Usage, Access)>,
    issue: &mut dyn FnMut() -> Result<u64>,
) -> Option<Result<u64>> {
    let Some((usage, access)) = uses.next() else {
        return Some(issue());
    };
    let writes = access != Access::Read;
    let mut state = (usage.0.try_lock().ok()).filter(|state| is_simple(state, timeline, writes))?;
    let issued = claim_each(timeline, uses, issue)?;
    if let Ok(number) = issued {
        state.history.record(timeline, number, writes);
    }
    Some(issued)
}

/// Whether a command needs no refusal, zeroing, wait list, event or search for failures.
#[inline]
fn is_simple(state: &State, timeline: &Arc<Timeline>, writes: bool) -> bool {
    // Every field is named, so that whoever adds one must decide whether it matters here.
    let State {
        contents,
        history,
        producers,
        contended,
        maps: _,
        owner: _,
        label: _,
    } = state;
    let is_ahead = |stamp: &Stamp| stamp.is_on(timeline) || stamp.is_known_ended();
    // A failure is counted before its command is known to have ended, so that is read last.
    state.is_unrestricted()
        && *contents == Contents::Valid
        && !contended
        && history.all_conflicts(writes, is_ahead)
        && producers.stamps().iter().all(Stamp::is_known_ended)
        && producers.cleared == timeline.context().failure_count()
}

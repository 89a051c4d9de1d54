//! One thread that notices when events end, for futures, callbacks and memory kept for commands.
//!
//! It polls, less often the longer a command takes. Where a driver's callbacks are cheap, they
//! report the end sooner, and polling only covers callbacks that never come.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ops::Bound;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use claret_sys::{self as sys, cl_event, cl_int};

use super::EventHandle;
use super::event::nap_after;
use crate::Result;
use crate::base::{JOBS, StaticMap, Wakeup, Workers, lock, refuse_fork, run_contained, static_map};
use crate::driver::bugs::spinning_callbacks;

/// How often events that have a callback are polled anyway.
const CALLBACK_CHECK: Duration = Duration::from_millis(100);
/// Polling takes at most this fraction of the thread's time, however many events there are.
const POLLING_SHARE: u32 = 20;
/// After this many failed queries in a row, an event's end is taken to be unknowable.
const MOST_ERRORS: u8 = 5;
/// Windows rounds a timed wait on a `Condvar` up to its scheduler's tick, but does not round a sleep.
const SHORTEST_TIMED_WAIT: Duration = Duration::from_millis(if cfg!(windows) { 16 } else { 0 });
/// Nothing interrupts a sleep, so the thread can notice a callback this much later.
const LONGEST_SLEEP: Duration = Duration::from_micros(500);

static THREAD: Workers = Workers::new("claret-watcher", 1);
static STATE: Mutex<State> = Mutex::new(State {
    entries: BTreeMap::new(),
    keys: static_map(),
    called_back: Vec::new(),
    next_id: 0,
    next_poll: None,
    running: false,
});
static CHANGED: Wakeup = Wakeup::new();

/// Takes the final status, or `None` if the driver cannot tell it.
type Notice = Box<dyn FnOnce(Option<cl_int>) + Send>;

/// The events of an in-order queue end in the order of their numbers, so only its first needs
/// polling. Any other event counts as a queue of its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    queue: usize,
    number: u64,
    id: usize,
}

struct Entry {
    event: Arc<EventHandle>,
    notice: Notice,
    has_callback: bool,
    /// When it was first seen at the head of its queue.
    first_polled: Option<Instant>,
    errors: u8,
}

struct State {
    entries: BTreeMap<Key, Entry>,
    keys: StaticMap<usize, Key>,
    called_back: Vec<(usize, cl_int)>,
    next_id: usize,
    next_poll: Option<Instant>,
    running: bool,
}

/// Runs `notice` on the watcher's thread when `event` has ended. It must be brief.
pub(super) fn watch(event: &Arc<EventHandle>, notice: Notice) -> Result<()> {
    refuse_fork()?;
    crate::base::process::unload::stay_loaded();
    let mut state = lock(&STATE);
    if !state.running {
        THREAD.start()?.run(work);
        state.running = true;
    }
    let id = state.next_id;
    state.next_id = id.wrapping_add(1);
    let (queue, number) = event.place();
    let (key, has_callback) = (
        Key { queue, number, id },
        spinning_callbacks::are_cheap(event.context()),
    );
    state.keys.insert(id, key);
    state.entries.insert(
        key,
        Entry {
            event: event.clone(),
            notice,
            has_callback,
            first_polled: None,
            errors: 0,
        },
    );
    let due = Instant::now()
        + if has_callback {
            CALLBACK_CHECK
        } else {
            Duration::ZERO
        };
    let is_first = state
        .entries
        .range(..key)
        .next_back()
        .is_none_or(|(before, _)| before.queue != queue);
    if is_first && state.next_poll.is_none_or(|next| due < next) {
        state.next_poll = Some(due);
        CHANGED.notify_one();
    }
    drop(state);
    if has_callback {
        // SAFETY: `called_back` only signals, and reads nothing through its pointer.
        let _ = unsafe {
            event.set_callback(
                sys::CL_COMPLETE,
                called_back,
                std::ptr::without_provenance_mut(id),
            )
        };
    }
    Ok(())
}

unsafe extern "system" fn called_back(_: cl_event, status: cl_int, id: *mut c_void) {
    lock(&STATE).called_back.push((id.addr(), status));
    CHANGED.notify_one();
}

fn work() {
    let mut state = lock(&STATE);
    loop {
        let (called_back, now) = (std::mem::take(&mut state.called_back), Instant::now());
        let is_due = state.next_poll.take_if(|next| *next <= now).is_some();
        if called_back.is_empty() && !is_due {
            let nap = state.next_poll.map_or(Duration::MAX, |next| next - now);
            if nap < SHORTEST_TIMED_WAIT {
                drop(state);
                std::thread::sleep(nap.min(LONGEST_SLEEP));
                state = lock(&STATE);
                continue;
            }
            state = CHANGED.wait(&STATE, state, nap).0;
            continue;
        }
        // The driver is never called under the lock, which its callbacks take.
        drop(state);
        for (id, status) in called_back {
            // Some drivers call back with success for a command that failed.
            let event = lock(&STATE).event(id);
            if let Some(event) = event {
                let ended = event.ended().ok().flatten();
                let status = ended.unwrap_or_else(|| event.final_status(status));
                drop(event);
                finish(id, Some(status));
            }
        }
        let next_poll = is_due.then(poll_queues).flatten();
        state = lock(&STATE);
        state.next_poll = state.next_poll.into_iter().chain(next_poll).min();
    }
}

impl State {
    fn event(&self, id: usize) -> Option<Arc<EventHandle>> {
        Some(self.entries.get(self.keys.get(&id)?)?.event.clone())
    }
}

/// Finishes the leading events of each queue that have ended, and says when to look again.
fn poll_queues() -> Option<Instant> {
    let (mut nap, mut spent, mut after) = (None::<Duration>, Duration::ZERO, Bound::Unbounded);
    loop {
        let now = Instant::now();
        let head = lock(&STATE)
            .entries
            .range((after, Bound::Unbounded))
            .next()
            .map(|(key, entry)| (*key, entry.event.clone()));
        let Some((key, event)) = head else {
            return nap.map(|nap| now + nap.max(spent * POLLING_SHARE).min(Duration::from_secs(1)));
        };
        let ended = event.ended();

        drop(event);
        let mut state = lock(&STATE);
        let entry = state.entries.get_mut(&key)?;

        entry.errors = if ended.is_ok() { 0 } else { entry.errors + 1 };
        if matches!(ended, Ok(Some(_))) || entry.errors == MOST_ERRORS {
            drop(state);
            finish(key.id, ended.ok().flatten());
            continue;
        }
        let waited = now - *entry.first_polled.get_or_insert(now);
        let wanted = if entry.has_callback {
            CALLBACK_CHECK
        } else {
            nap_after(waited)
        };
        nap = Some(nap.map_or(wanted, |nap| nap.min(wanted)));
        after = Bound::Excluded(Key {
            number: u64::MAX,
            id: usize::MAX,
            ..key
        });
        spent += now.elapsed();
    }
}

fn finish(id: usize, status: Option<cl_int>) {
    let mut state = lock(&STATE);
    let entry = state
        .keys
        .remove(&id)
        .and_then(|key| state.entries.remove(&key));
    drop(state);
    if let Some(Entry { event, notice, .. }) = entry {
        // Releasing a queue can wait for all its commands, which would hold up other events here.
        if let Some(event) = Arc::into_inner(event).filter(EventHandle::is_last_to_hold_queue)
            && let Ok(workers) = JOBS.start()
        {
            workers.run(move || drop(event));
        }
        run_contained(|| notice(status));
    }
}

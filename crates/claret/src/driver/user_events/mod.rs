//! Which commands wait for user events, and what claret does with that knowledge.
//!
//! **Failure.** Drivers crash, hang or lose the order of commands when a user event fails. So the
//! driver is always told that the event is complete, and claret reports the waiting commands as
//! failed.
//!
//! **Releases.** OpenCL makes it undefined to release an object while a command waits for an unset
//! user event. So the release of an object that such a command may be using is put off.

mod graph;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use claret_sys::{cl_command_queue, cl_int};

use self::graph::Graph;
use super::{CommandKind, Reason, WaitList};
use crate::base::process::exit::unless_exiting;
use crate::base::{is_forked, lock};

pub(crate) use self::graph::UserWait;

/// The time at which an object was made, counted in commands that user events have held back. The
/// commands before that time cannot be using the object.
#[derive(Clone, Copy)]
pub(crate) struct MadeAt(u64);

/// The user events of one context.
#[derive(Default)]
pub(crate) struct UserEvents {
    /// Keeps releases in the order of their drops. It is locked before the state.
    releasing: Mutex<()>,
    state: Mutex<State>,
    /// Whether the state has a held queue. It is written under the state's lock.
    has_held_queues: AtomicBool,
    held_commands: AtomicU64,
}

#[derive(Default)]
struct State {
    graph: Graph,
    /// By the address of the queue, which is not released while it is in here.
    held_queues: HashMap<usize, HeldQueue>,
}

/// A queue with a command that waits for an unset user event.
struct HeldQueue {
    /// What its commands wait for, taken together.
    all: Arc<UserWait>,
    /// What every later command must also wait for.
    barrier: Option<Arc<UserWait>>,
    /// The number of its latest held command, among those of the context.
    latest: u64,
}

impl UserEvents {
    /// Notes a new, unset user event, and gives the wait for it.
    pub(crate) fn add_event(&self) -> Arc<UserWait> {
        lock(&self.state).graph.add_event()
    }

    /// Fails the event of `wait` and the commands behind it. Call it before the driver starts them.
    pub(crate) fn fail(&self, wait: &Arc<UserWait>, status: cl_int) {
        lock(&self.state).graph.fail(wait, status);
    }

    /// Call after the driver has set the event of `wait`.
    pub(crate) fn note_set(&self, wait: &UserWait) {
        let _releasing = lock(&self.releasing);
        let mut state = lock(&self.state);
        let State { graph, held_queues } = &mut *state;
        let releases = graph.set(wait);
        held_queues.retain(|_, queue| graph.is_waiting(&queue.all));
        (self.has_held_queues).store(!held_queues.is_empty(), Ordering::Release);
        drop(state);
        releases.into_iter().for_each(unless_exiting);
    }

    /// Call after a command was enqueued, unless neither its queue nor its wait list can be held
    /// back. It gives the command's wait, and says whether the queue is now held back.
    pub(crate) fn add_command(
        &self,
        queue: cl_command_queue,
        in_order: bool,
        waits: &WaitList,
    ) -> (Option<Arc<UserWait>>, bool) {
        let is_barrier = in_order || waits.kind == CommandKind::Barrier;
        let synchronises = matches!(waits.kind, CommandKind::Marker | CommandKind::Barrier);
        let follows_all = in_order || (synchronises && waits.raw().is_empty());
        let listed = (waits.iter()).filter_map(|(event, why)| Some((event.user_wait()?, why)));

        let State { graph, held_queues } = &mut *lock(&self.state);
        let (all, barrier, latest) = match held_queues.remove(&queue.addr()) {
            Some(held) => (Some(held.all), held.barrier, held.latest),
            None => (None, None, 0),
        };
        let ahead = if follows_all { &all } else { &barrier };
        // The event was good when the list was made, but another thread may have failed it since.
        let failure = (listed.clone())
            .find_map(|(wait, why)| wait.failure().filter(|_| why == Reason::Requested));
        let own = graph.join(listed.map(|(wait, _)| wait).chain(ahead), failure);

        let all = match follows_all {
            true => own.clone(),
            false => graph.join(all.iter().chain(&own), None),
        };
        let Some(all) = all.filter(|all| graph.is_waiting(all)) else {
            return (own, false);
        };
        let held = HeldQueue {
            all,
            barrier: if is_barrier { own.clone() } else { barrier },
            latest: match &own {
                Some(own) if graph.is_waiting(own) => {
                    self.held_commands.fetch_add(1, Ordering::Relaxed)
                }
                _ => latest,
            },
        };
        held_queues.insert(queue.addr(), held);
        self.has_held_queues.store(true, Ordering::Release);
        (own, true)
    }

    /// Whether any command waits for an unset user event.
    pub(super) fn holds_commands(&self) -> bool {
        self.has_held_queues.load(Ordering::Acquire)
    }

    /// Whether an event that `wait` stands for is unset.
    pub(super) fn is_waiting(&self, wait: &UserWait) -> bool {
        lock(&self.state).graph.is_waiting(wait)
    }

    pub(crate) fn now(&self) -> MadeAt {
        MadeAt(self.held_commands.load(Ordering::Relaxed))
    }

    /// Runs `release` once no command that was enqueued in its object's life is held back.
    ///
    /// A parent is older than its children, so it is never released before them.
    pub(crate) fn release(&self, made_at: MadeAt, release: impl FnOnce() + Send + 'static) {
        if is_forked() {
            return;
        }
        let _releasing = lock(&self.releasing);
        if self.holds_commands() {
            let State { graph, held_queues } = &mut *lock(&self.state);
            let users = (held_queues.values()).filter(|queue| queue.latest >= made_at.0);
            if users.clone().next().is_some() {
                return graph.add_release(users.map(|queue| &queue.all), Box::new(release));
            }
        }
        unless_exiting(release);
    }
}

//! Threads of our own, for everything that must not run on a driver's thread.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::time::Duration;

use crate::base::{Wakeup, lock, refuse_fork};
use crate::{Error, Result};

/// Runs users' callbacks and destructors, and work that blocks on behalf of a future.
pub(crate) static JOBS: Workers = Workers::new("claret-worker", 64);

/// How long a spare thread stays without work.
const IDLE_LIMIT: Duration = Duration::from_secs(5);

/// Threads that start on demand, so that one blocked job does not hold up the others.
pub(crate) struct Workers {
    name: &'static str,
    most_threads: usize,
    state: Mutex<State>,
    has_jobs: Wakeup,
}

struct State {
    jobs: VecDeque<Box<dyn FnOnce() + Send>>,
    threads: usize,
    busy: usize,
}

/// Proof that a thread is there to take a job.
#[derive(Clone, Copy)]
pub(crate) struct Started(&'static Workers);

impl Started {
    /// Only signals, so a driver's thread may call it.
    pub(crate) fn run(self, job: impl FnOnce() + Send + 'static) {
        lock(&self.0.state).jobs.push_back(Box::new(job));
        self.0.has_jobs.notify_one();
    }
}

impl Workers {
    pub(crate) const fn new(name: &'static str, most_threads: usize) -> Self {
        Self {
            name,
            most_threads,
            state: Mutex::new(State {
                jobs: VecDeque::new(),
                threads: 0,
                busy: 0,
            }),
            has_jobs: Wakeup::new(),
        }
    }

    pub(crate) fn start(&'static self) -> Result<Started> {
        refuse_fork()?;
        crate::base::process::unload::stay_loaded();
        let mut state = lock(&self.state);
        if state.threads == 0 {
            self.spawn(&mut state)?;
        }
        Ok(Started(self))
    }

    fn spawn(&'static self, state: &mut State) -> Result<()> {
        std::thread::Builder::new()
            .name(self.name.into())
            .spawn(|| self.work())
            .map_err(|error| Error::from(error).because("cannot start a thread"))?;
        state.threads += 1;
        Ok(())
    }

    fn work(&'static self) {
        let mut state = lock(&self.state);
        loop {
            if let Some(job) = state.jobs.pop_front() {
                state.busy += 1;
                if state.busy == state.threads && state.threads < self.most_threads {
                    // Without a spare thread, later jobs only have to wait their turn.
                    let _ = self.spawn(&mut state);
                }
                drop(state);
                run_contained(job);
                state = lock(&self.state);
                state.busy -= 1;
                continue;
            }
            let (guard, timed_out) = self.has_jobs.wait(&self.state, state, IDLE_LIMIT);
            state = guard;
            if timed_out && state.jobs.is_empty() && state.threads > state.busy + 1 {
                state.threads -= 1;
                return;
            }
        }
    }
}

/// Runs `job` and stops its panic, which the panic hook has reported.
pub(crate) fn run_contained(job: impl FnOnce()) {
    if let Err(payload) = catch_unwind(AssertUnwindSafe(job)) {
        // The payload might panic again when it is dropped.
        std::mem::forget(catch_unwind(AssertUnwindSafe(|| drop(payload))));
    }
}

/// Runs `attempt` to dispose of `value`, which commands may be using. If the driver refuses to say
/// when they end, `attempt` gives the value back, and is run again shortly. If the refusals last,
/// it is leaked.
pub(crate) fn retry_or_leak<T: Send + 'static>(
    value: T,
    attempt: impl Fn(T) -> std::result::Result<(), T> + Send + 'static,
) {
    const MOST_RETRIES: u32 = 20;
    let Err(mut value) = attempt(value) else {
        return;
    };
    let Ok(jobs) = JOBS.start() else {
        return std::mem::forget(value);
    };
    jobs.run(move || {
        for _ in 0..MOST_RETRIES {
            std::thread::sleep(Duration::from_millis(10));
            match attempt(value) {
                Ok(()) => return,
                Err(refused) => value = refused,
            }
        }
        std::mem::forget(value);
    });
}

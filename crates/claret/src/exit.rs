//! Holds the end of the process back while a driver's compiler is in use on another thread, since
//! it crashes if its globals are destroyed under it. Intel's CPU runtime likewise crashes over
//! an unmap or a busy out-of-order queue.
//!
//! Exit handlers run latest first, and compilers add theirs at any time. Only the exiting thread's
//! thread-locals are dropped before all of them, so one of those adds our handler once more.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use claret_sys as sys;

use crate::order::Timeline;
use crate::raw::{ContextHandle, EventHandle, wine};
use crate::sync::lock;

/// Some devices take hours over a build, and a crash at exit is then the lesser harm.
const PATIENCE: Duration = Duration::from_secs(30);

/// For an exit on a thread that claret has never seen, the first hazards each add the
/// handler, which puts it ahead of what the ones before them added.
const MOST_EARLY_HANDLERS: usize = 32;

static HAZARDS: Mutex<Vec<Hazard>> = Mutex::new(Vec::new());
static STARTED: AtomicUsize = AtomicUsize::new(0);
static RELEASES: AtomicUsize = AtomicUsize::new(0);
static IS_EXITING: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    pub(crate) safe fn atexit(handler: extern "C" fn()) -> std::ffi::c_int;
}

/// How far a command must get before the process may end.
#[derive(Clone, Copy)]
pub(crate) enum Until {
    /// For a launch that the driver compiles on its own thread, just before it runs.
    Started,
    Ended,
}

/// Work on another thread that must not meet the process's exit.
#[derive(Clone)]
enum Hazard {
    Job(Weak<()>),
    /// A job that follows commands of this context, and never runs if those are stalled.
    JobAfterCommands(Weak<Arc<ContextHandle>>),
    Queue(Weak<Timeline>),
    Command(Weak<EventHandle>, Until),
}

impl Hazard {
    fn is_forgotten(&self) -> bool {
        match self {
            Self::Job(job) => job.strong_count() == 0,
            Self::Queue(queue) => queue.strong_count() == 0,
            Self::JobAfterCommands(job) => job.strong_count() == 0,
            Self::Command(event, _) => event.strong_count() == 0,
        }
    }

    fn is_under_way(&self) -> bool {
        match self {
            Self::Job(_) => !self.is_forgotten(),
            Self::Queue(queue) => queue.upgrade().is_some_and(|queue| queue.is_draining()),
            Self::JobAfterCommands(job) => job
                .upgrade()
                .is_some_and(|context| !context.may_be_stalled()),
            Self::Command(event, until) => {
                event.upgrade().is_some_and(|event| match event.status() {
                    Ok(sys::CL_QUEUED) => !event.may_be_stalled(),
                    Ok(sys::CL_RUNNING) => matches!(until, Until::Ended),
                    status => matches!(status, Ok(sys::CL_SUBMITTED)),
                })
            }
        }
    }

    fn start(self) {
        // Windows ends a driver's threads before it destroys the driver's globals. Wine does not.
        if !(cfg!(unix) || wine::is_in_use()) || is_alone() {
            return;
        }
        let _ = STARTER.try_with(|_| ());
        if STARTED.fetch_add(1, SeqCst) < MOST_EARLY_HANDLERS {
            atexit(hold_back);
        }
        let mut hazards = lock(&HAZARDS);
        if hazards.len() == hazards.capacity() {
            hazards.retain(|hazard| !hazard.is_forgotten());
            let kept = hazards.len();
            hazards.reserve(kept);
        }
        hazards.push(self);
    }
}

/// Has the process wait at its exit until what this returns has been dropped, unless commands of
/// `context` may then be waiting for the host.
pub(crate) fn hold_unless_stalled(context: &Arc<ContextHandle>) -> impl Send + use<> {
    let job = Arc::new(context.clone());
    Hazard::JobAfterCommands(Arc::downgrade(&job)).start();
    job
}

/// `build` as a job that the process waits for at its exit, until it has run or is dropped.
pub(crate) fn awaited_at_exit<T>(build: impl FnOnce() -> T) -> impl FnOnce() -> T {
    let job = Arc::new(());
    Hazard::Job(Arc::downgrade(&job)).start();
    move || {
        let _job = job;
        build()
    }
}

/// Has the process wait at its exit for the flushed command of `event`, while that event is kept.
pub(crate) fn await_at_exit(event: &Arc<EventHandle>, until: Until) {
    Hazard::Command(Arc::downgrade(event), until).start();
}

/// Has the process wait at its exit for the commands that an out-of-order `queue` then has.
pub(crate) fn drain_at_exit(queue: &Arc<Timeline>) {
    Hazard::Queue(Arc::downgrade(queue)).start();
}

/// Runs `release`, which may free a part of the compiler, unless the process is ending.
pub(crate) fn unless_exiting(release: impl FnOnce()) {
    RELEASES.fetch_add(1, SeqCst);
    if !IS_EXITING.load(SeqCst) {
        release();
    }
    RELEASES.fetch_sub(1, SeqCst);
}

/// Whether the other threads are gone, so that their work never ends and their locks stay taken.
#[cfg(not(windows))]
fn is_alone() -> bool {
    sys::is_forked()
}

/// `ExitProcess` ends the other threads before it runs any handler that is left.
#[cfg(windows)]
fn is_alone() -> bool {
    #[link(name = "ntdll")]
    unsafe extern "system" {
        safe fn RtlDllShutdownInProgress() -> u8;
    }
    RtlDllShutdownInProgress() != 0
}

extern "C" fn hold_back() {
    if is_alone() || IS_EXITING.load(SeqCst) {
        return;
    }
    let start = Instant::now();
    let wait_while = |is_due: fn() -> bool| {
        while is_due() && start.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(1));
        }
    };
    // A hazard may have a release to make.
    wait_while(has_hazard);
    IS_EXITING.store(true, SeqCst);
    wait_while(|| RELEASES.load(SeqCst) > 0);
}

fn has_hazard() -> bool {
    // The driver is never called under the lock.
    let hazards = lock(&HAZARDS).clone();
    hazards.iter().any(Hazard::is_under_way)
}

/// Adds the handler when its thread ends, which may be the start of the process's exit.
struct LastHandler(fn() -> bool);

impl Drop for LastHandler {
    fn drop(&mut self) {
        let Self(is_needed) = self;
        if !is_alone() && is_needed() {
            atexit(hold_back);
        }
    }
}

thread_local!(static STARTER: LastHandler = const { LastHandler(has_hazard) });

/// The main thread usually ends the process, and may never call claret itself.
#[cfg(target_os = "linux")]
#[used]
// SAFETY: the section holds functions that the loader calls once, and this one only notes a
// destructor.
#[unsafe(link_section = ".init_array")]
static WATCH_MAIN_THREAD: extern "C" fn() = {
    thread_local!(static MAIN: LastHandler = const { LastHandler(|| STARTED.load(SeqCst) > 0) });
    extern "C" fn watch() {
        let _ = MAIN.try_with(|_| ());
    }
    watch
};

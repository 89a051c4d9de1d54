//! Holds the end of the process back while a driver's compiler is in use on another thread, since
//! it crashes if its globals are destroyed under it.
//!
//! Exit handlers run latest first, and compilers add theirs at any time. Only the exiting thread's
//! thread-locals are dropped before all of them, so one of those adds our handler once more.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use claret_sys as sys;

use crate::raw::EventHandle;
use crate::sync::lock;

/// Some devices take hours over a build, and a crash at exit is then the lesser harm.
const PATIENCE: Duration = Duration::from_secs(30);

/// For an exit on a thread that claret has never seen, the first compilations each add the
/// handler, which puts it ahead of what the ones before them added.
const MOST_EARLY_HANDLERS: usize = 32;

static COMPILATIONS: Mutex<Vec<Compilation>> = Mutex::new(Vec::new());
static STARTED: AtomicUsize = AtomicUsize::new(0);
static RELEASES: AtomicUsize = AtomicUsize::new(0);
static IS_EXITING: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    pub(crate) safe fn atexit(handler: extern "C" fn()) -> std::ffi::c_int;
}

#[derive(Clone)]
enum Compilation {
    Build(Weak<()>),
    /// A launch that the driver compiles on its own thread, just before it runs.
    Launch {
        event: Weak<EventHandle>,
        /// It may be waiting for something that the host will now never do.
        may_stall: bool,
    },
}

impl Compilation {
    fn is_forgotten(&self) -> bool {
        match self {
            Self::Build(job) => job.strong_count() == 0,
            Self::Launch { event, .. } => event.strong_count() == 0,
        }
    }

    fn is_under_way(&self) -> bool {
        let Self::Launch { event, may_stall } = self else {
            return !self.is_forgotten();
        };
        event.upgrade().is_some_and(|event| match event.status() {
            Ok(sys::CL_QUEUED) => !(*may_stall && event.context().may_be_stalled()),
            status => matches!(status, Ok(sys::CL_SUBMITTED)),
        })
    }

    fn start(self) {
        // Windows ends other threads before it runs a library's handlers, so no wait would help.
        if !cfg!(unix) || sys::is_forked() {
            return;
        }
        let _ = STARTER.try_with(|_| ());
        if STARTED.fetch_add(1, SeqCst) < MOST_EARLY_HANDLERS {
            atexit(hold_back);
        }
        let mut compilations = lock(&COMPILATIONS);
        if compilations.len() == compilations.capacity() {
            compilations.retain(|compilation| !compilation.is_forgotten());
            let kept = compilations.len();
            compilations.reserve(kept);
        }
        compilations.push(self);
    }
}

/// `build` as a job that the process waits for at its exit, until it has run or is dropped.
pub(crate) fn awaited_at_exit<T>(build: impl FnOnce() -> T) -> impl FnOnce() -> T {
    let job = Arc::new(());
    Compilation::Build(Arc::downgrade(&job)).start();
    move || {
        let _job = job;
        build()
    }
}

/// Has the process wait at its exit until the flushed launch of `event` has begun to run.
pub(crate) fn await_start_at_exit(event: &Arc<EventHandle>) {
    let (may_stall, event) = (event.context().may_be_stalled(), Arc::downgrade(event));
    Compilation::Launch { event, may_stall }.start();
}

/// Runs `release`, which may free a part of the compiler, unless the process is ending.
pub(crate) fn unless_exiting(release: impl FnOnce()) {
    RELEASES.fetch_add(1, SeqCst);
    if !IS_EXITING.load(SeqCst) {
        release();
    }
    RELEASES.fetch_sub(1, SeqCst);
}

extern "C" fn hold_back() {
    if sys::is_forked() || IS_EXITING.swap(true, SeqCst) {
        return;
    }
    let start = Instant::now();
    while (RELEASES.load(SeqCst) > 0 || is_compiling()) && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn is_compiling() -> bool {
    // The driver is never called under the lock.
    let compilations = lock(&COMPILATIONS).clone();
    compilations.iter().any(Compilation::is_under_way)
}

/// Adds the handler when its thread ends, which may be the start of the process's exit.
struct LastHandler(fn() -> bool);

impl Drop for LastHandler {
    fn drop(&mut self) {
        let Self(is_needed) = self;
        if !sys::is_forked() && is_needed() {
            atexit(hold_back);
        }
    }
}

thread_local!(static STARTER: LastHandler = const { LastHandler(is_compiling) });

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

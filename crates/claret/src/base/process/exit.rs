//! Holds the end of the process back while a driver is doing something that exit would crash.
//!
//! Exit handlers run latest first, and compilers add theirs at any time. Only the exiting thread's
//! thread-locals are dropped before all of them, so one of those adds our handler once more.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use crate::base::process::wine;
use crate::base::{Sweeps, lock};

/// Some devices take hours over a build, and a crash at exit is then the lesser harm.
const PATIENCE: Duration = Duration::from_secs(30);

/// For an exit on a thread that claret has never seen, the first hazards each add the
/// handler, which puts it ahead of what the ones before them added.
const MOST_EARLY_HANDLERS: usize = 32;

static HAZARDS: Mutex<(Vec<Hazard>, Sweeps<4>)> = Mutex::new((Vec::new(), Sweeps::NEW));
static STARTED: AtomicUsize = AtomicUsize::new(0);
static RELEASES: AtomicUsize = AtomicUsize::new(0);
static IS_EXITING: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    pub(crate) safe fn atexit(handler: extern "C" fn()) -> std::ffi::c_int;
}

/// Work on another thread that must not meet the process's exit.
#[derive(Clone)]
struct Hazard {
    subject: Weak<dyn Send + Sync>,
    is_under_way: Arc<dyn Fn() -> bool + Send + Sync>,
}

/// Has the process wait at its exit for as long as `subject` lives and `is_under_way` says so.
pub(crate) fn hold_while<T: Send + Sync + 'static>(subject: &Arc<T>, is_under_way: fn(&T) -> bool) {
    // Windows ends a driver's threads before it destroys the driver's globals. Wine does not.
    if !(cfg!(unix) || wine::is_in_use()) || is_alone() {
        return;
    }
    let _ = STARTER.try_with(|_| ());
    if STARTED.fetch_add(1, SeqCst) < MOST_EARLY_HANDLERS {
        atexit(hold_back);
    }
    let subject = Arc::downgrade(subject);
    let hazard = Hazard {
        subject: subject.clone(),
        is_under_way: Arc::new(move || subject.upgrade().is_some_and(|it| is_under_way(&it))),
    };
    let (hazards, sweeps) = &mut *lock(&HAZARDS);
    sweeps.push(hazards, hazard, |hazard| hazard.subject.strong_count() > 0);
}

/// `build` as a job that the process waits for at its exit, until it has run or is dropped.
pub(crate) fn awaited_at_exit<T>(build: impl FnOnce() -> T) -> impl FnOnce() -> T {
    let job = Arc::new(());
    hold_while(&job, |()| true);
    move || {
        let _job = job;
        build()
    }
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
    crate::base::is_forked()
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
    let hazards = lock(&HAZARDS).0.clone();
    hazards.iter().any(|hazard| (hazard.is_under_way)())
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

//! Borrowing idle threads for the length of one call. Starting threads costs more than many
//! transfers take.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use crate::base::Workers;
use crate::base::workers::Started;

pub(crate) const MOST_HELPERS: usize = 11;

/// The last helpers are usually a few microseconds behind, which is less than being woken takes.
const POLL_TIME: Duration = Duration::from_micros(100);

static HELPERS: Workers = Workers::new("claret-staging", 2 * MOST_HELPERS);

type Work<'a> = &'a (dyn Fn() + Sync);

struct Job {
    work: RwLock<Option<Work<'static>>>,
    /// No more helpers are needed.
    is_over: AtomicBool,
}

/// Withdraws the work when dropped, once the helpers that began it have returned.
struct Offer(Arc<Job>);

impl Drop for Offer {
    fn drop(&mut self) {
        let (Job { work, is_over }, start) = (&*self.0, Instant::now());
        is_over.store(true, Ordering::Relaxed);
        while work.try_write().is_err() && start.elapsed() < POLL_TIME {
            std::thread::yield_now();
        }
        *work.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// Runs `lead` here and `help` on up to `count` other threads. Any or all of them may not come.
pub(crate) fn with_helpers<R>(count: usize, help: Work<'_>, lead: impl FnOnce() -> R) -> R {
    let Some(Ok(helpers)) = (count > 0).then(|| HELPERS.start()) else {
        return lead();
    };
    // SAFETY: helpers use the reference only under the lock, and `offer` takes it back before
    // this returns or unwinds.
    let help = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(help) };
    let offer = Offer(Arc::new(Job {
        work: RwLock::new(Some(help)),
        is_over: AtomicBool::new(false),
    }));
    recruit(helpers, &offer.0, count);
    lead()
}

/// Wakes two of `count` helpers, who wake the rest, so that no thread spends long on that.
fn recruit(helpers: Started, job: &Arc<Job>, count: usize) {
    for team in [count.div_ceil(2), count / 2]
        .into_iter()
        .filter(|&it| it > 0)
    {
        let job = job.clone();
        helpers.run(move || {
            if job.is_over.load(Ordering::Relaxed) {
                return;
            }
            recruit(helpers, &job, team - 1);
            if let Some(help) = *job.work.read().unwrap_or_else(PoisonError::into_inner) {
                help();
            }
        });
    }
}

//! Borrowing idle threads for the length of one call. Starting threads costs more than many
//! transfers take.

use std::sync::{Arc, PoisonError, RwLock};

use crate::base::Workers;

pub(crate) const MOST_HELPERS: usize = 11;

static HELPERS: Workers = Workers::new("claret-staging", 2 * MOST_HELPERS);

type Work<'a> = &'a (dyn Fn() + Sync);

/// Withdraws the work when dropped, once the helpers that began it have returned.
struct Offer(Arc<RwLock<Option<Work<'static>>>>);

impl Drop for Offer {
    fn drop(&mut self) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = None;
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
    let offer = Offer(Arc::new(RwLock::new(Some(help))));
    // Each helper wakes two more, so that the leader does not spend its time on that.
    fn recruit(
        helpers: crate::base::workers::Started,
        work: Arc<RwLock<Option<Work<'static>>>>,
        count: usize,
    ) {
        helpers.run(move || {
            if let Some(help) = *work.read().unwrap_or_else(PoisonError::into_inner) {
                for more in [(count - 1) / 2, count / 2]
                    .into_iter()
                    .filter(|&more| more > 0)
                {
                    recruit(helpers, work.clone(), more);
                }
                help();
            }
        });
    }
    recruit(helpers, offer.0.clone(), count);
    lead()
}

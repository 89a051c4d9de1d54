//! Frees what a pool has long kept unused, where that is the host's own memory.

use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use super::State;
use crate::base::lock;

/// This much stays for as long as the pool does.
pub(super) const ALWAYS_KEPT: usize = 64 << 20;

/// The rest is freed once it has been unused for one or two of these.
const PERIOD: Duration = Duration::from_secs(3);

/// Starts a thread that runs until the pool is small or gone, and says whether that worked.
#[cold]
pub(super) fn start_trimming(state: &Arc<Mutex<State>>, returns: u64) -> bool {
    let state = Arc::downgrade(state);
    crate::base::process::unload::stay_loaded();
    // This installs the exit handler, which `unless_exiting` below relies on.
    drop(crate::base::process::exit::awaited_at_exit(|| ()));
    std::thread::Builder::new()
        .name("claret-pool".into())
        .spawn(move || trim(&state, returns))
        .is_ok()
}

/// `stale` is the number of the latest block that had been returned a period ago.
fn trim(state: &Weak<Mutex<State>>, mut stale: u64) {
    let mut is_large = true;
    while std::mem::take(&mut is_large) {
        std::thread::sleep(PERIOD);
        crate::base::process::exit::unless_exiting(|| {
            let Some(state) = state.upgrade() else { return };
            let mut state = lock(&state);
            let evicted = state.evict_while(|stats, oldest| {
                stats.idle_bytes > ALWAYS_KEPT && oldest.returned <= stale
            });
            stale = state.returns;
            is_large = state.stats.idle_bytes > ALWAYS_KEPT;
            state.is_trimmed = is_large;
            drop((state, evicted));
        });
    }
}

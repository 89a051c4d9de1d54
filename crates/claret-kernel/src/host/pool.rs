//! The threads that help a caller of `on_host`.

use std::sync::{Mutex, PoisonError};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// A pool, and the process that it is in. The child of a `fork` has none of its parent's threads,
/// and so would wait for ever on rayon's global pool.
static POOL: Mutex<Option<(u32, &'static ThreadPool)>> = Mutex::new(None);

/// This process's pool, which the first call starts with this many threads, if it can.
pub(super) fn helpers(threads: usize) -> Option<&'static ThreadPool> {
    let lock = || POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    let if_ours =
        |entry: Option<_>| entry.and_then(|(owner, pool)| (owner == process).then_some(pool));
    if let Some(pool) = if_ours(*lock()) {
        return Some(pool);
    }
    // The threads never end, so a plugin must not be unloaded under them. This takes the loader's
    // lock, under which a constructor may call a kernel, so ours is not held.
    claret::sys::keep_loaded((&raw const POOL).cast());
    let mut entry = lock();
    if if_ours(*entry).is_none() {
        let builder = ThreadPoolBuilder::new().num_threads(threads);
        let pool = builder
            .thread_name(|_| "claret-kernel".into())
            .build()
            .ok()?;
        *entry = Some((process, Box::leak(Box::new(pool))));
    }
    if_ours(*entry)
}

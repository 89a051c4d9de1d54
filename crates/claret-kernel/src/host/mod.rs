//! Running a kernel's own Rust on the host's cores.

mod parts;
mod pool;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use claret::{Error, ErrorKind, Result};

pub use self::parts::Parts;
pub use crate::atomic::{append, atomic, unguarded};
use crate::launch::Grid;
pub use crate::picture::Pixels;
pub use crate::segments::check_offsets;
use crate::{Group, Item};

/// Work that has taken this long is worth waking other threads for.
const PATIENCE: Duration = Duration::from_micros(50);

pub fn group(grid: &Grid, at: Item) -> Group {
    Group::new(at, grid.group.unwrap_or(1))
}

/// Calls `body` once for each item or group of the grid.
pub fn run(grid: &Grid, body: impl Fn(Item) + Sync) -> Result<()> {
    share(grid, &|ids| run_batch(grid, ids, &body))
}

/// As a parameter, `body` is known not to change, so what it holds stays in registers and the loop
/// can be vectorised.
#[inline(never)]
fn run_batch(grid: &Grid, mut ids: Range<usize>, body: &impl Fn(Item)) {
    let [width, height, _] = grid.sizes;
    while !ids.is_empty() {
        let (row, first) = (ids.start / width, ids.start % width);
        let (y, z, count) = (row % height, row / height, ids.len().min(width - first));
        (0..count).for_each(|step| body(Item::new(ids.start + step, [first + step, y, z])));
        ids.start += count;
    }
}

fn share(grid: &Grid, work: &(dyn Fn(Range<usize>) + Sync)) -> Result<()> {
    static CORES: OnceLock<usize> = OnceLock::new();
    let cores = *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from));
    let (count, next, panic) = (grid.count(), AtomicUsize::new(0), OnceLock::new());
    let batch = count.div_ceil(32 * cores).max(1);
    // Says whether there may be more.
    let do_batch = || {
        let start = next.fetch_add(batch, Relaxed);
        if start >= count || panic.get().is_some() {
            return false;
        }
        if let Err(payload) =
            catch_unwind(AssertUnwindSafe(|| work(start..count.min(start + batch))))
        {
            let text = payload.downcast_ref::<&str>().map(|text| text.to_string());
            let _ = panic.set(
                text.or_else(|| payload.downcast_ref().cloned())
                    .unwrap_or_default(),
            );
        }
        true
    };
    let started = Instant::now();
    while started.elapsed() < PATIENCE && do_batch() {}
    let batches = count.saturating_sub(next.load(Relaxed)).div_ceil(batch);
    let (wanted, finish) = (1..cores.min(batches), || while do_batch() {});
    match (!wanted.is_empty()).then(|| pool::helpers(cores - 1)) {
        Some(Some(pool)) => pool.in_place_scope(|scope| {
            wanted.for_each(|_| scope.spawn(|_| finish()));
            finish();
        }),
        // If no thread can be started, this one does the work.
        _ => finish(),
    }
    panic.into_inner().map_or(Ok(()), |text: String| {
        Err(Error::new(
            ErrorKind::CommandFailed,
            format!("a panic in `{}`, on the host: {text}", grid.name),
        ))
    })
}

//! Has each kernel pass a known-answer check before its first use, with [`claret::checks`].

use std::any::{TypeId, type_name};
use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};

use claret::checks::{Check, are_needed};
use claret::{ErrorKind, Queue, QueueLocal, Result};

/// The sources of the kernels and of their checks. A verdict holds only for these.
const SOURCES: &str = concat!(
    include_str!("fft/butterfly.rs"),
    include_str!("fft/check.rs"),
    include_str!("fft/element.rs"),
    include_str!("fft/kernel.rs"),
    include_str!("fft/pairs.rs"),
    include_str!("fft/plan.rs"),
    include_str!("matmul/blocked.rs"),
    include_str!("matmul/check.rs"),
    include_str!("matmul/dots.rs"),
    include_str!("matmul/element.rs"),
    include_str!("matmul/product.rs"),
    include_str!("matmul/thin.rs"),
    include_str!("matmul/tiled.rs"),
);

/// By a hash of the job and its case.
type Outcomes = HashMap<u64, Result<()>>;

/// A queue on a tested driver has none.
static OUTCOMES: QueueLocal<Option<Mutex<Outcomes>>> = QueueLocal::new();

/// Succeeds if the driver is tested, or if `job` passes on `case`. `names` gives the operation and
/// the way, for the error. A check has only that way, since the caller plans any other afresh.
pub fn require<C, J>(
    queue: &Queue,
    job: J,
    case: C,
    names: impl FnOnce() -> [String; 2],
) -> Result<()>
where
    C: Copy + Debug + Hash + Send + Sync + 'static,
    J: Fn(&Queue, C) -> Result<()> + Send + Sync + 'static,
{
    let init = || Ok(are_needed(queue.device()).then(Mutex::default));
    let Some(outcomes) = OUTCOMES.get_or_try_init(queue, init)? else {
        return Ok(());
    };
    // The lock is not held over a check, which would stall every other call on the queue.
    let lock = || outcomes.lock().unwrap_or_else(PoisonError::into_inner);
    let key = lock().hasher().hash_one((TypeId::of::<J>(), case));
    if let Some(outcome) = lock().get(&key) {
        return outcome.clone();
    }
    let [operation, way] = names();
    let revision = format!("{} {case:?} {SOURCES}", type_name::<J>());
    let job = move |queue: &Queue, _| job(queue, case);
    let outcome = (Check::new(operation, &revision, [way], job).choose(queue)).map(drop);
    // Any other error, such as a full device, may be gone by the next call.
    if let Ok(()) | Err(ErrorKind::WrongResult | ErrorKind::Unsupported) =
        outcome.as_ref().map(drop).map_err(|error| error.kind())
    {
        lock().insert(key, outcome.clone());
    }
    outcome
}

/// The name of `T` without its path.
pub fn name_of<T>() -> &'static str {
    type_name::<T>().trim_start_matches("num_complex::")
}

/// A number below 256 that follows no pattern, so that a misplaced element shows.
pub fn noise(at: usize) -> u8 {
    let mixed = (at as u32 + 1).wrapping_mul(0x9E37_79B9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 24) as u8
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn verdicts_depend_on_every_file_with_code_for_the_device() -> std::io::Result<()> {
        let mut count = 0;
        for folder in ["src/fft", "src/matmul"] {
            for entry in fs::read_dir(folder)? {
                let path = entry?.path();
                let text = fs::read_to_string(&path)?;
                if text.contains("#[device]") || text.contains("#[kernel") {
                    assert!(super::SOURCES.contains(&text), "{}", path.display());
                    count += 1;
                }
            }
        }
        assert!(count > 0);
        Ok(())
    }
}

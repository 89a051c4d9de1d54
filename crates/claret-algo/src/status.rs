//! The memory through which a one-pass kernel's groups talk. See `cl/status.cl`.

use std::sync::{Mutex, PoisonError};

use claret::{Access, Argument, Buffer, ErrorKind, Queue, QueueLocal, Result, random_token};

/// The words before the first entry. The ticket counter has a line of memory to itself.
pub(crate) const HEADER: usize = 16;

/// The words that an entry takes. Whole 32-byte sectors keep neighbours from slowing each other.
pub(crate) fn entry_words(fold_bytes: usize) -> usize {
    fold_bytes.div_ceil(4).next_multiple_of(4)
}

/// An entry's tag keeps two bits for its state.
const LAST_EPOCH: u32 = u32::MAX >> 2;

/// Where a word of the status array keeps those two bits. Clear, they mean "pending".
const STATE_BITS: u64 = 3 << 32;

struct StatusArray {
    words: Buffer<u64>,
    epoch: u32,
    token: u64,
}

/// Calls `launch` with a status array of at least `words` words, an epoch that is new to it, and
/// its token.
///
/// Each queue keeps its status array, which spares every call a fill.
pub(crate) fn with(
    queue: &Queue,
    words: usize,
    launch: impl Fn([Argument<'_>; 3]) -> Result<()>,
) -> Result<()> {
    static STATUS: QueueLocal<Mutex<Option<StatusArray>>> = QueueLocal::new();
    let kept = STATUS.get_or_try_init(queue, || Ok(Mutex::default()))?;
    let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
    let len = HEADER + words;
    // After a failure the counter could be anywhere, so only a success gives the status array back.
    let run = |mut status: StatusArray| -> Result<StatusArray> {
        status.epoch += 1;
        launch([
            Argument::base(&status.words, Access::Write),
            Argument::value(&status.epoch),
            Argument::value(&status.token),
        ])?;
        Ok(status)
    };
    let fresh = || {
        let token = random_token() & !STATE_BITS;
        let words = queue.filled(token, len.next_power_of_two().max(1 << 12))?;
        run(StatusArray {
            words,
            epoch: 0,
            token,
        })
    };
    if queue.is_capturing() {
        // Every replay has the same epoch, so it needs a status array that it fills itself.
        return fresh().map(drop);
    }
    let usable = kept
        .take()
        .filter(|status| status.words.len() >= len && status.epoch < LAST_EPOCH);
    *kept = Some(match usable.map(run) {
        // An earlier kernel that failed later on poisoned the status array, which is not this
        // call's fault.
        Some(Err(error)) if error.kind() == ErrorKind::Poisoned => fresh(),
        Some(result) => result,
        None => fresh(),
    }?);
    Ok(())
}

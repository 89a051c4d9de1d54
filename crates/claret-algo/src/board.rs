//! The memory through which a one-pass kernel's groups talk. See `cl/board.cl`.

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

/// Where a word of the board keeps those two bits. Clear, they mean "pending".
const STATE_BITS: u64 = 3 << 32;

struct Board {
    words: Buffer<u64>,
    epoch: u32,
    token: u64,
}

/// Calls `launch` with a board of at least `words` words, an epoch that is new to it, and its token.
///
/// Each queue keeps its board, which spares every call a fill.
pub(crate) fn with(
    queue: &Queue,
    words: usize,
    launch: impl Fn([Argument<'_>; 3]) -> Result<()>,
) -> Result<()> {
    static BOARD: QueueLocal<Mutex<Option<Board>>> = QueueLocal::new();
    let kept = BOARD.get_or_try_init(queue, || Ok(Mutex::default()))?;
    let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
    let len = HEADER + words;
    // After a failure the counter could be anywhere, so only a success gives the board back.
    let run = |mut board: Board| -> Result<Board> {
        board.epoch += 1;
        launch([
            Argument::base(&board.words, Access::Write),
            Argument::value(&board.epoch),
            Argument::value(&board.token),
        ])?;
        Ok(board)
    };
    let fresh = || {
        let token = random_token() & !STATE_BITS;
        let words = queue.filled(token, len.next_power_of_two().max(1 << 12))?;
        run(Board {
            words,
            epoch: 0,
            token,
        })
    };
    if queue.is_capturing() {
        // Every replay has the same epoch, so it needs a board that it fills itself.
        return fresh().map(drop);
    }
    let usable = kept
        .take()
        .filter(|board| board.words.len() >= len && board.epoch < LAST_EPOCH);
    *kept = Some(match usable.map(run) {
        // An earlier kernel that failed later on poisoned the board, which is not this call's fault.
        Some(Err(error)) if error.kind() == ErrorKind::Poisoned => fresh(),
        Some(result) => result,
        None => fresh(),
    }?);
    Ok(())
}

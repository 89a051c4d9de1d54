//! Large transfers to and from a discrete GPU, through pinned chunks that several threads fill.
//!
//! A driver stages pageable memory too, but on one thread, at a fraction of the bus's speed.

use std::num::NonZero;
use std::ops::Range;
use std::sync::{LazyLock, Mutex, MutexGuard, TryLockError};
use std::time::{Duration, Instant};

use super::Direction;
use super::helpers::MOST_HELPERS;
use super::pipeline::{Chunk, Pipeline};
use crate::base::is_forked;
use crate::objects::buffer::PinnedBlock;
use crate::objects::{Command, Use};
use crate::order::trace::{Activity, Span};
use crate::{Event, Queue, Result};

const BLOCK_SIZE: usize = 2 << 20;
/// With a ring each way and the small slots, this keeps a context's staging under 128 MiB.
const MOST_BLOCKS: usize = 26;

/// Below this, the driver's own upload is as fast, and other threads wake too late to help.
pub(super) const SMALLEST_UPLOAD: usize = 1 << 20;
/// Below this, a piece's command costs more than overlapping it saves.
const SMALLEST_PIECE: usize = 512 << 10;
/// Smaller shares keep more threads busy, and larger ones spend less time on taking turns.
const SHARE_SIZES: [usize; 2] = [32 << 10, 512 << 10];
/// From here on a download has pieces enough for every thread, so each copies whole ones. Threads that
/// shared one would all fault on the same huge page of a new `Vec`.
const LONG_DOWNLOAD: usize = 64 << 20;
/// About how fast a driver moves pageable memory.
const DIRECT_BYTES_PER_NANOSECOND: usize = 10;
const RETRY_TIME: Duration = Duration::from_micros(100);

static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

/// A transfer cut into pieces, each of which fits a chunk.
pub(crate) trait Pieces: Sync {
    fn count(&self) -> usize;

    /// Copies a share of a piece between the user's memory and `chunk`, in the transfer's direction.
    ///
    /// # Safety
    ///
    /// `chunk` must hold the piece, and nothing else may be using this share of it.
    unsafe fn copy(&self, piece: usize, share: Share, chunk: *mut u8);

    /// Enqueues the move of a piece between `chunk` and the device.
    ///
    /// # Safety
    ///
    /// `chunk` must hold a piece until the event has ended.
    unsafe fn enqueue(&self, piece: usize, chunk: *mut u8) -> Result<Event>;
}

/// One of the equal parts of a piece that threads copy side by side. The bus is fastest with few
/// large pieces, and cannot start on one until all of it has been copied.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    pub(super) index: usize,
    pub(super) count: usize,
}

impl Share {
    /// This share of a piece of `len` bytes or elements.
    pub(super) fn of(self, len: usize) -> Range<usize> {
        let size = len.div_ceil(self.count);
        (self.index * size).min(len)..((self.index + 1) * size).min(len)
    }
}

#[derive(Default)]
pub(crate) struct Ring(Mutex<Vec<PinnedBlock>>);

/// The part of the ring that one transfer has reserved.
pub(crate) struct Reservation<'a> {
    blocks: MutexGuard<'a, Vec<PinnedBlock>>,
    size: usize,
    helpers: usize,
    chunks: usize,
    /// The most bytes in a piece.
    pub(crate) piece_size: usize,
    /// About how many bytes a thread copies at a time.
    pub(super) share_size: usize,
}

/// Whether the device needs pinned memory for full speed, and `host` is not that.
pub(crate) fn worth_staging(queue: &Queue, host: *const u8) -> bool {
    // Staging takes locks that our own threads share, and a forked child's command will be refused.
    !is_forked()
        && !queue.device().shares_host_memory()
        && !queue.context().staging().is_pinned(host.addr())
}

/// Whether moving `size` bytes at `host` is faster through the ring.
fn is_faster(queue: &Queue, host: *const u8, size: usize, direction: Direction) -> bool {
    (direction == Direction::ToHost || size >= SMALLEST_UPLOAD) && worth_staging(queue, host)
}

/// A part of the ring for moving `size` bytes at `host`, unless that would be no faster or the ring
/// stays busy.
pub(super) fn reserve<'a>(
    queue: &'a Queue,
    host: *const u8,
    size: usize,
    direction: Direction,
) -> Option<Reservation<'a>> {
    if !is_faster(queue, host, size, direction) {
        return None;
    }
    let context = queue.context();
    let mut blocks = context.staging().rings[direction as usize].lock_for(size)?;
    let threads = match size {
        ..SMALLEST_UPLOAD => 1,
        _ => (MOST_HELPERS + 1).min(*CORES),
    };
    let piece_size = ((size / 4).next_power_of_two()).clamp(SMALLEST_PIECE, BLOCK_SIZE);
    let per_block = BLOCK_SIZE / piece_size;
    let wanted = (2 * threads + 2).min(size.div_ceil(piece_size));
    while blocks.len() < wanted.div_ceil(per_block).min(MOST_BLOCKS)
        && let Ok(block) = PinnedBlock::new(context, BLOCK_SIZE)
    {
        blocks.push(block);
    }
    let chunks = wanted.min(blocks.len() * per_block);
    let share_size = match (direction, size) {
        (Direction::ToHost, LONG_DOWNLOAD..) => piece_size,
        _ => ((size / 128).next_power_of_two()).clamp(SHARE_SIZES[0], SHARE_SIZES[1]),
    };
    (chunks > 0).then_some(Reservation {
        blocks,
        size,
        helpers: threads - 1,
        chunks,
        piece_size,
        share_size,
    })
}

impl Ring {
    /// Waits for the ring, but no longer than staging `size` bytes would save. Its holder may be
    /// waiting for anything.
    fn lock_for(&self, size: usize) -> Option<MutexGuard<'_, Vec<PinnedBlock>>> {
        let (start, patience) = (
            Instant::now(),
            Duration::from_nanos((size / DIRECT_BYTES_PER_NANOSECOND) as u64),
        );
        loop {
            match self.0.try_lock() {
                Ok(blocks) => return Some(blocks),
                // A `tracing` subscriber can panic under the lock, once the blocks are out of use.
                Err(TryLockError::Poisoned(poisoned)) => return Some(poisoned.into_inner()),
                Err(_) if start.elapsed() + RETRY_TIME > patience => return None,
                Err(_) => std::thread::sleep(RETRY_TIME),
            }
        }
    }
}

impl Reservation<'_> {
    /// Moves all of `pieces`, which together make `used`, and returns when the last has ended.
    pub(super) fn run(&self, queue: &Queue, used: Use<'_>, pieces: &impl Pieces) -> Result<()> {
        let (root, direction) = (used.root, Direction::of(used.access));
        // The wait for earlier commands can be long, so it sleeps. The pipeline's own waits are short.
        let mut command = Command::begin_when_clear(queue, used)?;
        let producers = command.producers();
        command.promise_writes();
        drop(command);
        let name = if direction == Direction::ToDevice {
            "staged upload"
        } else {
            "staged download"
        };
        let _span = Span::new(Activity::Staging, name, Some(self.size));
        let moved = self.move_all(direction, pieces);
        match direction {
            Direction::ToDevice => moved.inspect_err(|error| root.usage.poison(error)),
            Direction::ToHost => moved.and_then(|()| producers.verify()),
        }
    }

    fn move_all(&self, direction: Direction, pieces: &dyn Pieces) -> Result<()> {
        let starts = self.blocks.iter().flat_map(|block| {
            (0..BLOCK_SIZE)
                .step_by(self.piece_size)
                .map(|offset| block.start().wrapping_add(offset))
        });
        // SAFETY: the piece size divides a block, and we hold the ring's lock.
        let chunks = starts
            .take(self.chunks)
            .map(|start| unsafe { Chunk::new(start) });
        let shares = self.piece_size.div_ceil(self.share_size);
        Pipeline::new(pieces, direction, chunks.collect(), shares).run(self.helpers)
    }
}

//! Staged transfers of host memory that is not in the buffer's order.

use std::ops::Range;
use std::ptr::null_mut;

use super::linear::Consecutive;
use super::ring::{self, Pieces, Share};
use super::{Direction, Transfer};
use crate::{Element, Event, Queue, Result, Slice};

/// A transposing copy needs many rows at once, to use whole cache lines on both sides.
const SMALLEST_SHARE: usize = 256 << 10;
/// So a transfer has only about as many shares as keep its threads busy, unless it has more pieces.
const SHARES: usize = 32;

type Copier<'a> = &'a (dyn Fn(Range<usize>, *mut u8) + Sync);

/// Moves `slice` through the ring, or gives nothing if that would be no faster. `copy` is given
/// each range of elements once, on any thread, to copy into or out of a chunk.
///
/// # Safety
///
/// To the device, `slice` must be the caller's to write, and `copy` must write all of its range.
pub(crate) unsafe fn through_ring<T: Element>(
    queue: &Queue,
    slice: &Slice<T>,
    direction: Direction,
    copy: Copier<'_>,
) -> Option<Result<()>> {
    let (region, unit) = (slice.region(), size_of::<T>());
    if let Err(error) = region.root.allowed.check_host(direction) {
        return Some(Err(error));
    }
    let host = null_mut();
    let mut ring = ring::reserve(queue, host, region.bytes.len(), direction)?;
    ring.share_size = (region.bytes.len() / SHARES).max(SMALLEST_SHARE);
    let transfer = &Transfer {
        queue,
        region,
        host,
        direction,
    };
    let size = ring.piece_size / unit * unit;
    let pieces = Packed {
        moves: Consecutive { transfer, size },
        unit,
        copy,
    };
    (size > 0).then(|| ring.run(queue, transfer.used(), &pieces))
}

struct Packed<'a> {
    moves: Consecutive<'a>,
    unit: usize,
    copy: Copier<'a>,
}

impl Pieces for Packed<'_> {
    fn count(&self) -> usize {
        self.moves.count()
    }

    unsafe fn copy(&self, piece: usize, share: Share, chunk: *mut u8) {
        let bytes = self.moves.bytes(piece);
        let (first, part) = (bytes.start / self.unit, share.of(bytes.len() / self.unit));
        if !part.is_empty() {
            let chunk = chunk.wrapping_add(part.start * self.unit);
            (self.copy)(first + part.start..first + part.end, chunk);
        }
    }

    unsafe fn enqueue(&self, piece: usize, chunk: *mut u8) -> Result<Event> {
        // SAFETY: passed on from the caller.
        unsafe { self.moves.enqueue(piece, chunk) }
    }
}

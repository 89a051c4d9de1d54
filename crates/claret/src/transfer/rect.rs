//! Transfers of a rectangle of host memory, for buffers and images alike.

use claret_sys::cl_int;

use super::direct::Direct;
use super::ring::{self, Pieces};
use super::{Direction, LARGEST_PART, host_copy};
use crate::memory::{Cuts, Strided};
use crate::order::{Command, Enqueue, Lineage, Use};
use crate::{Event, Queue, Result};

/// One command's share of a rectangle. `origin`, from the rectangle's corner, and `size` count
/// elements. The pitches are those of `host`, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct RectPart {
    pub(crate) origin: [usize; 3],
    pub(crate) size: [usize; 3],
    /// The part's first element.
    pub(crate) host: *mut u8,
    pub(crate) row_pitch: usize,
    pub(crate) slice_pitch: usize,
}

/// A copy between a rectangle of host memory and device memory.
pub(crate) struct RectTransfer<'a, F> {
    pub(crate) queue: &'a Queue,
    /// A read for a transfer to the host. An overwrite must leave no gaps.
    pub(crate) used: Use<'a>,
    pub(crate) host: *mut u8,
    /// Where the rectangle lies from `host` on.
    pub(crate) layout: Strided,
    /// The most bytes that one command can move, such as a row. `usize::MAX` sets no limit.
    pub(crate) largest_part: usize,
    pub(crate) call: &'static str,
    /// Passes its arguments to the C function `call`, `blocking` included.
    pub(crate) enqueue_part: F,
}

// SAFETY: threads that share a transfer each touch their own pieces of the host memory.
unsafe impl<F: Sync> Sync for RectTransfer<'_, F> {}

impl<'a, F: Fn(Enqueue, RectPart) -> cl_int + Sync> RectTransfer<'a, F> {
    /// Runs the transfer by the fastest route, and returns once the host memory is out of use.
    ///
    /// # Safety
    ///
    /// As for [`Self::start`].
    pub(crate) unsafe fn run(&self) -> Result<()> {
        let (context, size) = (self.queue.context(), self.layout.bytes());
        if size == 0 {
            return context.check_owns(self.used.root.context.handle(), "the memory");
        }
        self.used.root.check_host_access(self.direction())?;
        if self.largest_part >= size
            && let Some(lanes) = ring::reserve(self.queue, self.host, size, self.direction())
            && self.layout.unit <= lanes.piece_size
        {
            let pieces = Staged {
                transfer: self,
                cuts: self.layout.cut(lanes.piece_size),
            };
            return lanes.run(self.queue, self.used.clone(), &pieces);
        }
        // SAFETY: passed on from the caller.
        unsafe { self.direct().run(self.host, size) }
    }

    /// Enqueues the whole transfer. After an error no part of it is running.
    ///
    /// # Safety
    ///
    /// The fields must be as they say, `enqueue_part` must stay within `used`, and the host's rectangle
    /// must be the transfer's to read or to write until it has ended.
    pub(crate) unsafe fn start(&self) -> Result<(Event, Lineage)> {
        self.used.root.check_host_access(self.direction())?;
        // SAFETY: passed on from the caller.
        unsafe { self.direct().start() }
    }

    fn direct(&self) -> Direct<'a, impl Iterator<Item = (usize, impl FnMut(Enqueue) -> cl_int)>> {
        let cuts = (self.layout).cut_for(self.queue, self.largest_part.min(LARGEST_PART));
        let parts = (0..cuts.count()).map(move |index| {
            let (origin, size) = cuts.get(index);
            let layout = self.layout.part(origin, size);
            (layout.bytes(), self.part(origin, self.host, layout))
        });
        Direct {
            queue: self.queue,
            used: self.used.clone(),
            call: self.call,
            parts,
        }
    }

    /// The call that moves the part at `origin`, which lies in `host` as `layout` says.
    fn part(
        &self,
        origin: [usize; 3],
        host: *mut u8,
        layout: Strided,
    ) -> impl FnMut(Enqueue) -> cl_int {
        let part = RectPart {
            origin,
            size: layout.size,
            host: host.wrapping_add(layout.start),
            row_pitch: layout.row_pitch,
            slice_pitch: layout.slice_pitch,
        };
        move |at| (self.enqueue_part)(at, part)
    }

    fn direction(&self) -> Direction {
        Direction::of(self.used.access)
    }
}

/// A rectangle whose pieces are packed into the ring's chunks.
struct Staged<'a, F> {
    transfer: &'a RectTransfer<'a, F>,
    cuts: Cuts,
}

impl<F: Fn(Enqueue, RectPart) -> cl_int + Sync> Pieces for Staged<'_, F> {
    fn count(&self) -> usize {
        self.cuts.count()
    }

    unsafe fn copy(&self, piece: usize, mut chunk: *mut u8) {
        let (transfer, (origin, size)) = (self.transfer, self.cuts.get(piece));
        let mut part = transfer.layout.part(origin, size);
        if !part.has_gaps() {
            part.size = [size.iter().product(), 1, 1];
        }
        let (direction, total) = (transfer.direction(), transfer.layout.bytes());
        for row in part.rows() {
            // SAFETY: the rows lie in the host memory, fit the chunk, and are this thread's alone.
            unsafe {
                let host = transfer.host.add(row.start);
                host_copy::stage(direction, host, chunk, row.len(), total);
                chunk = chunk.add(row.len());
            }
        }
    }

    unsafe fn enqueue(&self, piece: usize, chunk: *mut u8) -> Result<Event> {
        let (transfer, (origin, size)) = (self.transfer, self.cuts.get(piece));
        let used = Use {
            access: transfer.direction().access_of_piece(),
            ..transfer.used.clone()
        };
        let mut command = Command::begin(transfer.queue, &mut [used])?;
        let packed = Strided::packed(size, transfer.layout.unit);
        command.moving(packed.bytes());
        // SAFETY: the device's side is claimed, and the caller vouches for the chunk.
        unsafe { command.enqueue_with_event(transfer.call, transfer.part(origin, chunk, packed)) }
    }
}

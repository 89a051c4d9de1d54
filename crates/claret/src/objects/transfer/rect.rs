//! Transfers of a rectangle of host memory, for buffers and images alike.

use claret_sys::cl_int;

use super::direct::Direct;
use super::ring::{self, Pieces, Share};
use super::{Direction, host_copy};
use crate::base::{Cuts, Strided};
use crate::driver::Enqueue;
use crate::driver::bugs::overlooked_gaps;
use crate::driver::bugs::truncated_sizes::LARGEST_PART;
use crate::objects::{Command, Use, WithEvent};
use crate::order::Producers;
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

impl RectPart {
    /// The part at `origin`, which lies from `host` on as `layout` says.
    pub(crate) fn new(origin: [usize; 3], host: *mut u8, layout: Strided) -> Self {
        Self {
            origin,
            size: layout.size,
            host: host.wrapping_add(layout.start),
            row_pitch: layout.row_pitch,
            slice_pitch: layout.slice_pitch,
        }
    }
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
            return self.used.root.check_is_of(context);
        }
        self.used.root.allowed.check_host(self.direction())?;
        if self.largest_part >= size
            && let Some(ring) = ring::reserve(self.queue, self.host, size, self.direction())
            && self.layout.unit <= ring.piece_size
        {
            let pieces = Staged {
                transfer: self,
                cuts: self.layout.cut(ring.piece_size),
            };
            return ring.run(self.queue, self.used.clone(), &pieces);
        }
        // SAFETY: passed on from the caller.
        unsafe { self.direct().run(self.host, size) }
    }

    /// Enqueues the whole transfer. After an error no part of it is running.
    ///
    /// # Safety
    ///
    /// The fields must be as they say, `enqueue_part` must stay within `used`, and the host's
    /// rectangle must be the transfer's to read or to write until it has ended.
    pub(crate) unsafe fn start(&self) -> Result<(Event, Producers)> {
        self.used.root.allowed.check_host(self.direction())?;
        // SAFETY: passed on from the caller.
        unsafe { self.direct().start() }
    }

    fn direct(&self) -> Direct<'a, impl Iterator<Item = (usize, impl FnMut(Enqueue) -> cl_int)>> {
        let most = self.largest_part.min(LARGEST_PART);
        let cuts = overlooked_gaps::cut(self.queue.context().handle(), &self.layout, most);
        let parts = (0..cuts.count()).map(move |index| {
            let (origin, size) = cuts.get(index);
            let layout = self.layout.part(origin, size);
            (
                layout.bytes(),
                self.call_for(RectPart::new(origin, self.host, layout)),
            )
        });
        Direct {
            queue: self.queue,
            used: self.used.clone(),
            call: self.call,
            parts,
        }
    }

    fn call_for(&self, part: RectPart) -> impl FnMut(Enqueue) -> cl_int {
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

    unsafe fn copy(&self, piece: usize, share: Share, chunk: *mut u8) {
        let (transfer, (origin, size)) = (self.transfer, self.cuts.get(piece));
        let mut part = transfer.layout.part(origin, size);
        if !part.has_gaps() {
            part.size = [size.iter().product(), 1, 1];
        }
        let (direction, total) = (transfer.direction(), transfer.layout.bytes());
        let (ours, width) = (share.of(part.bytes()), (part.size[0] * part.unit).max(1));
        let indices = ours.start / width..ours.end.div_ceil(width);
        for (index, row) in indices.clone().zip(part.rows_from(indices.start)) {
            let packed = index * width;
            let (start, end) = (ours.start.max(packed), ours.end.min(packed + width));
            // SAFETY: the rows lie in the host memory and fit the chunk, and these of their bytes
            // are this thread's alone.
            unsafe {
                let host = transfer.host.add(row.start + (start - packed));
                host_copy::stage(direction, host, chunk.add(start), end - start, total);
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
        let call = transfer.call_for(RectPart::new(origin, chunk, packed));
        command.moving(packed.bytes());
        // SAFETY: the device's side is claimed, and the caller vouches for the chunk.
        unsafe { command.enqueue(WithEvent, transfer.call, call) }
    }
}

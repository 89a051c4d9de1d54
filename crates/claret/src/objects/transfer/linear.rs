//! Transfers between a range of a buffer and as many consecutive bytes of the host's.

use std::ops::Range;

use claret_sys::cl_int;

use super::direct::Direct;
use super::ring::{self, Pieces, Share};
use super::{Direction, host_copy, parts};
use crate::driver::Enqueue;
use crate::driver::bugs::slow_pageable_transfers;
use crate::driver::bugs::truncated_sizes::LARGEST_PART;
use crate::objects::buffer::Region;
use crate::objects::{Command, Use, WithEvent};
use crate::order::Producers;
use crate::{Access, Event, Queue, Result};

pub(crate) struct Transfer<'a> {
    pub(super) queue: &'a Queue,
    pub(super) region: &'a Region,
    pub(super) host: *mut u8,
    pub(super) direction: Direction,
}

// SAFETY: threads that share a transfer each touch their own pieces of the host memory.
unsafe impl Sync for Transfer<'_> {}

impl<'a> Transfer<'a> {
    /// # Safety
    ///
    /// `host` must have the region's size, and be the transfer's to read or to write, as
    /// `direction` says, until the transfer has ended.
    pub(crate) unsafe fn new(
        queue: &'a Queue,
        region: &'a Region,
        host: *mut u8,
        direction: Direction,
    ) -> Self {
        Self {
            queue,
            region,
            host,
            direction,
        }
    }

    /// Takes the fastest route, and returns once the host memory is out of use, also on an error.
    pub(crate) fn run(&self) -> Result<()> {
        let (context, size) = (self.queue.context(), self.region.bytes.len());
        if size == 0 {
            return self.region.root.check_is_of(context);
        }
        self.region.root.allowed.check_host(self.direction)?;
        if let Some(done) = self.through_slot(&context.staging().slots) {
            return done;
        }
        if let Some(ring) = ring::reserve(self.queue, self.host, size, self.direction) {
            let pieces = Consecutive {
                transfer: self,
                size: ring.piece_size,
            };
            return ring.run(self.queue, self.used(), &pieces);
        }
        // SAFETY: the parts lie in the region, and `new` vouches for the host's side.
        unsafe { self.direct().run(self.host, size) }
    }

    /// Enqueues the whole transfer. After an error no part of it is running.
    pub(crate) fn start(&self) -> Result<(Event, Producers)> {
        self.region.root.allowed.check_host(self.direction)?;
        if self.is_faster_staged() {
            let event = self
                .queue
                .record(|queue| Transfer { queue, ..*self }.run())?;
            return Ok((event, Producers::default()));
        }
        // SAFETY: as in `run`.
        unsafe { self.direct().start() }
    }

    /// Whether to run all of a transfer now, although its caller need not wait for it.
    fn is_faster_staged(&self) -> bool {
        let Self { queue, region, .. } = *self;
        let (context, size) = (queue.context().handle(), region.bytes.len());
        // The commands ahead may be waiting for this very thread.
        let may_hang =
            || !queue.waits().is_empty() || context.may_wait_for_host() || context.has_host_links();
        slow_pageable_transfers::blocks_anyway(context, size)
            && ring::worth_staging(queue, self.host)
            && !may_hang()
    }

    pub(super) fn used(&self) -> Use<'a> {
        self.region.used(match self.direction {
            Direction::ToDevice => Access::Overwrite,
            Direction::ToHost => Access::Read,
        })
    }

    fn direct(&self) -> Direct<'a, impl Iterator<Item = (usize, impl FnMut(Enqueue) -> cl_int)>> {
        let Region { root, bytes } = self.region;
        let parts = parts(bytes.clone(), LARGEST_PART).map(|part| {
            // SAFETY: the part lies in the region, and `new` vouches for the host's side.
            let call = unsafe {
                self.direction.call(
                    root.place(),
                    part.clone(),
                    self.host.add(part.start - bytes.start),
                )
            };
            (part.len(), call)
        });
        Direct {
            queue: self.queue,
            used: self.used(),
            call: self.direction.call_name(root.place()),
            parts,
        }
    }
}

/// A transfer in consecutive pieces of one size.
pub(super) struct Consecutive<'a> {
    pub(super) transfer: &'a Transfer<'a>,
    pub(super) size: usize,
}

impl Consecutive<'_> {
    /// The piece's bytes, counted from the transfer's start.
    pub(super) fn bytes(&self, piece: usize) -> Range<usize> {
        piece * self.size..((piece + 1) * self.size).min(self.transfer.region.bytes.len())
    }
}

impl Pieces for Consecutive<'_> {
    fn count(&self) -> usize {
        self.transfer.region.bytes.len().div_ceil(self.size)
    }

    unsafe fn copy(&self, piece: usize, share: Share, chunk: *mut u8) {
        let bytes = self.bytes(piece);
        let part = share.of(bytes.len());
        let Transfer {
            region,
            host,
            direction,
            ..
        } = *self.transfer;
        // SAFETY: the piece lies in the host memory, and no other thread has this share.
        unsafe {
            host_copy::stage(
                direction,
                host.add(bytes.start + part.start),
                chunk.add(part.start),
                part.len(),
                region.bytes.len(),
            )
        }
    }

    unsafe fn enqueue(&self, piece: usize, chunk: *mut u8) -> Result<Event> {
        let Transfer {
            queue,
            region,
            direction,
            ..
        } = *self.transfer;
        let Range { start, end } = self.bytes(piece);
        let range = region.bytes.start + start..region.bytes.start + end;
        let used = Use {
            root: &region.root,
            range: range.clone(),
            access: direction.access_of_piece(),
        };
        let mut command = Command::begin(queue, &mut [used])?;
        command.moving(range.len());
        // SAFETY: the piece lies in the claimed region, and the caller vouches for the chunk.
        unsafe { direction.enqueue(WithEvent, &mut command, region.root.place(), range, chunk) }
    }
}

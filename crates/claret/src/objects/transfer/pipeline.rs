//! Keeps the bus and several copying threads busy at once.
//!
//! Piece `p` passes through chunk `p % chunks`. Only the calling thread talks to the driver, whose
//! locks are slow when they are contended. The other threads only copy, a share of a piece at a time.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::Direction;
use super::helpers::with_helpers;
use super::ring::{Pieces, Share};
use crate::driver::Waiting;
use crate::{Event, Result};

/// With more helpers than this, the caller is of more use keeping the device fed.
const FEW_HELPERS: usize = 4;

pub(super) struct Chunk {
    start: *mut u8,
    /// How many shares the host has copied into or out of this chunk, over all its pieces.
    copied: AtomicUsize,
}

// SAFETY: the counters of a `Pipeline` give the memory to one thread or the device at a time.
unsafe impl Sync for Chunk {}

impl Chunk {
    /// # Safety
    ///
    /// `start` must hold a piece, and be the pipeline's alone until that has run.
    pub(super) unsafe fn new(start: *mut u8) -> Self {
        Self {
            start,
            copied: AtomicUsize::new(0),
        }
    }
}

pub(super) struct Pipeline<'a> {
    pieces: &'a dyn Pieces,
    direction: Direction,
    chunks: Vec<Chunk>,
    count: usize,
    /// How many shares each piece has.
    shares: usize,
    /// How many shares some thread has begun to copy.
    claimed: AtomicUsize,
    /// How many pieces the device has finished with.
    moved: AtomicUsize,
    abandoned: AtomicBool,
}

impl<'a> Pipeline<'a> {
    pub(super) fn new(
        pieces: &'a dyn Pieces,
        direction: Direction,
        chunks: Vec<Chunk>,
        shares: usize,
    ) -> Self {
        let (claimed, moved, abandoned) = Default::default();
        Self {
            pieces,
            direction,
            chunks,
            count: pieces.count(),
            shares,
            claimed,
            moved,
            abandoned,
        }
    }

    /// Returns once neither the device nor a helper uses any of the memory, also after an error.
    pub(super) fn run(&self, helpers: usize) -> Result<()> {
        let help = || {
            while self.has_unclaimed() && !self.abandoned.load(Ordering::Relaxed) {
                if !self.copy_one() {
                    std::thread::yield_now();
                }
            }
        };
        let mut moving = VecDeque::new();
        let led = with_helpers(helpers, &help, || {
            self.lead(&mut moving, helpers)
                .inspect_err(|_| self.abandoned.store(true, Ordering::Relaxed))
        });
        led.and(Event::wait_all(&moving))
    }

    fn lead(&self, moving: &mut VecDeque<Event>, helpers: usize) -> Result<()> {
        let mut sent = 0;
        loop {
            while sent < self.count && self.is_ready_to_send(sent) {
                // SAFETY: the host has finished with the chunk, and leaves it until the event ends.
                moving.push_back(unsafe { self.pieces.enqueue(sent, self.chunk(sent).start) }?);
                sent += 1;
            }
            let Some(oldest) = moving.front() else {
                if sent == self.count && !self.has_unclaimed() {
                    return Ok(());
                }
                if !self.copy_one() {
                    std::thread::yield_now();
                }
                continue;
            };
            moving.back().map_or(Ok(()), Event::flush)?;
            // Waiting must not leave the bus idle while a piece is ready to be sent.
            let may_wait = moving.len() > 1 || sent == self.count || helpers == 0;
            // Pieces that have arrived are handed to the helpers before this thread copies any itself.
            let feeds_helpers = self.direction == Direction::ToHost && helpers > 0;
            if helpers <= FEW_HELPERS && !(feeds_helpers && oldest.has_ended()?) && self.copy_one()
            {
                continue;
            }
            if may_wait || oldest.has_ended()? {
                oldest.wait_by(Waiting::InDriver)?;
                moving.pop_front();
                self.moved.fetch_add(1, Ordering::Release);
            }
        }
    }

    fn chunk(&self, piece: usize) -> &Chunk {
        &self.chunks[piece % self.chunks.len()]
    }

    fn has_unclaimed(&self) -> bool {
        self.claimed.load(Ordering::Relaxed) < self.count * self.shares
    }

    fn is_ready_to_send(&self, piece: usize) -> bool {
        let copied = self.chunk(piece).copied.load(Ordering::Acquire);
        let earlier_pieces = piece / self.chunks.len();
        match self.direction {
            Direction::ToDevice => copied >= (earlier_pieces + 1) * self.shares,
            Direction::ToHost => copied >= earlier_pieces * self.shares,
        }
    }

    /// Copies the next share, if its chunk is ready.
    fn copy_one(&self) -> bool {
        let ahead = if self.direction == Direction::ToDevice {
            self.chunks.len()
        } else {
            0
        };
        let ready = (self.moved.load(Ordering::Acquire) + ahead).min(self.count) * self.shares;
        let claim = |next| (next < ready).then_some(next + 1);
        let Ok(claimed) = self
            .claimed
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, claim)
        else {
            return false;
        };
        let (piece, index, count) = (claimed / self.shares, claimed % self.shares, self.shares);
        let chunk = self.chunk(piece);
        // SAFETY: the device has finished with the chunk, and only this thread has the share.
        unsafe { self.pieces.copy(piece, Share { index, count }, chunk.start) };
        chunk.copied.fetch_add(1, Ordering::Release);
        true
    }
}

//! The commands that the next use of some memory must follow.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Stamp, Timeline};
use crate::base::Sweeps;

/// Up to this many displaced commands, it is cheap to look through them all at each write.
const FEW_DISPLACED: usize = 8;

/// The last write, and the reads since: the latest of each in-order queue, and every one of
/// an out-of-order queue.
#[derive(Default)]
pub(crate) struct History {
    pub(super) write: Option<Stamp>,
    reads: SmallVec<[Stamp; 1]>,
    /// Earlier commands that the last write follows through its wait list alone. If that write fails,
    /// it can end while they are still using the memory.
    displaced: Vec<Stamp>,
    read_sweeps: Sweeps<1>,
    displaced_sweeps: Sweeps<{ 2 * FEW_DISPLACED }>,
}

impl History {
    /// The commands that must end before one that reads, or one that `writes`.
    #[inline]
    pub(crate) fn conflicts(&self, writes: bool) -> impl Iterator<Item = &Stamp> {
        let reads = if writes { &self.reads[..] } else { &[] };
        self.write.iter().chain(reads)
    }

    /// The commands that may still be running after the conflicts have ended, if one has failed.
    pub(crate) fn displaced(&self) -> &[Stamp] {
        &self.displaced
    }

    /// The commands that must end before the memory is freed.
    pub(crate) fn users(&self) -> impl Iterator<Item = &Stamp> {
        self.displaced.iter().chain(self.conflicts(true))
    }

    /// Call before recording a write on `timeline` that may have a wait list.
    #[inline]
    pub(super) fn displace(&mut self, timeline: &Arc<Timeline>) {
        let is_ahead = |stamp: &Stamp| timeline.in_order && stamp.is_on(timeline);
        if !self.displaced.is_empty() || !self.all_conflicts(true, is_ahead) {
            self.keep_running(is_ahead);
        }
    }

    #[inline(never)]
    fn keep_running(&mut self, is_ahead: impl Fn(&Stamp) -> bool) {
        let displaced = &mut self.displaced;
        if displaced.len() <= FEW_DISPLACED {
            displaced.retain(|stamp| !stamp.is_known_ended());
        }
        for stamp in self.write.iter().chain(&self.reads) {
            if is_ahead(stamp) || stamp.is_known_ended() {
                continue;
            }
            if stamp.timeline.in_order
                && let Some(known) = (displaced.iter_mut().rev().take(FEW_DISPLACED))
                    .find(|known| known.is_on(&stamp.timeline))
            {
                known.number = known.number.max(stamp.number);
                continue;
            }
            (self.displaced_sweeps).push(displaced, stamp.clone(), |stamp| !stamp.has_ended());
        }
    }

    /// After a failure, makes the next write wait for the displaced commands itself.
    #[cold]
    pub(super) fn restore_displaced(&mut self) {
        self.reads.extend(self.displaced.drain(..));
    }

    /// Whether all [`conflicts`](Self::conflicts) pass `test`, in fewer instructions.
    #[inline]
    pub(super) fn all_conflicts(&self, writes: bool, test: impl Fn(&Stamp) -> bool) -> bool {
        self.write.as_ref().is_none_or(&test) && (!writes || self.reads.iter().all(test))
    }

    #[inline(always)]
    pub(super) fn record(&mut self, timeline: &Arc<Timeline>, number: u64, writes: bool) {
        match writes {
            true => self.record_write(timeline, number),
            false => self.record_read(timeline, number),
        }
    }

    #[inline(always)]
    pub(super) fn record_write(&mut self, timeline: &Arc<Timeline>, number: u64) {
        if !self.reads.is_empty() {
            self.reads.clear();
        }
        match &mut self.write {
            Some(write) if write.is_on(timeline) => write.number = number,
            write => *write = Some(timeline.stamp(number)),
        }
    }

    #[inline(always)]
    pub(super) fn record_read(&mut self, timeline: &Arc<Timeline>, number: u64) {
        if timeline.in_order
            && let Some(read) = self.reads.iter_mut().find(|read| read.is_on(timeline))
        {
            read.number = number;
            return;
        }
        self.add_read(timeline, number);
    }

    #[inline(never)]
    fn add_read(&mut self, timeline: &Arc<Timeline>, number: u64) {
        if self.read_sweeps.is_due(self.reads.len()) {
            self.reads.retain(|read| !read.has_ended());
            self.read_sweeps.note_done(self.reads.len());
        }
        self.reads.push(timeline.stamp(number));
    }
}

//! Which of a queue's commands have ended or failed, and waiting for the rest.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use claret_sys::{self as sys, cl_int};

use super::Timeline;
use super::failures::{Failure, Failures};
use super::reports::{Reading, Unread};
use crate::base::kernel_failures::is_reported_by_kernel;
use crate::base::{Sweeps, lock, lock_unless_forked};
use crate::driver::bugs::slow_event_calls;
use crate::driver::{EventHandle, Waiting};
use crate::{Error, Result};

/// From this many watched commands on, it pays to ask about them together.
const SMALLEST_BATCH: usize = 4;

#[derive(Default)]
pub(super) struct Log {
    /// The number of the latest command. The first is 1.
    pub(super) issued: u64,
    /// Every command up to this one has been sent to the device.
    pub(super) flushed: u64,
    /// No command up to this one can take long, or is behind one that can.
    pub(super) brief: u64,
    /// The latest command that has, or had, an event.
    pub(super) last_watched: u64,
    /// The latest command that a `finish` has begun to wait for.
    pub(super) last_finished: u64,
    pub(super) unread: Option<Unread>,
    /// The commands with events that are not known to have ended, in order.
    pub(super) watched: VecDeque<Watched>,
    pub(super) sweeps: Sweeps<64>,
    /// A command may be waiting for an unset user event.
    pub(super) may_be_held: bool,
    /// Every command gets an event, as the queue watches all or may be held back.
    pub(super) needs_events: bool,
    /// How many threads are in [`Timeline::finish_after_failure`].
    pub(super) waits_in_driver: usize,
    pub(super) failures: Failures,
    /// The status of a failure that no caller has been told of.
    pub(super) unreported: Option<cl_int>,
}

pub(super) struct Watched {
    /// The event also stands for the commands from this one on, which have none.
    pub(super) first: u64,
    pub(super) number: u64,
    pub(super) event: Arc<EventHandle>,
    /// Present if the command reads a report for earlier launches.
    pub(super) reading: Option<Arc<Reading>>,
    pub(super) has_ended: bool,
    /// A command that waits for a failed user event has its failure logged before it has ended.
    pub(super) is_failure_logged: bool,
}

impl Timeline {
    #[inline]
    pub(in crate::order) fn ended(&self) -> u64 {
        self.ended.load(Ordering::Acquire)
    }

    pub(in crate::order) fn forget_ended(&self) {
        if let Ok(mut log) = lock_unless_forked(&self.log) {
            self.forget_ended_locked(&mut log);
        }
    }

    /// Whether command `number` can be shown to have ended, without enqueueing anything.
    pub(in crate::order) fn has_ended(&self, number: u64) -> bool {
        let Ok(mut log) = lock_unless_forked(&self.log) else {
            return false;
        };
        self.forget_ended_locked(&mut log);
        self.ended() >= number || self.is_forgotten(&log, number)
    }

    /// On an out-of-order queue every command is watched until it has ended, so one that is not in the
    /// list has ended.
    fn is_forgotten(&self, log: &Log, number: u64) -> bool {
        !self.in_order
            && (log
                .watched
                .binary_search_by_key(&number, |watched| watched.number))
            .is_err()
    }

    /// Out of order, the oldest command may wait for the host for long. This forgets the later ones
    /// that have ended meanwhile.
    pub(super) fn forget_overtakers(&self, log: &mut Log) {
        if !self.in_order && self.context().may_wait_for_host() {
            (0..log.watched.len()).for_each(|index| _ = self.look_at(log, index));
            log.watched.retain(|watched| !watched.has_ended);
            self.forget_ended_locked(log);
        }
    }

    pub(in crate::order) fn failure_since(&self, seen: u64, number: u64) -> Option<cl_int> {
        lock(&self.log).failures.since(seen, number)
    }

    pub(in crate::order) fn event_for(&self, number: u64) -> Result<Option<Arc<EventHandle>>> {
        if self.in_order {
            self.catch_up()?;
        }
        let mut log = lock_unless_forked(&self.log)?;
        self.forget_ended_locked(&mut log);
        if self.ended.load(Ordering::Relaxed) >= number || self.is_forgotten(&log, number) {
            return Ok(None);
        }
        if log.last_watched < number {
            self.read_report_locked(&mut log)?;
        }
        if log.last_watched < number {
            self.mark(&mut log, None)?;
        }
        let covering = log
            .watched
            .partition_point(|watched| watched.number < number);
        // A command can fail before those ahead of it have ended. In order, wait for them instead.
        let earliest = if self.in_order { 0 } else { covering };
        let Some(index) = (earliest..=covering)
            .rev()
            .find(|&index| !self.look_at(&mut log, index))
        else {
            return Ok(None);
        };
        let (number, event) = (log.watched[index].number, log.watched[index].event.clone());
        self.flush_locked(&mut log, number)?;
        Ok(Some(event))
    }

    /// Whether the `index`th watched command has ended. Logs its failure.
    fn look_at(&self, log: &mut Log, index: usize) -> bool {
        let Some(watched) = log.watched.get(index).filter(|watched| !watched.has_ended) else {
            return true;
        };
        let ended = watched.event.ended().ok().flatten();
        if let Some(status) = ended.or_else(|| watched.event.user_failure()) {
            self.log_status(log, index, status, ended.is_some());
        }
        ended.is_some()
    }

    /// Records the final status of the `index`th watched command.
    fn log_status(&self, log: &mut Log, index: usize, status: cl_int, has_ended: bool) {
        let watched = &mut log.watched[index];
        watched.has_ended = has_ended;
        if status < 0 && !std::mem::replace(&mut watched.is_failure_logged, true) {
            // A kernel's own failure says nothing of the commands ahead of it.
            let first = match (is_reported_by_kernel(status), &watched.reading) {
                (false, _) => watched.first,
                (true, None) => watched.number,
                // SAFETY: such a status comes from a read that has ended.
                (true, Some(read)) => unsafe { read.failure() }.map_or(0, |(_, first)| first),
            };
            self.log_end(log, first, status);
        }
    }

    pub(super) fn log_end(&self, log: &mut Log, first: u64, status: cl_int) {
        if status < 0 {
            let first = first.max(self.ended.load(Ordering::Relaxed) + 1);
            let ordinal = self.context().failures.fetch_add(1, Ordering::AcqRel) + 1;
            log.failures.add(Failure {
                ordinal,
                first,
                last: log.issued,
                status,
            });
            log.unreported.get_or_insert(status);
            // This failure reaches those launches, and reading their report would only repeat it.
            log.unread = None;
        }
    }

    /// Forgets the leading watched commands that have ended.
    pub(super) fn forget_ended_locked(&self, log: &mut Log) {
        if log.watched.len() >= SMALLEST_BATCH {
            self.confirm_completed(log);
        }
        while self.look_at(log, 0) && log.watched.pop_front().is_some() {}
        let ended = (log.watched.front()).map_or(log.last_watched, |front| front.first - 1);
        self.ended.fetch_max(ended, Ordering::Release);
    }

    /// Marks a leading run of completed commands as ended, with fewer calls than two for each.
    fn confirm_completed(&self, log: &mut Log) {
        // After a failure, commands may end out of order.
        if !self.in_order || self.context().failure_count() > 0 {
            return;
        }
        let count = slow_event_calls::count_complete(self.context(), &log.watched, |it| &it.event);
        for watched in log.watched.range_mut(..count) {
            watched.has_ended |= watched.event.final_status(sys::CL_COMPLETE) == sys::CL_COMPLETE;
        }
    }

    /// Looks for failures among all running commands, after a sign that there may be one.
    pub(crate) fn look_for_failures(&self) {
        let Ok(mut log) = lock_unless_forked(&self.log) else {
            return;
        };
        for index in 0..log.watched.len() {
            self.look_at(&mut log, index);
        }
        self.forget_ended_locked(&mut log);
    }

    /// Writes the commands that have ended to the trace. Call it after a wait.
    #[inline]
    pub(crate) fn update_trace(&self) {
        if let Some(track) = &self.track {
            track.write_ended();
        }
    }

    /// Records how command `number` ended, which its waiter is about to report.
    pub(crate) fn note_end(&self, number: u64, status: cl_int) {
        let mut log = lock(&self.log);
        let index = log
            .watched
            .partition_point(|watched| watched.number < number);
        if (log.watched.get(index))
            .is_some_and(|watched| watched.number == number && !watched.has_ended)
        {
            self.log_status(&mut log, index, status, true);
            self.forget_ended_locked(&mut log);
        }
        if status < 0 {
            drop(log);
            self.note_reported();
        }
    }

    /// Call when a caller is told of a failure on this queue, so that `finish` does not repeat it.
    pub(crate) fn note_reported(&self) {
        self.look_for_failures();
        lock(&self.log).unreported = None;
    }

    /// How many commands with events may still be running.
    pub(crate) fn backlog(&self) -> usize {
        lock(&self.log).watched.len()
    }

    /// Whether commands with events are still running, and will end without the host's help.
    pub(crate) fn is_draining(&self) -> bool {
        !self.context().may_wait_for_host() && self.queue.flush().is_ok() && {
            self.forget_ended();
            self.backlog() > 0
        }
    }

    /// Waits in the driver, without the lock. Other threads' commands get events meanwhile, so that
    /// this wait is never the only one to hear of their failures.
    fn finish_after_failure(&self) -> Result<()> {
        let mut log = lock(&self.log);
        // The wait must go on, whether or not the driver takes a marker.
        let _ = self.fence_locked(&mut log);
        log.waits_in_driver += 1;
        drop(log);
        let finished = self.queue.finish();
        lock(&self.log).waits_in_driver -= 1;
        finished
    }

    /// Waits for all commands, and reports the first failure that no wait has reported yet.
    pub(crate) fn finish(&self) -> Result<()> {
        // To poll, there must be an event that ends last.
        let polls = self.waiting == Waiting::PollThenSleep && self.catch_up().is_ok();
        let mut log = lock_unless_forked(&self.log)?;
        self.read_report_locked(&mut log)?;
        let exposed = self.exposed.load(Ordering::Relaxed);
        let last = match log.watched.back() {
            _ if !polls => None,
            _ if exposed => self.mark(&mut log, None)?,
            _ if self.is_idle_locked(&log) => None,
            Some(last) if self.in_order && last.number == log.issued => Some(last.event.clone()),
            _ => self.mark(&mut log, None)?,
        };
        let number = log.issued;
        log.last_finished = number;
        if last.is_some() {
            self.flush_locked(&mut log, number)?;
        }
        let (finished, mut log) = match last {
            None if polls && self.ended() >= number => (Ok(()), log),
            // The driver may report a failure only once. This wait is brief, so it keeps the lock,
            // and no read on another thread ends before the failure is logged.
            None if polls => (self.queue.finish(), log),
            last => {
                drop(log);
                // A failed command may end early, so only the driver can tell when the rest has.
                let finished = match last.map(|last| last.wait(self.waiting)) {
                    Some(Ok(sys::CL_COMPLETE)) => Ok(()),
                    Some(_) => self.finish_after_failure(),
                    None => self.queue.finish(),
                };
                (finished, lock(&self.log))
            }
        };
        if let Err(error) = &finished {
            let status = error
                .status()
                .map_or(sys::CL_OUT_OF_RESOURCES, |status| status.0);
            self.log_end(&mut log, 0, status.min(-1));
        }
        self.forget_ended_locked(&mut log);
        let unreported = log.unreported.take();
        finished?;
        // An event whose status could not be read may still turn out to have failed.
        let unread = log
            .watched
            .front()
            .map_or(u64::MAX, |front| front.first - 1);
        self.ended.fetch_max(number.min(unread), Ordering::Release);
        unreported.map_or(Ok(()), |status| Err(Error::command_failed(status)))
    }
}

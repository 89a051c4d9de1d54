//! Reading a [`FailureReport`](crate::FailureReport) once for many launches.
//!
//! Only an event or a `clFinish` can show that a command has ended. So a launch with no event need
//! not have its report read until just before the queue's next command with an event, or its next
//! `finish`. The report names the launch that set it, and the failure counts from that one on.

use std::sync::Arc;

use claret_sys::cl_int;

use super::progress::Log;
use super::{Timeline, Tracking};
use crate::Result;
use crate::base::lock_unless_forked;
use crate::driver::Enqueue;

/// An id has 31 bits of its launch's number, so it tells apart no more commands than this.
const MOST_UNREAD: u64 = 1 << 30;

/// Device memory in which kernels record their failures.
pub(crate) trait Report: Send + Sync {
    /// Enqueues a `clEnqueueReadBuffer` of it, or gives the status of the refusal. A queue's lock
    /// is held, so it must not wait.
    ///
    /// # Safety
    ///
    /// `at` must come from an enqueue, and the memory still be alive.
    unsafe fn read(&self, at: Enqueue) -> std::result::Result<Box<dyn ReportCopy>, cl_int>;
}

/// Where a report is being read to.
pub(crate) trait ReportCopy: Send + Sync {
    /// The status of the failure that was read, and the [`launch_id`] that came with it, or 0.
    ///
    /// # Safety
    ///
    /// The read must have ended.
    unsafe fn failure(&self) -> Option<(cl_int, u32)>;
}

/// How a report names the command with this number. It is never 0.
pub(crate) fn launch_id(number: u64) -> u32 {
    (number as u32) << 1 | 1
}

/// The numbers of the first and the last launch that one read is for.
#[derive(Clone, Copy)]
struct Launches {
    first: u64,
    last: u64,
}

impl Launches {
    /// The number of the first that fails, if the report was set by the launch `id`. A later launch
    /// has a read of its own.
    fn failing_from(self, id: u32) -> Option<u64> {
        let distance = match id {
            0 => 0,
            _ => id.wrapping_sub(launch_id(self.first)).cast_signed() / 2,
        };
        let number = self.first + u64::try_from(distance).unwrap_or(0);
        (number <= self.last).then_some(number)
    }
}

/// Launches whose report has yet to be read. None of them has an event, nor has a later command.
pub(super) struct Unread {
    report: Arc<dyn Report>,
    launches: Launches,
}

/// A read that has been enqueued.
pub(super) struct Reading {
    copy: Box<dyn ReportCopy>,
    launches: Launches,
}

impl Reading {
    /// The status of the failure that was read, and the number of the launch that it starts at.
    ///
    /// # Safety
    ///
    /// The read must have ended.
    pub(super) unsafe fn failure(&self) -> Option<(cl_int, u64)> {
        // SAFETY: passed on from the caller.
        let (status, id) = unsafe { self.copy.failure() }?;
        Some((status, self.launches.failing_from(id)?))
    }
}

impl Timeline {
    /// The lowest number that a command enqueued from now on can have.
    pub(crate) fn next_number(&self) -> Result<u64> {
        Ok(lock_unless_forked(&self.log)?.issued + 1)
    }

    /// Undertakes to read `report` for a launch that has been enqueued with the id of `first`, which
    /// came from [`Self::next_number`]. If this gives `false`, the caller must read it.
    ///
    /// # Safety
    ///
    /// The report's memory must stay alive until the launch has ended or has an event behind it.
    pub(crate) unsafe fn read_later<R: Report + 'static>(
        &self,
        report: &Arc<R>,
        first: u64,
    ) -> bool {
        let Ok(mut log) = lock_unless_forked(&self.log) else {
            return false;
        };
        let last = log.issued;
        if last < first || log.last_watched.max(log.last_finished) >= first {
            return false;
        }
        let unread = log.unread.get_or_insert_with(|| Unread {
            report: report.clone(),
            launches: Launches { first, last },
        });
        let joins = std::ptr::addr_eq(Arc::as_ptr(&unread.report), Arc::as_ptr(report))
            && last - unread.launches.first < MOST_UNREAD;
        if joins {
            let first = first.min(unread.launches.first);
            unread.launches = Launches { first, last };
        }
        joins
    }

    /// Enqueues the read that earlier launches are due, if any. Call it before a launch with no id.
    pub(crate) fn read_report(&self) -> Result<()> {
        self.read_report_locked(&mut *lock_unless_forked(&self.log)?)
    }

    #[inline]
    pub(super) fn read_report_locked(&self, log: &mut Log) -> Result<()> {
        match log.unread.take() {
            Some(unread) => {
                (self.enqueue_read(log, &unread)).inspect_err(|_| log.unread = Some(unread))
            }
            None => Ok(()),
        }
    }

    #[inline(never)]
    fn enqueue_read(&self, log: &mut Log, unread: &Unread) -> Result<()> {
        let mut copy = None;
        // SAFETY: the closure passes its argument on, and the caller of `read_later` keeps the
        // memory.
        let event = unsafe {
            let read = |at| match unread.report.read(at) {
                Ok(started) => {
                    copy = Some(started);
                    claret_sys::CL_SUCCESS
                }
                Err(status) => status,
            };
            self.enqueue_locked(log, "clEnqueueReadBuffer", None, Tracking::Event, read)
        }?;
        // The lock has kept everyone from seeing the event end.
        if let (Some(copy), Some(event), Some(watched)) = (copy, event, log.watched.back_mut()) {
            let launches = unread.launches;
            let reading = Arc::new(Reading { copy, launches });
            watched.reading = Some(reading.clone());
            // SAFETY: an event asks for its failure only once the command has ended.
            event.fail_with(move || unsafe { reading.failure() }.map(|(status, _)| status));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_names_its_launch_wherever_its_bits_wrap() {
        for first in [5, (1 << 31) - 2, (1 << 32) - 1, 1 << 40] {
            let last = first + 3;
            let from = |id| Launches { first, last }.failing_from(id);
            for number in first..=last {
                assert_eq!(from(launch_id(number)), Some(number));
            }
            assert_eq!(from(launch_id(last + 1)), None);
            assert_eq!(from(launch_id(first - 4)), Some(first));
            assert_eq!(from(0), Some(first));
        }
    }
}

//! Commands that are recorded once and replayed.

mod native;

use std::fmt;
use std::mem::take;
use std::sync::Arc;

use claret_sys::cl_command_buffer_khr;
use native::Native;
use smallvec::SmallVec;

use crate::base::retry_or_leak;
use crate::objects::memory::Root;
use crate::objects::queue::capture::{Capture, Need, Step, needs_of};
use crate::objects::{Command, Use};
use crate::order::Contents;
use crate::{Access, Args, Error, ErrorKind, FailureReport, Queue, Reference, Result};

/// Launches, fills and copies that are recorded once, and replayed with one call.
///
/// It is the driver's own command buffer where that has `cl_khr_command_buffer` 0.9.5 or later for
/// a queue with these settings. Elsewhere claret replays the commands itself, with every argument
/// already checked and set.
///
/// ```
/// use claret::{CommandBuffer, Queue};
///
/// let queue = Queue::best()?;
/// let (mut older, mut newer) = (queue.upload(&[1u32, 2])?, queue.upload(&[3u32, 4])?);
/// // SAFETY: copies and fills are sound whatever the buffers hold.
/// let shift = unsafe {
///     CommandBuffer::record(&queue, |queue| {
///         queue.copy(&mut older, &newer)?;
///         queue.fill(&mut newer, 0)
///     })
/// }?;
/// shift.replay(&queue)?;
/// assert_eq!(queue.download(&older)?, [3, 4]);
/// shift.replay(&queue)?;
/// assert_eq!(queue.download(&older)?, [0, 0]);
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "cl_command_buffer_khr", alias = "cl_khr_command_buffer")]
pub struct CommandBuffer {
    /// It is released before the objects that it names.
    native: Option<Native>,
    steps: Vec<Step>,
    needs: Vec<Need>,
    queue: Queue,
}

impl CommandBuffer {
    /// Records, without running them, the commands that `commands` sends through the queue that it
    /// is given: launches, typed or by name, fills and copies.
    ///
    /// The command buffer keeps their memory alive. A buffer that `commands` makes with
    /// [`Queue::zeroed`] is zeroed at each replay.
    ///
    /// # Errors
    ///
    /// The error of `commands`. Any other command, such as a transfer or a map, is refused.
    /// So is a step such as `x = f(&x)`, which drops an input and keeps a new buffer of its size:
    /// every replay would read the first `x`.
    ///
    /// # Safety
    ///
    /// The commands run at each replay and not now, when their borrows have ended. Each must be
    /// sound whatever its memory then holds, and no code may count on the memory that they write
    /// having been written, or staying unchanged, for its own soundness. A sort counts on that
    /// between its passes, for one. Fills, copies and `safe fn` kernels on buffers of your own meet
    /// this unless they are replayed during another call that has borrowed what they write, from
    /// another thread or from that call's closure.
    ///
    /// ```compile_fail,E0133
    /// # let queue = claret::Queue::best()?;
    /// claret::CommandBuffer::record(&queue, |_| Ok(()))?;
    /// # claret::Result::Ok(())
    /// ```
    #[doc(
        alias = "clCreateCommandBufferKHR",
        alias = "clFinalizeCommandBufferKHR"
    )]
    pub unsafe fn record(
        queue: &Queue,
        commands: impl FnOnce(&Queue) -> Result<()>,
    ) -> Result<Self> {
        let (queue, capture) = (queue.plain(), Arc::new(Capture::new()));
        let outcome = commands(&queue.capturing(capture.clone()));
        let closed = capture.close();
        let (steps, needs) = outcome.and(closed)?;
        let native = Native::record(&queue, &steps);
        Ok(Self::new(queue, native, steps, needs))
    }

    /// Adopts a command buffer that other code recorded for `queue`, where alone it can be replayed.
    ///
    /// `memory` lists the buffers and images that its commands use, as a launch's arguments do:
    /// `&` to read and `&mut` to write. They are kept alive, and each replay is ordered by them.
    ///
    /// # Errors
    ///
    /// If `raw` is null, or an entry is not memory of the queue's context.
    /// [`Unsupported`](ErrorKind::Unsupported) without `cl_khr_command_buffer` 0.9.5 or later.
    ///
    /// # Safety
    ///
    /// `raw` must be null or finalised for `queue` alone, and the caller must own a reference for
    /// [`Reference::Take`]. Its commands must be as [`record`](Self::record) asks, and may use
    /// claret's memory only as `memory` says. All else that they use must outlive their replays.
    #[doc(alias = "clRetainCommandBufferKHR")]
    pub unsafe fn from_raw(
        queue: &Queue,
        raw: cl_command_buffer_khr,
        reference: Reference,
        memory: impl Args,
    ) -> Result<Self> {
        let needs = memory.with_arguments(|memory| needs_of(queue, memory))?;
        // SAFETY: passed on from the caller.
        let native = unsafe { Native::adopt(queue, raw, reference) }?;
        Ok(Self::new(queue.plain(), Some(native), Vec::new(), needs))
    }

    fn new(queue: Queue, native: Option<Native>, steps: Vec<Step>, mut needs: Vec<Need>) -> Self {
        if needs.iter().all(|need| need.access == Access::Read) {
            // Writing something keeps one replay from overlapping another.
            needs.push(Need {
                root: Arc::new(Root::new(queue.context(), None, 0, Contents::Valid)),
                size: 0,
                range: 0..0,
                access: Access::Write,
                report: None,
            });
        }
        Self {
            native,
            steps,
            needs,
            queue,
        }
    }

    /// Runs the commands, without waiting, in order with all else that uses their memory.
    ///
    /// # Errors
    ///
    /// If `queue` is of another context or device than the recording's, or some of the memory is
    /// mapped, has been truncated, or was [`Atomics`](crate::Atomics) that have been dropped. An
    /// [adopted](Self::from_raw) one takes only its own queue.
    #[doc(alias = "clEnqueueCommandBufferKHR")]
    pub fn replay(&self, queue: &Queue) -> Result<()> {
        queue
            .context()
            .check_owns(self.queue.context().handle(), "the command buffer")?;
        if queue.device() != self.queue.device() {
            let (recorded, given) = (self.queue.device(), queue.device());
            let message = format!("the commands were recorded for {recorded}, not for {given}");
            return Err(Error::invalid(message));
        }
        if self.native.is_some() && self.steps.is_empty() && *queue != self.queue {
            return Err(Error::invalid(
                "an adopted command buffer replays only on the queue that it was recorded for",
            ));
        }
        let mut uses = SmallVec::<[Use<'_>; 16]>::new();
        for need in &self.needs {
            if need.root.size() != need.size {
                let (then, now) = (need.size, need.root.size());
                let message =
                    format!("a recorded buffer of {then} bytes has been truncated to {now}");
                return Err(Error::new(ErrorKind::OutOfBounds, message));
            }
            uses.push(Use {
                root: &need.root,
                range: need.range.clone(),
                access: need.access,
            });
        }
        let mut reports = self.needs.iter().filter_map(|need| need.report.as_ref());
        if reports.clone().next().is_some() {
            queue.timeline().read_report()?;
        }
        FailureReport::clearing_failures(reports.clone(), queue, || {
            self.enqueue(queue, &mut uses)
        })?;
        reports.try_for_each(|report| report.check(queue, uses.iter().cloned()))
    }

    /// `uses` are those of the needs.
    fn enqueue<'a>(&self, queue: &'a Queue, uses: &mut [Use<'a>]) -> Result<()> {
        let mut command = Command::new(queue);
        command.claim(uses)?;
        // SAFETY: all of the memory is claimed, and the caller of `record` vouched for the kernels.
        unsafe {
            match &self.native {
                // Drivers disagree on which other queues they accept.
                Some(native) if *queue == self.queue => native.enqueue(&mut command),
                _ => self
                    .steps
                    .iter()
                    .try_for_each(|step| step.enqueue(&mut command)),
            }
        }
    }

    /// The number of commands that claret recorded, which is none if it was adopted.
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Whether claret recorded no command.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The queue that the commands were recorded for. Replays are fastest there.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// The driver's own command buffer, valid while `self` lives, or `None` if claret replays.
    pub fn as_raw(&self) -> Option<cl_command_buffer_khr> {
        self.native.as_ref().map(Native::raw)
    }
}

impl Drop for CommandBuffer {
    fn drop(&mut self) {
        // The driver's command buffer holds no reference to its kernels' arguments.
        if self.native.is_some() && self.queue.timeline().last_running().is_some() {
            let in_use = (
                self.native.take(),
                take(&mut self.steps),
                take(&mut self.needs),
            );
            let queue = self.queue.clone();
            retry_or_leak(in_use, move |in_use| {
                let Ok(replays) = queue.marker() else {
                    return Err(in_use);
                };
                replays.keep_alive(in_use);
                Ok(())
            });
        }
    }
}

impl fmt::Debug for CommandBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CommandBuffer")
            .field("commands", &self.len())
            .field("in_driver", &self.native.is_some())
            .field("queue", &self.queue)
            .finish()
    }
}

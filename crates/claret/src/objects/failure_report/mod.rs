//! How a kernel tells claret that it has failed.

mod copies;

use std::fmt;
use std::sync::{Arc, Mutex};

use smallvec::SmallVec;

use self::copies::Copies;
use crate::base::lock;
use crate::objects::transfer::{Direction, fill_bytes};
use crate::objects::{Command, Use, WithEvent};
use crate::{Access, Argument, Buffer, ErrorKind, Event, Kernel, Queue, Result, Shape};

/// Words of device memory in which a kernel can record that it has failed.
///
/// A launch through [`launch`](Self::launch) counts as failed if the first word is not 0 when it
/// ends. As for any failed command, the next wait returns an error, and what the kernel could write
/// is poisoned. The call does not wait, but it does add a small read to the queue.
///
/// Launches that share a report run one after another, and those that were enqueued behind a
/// failed one fail with it. So a library keeps one for each queue, in a
/// [`QueueLocal`](crate::QueueLocal).
///
/// ```
/// use claret::{Argument, FailureReport, Program, Queue};
///
/// let queue = Queue::best()?;
/// let source = "kernel void odd(uint n, global uint *report) { report[0] = n % 2, report[1] = n; }";
/// let odd = Program::builder().text("odd.cl", source).build(queue.context())?.kernel("odd")?;
/// let report = FailureReport::new(&queue, |words| format!("{} is odd", words[1]))?;
/// // SAFETY: the arguments match, and one item writes two of the report's words.
/// unsafe { report.launch(&odd, &queue, 1, &[Argument::value(&7u32)]) }?;
/// assert!(queue.finish().unwrap_err().to_string().contains("7 is odd"));
/// # claret::Result::Ok(())
/// ```
#[derive(Clone)]
pub struct FailureReport(Arc<State>);

struct State {
    words: Buffer<u32>,
    copies: Copies,
    /// The latest read, which ends after all the others.
    latest: Mutex<Option<Event>>,
}

type Words = [u32; FailureReport::WORDS];

impl FailureReport {
    /// How many words a report has.
    pub const WORDS: usize = 16;

    /// A report of zeros. `explain` turns a report that is set into a message. It runs on any thread,
    /// and must not call claret.
    ///
    /// # Errors
    ///
    /// If the memory cannot be allocated.
    pub fn new(queue: &Queue, explain: fn(&[u32; Self::WORDS]) -> String) -> Result<Self> {
        Ok(Self(Arc::new(State {
            words: queue.plain().zeroed(Self::WORDS)?,
            copies: Copies::new(explain),
            latest: Mutex::default(),
        })))
    }

    /// Launches `kernel` with `arguments`, and then the report as a `global uint *`.
    ///
    /// # Errors
    ///
    /// As for [`Kernel::launch`].
    ///
    /// # Safety
    ///
    /// As for [`Kernel::launch`].
    pub unsafe fn launch(
        &self,
        kernel: &Kernel,
        queue: &Queue,
        shape: impl Into<Shape>,
        arguments: &[Argument<'_>],
    ) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe { self.launch_unread(kernel, queue, shape, arguments) }?;
        if queue.is_capturing() {
            return Ok(());
        }
        let words = Argument::slice(&self.0.words, Access::Write);
        let all = arguments.iter().chain([&words]);
        self.check(queue, all.filter_map(Argument::used))
    }

    /// Like [`launch`](Self::launch), but adds no read. What the kernel records fails the next
    /// `launch` instead, so this is for a kernel whose results only that one uses.
    ///
    /// # Errors
    ///
    /// As for [`Kernel::launch`].
    ///
    /// # Safety
    ///
    /// As for [`Kernel::launch`].
    pub unsafe fn launch_unread(
        &self,
        kernel: &Kernel,
        queue: &Queue,
        shape: impl Into<Shape>,
        arguments: &[Argument<'_>],
    ) -> Result<()> {
        let (shape, mut all) = (shape.into(), SmallVec::<[_; 32]>::from_slice(arguments));
        all.push(Argument::slice(&self.0.words, Access::Write));
        // SAFETY: passed on from the caller.
        let launch = || unsafe { kernel.launch(queue, shape, &all[..]) };
        Self::clearing_failures([self], queue, launch)?;
        if let Some(capture) = queue.capture() {
            capture.add_report(self.0.words.region(), self);
        }
        Ok(())
    }

    /// Runs `enqueue`. An earlier failure has poisoned its report, so if that is the error, this
    /// clears the reports and tries again.
    pub(crate) fn clearing_failures<'a>(
        reports: impl IntoIterator<Item = &'a Self>,
        queue: &Queue,
        mut enqueue: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        match enqueue() {
            Err(error) if error.kind() == ErrorKind::Poisoned => {
                let queue = queue.plain();
                (reports.into_iter()).try_for_each(|report| report.clear(&queue))?;
                enqueue()
            }
            outcome => outcome,
        }
    }

    fn clear(&self, queue: &Queue) -> Result<()> {
        let region = self.0.words.region();
        let mut command = Command::begin(queue, &mut [region.used(Access::Overwrite)])?;
        let (place, bytes) = (region.root.place(), region.bytes.clone());
        // SAFETY: the region is claimed, and a whole number of words.
        unsafe { fill_bytes(&mut command, place, bytes, &[0; 4]) }
    }

    /// Reads the report in a command that fails if it is set. That command counts as the last to
    /// write what the kernel could, so the failure reaches whatever depends on the kernel.
    pub(crate) fn check<'a>(
        &'a self,
        queue: &'a Queue,
        kernels_uses: impl Iterator<Item = Use<'a>>,
    ) -> Result<()> {
        let written = kernels_uses.filter(|used| used.access != Access::Read);
        let mut uses: SmallVec<[_; 16]> = written.collect();
        uses.iter_mut().for_each(|used| used.access = Access::Write);
        let copy = self.0.copies.take(queue.context())?;
        let (place, host) = (self.0.words.region().root.place(), copy.address().cast());
        let bytes = 0..size_of::<Words>();
        let mut command = Command::begin(queue, &mut uses)?;
        command.moving(size_of::<Words>());
        // SAFETY: the kernel's uses include the report. The copy has room for it, and `State::drop`
        // keeps that memory until the read has ended.
        let event =
            unsafe { Direction::ToHost.enqueue(WithEvent, &mut command, place, bytes, host) }?;
        // SAFETY: an event asks for its failure only once the command has ended.
        let missed = event.fail_with(move || unsafe { copy.failure() });
        let _earlier = lock(&self.0.latest).replace(event);
        drop(command);
        missed.inspect_err(|error| uses.iter().for_each(|used| used.root.usage.poison(error)))
    }
}

impl Drop for State {
    fn drop(&mut self) {
        let running = |latest: &Event| !latest.has_ended().unwrap_or(false);
        if let Some(latest) = lock(&self.latest).take().filter(running) {
            latest.keep_alive(self.copies.blocks());
        }
    }
}

impl fmt::Debug for FailureReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FailureReport").finish_non_exhaustive()
    }
}

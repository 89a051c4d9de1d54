//! How a kernel tells claret that it has failed.

mod copies;
mod reader;

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use self::copies::Copies;
use self::reader::Reader;
use crate::base::{JOBS, retry_or_leak};
use crate::objects::kernel::parts::poison_outputs;
use crate::objects::transfer::{Direction, fill_bytes};
use crate::objects::{Command, Use, WithEvent};
use crate::order::{ReportCopy, Timeline, launch_id};
use crate::{Access, Argument, Buffer, ErrorKind, Kernel, Queue, Result, Shape};

/// Words of device memory in which a kernel can record that it has failed.
///
/// A kernel fails by setting the first word, and must leave a report that is already set as it is.
/// As for any failed command, the next wait returns an error, and what the kernel could write is
/// poisoned. The launch does not wait, and one small read before the next wait usually serves all
/// launches since the last.
///
/// Each launch is given an id, which a kernel that fails stores in the last word. If it does not,
/// the launches before it that shared the read count as failed too.
///
/// Launches that share a report run one after another, and those that were enqueued behind a
/// failed one fail with it. So a library keeps one for each queue, in a
/// [`QueueLocal`](crate::QueueLocal).
///
/// ```
/// use claret::{Argument, FailureReport, Program, Queue};
///
/// let queue = Queue::best()?;
/// let source = "kernel void odd(uint n, global uint *report, uint id) {
///     if (n % 2 && !report[0]) report[0] = 1, report[1] = n, report[16] = id;
/// }";
/// let odd = Program::builder().text("odd.cl", source).build(queue.context())?.kernel("odd")?;
/// let report = FailureReport::new(&queue, |words| format!("{} is odd", words[1]))?;
/// // SAFETY: the arguments match, and one item writes three of the report's words.
/// unsafe { report.launch(&odd, &queue, 1, &[Argument::value(&7u32)]) }?;
/// assert!(queue.finish().unwrap_err().to_string().contains("7 is odd"));
/// # claret::Result::Ok(())
/// ```
#[derive(Clone)]
pub struct FailureReport(Arc<State>);

struct State {
    words: Buffer<u32>,
    copies: Copies,
    reader: Arc<Reader>,
    /// The queue whose commands the ids name. A launch on another has none, and is read at once.
    home: Arc<Timeline>,
}

type Words = [u32; FailureReport::WORDS];

impl FailureReport {
    /// How many words a report has.
    pub const WORDS: usize = 17;

    /// A report of zeros. `explain` turns a report that is set into a message. It runs on any thread,
    /// and must not call claret.
    ///
    /// # Errors
    ///
    /// If the memory cannot be allocated.
    pub fn new(queue: &Queue, explain: fn(&[u32; Self::WORDS]) -> String) -> Result<Self> {
        let words = queue.plain().zeroed(Self::WORDS)?;
        Ok(Self(Arc::new(State {
            reader: Arc::new(Reader::new(words.region().root.place())),
            words,
            copies: Copies::new(explain),
            home: queue.timeline().clone(),
        })))
    }

    /// Launches `kernel` with `arguments`, then the report as a `global uint *`, and then the
    /// launch's id as a `uint`.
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
        let first = unsafe { self.enqueue(kernel, queue, shape.into(), arguments) }?;
        self.read(queue, first, arguments)
    }

    /// Like [`Kernel::launch_in_parts`], with the arguments of [`launch`](Self::launch). The parts
    /// share one read.
    ///
    /// # Errors
    ///
    /// As for [`Kernel::launch_in_parts`].
    ///
    /// # Safety
    ///
    /// As for [`Kernel::launch_in_parts`].
    pub unsafe fn launch_in_parts(
        &self,
        kernel: &Kernel,
        queue: &Queue,
        parts: &[Shape],
        arguments: &[Argument<'_>],
    ) -> Result<()> {
        // SAFETY: passed on from the caller.
        let enqueue = |&part: &Shape| unsafe { self.enqueue(kernel, queue, part, arguments) };
        let mut launches = parts.iter().map(enqueue);
        let Some(first) = launches.next().transpose()? else {
            return Ok(());
        };
        let rest = launches.try_for_each(|launched| launched.map(drop));
        // Left unread, the first part's failure would be blamed on a later launch.
        let read = self.read(queue, first, arguments);
        rest.map_err(|error| poison_outputs(queue, arguments, error))?;
        read
    }

    /// Sees that the report is read, for the launches from the one that `enqueue` gave `first` for.
    fn read(&self, queue: &Queue, first: Option<u64>, arguments: &[Argument<'_>]) -> Result<()> {
        let read_later = |first| self.read_later(queue, first, arguments);
        if queue.is_capturing() || first.map_or(Ok(false), read_later)? {
            return Ok(());
        }
        let words = Argument::slice(&self.0.words, Access::Write);
        let all = arguments.iter().chain([&words]);
        self.check(queue, all.filter_map(Argument::used))
    }

    /// Like [`launch`](Self::launch), but is due no read. What the kernel records fails the next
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
        // SAFETY: passed on from the caller.
        unsafe { self.enqueue(kernel, queue, shape.into(), arguments) }.map(drop)
    }

    /// Gives the number that the launch's id stands for, if it has one. That is its own, or that of
    /// a command just before it.
    ///
    /// # Safety
    ///
    /// As for [`Kernel::launch`].
    unsafe fn enqueue(
        &self,
        kernel: &Kernel,
        queue: &Queue,
        shape: Shape,
        arguments: &[Argument<'_>],
    ) -> Result<Option<u64>> {
        let State { words, home, .. } = &*self.0;
        let has_id = Arc::ptr_eq(queue.timeline(), home) && !queue.is_capturing();
        let first = Self::clearing_failures([self], queue, || {
            let first = has_id.then(|| home.next_number()).transpose()?;
            let (id, mut all) = (first.map_or(0, launch_id), SmallVec::<[_; 32]>::new());
            all.extend_from_slice(arguments);
            all.extend([Argument::slice(words, Access::Write), Argument::value(&id)]);
            // SAFETY: passed on from the caller.
            unsafe { kernel.launch(queue, shape, &all[..]) }.map(|()| first)
        })?;
        if let Some(capture) = queue.capture() {
            capture.add_report(words.region(), self);
        }
        Ok(first)
    }

    /// Leaves the read to the queue, if that is still possible for a launch with the id of `first`.
    fn read_later(&self, queue: &Queue, first: u64, arguments: &[Argument<'_>]) -> Result<bool> {
        let State {
            copies,
            reader,
            home,
            ..
        } = &*self.0;
        // The failure would count from the zeroing of a new input, and so poison that.
        let zeroed_an_input =
            (arguments.iter().filter_map(Argument::region)).any(|(it, access)| {
                access == Access::Read && it.root.usage.is_written_since(home, first)
            });
        if zeroed_an_input {
            return Ok(false);
        }
        // A read that takes the room before the last step has an event, so that step then refuses.
        reader.prepare(copies, queue.context())?;
        // SAFETY: `State::drop` puts an event behind the last launch.
        Ok(unsafe { home.read_later(reader, first) })
    }

    /// Runs `enqueue`. An earlier failure has poisoned its report, so if that is the error, this
    /// clears the reports and tries again.
    pub(crate) fn clearing_failures<'a, T>(
        reports: impl IntoIterator<Item = &'a Self>,
        queue: &Queue,
        mut enqueue: impl FnMut() -> Result<T>,
    ) -> Result<T> {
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
        if !command.has_poisoned_memory() {
            // The error was about other memory, and the report may hold a failure yet to be read.
            return Ok(());
        }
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
        let missed = event.fail_with(move || unsafe { copy.failure() }.map(|(status, _)| status));
        drop(command);
        missed.inspect_err(|error| uses.iter().for_each(|used| used.poison_if_written(error)))
    }
}

impl Drop for State {
    fn drop(&mut self) {
        let Some(last) = self.words.region().root.usage.last_write() else {
            return;
        };
        // An event for the last use ends after every read, the one that is still due included.
        let in_use = (self.words.region().clone(), self.copies.blocks());
        retry_or_leak(in_use, move |in_use| {
            let Ok(event) = last.event() else {
                return Err(in_use);
            };
            let (_, blocks) = in_use;
            // If the end cannot be followed, the job is leaked.
            let _ = event.map(|event| event.on_end(&JOBS, move |_| drop(blocks)));
            Ok(())
        });
    }
}

impl fmt::Debug for FailureReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FailureReport").finish_non_exhaustive()
    }
}

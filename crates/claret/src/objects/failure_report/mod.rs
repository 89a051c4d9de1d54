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
        unsafe { self.launch_series(queue, [(kernel, shape.into(), arguments)]) }
    }

    /// Like [`launch`](Self::launch) for each kernel, shape and arguments in turn, with one read.
    ///
    /// The last must use what the others write, and be able to write all of the results. A failure
    /// in any of them then poisons those.
    ///
    /// # Errors
    ///
    /// As for [`Kernel::launch`]. If some were enqueued, what the last of those could write is
    /// poisoned.
    ///
    /// # Safety
    ///
    /// As for [`Kernel::launch`], for each.
    pub unsafe fn launch_series<'a>(
        &self,
        queue: &Queue,
        launches: impl IntoIterator<Item = (&'a Kernel, Shape, &'a [Argument<'a>])>,
    ) -> Result<()> {
        let mut launches = launches.into_iter().map(|(kernel, shape, arguments)| {
            // SAFETY: passed on from the caller.
            let enqueue = || unsafe { self.enqueue(kernel, queue, shape, arguments) };
            Self::clearing_failures([self], queue, enqueue).map(|number| (number, arguments))
        });
        let Some((mut number, mut arguments)) = launches.next().transpose()? else {
            return Ok(());
        };
        let rest = launches.try_for_each(|launched| {
            launched.map(|(next, own)| (number, arguments) = (number.and(next), own))
        });
        // Left unread, a failure would be blamed on a later launch.
        let read = self.read(queue, number, arguments);
        rest.map_err(|error| poison_outputs(queue, arguments, error))?;
        read
    }

    /// Sees that the report is read, for the launch that `enqueue` gave `number` for.
    fn read(&self, queue: &Queue, number: Option<u64>, arguments: &[Argument<'_>]) -> Result<()> {
        let read_later = |number| self.read_later(queue, number);
        if queue.is_capturing() || number.map_or(Ok(false), read_later)? {
            return Ok(());
        }
        let words = Argument::slice(&self.0.words, Access::Write);
        let all = arguments.iter().chain([&words]);
        self.check(queue, all.filter_map(Argument::used))
    }

    /// Gives the number that the launch's id stands for, if a failure can count from there. That is
    /// its own, or that of a command just before it.
    ///
    /// # Safety
    ///
    /// As for [`Kernel::launch`].
    unsafe fn enqueue(
        &self,
        kernel: &Kernel,
        queue: &Queue,
        mut shape: Shape,
        arguments: &[Argument<'_>],
    ) -> Result<Option<u64>> {
        let State { words, home, .. } = &*self.0;
        let has_id = Arc::ptr_eq(queue.timeline(), home) && !queue.is_capturing();
        let number = has_id.then(|| home.next_number()).transpose()?;
        let (id, mut all) = (number.map_or(0, launch_id), SmallVec::<[_; 32]>::new());
        all.extend_from_slice(arguments);
        all.extend([Argument::slice(words, Access::Write), Argument::value(&id)]);
        // Behind a brief launch, a read of its results would not wait for the report.
        shape.is_brief = false;
        // SAFETY: passed on from the caller.
        unsafe { kernel.launch(queue, shape, &all[..]) }?;
        if let Some(capture) = queue.capture() {
            capture.add_report(words.region(), self);
        }
        // The failure would count from the zeroing of a new input, and so poison that.
        let zeroed_an_input = |number| {
            (arguments.iter().filter_map(Argument::region)).any(|(it, access)| {
                access == Access::Read && it.root.usage.is_written_since(home, number)
            })
        };
        Ok(number.filter(|&number| !zeroed_an_input(number)))
    }

    /// Leaves the read to the queue, if that is still possible for a launch with the id of `number`.
    fn read_later(&self, queue: &Queue, number: u64) -> Result<bool> {
        let State {
            copies,
            reader,
            home,
            ..
        } = &*self.0;
        // A read that takes the room before the last step has an event, so that step then refuses.
        reader.prepare(copies, queue.context())?;
        // SAFETY: `State::drop` puts an event behind the last launch.
        Ok(unsafe { home.read_later(reader, number) })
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

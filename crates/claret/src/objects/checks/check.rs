//! One operation's check, and the choice of a way that passes it.

use std::fmt;

use xxhash_rust::xxh3::xxh3_128;

use super::verdicts::{Entry, Verdict};
use crate::base::kernel_failures::is_reported_by_kernel;
use crate::{Context, Device, Error, ErrorKind, Queue, Result};

type Job = Box<dyn Fn(&Queue, usize) -> Result<()> + Send + Sync>;

/// An operation, the ways to do it, and a job with a known answer that tells which of them work.
///
/// ```
/// use claret::Queue;
/// use claret::checks::{Check, compare};
///
/// let ways = ["with a copy", "through the host"];
/// let check = Check::new("duplicates", "my-library 1.0", ways, |queue, way| {
///     let original = queue.upload(&[1u8, 2, 3])?;
///     let duplicate = match way {
///         0 => queue.duplicate(&original)?,
///         _ => queue.upload(&queue.download(&original)?)?,
///     };
///     compare("a duplicate", &queue.download(&duplicate)?, &[1, 2, 3])
/// });
/// assert_eq!(check.choose(&Queue::best()?)?, 0);
/// # claret::Result::Ok(())
/// ```
pub struct Check {
    operation: String,
    /// A hash of the operation and the revision.
    id: u128,
    pub(crate) ways: Vec<Way>,
    job: Job,
    pub(crate) is_always_needed: bool,
}

pub(crate) struct Way {
    pub(crate) name: String,
    /// A hash of the check's id, and of the names of the ways up to this one.
    id: u128,
}

/// Marks the context in which a check is running, and says which way it is trying.
#[derive(Clone, Copy)]
pub(crate) struct Trial {
    check: u128,
    way: usize,
}

impl Check {
    /// A check of `operation`, with the names of its `ways`, best first.
    ///
    /// `job` does the operation in the way with the given index, and [compares](super::compare)
    /// the result. It gets a queue of its own, on which [`choose`](Self::choose) gives that index.
    /// `revision` must change whenever the code under test does, so that old verdicts are not used.
    pub fn new(
        operation: impl Into<String>,
        revision: &str,
        ways: impl IntoIterator<Item: Into<String>>,
        job: impl Fn(&Queue, usize) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        let extend =
            |id: u128, text: &str| xxh3_128(&[&id.to_le_bytes(), text.as_bytes()].concat());
        let operation = operation.into();
        let id = extend(extend(0, &operation), revision);
        let ways = ways.into_iter().scan(id, |latest, name| {
            let name = name.into();
            *latest = extend(*latest, &name);
            Some(Way { name, id: *latest })
        });
        Self {
            operation,
            id,
            ways: ways.collect(),
            job: Box::new(job),
            is_always_needed: false,
        }
    }

    /// Runs this check on every driver, for code that claret's own tests say nothing about.
    #[must_use]
    pub fn on_every_driver(mut self) -> Self {
        self.is_always_needed = true;
        self
    }

    /// The name of the operation.
    pub fn operation(&self) -> &str {
        &self.operation
    }

    /// The index of the first way that passes on the device of `queue`. Where checks
    /// [are not needed](super::are_needed), that is 0.
    ///
    /// With no verdict yet, this runs the job and waits for it. It never uses `queue` itself, which
    /// may be recording a command buffer or waiting for a user event.
    ///
    /// # Errors
    ///
    /// [`WrongResult`](ErrorKind::WrongResult) if no way passes. An error that gives no verdict,
    /// such as a full device, is returned as it is, and the next call tries again.
    pub fn choose(&self, queue: &Queue) -> Result<usize> {
        self.choose_for(queue.context(), queue.device())
    }

    pub(crate) fn choose_for(&self, context: &Context, device: &Device) -> Result<usize> {
        self.first_that_passes(context, device, |way| {
            let run = || self.run(context, device, way);
            (self.entry(device, way)?.kept_or(device, run))
                .map(Some)
                .map_err(|error| error.because(format_args!("checking {}", self.operation)))
        })?
        .ok_or_else(|| Error::invalid(format!("{} has no way to check", self.operation)))
    }

    /// Like [`choose`](Self::choose), for a caller that holds a lock. It gives nothing where that
    /// would have to run the job.
    pub(crate) fn choose_without_waiting(&self, queue: &Queue) -> Result<Option<usize>> {
        let device = queue.device();
        self.first_that_passes(queue.context(), device, |way| {
            Ok(self.entry(device, way)?.known())
        })
    }

    #[inline]
    fn first_that_passes(
        &self,
        context: &Context,
        device: &Device,
        verdict_on: impl Fn(usize) -> Result<Option<Verdict>>,
    ) -> Result<Option<usize>> {
        match context.trial() {
            Some(trial) if trial.check == self.id => return Ok(Some(trial.way)),
            _ if !(context.needs_checks() || self.is_always_needed) => return Ok(Some(0)),
            _ => {}
        }
        let mut faults = Vec::new();
        for way in 0..self.ways.len() {
            match verdict_on(way)? {
                Some(Verdict::Passed) => return Ok(Some(way)),
                Some(Verdict::Failed(fault)) => faults.push(self.fault_of(way, &fault)),
                None => return Ok(None),
            }
        }
        let message = format!(
            "the driver {} {} fails claret's check of {} on {} ({}); update the driver or choose \
             another device, and see `claret doctor`",
            device.platform().name(),
            device.driver_version(),
            self.operation,
            device.name(),
            faults.join("; "),
        );
        Err(Error::new(ErrorKind::WrongResult, message))
    }

    pub(crate) fn fault_of(&self, way: usize, fault: &str) -> String {
        format!("{}, {fault}", self.ways[way].name)
    }

    pub(crate) fn entry(&self, device: &Device, way: usize) -> Result<std::sync::Arc<Entry>> {
        Entry::of(device, self.ways[way].id)
    }

    /// Runs the job on a queue and memory of its own. It shares only built programs with `context`.
    pub(crate) fn run(&self, context: &Context, device: &Device, way: usize) -> Result<()> {
        let check = self.id;
        // A driver may run a context's queues in turn, so one that waits for the host could hold
        // the job up for good.
        let context = match context.handle().may_wait_for_host() {
            true => Context::new(device)?.for_trial(Trial { check, way }),
            false => context.for_trial(Trial { check, way }),
        };
        let queue = Queue::builder(&context).device(device).build()?;
        queue.set_label(&format!("check of {}", self.operation));
        let outcome = (self.job)(&queue, way);
        // A command that failed explains a wrong answer, and says nothing about the next run.
        let outcome = queue.finish().and(outcome);
        outcome.map_err(|error| match error.status() {
            // A job's input is good, so a kernel that finds fault with it has been miscompiled.
            Some(status) if is_reported_by_kernel(status.0) => {
                Error::new(ErrorKind::WrongResult, error.to_string())
            }
            _ => error,
        })
    }
}

impl fmt::Debug for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ways: Vec<_> = self.ways.iter().map(|way| &way.name).collect();
        f.debug_struct("Check")
            .field("operation", &self.operation)
            .field("ways", &ways)
            .finish_non_exhaustive()
    }
}

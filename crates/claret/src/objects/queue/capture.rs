//! Stores commands for a command buffer, without running them.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use crate::base::lock;
use crate::objects::Command;
use crate::objects::buffer::Region;
use crate::objects::kernel::{EqualLaunches, Prepared};
use crate::objects::memory::Root;
use crate::objects::transfer::{copy_between, fill_bytes};
use crate::{Access, Argument, Error, FailureReport, Kernel, Queue, Result, Shape};

pub(crate) enum Step {
    Launch(Arc<Prepared>),
    Fill { target: Region, pattern: Vec<u8> },
    Copy { target: Region, source: Region },
}

impl Step {
    /// The memory that it keeps alive. A launch leaves that to the needs.
    fn regions(&self) -> impl Iterator<Item = &Region> {
        let regions = match self {
            Self::Launch(_) => [None, None],
            Self::Fill { target, .. } => [Some(target), None],
            Self::Copy { target, source } => [Some(target), Some(source)],
        };
        regions.into_iter().flatten()
    }

    /// # Safety
    ///
    /// `command` must have claimed the step's memory, and a launch must be sound.
    pub(crate) unsafe fn enqueue(&self, command: &mut Command<'_>) -> Result<()> {
        // SAFETY: passed on from the caller. The regions were checked when they were recorded.
        unsafe {
            match self {
                Self::Launch(launch) => launch.enqueue(command),
                Self::Fill { target, pattern } => {
                    fill_bytes(command, target.root.place(), target.bytes.clone(), pattern)
                }
                Self::Copy { target, source } => {
                    let (to, from) = (&target.root, &source.root);
                    copy_between(command, to, target.bytes.start, from, source.bytes.clone())
                }
            }
        }
    }
}

/// What the commands together do to one root.
pub(crate) struct Need {
    pub(crate) root: Arc<Root>,
    /// The root's size when it was recorded.
    pub(crate) size: usize,
    pub(crate) range: Range<usize>,
    pub(crate) access: Access,
    /// Present if the memory is a report, which is checked after each replay.
    pub(crate) report: Option<FailureReport>,
}

/// It is `None` once the recording has ended, which a clone of its queue can outlive.
pub(crate) struct Capture(Mutex<Option<Stored>>);

#[derive(Default)]
struct Stored {
    steps: Vec<Step>,
    launches: EqualLaunches,
    /// By the address of the root.
    needs: HashMap<usize, Need>,
    /// The addresses of the roots that were allocated for the recording.
    made: HashSet<usize>,
}

impl Capture {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(Some(Stored::default())))
    }

    pub(crate) fn close(&self) -> Result<(Vec<Step>, Vec<Need>)> {
        let stored = lock(&self.0).take().unwrap_or_default();
        stored.check_nothing_was_replaced()?;
        Ok((stored.steps, stored.needs.into_values().collect()))
    }

    /// Notes that `root` was allocated through the recording's queue.
    #[cold]
    pub(crate) fn note_made(&self, root: &Arc<Root>) {
        if let Some(stored) = &mut *lock(&self.0) {
            stored.made.insert(Arc::as_ptr(root).addr());
        }
    }

    /// The error for a command that cannot be recorded.
    #[cold]
    pub(crate) fn refusal() -> Error {
        Error::invalid(
            "a command buffer holds only launches, and fills and copies of buffers; send other \
             commands through the original queue",
        )
    }

    /// # Safety
    ///
    /// Each argument must match its parameter in kind.
    #[cold]
    pub(crate) unsafe fn launch(
        &self,
        queue: &Queue,
        kernel: &Kernel,
        shape: &Shape,
        arguments: &[Argument<'_>],
    ) -> Result<()> {
        if !queue.reach().is_empty() {
            return Err(Error::invalid(
                "a recorded launch cannot follow pointers into other memory",
            ));
        }
        // SAFETY: passed on from the caller. The needs keep the roots.
        let launch = unsafe { Prepared::new(kernel, queue, shape, arguments) }?;
        let uses: Vec<_> = arguments.iter().filter_map(Argument::region).collect();
        self.add(queue, &uses, |stored| {
            (!shape.is_empty()).then(|| Step::Launch(stored.launches.share(kernel, launch)))
        })
    }

    #[cold]
    pub(crate) fn fill(&self, queue: &Queue, target: &Region, pattern: &[u8]) -> Result<()> {
        let step = (!target.bytes.is_empty()).then(|| Step::Fill {
            target: target.clone(),
            pattern: pattern.to_vec(),
        });
        self.add(queue, &[(target, Access::Overwrite)], |_| step)
    }

    #[cold]
    pub(crate) fn copy(&self, queue: &Queue, target: &Region, source: &Region) -> Result<()> {
        let step = (!target.bytes.is_empty()).then(|| Step::Copy {
            target: target.clone(),
            source: source.clone(),
        });
        let uses = [(target, Access::Overwrite), (source, Access::Read)];
        self.add(queue, &uses, |_| step)
    }

    /// Has each replay check a report, whose `words` a recorded launch may have been given.
    pub(crate) fn add_report(&self, words: &Region, report: &FailureReport) {
        if let Some(stored) = &mut *lock(&self.0)
            && let Some(need) = stored.needs.get_mut(&Arc::as_ptr(&words.root).addr())
        {
            need.report = Some(report.clone());
        }
    }

    /// `step` gives `None` for a command that does nothing.
    fn add(
        &self,
        queue: &Queue,
        uses: &[(&Region, Access)],
        step: impl FnOnce(&mut Stored) -> Option<Step>,
    ) -> Result<()> {
        if !queue.waits().is_empty() {
            return Err(Error::invalid(
                "a recorded command cannot wait for events; its replay can",
            ));
        }
        check_context(queue, uses)?;
        let mut stored = lock(&self.0);
        let ended = || Error::invalid("this queue's command buffer has already been recorded");
        let stored = stored.as_mut().ok_or_else(ended)?;
        if let Some(step) = step(stored) {
            stored.steps.push(step);
            stored.note(uses);
        }
        Ok(())
    }
}

/// What the commands of an adopted command buffer do to their memory, from a list of it.
pub(crate) fn needs_of(queue: &Queue, memory: &[Argument<'_>]) -> Result<Vec<Need>> {
    let uses = memory.iter().enumerate().map(|(index, argument)| {
        let refusal = || Error::invalid(format!("entry {index} ({argument:?}) is not memory"));
        argument.region().ok_or_else(refusal)
    });
    let (uses, mut stored) = (uses.collect::<Result<Vec<_>>>()?, Stored::default());
    check_context(queue, &uses)?;
    stored.note(&uses);
    Ok(stored.needs.into_values().collect())
}

fn check_context(queue: &Queue, uses: &[(&Region, Access)]) -> Result<()> {
    let context = queue.context();
    uses.iter()
        .try_for_each(|(region, _)| region.root.check_is_of(context))
}

impl Stored {
    /// Refuses a step such as `x = f(&x)`, whose replays would all read the first `x`. It leaves
    /// an input that only the recording still holds, and a new result of the same size that
    /// somebody else holds too.
    fn check_nothing_was_replaced(&self) -> Result<()> {
        let mut held_by_steps = HashMap::<usize, usize>::new();
        for region in self.steps.iter().flat_map(Step::regions) {
            *held_by_steps
                .entry(Arc::as_ptr(&region.root).addr())
                .or_default() += 1;
        }
        let (mut dropped_inputs, mut kept_results) = (HashSet::new(), HashSet::new());
        for (address, need) in &self.needs {
            let held_here = 1 + held_by_steps.get(address).unwrap_or(&0);
            let is_kept = Arc::strong_count(&need.root) > held_here;
            match (self.made.contains(address), is_kept) {
                _ if need.size == 0 || need.report.is_some() => false,
                (false, false) if need.access != Access::Overwrite => {
                    dropped_inputs.insert(need.size)
                }
                (true, true) => kept_results.insert(need.size),
                _ => false,
            };
        }
        match dropped_inputs.intersection(&kept_results).min() {
            None => Ok(()),
            Some(size) => Err(Error::invalid(format!(
                "a new result replaced an input of {size} bytes during the recording, so every \
                 replay would read the old one; write into the input instead, as `Queue::copy` \
                 and `reduce_into` do. If it is a constant, keep it until `record` returns"
            ))),
        }
    }

    /// Adds one command's `uses` to the needs.
    fn note(&mut self, uses: &[(&Region, Access)]) {
        for &(Region { root, bytes }, access) in uses {
            let alone = uses
                .iter()
                .filter(|(other, _)| Arc::ptr_eq(&other.root, root))
                .count()
                == 1;
            // If the first command overwrites the memory, a replay never reads its old contents.
            let need = self
                .needs
                .entry(Arc::as_ptr(root).addr())
                .or_insert_with(|| {
                    let (range, access) = match access {
                        Access::Overwrite if alone => (bytes.clone(), access),
                        _ => (0..root.size(), Access::Read),
                    };
                    Need {
                        root: root.clone(),
                        size: root.size(),
                        range,
                        access,
                        report: None,
                    }
                });
            if need.access == Access::Read && access != Access::Read {
                need.access = Access::Write;
            }
        }
    }
}

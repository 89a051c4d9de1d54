//! What else a kernel can do once its arguments are set, besides an ordinary launch.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use super::bound::{Bound, SubBuffers};
use crate::base::{check, lock};
use crate::driver::CommandKind;
use crate::driver::bugs::compiles_at_launch::FirstReplay;
use crate::driver::bugs::odd_answers;
use crate::objects::{Command, NoEvent, cl_enqueue};
use crate::{Args, Argument, Error, Extent, Kernel, Queue, Result, Shape, Version};

/// A launch that can be repeated: a kernel of its own, whose arguments never change.
pub(crate) struct Prepared {
    kernel: Kernel,
    pub(crate) shape: Shape,
    first_replay: FirstReplay,
    _sub_buffers: SubBuffers,
    _objects: Vec<Box<dyn Any + Send + Sync>>,
}

/// Lets equal launches share one [`Prepared`]. A recorded loop then holds few kernels, and NVIDIA's
/// driver launches a few kernels faster than many.
#[derive(Default)]
pub(crate) struct EqualLaunches(HashMap<Identity, (Kernel, Arc<Prepared>)>);

/// The number is the address of the caller's kernel, which is kept so that no other can take it.
type Identity = (usize, Shape, Vec<Bound>);

impl EqualLaunches {
    /// Gives the first launch that was equal to this one, which was prepared from `kernel`.
    pub(crate) fn share(&mut self, kernel: &Kernel, launch: Prepared) -> Arc<Prepared> {
        let arguments = lock(&launch.kernel.0.bound).known().map(<[_]>::to_vec);
        let Some(arguments) = arguments else {
            return Arc::new(launch);
        };
        let entry = self
            .0
            .entry((Arc::as_ptr(&kernel.0).addr(), launch.shape, arguments));
        let (_, first) = entry.or_insert_with(|| (kernel.clone(), Arc::new(launch)));
        first.clone()
    }
}

impl Prepared {
    /// The caller must keep the arguments' roots for as long as it keeps this.
    ///
    /// # Safety
    ///
    /// Each argument must match its parameter in kind.
    pub(crate) unsafe fn new(
        kernel: &Kernel,
        queue: &Queue,
        shape: &Shape,
        arguments: &[Argument<'_>],
    ) -> Result<Self> {
        let (kernel, mut kept) = (kernel.duplicate()?, SubBuffers::new());
        // SAFETY: passed on from the caller.
        let mut bound = unsafe { kernel.bind(queue, shape, arguments, &mut kept) }?;
        let shape = match kernel.0.needs_planning && !shape.is_empty() {
            true => {
                (kernel.planner(&mut bound.planners, queue.device())?).plan_for_replays(shape)?
            }
            false => *shape,
        };
        drop(bound);
        Ok(Self {
            first_replay: FirstReplay::new(queue.context().handle()),
            kernel,
            shape,
            _sub_buffers: kept,
            _objects: arguments
                .iter()
                .filter_map(Argument::retained)
                .collect::<Result<_>>()?,
        })
    }

    pub(crate) fn raw(&self) -> claret_sys::cl_kernel {
        self.kernel.0.handle.raw()
    }

    /// # Safety
    ///
    /// `command` must have claimed the arguments, and the launch must be sound.
    pub(crate) unsafe fn enqueue(&self, command: &mut Command<'_>) -> Result<()> {
        let Self { kernel, shape, .. } = self;
        if self.first_replay.is_new() {
            command.set_kind(CommandKind::FirstLaunch);
        }
        // SAFETY: every argument is set and stays so, and the caller vouches for the rest.
        let enqueued = unsafe { kernel.enqueue(command, shape) };
        enqueued.map_err(|error| kernel.explain(error, command.queue().device(), shape))?;
        self.first_replay.note_enqueued(kernel.context().handle());
        Ok(())
    }
}

impl Kernel {
    /// Another kernel for the same function, which a second thread can launch without waiting its
    /// turn.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "clCloneKernel")]
    pub fn duplicate(&self) -> Result<Self> {
        let (handle, bound) = (&self.0.handle, lock(&self.0.bound));
        let context = handle.context();
        // A clone would copy the last launch's arguments, which may have been released since.
        if !bound.is_untouched() || context.require(Version::V2_1, "cloning").is_err() {
            drop(bound);
            return self.program().kernel(self.name());
        }
        // SAFETY: the kernel is alive and locked, and the driver has this call.
        let clone = unsafe {
            crate::driver::Owned::create(context, "clCloneKernel", |status| {
                handle.api().clCloneKernel(handle.raw(), status)
            })
        };
        Self::wrap(self.program(), clone?)
    }

    /// Runs the kernel as one work-item, without waiting.
    ///
    /// # Errors
    ///
    /// As for [`launch`](Self::launch).
    ///
    /// # Safety
    ///
    /// As for [`launch`](Self::launch).
    #[doc(alias = "clEnqueueTask")]
    pub unsafe fn launch_task(&self, queue: &Queue, args: impl Args) -> Result<()> {
        let shape = Shape::items(1).group(1);
        // OpenCL 2.0 put this launch in the place of the call for tasks.
        if queue.device().version() >= Version::V2_0
            || queue.is_capturing()
            || !queue.reach().is_empty()
        {
            // SAFETY: passed on from the caller.
            return unsafe { self.launch(queue, shape, args) };
        }
        let launched = args.with_arguments(|arguments| {
            let mut kept = SubBuffers::new();
            // SAFETY: the closure passes its argument on, every argument is set and claimed, and
            // the caller vouches for the kernel.
            unsafe {
                let mut bound = self.bind(queue, &shape, arguments, &mut kept)?;
                if self.0.needs_planning {
                    self.planner(&mut bound.planners, queue.device())?
                        .check(&shape)?;
                }
                Command::begin(queue, &mut super::launch::uses_of(arguments))?.enqueue(
                    NoEvent,
                    "clEnqueueTask",
                    |at| {
                        let kernel = self.0.handle.raw();
                        cl_enqueue!(at, clEnqueueTask(kernel))
                    },
                )
            }
        });
        launched.map_err(|error| self.explain(error, queue.device(), &shape))
    }

    /// The work-group that the driver would choose for this launch. Nothing is launched.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) without OpenCL 3.1 or
    /// `cl_khr_suggested_local_work_size`, and as for [`launch`](Self::launch).
    ///
    /// # Safety
    ///
    /// Each argument must match its parameter in kind.
    #[doc(alias = "clGetKernelSuggestedLocalWorkSize")]
    pub unsafe fn suggested_group(
        &self,
        queue: &Queue,
        shape: impl Into<Shape>,
        args: impl Args,
    ) -> Result<Extent> {
        const EXTENSION: &str = "cl_khr_suggested_local_work_size";
        let (device, shape) = (queue.device(), shape.into());
        // A loader from before OpenCL 3.1 lacks the core call, even where the driver has it.
        let core = (self.0.handle.api().clGetKernelSuggestedLocalWorkSize)
            .filter(|_| device.version() >= Version::V3_1);
        let extension = || {
            let functions = device
                .has_extension(EXTENSION)
                .then(|| device.platform().extension_functions());
            functions?.clGetKernelSuggestedLocalWorkSizeKHR
        };
        let suggest = core.or_else(extension).ok_or_else(|| {
            let message = format!(
                "a suggested work-group needs OpenCL 3.1 or {EXTENSION}; {device} has OpenCL {}",
                device.version()
            );
            Error::unsupported(message)
        })?;
        if shape.is_empty() {
            return Err(Error::invalid("a launch of no items has no work-group"));
        }
        let ((axes, offset, items, _), mut group) = (shape.raw(), [0; 3]);
        let offset = odd_answers::offset_for_suggestion(offset);
        args.with_arguments(|arguments| {
            let mut kept = SubBuffers::new();
            // SAFETY: the caller vouches for the kinds, and each array has room for every axis.
            check("clGetKernelSuggestedLocalWorkSize", unsafe {
                let _bound = self.bind(queue, &shape, arguments, &mut kept)?;
                let kernel = self.0.handle.raw();
                suggest(
                    queue.timeline().raw(),
                    kernel,
                    axes,
                    offset,
                    items,
                    group.as_mut_ptr(),
                )
            })
        })?;
        group[..shape.items.len()].try_into()
    }
}

//! Setting a kernel's arguments and enqueueing it, as one step.

use std::sync::MutexGuard;

use claret_sys as sys;
use smallvec::SmallVec;

use super::argument::Value;
use super::bound::{BoundArguments, SubBuffers};
use super::refusals::{check_argument, check_local_size, wrong_count};
use crate::base::lock;
use crate::driver::bugs::slow_event_calls;
use crate::driver::bugs::stack_overflow::{Planner, Planners};
use crate::driver::{CommandKind, Enqueue};
use crate::objects::{Command, NoEvent, Use, cl_enqueue};
use crate::order::trace::Work;
use crate::order::{Brief, try_fast_path};
use crate::{Args, Argument, Device, Kernel, Queue, Result, Shape};

const LAUNCH: &str = "clEnqueueNDRangeKernel";

impl Kernel {
    /// Runs the kernel once for each item of `shape`, without waiting. No items is no launch.
    ///
    /// # Errors
    ///
    /// If the number or sizes of the arguments are wrong, one is of another context, or the shape
    /// is past the kernel's or the device's limits.
    ///
    /// # Safety
    ///
    /// A kernel is foreign code. Each argument must match its parameter in kind and type, and the
    /// kernel must be free of undefined behaviour with this shape and these arguments: it stays
    /// within each slice, writes only those passed as `&mut` (or with a writing
    /// [`Access`](crate::Access), which nothing else may then be using), and has no data race.
    #[doc(alias = "clEnqueueNDRangeKernel", alias = "clSetKernelArg")]
    #[inline]
    pub unsafe fn launch(
        &self,
        queue: &Queue,
        shape: impl Into<Shape>,
        args: impl Args,
    ) -> Result<()> {
        let shape = shape.into();
        // SAFETY: passed on from the caller.
        args.with_arguments(|arguments| unsafe { self.launch_with(queue, &shape, arguments) })
    }

    /// # Safety
    ///
    /// As for [`Self::launch`].
    unsafe fn launch_with(
        &self,
        queue: &Queue,
        shape: &Shape,
        arguments: &[Argument<'_>],
    ) -> Result<()> {
        #[cfg(feature = "tracing")]
        let _span = tracing::trace_span!(target: "claret", "launch", kernel = self.name(), items = ?shape.items).entered();
        // SAFETY: passed on from the caller.
        let launched = unsafe { self.try_launch(queue, shape, arguments) };
        for argument in arguments {
            if let Value::Sampler(sampler) = argument.0 {
                sampler.outlive_commands(queue);
            }
        }
        launched.map_err(|error| self.explain(error, queue.device(), shape))
    }

    /// Launches another kernel for the same function, which has been given fewer pointers.
    ///
    /// # Safety
    ///
    /// As for [`Self::launch`].
    #[cold]
    #[inline(never)]
    unsafe fn launch_spare(
        &self,
        queue: &Queue,
        shape: &Shape,
        arguments: &[Argument<'_>],
    ) -> Result<()> {
        let spare = match self.0.spare.get() {
            Some(kept) => kept,
            None => {
                let made = self.duplicate()?;
                self.0.spare.get_or_init(|| made)
            }
        };
        // SAFETY: it is the same function, and the caller vouches for the rest.
        unsafe { spare.try_launch(queue, shape, arguments) }
    }

    /// # Safety
    ///
    /// As for [`Self::launch`].
    #[inline]
    unsafe fn try_launch(
        &self,
        queue: &Queue,
        shape: &Shape,
        arguments: &[Argument<'_>],
    ) -> Result<()> {
        if let Some(capture) = queue.capture() {
            // SAFETY: passed on from the caller.
            return unsafe { capture.launch(queue, self, shape, arguments) };
        }
        let (mut kept, mut bound) = (SubBuffers::new(), lock(&self.0.bound));
        if bound.replaces_a_kept_pointer(arguments) {
            drop(bound);
            // SAFETY: passed on from the caller.
            return unsafe { self.launch_spare(queue, shape, arguments) };
        }
        // SAFETY: passed on from the caller.
        unsafe { self.bind_locked(&mut bound, queue, shape, arguments, &mut kept) }?;
        if shape.is_empty() {
            return Ok(());
        }
        // SAFETY: every argument is set and of this context, and the caller vouches for the kernel.
        unsafe {
            if self.0.needs_planning {
                return self.launch_planned(queue, shape, arguments, &mut bound);
            }
            match self.launch_fast(queue, shape, arguments) {
                Some(done) => done,
                None => self.launch_in_full(queue, arguments, &mut bound, |command, _| {
                    self.enqueue(command, shape)
                }),
            }
        }
    }

    /// Gives `None`, and does nothing, if the launch needs a whole [`Command`].
    ///
    /// # Safety
    ///
    /// As for [`Self::launch_in_full`].
    #[inline(always)]
    unsafe fn launch_fast(
        &self,
        queue: &Queue,
        shape: &Shape,
        arguments: &[Argument<'_>],
    ) -> Option<Result<()>> {
        if !queue.reach().is_empty() {
            return None;
        }
        let regions = arguments.iter().filter_map(Argument::region);
        let uses = regions.map(|(region, access)| (&region.root.usage, access));
        // SAFETY: passed on from the caller.
        unsafe { try_fast_path(queue, uses, self.is_brief(shape), LAUNCH, self.call(shape)) }
    }

    /// Launches in the work-groups that the kernel's planner chooses.
    ///
    /// # Safety
    ///
    /// As for [`Self::launch_in_full`].
    #[inline(never)]
    unsafe fn launch_planned(
        &self,
        queue: &Queue,
        shape: &Shape,
        arguments: &[Argument<'_>],
        bound: &mut BoundArguments,
    ) -> Result<()> {
        let planner = self.planner(&mut bound.planners, queue.device())?;
        let (body, rest) = planner.plan(shape)?;
        // SAFETY: the parts have the items of `shape`, and the kernel cannot tell them from it.
        unsafe {
            if rest.is_none()
                && !planner.variants.is_new(&body)
                && let Some(done) = self.launch_fast(queue, &body, arguments)
            {
                return done;
            }
            self.launch_in_full(queue, arguments, bound, |command, planners| {
                let variants = &mut self.planner(planners, queue.device())?.variants;
                for part in [body].iter().chain(&rest) {
                    if variants.is_new(part) {
                        command.set_kind(CommandKind::FirstLaunch);
                    }
                    self.enqueue(command, part)?;
                    variants.note_enqueued(part, self.context().handle());
                }
                Ok(())
            })
        }
    }

    /// `planners` must be this kernel's.
    pub(super) fn planner<'a>(
        &self,
        planners: &'a mut Planners,
        device: &Device,
    ) -> Result<&'a mut Planner> {
        planners.on(&self.0.handle, self.program().handle(), device)
    }

    /// Claims the memory for `enqueue`.
    ///
    /// # Safety
    ///
    /// As for [`Self::launch`], and `bound` must have set the arguments.
    #[inline(never)]
    unsafe fn launch_in_full(
        &self,
        queue: &Queue,
        arguments: &[Argument<'_>],
        bound: &mut BoundArguments,
        enqueue: impl FnOnce(&mut Command<'_>, &mut Planners) -> Result<()>,
    ) -> Result<()> {
        let (mut uses, reach) = (uses_of(arguments), queue.reach());
        uses.extend(reach.iter().map(|(region, access)| region.used(*access)));
        let mut command = Command::new(queue);
        command.claim(&mut uses)?;
        // SAFETY: the kernel is locked, and claiming has checked the memory's context.
        let _listed = unsafe { bound.reachable.list(&self.0.handle, reach) }?;
        enqueue(&mut command, &mut bound.planners)
    }

    /// Checks a launch and sets its arguments, which stay set while the guard is held.
    ///
    /// # Safety
    ///
    /// Each argument must match its parameter in kind.
    #[inline]
    pub(super) unsafe fn bind(
        &self,
        queue: &Queue,
        shape: &Shape,
        arguments: &[Argument<'_>],
        kept: &mut SubBuffers,
    ) -> Result<MutexGuard<'_, BoundArguments>> {
        let mut bound = lock(&self.0.bound);
        // SAFETY: passed on from the caller.
        unsafe { self.bind_locked(&mut bound, queue, shape, arguments, kept) }?;
        Ok(bound)
    }

    /// # Safety
    ///
    /// As for [`Self::bind`], and `bound` must be this kernel's.
    #[inline]
    unsafe fn bind_locked(
        &self,
        bound: &mut BoundArguments,
        queue: &Queue,
        shape: &Shape,
        arguments: &[Argument<'_>],
        kept: &mut SubBuffers,
    ) -> Result<()> {
        let kernel = &self.0.handle;
        queue.context().check_owns(kernel.context(), "the kernel")?;
        if arguments.len() != self.parameter_count() {
            return Err(wrong_count(self.parameter_count(), arguments.len()));
        }
        shape.check(queue.device())?;
        let mut local_bytes = bound.own_local_bytes;
        let mut index = 0;
        bound.start_launch(arguments.len());
        loop {
            // SAFETY: the kernel is of the queue's context, and the caller vouches for the kinds.
            let set = unsafe { bound.set_usual(kernel, arguments, &mut index) };
            let Some(argument) = arguments.get(index) else {
                break;
            };
            local_bytes = local_bytes.saturating_add(argument.local_bytes());
            (set.and_then(|()| check_argument(queue, argument)))
                // SAFETY: the argument has been checked, and the caller vouches for its kind.
                .and_then(|()| unsafe { bound.set(kernel, index, argument.0, kept) })
                .map_err(|error| self.blame(error, index, argument))?;
            index += 1;
        }
        check_local_size(local_bytes, queue.device())
    }

    /// # Safety
    ///
    /// Every argument must be set, stay so, and be claimed by `command`. The launch must be sound.
    pub(super) unsafe fn enqueue(&self, command: &mut Command<'_>, shape: &Shape) -> Result<()> {
        command.describe(|| Work::Kernel(self.name().into(), shape.items));
        // SAFETY: passed on from the caller.
        unsafe {
            match self.is_brief(shape) {
                true => command.enqueue(Brief, LAUNCH, self.call(shape)),
                false => command.enqueue(NoEvent, LAUNCH, self.call(shape)),
            }
        }
    }

    #[inline]
    fn is_brief(&self, shape: &Shape) -> bool {
        shape.is_brief && slow_event_calls::gains_by_brief_launches(self.0.handle.context())
    }

    /// # Safety
    ///
    /// As for [`Self::enqueue`], whenever the closure is called.
    #[inline]
    unsafe fn call(&self, shape: &Shape) -> impl FnMut(Enqueue) -> sys::cl_int {
        move |at| {
            let (kernel, (dimensions, offset, items, group)) = (self.0.handle.raw(), shape.raw());
            // SAFETY: each array has `dimensions` entries, and the caller vouches for the rest.
            unsafe {
                cl_enqueue!(
                    at,
                    clEnqueueNDRangeKernel(kernel, dimensions, offset, items, group)
                )
            }
        }
    }
}

pub(super) fn uses_of<'a>(arguments: &[Argument<'a>]) -> SmallVec<[Use<'a>; 16]> {
    arguments.iter().filter_map(Argument::used).collect()
}

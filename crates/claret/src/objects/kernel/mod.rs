//! Kernels and their launches.

mod argument;
mod bound;
mod launch;
mod native;
pub(super) mod parts;
mod prepared;
mod queries;
mod refusals;

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

use claret_sys::{self as sys, cl_kernel};

use crate::base::lock;
use crate::driver::bugs::stack_overflow::Planners;
use crate::driver::{Owned, query};
use crate::{Context, Error, Program, Reference, Result};

pub(crate) use argument::LARGEST_ALIGNMENT;
pub use argument::{Arg, Args, Argument, Local};
pub use native::NativeArgs;
pub(crate) use prepared::{EqualLaunches, Prepared};
pub use queries::Parameter;

/// A function of a [`Program`] that runs on a device.
///
/// Clones are the same kernel, and threads take turns to launch it.
///
/// ```
/// use claret::{Program, Queue};
///
/// let queue = Queue::best()?;
/// let source = "kernel void scale(global float *x, float by) { x[get_global_id(0)] *= by; }";
/// let scale = Program::builder().text("scale.cl", source).build(queue.context())?.kernel("scale")?;
/// let mut x = queue.upload(&[1.0f32, 2.0])?;
/// // SAFETY: the arguments match the parameters, and each item touches one element of `x`.
/// unsafe { scale.launch(&queue, x.len(), (&mut x, 3.0f32)) }?;
/// assert_eq!(queue.download(&x)?, [3.0, 6.0]);
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "cl_kernel")]
#[derive(Clone)]
pub struct Kernel(Arc<KernelState>);

struct KernelState {
    handle: Owned<cl_kernel>,
    name: String,
    parameter_count: usize,
    /// What a typed declaration calls the parameters, for errors.
    declared_names: OnceLock<Vec<&'static str>>,
    /// This lock spans setting the arguments and enqueueing.
    bound: Mutex<bound::BoundArguments>,
    /// Whether launches go through a planner: see [`Planners`].
    needs_planning: bool,
    /// Another kernel for the same function, for launches that the driver would refuse on this one:
    /// see [`kept_pointers`](crate::driver::bugs::kept_pointers).
    spare: OnceLock<Kernel>,
    program: Program,
}

impl Program {
    /// Makes the kernel called `name`.
    ///
    /// # Errors
    ///
    /// If the program has no such kernel. The message lists those that it has.
    #[doc(alias = "clCreateKernel")]
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let handle = self.handle().kernel(name);
        Kernel::wrap(
            self,
            handle.map_err(|error| self.explain_missing(name, error))?,
        )
    }

    /// Makes all of the program's kernels.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "clCreateKernelsInProgram")]
    pub fn kernels(&self) -> Result<Vec<Kernel>> {
        let handles = self.handle().kernels()?.into_iter();
        handles.map(|handle| Kernel::wrap(self, handle)).collect()
    }

    fn explain_missing(&self, name: &str, error: Error) -> Error {
        let (true, Ok(kernels)) = (
            error.has_status(sys::CL_INVALID_KERNEL_NAME),
            self.kernels(),
        ) else {
            return error.because(format_args!("kernel `{name}`"));
        };
        let mut names: Vec<_> = kernels.iter().map(Kernel::name).collect();
        names.sort_unstable();
        let others = match names.is_empty() {
            true => "it has no kernels at all".to_owned(),
            false => format!("its kernels are: {}", names.join(", ")),
        };
        Error::invalid(format!("the program has no kernel `{name}`; {others}"))
            .with_status(sys::Status(sys::CL_INVALID_KERNEL_NAME))
    }
}

impl Kernel {
    fn wrap(program: &Program, handle: Owned<cl_kernel>) -> Result<Self> {
        let (name, parameter_count) = handle.name_and_parameter_count()?;
        Ok(Self(Arc::new(KernelState {
            bound: Mutex::new(bound::BoundArguments::new(&handle)),
            handle,
            name,
            parameter_count,
            declared_names: OnceLock::new(),
            spare: OnceLock::new(),
            needs_planning: Planners::are_needed(program.context().handle()),
            program: program.clone(),
        })))
    }

    /// Wraps a raw kernel, with its program and context.
    ///
    /// # Errors
    ///
    /// If the kernel does not answer the basic queries.
    ///
    /// # Safety
    ///
    /// `raw` must be a valid kernel of the OpenCL library that claret opened. Nothing else, another
    /// wrapper included, may set its arguments or enqueue it during a launch through this one.
    #[doc(alias = "clRetainKernel")]
    pub unsafe fn from_raw(raw: cl_kernel, reference: Reference) -> Result<Self> {
        // SAFETY: the caller vouches for the kernel, whose program is then valid too.
        unsafe {
            reference.adopt(raw, |api| {
                let program = Program::from_raw(
                    query::kernel(api, raw, sys::CL_KERNEL_PROGRAM)?,
                    Reference::Retain,
                )?;
                let kernel = Self::wrap(&program, Owned::retain(program.context().handle(), raw)?)?;
                let mut bound = lock(&kernel.0.bound);
                bound.distrust();
                // The driver has counted whatever arguments it had.
                bound.own_local_bytes = 0;
                drop(bound);
                Ok(kernel)
            })
        }
    }

    /// The raw handle, valid while `self` lives. From now on each launch sets every argument.
    pub fn as_raw(&self) -> cl_kernel {
        lock(&self.0.bound).distrust();
        self.0.handle.raw()
    }

    /// The kernel's name.
    #[doc(alias = "CL_KERNEL_FUNCTION_NAME")]
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// How many arguments a launch takes.
    #[doc(alias = "CL_KERNEL_NUM_ARGS")]
    pub fn parameter_count(&self) -> usize {
        self.0.parameter_count
    }

    /// Makes errors name a faulty argument, in place of numbering it.
    pub(crate) fn name_parameters(&self, names: impl Iterator<Item = &'static str>) {
        self.0.declared_names.get_or_init(|| names.collect());
    }

    /// The program that the kernel is part of.
    #[doc(alias = "CL_KERNEL_PROGRAM")]
    pub fn program(&self) -> &Program {
        &self.0.program
    }

    /// The compiler's [warnings](Program::warnings) about the kernel's program.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    pub fn warnings(&self) -> Result<String> {
        self.program().warnings()
    }

    /// The kernel's context.
    #[doc(alias = "CL_KERNEL_CONTEXT")]
    pub fn context(&self) -> &Context {
        self.program().context()
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel")
            .field("name", &self.name())
            .field("parameter_count", &self.parameter_count())
            .finish()
    }
}

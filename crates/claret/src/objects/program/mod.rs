//! Programs: compiled OpenCL C.

mod background;
mod builder;
mod cache;
mod cache_folder;
mod entry;
mod link;
mod prebuilt;
mod queries;
mod shared;

use std::ffi::CString;
use std::fmt;
use std::sync::Arc;

use claret_sys::{self as sys, cl_program};

use crate::driver::{Owned, ProgramHandle, query};
use crate::{Context, Device, Error, Reference, Result};

pub use builder::ProgramBuilder;
pub use cache::ProgramCache;
pub use link::{CompiledProgram, Linker};
pub(crate) use shared::SharedPrograms;

/// Kernels that are built and ready to launch. Clones are the same program.
///
/// ```
/// # let queue = claret::Queue::best()?;
/// let program = claret::Program::builder()
///     .text("set.cl", "kernel void set(global int *x) { x[get_global_id(0)] = VALUE; }")
///     .define("VALUE", 7)
///     .build(queue.context())?;
/// assert_eq!(program.kernel("set")?.parameter_count(), 1);
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "cl_program")]
#[derive(Clone)]
pub struct Program {
    handle: Arc<ProgramHandle>,
    context: Context,
}

impl Program {
    /// Starts a program from source.
    pub fn builder() -> ProgramBuilder {
        ProgramBuilder::default()
    }

    fn of(context: &Context, handle: ProgramHandle) -> Self {
        Self {
            handle: Arc::new(handle),
            context: context.clone(),
        }
    }

    /// Wraps a raw program, with its context.
    ///
    /// # Errors
    ///
    /// If the program does not tell its context.
    ///
    /// # Safety
    ///
    /// `raw` must be a valid program of the OpenCL library that claret opened, and nothing may
    /// build it while it is wrapped.
    #[doc(alias = "clRetainProgram")]
    pub unsafe fn from_raw(raw: cl_program, reference: Reference) -> Result<Self> {
        // SAFETY: the caller vouches for the program, whose context is then valid too.
        unsafe {
            reference.adopt(raw, |api| {
                let context = Context::retain(query::program(api, raw, sys::CL_PROGRAM_CONTEXT)?)?;
                let handle = Owned::retain(context.handle(), raw)?;
                Ok(Self::of(&context, ProgramHandle::new(handle)))
            })
        }
    }

    /// The raw handle, valid while `self` lives.
    pub fn as_raw(&self) -> cl_program {
        self.handle.raw()
    }

    /// The program's context.
    #[doc(alias = "CL_PROGRAM_CONTEXT")]
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Whether the program was loaded from the [`ProgramCache`], and not compiled.
    pub fn is_from_cache(&self) -> bool {
        self.handle.cached.is_some()
    }

    /// The compiler's messages for `device`, which hold its warnings. The cache keeps them too.
    ///
    /// # Errors
    ///
    /// If `device` is not one of the program's.
    #[doc(alias = "CL_PROGRAM_BUILD_LOG", alias = "clGetProgramBuildInfo")]
    pub fn build_log(&self, device: &Device) -> Result<String> {
        self.context.check_has(device)?;
        self.handle.build_log(device)
    }

    /// The build logs that have a warning, of all the program's devices. It is empty if there is
    /// no warning, whatever else a compiler had to say.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    pub fn warnings(&self) -> Result<String> {
        self.handle.warnings(&self.devices()?)
    }

    pub(crate) fn handle(&self) -> &ProgramHandle {
        &self.handle
    }

    /// The program to ask about parameters, if that is not this one.
    pub(crate) fn for_parameter_info(&self) -> Option<Self> {
        Some(Self {
            handle: self.handle.parameter_info.clone()?,
            context: self.context.clone(),
        })
    }
}

fn options_text(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| Error::invalid(format!("{text:?} holds a NUL")))
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program")
            .field("context", &self.context)
            .field("from_cache", &self.is_from_cache())
            .finish()
    }
}

//! Making a `cl_kernel`, and setting its arguments.

use std::ffi::{CString, c_void};

use claret_sys::{self as sys, cl_kernel};

use crate::base::check;
use crate::driver::bugs::{odd_answers, renamed_built_ins};
use crate::driver::{Owned, ProgramHandle, query};
use crate::{Error, Result};

impl ProgramHandle {
    /// Makes the kernel that the source calls `name`.
    pub(crate) fn kernel(&self, name: &str) -> Result<Owned<cl_kernel>> {
        let context = self.context();
        renamed_built_ins::under_either_name(name, |name| {
            let name =
                CString::new(name).map_err(|_| Error::invalid("a name cannot hold a NUL"))?;
            // SAFETY: the program is alive, and the name ends in a NUL.
            unsafe {
                Owned::create(context, "clCreateKernel", |status| {
                    context
                        .api
                        .clCreateKernel(self.raw(), name.as_ptr(), status)
                })
            }
        })
    }

    pub(crate) fn kernels(&self) -> Result<Vec<Owned<cl_kernel>>> {
        let context = self.context();
        // SAFETY: the program is alive, and `handles` passes room for as many handles as it says.
        let list = |room, kernels, count| unsafe {
            (context.api).clCreateKernelsInProgram(self.raw(), room, kernels, count)
        };
        let handles = query::handles(
            "clCreateKernelsInProgram",
            Some(odd_answers::NO_KERNELS),
            list,
        )?;
        // SAFETY: each is a new reference.
        let own = |raw| unsafe { Owned::take(context, raw) };
        Ok(handles.into_iter().map(own).collect())
    }
}

impl Owned<cl_kernel> {
    /// The name is the one in the source.
    pub(crate) fn name_and_parameter_count(&self) -> Result<(String, usize)> {
        // SAFETY: the kernel is alive, and these queries only write their answers.
        unsafe {
            let name: String = query::kernel(self.api(), self.raw(), sys::CL_KERNEL_FUNCTION_NAME)?;
            let count: u32 = query::kernel(self.api(), self.raw(), sys::CL_KERNEL_NUM_ARGS)?;
            Ok((
                renamed_built_ins::as_in_source(&name).into(),
                count as usize,
            ))
        }
    }

    /// # Safety
    ///
    /// The kernel must be locked, and `place` hold `size` bytes that fit the parameter, or be null.
    #[inline]
    pub(crate) unsafe fn set_argument(
        &self,
        index: usize,
        size: usize,
        place: *const c_void,
    ) -> Result<()> {
        // SAFETY: passed on from the caller.
        check("clSetKernelArg", unsafe {
            (self.api()).clSetKernelArg(self.raw(), index as u32, size, place)
        })
    }
}

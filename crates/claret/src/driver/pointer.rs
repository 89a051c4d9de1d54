//! The C functions on SVM and USM pointers, which are alike in all but name.

use std::ffi::c_void;

use claret_sys::{Core, Extensions, cl_int, cl_kernel, cl_mem_migration_flags};

use crate::Result;
use crate::base::check;
use crate::driver::bugs::refused_usm;
use crate::driver::{Enqueue, QueueHandle, cl_enqueue};

/// An address within an allocation, with the family of functions that takes it.
///
/// Each unsafe method needs the allocation to be alive.
#[derive(Clone, Copy)]
pub(crate) struct Pointer {
    pub(crate) address: *mut c_void,
    /// The platform's functions for USM, which live as long as its allocations. SVM has none.
    pub(crate) usm: Option<*const Extensions>,
}

// SAFETY: it is only an address, and the functions that take it are thread-safe.
unsafe impl Send for Pointer {}
// SAFETY: as for `Send`.
unsafe impl Sync for Pointer {}

impl Pointer {
    /// An SVM pointer that is not claret's.
    pub(crate) fn foreign(address: *mut c_void) -> Self {
        Self { address, usm: None }
    }

    #[inline]
    pub(crate) fn at(self, offset: usize) -> Self {
        Self {
            address: self.address.wrapping_byte_add(offset),
            ..self
        }
    }

    pub(crate) fn is_usm(self) -> bool {
        self.usm.is_some()
    }

    fn name(self, svm: &'static str, usm: &'static str) -> &'static str {
        if self.is_usm() { usm } else { svm }
    }

    /// The name of the function that [`Self::copy`] calls.
    pub(crate) fn copy_call(self) -> &'static str {
        self.name("clEnqueueSVMMemcpy", "clEnqueueMemcpyINTEL")
    }

    /// Enqueues a copy with this pointer's family of functions.
    ///
    /// # Safety
    ///
    /// Each side must hold `size` bytes until the end, as host memory or memory of this family.
    pub(crate) unsafe fn copy(
        self,
        at: Enqueue,
        to: *mut c_void,
        from: *const c_void,
        size: usize,
    ) -> cl_int {
        // SAFETY: passed on from the caller.
        unsafe {
            match self.usm.map(|usm| &*usm) {
                None => cl_enqueue!(at, clEnqueueSVMMemcpy(at.blocking, to, from, size)),
                Some(usm) => cl_enqueue!(at, usm.clEnqueueMemcpyINTEL(at.blocking, to, from, size)),
            }
        }
    }

    /// The name of the function that [`Self::fill`] calls.
    pub(crate) fn fill_call(self) -> &'static str {
        self.name("clEnqueueSVMMemFill", "clEnqueueMemFillINTEL")
    }

    /// # Safety
    ///
    /// The allocation must have `size` bytes from here on. The pattern's length must be a power of
    /// two up to 128 that divides `size` and the address.
    pub(crate) unsafe fn fill(self, at: Enqueue, pattern: &[u8], size: usize) -> cl_int {
        let (to, step, pattern) = (self.address, pattern.len(), pattern.as_ptr().cast());
        // SAFETY: the call copies the pattern, and the caller vouches for the rest.
        unsafe {
            match self.usm.map(|usm| &*usm) {
                None => cl_enqueue!(at, clEnqueueSVMMemFill(to, pattern, step, size)),
                Some(usm) => cl_enqueue!(at, usm.clEnqueueMemFillINTEL(to, pattern, step, size)),
            }
        }
    }

    /// The name of the function that [`Self::migrate`] calls.
    pub(crate) fn migrate_call(self) -> &'static str {
        self.name("clEnqueueSVMMigrateMem", "clEnqueueMigrateMemINTEL")
    }

    /// # Safety
    ///
    /// `at` must be for `queue`, and the allocation have `size` bytes from here on. For SVM, the
    /// driver must be of OpenCL 2.1.
    pub(crate) unsafe fn migrate(
        self,
        queue: &QueueHandle,
        at: Enqueue,
        size: usize,
        flags: cl_mem_migration_flags,
    ) -> cl_int {
        let mut address = self.address.cast_const();
        // SAFETY: each list has one entry, and the caller vouches for the rest.
        unsafe {
            match self.usm.map(|usm| &*usm) {
                None => cl_enqueue!(at, clEnqueueSVMMigrateMem(1, &mut address, &size, flags)),
                Some(usm) => {
                    let status =
                        cl_enqueue!(at, usm.clEnqueueMigrateMemINTEL(address, size, flags));
                    refused_usm::skip_refused_migration(queue, at, status)
                }
            }
        }
    }

    /// # Safety
    ///
    /// `kernel` must be locked, and of a context that can use this pointer.
    pub(crate) unsafe fn set_as_argument(
        self,
        api: &Core,
        kernel: cl_kernel,
        index: u32,
    ) -> Result<()> {
        // SAFETY: passed on from the caller.
        let status = unsafe {
            match self.usm {
                None => api.clSetKernelArgSVMPointer(kernel, index, self.address),
                Some(usm) => (*usm).clSetKernelArgMemPointerINTEL(kernel, index, self.address),
            }
        };
        check(
            self.name("clSetKernelArgSVMPointer", "clSetKernelArgMemPointerINTEL"),
            status,
        )
    }
}

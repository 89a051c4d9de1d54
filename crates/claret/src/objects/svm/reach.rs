//! Memory that a kernel reaches through stored pointers, not through its arguments.

use std::ffi::c_void;
use std::sync::Arc;

use claret_sys::{self as sys, cl_kernel};

use super::Allocation;
use crate::base::check;
use crate::driver::bugs::refused_usm;
use crate::driver::{self, Owned};
use crate::objects::buffer::Region;
use crate::{Access, Args, Argument, Error, Queue, Result, Storage, Version};

/// The memory that the launches of a queue may reach, and how.
pub(crate) type Reach = [(Region, Access)];

impl Queue {
    /// Runs `commands` with a queue whose launches may follow pointers into `memory`.
    ///
    /// `memory` is written like a kernel's arguments, and is ordered and kept alive like them.
    ///
    /// ```
    /// use claret::{Buffer, Program, Queue, Storage};
    ///
    /// let queue = Queue::best()?;
    /// # if !Storage::SvmCoarse.is_supported(queue.context()) { return Ok(()); }
    /// let source = "kernel void bump(global const ulong *places) { *(global int *)places[get_global_id(0)] += 1; }";
    /// let bump = Program::builder().text("bump.cl", source).build(queue.context())?.kernel("bump")?;
    /// let mut counts = Buffer::<i32>::builder(&queue).storage(Storage::SvmCoarse).zeroed(3)?;
    /// let places = queue.upload(&[counts.address_of(2)?, counts.address_of(0)?])?;
    /// // SAFETY: each item follows its own pointer, into `counts`.
    /// queue.reaching((&mut counts,), |queue| unsafe { bump.launch(queue, 2, (&places,)) })?;
    /// assert_eq!(queue.download(&counts)?, [1, 0, 1]);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an entry is not a buffer of SVM or USM. Otherwise, the error of `commands`.
    #[doc(alias = "clSetKernelExecInfo", alias = "CL_KERNEL_EXEC_INFO_SVM_PTRS")]
    pub fn reaching<R>(
        &self,
        memory: impl Args,
        commands: impl FnOnce(&Self) -> Result<R>,
    ) -> Result<R> {
        self.device()
            .require(Version::V2_0, "following pointers into other memory")?;
        memory.with_arguments(|memory| {
            let mut reach = self.reach().to_vec();
            for (index, argument) in memory.iter().enumerate() {
                reach.extend(reached(argument).map_err(|error| {
                    error.because(format_args!("entry {index} ({argument:?})"))
                })?);
            }
            commands(&self.with_reach(reach.into()))
        })
    }
}

/// What to list for `argument`, which is nothing if that is empty.
fn reached(argument: &Argument<'_>) -> Result<Option<(Region, Access)>> {
    match argument.region() {
        Some((region, _)) if region.bytes.is_empty() => Ok(None),
        Some((region, access)) if region.root.allocation().is_some() => {
            region.root.allowed.check_kernel(access)?;
            // One list serves several launches, so none of them may count as overwriting the
            // memory.
            let access = if access == Access::Read {
                access
            } else {
                Access::Write
            };
            Ok(Some((region.clone(), access)))
        }
        _ => Err(Error::invalid(
            "a pointer can only be followed into SVM or USM",
        )),
    }
}

/// What a kernel has been told that it may reach.
#[derive(Default)]
pub(crate) struct Reachable {
    /// The SVM and the USM. Each is held for as long as the driver has its address.
    lists: [Vec<Arc<Allocation>>; 2],
}

/// Takes the lists back after a launch, so that the kernel does not keep their memory alive.
pub(crate) struct Listed<'a> {
    reachable: &'a mut Reachable,
    kernel: &'a Owned<cl_kernel>,
}

impl Reachable {
    /// Tells the driver of `reach`, for one launch.
    ///
    /// # Safety
    ///
    /// `&mut self` must be `kernel`'s lock, and `reach` be of its context.
    #[inline]
    pub(crate) unsafe fn list<'a>(
        &'a mut self,
        kernel: &'a Owned<cl_kernel>,
        reach: &Reach,
    ) -> Result<Option<Listed<'a>>> {
        if reach.is_empty() {
            return Ok(None);
        }
        let guard = Listed {
            reachable: self,
            kernel,
        };
        for (usm, listed) in [false, true].into_iter().zip(&mut guard.reachable.lists) {
            let allocations = reach
                .iter()
                .filter_map(|(region, _)| region.root.allocation());
            let wanted: Vec<_> = allocations
                .filter(|found| found.start.is_usm() == usm)
                .cloned()
                .collect();
            if !wanted.is_empty() {
                // SAFETY: passed on from the caller.
                unsafe { set_list(kernel, usm, &wanted) }?;
                *listed = wanted;
            }
        }
        Ok(Some(guard))
    }
}

impl Drop for Listed<'_> {
    fn drop(&mut self) {
        for (usm, listed) in [false, true].into_iter().zip(&mut self.reachable.lists) {
            // Older drivers refuse an empty list, and so keep the last one.
            // SAFETY: the kernel is still locked.
            if !listed.is_empty() && unsafe { set_list(self.kernel, usm, &[]) }.is_ok() {
                listed.clear();
            }
        }
    }
}

/// # Safety
///
/// `kernel` must be locked, on a driver of OpenCL 2.0, and the allocations be of its context.
unsafe fn set_list(
    kernel: &Owned<cl_kernel>,
    usm: bool,
    allocations: &[Arc<Allocation>],
) -> Result<()> {
    let set = |name, size, value: *const c_void| {
        // SAFETY: each value below has its size, and the caller vouches for the rest.
        let status = unsafe {
            kernel
                .api()
                .clSetKernelExecInfo(kernel.raw(), name, size, value)
        };
        check("clSetKernelExecInfo", status)
    };
    let addresses: Vec<*mut c_void> = allocations
        .iter()
        .map(|listed| listed.start.address)
        .collect();
    let (size, list) = (
        size_of_val(&addresses[..]),
        driver::list(&addresses).1.cast(),
    );
    if !usm {
        return set(sys::CL_KERNEL_EXEC_INFO_SVM_PTRS, size, list);
    }
    let kinds = [Storage::UsmHost, Storage::UsmDevice, Storage::UsmShared];
    for (storage, name) in kinds.into_iter().zip(refused_usm::PERMISSIONS) {
        let allowed =
            sys::cl_bool::from(allocations.iter().any(|listed| listed.storage == storage));
        set(name, size_of_val(&allowed), (&raw const allowed).cast())?;
    }
    set(sys::CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, size, list)
}

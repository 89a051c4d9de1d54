//! Buffers and raw handles, for work beside other OpenCL libraries.

use std::ptr::null_mut;

use claret_sys::{self as sys, cl_mem};

use super::Region;
use crate::base::size_of_element;
use crate::driver::{Memory, query};
use crate::objects::Command;
use crate::objects::memory::Root;
use crate::order::Contents;
use crate::{Access, Buffer, Context, Element, Error, Queue, Reference, Result, Slice};

impl<T: Element> Buffer<T> {
    /// Wraps a raw buffer or sub-buffer, with its context. It never goes to the pool.
    ///
    /// # Errors
    ///
    /// If `raw` is not a buffer, or its size is not a whole number of elements.
    ///
    /// # Safety
    ///
    /// `raw` must be a valid, unmapped memory object of the OpenCL library that claret opened,
    /// with initialised contents that kernels may read and write. No other `Buffer` may wrap any
    /// of its memory. Other code's commands on it must end before claret's start, or come ahead
    /// of them on one in-order queue, or go through [`Queue::lend`] and [`Queue::lend_mut`].
    #[doc(alias = "clRetainMemObject")]
    pub unsafe fn from_raw(raw: cl_mem, reference: Reference) -> Result<Self> {
        // SAFETY: the caller vouches for the object, whose context is then valid too.
        unsafe {
            reference.adopt(raw, |api| {
                if query::memory::<u32>(api, raw, sys::CL_MEM_TYPE)? != sys::CL_MEM_OBJECT_BUFFER {
                    return Err(Error::invalid("the memory object is not a buffer"));
                }
                let size: usize = query::memory(api, raw, sys::CL_MEM_SIZE)?;
                if !size.is_multiple_of(size_of_element::<T>()) {
                    let name = std::any::type_name::<T>();
                    return Err(Error::invalid(format!(
                        "a buffer of {size} bytes is not a whole number of {name}"
                    )));
                }
                let context = Context::retain(query::memory(api, raw, sys::CL_MEM_CONTEXT)?)?;
                let memory = Memory::adopt(context.handle(), raw, size)?;
                Ok(Self::of_root(Root::new(
                    &context,
                    Some(memory),
                    size,
                    Contents::Valid,
                )))
            })
        }
    }
}

impl Queue {
    /// Gives `commands` the raw handle of `slice`, to read with commands of its own on this
    /// queue's [raw handle](Self::as_raw). They are ordered against claret's like any other.
    ///
    /// The handle is valid during the call, and may be retained unless the storage is SVM. It is
    /// null for an empty slice, a sub-buffer for part of a buffer, and may be larger than a whole
    /// buffer, with zeros after the length that it was made with. Lent memory never returns to
    /// the pool.
    ///
    /// # Errors
    ///
    /// If the slice is of another context, or starts at an offset that no sub-buffer can have.
    pub fn lend<T: Element, R>(
        &self,
        slice: &Slice<T>,
        commands: impl FnOnce(cl_mem) -> R,
    ) -> Result<R> {
        self.lend_region(slice.region(), Access::Read, commands)
    }

    /// Like [`lend`](Self::lend), for commands that also write.
    ///
    /// # Errors
    ///
    /// As for [`lend`](Self::lend).
    pub fn lend_mut<T: Element, R>(
        &self,
        slice: &mut Slice<T>,
        commands: impl FnOnce(cl_mem) -> R,
    ) -> Result<R> {
        self.lend_region(slice.region(), Access::Write, commands)
    }

    pub(crate) fn lend_region<R>(
        &self,
        region: &Region,
        access: Access,
        commands: impl FnOnce(cl_mem) -> R,
    ) -> Result<R> {
        let Some(memory) = region
            .root
            .buffer("lending")?
            .filter(|_| !region.bytes.is_empty())
        else {
            return Ok(commands(null_mut()));
        };
        let part = (!region.is_whole())
            .then(|| region.root.sub_buffer(region.bytes.clone()))
            .transpose()?;
        region.root.lease.keep_from_pool();
        if region.root.lease.has_stale_spare() && region.root.size() < memory.capacity {
            let mut command = Command::begin(self, &mut [region.used(Access::Write)])?;
            let spare = region.root.size()..memory.capacity;
            // SAFETY: the range lies in the claimed memory, past all that a slice can reach.
            unsafe {
                crate::objects::transfer::fill_bytes(&mut command, region.root.place(), spare, &[0])
            }?;
            region.root.lease.note_spare_zeroed();
        }
        Command::begin(self, &mut [region.used(access)])?.barrier()?;
        let mut loan = Loan {
            queue: self,
            region,
            access,
            open: true,
        };
        let result = commands(part.as_ref().map_or(memory, |part| &part.memory).raw());
        loan.close().map(|()| result)
    }
}

/// Records a use of the memory after the borrower's commands, also when the borrower panics.
struct Loan<'a> {
    queue: &'a Queue,
    region: &'a Region,
    access: Access,
    open: bool,
}

impl Loan<'_> {
    fn close(&mut self) -> Result<()> {
        self.open = false;
        let stamp = || {
            // Out of order, only a marker covers commands that claret has not seen.
            let ordered = self.queue.after([&self.queue.marker()?]);
            Command::begin(&ordered, &mut [self.region.used(self.access)])?
                .marker()
                .map(drop)
        };
        stamp().inspect_err(|_| {
            // If that cannot be recorded, waiting is the only way to keep later commands behind these.
            let _ = self.queue.finish();
        })
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if self.open {
            let _ = self.close();
        }
    }
}

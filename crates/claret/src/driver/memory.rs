//! The owner of a `cl_mem`.

use std::ffi::c_void;
use std::ops::Range;
use std::sync::Arc;

use claret_sys::{self as sys, cl_mem, cl_mem_flags};

use super::{ContextHandle, Owned, query};
use crate::base::unique_id;
use crate::{Error, Result, Version};

pub(crate) struct Memory {
    handle: Owned<cl_mem>,
    /// From [`unique_id`].
    pub(crate) id: u64,
    pub(crate) capacity: usize,
    within: Option<Box<Within>>,
}

/// Where a sub-buffer that other code made lies. OpenCL has no sub-buffers of sub-buffers, so its
/// parts are cut from its parent.
struct Within {
    /// It is retained, since Intel's CPU runtime refuses a parent that its owner has released.
    parent: Option<Owned<cl_mem>>,
    start: usize,
}

impl Memory {
    pub(crate) fn new(handle: Owned<cl_mem>, capacity: usize) -> Self {
        Self {
            handle,
            id: unique_id(),
            capacity,
            within: None,
        }
    }

    /// Retains a buffer or sub-buffer that other code made.
    ///
    /// # Safety
    ///
    /// `raw` must be a valid buffer of `context`, with `capacity` bytes.
    pub(crate) unsafe fn adopt(
        context: &Arc<ContextHandle>,
        raw: cl_mem,
        capacity: usize,
    ) -> Result<Self> {
        // SAFETY: the caller vouches for the buffer, which keeps its parent alive, and the queries
        // only write their answers.
        unsafe {
            let mut memory = Self::new(Owned::retain(context, raw)?, capacity);
            if context.require(Version::V1_1, "a sub-buffer").is_ok() {
                let parent: cl_mem =
                    query::memory(context.api, raw, sys::CL_MEM_ASSOCIATED_MEMOBJECT)?;
                if !parent.is_null() {
                    let start = query::memory(context.api, raw, sys::CL_MEM_OFFSET)?;
                    let parent = match Owned::retain(context, parent) {
                        Err(error) if error.has_status(sys::CL_INVALID_MEM_OBJECT) => None,
                        parent => Some(parent?),
                    };
                    memory.within = Some(Box::new(Within { parent, start }));
                }
            }
            Ok(memory)
        }
    }

    /// A buffer whose memory is the driver's, and has unknown contents.
    pub(crate) fn allocate(
        context: &Arc<ContextHandle>,
        flags: cl_mem_flags,
        capacity: usize,
    ) -> Result<Self> {
        // SAFETY: there is no host pointer.
        unsafe { Self::buffer(context, &[], flags, capacity, std::ptr::null_mut()) }
    }

    /// The list of `properties` lacks its final 0.
    ///
    /// # Safety
    ///
    /// `host` must be null, or memory that `flags` may copy or use for `capacity` bytes. The
    /// properties must be valid.
    pub(crate) unsafe fn buffer(
        context: &Arc<ContextHandle>,
        properties: &[sys::cl_mem_properties],
        flags: cl_mem_flags,
        capacity: usize,
        host: *mut c_void,
    ) -> Result<Self> {
        let (api, raw) = (context.api, context.raw());
        // SAFETY: the context is alive, the list ends in 0, and the caller vouches for the rest.
        let handle = unsafe {
            if properties.is_empty() {
                Owned::create(context, "clCreateBuffer", |status| {
                    api.clCreateBuffer(raw, flags, capacity, host, status)
                })
            } else {
                context.require(Version::V3_0, "a buffer with properties")?;
                let list = [properties, &[0]].concat();
                Owned::create(context, "clCreateBufferWithProperties", |status| {
                    api.clCreateBufferWithProperties(
                        raw,
                        list.as_ptr(),
                        flags,
                        capacity,
                        host,
                        status,
                    )
                })
            }
        }?;
        Ok(Self::new(handle, capacity))
    }

    pub(super) fn sub_buffer(&self, range: Range<usize>) -> Result<Self> {
        let context = self.context();
        context.require(Version::V1_1, "a sub-buffer")?;
        let (parent, start) = match self.within.as_deref() {
            None => (self.raw(), 0),
            Some(Within {
                parent: Some(parent),
                start,
            }) => (parent.raw(), *start),
            Some(_) => {
                return Err(Error::invalid(
                    "this driver cannot slice an adopted sub-buffer whose parent was released \
                     first; adopt it before that, or pass all of it and an offset",
                ));
            }
        };
        let region = sys::cl_buffer_region {
            origin: start + range.start,
            size: range.len(),
        };
        // SAFETY: the parent is alive, and the region outlives the call.
        let handle = unsafe {
            Owned::create(context, "clCreateSubBuffer", |status| {
                let kind = sys::CL_BUFFER_CREATE_TYPE_REGION;
                let region = (&raw const region).cast();
                context
                    .api
                    .clCreateSubBuffer(parent, 0, kind, region, status)
            })
        }?;
        Ok(Self::new(handle, range.len()))
    }

    #[inline]
    pub(crate) fn raw(&self) -> cl_mem {
        self.handle.raw()
    }

    pub(crate) fn context(&self) -> &Arc<ContextHandle> {
        self.handle.context()
    }
}

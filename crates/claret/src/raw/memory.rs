//! The owner of a `cl_mem`.

use std::ffi::c_void;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use claret_sys::{self as sys, cl_mem, cl_mem_flags};

use super::{ContextHandle, Owned, query};
use crate::{Error, Result, Version};

pub(crate) struct Memory {
    handle: Owned<cl_mem>,
    /// Never reused, unlike a handle's value, so a kernel can tell that an argument is unchanged.
    pub(crate) id: u64,
    pub(crate) capacity: usize,
    within: Option<Box<Within>>,
}

/// Where a sub-buffer that other code made lies. OpenCL has no sub-buffers of sub-buffers, so its
/// parts are cut from its parent.
struct Within {
    /// Intel's CPU runtime refuses a parent after its owner's last release.
    parent: Option<Owned<cl_mem>>,
    start: usize,
}

pub(crate) struct SubBuffer {
    pub(crate) memory: Memory,
    _older: Older,
}

/// Keeps the buffer's previous sub-buffer. NVIDIA's driver crashes if one is released while a
/// newer one overlaps it.
struct Older(Option<Arc<SubBuffer>>);

impl Drop for Older {
    /// A loop, because the chain can be long.
    fn drop(&mut self) {
        while let Some(SubBuffer {
            memory,
            _older: mut next,
        }) = self.0.take().and_then(Arc::into_inner)
        {
            drop(memory);
            self.0 = next.0.take();
        }
    }
}

impl Memory {
    pub(crate) fn new(handle: Owned<cl_mem>, capacity: usize) -> Self {
        Self {
            handle,
            id: Self::new_id(),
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

    pub(crate) fn new_id() -> u64 {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        NEXT_ID.fetch_add(1, Ordering::Relaxed)
    }

    /// # Safety
    ///
    /// `host` must be null, or memory that `flags` may copy or use for `capacity` bytes.
    pub(crate) unsafe fn buffer(
        context: &Arc<ContextHandle>,
        flags: cl_mem_flags,
        capacity: usize,
        host: *mut c_void,
    ) -> Result<Self> {
        // SAFETY: the context is alive, and the caller vouches for `host`.
        let handle = unsafe {
            Owned::create(context, "clCreateBuffer", |status| {
                context
                    .api
                    .clCreateBuffer(context.raw(), flags, capacity, host, status)
            })
        }?;
        Ok(Self::new(handle, capacity))
    }

    /// Like [`Self::buffer`], with a property list that lacks its final 0.
    ///
    /// # Safety
    ///
    /// As for [`Self::buffer`], and the properties must be valid.
    pub(crate) unsafe fn buffer_with_properties(
        context: &Arc<ContextHandle>,
        properties: &[sys::cl_mem_properties],
        flags: cl_mem_flags,
        capacity: usize,
        host: *mut c_void,
    ) -> Result<Self> {
        if properties.is_empty() {
            // SAFETY: passed on from the caller.
            return unsafe { Self::buffer(context, flags, capacity, host) };
        }
        context.require(Version::V3_0, "a buffer with properties")?;
        let list = [properties, &[0]].concat();
        // SAFETY: the context is alive, the list ends in 0, and the caller vouches for the rest.
        let handle = unsafe {
            Owned::create(context, "clCreateBufferWithProperties", |status| {
                context.api.clCreateBufferWithProperties(
                    context.raw(),
                    list.as_ptr(),
                    flags,
                    capacity,
                    host,
                    status,
                )
            })
        }?;
        Ok(Self::new(handle, capacity))
    }

    pub(crate) fn sub_buffer(
        &self,
        range: Range<usize>,
        previous: Option<Arc<SubBuffer>>,
    ) -> Result<SubBuffer> {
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
        Ok(SubBuffer {
            memory: Self::new(handle, range.len()),
            _older: Older(previous),
        })
    }

    #[inline]
    pub(crate) fn raw(&self) -> cl_mem {
        self.handle.raw()
    }

    pub(crate) fn context(&self) -> &Arc<ContextHandle> {
        self.handle.context()
    }
}

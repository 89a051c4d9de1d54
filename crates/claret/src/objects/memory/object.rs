//! The driver's view of a buffer, an image or a pipe.

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;

use claret_sys::{self as sys, cl_mem, cl_mem_properties};

use crate::driver::bugs::fragile_sub_buffers::SubBuffer;
use crate::driver::info::{Query, choices, queries};
use crate::driver::{self, Memory, query};
use crate::objects::memory::Root;
use crate::{Context, Element, Error, QueryAnswer, Result, Slice, Version};

bitflags::bitflags! {
    /// The flags that a memory object was made with.
    #[doc(alias = "cl_mem_flags")]
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct MemoryFlags: u64 {
        /// Kernels may read and write it.
        const READ_WRITE = sys::CL_MEM_READ_WRITE;
        /// Kernels may only write it.
        const WRITE_ONLY = sys::CL_MEM_WRITE_ONLY;
        /// Kernels may only read it.
        const READ_ONLY = sys::CL_MEM_READ_ONLY;
        /// Its storage is memory that the host gave.
        const USE_HOST_PTR = sys::CL_MEM_USE_HOST_PTR;
        /// Its storage is the driver's, where the host can reach it.
        const ALLOC_HOST_PTR = sys::CL_MEM_ALLOC_HOST_PTR;
        /// It started as a copy of host memory.
        const COPY_HOST_PTR = sys::CL_MEM_COPY_HOST_PTR;
        /// The host may only write it.
        const HOST_WRITE_ONLY = sys::CL_MEM_HOST_WRITE_ONLY;
        /// The host may only read it.
        const HOST_READ_ONLY = sys::CL_MEM_HOST_READ_ONLY;
        /// The host may neither read nor write it.
        const HOST_NO_ACCESS = sys::CL_MEM_HOST_NO_ACCESS;
    }
}

choices! {
    /// The kind of a memory object.
    #[doc(alias = "cl_mem_object_type")]
    MemoryKind: cl_mem_object_type + cl_mem_object_type {
        /// A buffer or a sub-buffer.
        BUFFER = CL_MEM_OBJECT_BUFFER,
        /// An image of one dimension.
        IMAGE_1D = CL_MEM_OBJECT_IMAGE1D,
        /// An array of images of one dimension.
        IMAGE_1D_ARRAY = CL_MEM_OBJECT_IMAGE1D_ARRAY,
        /// An image of one dimension over a buffer.
        IMAGE_1D_BUFFER = CL_MEM_OBJECT_IMAGE1D_BUFFER,
        /// An image of two dimensions.
        IMAGE_2D = CL_MEM_OBJECT_IMAGE2D,
        /// An array of images of two dimensions.
        IMAGE_2D_ARRAY = CL_MEM_OBJECT_IMAGE2D_ARRAY,
        /// An image of three dimensions.
        IMAGE_3D = CL_MEM_OBJECT_IMAGE3D,
        /// A pipe.
        PIPE = CL_MEM_OBJECT_PIPE,
    }
}

/// The driver's object behind a slice, an image or a pipe.
///
/// Each query fails only if the driver refuses it or is too old to know it.
///
/// ```
/// let queue = claret::Queue::best()?;
/// let numbers = queue.zeroed::<u32>(256)?;
/// let object = numbers.object()?;
/// assert_eq!(object.kind()?, claret::MemoryKind::BUFFER);
/// assert_eq!(object.size()?, 1024);
/// object.on_destroy(|| println!("freed"))?;
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "clGetMemObjectInfo")]
#[derive(Clone)]
pub struct MemoryObject<'a> {
    root: &'a Root,
    memory: Held<'a>,
}

#[derive(Clone)]
enum Held<'a> {
    Borrowed(&'a Memory),
    SubBuffer(Arc<SubBuffer>),
}

impl<T: Element> Slice<T> {
    /// The driver's object for this slice: the buffer, or a sub-buffer for a part of it.
    ///
    /// # Errors
    ///
    /// If the slice is empty or of USM, or starts at an offset that no sub-buffer can have.
    #[doc(alias = "clCreateSubBuffer")]
    pub fn object(&self) -> Result<MemoryObject<'_>> {
        let region = self.region();
        let root = &*region.root;
        let memory = match root.buffer("a memory object")?.filter(|_| !self.is_empty()) {
            None => return Err(Error::invalid("an empty slice has no memory object")),
            Some(memory) if region.is_whole() => return Ok(MemoryObject::new(root, memory)),
            Some(_) => Held::SubBuffer(root.sub_buffer(region.bytes.clone())?),
        };
        Ok(MemoryObject { root, memory })
    }
}

impl<'a> MemoryObject<'a> {
    /// `memory` is the root's own object, or one made from it.
    pub(crate) fn new(root: &'a Root, memory: &'a Memory) -> Self {
        Self {
            root,
            memory: Held::Borrowed(memory),
        }
    }

    fn memory(&self) -> &Memory {
        match &self.memory {
            Held::Borrowed(memory) => memory,
            Held::SubBuffer(part) => &part.memory,
        }
    }

    /// The raw handle, valid while `self` lives. The memory then never returns to the pool.
    ///
    /// Commands on it are not ordered against claret's; [`Queue::lend`](crate::Queue::lend) does that.
    pub fn as_raw(&self) -> cl_mem {
        self.root.lease.keep_from_pool();
        self.memory().raw()
    }

    /// The context that the memory belongs to.
    #[doc(alias = "CL_MEM_CONTEXT")]
    pub fn context(&self) -> &'a Context {
        &self.root.context
    }

    /// Where a sub-buffer starts in its parent, in bytes. It is 0 for any other object.
    #[doc(alias = "CL_MEM_OFFSET")]
    pub fn offset(&self) -> Result<usize> {
        match self.memory {
            Held::Borrowed(_) if self.is_older_than(Version::V1_1) => Ok(0),
            _ => self.driver_offset(),
        }
    }

    /// The buffer that a sub-buffer or an image was made from.
    #[doc(alias = "CL_MEM_ASSOCIATED_MEMOBJECT")]
    pub fn parent(&self) -> Option<Self> {
        let whole = self.root.memory()?;
        (whole.id != self.memory().id).then(|| Self::new(self.root, whole))
    }

    /// Whether its storage is shared virtual memory.
    #[doc(alias = "CL_MEM_USES_SVM_POINTER")]
    pub fn uses_svm_pointer(&self) -> Result<bool> {
        match self.is_older_than(Version::V2_0) {
            true => Ok(false),
            false => self.driver_uses_svm(),
        }
    }

    /// Runs `callback` on a thread of claret's once the driver has deleted the object, which is
    /// after it has been dropped and its commands have ended. It never returns to the pool.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) on OpenCL 1.0, and under Wine.
    #[doc(alias = "clSetMemObjectDestructorCallback")]
    pub fn on_destroy(&self, callback: impl FnOnce() + Send + 'static) -> Result<()> {
        let context = self.context().handle();
        context.require(Version::V1_1, "a destructor callback")?;
        crate::driver::bugs::wine::refuse("a destructor callback")?;
        // SAFETY: the closure passes its arguments on, for a live object.
        unsafe {
            driver::callback::once(
                "clSetMemObjectDestructorCallback",
                callback,
                |notify, data| {
                    context
                        .api
                        .clSetMemObjectDestructorCallback(self.memory().raw(), notify, data)
                },
            )
        }?;
        self.root.lease.keep_from_pool();
        Ok(())
    }

    fn is_older_than(&self, version: Version) -> bool {
        (self.context().devices().iter()).any(|it| it.version() < version)
    }

    fn ask<T: QueryAnswer>(&self, query: Query) -> Result<T> {
        query.admit_on(self.context().devices())?;
        // SAFETY: the object is alive, and a `Query` only writes its answer.
        unsafe { query::memory(self.context().handle().api, self.memory().raw(), query.name) }
    }
}

queries! {
    impl MemoryObject<'_>, by ask;

    /// The kind of object.
    #[doc(alias = "CL_MEM_TYPE")]
    pub fn kind() -> MemoryKind = CL_MEM_TYPE;
    /// The flags that it was made with.
    #[doc(alias = "CL_MEM_FLAGS")]
    pub fn flags() -> MemoryFlags = CL_MEM_FLAGS, MemoryFlags::from_bits_retain;
    /// Its size in bytes. A buffer from the [`Pool`](crate::Pool) may be larger than was asked.
    #[doc(alias = "CL_MEM_SIZE")]
    pub fn size() -> usize = CL_MEM_SIZE;
    /// The host memory that is its storage, or null. Only a map may read or write that.
    #[doc(alias = "CL_MEM_HOST_PTR")]
    pub fn host_pointer() -> *mut c_void = CL_MEM_HOST_PTR;
    /// How many maps the driver counts. Use it only to look for faults.
    #[doc(alias = "CL_MEM_MAP_COUNT")]
    pub fn map_count() -> u32 = CL_MEM_MAP_COUNT;
    /// How many references the driver counts. Use it only to look for leaks.
    #[doc(alias = "CL_MEM_REFERENCE_COUNT")]
    pub fn reference_count() -> u32 = CL_MEM_REFERENCE_COUNT;
    /// The property list that it was made with, which ends in 0 unless there was none.
    #[doc(alias = "CL_MEM_PROPERTIES")]
    pub fn properties() -> Vec<cl_mem_properties> = CL_MEM_PROPERTIES [V3_0];
    fn driver_offset() -> usize = CL_MEM_OFFSET [V1_1];
    fn driver_uses_svm() -> bool = CL_MEM_USES_SVM_POINTER [V2_0];
}

impl PartialEq for MemoryObject<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.memory().id == other.memory().id
    }
}

impl Eq for MemoryObject<'_> {}

impl fmt::Debug for MemoryObject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MemoryObject")
            .field("kind", &self.kind().ok())
            .field("size", &self.size().ok())
            .field("flags", &self.flags().ok())
            .finish()
    }
}

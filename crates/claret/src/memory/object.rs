//! The driver's view of a buffer, an image or a pipe.

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;

use claret_sys::{self as sys, cl_mem, cl_mem_info, cl_mem_object_type, cl_mem_properties};

use crate::order::Root;
use crate::raw::{self, Memory, query};
use crate::{Answer, Context, Element, Error, Result, Slice, Version};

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

/// The kind of a memory object.
#[doc(alias = "cl_mem_object_type")]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MemoryKind(pub cl_mem_object_type);

impl MemoryKind {
    /// A buffer or a sub-buffer.
    pub const BUFFER: Self = Self(sys::CL_MEM_OBJECT_BUFFER);
    /// An image of one dimension.
    pub const IMAGE_1D: Self = Self(sys::CL_MEM_OBJECT_IMAGE1D);
    /// An array of images of one dimension.
    pub const IMAGE_1D_ARRAY: Self = Self(sys::CL_MEM_OBJECT_IMAGE1D_ARRAY);
    /// An image of one dimension over a buffer.
    pub const IMAGE_1D_BUFFER: Self = Self(sys::CL_MEM_OBJECT_IMAGE1D_BUFFER);
    /// An image of two dimensions.
    pub const IMAGE_2D: Self = Self(sys::CL_MEM_OBJECT_IMAGE2D);
    /// An array of images of two dimensions.
    pub const IMAGE_2D_ARRAY: Self = Self(sys::CL_MEM_OBJECT_IMAGE2D_ARRAY);
    /// An image of three dimensions.
    pub const IMAGE_3D: Self = Self(sys::CL_MEM_OBJECT_IMAGE3D);
    /// A pipe.
    pub const PIPE: Self = Self(sys::CL_MEM_OBJECT_PIPE);
}

impl fmt::Debug for MemoryKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match sys::names::cl_mem_object_type.of(self.0) {
            Some(name) => f.write_str(name),
            None => write!(f, "MemoryKind({:#X})", self.0),
        }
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
    SubBuffer(Arc<crate::raw::SubBuffer>),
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
        self.root.keep_from_pool();
        self.memory().raw()
    }

    /// The context that the memory belongs to.
    #[doc(alias = "CL_MEM_CONTEXT")]
    pub fn context(&self) -> &'a Context {
        &self.root.context
    }

    /// The kind of object.
    #[doc(alias = "CL_MEM_TYPE")]
    pub fn kind(&self) -> Result<MemoryKind> {
        self.ask(Version::V1_0, sys::CL_MEM_TYPE).map(MemoryKind)
    }

    /// The flags that it was made with.
    #[doc(alias = "CL_MEM_FLAGS")]
    pub fn flags(&self) -> Result<MemoryFlags> {
        self.ask(Version::V1_0, sys::CL_MEM_FLAGS)
            .map(MemoryFlags::from_bits_retain)
    }

    /// Its size in bytes. A buffer from the [`Pool`](crate::Pool) may be larger than was asked.
    #[doc(alias = "CL_MEM_SIZE")]
    pub fn size(&self) -> Result<usize> {
        self.ask(Version::V1_0, sys::CL_MEM_SIZE)
    }

    /// The host memory that is its storage, or null. Only a map may read or write that.
    #[doc(alias = "CL_MEM_HOST_PTR")]
    pub fn host_pointer(&self) -> Result<*mut c_void> {
        self.ask(Version::V1_0, sys::CL_MEM_HOST_PTR)
    }

    /// How many maps the driver counts. Use it only to look for faults.
    #[doc(alias = "CL_MEM_MAP_COUNT")]
    pub fn map_count(&self) -> Result<u32> {
        self.ask(Version::V1_0, sys::CL_MEM_MAP_COUNT)
    }

    /// How many references the driver counts. Use it only to look for leaks.
    #[doc(alias = "CL_MEM_REFERENCE_COUNT")]
    pub fn reference_count(&self) -> Result<u32> {
        self.ask(Version::V1_0, sys::CL_MEM_REFERENCE_COUNT)
    }

    /// Where a sub-buffer starts in its parent, in bytes. It is 0 for any other object.
    #[doc(alias = "CL_MEM_OFFSET")]
    pub fn offset(&self) -> Result<usize> {
        match self.memory {
            Held::Borrowed(_) if self.is_older_than(Version::V1_1) => Ok(0),
            _ => self.ask(Version::V1_1, sys::CL_MEM_OFFSET),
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
            false => self.ask(Version::V2_0, sys::CL_MEM_USES_SVM_POINTER),
        }
    }

    /// The property list that it was made with, which ends in 0 unless there was none.
    #[doc(alias = "CL_MEM_PROPERTIES")]
    pub fn properties(&self) -> Result<Vec<cl_mem_properties>> {
        self.ask(Version::V3_0, sys::CL_MEM_PROPERTIES)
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
        raw::wine::refuse("a destructor callback")?;
        // SAFETY: the closure passes its arguments on, for a live object.
        unsafe {
            raw::callback::once(
                "clSetMemObjectDestructorCallback",
                callback,
                |notify, data| {
                    context
                        .api
                        .clSetMemObjectDestructorCallback(self.memory().raw(), notify, data)
                },
            )
        }?;
        self.root.keep_from_pool();
        Ok(())
    }

    fn is_older_than(&self, version: Version) -> bool {
        self.context()
            .devices()
            .iter()
            .any(|device| device.version() < version)
    }

    fn ask<T: Answer>(&self, since: Version, name: cl_mem_info) -> Result<T> {
        let context = self.context().handle();
        context.require(since, "this query of a memory object")?;
        // SAFETY: the object is alive, and these queries only write their answers.
        unsafe { query::memory(context.api, self.memory().raw(), name) }
    }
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

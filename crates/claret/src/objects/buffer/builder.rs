//! Buffers with other settings than the pool's.

use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::ptr::null_mut;
use std::sync::{Arc, OnceLock};

use claret_sys::{self as sys, cl_mem_flags, cl_mem_properties};

use super::allocation_size;
use crate::driver::Memory;
use crate::objects::memory::Root;
use crate::objects::svm::Allocation;
use crate::order::Contents;
use crate::{
    Buffer, Element, Error, HostAccess, KernelAccess, PageAligned, Queue, Rejected, Result, Storage,
};

/// The settings of a buffer, from [`Buffer::builder`]. It has its exact size, and is not pooled.
///
/// ```
/// use claret::{Buffer, KernelAccess, Queue, Storage};
///
/// let queue = Queue::best()?;
/// let weights = Buffer::builder(&queue).kernel_access(KernelAccess::ReadOnly).upload(&[0.25f32, 0.5])?;
/// let results = Buffer::<f32>::builder(&queue).storage(Storage::HostReachable).zeroed(1024)?;
/// assert_eq!(queue.map(&weights)?[1], 0.5);
/// # claret::Result::Ok(())
/// ```
#[must_use]
#[derive(Clone)]
pub struct BufferBuilder<'q, T> {
    queue: &'q Queue,
    storage: Storage,
    kernel_access: KernelAccess,
    never_read: bool,
    host_access: HostAccess,
    properties: Vec<cl_mem_properties>,
    element: PhantomData<T>,
}

impl<T: Element> Buffer<T> {
    /// Starts a buffer of `queue`'s context with other settings than the usual.
    pub fn builder(queue: &Queue) -> BufferBuilder<'_, T> {
        BufferBuilder {
            queue,
            storage: Storage::Device,
            kernel_access: KernelAccess::ReadWrite,
            never_read: false,
            host_access: HostAccess::ReadWrite,
            properties: Vec::new(),
            element: PhantomData,
        }
    }
}

impl<T: Element> BufferBuilder<'_, T> {
    /// Where the memory lies.
    pub fn storage(mut self, storage: Storage) -> Self {
        self.storage = storage;
        self
    }

    /// Limits what kernels may do: a launch that is given it as `&mut` if it is read-only, or as
    /// `&` if it is write-only, is refused. Transfers, maps, fills and copies are not bound by it.
    ///
    /// A kernel may read through `&mut`, so the driver hears that a buffer is write-only from
    /// [`assume_never_read`](Self::assume_never_read) alone.
    #[doc(alias = "CL_MEM_READ_ONLY")]
    pub fn kernel_access(mut self, access: KernelAccess) -> Self {
        self.kernel_access = access;
        self.never_read = false;
        self
    }

    /// Makes it [write-only](KernelAccess::WriteOnly) for kernels, and tells the driver so.
    ///
    /// # Safety
    ///
    /// No kernel may read it, not even what that kernel wrote.
    #[doc(alias = "CL_MEM_WRITE_ONLY")]
    pub unsafe fn assume_never_read(mut self) -> Self {
        self.kernel_access = KernelAccess::WriteOnly;
        self.never_read = true;
        self
    }

    /// Which transfers and maps it allows. This needs OpenCL 1.2, and is not for SVM or USM.
    pub fn host_access(mut self, access: HostAccess) -> Self {
        self.host_access = access;
        self
    }

    /// Adds a property of an extension. This needs OpenCL 3.0, and is not for SVM or USM.
    ///
    /// # Safety
    ///
    /// The property must take exactly one value, which must be valid, and must leave the buffer
    /// fit for all that claret's own are.
    #[doc(alias = "clCreateBufferWithProperties")]
    pub unsafe fn property(mut self, name: cl_mem_properties, value: cl_mem_properties) -> Self {
        self.properties.extend([name, value]);
        self
    }

    /// Makes a buffer of `len` zeros, which are written as late as for [`Queue::zeroed`].
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if a device lacks a setting,
    /// [`OutOfMemory`](crate::ErrorKind::OutOfMemory) past its limits, and if the settings disagree.
    pub fn zeroed(&self, len: usize) -> Result<Buffer<T>> {
        // SAFETY: there is no host memory.
        unsafe { self.build(len, 0, null_mut()) }
    }

    /// Makes a buffer that starts as a copy of `data`, even if the host may not write it later.
    ///
    /// # Errors
    ///
    /// As for [`zeroed`](Self::zeroed).
    #[doc(alias = "CL_MEM_COPY_HOST_PTR")]
    pub fn upload(&self, data: &[T]) -> Result<Buffer<T>> {
        if self.storage.has_address() {
            let mut buffer = self.zeroed(data.len())?;
            return self.queue.write(&mut buffer, data).map(|()| buffer);
        }
        // SAFETY: the driver only reads `data`, and only during the call.
        unsafe {
            self.build(
                data.len(),
                sys::CL_MEM_COPY_HOST_PTR,
                data.as_ptr().cast_mut().cast(),
            )
        }
    }

    /// Makes a buffer whose storage is `host`, which a device that shares the host's memory uses
    /// with no copy. It is freed when the driver has deleted the buffer.
    ///
    /// ```
    /// use claret::{Buffer, PageAligned, Queue};
    ///
    /// let queue = Queue::best()?;
    /// let mut host = PageAligned::<u8>::zeroed(3)?;
    /// host.copy_from_slice(b"abc");
    /// let text = Buffer::builder(&queue).backed_by(host)?;
    /// assert_eq!(*queue.map(&text)?, *b"abc");
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`zeroed`](Self::zeroed), on OpenCL 1.0 or under Wine, and if a [`Storage`] was
    /// chosen too. The error holds `host`.
    #[doc(alias = "CL_MEM_USE_HOST_PTR")]
    pub fn backed_by(
        &self,
        host: PageAligned<T>,
    ) -> std::result::Result<Buffer<T>, Rejected<PageAligned<T>>> {
        let build = || {
            self.check_backing(host.start().addr())?;
            // SAFETY: the memory is aligned, and is from here on the buffer's until its deletion.
            unsafe { self.build(host.len(), sys::CL_MEM_USE_HOST_PTR, host.start().cast()) }
        };
        let buffer = match build() {
            Ok(buffer) if buffer.is_empty() => return Ok(buffer),
            Ok(buffer) => buffer,
            Err(error) => return Err(error.rejecting(host)),
        };
        // The callback is given the memory only once the driver has accepted it.
        let owner = Arc::new(OnceLock::new());
        let kept = owner.clone();
        match buffer
            .object()
            .and_then(|object| object.on_destroy(|| drop(kept)))
        {
            Ok(()) => {
                owner.get_or_init(|| host);
                Ok(buffer)
            }
            Err(error) => Err(error.rejecting(host)),
        }
    }

    fn check_backing(&self, address: usize) -> Result<()> {
        let context = self.queue.context();
        context
            .handle()
            .require(crate::Version::V1_1, "a buffer over host memory")?;
        if self.storage != Storage::Device {
            let storage = self.storage;
            return Err(Error::invalid(format!(
                "a buffer over given host memory cannot also be {storage}"
            )));
        }
        let alignment = context.handle().base_alignment();
        match address.is_multiple_of(alignment) {
            true => Ok(()),
            false => Err(Error::unsupported(format!(
                "the device aligns buffers to {alignment} bytes, which is more than a page"
            ))),
        }
    }

    /// # Safety
    ///
    /// `host` must be null, or `len` elements that the driver may use as `source` says.
    unsafe fn build(
        &self,
        len: usize,
        source: cl_mem_flags,
        host: *mut c_void,
    ) -> Result<Buffer<T>> {
        let (context, storage) = (self.queue.context(), self.storage);
        let size = allocation_size::<T>(context, len)?;
        let mut flags = self.driver_access() | self.host_access.flags(context.handle())? | source;
        if storage == Storage::HostReachable {
            flags |= sys::CL_MEM_ALLOC_HOST_PTR;
        }
        if storage.has_address()
            && (self.host_access != HostAccess::ReadWrite || !self.properties.is_empty())
        {
            return Err(Error::invalid(format!(
                "{storage} takes neither a host access nor properties"
            )));
        }
        let contents = if host.is_null() {
            Contents::Unwritten
        } else {
            Contents::Valid
        };
        let allocate = || match size {
            0 => storage
                .check(context.devices())
                .map(|()| Root::new(context, None, 0, Contents::Valid)),
            _ if storage.has_address() => self.allocate_addressed(size),
            // SAFETY: passed on from the caller, and from that of `property`.
            _ => unsafe { Memory::buffer(context.handle(), &self.properties, flags, size, host) }
                .map(|memory| Root::new(context, Some(memory), size, contents)),
        };
        let root = context.pool().retry_when_full(allocate);
        let root =
            root.map_err(|error| error.because(format_args!("cannot allocate {size} bytes")))?;
        Ok(Buffer::of_root(root.with_flags(
            flags & !sys::CL_MEM_READ_WRITE | self.kernel_access.flags(),
        )))
    }

    /// The kernels' access as the driver is told it, which makes any other use undefined.
    fn driver_access(&self) -> cl_mem_flags {
        match self.kernel_access {
            KernelAccess::WriteOnly if !self.never_read => sys::CL_MEM_READ_WRITE,
            access => access.flags(),
        }
    }

    fn allocate_addressed(&self, size: usize) -> Result<Root> {
        let context = self.queue.context();
        let allocation =
            Allocation::new(context.handle(), self.storage, self.driver_access(), size)?;
        // A buffer over SVM shares its storage, and serves the calls that take no pointer.
        let (start, flags) = (
            allocation.start,
            self.driver_access() | sys::CL_MEM_USE_HOST_PTR,
        );
        // SAFETY: the root releases this buffer before it frees the allocation.
        let over_svm =
            || unsafe { Memory::buffer(context.handle(), &[], flags, size, start.address) };
        let memory = (!start.is_usm()).then(over_svm).transpose()?;
        Ok(Root::new(context, memory, size, Contents::Unwritten).over(allocation))
    }
}

impl<T> fmt::Debug for BufferBuilder<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BufferBuilder")
            .field("storage", &self.storage)
            .field("kernel_access", &self.kernel_access)
            .field("host_access", &self.host_access)
            .field("properties", &self.properties)
            .finish()
    }
}

//! Buffers: arrays in device memory.

mod builder;
mod lend;
mod map;
mod mapped;
mod page_aligned;
mod pinned;
mod pool;
mod rect;
mod rect_copy;
mod slice;
mod storage;

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use claret_sys::{self as sys, cl_mem_flags};

use crate::base::size_of_element;
use crate::objects::memory::Root;
use crate::order::Contents;
use crate::{Context, Device, Element, Error, ErrorKind, Queue, Result};

pub use builder::BufferBuilder;
pub use mapped::{Mapped, MappedMut, MappedWriter};
pub use page_aligned::PageAligned;
pub use pinned::Pinned;
pub(crate) use pinned::PinnedBlock;
pub(crate) use pool::lease::Lease;
pub use pool::{Pool, PoolStats};
pub(crate) use slice::{Region, resolve};
pub use slice::{Slice, SliceMut, SliceRef};
pub use storage::Storage;

/// An array in device memory.
///
/// It is to [`Slice`] what `Vec` is to a slice: `&buffer` lets a command read it, and
/// `&mut buffer` lets one write it. It can be dropped while commands still use it.
///
/// ```
/// let queue = claret::Queue::best()?;
/// let mut numbers = queue.zeroed::<i32>(5)?;
/// queue.write(&mut numbers.slice_mut(1..3)?, &[7, 8])?;
/// assert_eq!(queue.download(&numbers)?, [0, 7, 8, 0, 0]);
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "cl_mem")]
pub struct Buffer<T> {
    region: Region,
    element: PhantomData<T>,
}

impl<T: Element> Buffer<T> {
    /// `root` must hold a whole number of elements.
    pub(crate) fn of_root(root: Root) -> Self {
        let bytes = 0..root.size();
        Self::of_region(Region {
            root: Arc::new(root),
            bytes,
        })
    }

    /// `region` must be all of its root, and a whole number of elements.
    pub(crate) fn of_region(region: Region) -> Self {
        Self {
            region,
            element: PhantomData,
        }
    }

    /// Takes `len` elements from the pool.
    pub(crate) fn allocate(
        queue: &Queue,
        len: usize,
        flags: cl_mem_flags,
        contents: Contents,
    ) -> Result<Self> {
        let context = queue.context();
        let size = allocation_size::<T>(context, len)?;
        if size == 0 {
            return Ok(Self::of_root(Root::new(context, None, 0, Contents::Valid)));
        }
        let (memory, history) = context.pool().take(queue.timeline(), flags, size)?;
        let root = Root::new(context, Some(memory), size, contents).pooled(flags, history);
        let buffer = Self::of_root(root);
        if let Some(capture) = queue.capture() {
            capture.note_made(&buffer.region.root);
        }
        Ok(buffer)
    }

    pub(crate) fn into_region(self) -> Region {
        self.region
    }

    /// Names the buffer in traces and in its `Debug` form.
    pub fn set_label(&self, label: &str) {
        self.region.root.usage.set_label(label);
    }

    /// The name from [`set_label`](Self::set_label).
    pub fn label(&self) -> Option<String> {
        self.region.root.usage.label()
    }

    /// Shortens the buffer to at most `len` elements. The memory is kept.
    pub fn truncate(&mut self, len: usize) {
        self.region.bytes.end = len.min(self.len()) * size_of_element::<T>();
        self.region.root.truncate(self.region.bytes.end);
    }
}

/// The bytes in `len` elements, if one allocation of `context` can hold them.
pub(crate) fn allocation_size<T: Element>(context: &Context, len: usize) -> Result<usize> {
    let limit = largest_allocation(context.devices());
    let stride = size_of_element::<T>();
    len.checked_mul(stride).filter(|&size| size <= limit).ok_or_else(|| {
        let size = len as u128 * stride as u128;
        let message = format!(
            "cannot allocate {len} elements of {} ({size} bytes); the largest buffer on {} is {limit} bytes",
            std::any::type_name::<T>(),
            context.devices()[0].name()
        );
        Error::new(ErrorKind::OutOfMemory, message)
    })
}

/// OpenCL accepts a buffer that any one of the context's devices can hold.
fn largest_allocation(devices: &[Device]) -> usize {
    let limit = devices
        .iter()
        .map(Device::max_alloc_size)
        .max()
        .unwrap_or(0);
    limit.min(isize::MAX as u64) as usize
}

impl Queue {
    /// Makes a buffer of `len` zeros.
    ///
    /// The zeros are written at its first use, and not at all if that use overwrites all of it.
    ///
    /// # Errors
    ///
    /// [`OutOfMemory`](ErrorKind::OutOfMemory) past the device's limit. Drivers that allocate
    /// late report a full device from the first command that uses the buffer.
    #[doc(alias = "clCreateBuffer")]
    pub fn zeroed<T: Element>(&self, len: usize) -> Result<Buffer<T>> {
        let mut buffer = Buffer::allocate(self, len, sys::CL_MEM_READ_WRITE, Contents::Unwritten)?;
        if self.is_capturing() {
            self.fill(&mut buffer, T::zeroed())?;
        }
        Ok(buffer)
    }

    /// Makes a buffer of `len` elements and leaves whatever was in its memory.
    ///
    /// # Errors
    ///
    /// As for [`zeroed`](Self::zeroed).
    ///
    /// # Safety
    ///
    /// Each element must be written before it is read, on the device or by the host.
    pub unsafe fn uninit<T: Element>(&self, len: usize) -> Result<Buffer<T>> {
        Buffer::allocate(self, len, sys::CL_MEM_READ_WRITE, Contents::Valid)
    }

    /// Makes a buffer of `len` copies of `value`.
    ///
    /// # Errors
    ///
    /// As for [`zeroed`](Self::zeroed).
    pub fn filled<T: Element>(&self, value: T, len: usize) -> Result<Buffer<T>> {
        let mut buffer = self.zeroed(len)?;
        self.fill(&mut buffer, value).map(|()| buffer)
    }

    /// Makes a buffer that holds a copy of `data`.
    ///
    /// # Errors
    ///
    /// As for [`zeroed`](Self::zeroed) and [`write`](Self::write).
    pub fn upload<T: Element>(&self, data: &[T]) -> Result<Buffer<T>> {
        let mut buffer = self.zeroed(data.len())?;
        self.write(&mut buffer, data).map(|()| buffer)
    }

    /// Makes a buffer that holds a copy of `source`, on the device.
    ///
    /// # Errors
    ///
    /// As for [`zeroed`](Self::zeroed) and [`copy`](Self::copy).
    pub fn duplicate<T: Element>(&self, source: &Slice<T>) -> Result<Buffer<T>> {
        let mut buffer = self.zeroed(source.len())?;
        self.copy(&mut buffer, source).map(|()| buffer)
    }
}

impl<T> Deref for Buffer<T> {
    type Target = Slice<T>;

    #[inline]
    fn deref(&self) -> &Slice<T> {
        Slice::of(&self.region)
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Slice<T> {
        Slice::of_mut(&mut self.region)
    }
}

impl<T: Element> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer<{}>(", std::any::type_name::<T>())?;
        self.label()
            .map_or(Ok(()), |label| write!(f, "{label:?}, "))?;
        write!(f, "len {})", self.len())
    }
}

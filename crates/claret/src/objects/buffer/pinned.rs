//! Host memory that a device can reach directly.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::{NonNull, null_mut};
use std::sync::Arc;

use claret_sys as sys;

use super::allocation_size;
use crate::driver::bugs::crashes_at_exit;
use crate::driver::{CommandKind, Memory, Reason, WaitList};
use crate::objects::cl_enqueue;
use crate::order::{Stamp, Timeline, Tracking};
use crate::{Context, Element, Error, Event, Result};

/// A driver's host allocation, mapped for as long as it lives. Its contents start uninitialised.
pub(crate) struct PinnedBlock {
    memory: Option<Memory>,
    start: NonNull<u8>,
    service: Arc<Timeline>,
    /// Transfers that may still be using the memory when it is dropped.
    pub(crate) users: Vec<Stamp>,
}

// SAFETY: the block owns its memory, and only hands out a raw pointer to it.
unsafe impl Send for PinnedBlock {}
// SAFETY: as for `Send`.
unsafe impl Sync for PinnedBlock {}

impl PinnedBlock {
    pub(crate) fn new(context: &Context, size: usize) -> Result<Self> {
        let service = context.service_queue()?;
        let flags = sys::CL_MEM_READ_WRITE | sys::CL_MEM_ALLOC_HOST_PTR;
        let memory = Memory::allocate(context.handle(), flags, size)?;
        let mut start = null_mut();
        // SAFETY: the closure passes its argument on, and maps all of a live buffer.
        let (number, mapped) = unsafe {
            service.issue("clEnqueueMapBuffer", None, Tracking::Event, |at| {
                let (mut status, access) = (sys::CL_SUCCESS, sys::CL_MAP_READ | sys::CL_MAP_WRITE);
                start = at.api.clEnqueueMapBuffer(
                    at.queue,
                    memory.raw(),
                    sys::CL_FALSE,
                    access,
                    0,
                    size,
                    at.wait_count,
                    at.wait_list,
                    at.event,
                    &mut status,
                );
                status
            })
        }?;
        let (Some(start), Some(mapped)) = (NonNull::new(start.cast()), mapped) else {
            return Err(Error::returned_nothing("clEnqueueMapBuffer"));
        };
        let block = Self {
            memory: Some(memory),
            start,
            service: service.clone(),
            users: Vec::new(),
        };
        let mapped = Event::of_command(mapped, service.stamp(number));
        mapped.wait().map(|()| block)
    }

    pub(crate) fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    fn unmap(&self, memory: &Memory) -> Result<()> {
        let mut waits = WaitList::for_kind(CommandKind::Unmap);
        for event in self
            .users
            .iter()
            .filter_map(|user| user.event().transpose())
        {
            waits.push(event?, Reason::Order);
        }

        // SAFETY: the closure passes its argument on, and ends the mapping that `new` made.
        let (_, unmapped) = unsafe {
            self.service.issue(
                "clEnqueueUnmapMemObject",
                Some(&waits),
                Tracking::None,
                |at| {
                    cl_enqueue!(
                        at,
                        clEnqueueUnmapMemObject(memory.raw(), self.start().cast())
                    )
                },
            )
        }?;
        self.service.queue.flush()?;
        // The block often goes with its context, and then so does the queue.
        unmapped.map_or(Ok(()), |event| crashes_at_exit::keep_unmap(&event))
    }
}

impl Drop for PinnedBlock {
    fn drop(&mut self) {
        // The driver frees the memory after the unmap, which waits for the transfers.
        if let Some(memory) = self.memory.take()
            && self.unmap(&memory).is_err()
            && !self
                .users
                .iter()
                .all(|stamp| stamp.has_ended() || stamp.timeline.finish().is_ok())
        {
            std::mem::forget(memory);
        }
    }
}

/// Host memory that transfers reach at the bus's full speed, with no copy in between.
///
/// It derefs to an ordinary slice. The system cannot page it out and it is slow to make, so keep
/// a few and reuse them.
///
/// ```
/// let queue = claret::Queue::best()?;
/// let mut host = claret::Pinned::<f32>::zeroed(queue.context(), 3)?;
/// host.copy_from_slice(&[1.0, 2.0, 3.0]);
/// let numbers = queue.upload(&host)?;
/// assert_eq!(queue.download(&numbers)?, *host);
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "CL_MEM_ALLOC_HOST_PTR")]
pub struct Pinned<T> {
    start: NonNull<T>,
    len: usize,
    block: Option<PinnedBlock>,
    context: Context,
    element: PhantomData<T>,
}

// SAFETY: it owns its elements as a `Vec` does.
unsafe impl<T: Send> Send for Pinned<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Pinned<T> {}

impl<T: Element> Pinned<T> {
    /// Makes `len` zeros, for transfers on the queues of `context`.
    ///
    /// # Errors
    ///
    /// [`OutOfMemory`](crate::ErrorKind::OutOfMemory) if the driver cannot pin that much.
    pub fn zeroed(context: &Context, len: usize) -> Result<Self> {
        let size = allocation_size::<T>(context, len)?;
        let block = (size > 0)
            .then(|| {
                context
                    .pool()
                    .retry_when_full(|| PinnedBlock::new(context, size))
            })
            .transpose()?;
        let start = block
            .as_ref()
            .map_or(NonNull::dangling(), |block| block.start.cast::<T>());
        if !start.is_aligned() {
            let message = format!(
                "the driver's pinned memory is not aligned to {} bytes",
                align_of::<T>()
            );
            return Err(Error::unsupported(message));
        }
        // SAFETY: the block holds `len` aligned elements, and zero is a value of every element.
        unsafe { start.write_bytes(0, len) };
        if size > 0 {
            context.staging().note_pinned(start.as_ptr().addr(), size);
        }
        Ok(Self {
            start,
            len,
            block,
            context: context.clone(),
            element: PhantomData,
        })
    }
}

impl<T> Deref for Pinned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: `zeroed` initialised these elements, which stay mapped while `self` lives.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl<T> DerefMut for Pinned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

impl<T> Drop for Pinned<T> {
    fn drop(&mut self) {
        if let Some(block) = &self.block {
            self.context.staging().forget_pinned(block.start().addr());
        }
    }
}

impl<T> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Pinned<{}>(len {})",
            std::any::type_name::<T>(),
            self.len
        )
    }
}

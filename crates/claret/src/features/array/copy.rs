//! Copies between views, and between a view and the host.

use super::reorder::{self, Reorder};
use super::{ArrayView, ArrayViewMut, AsView, DeviceArray, Layout};
use crate::{Download, Element, Error, Queue, Result};

impl<T: Element> ArrayView<'_, T> {
    /// A row-major copy, on the device. Of a transposed view, this is the transpose.
    ///
    /// # Errors
    ///
    /// As for [`Queue::duplicate`].
    pub fn to_owned(&self, queue: &Queue) -> Result<DeviceArray<T>> {
        let mut copy = DeviceArray::zeros(queue, self.shape())?;
        copy.view_mut().copy_from(queue, self).map(|()| copy)
    }
}

impl<T: Element> ArrayViewMut<'_, T> {
    /// Copies `source`, broadcast to this view's shape, on the device.
    ///
    /// # Errors
    ///
    /// If it does not broadcast, and as for [`Queue::copy`].
    pub fn copy_from(&mut self, queue: &Queue, source: impl AsView<Element = T>) -> Result<()> {
        let source = source.as_view().broadcast(self.shape())?;
        let (to, from) = (&self.layout, &source.layout);
        let mut target = self.data.slice_mut(to.extent())?;
        let source = source.data.slice(from.extent())?;
        if to.is_row_major() && from.is_row_major() {
            return queue.copy(&mut target, &source);
        }
        let axes = reorder::between(to.shape(), to.strides(), from.strides());
        let is_mapped = reorder::can_map(queue, &target) && reorder::can_map(queue, &source);
        // The host is faster than the kernel on a CPU, but must wait for the queue.
        let prefers_host = is_mapped && !queue.is_capturing();
        if !prefers_host
            && reorder::trusts_kernel(queue, size_of::<T>())?
            && let Some(kernel) = Reorder::new(queue, &axes, size_of::<T>())?
        {
            // SAFETY: each slice is the extent of its layout, and the target's has no repeats.
            return unsafe { kernel.run(&mut target, &source) };
        }
        let copy = |target: *mut T, source: &[T]| {
            let origin = |layout: &Layout| layout.offset() - layout.extent().start;
            // SAFETY: as above, and each origin is an element.
            unsafe {
                let (to, from) = (target.add(origin(to)), source.as_ptr().add(origin(from)));
                reorder::copy_on_host(to, from, axes, reorder::host_threads(queue));
            }
        };
        let len = target.len();
        if !is_mapped {
            let mut elements = queue.download(&*target)?;
            copy(elements.as_mut_ptr(), &queue.download(&*source)?);
            return queue.write(&mut target, &elements);
        }
        let source = queue.map(&source)?;
        let unmapped = if to.len() < len {
            let mut mapped = queue.map_mut(&mut target)?;
            copy(mapped.as_mut_ptr(), &source);
            mapped.unmap()
        } else {
            // With no gaps to keep, new memory is not zeroed first.
            let mut mapped = queue.map_overwrite(&mut target)?;
            copy(mapped.unwritten().as_mut_ptr().cast(), &source);
            // SAFETY: the layout has `len` distinct elements in this extent, and each was written.
            unsafe { mapped.assume_written(len) };
            mapped.unmap()
        };
        unmapped.and(source.unmap())
    }

    /// Copies `rows`, which is in row-major order, from the host.
    ///
    /// # Errors
    ///
    /// If it has another number of elements, and as for [`Queue::write`].
    pub fn write(&mut self, queue: &Queue, rows: &[T]) -> Result<()> {
        if rows.len() != self.len() {
            let (len, shape) = (rows.len(), self.shape());
            let message = format!("cannot write {len} elements into the shape {shape:?}");
            return Err(Error::invalid(message));
        }
        match self.layout.is_row_major() {
            true => queue.write(&mut *self.data.slice_mut(self.layout.extent())?, rows),
            false => self.copy_from(queue, DeviceArray::upload(queue, self.shape(), rows)?),
        }
    }
}

/// The elements arrive in row-major order.
impl<T: Element> Download for ArrayView<'_, T> {
    type Item = T;

    fn download_with(&self, queue: &Queue) -> Result<Vec<T>> {
        match self.layout.is_row_major() {
            true => queue.download(&self.data.slice(self.layout.extent())?),
            false => queue.download(&self.to_owned(queue)?),
        }
    }
}

impl<T: Element> Download for ArrayViewMut<'_, T> {
    type Item = T;

    fn download_with(&self, queue: &Queue) -> Result<Vec<T>> {
        self.view().download_with(queue)
    }
}

//! Results that stay on the device until the host asks for them.

use claret::{Access, Buffer, Download, Queue, Result};

use crate::Value;
use crate::chain::{IntoChain, SelectedIter};
use crate::columns::Columns;

/// One value on the device. [`Chain::with`](crate::Chain::with) uses it there.
///
/// ```
/// use claret_algo::prelude::*;
///
/// let queue = claret::Queue::best()?;
/// let weights = queue.upload(&[1.0f32, 3.0])?;
/// let total = weights.iter().reduce_on_device(&queue, op::Sum)?; // does not wait
/// let shares = weights.iter().with(&total).map(|(w, total)| w / total).collect(&queue)?;
/// assert_eq!(queue.download(&shares)?, [0.25, 0.75]);
/// # Ok::<(), claret::Error>(())
/// ```
#[derive(Debug)]
pub struct OnDevice<V: Value> {
    buffers: V::Buffers,
}

impl<V: Value> OnDevice<V> {
    /// # Safety
    /// A kernel must write the value before anything reads it.
    pub(crate) unsafe fn uninit(queue: &Queue) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        let buffers = unsafe { V::allocate(queue, 1) }?;
        Ok(Self { buffers })
    }

    /// Waits for the value and returns it.
    ///
    /// # Errors
    /// If a command that led to it failed.
    pub fn get(&self, queue: &Queue) -> Result<V> {
        V::first(queue, &self.buffers)
    }

    /// The value in a buffer of one element, or a tuple of such, for kernels of your own.
    pub fn buffer(&self) -> &V::Buffers {
        &self.buffers
    }

    /// Gives up that buffer.
    pub fn into_buffer(self) -> V::Buffers {
        self.buffers
    }
}

/// Elements whose number only the device knows so far, such as those that passed a filter.
///
/// ```
/// use claret_algo::prelude::*;
///
/// let queue = claret::Queue::best()?;
/// let scores = queue.upload(&[3u32, 9, 4, 8])?;
/// let high = scores.iter().filter(|s| s.gt(5)).collect(&queue)?; // does not wait
/// let running = high.iter().scan(&queue, op::Sum)?; // nor does this
/// assert_eq!(queue.download(&running)?, [9, 17]);
/// # Ok::<(), claret::Error>(())
/// ```
#[derive(Debug)]
pub struct Selected<V: Value> {
    /// Past the count these are uninitialised, so they are lent only when cut to it.
    buffers: V::Buffers,
    count: OnDevice<u64>,
}

impl<V: Value> Selected<V> {
    pub(crate) fn from_parts(buffers: V::Buffers, count: Buffer<u64>) -> Self {
        let count = OnDevice { buffers: count };
        Self { buffers, count }
    }

    pub(crate) fn buffers(&self) -> &V::Buffers {
        &self.buffers
    }

    /// The elements, in order, without waiting for their number.
    pub fn iter(&self) -> SelectedIter<'_, V> {
        self.into_chain()
    }

    /// The most elements that there can be.
    pub fn capacity(&self) -> usize {
        let mut capacity = usize::MAX;
        self.buffers.each_column(Access::Read, &mut |column| {
            capacity = capacity.min(column.len)
        });
        capacity
    }

    /// The number of elements, on the device.
    pub fn count(&self) -> &OnDevice<u64> {
        &self.count
    }

    /// Waits for the number of elements and returns it.
    ///
    /// # Errors
    /// If a command that led to it failed.
    pub fn len(&self, queue: &Queue) -> Result<usize> {
        Ok(self.count.get(queue)?.min(self.capacity() as u64) as usize)
    }

    /// Waits for the number of elements and returns the buffer, or tuple of buffers, cut to it.
    ///
    /// # Errors
    /// If a command that led to it failed.
    pub fn into_buffer(mut self, queue: &Queue) -> Result<V::Buffers> {
        let len = self.len(queue)?;
        V::truncate(&mut self.buffers, len);
        Ok(self.buffers)
    }
}

/// [`Queue::download`] waits for the elements and copies them to the host.
impl<V: Value> Download for Selected<V> {
    type Item = V;

    fn download_with(&self, queue: &Queue) -> Result<Vec<V>> {
        V::download(queue, &self.buffers, self.len(queue)?)
    }
}

impl<T: crate::Storable> Selected<T> {
    /// Waits for the number of elements and lends them as a slice.
    ///
    /// # Errors
    /// If a command that led to them failed.
    pub fn resolve(&mut self, queue: &Queue) -> Result<&mut claret::Slice<T>> {
        let len = self.len(queue)?;
        self.buffers.truncate(len);
        Ok(&mut self.buffers)
    }
}

//! Results that stay on the device until the host asks for them.

use claret::{Access, Buffer, Download, Queue, Result};

use crate::chain::{Exact, ExprOf, IntoChain, SelectedIter, Traced};
use crate::columns::{Column, Columns, Output};
use crate::tracer::Tracer;
use crate::{Chain, Expr, Value, constant, in_place, map};

/// One value on the device. [`Chain::with`](crate::Chain::with) uses it there.
///
/// It is also a chain of one element, and an [`Output`] for one, which is how arithmetic is done on
/// such values without a wait.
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
    /// Puts a value on the device.
    ///
    /// # Errors
    /// As [every algorithm](crate#errors) can.
    pub fn new(queue: &Queue, value: V) -> Result<Self> {
        map::once(queue, &value, |value, _| value.capture())
    }

    /// The value as a chain of one element.
    pub fn iter(&self) -> Once<'_, V> {
        Once { value: self }
    }

    /// Replaces the value with what `change` makes of it and `other`, which is another such value
    /// or a chain of one element. It does not wait.
    ///
    /// ```
    /// use claret_algo::{OnDevice, prelude::*};
    ///
    /// let queue = claret::Queue::best()?;
    /// let mut share = OnDevice::new(&queue, 3.0f32)?;
    /// let total = queue.upload(&[1.0f32, 3.0])?.iter().reduce_on_device(&queue, op::Sum)?;
    /// share.update_with(&queue, &total, |share, total| share / total)?;
    /// assert_eq!(share.get(&queue)?, 0.75);
    /// # Ok::<(), claret::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [every algorithm](crate#errors) can.
    pub fn update_with<O: IntoChain<Chain: Chain<Length = Exact>>>(
        &mut self,
        queue: &Queue,
        other: O,
        change: impl Fn(V::Expr, ExprOf<O::Chain>) -> V::Expr,
    ) -> Result<()> {
        let changed = self
            .iter()
            .zip(other)
            .map(|(own, other)| change(own, other));
        in_place::store(queue, &self.buffers, &changed)
    }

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

impl<V: Value> Columns for OnDevice<V> {
    fn each_column<'a>(&'a self, access: Access, visit: &mut impl FnMut(Column<'a>)) {
        self.buffers.each_column(access, visit);
    }
}

impl<V: Value> Output<V> for &mut OnDevice<V> {}

impl<'v, V: Value> IntoChain for &'v OnDevice<V> {
    type Chain = Once<'v, V>;

    fn into_chain(self) -> Once<'v, V> {
        self.iter()
    }
}

/// See [`OnDevice::iter`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct Once<'v, V: Value> {
    value: &'v OnDevice<V>,
}

impl<V: Value> Chain for Once<'_, V> {
    type Item = V;
    type Length = Exact;

    fn bound(&self) -> Result<usize> {
        Ok(1)
    }

    fn extent<'a>(&'a self, _: &mut Tracer<'a>) -> Expr<u64> {
        constant(1)
    }

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, _: Expr<u64>) -> Traced<V::Expr> {
        Traced::new(tracer.read(&self.value.buffers, constant(0)))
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

//! The array that owns its elements.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::{ArrayView, ArrayViewMut, Layout};
use crate::{Access, Arg, Argument, Buffer, Element, Error, Queue, Rejected, Result, Slice};

/// Says of a [`DeviceArray`] that its type does not tell how many axes it has.
#[derive(Clone, Copy, Debug)]
pub enum AnyRank {}

/// A [`Buffer`] with a shape.
///
/// Its elements are always in row-major order, so a kernel finds `[i, j]` at `i * columns + j`. It
/// dereferences to a [`Slice`], for kernels and algorithms. [Views](ArrayView) of it have any order.
///
/// An array that came from ndarray remembers that crate's dimension type as `D`, and goes back
/// with the same.
///
/// ```
/// let queue = claret::Queue::best()?;
/// let matrix = claret::DeviceArray::upload(&queue, [2, 3], &[1, 2, 3, 4, 5, 6])?;
/// let transposed = matrix.t().to_owned(&queue)?;
/// assert_eq!(transposed.shape(), [3, 2]);
/// assert_eq!(queue.download(&transposed)?, [1, 4, 2, 5, 3, 6]);
/// # claret::Result::Ok(())
/// ```
pub struct DeviceArray<T, D = AnyRank> {
    buffer: Buffer<T>,
    layout: Layout,
    rank: PhantomData<fn() -> D>,
}

impl<T: Element> DeviceArray<T> {
    /// Gives `buffer` a shape.
    ///
    /// # Errors
    ///
    /// If the shape has another number of elements. The error holds `buffer`.
    pub fn new(
        buffer: Buffer<T>,
        shape: impl AsRef<[usize]>,
    ) -> std::result::Result<Self, Rejected<Buffer<T>>> {
        let shape = shape.as_ref();
        let error = match Layout::row_major(shape) {
            Ok(layout) if layout.len() == buffer.len() => {
                return Ok(Self {
                    buffer,
                    layout,
                    rank: PhantomData,
                });
            }
            Ok(layout) => Error::invalid(format!(
                "the shape {shape:?} has {} elements, but the buffer has {}",
                layout.len(),
                buffer.len()
            )),
            Err(error) => error,
        };
        Err(Rejected {
            error,
            value: buffer,
        })
    }

    /// Makes an array of zeros.
    ///
    /// # Errors
    ///
    /// If the number of elements overflows, and as for [`Queue::zeroed`].
    pub fn zeros(queue: &Queue, shape: impl AsRef<[usize]>) -> Result<Self> {
        let layout = Layout::row_major(shape.as_ref())?;
        let buffer = queue.zeroed(layout.len())?;
        Ok(Self {
            buffer,
            layout,
            rank: PhantomData,
        })
    }

    /// Makes an array that holds a copy of `rows`, which is in row-major order.
    ///
    /// # Errors
    ///
    /// If the shape has another number of elements, and as for [`Queue::upload`].
    pub fn upload(queue: &Queue, shape: impl AsRef<[usize]>, rows: &[T]) -> Result<Self> {
        Self::new(queue.upload(rows)?, shape).map_err(|rejected| rejected.error)
    }
}

impl<T: Element, D> DeviceArray<T, D> {
    /// The elements, without their shape.
    pub fn into_buffer(self) -> Buffer<T> {
        self.buffer
    }

    /// The same array, with a type that does not tell how many axes it has.
    pub fn into_dyn(self) -> DeviceArray<T> {
        self.with_rank()
    }

    /// `E` must allow the number of axes.
    pub(crate) fn with_rank<E>(self) -> DeviceArray<T, E> {
        DeviceArray {
            buffer: self.buffer,
            layout: self.layout,
            rank: PhantomData,
        }
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        self.layout.shape()
    }

    /// A view of all of it.
    pub fn view(&self) -> ArrayView<'_, T> {
        ArrayView {
            data: &self.buffer,
            layout: self.layout.clone(),
        }
    }

    /// A view of all of it, to write.
    pub fn view_mut(&mut self) -> ArrayViewMut<'_, T> {
        ArrayViewMut {
            data: &mut self.buffer,
            layout: self.layout.clone(),
        }
    }
}

impl<T, D> Deref for DeviceArray<T, D> {
    type Target = Slice<T>;

    fn deref(&self) -> &Slice<T> {
        &self.buffer
    }
}

impl<T, D> DerefMut for DeviceArray<T, D> {
    fn deref_mut(&mut self) -> &mut Slice<T> {
        &mut self.buffer
    }
}

impl<T: Element, D> Arg for &DeviceArray<T, D> {
    fn argument(&self) -> Argument<'_> {
        Argument::slice::<T>(self, Access::Read)
    }
}

impl<T: Element, D> Arg for &mut DeviceArray<T, D> {
    fn argument(&self) -> Argument<'_> {
        Argument::slice::<T>(self, Access::Write)
    }
}

impl<T: Element, D> fmt::Debug for DeviceArray<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} of shape {:?}", self.buffer, self.shape())
    }
}

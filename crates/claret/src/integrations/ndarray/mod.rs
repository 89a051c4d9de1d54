//! ndarray's arrays and views, in any layout, to and from the device.
//!
//! A row-major array is a slice. [`route`] moves the others.

mod axis;
mod check;
mod device;
mod host;
mod route;
mod transpose;

use std::fmt;
use std::ops::{Deref, DerefMut};

use ndarray::{Array, ArrayRef, Dimension, IntoDimension};

pub(crate) use self::check::checks;
use self::route::Strided;
use crate::transfer::Direction;
use crate::{Access, Arg, Argument, Buffer, Element, Error, Queue, Result, Slice};

/// A [`Buffer`] with a shape. It needs the feature `ndarray`.
///
/// Its elements are always in row-major order, whatever layout they came from, so a kernel finds
/// `[i, j]` at `i * columns + j`. It dereferences to a [`Slice`], for kernels and algorithms.
///
/// ```
/// let queue = claret::Queue::best()?;
/// let matrix = ndarray::array![[1, 2, 3], [4, 5, 6]];
/// let transposed = queue.upload_array(&matrix.t())?;
/// assert_eq!(transposed.dim(), (3, 2));
/// assert_eq!(queue.download(&transposed)?, [1, 4, 2, 5, 3, 6]);
/// assert_eq!(queue.download_array(&transposed)?, matrix.t());
/// # claret::Result::Ok(())
/// ```
pub struct DeviceArray<T, D> {
    buffer: Buffer<T>,
    shape: D,
}

impl<T: Element, D: Dimension> DeviceArray<T, D> {
    /// Gives `buffer` a shape.
    ///
    /// # Errors
    ///
    /// If the shape has another number of elements. The error holds `buffer`.
    pub fn from_buffer(
        buffer: Buffer<T>,
        shape: impl IntoDimension<Dim = D>,
    ) -> std::result::Result<Self, crate::Rejected<Buffer<T>>> {
        let shape = shape.into_dimension();
        let error = match count(&shape) {
            Ok(len) if len == buffer.len() => return Ok(Self { buffer, shape }),
            Ok(len) => Error::invalid(format!(
                "the shape {:?} has {len} elements, but the buffer has {}",
                shape.slice(),
                buffer.len()
            )),
            Err(error) => error,
        };
        Err(crate::Rejected {
            error,
            value: buffer,
        })
    }

    /// The elements, without their shape.
    pub fn into_buffer(self) -> Buffer<T> {
        self.buffer
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        self.shape.slice()
    }

    /// The shape as a number or a tuple, as [`ndarray::LayoutRef::dim`] gives it.
    pub fn dim(&self) -> D::Pattern {
        self.shape.clone().into_pattern()
    }

    fn check_shape(&self, host: &[usize]) -> Result<()> {
        match host == self.shape() {
            true => Ok(()),
            false => Err(Error::invalid(format!(
                "the array on the host has the shape {host:?}, but the one on the device has {:?}",
                self.shape()
            ))),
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

impl<T: Element, D: Dimension> fmt::Debug for DeviceArray<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} of shape {:?}", self.buffer, self.shape())
    }
}

/// These need the feature `ndarray`.
impl Queue {
    /// Makes an array of zeros.
    ///
    /// # Errors
    ///
    /// If the number of elements overflows, and as for [`zeroed`](Self::zeroed).
    pub fn zeroed_array<T: Element, D: Dimension>(
        &self,
        shape: impl IntoDimension<Dim = D>,
    ) -> Result<DeviceArray<T, D>> {
        let shape = shape.into_dimension();
        let buffer = self.zeroed(count(&shape)?)?;
        Ok(DeviceArray { buffer, shape })
    }

    /// Makes a row-major copy of an array or a view.
    ///
    /// # Errors
    ///
    /// As for [`upload`](Self::upload).
    pub fn upload_array<T: Element, D: Dimension>(
        &self,
        array: &ArrayRef<T, D>,
    ) -> Result<DeviceArray<T, D>> {
        let mut target = self.zeroed_array(array.raw_dim())?;
        self.write_array(&mut target, array).map(|()| target)
    }

    /// Copies an array or a view into `target`.
    ///
    /// # Errors
    ///
    /// If the shapes differ, and as for [`write`](Self::write).
    pub fn write_array<T: Element, D: Dimension>(
        &self,
        target: &mut DeviceArray<T, D>,
        array: &ArrayRef<T, D>,
    ) -> Result<()> {
        target.check_shape(array.shape())?;
        if let Some(rows) = array.as_slice() {
            return self.write(target, rows);
        }
        // SAFETY: the array is borrowed and only read, and `target` is a whole buffer of its shape.
        unsafe {
            Strided::new(
                array.as_ptr().cast_mut(),
                array.shape(),
                array.strides(),
                Direction::ToDevice,
            )
            .write(self, target, array.as_slice_memory_order())
        }
    }

    /// Waits for the commands that write `source`, and copies it into an array or a view.
    ///
    /// # Errors
    ///
    /// If the shapes differ, and as for [`read`](Self::read).
    pub fn read_array<T: Element, D: Dimension>(
        &self,
        source: &DeviceArray<T, D>,
        array: &mut ArrayRef<T, D>,
    ) -> Result<()> {
        source.check_shape(array.shape())?;
        if let Some(rows) = array.as_slice_mut() {
            return self.read(source, rows);
        }
        let memory = array.as_slice_memory_order_mut().map(std::ptr::from_mut);
        // SAFETY: the array is borrowed mutably, and `source` is a whole buffer of its shape.
        unsafe {
            Strided::new(
                array.as_mut_ptr(),
                array.shape(),
                array.strides(),
                Direction::ToHost,
            )
            .read(self, source, memory)
        }
    }

    /// Like [`read_array`](Self::read_array), into a new row-major array.
    ///
    /// # Errors
    ///
    /// As for [`download`](Self::download).
    pub fn download_array<T: Element, D: Dimension>(
        &self,
        source: &DeviceArray<T, D>,
    ) -> Result<Array<T, D>> {
        Array::from_shape_vec(source.shape.clone(), self.download(source)?)
            .map_err(|error| Error::invalid(error.to_string()))
    }
}

/// The elements of `shape`, if ndarray allows it.
fn count(shape: &impl Dimension) -> Result<usize> {
    let mut sides = shape.slice().iter();
    match sides.try_fold(1isize, |len, &side| {
        len.checked_mul(side.max(1).try_into().ok()?)
    }) {
        Some(_) => Ok(shape.size()),
        None => Err(Error::invalid(format!(
            "the axes of the shape {:?} multiply to more than {}",
            shape.slice(),
            isize::MAX
        ))),
    }
}

//! ndarray's arrays and views, in any layout, to and from the device.
//!
//! A row-major array is a slice. [`route`] moves the others.

mod route;

use ndarray::{Array, ArrayRef, Dimension, IntoDimension, IxDyn};

use self::route::Strided;
use crate::array::AnyRank;
use crate::objects::transfer::Direction;
use crate::{Buffer, DeviceArray, Element, Error, Queue, Rejected, Result};

/// The second parameter of a [`DeviceArray`]: a dimension type of ndarray's, or [`AnyRank`].
pub trait Rank {
    /// The dimension type of such an array on the host.
    type Dim: Dimension;
}

impl<D: Dimension> Rank for D {
    type Dim = D;
}

impl Rank for AnyRank {
    type Dim = IxDyn;
}

/// These need the feature `ndarray`.
impl<T: Element, D: Dimension> DeviceArray<T, D> {
    /// Like [`new`](DeviceArray::new), with a shape of ndarray's.
    ///
    /// # Errors
    ///
    /// If the shape has another number of elements. The error holds `buffer`.
    pub fn from_buffer(
        buffer: Buffer<T>,
        shape: impl IntoDimension<Dim = D>,
    ) -> std::result::Result<Self, Rejected<Buffer<T>>> {
        DeviceArray::new(buffer, shape.into_dimension().slice()).map(DeviceArray::with_rank)
    }

    /// The shape as a number or a tuple, as [`ndarray::LayoutRef::dim`] gives it.
    pub fn dim(&self) -> D::Pattern {
        self.raw_dim().into_pattern()
    }
}

impl<T: Element, D: Rank> DeviceArray<T, D> {
    fn raw_dim(&self) -> D::Dim {
        let mut dim = D::Dim::zeros(self.shape().len());
        dim.slice_mut().copy_from_slice(self.shape());
        dim
    }
}

impl<T: Element, D> DeviceArray<T, D> {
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
        DeviceArray::zeros(self, shape.into_dimension().slice()).map(DeviceArray::with_rank)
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
        target: &mut DeviceArray<T, impl Sized>,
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
        source: &DeviceArray<T, impl Sized>,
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
    pub fn download_array<T: Element, D: Rank>(
        &self,
        source: &DeviceArray<T, D>,
    ) -> Result<Array<T, D::Dim>> {
        Array::from_shape_vec(source.raw_dim(), self.download(source)?)
            .map_err(|error| Error::invalid(error.to_string()))
    }
}

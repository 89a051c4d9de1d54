//! Fourier transforms.

mod axis;
mod butterfly;
mod check;
mod element;
mod kernel;
mod pairs;
mod plan;
mod tables;
#[cfg(test)]
mod tests;
mod tuning;

use claret::{ArrayView, AsView, DeviceArray, Error, ErrorKind, Queue, Result};
use num_complex::Complex;

use self::axis::Transform;
pub use self::element::{FftElement, FftFloat};
use self::kernel::Lengths;

/// Discrete Fourier transforms of arrays, views and buffers, with NumPy's conventions.
///
/// Each method transforms along all of `axes`, which may have any lengths, and gives a new
/// row-major array. Only the inverses are scaled.
///
/// ```
/// use claret::{DeviceArray, Queue};
/// use claret_math::Fft;
///
/// let queue = Queue::best()?;
/// let signal = DeviceArray::upload(&queue, [4], &[1.0f32, 2.0, 3.0, 4.0])?;
/// let spectrum = signal.rfft(&queue, [0])?;
/// let bins: Vec<_> = queue.download(&spectrum)?.iter().map(|z| (z.re, z.im)).collect();
/// assert_eq!(bins, [(10.0, 0.0), (-2.0, 2.0), (-2.0, 0.0)]);
/// assert_eq!(queue.download(&spectrum.irfft(&queue, [0], 4)?)?, [1.0, 2.0, 3.0, 4.0]);
/// # Ok::<(), claret::Error>(())
/// ```
///
/// # Errors
///
/// Each method gives [`ErrorKind::InvalidInput`] for an axis that does not exist or a transform of
/// no points, [`ErrorKind::OutOfMemory`] if the result or an array between passes does not fit, and
/// [`ErrorKind::Unsupported`] for `f64` on a device that lacks it.
pub trait Fft<T: FftFloat>: AsView<Element: FftElement<Real = T>> {
    /// The transform of complex or real numbers, as `numpy.fft.fftn`.
    #[doc(alias = "fftn", alias = "fft2")]
    fn fft(&self, queue: &Queue, axes: impl AsRef<[usize]>) -> Result<DeviceArray<Complex<T>>> {
        let x = self.as_view();
        complex(queue, &x, &steps(&x, axes.as_ref(), Kind::Forward)?)
    }

    /// The inverse of [`fft`](Self::fft), as `numpy.fft.ifftn`.
    #[doc(alias = "ifftn", alias = "ifft2")]
    fn ifft(&self, queue: &Queue, axes: impl AsRef<[usize]>) -> Result<DeviceArray<Complex<T>>> {
        let x = self.as_view();
        complex(queue, &x, &steps(&x, axes.as_ref(), Kind::Inverse)?)
    }

    /// The transform of real numbers, as `numpy.fft.rfftn`. Of the `n` results along the last of
    /// `axes` it keeps `n / 2 + 1`, since the others are their conjugates.
    #[doc(alias = "rfftn", alias = "rfft2")]
    fn rfft(&self, queue: &Queue, axes: impl AsRef<[usize]>) -> Result<DeviceArray<Complex<T>>>
    where
        Self: AsView<Element = T>,
    {
        let (x, (last, others)) = (self.as_view(), split_last(axes.as_ref())?);
        let real = Step::new(&x, last, None, Kind::FromReal)?;
        complex(
            queue,
            &x,
            &[vec![real], steps(&x, others, Kind::Forward)?].concat(),
        )
    }

    /// The inverse of [`rfft`](Self::rfft), as `numpy.fft.irfftn`. The last of `axes` gets the
    /// length `len`, and the input along it is cut, or padded with zeros, to `len / 2 + 1`.
    #[doc(alias = "irfftn", alias = "irfft2")]
    fn irfft(
        &self,
        queue: &Queue,
        axes: impl AsRef<[usize]>,
        len: usize,
    ) -> Result<DeviceArray<T>> {
        let (x, (last, others)) = (self.as_view(), split_last(axes.as_ref())?);
        let real = Step::new(&x, last, Some(len), Kind::ToReal)?;
        match &steps(&x, others, Kind::Inverse)?[..] {
            [] => real.run(queue, &x),
            steps => real.run(queue, &complex(queue, &x, steps)?.view()),
        }
    }
}

impl<T: FftFloat, A: AsView<Element: FftElement<Real = T>> + ?Sized> Fft<T> for A {}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Forward,
    Inverse,
    FromReal,
    ToReal,
}

/// A transform of `len` points along one axis. All are checked before any runs.
#[derive(Clone, Copy)]
struct Step {
    axis: usize,
    len: usize,
    kind: Kind,
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidInput, message.into())
}

fn split_last(axes: &[usize]) -> Result<(usize, &[usize])> {
    let (last, others) =
        (axes.split_last()).ok_or_else(|| invalid("a real transform needs at least one axis"))?;
    Ok((*last, others))
}

fn steps<X: FftElement>(x: &ArrayView<'_, X>, axes: &[usize], kind: Kind) -> Result<Vec<Step>> {
    (axes
        .iter()
        .rev()
        .map(|&axis| Step::new(x, axis, None, kind)))
    .collect()
}

fn complex<T: FftFloat, X: FftElement<Real = T>>(
    queue: &Queue,
    x: &ArrayView<'_, X>,
    steps: &[Step],
) -> Result<DeviceArray<Complex<T>>> {
    let Some((first, others)) = steps.split_first() else {
        // A transform along a new axis of one point copies and converts.
        let x = x.clone().insert_axis(x.shape().len())?;
        let y = Step::new(&x, x.shape().len() - 1, None, Kind::Forward)?.run(queue, &x)?;
        let shape = &x.shape()[..x.shape().len() - 1];
        return DeviceArray::new(y.into_buffer(), shape).map_err(|rejected| rejected.error);
    };
    (others.iter()).try_fold(first.run(queue, x)?, |z, step| step.run(queue, &z.view()))
}

impl Step {
    fn new<X: FftElement>(
        x: &ArrayView<'_, X>,
        axis: usize,
        len: Option<usize>,
        kind: Kind,
    ) -> Result<Self> {
        match len.unwrap_or(x.layout().len_of(axis)?) {
            0 => Err(invalid(format!(
                "the transform along axis {axis} of the shape {:?} has no points",
                x.shape()
            ))),
            len => Ok(Self { axis, len, kind }),
        }
    }

    fn run<T, X, Y>(self, queue: &Queue, x: &ArrayView<'_, X>) -> Result<DeviceArray<Y>>
    where
        T: FftFloat,
        X: FftElement<Real = T>,
        Y: FftElement<Real = T>,
    {
        let device = queue.device();
        if size_of::<T>() == 8 && !device.has_f64() {
            let message = format!("{} has no `f64`, which this transform needs", device.name());
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let mut shape = x.shape().to_vec();
        shape[self.axis] = match self.kind {
            Kind::FromReal => self.len / 2 + 1,
            _ => self.len,
        };
        if x.is_empty() {
            return DeviceArray::zeros(queue, shape);
        }
        if !x.layout().is_row_major() {
            return self.run(queue, &x.to_owned(queue)?.view());
        }
        let lengths = Lengths {
            outer: shape[..self.axis].iter().product(),
            inner: shape[self.axis + 1..].iter().product(),
            stored: x.shape()[self.axis],
            signal: self.len,
            kept: shape[self.axis],
        };
        let transform = match self.kind {
            Kind::Forward | Kind::FromReal => Transform::forward(lengths),
            Kind::Inverse | Kind::ToReal => Transform::inverse(lengths, self.kind == Kind::ToReal),
        };
        let y = transform.run(queue, &x.data().slice(x.layout().extent())?)?;
        DeviceArray::new(y, shape).map_err(|rejected| rejected.error)
    }
}

//! Arrays with axes, against ndarray.

mod bad_input;
mod expressions;
mod lanes;
mod programs;

use claret::array::Layout;
use claret::{ArrayView, ArrayViewMut, Buffer, DeviceArray, Element, Queue};
use claret_algo::Path;
use fastrand::Rng;
use ndarray::{ArrayD, ArrayViewD, ArrayViewMutD, Axis, Slice};

use crate::support::{Case, paths};

/// The CPU's kernels, and the GPU's. Only a scan's differ between its two paths.
fn cases() -> impl Iterator<Item = &'static Case> {
    paths().filter(|case| case.path != Path::OnePass || case.group == 256)
}

/// The same view on the host and on the device, of a larger array.
struct Strided<T> {
    host: ArrayD<T>,
    device: Buffer<T>,
    /// The step on each axis of the larger array, and then the order of the view's axes.
    steps: Vec<isize>,
    order: Vec<usize>,
}

impl<T: Element> Strided<T> {
    /// A view of `shape` with gaps on every axis, so that all of one rank get the same kernels.
    /// Its axes lie in memory in the given order, slowest first.
    fn new(
        queue: &Queue,
        rng: &mut Rng,
        shape: &[usize],
        in_memory: &[usize],
        element: fn(&mut Rng) -> T,
    ) -> Self {
        let steps: Vec<_> = shape
            .iter()
            .map(|_| *rng.choice(&[2isize, -2]).unwrap())
            .collect();
        let whole: Vec<_> = in_memory.iter().map(|&axis| 2 * shape[axis] + 1).collect();
        let host = ArrayD::from_shape_simple_fn(whole, || element(rng));
        let place = |axis| in_memory.iter().position(|&it| it == axis).unwrap();
        Self {
            device: queue.upload(host.as_slice().unwrap()).unwrap(),
            order: (0..shape.len()).map(place).collect(),
            host,
            steps,
        }
    }

    fn on_host(&self) -> ArrayViewD<'_, T> {
        let steps = self
            .host
            .slice_each_axis(|it| Slice::new(1, None, self.steps[it.axis.index()]));
        steps.permuted_axes(&self.order[..])
    }

    fn on_host_mut(&mut self) -> ArrayViewMutD<'_, T> {
        let steps = self
            .host
            .slice_each_axis_mut(|it| Slice::new(1, None, self.steps[it.axis.index()]));
        steps.permuted_axes(&self.order[..])
    }

    fn layout(&self) -> Layout {
        let view = self.on_host();
        let offset = (view.as_ptr().addr() - self.host.as_ptr().addr()) / size_of::<T>();
        Layout::new(view.shape(), view.strides(), offset).unwrap()
    }

    fn view(&self) -> ArrayView<'_, T> {
        ArrayView::new(&self.device, self.layout()).unwrap()
    }

    fn view_mut(&mut self) -> ArrayViewMut<'_, T> {
        let layout = self.layout();
        ArrayViewMut::new(&mut self.device, layout).unwrap()
    }
}

fn word(rng: &mut Rng) -> u32 {
    rng.u32(..)
}

fn upload<T: Element>(queue: &Queue, array: &ArrayD<T>) -> DeviceArray<T> {
    let rows: Vec<_> = array.iter().copied().collect();
    DeviceArray::upload(queue, array.shape(), &rows).unwrap()
}

fn download<T: Element>(queue: &Queue, array: claret::Result<DeviceArray<T>>) -> ArrayD<T> {
    let array = array.unwrap();
    ArrayD::from_shape_vec(array.shape(), queue.download(&array).unwrap()).unwrap()
}

/// `rank` lengths of at least 2, some much longer than the others, with at most `most` elements.
fn random_shape(rng: &mut Rng, rank: usize, most: usize) -> Vec<usize> {
    let mut left = most >> rng.usize(..4) >> rank;
    let mut side = |_| {
        let len = (left.max(1) as f64).powf(rng.f64().sqrt()) as usize;
        left /= len;
        rng.usize(len + 1..=2 * len)
    };
    let mut shape: Vec<_> = (0..rank).map(&mut side).collect();
    rng.shuffle(&mut shape);
    shape
}

/// What `fold` makes of each lane, whose elements it gets in row-major order.
fn each_lane<T: Copy, R>(
    array: ArrayViewD<'_, T>,
    axes: &[usize],
    fold: impl Fn(&[T]) -> R,
) -> ArrayD<R> {
    let kept: Vec<_> = (0..array.ndim())
        .filter(|axis| !axes.contains(axis))
        .collect();
    let shape: Vec<_> = kept.iter().map(|&axis| array.len_of(Axis(axis))).collect();
    let len: usize = axes.iter().map(|&axis| array.len_of(Axis(axis))).product();
    let rows: Vec<_> = array
        .permuted_axes([&kept, axes].concat())
        .iter()
        .copied()
        .collect();
    let lanes = (0..shape.iter().product()).map(|lane| fold(&rows[lane * len..][..len]));
    ArrayD::from_shape_vec(shape, lanes.collect()).unwrap()
}

//! Matrix products against ndarray's. Most have small whole numbers, so that both are exact.

use std::fmt::Debug;

use claret::array::Layout;
use claret::{ArrayView, Buffer, DeviceArray, ErrorKind, Queue, Result};
use claret_math::{Matmul, MatrixElement};
use fastrand::Rng;
use ndarray::{ArrayD, Axis, Dimension, Ix2, LinalgScalar, Slice};
use num_complex::{Complex32, Complex64};
use skips::{Need, has, lacks};

trait Entry: MatrixElement + LinalgScalar + Debug {
    fn new(re: f32, im: f32) -> Self;
}

macro_rules! entries {
    ($($real:ident $complex:ident)*) => {$(
        impl Entry for $real {
            fn new(re: f32, _: f32) -> Self {
                re.into()
            }
        }

        impl Entry for $complex {
            fn new(re: f32, im: f32) -> Self {
                $complex::new(re.into(), im.into())
            }
        }
    )*};
}

entries!(f32 Complex32 f64 Complex64);

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Rows,
    Columns,
    /// The axes are in any order in memory, and may have gaps or run backwards.
    Random,
}

/// The same elements on the host and on the device, with the same strides.
struct Factor<T: Entry> {
    on_host: ArrayD<T>,
    buffer: Buffer<T>,
    layout: Layout,
}

impl<T: Entry> Factor<T> {
    fn new(queue: &Queue, random: &mut Rng, shape: &[usize], order: Order) -> Result<Self> {
        let mut axes: Vec<_> = (0..shape.len()).collect();
        let mut slices = vec![Slice::from(..); shape.len()];
        match order {
            Order::Rows => {}
            Order::Columns => axes.reverse(),
            Order::Random => {
                random.shuffle(&mut axes);
                let steps = [1, 1, 1, 1, 1, 2, 3, -1];
                slices.fill_with(|| Slice::new(random.isize(0..2), None, steps[random.usize(..8)]));
            }
        }
        let room = |axis: usize| {
            slices[axis].start as usize + shape[axis] * slices[axis].step.unsigned_abs()
        };
        let mut number = || random.i8(-3..=3).into();
        let stored: Vec<_> = axes.iter().map(|&axis| room(axis)).collect();
        let mut whole = ArrayD::from_shape_simple_fn(stored, || T::new(number(), number()));
        let place = |axis| axes.iter().position(|&it| it == axis).unwrap();
        let (buffer, first) = (queue.upload(whole.as_slice().unwrap())?, whole.as_ptr());
        whole = whole.permuted_axes((0..shape.len()).map(place).collect::<Vec<_>>());
        whole.slice_each_axis_inplace(|it| slices[it.axis.0]);
        let offset = (whole.as_ptr().addr() - first.addr()) / size_of::<T>();
        Ok(Self {
            layout: Layout::new(shape, whole.strides(), offset)?,
            on_host: whole,
            buffer,
        })
    }

    fn view(&self) -> Result<ArrayView<'_, T>> {
        ArrayView::new(&self.buffer, self.layout.clone())
    }
}

/// NumPy's `matmul`, which has the batch axes `batch`.
fn reference<T: Entry>(left: &ArrayD<T>, right: &ArrayD<T>, batch: &[usize]) -> ArrayD<T> {
    if left.ndim() == 1 {
        let product = reference(&left.clone().insert_axis(Axis(0)), right, batch);
        return product.remove_axis(Axis(batch.len()));
    }
    if right.ndim() == 1 {
        let product = reference(left, &right.clone().insert_axis(Axis(1)), batch);
        return product.remove_axis(Axis(batch.len() + 1));
    }
    let matrix = |all: &ArrayD<T>, index: &[usize]| {
        let shape = [batch, &all.shape()[all.ndim() - 2..]].concat();
        let all = all.broadcast(shape).unwrap();
        let one = (index.iter()).fold(all, |all, &at| all.index_axis_move(Axis(0), at));
        one.into_dimensionality::<Ix2>().unwrap().to_owned()
    };
    let mut elements = Vec::new();
    for index in ndarray::indices(batch) {
        let product = matrix(left, index.slice()).dot(&matrix(right, index.slice()));
        elements.extend(product.iter());
    }
    let size = [
        left.shape()[left.ndim() - 2],
        right.shape()[right.ndim() - 1],
    ];
    ArrayD::from_shape_vec([batch, &size].concat(), elements).unwrap()
}

fn check<T: Entry>(
    (queue, random): &mut (Queue, Rng),
    shapes: [&[usize]; 2],
    orders: [Order; 2],
    batch: &[usize],
) -> Result<()> {
    let left = Factor::<T>::new(queue, random, shapes[0], orders[0])?;
    let right = Factor::new(queue, random, shapes[1], orders[1])?;
    let expected = reference(&left.on_host, &right.on_host, batch);
    let found = left.view()?.matmul(queue, right.view()?)?;
    let case = format!("{:?} by {:?}", left.layout, right.layout);
    assert_eq!(found.shape(), expected.shape(), "{case}");
    for (at, (found, expected)) in queue.download(&found)?.iter().zip(&expected).enumerate() {
        assert_eq!(found, expected, "element {at} of {case}");
    }
    Ok(())
}

fn start() -> Result<(Queue, Rng)> {
    Ok((Queue::best()?, Rng::with_seed(17)))
}

#[test]
fn random_shapes_strides_and_batches() -> Result<()> {
    let (mut device, mut random) = (start()?, Rng::with_seed(6));
    for _ in 0..150 {
        let [m, n, k] = [(); 3].map(|()| [0, 1, 2, 3, 4, 7, 16, 21, 30][random.usize(..9)]);
        let mut batch: Vec<_> = (0..random.usize(..3)).map(|_| random.usize(..4)).collect();
        let mut shapes = [vec![m, k], vec![k, n]].map(|matrix| {
            let mut own = batch[random.usize(..=batch.len())..].to_vec();
            (own.iter_mut().filter(|_| random.u8(..4) == 0)).for_each(|len| *len = 1);
            [own, matrix].concat()
        });
        (shapes.iter_mut().filter(|_| random.u8(..6) == 0)).for_each(|shape| *shape = vec![k]);
        let own = shapes
            .each_ref()
            .map(|it| &it[..it.len().saturating_sub(2)]);
        batch.drain(..batch.len() - own[0].len().max(own[1].len()));
        for (back, len) in batch.iter_mut().rev().enumerate() {
            if own.iter().all(|it| it.iter().nth_back(back) != Some(len)) {
                *len = 1;
            }
        }
        check::<f32>(
            &mut device,
            [&shapes[0], &shapes[1]],
            [Order::Random; 2],
            &batch,
        )?;
    }
    Ok(())
}

#[test]
fn factors_may_repeat_their_elements() -> Result<()> {
    let (queue, mut random) = start()?;
    let host: Vec<f32> = (0..2000).map(|_| random.i8(-3..=3).into()).collect();
    let buffer = queue.upload(&host)?;
    for _ in 0..60 {
        let [m, n, k] = [(); 3].map(|()| [1, 3, 28, 32][random.usize(..4)]);
        // With these strides an axis is broadcast, or its lines overlap as windows do.
        let mut factor = |shape: [usize; 3]| {
            let strides = shape.map(|_| [0, 0, 1, 1, 4, -1][random.usize(..6)]);
            let step = |at: usize, stride: isize| at as isize * stride;
            let on_host = ArrayD::from_shape_fn(&shape[..], |at| {
                let steps = (0..3).map(|axis| step(at[axis], strides[axis]));
                host[(100 + steps.sum::<isize>()) as usize]
            });
            Layout::new(&shape, &strides, 100).map(|layout| (layout, on_host))
        };
        let (left, right) = (factor([2, m, k])?, factor([2, k, n])?);
        let case = format!("{:?} by {:?}", left.0, right.0);
        let found =
            ArrayView::new(&buffer, left.0)?.matmul(&queue, ArrayView::new(&buffer, right.0)?)?;
        let expected = reference(&left.1, &right.1, &[2]);
        assert!(queue.download(&found)?.iter().eq(&expected), "{case}");
    }
    Ok(())
}

#[test]
fn several_tiles_with_and_without_aligned_rows() -> Result<()> {
    let device = &mut start()?;
    check::<f32>(device, [&[252, 36], &[36, 508]], [Order::Rows; 2], &[])?;
    check::<f32>(
        device,
        [&[2, 125, 37], &[2, 37, 255]],
        [Order::Rows; 2],
        &[2],
    )?;
    check::<f32>(device, [&[60, 20], &[20, 188]], [Order::Columns; 2], &[])
}

#[test]
fn matrices_by_vectors_with_rows_of_any_length() -> Result<()> {
    let device = &mut start()?;
    for k in [7, 8, 9, 16, 23, 100, 1_001] {
        check::<f32>(device, [&[67, k], &[k]], [Order::Rows; 2], &[])?;
        check::<f32>(device, [&[k], &[k, 67]], [Order::Columns; 2], &[])?;
        check::<f32>(
            device,
            [&[5, 1, 3, k], &[4, k, 1]],
            [Order::Rows; 2],
            &[5, 4],
        )?;
        check::<f32>(device, [&[9, k], &[k]], [Order::Random; 2], &[])?;
    }
    check::<f32>(
        device,
        [&[3, 2, 40_003], &[3, 40_003, 1]],
        [Order::Rows; 2],
        &[3],
    )
}

#[test]
fn tall_flat_and_small_matrices() -> Result<()> {
    let device = &mut start()?;
    for [count, m, n, k] in [
        [1, 1_001, 3, 3],
        [1, 3, 2_001, 5],
        [1, 1, 1_030, 77],
        [1, 301, 9, 70],
        [50, 4, 4, 4],
        [20, 16, 16, 16],
        [4, 50, 50, 70],
        // So many groups get a build of their own, without the tests for the tiles' edges.
        [1 << 15, 8, 8, 2],
    ] {
        for order in [Order::Rows, Order::Columns] {
            check::<f32>(
                device,
                [&[count, m, k], &[count, k, n]],
                [order; 2],
                &[count],
            )?;
        }
    }
    Ok(())
}

#[test]
fn batches_with_more_axes_than_the_kernels_have() -> Result<()> {
    let (left, right) = ([2, 1, 3, 1, 2, 2, 3], [2, 1, 2, 1, 3, 2]);
    check::<f32>(
        &mut start()?,
        [&left, &right],
        [Order::Rows; 2],
        &[2, 2, 3, 2, 2],
    )
}

fn check_each_kernel<T: Entry>() -> Result<()> {
    let device = &mut start()?;
    check::<T>(device, [&[62, 26], &[26, 122]], [Order::Rows; 2], &[])?;
    check::<T>(device, [&[2, 300], &[300]], [Order::Rows; 2], &[])
}

#[test]
fn complex_numbers() -> Result<()> {
    check_each_kernel::<Complex32>()
}

#[test]
fn doubles_and_their_complex_numbers() -> Result<()> {
    if lacks(Need::Doubles) {
        return Ok(());
    }
    check_each_kernel::<f64>().and_then(|()| check_each_kernel::<Complex64>())
}

#[test]
fn long_sums_are_split_among_items_and_groups() -> Result<()> {
    let device = &mut start()?;
    check::<f32>(device, [&[70_001], &[70_001]], [Order::Rows; 2], &[])?;
    check::<f32>(
        device,
        [&[2, 3, 5_003], &[5_003]],
        [Order::Columns; 2],
        &[2],
    )?;
    check::<f32>(device, [&[30, 1_001], &[1_001, 27]], [Order::Rows; 2], &[])?;
    check::<f32>(device, [&[32, 4_000], &[4_000, 128]], [Order::Rows; 2], &[])
}

#[test]
fn a_long_sum_keeps_its_accuracy_and_repeats() -> Result<()> {
    let (queue, mut random) = start()?;
    let x: Vec<_> = (0..1 << 20).map(|_| 0.5 + random.f32()).collect();
    let expected: f64 = x.iter().map(|&x| f64::from(x * x)).sum();
    let x = queue.upload(&x)?;
    let dot = || queue.download(&x.matmul(&queue, &x)?);
    let found = dot()?;
    assert!(
        (f64::from(found[0]) / expected - 1.0).abs() < 1e-5,
        "{found:?} for {expected}"
    );
    assert_eq!(dot()?, found);
    Ok(())
}

#[test]
fn an_infinity_reaches_only_its_own_row_and_column() -> Result<()> {
    let queue = Queue::best()?;
    let (m, n, k) = (29, 31, 37);
    let (mut left, mut right) = (vec![1.0; m * k], vec![1.0; k * n]);
    left[(m - 1) * k..].fill(f32::INFINITY);
    (right.iter_mut().skip(n - 1).step_by(n)).for_each(|last| *last = f32::INFINITY);
    let left = DeviceArray::upload(&queue, [m, k], &left)?;
    let product = left.matmul(&queue, DeviceArray::upload(&queue, [k, n], &right)?)?;
    for (at, found) in queue.download(&product)?.into_iter().enumerate() {
        let is_last = at / n == m - 1 || at % n == n - 1;
        assert_eq!(
            found,
            if is_last { f32::INFINITY } else { k as f32 },
            "{at}"
        );
    }
    Ok(())
}

#[test]
fn an_existing_view_is_overwritten_and_nothing_else() -> Result<()> {
    let queue = Queue::best()?;
    let a = DeviceArray::upload(&queue, [2, 2], &[1.0f32, 2.0, 3.0, 4.0])?;
    let mut c = DeviceArray::upload(&queue, [4, 2], &[9.0; 8])?;
    a.matmul_into(&queue, &a, c.view_mut().slice_axis(0, 1..3)?)?;
    assert_eq!(
        queue.download(&c)?,
        [9.0, 9.0, 7.0, 10.0, 15.0, 22.0, 9.0, 9.0]
    );
    a.matmul_into(&queue, &a, c.view_mut().step_axis(0, 3)?.t())?;
    assert_eq!(
        queue.download(&c)?,
        [7.0, 15.0, 7.0, 10.0, 15.0, 22.0, 10.0, 22.0]
    );

    // A sum of no terms is 0.
    let empty = DeviceArray::zeros(&queue, [2, 0])?;
    empty.matmul_into(&queue, empty.t(), c.view_mut().slice_axis(0, 2..)?)?;
    assert_eq!(
        queue.download(&c)?,
        [7.0, 15.0, 7.0, 10.0, 0.0, 0.0, 0.0, 0.0]
    );
    Ok(())
}

#[test]
fn shapes_that_do_not_fit_are_shown_and_nothing_is_written() -> Result<()> {
    let queue = Queue::best()?;
    let mut result = DeviceArray::upload(&queue, [2, 2], &[5.0f32; 4])?;
    let cases: [(&[usize], &[usize], &str); 5] = [
        (&[2, 3], &[4, 2], "3 columns meet 4 rows"),
        (&[3], &[0], "3 columns meet 0 rows"),
        (&[], &[2, 2], "at least one axis"),
        (&[2, 2, 3], &[3, 3, 2], "do not broadcast"),
        (&[4, 3], &[3], "has the shape [4], not [2, 2]"),
    ];
    for (left, right, cause) in cases {
        let [a, b] = [left, right].map(|shape| DeviceArray::zeros(&queue, shape));
        let error = a?.matmul_into(&queue, b?, &mut result).unwrap_err();
        let (message, shapes) = (error.to_string(), format!("{left:?} and {right:?}"));
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(
            message.contains(&shapes) && message.contains(cause),
            "{message}"
        );
    }
    assert_eq!(queue.download(&result)?, [5.0; 4]);
    Ok(())
}

#[test]
fn more_groups_than_16_bits_count_on_an_axis() -> Result<()> {
    let queue = Queue::best()?;
    // The limit is that of CUDA. A CPU would take long, also where it plays a GPU.
    let count = if queue.device().is_cpu() || !has(Need::GroupsOf(1024)) {
        300
    } else {
        66_000
    };
    let scales: Vec<_> = (0..count).map(|at| (at % 251) as f32).collect();
    let (scales_here, ones) = (
        queue.upload(&scales)?,
        DeviceArray::upload(&queue, [1], &[1.0f32])?,
    );
    let right = ArrayView::new(&scales_here, Layout::new(&[count, 16, 16], &[1, 0, 0], 0)?)?;
    let product = ones.broadcast([16, 16])?.matmul(&queue, right)?;
    let corners = queue.download(&product.slice_axes((.., 15, 15))?)?;
    assert!(
        corners
            .iter()
            .zip(&scales)
            .all(|(&found, scale)| found == 16.0 * scale)
    );
    Ok(())
}

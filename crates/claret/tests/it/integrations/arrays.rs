use std::fmt::Debug;

use claret::{
    Buffer, DeviceArray, Element, ErrorKind, HostAccess, KernelAccess, Program, Queue, sys,
};
use fake_driver::Config;
use ndarray::{Array, Array2, ArrayD, ArrayViewMutD, ShapeBuilder, Slice, arr0, array, s};
use skips::{Need, lacks};

use crate::common::{assert_error, pattern, queue};

/// Checks a view against ndarray's own iterator, which goes in row-major order.
fn check_both_ways<T: Element + PartialEq + Debug>(
    queue: &Queue,
    whole: &ArrayD<T>,
    view_of: impl Fn(ArrayViewMutD<'_, T>) -> ArrayViewMutD<'_, T>,
) {
    let mut source = whole.clone();
    let view = view_of(source.view_mut());
    let label = format!("shape {:?}, strides {:?}", view.shape(), view.strides());
    let on_device = queue.upload_array(&view).unwrap();
    assert_eq!(on_device.shape(), view.shape());
    assert!(
        queue.download(&on_device).unwrap().iter().eq(&view),
        "{label}"
    );
    assert!(queue.download_array(&on_device).unwrap() == view, "{label}");

    let mut read = whole.mapv(|_| T::zeroed());
    let mut expected = read.clone();
    view_of(expected.view_mut()).assign(&view);
    queue
        .read_array(&on_device, &mut view_of(read.view_mut()))
        .unwrap();
    assert!(read == expected, "{label}");
}

fn numbered<T>(shape: &[usize], element: impl Fn(u32) -> T) -> ArrayD<T> {
    let values = pattern(shape.iter().product()).into_iter().map(element);
    Array::from_shape_vec(shape, values.collect()).unwrap()
}

fn check_random_views<T: Element + PartialEq + Debug>(
    shapes: &[&[usize]],
    element: impl Fn(u32) -> T,
) {
    let (queue, mut rng) = (queue(), fastrand::Rng::with_seed(size_of::<T>() as u64));
    for shape in shapes {
        let whole = numbered(shape, &element);
        for (round, steps) in [&[1][..], &[1, -1], &[1, -1], &[1, -1, 2, -3]]
            .into_iter()
            .enumerate()
        {
            let mut axes: Vec<_> = (0..shape.len()).rev().collect();
            if round > 0 {
                rng.shuffle(&mut axes);
            }
            let steps: Vec<_> = axes.iter().map(|_| *rng.choice(steps).unwrap()).collect();
            check_both_ways(&queue, &whole, |mut view| {
                view.slice_each_axis_inplace(|it| Slice::new(0, None, steps[it.axis.index()]));
                view.permuted_axes(&axes[..])
            });
        }
    }
}

/// Each has more than 64 Ki elements, so that it is mapped or reordered on the device.
const LARGE: &[&[usize]] = &[
    &[259, 257],
    &[3, 22_003],
    &[151, 149, 3],
    &[9, 1, 31, 8, 30],
    &[3; 11],
];

fn check_every_size_of_element(shapes: &[&[usize]]) {
    check_random_views(shapes, |n| (n >> 24) as u8);
    check_random_views(shapes, |n| (n >> 16) as u16);
    check_random_views(shapes, |n| {
        [(n >> 24) as u8, (n >> 16) as u8, (n >> 8) as u8]
    });
    check_random_views(shapes, |n| n);
    check_random_views(shapes, |n| u64::from(n) << 20);
    check_random_views(shapes, |n| [u64::from(n), !u64::from(n)]);
}

#[test]
fn a_small_view_of_any_layout_arrives_in_row_major_order_and_is_read_back_alone() {
    check_every_size_of_element(&[&[7], &[5, 1, 4], &[3, 0, 2], &[37, 50], &[17, 2, 19]]);
}

#[test]
fn a_large_view_of_any_layout_arrives_in_row_major_order_and_is_read_back_alone() {
    check_every_size_of_element(LARGE);
}

#[test]
fn a_gpu_takes_the_same_views() {
    fake_driver::run(Config::new().discrete_gpu(), |_| {
        check_every_size_of_element(&LARGE[..4])
    });
}

#[test]
fn a_gpu_with_small_work_groups_and_little_local_memory_takes_them() {
    let config = Config::new()
        .discrete_gpu()
        .max_work_group_size(24)
        .local_mem_size(1024);
    fake_driver::run(config, |_| check_random_views(LARGE, |n| n));
}

/// These are more than a thread's share, a staged chunk and a packed piece, none of which their
/// elements or rows divide.
fn check_views_of_many_pieces() {
    let whole = numbered(&[3, 131, 223], |n| [n; 15]);
    check_both_ways(&queue(), &whole, |view| view.reversed_axes());
    check_both_ways(&queue(), &whole, |view| {
        view.slice_move(s![.., ..;-1, 1..]).into_dyn()
    });
}

#[test]
fn a_view_of_many_pieces_arrives_whole() {
    check_views_of_many_pieces();
}

#[test]
fn a_view_of_many_pieces_arrives_whole_on_a_gpu() {
    fake_driver::run(Config::new().discrete_gpu().delayed(), |_| {
        check_views_of_many_pieces()
    });
}

#[test]
fn a_long_column_major_view_with_gaps_arrives_whole_on_a_gpu() {
    fake_driver::run(Config::new().discrete_gpu(), |_| {
        // A piece has three shares at 27 MiB, and one past 64 MiB.
        for columns in [101, 251] {
            let whole = numbered(&[columns, 282], |n| [n; 250]);
            check_both_ways(&queue(), &whole, |view| {
                view.slice_move(s![.., 1..]).reversed_axes().into_dyn()
            });
        }
    });
}

#[test]
fn a_view_of_many_pieces_arrives_whole_on_an_integrated_gpu_without_a_compiler() {
    let config = Config::new()
        .no_compiler()
        .answer(sys::CL_DEVICE_TYPE, sys::CL_DEVICE_TYPE_GPU.to_ne_bytes());
    fake_driver::run(config, |_| check_views_of_many_pieces());
}

#[test]
fn a_broadcast_view_is_repeated_and_an_array_without_axes_is_one_element() {
    let (queue, row) = (queue(), array![1, 2]);
    let repeated = queue.upload_array(&row.broadcast((3, 2)).unwrap()).unwrap();
    assert_eq!(queue.download(&repeated).unwrap(), [1, 2, 1, 2, 1, 2]);
    let column = numbered(&[300, 1], |n| n);
    let wide = column.broadcast(&[2, 300, 70][..]).unwrap();
    assert!(
        queue
            .download(&queue.upload_array(&wide).unwrap())
            .unwrap()
            .iter()
            .eq(&wide)
    );
    let single = queue.upload_array(&arr0(5u8)).unwrap();
    assert_eq!(queue.download_array(&single).unwrap(), arr0(5));
}

#[test]
fn a_column_major_array_is_reordered_by_a_gpu() {
    fake_driver::run(Config::new().discrete_gpu(), |driver| {
        let (queue, values) = (queue(), pattern(300 * 200));
        if lacks(Need::Compiler) {
            return;
        }
        let columns = Array2::from_shape_vec((300, 200).f(), values).unwrap();
        let on_device = queue.upload_array(&columns).unwrap();
        assert_eq!(driver.calls("clEnqueueNDRangeKernel"), 1);
        assert!(queue.download_array(&on_device).unwrap() == columns);
    });
}

#[test]
fn a_column_major_array_on_a_gpu_is_bound_by_the_hosts_access_and_not_by_the_kernels() {
    fake_driver::run(Config::new().discrete_gpu(), |_| {
        let (queue, shape) = (queue(), (300, 200));
        let columns = Array2::from_shape_vec(shape.f(), pattern(300 * 200)).unwrap();
        let mut read = Array2::zeros(shape.f());
        let limited = |kernels, host| {
            let builder = Buffer::builder(&queue)
                .kernel_access(kernels)
                .host_access(host);
            DeviceArray::from_buffer(builder.zeroed(columns.len()).unwrap(), shape).unwrap()
        };
        for access in [KernelAccess::ReadOnly, KernelAccess::WriteOnly] {
            let mut on_device = limited(access, HostAccess::ReadWrite);
            queue.write_array(&mut on_device, &columns).unwrap();
            read.fill(0);
            queue.read_array(&on_device, &mut read).unwrap();
            assert!(read == columns, "{access:?}");
        }
        let mut hidden = limited(KernelAccess::ReadWrite, HostAccess::None);
        let written = queue.write_array(&mut hidden, &columns);
        assert_error(written, ErrorKind::InvalidInput, &["host"]);
        let read = queue.read_array(&hidden, &mut read);
        assert_error(read, ErrorKind::InvalidInput, &["host"]);
    });
}

#[test]
fn an_array_is_an_argument_of_a_launch_by_name() {
    let queue = queue();
    let source = "kernel void add(global int *y, global const int *x) {
        y[get_global_id(0)] += x[get_global_id(0)];
    }";
    let program = Program::builder().text("add.cl", source);
    let add = program
        .build(queue.context())
        .unwrap()
        .kernel("add")
        .unwrap();
    let square = array![[1, 2], [3, 4]];
    let mut y = queue.upload_array(&square).unwrap();
    let x = queue.upload_array(&square.t()).unwrap();
    // SAFETY: each item uses its own element of both.
    unsafe { add.launch(&queue, 4, (&mut y, &x)) }.unwrap();
    assert_eq!(queue.download_array(&y).unwrap(), array![[2, 5], [5, 8]]);
}

#[test]
fn a_wrong_shape_is_refused_with_both_shapes_and_nothing_is_lost() {
    let queue = queue();
    let mut on_device = queue.upload_array(&Array2::from_elem((3, 4), 7)).unwrap();
    let (mut other, words) = (Array2::from_elem((4, 3), 1), ["[4, 3]", "[3, 4]"]);
    assert_error(
        queue.write_array(&mut on_device, &other),
        ErrorKind::InvalidInput,
        &words,
    );
    assert_error(
        queue.read_array(&on_device, &mut other),
        ErrorKind::InvalidInput,
        &words,
    );

    let rejected = DeviceArray::from_buffer(on_device.into_buffer(), (5, 2)).unwrap_err();
    assert_eq!(queue.download(&rejected.value).unwrap(), [7; 12]);
    assert_error(
        Err::<(), _>(rejected),
        ErrorKind::InvalidInput,
        &["[5, 2]", "10", "12"],
    );

    let vast = queue.zeroed_array::<u8, _>((0, usize::MAX / 2, 3));
    assert_error(vast, ErrorKind::InvalidInput, &["multiply"]);
}

#[test]
fn a_device_without_a_compiler_takes_a_large_transposed_array() {
    fake_driver::run(Config::new().no_compiler(), |driver| {
        let whole = numbered(&[259, 257], |value| value);
        check_both_ways(&queue(), &whole, |view| view.reversed_axes());
        assert_eq!(driver.calls("clBuildProgram"), 0);
    });
}

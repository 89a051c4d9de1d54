use claret::DeviceArray;
use claret_algo::array::{concatenate, stack};
use claret_algo::prelude::*;
use fastrand::Rng;
use ndarray::{ArrayD, Axis, Zip, s};

use super::{Strided, cases, download, random_shape, upload, word};
use crate::support::queue;

fn small(rng: &mut Rng) -> i32 {
    rng.i32(-1000..1000)
}

#[test]
fn an_expression_over_random_views_is_broadcast_and_assigned_as_in_ndarray() {
    for case in cases() {
        let (queue, mut rng) = (&case.queue, Rng::with_seed(6));
        for _ in 0..10 {
            let shape = random_shape(&mut rng, 3, 10_000);
            let a = Strided::new(queue, &mut rng, &shape, &[1, 2, 0], small);
            let b = Strided::new(queue, &mut rng, &[shape[1], 1], &[0, 1], small);
            let mut target = Strided::new(queue, &mut rng, &shape, &[2, 0, 1], small);
            let (x, y) = (a.view(), b.view());
            let term = (&x).gt(&y).select(3 * &x - &y, -&y % 7);
            target.view_mut().sub_assign(queue, &term).unwrap();

            Zip::from(target.on_host_mut())
                .and(a.on_host())
                .and_broadcast(b.on_host())
                .for_each(|old, &x, &y| *old -= if x > y { 3 * x - y } else { -y % 7 });
            let found = queue.download(&target.device).unwrap();
            assert!(found.iter().eq(&target.host), "{}: {shape:?}", case.name);
        }
    }
}

#[test]
fn shifted_views_make_a_stencil_and_a_chain() {
    let (queue, mut rng) = (queue(), Rng::with_seed(7));
    for (rows, columns) in [(4, 4), (70, 131), (1000, 5)] {
        let host = ndarray::Array2::from_shape_simple_fn((rows, columns), || small(&mut rng));
        let expected = &host.slice(s![2.., ..-1]) - &host.slice(s![..-2, 1..]) * 2;
        let x = upload(queue, &host.into_dyn());
        let stencil = x.slice_axes((2.., ..-1)).unwrap() - x.slice_axes((..-2, 1..)).unwrap() * 2;
        assert_eq!(
            download(queue, stencil.collect(queue)),
            expected.view().into_dyn()
        );
        let chain = stencil.flatten().unwrap().collect(queue).unwrap();
        assert!(queue.download(&chain).unwrap().iter().eq(&expected));
    }
}

#[test]
fn an_array_without_axes_and_one_without_elements_are_broadcast() {
    let queue = queue();
    let mut one = DeviceArray::upload(queue, [], &[5]).unwrap();
    one.map_inplace(queue, |x| x + 1).unwrap();
    assert_eq!(
        download(queue, (&one * &one).collect(queue)),
        ndarray::arr0(36).into_dyn()
    );
    let none = DeviceArray::<i32>::zeros(queue, [4, 0]).unwrap();
    assert_eq!((&none * &one).collect(queue).unwrap().shape(), [4, 0]);
}

#[cfg(all(feature = "half", feature = "num-complex"))]
#[test]
fn complex_numbers_and_halves_are_elements_of_arrays() {
    use half::f16;
    use num_complex::Complex32;

    let queue = queue();
    let numbers =
        ArrayD::from_shape_fn(vec![3, 70], |at| Complex32::new(at[0] as f32, at[1] as f32));
    let (x, turn) = (upload(queue, &numbers), Complex32::new(0.0, 1.0));
    let sums = download(queue, (&x * turn + 0.5).sum_axis(queue, 1));
    assert_eq!(sums, numbers.mapv(|z| z * turn + 0.5).sum_axis(Axis(1)));
    let means = Vec::from_iter(download(queue, x.mean_axis(queue, 1)));
    assert_eq!(means.len(), 3);
    for (row, mean) in means.into_iter().enumerate() {
        assert!((mean - Complex32::new(row as f32, 34.5)).l1_norm() < 1e-4);
    }

    let halves = [1.0, 2.0, 2048.0, 4.0].map(f16::from_f32);
    let mut x = DeviceArray::upload(queue, [2, 2], &halves).unwrap();
    x.view_mut()
        .index_axis(1, 0)
        .unwrap()
        .add_assign(queue, 0.5)
        .unwrap();
    assert_eq!(
        queue.download(&x).unwrap(),
        [1.5, 2.0, 2048.0, 4.0].map(f16::from_f32)
    );
}

#[test]
fn a_recorded_transpose_and_assignment_are_right_for_new_data_at_each_replay() {
    let queue = &claret::Queue::new(queue().context()).unwrap();
    let mut x = DeviceArray::<i32>::zeros(queue, [2, 2]).unwrap();
    let mut y = DeviceArray::<i32>::zeros(queue, [2, 2]).unwrap();
    // SAFETY: both are sound for any contents, and the arrays are the test's own.
    let step = unsafe {
        claret::CommandBuffer::record(queue, |queue| {
            y.view_mut().copy_from(queue, x.t())?;
            y.mul_assign(queue, x.index_axis(0, 0)?)
        })
    };
    let step = step.unwrap();
    for (input, expected) in [([1, 2, 3, 4], [1, 6, 2, 8]), ([5, 0, 1, 7], [25, 0, 0, 0])] {
        queue.write(&mut x, &input).unwrap();
        step.replay(queue).unwrap();
        assert_eq!(queue.download(&y).unwrap(), expected);
    }
}

#[test]
fn a_new_shape_needs_no_new_build() {
    fake_driver::run(fake_driver::Config::new(), |driver| {
        let queue = claret::Queue::best().unwrap();
        // Rows of up to four elements have a program of their own on a GPU.
        let narrowest = if queue.device().is_cpu() { 3 } else { 5 };
        let builds = [[2, narrowest], [64, 64], [5000, 7], [3, 70_000]].map(|shape| {
            let x = DeviceArray::<f32>::zeros(&queue, shape).unwrap();
            let sums = x.sum_axis(&queue, Keep(1)).unwrap();
            (&x / &sums).collect(&queue).unwrap();
            driver.calls("clBuildProgram")
        });
        assert_eq!(builds, [builds[0]; 4]);
    });
}

#[test]
fn parts_are_taken_concatenated_and_stacked_as_in_ndarray() {
    let (queue, mut rng) = (queue(), Rng::with_seed(8));
    let a = Strided::new(queue, &mut rng, &[5, 9, 4], &[2, 0, 1], word);
    let b = ArrayD::from_shape_simple_fn(vec![5, 9, 4], || word(&mut rng));
    let on_device = upload(queue, &b);
    let (ours, theirs) = ([a.view(), on_device.view()], [a.on_host(), b.view()]);
    for axis in 0..3 {
        let expected = ndarray::concatenate(Axis(axis), &theirs).unwrap();
        assert_eq!(download(queue, concatenate(queue, axis, &ours)), expected);
        let expected = ndarray::stack(Axis(axis + 1), &theirs).unwrap();
        assert_eq!(download(queue, stack(queue, axis + 1, &ours)), expected);
    }
    let indices = DeviceArray::upload(queue, [2, 3], &[8u8, 0, 3, 3, 1, 8]).unwrap();
    let expected = a.on_host().select(Axis(1), &[8, 0, 3, 3, 1, 8]);
    let found = download(queue, a.view().take(1, &indices).unwrap().collect(queue));
    assert_eq!(found, expected.to_shape(vec![5, 2, 3, 4]).unwrap());
}

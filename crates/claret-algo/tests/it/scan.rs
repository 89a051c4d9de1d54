use claret_algo::prelude::*;
use skips::skip;

use crate::support::{
    affine, affine_expr, assert_same, compose, composition, download_pairs, is_simulator, paths,
    queue, queues, running, running_from, values,
};

#[test]
fn an_integer_scan_matches_the_serial_one_also_in_place() {
    for case in queues() {
        case.each_length(
            |len| values::<u32>(1, len),
            |host, slice, label| {
                let expected = running(host.iter().copied(), u32::wrapping_add);
                assert_same(
                    &case.download(slice.iter().scan(&case.queue, op::Sum)),
                    &expected,
                    label,
                );
                let mut buffer = case.queue.upload(&[&[9], host, &[9]].concat()).unwrap();
                buffer
                    .slice_mut(1..=host.len())
                    .unwrap()
                    .scan_in_place(&case.queue, op::Sum)
                    .unwrap();
                assert_same(
                    &case.download(Ok(buffer)),
                    &[&[9], &expected[..], &[9]].concat(),
                    label,
                );
            },
        );
    }
}

#[test]
fn an_exclusive_sum_of_signed_integers_wraps() {
    for case in paths() {
        let host = values::<i32>(3, 1000);
        let x = case.queue.upload(&host).unwrap();
        let sums = running(host.iter().copied(), i32::wrapping_add);
        let before = [0].iter().chain(&sums[..999]);
        let expected: Vec<_> = before.map(|sum| sum.wrapping_sub(7)).collect();
        let found = x.iter().exclusive_scan(&case.queue, -7, op::Sum);
        assert_same(&case.download(found), &expected, "an exclusive sum");
    }
}

#[test]
fn an_exclusive_scan_keeps_the_order_of_an_operation_that_does_not_commute() {
    for case in queues() {
        case.each_length(
            |len| values::<u32>(2, len),
            |host, slice, label| {
                let got = slice
                    .iter()
                    .map(affine_expr)
                    .exclusive_scan(&case.queue, (5, 6), composition())
                    .unwrap();
                let expected = running_from((5, 6), host.iter().map(|&x| affine(x)), compose);
                assert_same(&download_pairs(&case.queue, &got), &expected, label);
            },
        );
    }
}

#[test]
fn a_float_scan_is_accurate_and_the_same_on_every_run() {
    let data = |len| {
        values::<u16>(3, len)
            .into_iter()
            .map(|x| f32::from(x) / 7.0)
            .collect()
    };
    for case in paths() {
        case.each_length(data, |host, slice, label| {
            let scan = || case.download(slice.iter().scan(&case.queue, op::Sum));
            let (got, exact) = (
                scan(),
                running(host.iter().copied().map(f64::from), |a, b| a + b),
            );
            let close = |(&got, exact): (&f32, f64)| (f64::from(got) - exact).abs() <= 1e-4 * exact;
            assert!(
                got.len() == host.len() && got.iter().zip(exact).all(close),
                "{label}"
            );
            assert_same(&scan(), &got, label);
        });
    }
}

#[test]
fn bytes_scan_in_place() {
    for case in paths() {
        case.each_length(
            |len| values::<i8>(4, len),
            |host, _, label| {
                let mut buffer = case.queue.upload(host).unwrap();
                buffer
                    .exclusive_scan_in_place(&case.queue, 3, op::Sum)
                    .unwrap();
                let expected = running_from(3, host.iter().copied(), i8::wrapping_add);
                assert_same(&case.download(Ok(buffer)), &expected, label);
            },
        );
    }
}

#[test]
fn threads_can_scan_on_one_queue_at_once() {
    if is_simulator() {
        return skip!("the simulator is not thread-safe");
    }
    let scan_often = |queue: &claret::Queue, seed| {
        let host = values::<u32>(seed, 70_000 + seed as usize);
        let (x, expected) = (
            queue.upload(&host).unwrap(),
            running(host, u32::wrapping_add),
        );
        for _ in 0..5 {
            assert_same(
                &queue
                    .download(&x.iter().scan(queue, op::Sum).unwrap())
                    .unwrap(),
                &expected,
                "threads",
            );
        }
    };
    std::thread::scope(|scope| {
        for queue in paths().map(|case| &case.queue).chain([queue()]) {
            for seed in 0..3 {
                scope.spawn(move || scan_often(queue, seed));
            }
        }
    });
}

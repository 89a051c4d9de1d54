use claret_algo::prelude::*;

use crate::support::{
    STALE, affine, affine_expr, assert_same, compose, composition, download_pairs, fickle,
    fickle_float, paths, queue, running_from, runs, values, with_stale_pool,
};

/// Each run of `keys`, as its key and the values beside it.
fn grouped(keys: &[u16], values: &[u32]) -> Vec<(u16, Vec<u32>)> {
    let mut values = values.iter().copied();
    keys.chunk_by(u16::eq)
        .map(|run| (run[0], values.by_ref().take(run.len()).collect()))
        .collect()
}

#[test]
fn each_run_is_reduced_in_order() {
    for case in paths() {
        case.each_length(
            |len| runs(1, len),
            |keys, slice, label| {
                let host = values::<u32>(2, keys.len());
                let x = case.queue.upload(&host).unwrap();
                let got = x
                    .iter()
                    .map(affine_expr)
                    .reduce_by_key(&case.queue, slice, composition())
                    .unwrap();
                let fold = |(key, run): (_, Vec<_>)| {
                    (key, run.into_iter().map(affine).fold((1, 0), compose))
                };
                let expected: Vec<_> = grouped(keys, &host).into_iter().map(fold).collect();
                assert_same(&case.queue.download(&got).unwrap(), &expected, label);
            },
        );
    }
}

#[test]
fn each_run_is_scanned_in_order_from_the_first_value() {
    for case in paths() {
        case.each_length(
            |len| runs(3, len),
            |keys, slice, label| {
                let host = values::<u32>(4, keys.len());
                let x = case.queue.upload(&host).unwrap();
                let got = x.iter().map(affine_expr).exclusive_scan_by_key(
                    &case.queue,
                    slice,
                    (5, 6),
                    composition(),
                );
                let scan = |(_, run): (_, Vec<_>)| {
                    running_from((5, 6), run.into_iter().map(affine), compose)
                };
                let expected: Vec<_> = grouped(keys, &host).into_iter().flat_map(scan).collect();
                assert_same(
                    &download_pairs(&case.queue, &got.unwrap()),
                    &expected,
                    label,
                );
            },
        );
    }
}

#[test]
fn an_inclusive_scan_restarts_at_each_new_key() {
    let (keys, x) = (
        queue().upload(&[1u8, 1, 2, 1, 1]).unwrap(),
        queue().upload(&[1.0f32, 2.0, 4.0, 8.0, 16.0]).unwrap(),
    );
    let sums = x.iter().scan_by_key(queue(), &keys, op::Sum).unwrap();
    assert_eq!(queue().download(&sums).unwrap(), [1.0, 3.0, 4.0, 8.0, 24.0]);
}

#[test]
fn run_lengths_follow_a_filter_without_waiting() {
    let x = queue().upload(&[5u32, 99, 5, 2, 99, 99, 5]).unwrap();
    let lengths = |limit| {
        let kept = x.iter().filter(|x| x.lt(limit)).collect(queue()).unwrap();
        let runs = kept.iter().run_lengths(queue()).unwrap();
        queue().download(&runs).unwrap()
    };
    assert_eq!(lengths(10), [(5, 2), (2, 1), (5, 1)]);
    assert_eq!(lengths(0), []);
}

#[test]
fn kernels_that_disagree_on_keys_show_no_old_memory() {
    for case in paths() {
        let len = case.lengths().pop().unwrap();
        for parity in [0, 1] {
            let queue = with_stale_pool(case, len);
            let keys = range(0..len as u32).map(|at| fickle(parity).select(at, 0u32));
            let runs = range(0..len as u32).reduce_by_key(&queue, keys, op::Max);
            let runs = queue.download(&runs.unwrap()).unwrap();
            let is_stale = |&(key, most)| key == STALE || most == STALE;
            assert!(!runs.iter().any(is_stale), "{}", case.name);
        }
    }
}

#[test]
fn a_span_that_finds_more_runs_than_were_counted_leaves_the_next_spans_alone() {
    for case in paths().filter(|case| case.path != claret_algo::Path::OnePass) {
        let (queue, len) = (&case.queue, case.lengths().pop().unwrap() as u32);
        for parity in [0, 1] {
            // In one of the kernels, each element of the first half may head a run.
            let key = |at: Expr<u32>| (fickle(parity) | at.ge(len / 2)).select(at, 0u32);
            let runs = range(0..len).reduce_by_key(queue, range(0..len).map(key), op::Max);
            let mut runs = queue.download(&runs.unwrap()).unwrap();
            runs.retain(|&(key, _)| key >= len / 4 * 3);
            let expected: Vec<_> = (len / 4 * 3..len).map(|at| (at, at)).collect();
            assert_same(&runs, &expected, &case.name);
        }
    }
}

#[test]
fn keys_and_tests_that_hang_on_a_float_function_are_computed_once() {
    for case in paths() {
        let (queue, len) = (&case.queue, case.lengths().pop().unwrap() as u32);
        for parity in [0, 1] {
            let keys = range(0..len).map(|at| fickle_float(parity) * at.cast::<f32>());
            let lengths = queue.download(&keys.run_lengths(queue).unwrap()).unwrap();
            let is_whole = lengths == [(0.0, len.into())]
                || lengths
                    .iter()
                    .copied()
                    .eq((0..len).map(|at| (at as f32, 1)));
            assert!(is_whole, "{}", case.name);

            let kept = range(0..len).filter(|_| fickle_float(parity).gt(0.0));
            let kept = queue.download(&kept.collect(queue).unwrap()).unwrap();
            assert!(
                kept.is_empty() || kept.into_iter().eq(0..len),
                "{}",
                case.name
            );
        }
    }
}

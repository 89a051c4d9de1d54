use claret_algo::prelude::*;

use crate::support::{
    STALE, assert_same, fickle, paths, queue, queues, running, runs, values, with_stale_pool,
};

#[test]
fn a_filter_keeps_none_some_or_all_in_order() {
    for case in queues() {
        case.each_length(
            |len| values::<u32>(1, len),
            |host, slice, label| {
                for limit in [0, 1 << 24, 1 << 31, u32::MAX] {
                    let got = slice
                        .iter()
                        .filter(|x| x.lt(limit))
                        .collect(&case.queue)
                        .unwrap();
                    let expected: Vec<_> = host.iter().copied().filter(|&x| x < limit).collect();
                    assert_same(&case.queue.download(&got).unwrap(), &expected, label);
                }
            },
        );
    }
}

#[test]
fn a_filter_into_a_buffer_leaves_the_rest_of_it_alone() {
    for case in paths() {
        case.each_length(
            |len| values::<u32>(2, len),
            |host, slice, label| {
                let mut out = case.queue.filled(7u32, host.len() + 1).unwrap();
                let count = slice
                    .iter()
                    .filter(|x| x.lt(1 << 31))
                    .collect_into(&case.queue, &mut out)
                    .unwrap();
                let mut expected: Vec<_> = host.iter().copied().filter(|&x| x < 1 << 31).collect();
                assert_eq!(
                    count.get(&case.queue).unwrap(),
                    expected.len() as u64,
                    "{label}"
                );
                expected.resize(host.len() + 1, 7);
                assert_same(&case.download(Ok(out)), &expected, label);
            },
        );
    }
}

#[test]
fn a_partition_of_bytes_with_their_positions_is_stable() {
    for case in paths() {
        case.each_length(
            |len| values::<u8>(3, len),
            |host, slice, label| {
                let (low, high) = slice
                    .iter()
                    .enumerate()
                    .partition(&case.queue, |(_, x)| x.lt(90))
                    .unwrap();
                let expected: (Vec<_>, Vec<_>) = (0u64..)
                    .zip(host.iter().copied())
                    .partition(|&(_, x)| x < 90);
                assert_same(&case.queue.download(&low).unwrap(), &expected.0, label);
                assert_same(&case.queue.download(&high).unwrap(), &expected.1, label);
            },
        );
    }
}

#[test]
fn unique_matches_dedup() {
    for case in paths() {
        case.each_length(
            |len| runs(4, len),
            |host, slice, label| {
                let mut expected = host.to_vec();
                expected.dedup();
                let got = slice.iter().unique().collect(&case.queue).unwrap();
                assert_same(
                    &case.download(got.into_buffer(&case.queue)),
                    &expected,
                    label,
                );
            },
        );
    }
}

#[test]
fn a_length_on_the_device_carries_through_later_algorithms() {
    for case in paths() {
        case.each_length(
            |len| values::<u32>(5, len),
            |host, slice, label| {
                let queue = &case.queue;
                let kept = slice
                    .iter()
                    .filter(|x| x.lt(1 << 30))
                    .collect(queue)
                    .unwrap();
                let sums = kept.iter().rev().scan(queue, op::Sum).unwrap();
                let high = sums
                    .iter()
                    .filter(|x| x.ge(1 << 31))
                    .collect(queue)
                    .unwrap();
                let mut expected = running(
                    host.iter().copied().filter(|&x| x < 1 << 30).rev(),
                    u32::wrapping_add,
                );
                expected.retain(|&x| x >= 1 << 31);
                assert_same(&queue.download(&high).unwrap(), &expected, label);
            },
        );
    }
}

#[test]
fn a_count_on_the_device_can_be_used_in_an_expression() {
    let x = queue().upload(&[4u32, 90, 8, 6]).unwrap();
    let mut small = x.iter().filter(|x| x.lt(10)).collect(queue()).unwrap();
    let thirds = small
        .iter()
        .with(small.count())
        .map(|(x, count)| x.cast::<u64>() / count);
    assert_eq!(
        queue().download(&thirds.collect(queue()).unwrap()).unwrap(),
        [1, 2, 2]
    );
    assert_eq!(small.iter().sum(queue()).unwrap(), 18);
    assert_eq!(
        queue().download(small.resolve(queue()).unwrap()).unwrap(),
        [4, 8, 6]
    );
}

/// Two kernels compute the test, one to count and one to store, and they must agree to the bit.
#[test]
fn a_filter_on_a_math_functions_last_bit_leaves_no_gap() {
    for case in crate::support::paths() {
        let len = if crate::support::is_simulator() {
            500
        } else {
            300_007
        };
        let is_even = |at: Expr<u32>| {
            let x = at.cast::<f32>() * 1e-4;
            ((x.sin() + x.exp().ln_1p()).to_bits() & 1).eq(0)
        };
        let kept = range(1u32..len)
            .filter(is_even)
            .collect(&case.queue)
            .unwrap();
        let kept = case.queue.download(&kept).unwrap();
        assert!(kept.is_sorted_by(|a, b| a < b), "{}", case.name);
        let count = range(1u32..len).filter(is_even).count(&case.queue).unwrap();
        assert_eq!(kept.len(), count, "{}", case.name);
    }
}

#[test]
fn kernels_that_disagree_on_a_filter_show_no_old_memory() {
    for case in paths() {
        let len = case.lengths().pop().unwrap();
        for parity in [0, 1] {
            let queue = with_stale_pool(case, len);
            let kept = range(0..len as u32).filter(|_| fickle(parity));
            let mut kept = queue.download(&kept.collect(&queue).unwrap()).unwrap();
            assert!(!kept.contains(&STALE), "{}", case.name);
            kept.retain(|&x| x != 0);
            assert!(kept.is_sorted_by(|a, b| a < b), "{}", case.name);
        }
    }
}

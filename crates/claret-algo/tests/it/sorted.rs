use std::collections::BTreeMap;

use claret::ErrorKind;
use claret_algo::prelude::*;

use crate::sort::by_comparison::{merge_edges, merging_cases};
use crate::sort::{Key, affordable, assert_same_bits, keys, noise, picked, positions_by};
use crate::support::{assert_same, queue};

fn sorted<K: Key>(mut keys: Vec<K>) -> Vec<K> {
    keys.sort_by(K::order);
    keys
}

/// Sorted keys with `distinct` values at most, the greatest of all among them.
fn repeating(seed: u64, len: usize, distinct: u32) -> Vec<i32> {
    sorted(
        noise::<u32>(seed, len)
            .into_iter()
            .map(|bits| i32::MAX.wrapping_sub((bits % distinct) as i32))
            .collect(),
    )
}

#[test]
fn a_merge_is_a_stable_sort_of_one_side_followed_by_the_other() {
    for case in merging_cases() {
        let queue = &case.queue;
        for (len, first_len) in merge_edges(case)
            .into_iter()
            .flat_map(|len| [0, len / 50, len / 2, len].map(|part| (len, part)))
        {
            let distinct = 1 + len as u32 / 4;
            let host = [
                repeating(1, first_len, distinct),
                repeating(2, len - first_len, distinct),
            ]
            .concat();
            let (host_values, positions) = (noise::<u8>(3, len), positions_by(&host, Key::order));
            let (keys, values) = (
                queue.upload(&host).unwrap(),
                queue.upload(&host_values).unwrap(),
            );
            let (first, second) = (
                keys.slice(..first_len).unwrap(),
                keys.slice(first_len..).unwrap(),
            );
            let (first_values, second_values) = (
                values.slice(..first_len).unwrap(),
                values.slice(first_len..).unwrap(),
            );
            let (keys, values) = first
                .merge_pairs(queue, &first_values, &second, &second_values)
                .unwrap();
            let label = format!("{}, {first_len} of {len}", case.name);
            assert_same(
                &queue.download(&keys).unwrap(),
                &picked(&host, &positions),
                &label,
            );
            assert_same(
                &queue.download(&values).unwrap(),
                &picked(&host_values, &positions),
                &label,
            );
        }
    }
}

#[test]
fn floats_merge_in_the_total_order_and_unsorted_ones_are_not_lost() {
    let queue = queue();
    for len in affordable([1000, 50_021]) {
        let (a, b) = (keys::<f32>(4, len), keys::<f32>(5, len / 3));
        let merged = |a: &[f32], b: &[f32]| {
            let merged = queue
                .upload(a)
                .unwrap()
                .merge(queue, &queue.upload(b).unwrap());
            queue.download(&merged.unwrap()).unwrap()
        };
        let expected = sorted([&a[..], &b].concat());
        assert_same_bits(&sorted(merged(&a, &b)), &expected, "unsorted");
        assert_same_bits(&merged(&sorted(a), &sorted(b)), &expected, "sorted");
    }
}

#[test]
fn bounds_count_the_keys_before_each_needle() {
    for case in merging_cases() {
        let queue = &case.queue;
        for len in affordable([0, 1, 2, 3, 7, 8, 9, 1023, 1024, 8 * case.group + 1, 20_011]) {
            let host = sorted(keys::<f32>(6, len));
            let needles = [keys::<f32>(6, len), keys(7, len % 10), f32::extremes()].concat();
            let (keys, on_device) = (
                queue.upload(&host).unwrap(),
                queue.upload(&needles).unwrap(),
            );
            let (later, needles) = (on_device.slice(1..).unwrap(), &needles[1..]);
            let count = |is_before: fn(std::cmp::Ordering) -> bool| -> Vec<_> {
                needles
                    .iter()
                    .map(|needle| host.partition_point(|key| is_before(key.order(needle))) as u32)
                    .collect()
            };
            let label = format!("{}, {len} keys", case.name);
            assert_same(
                &case.download(keys.lower_bounds::<u32>(queue, &later)),
                &count(|order| order.is_lt()),
                &label,
            );
            assert_same(
                &case.download(keys.upper_bounds::<u32>(queue, &later)),
                &count(|order| order.is_le()),
                &label,
            );
            assert_eq!(
                case.download(keys.lower_bounds::<u32>(queue, &on_device.slice(..0).unwrap())),
                []
            );
        }
    }
}

/// Each key, as many times as `repeats` makes of its counts on the two sides.
fn by_counts(a: &[i32], b: &[i32], repeats: fn(usize, usize) -> usize) -> Vec<i32> {
    let mut counts = BTreeMap::<i32, [usize; 2]>::new();
    for (side, keys) in [a, b].into_iter().enumerate() {
        keys.iter()
            .for_each(|&key| counts.entry(key).or_default()[side] += 1);
    }
    counts
        .into_iter()
        .flat_map(|(key, [a, b])| std::iter::repeat_n(key, repeats(a, b)))
        .collect()
}

#[test]
fn set_operations_count_repeats() {
    for case in merging_cases().take(2) {
        let queue = &case.queue;
        for (a_len, b_len) in affordable([0, 1, 900, 20_011])
            .into_iter()
            .flat_map(|len| [(len, len), (len, len / 7), (9, len)])
        {
            for distinct in [1, 3, 1 + a_len as u32, u32::MAX] {
                let (a, b) = (repeating(8, a_len, distinct), repeating(9, b_len, distinct));
                let (first, second) = (queue.upload(&a).unwrap(), queue.upload(&b).unwrap());
                let check = |got: claret::Result<claret_algo::Selected<i32>>, repeats, name| {
                    let label = format!("{name}, {}, {a_len} and {b_len} of {distinct}", case.name);
                    assert_same(
                        &queue.download(&got.unwrap()).unwrap(),
                        &by_counts(&a, &b, repeats),
                        &label,
                    );
                };
                check(first.union(queue, &second), usize::max, "union");
                check(
                    first.intersection(queue, &second),
                    usize::min,
                    "intersection",
                );
                check(
                    first.difference(queue, &second),
                    usize::saturating_sub,
                    "difference",
                );
                check(
                    first.symmetric_difference(queue, &second),
                    usize::abs_diff,
                    "symmetric difference",
                );
            }
        }
    }
}

#[test]
fn a_merge_refuses_values_of_another_length() {
    let queue = queue();
    let (two, three) = (
        queue.upload(&[1u32, 2]).unwrap(),
        queue.upload(&[1u32, 2, 3]).unwrap(),
    );
    let error = two.merge_pairs(queue, &two, &three, &two).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
    assert!(
        error
            .to_string()
            .contains("3 elements in the keys, 2 in the values"),
        "{error}"
    );
}

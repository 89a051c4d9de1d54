use claret::ErrorKind;
use claret_algo::Path;
use claret_algo::prelude::*;

use super::{
    Key, Particle, affordable, assert_reorders, assert_reorders_pairs, keys, noise, positions_by,
};
use crate::support::{Case, assert_same, is_simulator, lengths, queue, queues};

/// Merging depends only on the size of a group, so one case of each size will do.
pub fn merging_cases() -> impl Iterator<Item = &'static Case> {
    let is_new = |case: &&Case| match case.path {
        Path::OnePass => false,
        Path::Portable => case.group > 1,
        _ => true,
    };
    queues().iter().filter(is_new)
}

/// Lengths around the merge sort's tiles, for odd and even numbers of levels.
pub fn merge_edges(case: &Case) -> Vec<usize> {
    let tile = if case.group == 1 {
        4096
    } else {
        17 * case.group
    };
    affordable(
        [
            lengths(17),
            lengths(tile),
            vec![4 * tile + 1, 21 * tile + 5],
        ]
        .concat(),
    )
}

#[test]
fn a_comparison_sorts_stably() {
    for case in merging_cases() {
        for len in merge_edges(case) {
            // The modulus is an argument, so this is one program.
            let (keys, modulus) = (noise::<u32>(len as u64, len), 1 + len as u32 / 3);
            let positions = positions_by(&keys, |a, b| (b % modulus).cmp(&(a % modulus)));
            assert_reorders_pairs::<u32, u16>(
                &case.queue,
                &keys,
                &positions,
                &case.name,
                |keys, values| {
                    keys.sort_pairs_by(&case.queue, values, |a, b| (a % modulus).gt(b % modulus))
                },
            );
        }
    }
}

#[test]
fn a_comparison_that_is_no_order_loses_nothing() {
    for case in merging_cases() {
        // From a true order, through one that is rarely wrong, to one that is noise.
        for (len, wrong_in_1024) in merge_edges(case)
            .into_iter()
            .flat_map(|len| [(len, 0u32), (len, 2), (len, 512)])
        {
            let mut expected = noise::<u32>(9, len);
            let mut keys = case.queue.upload(&expected).unwrap();
            let less = |a: Expr<u32>, b: Expr<u32>| {
                a.lt(b) ^ (((a * 0x9e37_79b9u32 + b) * 0x85eb_ca6bu32) >> 22).lt(wrong_in_1024)
            };
            keys.sort_by(&case.queue, less).unwrap();
            let mut got = case.queue.download(&keys).unwrap();
            if wrong_in_1024 > 0 {
                got.sort_unstable();
            }
            expected.sort_unstable();
            assert_same(
                &got,
                &expected,
                &format!("{}, {len} long, {wrong_in_1024} wrong", case.name),
            );
        }
    }
}

#[test]
fn a_computed_key_sorts_stably() {
    let (queue, numbers) = (
        queue(),
        noise::<i32>(10, if is_simulator() { 100 } else { 10_007 }),
    );
    let positions = positions_by(&numbers, |a, b| (a % 100).cmp(&(b % 100)));
    assert_reorders(queue, &numbers, &positions, "remainders", |numbers| {
        numbers.sort_by_key(queue, |n| n % 100).unwrap()
    });
}

/// Offsets of segments that are each at most as long as a random one of `longest`.
fn offsets(len: usize, longest: &[usize]) -> Vec<u32> {
    let (mut rng, mut offsets, mut end) = (fastrand::Rng::with_seed(len as u64), vec![0, 0], 0);
    while end < len {
        let most = longest[rng.usize(..longest.len())];
        end = len.min(end + rng.usize(..=most));
        offsets.push(end as u32);
    }
    offsets.push(len as u32);
    offsets
}

fn segment_positions<K: Key>(keys: &[K], offsets: &[u32], descending: bool) -> Vec<usize> {
    let within = |bounds: &[u32]| {
        let (start, end) = (bounds[0] as usize, bounds[1] as usize);
        let positions = positions_by(&keys[start..end], |a, b| {
            if descending { b.order(a) } else { a.order(b) }
        });
        positions.into_iter().map(move |at| start + at)
    };
    offsets.windows(2).flat_map(within).collect()
}

#[test]
fn segments_tiny_and_huge_are_sorted_on_their_own() {
    for case in merging_cases() {
        // A lone work-item has longer tiles for segments.
        let lens = match case.group {
            1 => affordable([lengths(17), vec![32_767, 32_769, 65_536, 140_001]].concat()),
            _ => merge_edges(case),
        };
        for len in lens {
            let on_tile_edges = (0..len)
                .step_by(if case.group == 1 { 16 } else { 17 * case.group })
                .chain([len])
                .map(|at| at as u32)
                .collect();
            let layouts = [
                offsets(len, &[3]),
                offsets(len, &[0, 1, 40, len / 9 + 1]),
                offsets(len, &[len]),
                on_tile_edges,
            ];
            for (number, offsets) in layouts.iter().enumerate() {
                let (queue, keys, descending) = (&case.queue, keys::<i16>(11, len), number == 1);
                let (on_device, positions) = (
                    queue.upload(offsets).unwrap(),
                    segment_positions(&keys, offsets, descending),
                );
                let label = format!("{}, layout {number}", case.name);
                assert_reorders_pairs::<i16, Particle>(
                    queue,
                    &keys,
                    &positions,
                    &label,
                    |keys, values| match descending {
                        true => keys.sort_pairs_by_segment_descending(queue, values, &on_device),
                        false => keys.sort_pairs_by_segment(queue, values, &on_device),
                    },
                );
            }
        }
    }
}

/// A CPU counts ranks in a short segment, 16 at a time, and makes passes over a longer one.
#[test]
fn segments_of_every_short_length_are_sorted_stably() {
    fn check<K: Key>() {
        let longest = if is_simulator() { 50 } else { 200 };
        let offsets: Vec<_> = (0..=longest).map(|len| len * (len + 1) / 2).collect();
        let keys = keys::<K>(13, offsets[longest as usize] as usize);
        let (queue, positions) = (queue(), segment_positions(&keys, &offsets, true));
        let offsets = queue.upload(&offsets).unwrap();
        assert_reorders_pairs::<K, u32>(queue, &keys, &positions, "down", |keys, values| {
            keys.sort_pairs_by_segment_descending(queue, values, &offsets)
        });
    }
    check::<i8>();
    check::<f32>();
    check::<i64>();
}

#[test]
fn segments_of_bare_floats_are_sorted_by_offsets_in_a_slice() {
    let (queue, keys) = (
        queue(),
        keys::<f32>(12, if is_simulator() { 500 } else { 30_011 }),
    );
    let offsets = offsets(keys.len(), &[5, 9000]);
    let padded: Vec<_> = [7]
        .iter()
        .chain(&offsets)
        .map(|&offset| u64::from(offset))
        .collect();
    let padded = queue.upload(&padded).unwrap();
    let on_device = padded.slice(1..).unwrap();
    assert_reorders(
        queue,
        &keys,
        &segment_positions(&keys, &offsets, false),
        "up",
        |keys| {
            keys.sort_by_segment(queue, &on_device).unwrap();
        },
    );
    assert_reorders(
        queue,
        &keys,
        &segment_positions(&keys, &offsets, true),
        "down",
        |keys| {
            keys.sort_by_segment_descending(queue, &on_device).unwrap();
        },
    );
}

#[test]
fn bad_offsets_are_refused_and_nothing_moves() {
    let queue = queue();
    let mut keys = queue.upload(&[3u32, 1, 2]).unwrap();
    let wrong: [(&[u32], _); 4] = [
        (&[], "no offsets"),
        (&[1, 3], "start at 1"),
        (&[0, 2, 1, 3], "fall from 2 to 1"),
        (&[0, 4], "end at 4"),
    ];
    for (offsets, cause) in wrong {
        let error = keys
            .sort_by_segment(queue, &queue.upload(offsets).unwrap())
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(queue.download(&keys).unwrap(), [3, 1, 2]);
    }
}

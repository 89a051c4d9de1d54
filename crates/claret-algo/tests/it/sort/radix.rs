use claret::{Element, ErrorKind};
use claret_algo::Path;
use claret_algo::prelude::*;
use skips::skip;

use super::{
    Key, Particle, affordable, assert_reorders, assert_reorders_pairs, keys, noise, positions_by,
};
use crate::support::{Case, assert_same, is_simulator, lengths, paths, queue, queues};

/// Lengths around the tiles and the limits of the short sorts, around the tiles of the radix sort,
/// and one of many chunks.
fn edges(case: &Case, long_rows: usize) -> Vec<usize> {
    let group = case.group;
    let (tile, longest) = match case.path {
        Path::OnePass if group >= 32 => (12 * group, 1_000_003),
        Path::OnePass => (6 * group, 20_011),
        _ if group > 1 => (32 * group, 200_003),
        _ => (64, 200_003),
    };
    // Where one tile ends, where short tiles end, and where a long tile does.
    let limits = match case.path {
        Path::OnePass if group >= 32 => {
            let long_tiles = (1usize << 19).next_multiple_of(long_rows * group);
            vec![16 * group, 1 << 19, long_tiles]
        }
        Path::OnePass => vec![12 * group],
        _ => vec![],
    };
    let units = case.queue.device().compute_units() as usize;
    let short = if group > 1 {
        5 * group * (units / 3).clamp(3, 44)
    } else {
        0
    };
    let radix = short.next_multiple_of(tile);
    let alone = if group == 1 {
        vec![1 << 16, (1 << 16) + 1]
    } else {
        vec![]
    };
    affordable(
        [
            lengths(5 * group),
            vec![short, short + 1],
            lengths(tile).iter().map(|len| radix + len).collect(),
            lengths(3 * tile).iter().map(|len| radix + len).collect(),
            alone,
            limits
                .iter()
                .flat_map(|&len| [len - 1, len, len + 1])
                .collect(),
            vec![longest],
        ]
        .concat(),
    )
}

/// Enough for several tiles or chunks on any path.
fn several_tiles() -> usize {
    if is_simulator() { 1201 } else { 70_001 }
}

fn check_keys<K: Key>(case: &Case, keys: &[K], descending: bool, what: &str) {
    let (queue, label) = (
        &case.queue,
        format!("{what}, {}, descending: {descending}", case.name),
    );
    let positions = positions_by(
        keys,
        |a, b| if descending { b.order(a) } else { a.order(b) },
    );
    assert_reorders(queue, keys, &positions, &label, |keys| {
        if descending {
            keys.sort_descending(queue)
        } else {
            keys.sort(queue)
        }
        .unwrap();
    });
}

fn check_pairs<K: Key, V: Element>(case: &Case, keys: &[K], descending: bool, what: &str) {
    let (queue, label) = (
        &case.queue,
        format!("{what}, {}, descending: {descending}", case.name),
    );
    let positions = positions_by(
        keys,
        |a, b| if descending { b.order(a) } else { a.order(b) },
    );
    assert_reorders_pairs::<K, V>(queue, keys, &positions, &label, |keys, values| {
        if descending {
            keys.sort_pairs_descending(queue, values)
        } else {
            keys.sort_pairs(queue, values)
        }
    });
}

#[test]
fn keys_of_every_length_are_sorted() {
    for case in queues() {
        for len in edges(case, 38) {
            check_keys(case, &keys::<u32>(len as u64, len), false, "random");
        }
    }
}

#[test]
fn pairs_of_every_length_are_sorted_stably() {
    for case in queues() {
        for len in edges(case, 60) {
            check_pairs::<i32, u32>(case, &keys(len as u64, len), len % 2 == 0, "random");
        }
    }
}

#[test]
fn keys_with_a_pattern_are_sorted() {
    let len = several_tiles() as u32;
    let random = noise::<u32>(4, len as usize);
    type Pattern<'a> = &'a dyn Fn(u32, u32) -> u32;
    let patterns: [(&str, Pattern<'_>); 12] = [
        ("equal", &|_, _| 0xdead_beef),
        ("sorted", &|at, _| at * 999),
        ("reversed", &|at, _| (len - at) * 999),
        ("sorted but for the first", &|at, _| at.wrapping_sub(1)),
        ("sorted but for the last", &|at, _| (at + 1) % len),
        ("equal but for one", &|at, _| u32::from(at == len / 2) << 31),
        ("four values", &|_, bits| random[bits as usize % 4]),
        ("runs", &|at, _| random[at as usize / 40]),
        ("mostly small", &|_, bits| bits >> (bits % 32)),
        ("one byte varies", &|_, bits| bits & 0xff00),
        ("two bytes vary", &|_, bits| bits | 0x00ff_ff00),
        ("three bytes vary", &|_, bits| bits & 0xffff_ff00),
    ];
    for (name, pattern) in patterns
        .into_iter()
        .step_by(if is_simulator() { 3 } else { 1 })
    {
        let keys: Vec<_> = (0..len)
            .map(|at| pattern(at, random[at as usize]))
            .collect();
        for case in paths() {
            check_keys(case, &keys, false, name);
            check_pairs::<u32, u32>(case, &keys, true, name);
        }
    }
}

#[test]
fn one_key_out_of_order_is_noticed_wherever_it_is() {
    if is_simulator() {
        return skip!("these sorts would show a simulator nothing new");
    }
    let len = several_tiles();
    for case in paths() {
        let near_edges = [
            0,
            64 * case.group,
            16 * case.group,
            len / 2 / 64 * 64,
            len - 6,
        ];
        for at in near_edges
            .into_iter()
            .flat_map(|edge| edge..edge + 5)
            .filter(|at| at + 1 < len)
        {
            let mut keys: Vec<_> = (0..len as u32).collect();
            keys.swap(at, at + 1);
            check_keys(case, &keys, false, &format!("swapped at {at}"));
        }
    }
}

/// A GPU builds quickly and has a tile shape for each size, so it runs every case.
fn check_types(check: impl Fn(&Case, usize, bool), also_on_cpus: bool) {
    if also_on_cpus || (queue().device().is_gpu() && !is_simulator()) {
        for case in paths() {
            check(case, several_tiles(), false);
            check(case, several_tiles() + 1, true);
        }
    }
}

fn check_key_type<K: Key>(also_on_cpus: bool) {
    check_types(
        |case, len, descending| check_keys(case, &keys::<K>(5, len), descending, "random"),
        also_on_cpus,
    );
}

fn check_pair_type<K: Key, V: Element>(also_on_cpus: bool) {
    check_types(
        |case, len, descending| check_pairs::<K, V>(case, &keys(6, len), descending, "random"),
        also_on_cpus,
    );
}

#[test]
fn every_type_of_key_is_sorted_in_both_directions() {
    check_key_type::<u8>(true);
    check_key_type::<i8>(true);
    check_key_type::<u16>(false);
    check_key_type::<i16>(false);
    check_key_type::<i32>(true);
    check_key_type::<f32>(false);
    check_key_type::<u64>(false);
    check_key_type::<i64>(false);
    if queue().device().has_f64() {
        check_key_type::<f64>(true);
    }
}

#[test]
fn values_of_any_size_move_with_their_keys() {
    check_pair_type::<u16, u64>(true);
    check_pair_type::<i16, u64>(true);
    check_pair_type::<f32, Particle>(true);
    check_pair_type::<u64, u8>(true);
    check_pair_type::<i64, u8>(true);
    check_pair_type::<u8, u16>(false);
    check_pair_type::<f32, u32>(false);
    check_pair_type::<u64, u64>(false);
    check_pair_type::<u8, claret::vector::Float16>(false);
}

#[test]
fn short_tables_of_floats_and_structs_are_sorted() {
    for case in paths().filter(|case| case.path != Path::OnePass || case.group >= 32) {
        for len in [2, 40, 1000] {
            check_pairs::<f32, Particle>(case, &keys(7, len), len == 40, "short");
        }
    }
}

#[test]
fn keys_and_values_may_share_a_buffer() {
    let (queue, len) = (queue(), several_tiles());
    let host = keys::<u32>(8, 2 * len);
    let mut positions = positions_by(&host[..len], Key::order);
    positions.extend(positions.clone().into_iter().map(|at| at + len));
    assert_reorders(queue, &host, &positions, "halves", |both| {
        let (mut keys, mut values) = both.split_at_mut(len).unwrap();
        keys.sort_pairs(queue, &mut values).unwrap();
    });
}

#[test]
fn a_recorded_sort_is_right_for_new_keys_at_each_replay() {
    for case in paths() {
        let (queue, len) = (&case.queue, several_tiles());
        let mut on_device = queue.zeroed::<u32>(len).unwrap();
        // SAFETY: a sort is sound for any contents, and the buffer is the test's own.
        let sort =
            unsafe { claret::CommandBuffer::record(queue, |queue| on_device.sort(queue)) }.unwrap();
        for varying in [0xff, u32::MAX, 0xff_ff00] {
            let mut host: Vec<_> = noise::<u32>(varying.into(), len)
                .iter()
                .map(|key| key & varying)
                .collect();
            queue.write(&mut on_device, &host).unwrap();
            sort.replay(queue).unwrap();
            host.sort_unstable();
            assert_same(&queue.download(&on_device).unwrap(), &host, &case.name);
        }
    }
}

/// The device chooses between buckets and a pass for each byte, so it does so at each replay.
#[test]
fn a_recorded_sort_is_right_whether_or_not_its_keys_suit_buckets() {
    // Without warps, buckets start at this length.
    let len = 1 << 19;
    for case in paths().filter(|case| case.path == Path::OnePass && !is_simulator()) {
        let queue = &case.queue;
        let mut on_device = queue.zeroed::<f32>(len).unwrap();
        let sort = |queue: &claret::Queue| on_device.sort_descending(queue);
        // SAFETY: a sort is sound for any contents, and the buffer is the test's own.
        let sort = unsafe { claret::CommandBuffer::record(queue, sort) }.unwrap();
        type Pattern = fn(usize, u32) -> u32;
        let patterns: [(&str, Pattern); 3] = [
            ("even", |_, bits| bits),
            ("skewed", |_, bits| bits >> (bits % 32)),
            // Too few for the counts to show, and more than a tile.
            ("one long bucket", |at, bits| match at % 5000 {
                0 => bits | 0xffff_0000,
                _ => bits,
            }),
        ];
        for (name, pattern) in patterns {
            let bits = noise(9, len).into_iter().enumerate();
            let mut host = Vec::from_iter(bits.map(|(at, bits)| f32::from_bits(pattern(at, bits))));
            queue.write(&mut on_device, &host).unwrap();
            sort.replay(queue).unwrap();
            host.sort_unstable_by(|a, b| b.total_cmp(a));
            super::assert_same_bits(&queue.download(&on_device).unwrap(), &host, name);
        }
    }
}

#[test]
fn unequal_lengths_are_refused_and_nothing_moves() {
    let queue = queue();
    let (mut keys, mut values) = (
        queue.upload(&[3u32, 1, 2]).unwrap(),
        queue.upload(&[7u8, 8]).unwrap(),
    );
    let error = keys.sort_pairs(queue, &mut values).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
    assert!(
        error
            .to_string()
            .contains("3 elements in the keys, 2 in the values"),
        "{error}"
    );
    assert_eq!(queue.download(&keys).unwrap(), [3, 1, 2]);
    assert_eq!(queue.download(&values).unwrap(), [7, 8]);
}

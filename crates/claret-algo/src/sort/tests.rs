//! What no short input can reach from outside.

use claret::{Access, Queue};
use skips::{Need, lacks};

use super::radix::Testing;
use super::{Method, Order, Table};
use crate::checks::SortLength;
use crate::{Path, Scalar, Settings, configure};

/// Elements after the slice, which a sort must leave alone.
const MARGIN: usize = 3;

fn queue_on(path: Path) -> Option<Queue> {
    if path == Path::OnePass && lacks(Need::WaitingGroups) {
        return None;
    }
    let queue = Queue::best().unwrap();
    configure(&queue, Settings::new().path(path)).unwrap();
    Some(queue)
}

/// Which kernels sort, whatever the table's own length is.
#[derive(Clone, Copy)]
struct Kernels {
    /// They are those for the longest tables of such a length.
    length: fn(SortLength) -> bool,
    misranks: bool,
}

const WIDE: Kernels = Kernels {
    length: |length| length == SortLength::Wide,
    misranks: false,
};
const LONG: Kernels = Kernels {
    length: |length| length == SortLength::Long,
    misranks: true,
};
const ONE_TILE: Kernels = Kernels {
    length: |length| length == SortLength::OneTile,
    misranks: true,
};
const IN_BUCKETS: Kernels = Kernels {
    length: |length| matches!(length, SortLength::Buckets(_)),
    misranks: true,
};

/// Sorts `host` as bare keys and then as pairs.
fn check<K: Scalar + Ord>(queue: &Queue, host: &[K], order: Order, kernels: Kernels) {
    check_table(queue, host, order, kernels, false);
    check_table(queue, host, order, kernels, true);
}

fn check_table<K: Scalar + Ord>(
    queue: &Queue,
    host: &[K],
    order: Order,
    kernels: Kernels,
    has_values: bool,
) {
    let len = host.len();
    let mut rows: Vec<_> = host.iter().copied().zip(0u32..).collect();
    rows.extend_from_slice(&[(host[0], 0); MARGIN]);
    let (all_keys, all_values): (Vec<_>, Vec<_>) = rows.iter().copied().unzip();
    let (keys, values) = (
        queue.upload(&all_keys).unwrap(),
        queue.upload(&all_values).unwrap(),
    );
    let (key_part, value_part) = (keys.slice(..len).unwrap(), values.slice(..len).unwrap());
    let table = match has_values {
        true => Table::of_pairs(&key_part, &value_part, Access::Write).unwrap(),
        false => Table::of_keys(&key_part, Access::Write),
    };
    let tuning = crate::tuning::of(queue).unwrap();
    let (mut method, _) =
        Method::longest(queue.device(), tuning, table.rows(), kernels.length).unwrap();
    method.testing = Testing {
        misranks: kernels.misranks,
        always_in_buckets: true,
    };
    method.run(queue, tuning, table, order).unwrap();

    rows[..len].sort_by(|(a, _), (b, _)| match order {
        Order::Ascending => a.cmp(b),
        Order::Descending => b.cmp(a),
    });
    let (sorted_keys, sorted_values): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    let case = format!(
        "{len} of {}, with values: {has_values}",
        std::any::type_name::<K>()
    );
    assert!(
        queue.download(&keys).unwrap() == sorted_keys,
        "keys, {case}"
    );
    if has_values {
        assert!(
            queue.download(&values).unwrap() == sorted_values,
            "values, {case}"
        );
    }
}

#[test]
fn positions_of_64_bits_sort_alike() {
    let mut rng = fastrand::Rng::with_seed(1);
    let keys: Vec<_> = (0..100_003).map(|_| rng.u32(..) & 0xff0f_1fff).collect();
    for queue in [Path::OnePass, Path::Portable, Path::Cpu]
        .map(queue_on)
        .iter()
        .flatten()
    {
        check(queue, &keys, Order::Ascending, WIDE);
    }
}

/// Seeded keys whose bytes are often all zeros or all ones, like the padding of a short tile.
fn check_misranked<K: Scalar + Ord>(queue: &Queue, key_of: fn(u64) -> K) {
    let mut rng = fastrand::Rng::with_seed(2);
    for round in 0..24 {
        let (len, odds) = (
            rng.usize(2..60_000 >> (round % 4 * 3)),
            2 << (round % 3 * 2),
        );
        let mut byte = |_| *[0, 0xff].get(rng.usize(..odds)).unwrap_or(&rng.u8(..));
        let keys: Vec<_> = (0..len)
            .map(|_| key_of(u64::from_le_bytes(std::array::from_fn(&mut byte))))
            .collect();
        let order = [Order::Ascending, Order::Descending][round % 2];
        check(queue, &keys, order, LONG);
    }
}

#[test]
fn no_key_is_lost_or_misplaced_when_tiles_are_ranked_out_of_order() {
    let Some(queue) = queue_on(Path::OnePass) else {
        return;
    };
    check_misranked(&queue, |bits| bits as u32);
    check_misranked(&queue, |bits| bits as i16);

    // The last key ends as the padding does, so the tile's check cannot tell the two apart.
    let mut keys: Vec<_> = (0..100_003u32)
        .map(|at| at.wrapping_mul(0x9e37_79b1) >> 1)
        .collect();
    keys[100_002] = 0x1234_56ff;
    check(&queue, &keys, Order::Ascending, LONG);
}

/// Keys from `seed` that differ in the bits of `mask`. Their low bytes are often like the
/// padding's.
fn masked(seed: u64, len: usize, mask: u64) -> impl Iterator<Item = u64> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..len).map(move |_| (rng.u64(..) | [0, 0, 0xff, 0xffff][rng.usize(..4)]) & mask)
}

#[test]
fn buckets_of_any_length_are_sorted_though_tiles_are_ranked_out_of_order() {
    let Some(queue) = queue_on(Path::OnePass) else {
        return;
    };
    // A CPU takes seconds to build each of these programs, so it runs one for each type of key.
    let kinds = |on_cpus| match queue.device().is_gpu() {
        true => vec![false, true],
        false => vec![on_cpus],
    };
    // A quarter of this is longer than any bucket's tile.
    let len = 1501 * crate::tuning::of(&queue).unwrap().lanes;
    // From 65,536 buckets down to four.
    for (seed, top) in (0..).zip([0xffff, 0x3f1f, 0x0707, 0x0301, 0x8001]) {
        let order = [Order::Ascending, Order::Descending][seed as usize % 2];
        let keys = Vec::from_iter(masked(seed, len, top << 16 | 0xffff).map(|key| key as i32));
        for has_values in kinds(true) {
            check_table(&queue, &keys, order, IN_BUCKETS, has_values);
        }
    }
    // Some bytes do not vary. An odd number of passes leaves a long bucket in the spare copy.
    for mask in [
        0x0001_0001_ff00_ffff,
        0x0000_00ff_ffff_00ff,
        u64::MAX,
        0xff_ffff,
    ] {
        let keys = Vec::from_iter(masked(mask, len, mask));
        for has_values in kinds(false) {
            check_table(&queue, &keys, Order::Descending, IN_BUCKETS, has_values);
        }
    }
}

#[test]
fn one_tile_is_sorted_though_it_is_ranked_out_of_order() {
    let Some(queue) = queue_on(Path::OnePass) else {
        return;
    };
    let (tuning, rows) = (
        crate::tuning::of(&queue).unwrap(),
        Table::of_shape(crate::scalar::Type::I32, 4, 0).rows(),
    );
    let (_, longest) = Method::longest(queue.device(), tuning, rows, ONE_TILE.length).unwrap();
    for len in (2..=longest).rev().step_by(longest / 40) {
        let mask = [u64::MAX, 0x8001_00ff, 0x0301][len % 3];
        let keys = Vec::from_iter(masked(len as u64, len, mask).map(|key| key as i32));
        check(
            &queue,
            &keys,
            [Order::Ascending, Order::Descending][len % 2],
            ONE_TILE,
        );
    }
}

//! Sorts too long to check on the host, which only a GPU gets through in good time.

use claret::{ErrorKind, Queue, Slice};
use claret_algo::prelude::*;
use claret_algo::{Integer, Path};
use skips::skip;

use crate::support::{is_simulator, paths, queue};

fn scramble(at: Expr<u64>) -> Expr<u64> {
    let mixed = at * constant(0x9e37_79b9_7f4a_7c15);
    (mixed ^ (mixed >> 29)) * constant(0xbf58_476d_1ce4_e5b9)
}

fn key_at(at: Expr<u64>) -> Expr<u16> {
    (scramble(at) >> 48).cast()
}

/// Whether each key came from its position, and both rise. Only a stable sort gives that.
fn is_stable_sort<K: Integer, I: Integer>(
    queue: &Queue,
    keys: &Slice<K>,
    positions: &Slice<I>,
    key_at: impl Fn(Expr<u64>) -> Expr<K>,
) -> bool {
    let len = keys.len();
    let (later_keys, later_positions) = (keys.slice(1..).unwrap(), positions.slice(1..).unwrap());
    let neighbours = keys
        .iter()
        .zip(positions)
        .take(len - 1)
        .zip(later_keys.iter().zip(&later_positions));
    let rise = neighbours.all(queue, |((a, a_at), (b, b_at))| {
        a.lt(b) | (a.eq(b) & a_at.lt(b_at))
    });
    let belong = keys.iter().zip(positions).all(queue, |(key, at)| {
        at.cast::<u64>().lt(len as u64) & key.eq(key_at(at.cast()))
    });
    rise.unwrap() && belong.unwrap()
}

fn gpu_queues(bytes: u64) -> impl Iterator<Item = &'static Queue> {
    let device = queue().device();
    let can = device.is_gpu() && !is_simulator() && device.max_alloc_size() >= bytes;
    if !can {
        skip!("no GPU with buffers that are large enough");
    }
    paths()
        .filter(move |case| can && case.path != Path::Cpu)
        .map(|case| &case.queue)
}

#[test]
fn many_long_sorts_are_all_stable() {
    for queue in gpu_queues(1 << 29) {
        for len in (0..40u64).map(|turn| 50_000_017 + 1001 * turn) {
            let (mut keys, mut positions) = range(0..len)
                .map(|at| (key_at(at), at))
                .collect(queue)
                .unwrap();
            keys.sort_pairs(queue, &mut positions).unwrap();
            assert!(is_stable_sort(queue, &keys, &positions, key_at), "{len}");
        }
    }
}

/// Sorts pairs, and expects the same of bare keys. The buckets are even if `same` is 0 and `mask`
/// keeps the high bytes. The bits of `same` are copied from the byte below.
fn check_in_buckets<K: Integer>(queue: &Queue, len: u64, mask: u64, same: u64) {
    let key_at = |at| {
        let bits = scramble(scramble(at)) >> (64 - 8 * size_of::<K>() as u32);
        (((bits & !same) | ((bits << 8) & same)) & mask).cast::<K>()
    };
    let row = |at| (key_at(at), at.cast::<u32>());
    let (mut keys, mut positions) = range(0..len).map(row).collect(queue).unwrap();
    let mut bare = keys.iter().collect(queue).unwrap();
    keys.sort_pairs(queue, &mut positions).unwrap();
    bare.sort(queue).unwrap();
    let case = format!(
        "{len} of {}, {mask:x}, {same:x}",
        std::any::type_name::<K>()
    );
    assert!(is_stable_sort(queue, &keys, &positions, key_at), "{case}");
    let pairs = bare.iter().zip(&keys);
    assert!(pairs.all(queue, |(a, b)| a.eq(b)).unwrap(), "{case}");
}

#[test]
fn long_sorts_are_right_whether_or_not_their_buckets_are_short() {
    for queue in gpu_queues(1 << 32) {
        for len in [20_000_003, 64_000_003, 140_000_003, 270_000_003] {
            for (mask, same) in [(u64::MAX, 0), (0xffff_0303, 0), (u64::MAX, 0xff00_0000)] {
                check_in_buckets::<i32>(queue, len, mask, same);
                check_in_buckets::<u64>(queue, len, mask, same);
            }
        }
        check_in_buckets::<i32>(queue, 540_000_003, u64::MAX, 0);
    }
}

#[test]
fn sorts_past_30_and_32_bits_are_right() {
    const LONGEST: u64 = (1 << 32) + 100_003;
    let checksum = |queue, keys: &Slice<u32>, values: &Slice<u8>| {
        let rows = keys
            .iter()
            .zip(values)
            .map(|(key, value)| (key.cast::<u64>() << 8) | value.cast::<u64>());
        rows.map(scramble).wrapping_sum(queue).unwrap()
    };
    for queue in gpu_queues(4 * LONGEST) {
        for len in [(1 << 30) - (1 << 15) - 1, 1 << 30, LONGEST] {
            let row = |at| ((scramble(at) >> 32).cast::<u32>(), at.cast::<u8>());
            let (mut keys, mut values) = range(0..len).map(row).collect(queue).unwrap();
            let before = checksum(queue, &keys, &values);
            keys.sort_pairs_descending(queue, &mut values).unwrap();
            assert_eq!(checksum(queue, &keys, &values), before, "{len}");
            let later = keys.slice(1..).unwrap();
            assert!(
                keys.iter()
                    .take(later.len())
                    .zip(&later)
                    .all(queue, |(a, b)| a.ge(b))
                    .unwrap(),
                "{len}"
            );
            drop(later);

            let sum = |keys: &Slice<u32>| {
                keys.iter()
                    .map(|key| scramble(key.cast()))
                    .wrapping_sum(queue)
                    .unwrap()
            };
            let before = sum(&keys);
            keys.sort(queue).unwrap();
            assert!(keys.is_sorted(queue).unwrap(), "{len}");
            assert_eq!(sum(&keys), before, "{len}");
            if len == LONGEST {
                let error = keys.argsort::<u32>(queue).unwrap_err();
                assert_eq!(error.kind(), ErrorKind::InvalidInput);
                assert!(error.to_string().contains("ask for u64"), "{error}");
                let ends = keys
                    .upper_bounds::<u64>(queue, &queue.upload(&[u32::MAX]).unwrap())
                    .unwrap();
                assert_eq!(queue.download(&ends).unwrap(), [len]);
                values.sort_by(queue, |a, b| a.lt(b)).unwrap();
                assert!(values.is_sorted(queue).unwrap());
                let total = (0..256)
                    .map(|value| value * (len - value).div_ceil(256))
                    .sum::<u64>();
                assert_eq!(
                    values.iter().map(Expr::cast::<u64>).sum(queue).unwrap(),
                    total
                );
            }
        }
    }
}

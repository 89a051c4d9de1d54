//! What no short input can reach from outside.

use claret::{Access, Queue};
use skips::{Need, lacks};

use super::Sort;
use crate::sort::{Order, Table};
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

/// Sorts `host` as bare keys and then as pairs, with the sort as `adjust` leaves it.
fn check<K: Scalar + Ord>(queue: &Queue, host: &[K], order: Order, adjust: fn(&mut Sort<'_>)) {
    let len = host.len();
    let mut rows: Vec<_> = host.iter().copied().zip(0u32..).collect();
    rows.extend_from_slice(&[(host[0], 0); MARGIN]);
    let (all_keys, all_values): (Vec<_>, Vec<_>) = rows.iter().copied().unzip();
    let [bare, keys] = [(); 2].map(|()| queue.upload(&all_keys).unwrap());
    let values = queue.upload(&all_values).unwrap();
    let (bare_part, key_part) = (bare.slice(..len).unwrap(), keys.slice(..len).unwrap());
    let value_part = values.slice(..len).unwrap();
    for table in [
        Table::of_keys(&bare_part, Access::Write),
        Table::of_pairs(&key_part, &value_part, Access::Write).unwrap(),
    ] {
        let mut sort = Sort::new(queue, crate::tuning::of(queue).unwrap(), table, order);
        adjust(&mut sort);
        sort.run().unwrap();
    }
    rows[..len].sort_by(|(a, _), (b, _)| match order {
        Order::Ascending => a.cmp(b),
        Order::Descending => b.cmp(a),
    });
    let (sorted_keys, sorted_values): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    let case = format!("{len} of {}", std::any::type_name::<K>());
    assert!(
        queue.download(&bare).unwrap() == sorted_keys,
        "bare keys, {case}"
    );
    assert!(
        queue.download(&keys).unwrap() == sorted_keys,
        "keys, {case}"
    );
    assert!(
        queue.download(&values).unwrap() == sorted_values,
        "values, {case}"
    );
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
        check(queue, &keys, Order::Ascending, |sort| sort.wide = true);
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
        check(queue, &keys, order, |sort| sort.misranks = true);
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
    check(&queue, &keys, Order::Ascending, |sort| sort.misranks = true);
}

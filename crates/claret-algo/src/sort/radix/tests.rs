//! What no short input can reach from outside.

use claret::{Access, Queue};
use skips::{Need, supported};

use super::Sort;
use crate::sort::{Order, Table};
use crate::{Path, Settings, configure};

/// Sorts bare keys and then pairs on `path`, with the sort as `adjust` leaves it.
fn check(path: Path, adjust: fn(&mut Sort<'_>)) {
    let queue = Queue::best().unwrap();
    if supported(
        Need::WaitingGroups,
        configure(&queue, Settings::new().path(path)),
    )
    .is_none()
    {
        return;
    }
    let len = if queue.device().name().contains("Oclgrind") {
        4001
    } else {
        100_003
    };
    let mut rng = fastrand::Rng::with_seed(1);
    let mut rows: Vec<_> = (0..len)
        .map(|at: u32| (rng.u32(..) & 0xff0f_1fff, at))
        .collect();
    let (host_keys, host_values): (Vec<_>, Vec<_>) = rows.iter().copied().unzip();
    let [bare, keys, values] =
        [&host_keys, &host_keys, &host_values].map(|host| queue.upload(host).unwrap());
    for table in [
        Table::of_keys(&bare, Access::Write),
        Table::of_pairs(&keys, &values, Access::Write).unwrap(),
    ] {
        let mut sort = Sort::new(
            &queue,
            crate::tuning::of(&queue).unwrap(),
            table,
            Order::Ascending,
        );
        adjust(&mut sort);
        sort.run().unwrap();
    }
    rows.sort_unstable();
    let (sorted_keys, sorted_values): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    assert!(
        queue.download(&bare).unwrap() == sorted_keys,
        "bare keys on {path:?}"
    );
    assert!(
        queue.download(&keys).unwrap() == sorted_keys,
        "keys on {path:?}"
    );
    assert!(
        queue.download(&values).unwrap() == sorted_values,
        "values on {path:?}"
    );
}

#[test]
fn positions_of_64_bits_sort_alike() {
    for path in [Path::OnePass, Path::Portable, Path::Cpu] {
        check(path, |sort| sort.wide = true);
    }
}

#[test]
fn a_tile_ranked_out_of_order_is_ranked_again() {
    check(Path::OnePass, |sort| sort.misranks = true);
}

//! `#[device]` functions as the steps, operations and comparisons of chains.

#![forbid(unsafe_code)]

use claret::{ErrorKind, Queue, Result};
use claret_algo::prelude::*;
use claret_kernel::device;

use crate::support::{assert_same, main_paths, queue, running, values};

#[device]
fn gcd(mut a: u32, mut b: u32) -> u32 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

#[device]
fn escape_time(c: f32, limit: usize) -> (usize, bool) {
    let mut x = 0.0;
    for step in 0..limit {
        if x * x > 4.0 {
            return (step, true);
        }
        x = x * x + c;
    }
    (limit, false)
}

const SHARE_LINE: u32 = line!() + 3;
#[device]
fn share(parts: u32) -> u32 {
    1_000_000 / parts
}

#[device]
fn prime(index: u8) -> u32 {
    [2, 3, 5, 7][index as usize]
}

/// It panics on 0, which the tests never sort.
#[device]
fn has_smaller_share(a: u32, b: u32) -> bool {
    share(a) < share(b)
}

/// The later of two numbers that must be rising, where 0 is none.
#[device]
fn rise(earlier: u32, later: u32) -> u32 {
    assert!(
        later == 0 || earlier < later,
        "{} follows {}",
        later,
        earlier
    );
    earlier.max(later)
}

#[device]
fn depth(n: u32) -> u32 {
    if n == 0 { 0 } else { 1 + depth(n / 2) }
}

#[track_caller]
fn assert_panics<T: std::fmt::Debug>(result: Result<T>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|it| message.contains(it)), "{message}");
}

/// A failure reaches all that is behind it, so each such test has a queue of its own.
fn own_queue() -> Queue {
    Queue::new(queue().context()).unwrap()
}

#[test]
fn a_loop_runs_as_on_the_host() {
    let host = Vec::from_iter((0..1001).map(|at| at as f32 / 400.0 - 2.1));
    let c = queue().upload(&host).unwrap();
    for limit in [1000, 3] {
        let times = c.iter().map(|c| escape_time::on_device(c, limit));
        let (steps, escaped) = times.collect(queue()).unwrap();
        let on_host = |&c| escape_time(c, limit as usize);
        let expected: (Vec<_>, Vec<_>) = host
            .iter()
            .map(on_host)
            .map(|(a, b)| (a as u64, b as u8))
            .unzip();
        assert_same(&queue().download(&steps).unwrap(), &expected.0, "steps");
        assert_same(&queue().download(&escaped).unwrap(), &expected.1, "escaped");
    }
}

#[test]
fn functions_are_operations_and_comparisons() {
    let mut host: Vec<_> = values::<u16>(3, 20_011)
        .into_iter()
        .map(|it| u32::from(it) + 1)
        .collect();
    for (at, value) in host.iter_mut().enumerate() {
        *value <<= 8 - at / 3000;
    }
    let mut sorted = host.clone();
    sorted.sort_by_key(|&it| share(it));
    for case in main_paths() {
        let (queue, name) = (&case.queue, &case.name);
        let mut x = queue.upload(&host).unwrap();
        let divisors = x.iter().scan(queue, op::custom(0, gcd::on_device)).unwrap();
        let expected = running(host.iter().copied(), gcd);
        assert_same(&queue.download(&divisors).unwrap(), &expected, name);

        // The operation never sees values out of their order.
        let last = range(1u32..40_000).reduce(queue, op::custom(0, rise::on_device));
        assert_eq!(last.unwrap(), 39_999, "{name}");

        x.sort_by(queue, has_smaller_share::on_device).unwrap();
        assert_same(&queue.download(&x).unwrap(), &sorted, name);
    }
}

#[test]
fn a_function_does_not_run_on_what_was_dropped_or_not_chosen() {
    let queue = own_queue();
    let x = queue.upload(&[0u32, 4, 0, 1000]).unwrap();
    let kept = x
        .iter()
        .filter(|x| x.ne(0))
        .filter(|x| share::on_device(x).gt(0));
    let shares = kept.map(share::on_device).collect(&queue).unwrap();
    assert_eq!(queue.download(&shares).unwrap(), [250_000, 1000]);

    let or_one = |x: Expr<u32>| x.eq(0).select_with(|| constant(1), || share::on_device(x));
    assert_eq!(x.iter().map(or_one).sum(&queue).unwrap(), 251_002);

    let keys = queue.upload(&[1u8, 1, 2, 2]).unwrap();
    let runs = queue.upload(&[5u32, 6, 1, 2]).unwrap();
    let lasts = runs
        .iter()
        .reduce_by_key(&queue, &keys, op::custom(0, rise::on_device));
    assert_eq!(queue.download(&lasts.unwrap()).unwrap(), [(1, 6), (2, 2)]);
}

#[test]
fn a_panic_is_an_error_with_its_line_and_poisons_the_output() {
    let queue = own_queue();
    let place = format!("device_functions.rs:{SHARE_LINE}");
    let shares = |first: u32| range(first..4).map(share::on_device).collect(&queue);
    let poisoned = shares(0).unwrap();
    assert_panics(
        queue.download(&poisoned),
        &["`share`", &place, "divide 1000000 by zero"],
    );
    assert_eq!(
        queue.download(&poisoned).unwrap_err().kind(),
        ErrorKind::Poisoned
    );
    let _ = queue.finish();
    assert_eq!(
        queue.download(&shares(2).unwrap()).unwrap(),
        [500_000, 333_333]
    );

    // A gather waits for its own check, and so learns of the panic too.
    let table = queue.upload(&[1u8, 9]).unwrap();
    let primes = |end| {
        range(0u32..end)
            .gather(&table)
            .map(prime::on_device)
            .collect(&queue)
    };
    assert_panics(primes(2), &["`prime`", "is 4", "is 9"]);
    assert_eq!(queue.download(&primes(1).unwrap()).unwrap(), [3]);

    let falling = queue.upload(&[8u32, 7]).unwrap();
    let last = falling
        .iter()
        .reduce(&queue, op::custom(0, rise::on_device));
    assert_panics(last, &["7 follows 8"]);
}

#[test]
fn a_function_that_no_device_can_run_is_refused() {
    let depths = range(0u32..4).map(depth::on_device).collect(queue());
    assert_panics(depths, &["recursion", "device_functions.rs"]);
}

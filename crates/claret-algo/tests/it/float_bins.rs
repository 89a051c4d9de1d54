//! A float is counted in the bin that exact arithmetic gives.

use claret::Queue;
use claret_algo::Float;
use claret_algo::prelude::*;
use fake_driver::{Config, run};
use skips::{Need, lacks};

use crate::support::{assert_same, is_simulator, paths, queue};

/// The reference counts in units of 2^-80, and leaves out any value that is not a whole number of them.
const UNITS: f64 = (1u128 << 80) as f64;

fn counts<T: Float>(queue: &Queue, host: &[T], start: T, end: T, bins: usize) -> Vec<u64> {
    let counts = queue
        .upload(host)
        .unwrap()
        .iter()
        .histogram(queue, start..=end, bins);
    queue.download(&counts.unwrap()).unwrap()
}

/// Counts the floats on both sides of some edges, and some between them.
fn check<T: Float + Into<f64>>(queue: &Queue, start: f64, end: f64, bins: usize) {
    let (start, end) = (T::nearest(start), T::nearest(end));
    let mut rng = fastrand::Rng::with_seed(bins as u64);
    let (mut host, last_bit) = (vec![start, end], 2f64.powi(-(T::MANTISSA_DIGITS as i32)));
    for _ in 0..bins.clamp(10, 300) {
        let at = |bin: f64| start.into() + (end.into() - start.into()) * bin / bins as f64;
        let edge = at(rng.usize(..=bins) as f64);
        host.extend((-4..=4).map(|step| T::nearest(edge * (1.0 + f64::from(step) * last_bit))));
        host.push(T::nearest(at(rng.f64() * bins as f64)));
    }
    host.retain(|&x| (x.into() * UNITS).fract() == 0.0);

    let distance = |x: T| (x.into() * UNITS) as i128 - (start.into() * UNITS) as i128;
    let mut expected = vec![0; bins];
    for &x in host.iter().filter(|x| (start..=end).contains(x)) {
        expected[((distance(x) * bins as i128 / distance(end)) as usize).min(bins - 1)] += 1;
    }
    let label = format!("{bins} bins from {start:?} to {end:?}");
    assert_same(&counts(queue, &host, start, end, bins), &expected, &label);
}

fn check_ranges<T: Float + Into<f64>>(queue: &Queue) {
    let mut rng = fastrand::Rng::with_seed(1);
    let round = [
        (0.0, 1.0),
        (-3.0, 4.5),
        (0.0, 255.0),
        (-1e6, -999_000.0),
        (0.0, 44_100.0),
    ];
    let odd = [(0.1, 0.9), (-1e-7, 1e5), (1000.1, 1000.2), (-0.3, 0.3)];
    let random = [(); 6].map(|()| (-rng.f64() * 10.0, rng.f64() * 1000.0));
    for (start, end) in [&round[..], &odd, &random].concat() {
        for bins in [1, 10, 255, if is_simulator() { 7 } else { 44_100 }] {
            check::<T>(queue, start, end, bins);
        }
    }
    if !is_simulator() {
        // Here an estimate in `f32` can be several bins out.
        check::<T>(queue, -0.3, 0.7, 5_000_011);
    }
}

#[test]
fn floats_next_to_an_edge_fall_on_their_own_side() {
    for case in paths() {
        check_ranges::<f32>(&case.queue);
    }
}

#[test]
fn doubles_next_to_an_edge_fall_on_their_own_side() {
    if !lacks(Need::Doubles) {
        check_ranges::<f64>(queue());
    }
}

#[test]
fn a_device_without_f64_is_as_exact() {
    run(Config::new().no_doubles(), |_| {
        let queue = Queue::best().unwrap();
        check::<f32>(&queue, 0.0, 1.0, 10);
        check::<f32>(&queue, 0.1, 0.9, 10);
    });
}

#[test]
fn whole_numbers_each_get_their_own_bin() {
    for bins in [5001, 44_100] {
        let host: Vec<_> = (0..bins).map(|x| x as f32).collect();
        let counts = counts(queue(), &host, 0.0, bins as f32, bins);
        assert_same(&counts, &vec![1; bins], "bins of width 1");
    }
}

#[test]
fn ranges_of_any_size_are_divided_exactly() {
    let (max, tiny) = (f32::MAX, f32::MIN_POSITIVE);
    let host = [-max, (-max / 2.0).next_down(), -max / 2.0, -tiny, 0.0, max];
    assert_eq!(counts(queue(), &host, -max, max, 4), [2, 2, 1, 1]);
    let host = [tiny, (2.0 * tiny).next_down(), 2.0 * tiny];
    assert_eq!(counts(queue(), &host, tiny, 3.0 * tiny, 2), [2, 1]);
    // The start moves the middle edge, although adding it to 1 changes nothing.
    assert_eq!(counts(queue(), &[0.5], tiny, 1.0, 2), [1, 0]);
    assert_eq!(counts(queue(), &[0.5], -tiny, 1.0, 2), [0, 1]);
}

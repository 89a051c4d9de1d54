//! Float sums and scans against exact arithmetic, at the bounds in the manual.

use claret::{Buffer, Queue};
use claret_algo::chain::Exact;
use claret_algo::prelude::*;
use claret_algo::{Float, Path};
use skips::{Need, lacks};

use crate::support::{is_simulator, paths, queue, queues};

const PERIOD: usize = 256;
/// The reference counts in units of 2^-84, of which every term is a whole number.
const UNITS: f64 = (1u128 << 84) as f64;

/// A sequence of any length in little memory: one first term, and then a pattern that repeats.
struct Terms<T: Float> {
    name: &'static str,
    /// The pattern, and then the term that replaces the very first.
    host: Vec<T>,
    table: Buffer<T>,
}

impl<T: Float + Into<f64>> Terms<T> {
    fn all(queue: &Queue) -> Vec<Self> {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut terms = |name, first: f64, term: &dyn Fn(f64) -> f64| {
            let pattern = (0..PERIOD).map(|_| term(rng.f64()));
            let host: Vec<T> = pattern.chain([first]).map(T::nearest).collect();
            let table = queue.upload(&host).unwrap();
            Self { name, host, table }
        };
        // Each of these is lost when it is added to 256 on its own.
        let lost = 255.0 / 2f64.powi(T::MANTISSA_DIGITS as i32);
        vec![
            terms("ones", 1.0, &|_| 1.0),
            terms("tenths", 0.1, &|_| 0.1),
            terms("from 287 to 288", 287.0, &|x| 287.0 + x),
            terms("negative, of many sizes", -1.0, &|x| {
                -(20.0 * x - 15.0).exp()
            }),
            terms("tiny after large", 256.0, &|_| lost),
            terms("cancelling", 0.3, &|x| 200.0 * x - 100.0),
        ]
    }

    fn chain(&self, len: usize) -> impl Chain<Item = T, Length = Exact> {
        let place = |at: Expr<u32>| at.eq(0).select(PERIOD as u32, at & (PERIOD as u32 - 1));
        range(0..len as u32)
            .map(place)
            .gather_or(&self.table, T::ZERO)
    }

    /// Fails unless `got` is the sum of the first `len` terms, within `bound` for an `f32`.
    #[track_caller]
    fn check(&self, got: T, len: usize, bound: f64, label: &str) {
        let units = |term: T| (term.into() * UNITS) as i128;
        let sum = |size: fn(i128) -> i128| {
            let sum_of = |terms: &[T]| terms.iter().map(|&term| size(units(term))).sum::<i128>();
            let repeats = (len / PERIOD) as i128 * sum_of(&self.host[..PERIOD]);
            repeats + sum_of(&self.host[..len % PERIOD]) - sum_of(&self.host[..1])
                + sum_of(&self.host[PERIOD..])
        };
        let error = (units(got) - sum(|term| term)).abs() as f64 / sum(i128::abs) as f64;
        let bound = bound * 2f64.powi(24 - T::MANTISSA_DIGITS as i32);
        assert!(
            error < bound,
            "{label}, {len} terms, {}: {got:?} is off by {error:e}",
            self.name
        );
    }
}

fn check_sums<T: Float + Into<f64>>(queue: &Queue, len: usize, name: &str) {
    let offsets = queue.upload(&[0, len as u32 / 3, len as u32]).unwrap();
    for terms in Terms::<T>::all(queue) {
        let sums = || {
            let in_order = op::custom(T::ZERO, |a, b| a + b);
            let pairs = terms.chain(len).map(|x| (x, x));
            let pair = pairs.reduce(queue, (op::Sum, in_order)).unwrap();
            let ones = range(0..len as u32).map(|_| constant(T::ONE));
            let keys = range(0..len as u32).map(|at| at.ge(len as u32 - 5));
            let by_key = terms.chain(len).sum_by_key(queue, keys).unwrap();
            let by_segment = terms.chain(len).sum_by_segment(queue, &offsets).unwrap();
            [
                ("sum", len, terms.chain(len).sum(queue).unwrap()),
                ("dot", len, terms.chain(len).dot(queue, ones).unwrap()),
                ("in a tuple", len, pair.0),
                ("in order", len, pair.1),
                ("by key", len - 5, queue.download(&by_key).unwrap()[0].1),
                (
                    "by segment",
                    len / 3,
                    queue.download(&by_segment).unwrap()[0],
                ),
            ]
        };
        let found = sums();
        for (kind, len, got) in found {
            terms.check(got, len, 1e-5, &format!("{name}, {kind}"));
        }
        if terms.name == "cancelling" {
            assert_eq!(found, sums(), "{name}");
        }
    }
}

fn check_scans<T: Float + Into<f64>>(queue: &Queue, len: usize, name: &str) {
    let mut rng = fastrand::Rng::with_seed(2);
    let places = (0..300).map(|turn| rng.u32(..(len as u32 >> (turn % 12)).max(1)));
    let places: Vec<u32> = places.chain([len as u32 - 1]).collect();
    let on_device = queue.upload(&places).unwrap();
    for terms in Terms::<T>::all(queue) {
        let sample = |sums: claret::Result<Buffer<T>>| {
            let sample = on_device.iter().gather(&sums.unwrap()).collect(queue);
            queue.download(&sample.unwrap()).unwrap()
        };
        let scans = || {
            let keys = range(0..len as u32).map(|at| at.ge(len as u32));
            [
                ("scan", sample(terms.chain(len).scan(queue, op::Sum))),
                (
                    "by key",
                    sample(terms.chain(len).scan_by_key(queue, keys, op::Sum)),
                ),
            ]
        };
        let found = scans();
        for (kind, sums) in &found {
            for (&got, &at) in sums.iter().zip(&places) {
                terms.check(got, at as usize + 1, 1e-4, &format!("{name}, {kind}"));
            }
        }
        if terms.name == "cancelling" {
            assert!(found == scans(), "{name}");
        }
    }
}

/// Long enough that adding one part after another would fail. A CPU is slow on the other paths.
fn quick_length(queue: &Queue) -> usize {
    match Path::of(queue).unwrap() {
        _ if is_simulator() => 1_003,
        Path::Cpu => 2_000_003,
        _ if queue.device().is_gpu() => 20_000_003,
        _ => 300_007,
    }
}

#[test]
fn every_kind_of_sum_is_accurate_and_repeats() {
    for case in paths() {
        check_sums::<f32>(&case.queue, quick_length(&case.queue), &case.name);
    }
}

#[test]
fn scans_are_accurate_and_repeat() {
    for case in paths() {
        check_scans::<f32>(&case.queue, quick_length(&case.queue), &case.name);
    }
}

#[test]
fn a_gpu_whose_groups_take_thousands_of_tiles_is_as_accurate() {
    let case = queues().last().unwrap();
    assert_eq!((case.path, case.group), (Path::Portable, 1));
    check_sums::<f32>(&case.queue, quick_length(&case.queue), &case.name);
    check_scans::<f32>(&case.queue, quick_length(&case.queue), &case.name);
}

#[test]
fn doubles_gain_in_proportion() {
    if !lacks(Need::Doubles) {
        check_sums::<f64>(queue(), quick_length(queue()), "f64");
        check_scans::<f64>(queue(), quick_length(queue()), "f64");
    }
}

#[test]
#[ignore = "takes minutes on a CPU, and 4 GB"]
fn the_bounds_hold_for_two_hundred_million_terms() {
    for case in paths() {
        check_sums::<f32>(&case.queue, 200_000_000, &case.name);
        check_scans::<f32>(&case.queue, 200_000_000, &case.name);
        println!("{} is within the bounds", case.name);
    }
}

#[test]
#[cfg(all(feature = "half", feature = "num-complex"))]
fn halves_and_complex_numbers_sum_as_accurately() {
    let (queue, len) = (queue(), quick_length(queue()));
    let is_close =
        |got: f32, term: f32| (f64::from(got) / f64::from(term) / len as f64 - 1.0).abs() < 1e-5;
    let keys = range(0..len as u32).map(|_| constant(0u8));

    let tenth = half::f16::from_f32(0.1);
    let halves = queue.filled(tenth, len).unwrap();
    let by_key = halves.iter().sum_by_key(queue, keys).unwrap();
    for got in [
        halves.iter().sum(queue).unwrap(),
        queue.download(&by_key).unwrap()[0].1,
    ] {
        assert!(is_close(got, tenth.into()), "{got}");
    }

    let z = queue
        .filled(num_complex::Complex32::new(0.1, -287.3), len)
        .unwrap();
    let by_key = z.iter().reduce_by_key(queue, keys, op::Sum).unwrap();
    for got in [
        z.iter().sum(queue).unwrap(),
        queue.download(&by_key).unwrap()[0].1,
    ] {
        assert!(is_close(got.re, 0.1) && is_close(got.im, -287.3), "{got}");
    }
}

use claret_algo::prelude::*;
use num_complex::{Complex32, Complex64};
use skips::{Need, lacks};

use crate::support::{assert_same, paths, queue, running, values};

/// Small whole parts, whose sums are exact in any order.
fn numbers(len: usize) -> Vec<Complex32> {
    let parts = values::<i8>(7, 2 * len);
    let number = |pair: &[i8]| Complex32::new((pair[0] / 16).into(), (pair[1] / 16).into());
    parts.chunks(2).map(number).collect()
}

#[test]
fn complex_numbers_are_mapped_summed_scanned_and_filtered_on_each_path() {
    let host = numbers(70_004);
    let by = Complex32::new(2.0, -3.0);
    for case in paths() {
        let (queue, name) = (&case.queue, &case.name);
        let buffer = queue.upload(&host).unwrap();
        for range in [0..0, 0..1, 0..host.len(), 3..host.len() - 1] {
            let (host, z) = (&host[range.clone()], buffer.slice(range).unwrap());
            let mapped = z
                .iter()
                .map(|z| z.conj() * by + 1.0)
                .collect(queue)
                .unwrap();
            let expected: Vec<_> = host.iter().map(|z| z.conj() * by + 1.0).collect();
            assert_same(&queue.download(&mapped).unwrap(), &expected, name);

            assert_eq!(z.iter().sum(queue).unwrap(), host.iter().sum(), "{name}");

            let sums = z.iter().scan(queue, op::Sum).unwrap();
            let expected = running(host.iter().copied(), |a, b| a + b);
            assert_same(&queue.download(&sums).unwrap(), &expected, name);

            let near = z
                .iter()
                .filter(|z| z.norm_sqr().lt(20.0))
                .collect(queue)
                .unwrap();
            let expected: Vec<_> = host
                .iter()
                .copied()
                .filter(|z| z.norm_sqr() < 20.0)
                .collect();
            assert_same(&queue.download(&near).unwrap(), &expected, name);
        }
    }
}

#[test]
fn writing_part_of_a_buffer_leaves_its_neighbours_alone() {
    let (queue, host) = (queue(), numbers(6));
    let mut z = queue.upload(&host).unwrap();
    z.slice_mut(1..3).unwrap().update(queue, |z| -z).unwrap();
    let (places, one) = (
        queue.upload(&[1u32]).unwrap(),
        queue.upload(&[Complex32::I]).unwrap(),
    );
    places
        .iter()
        .zip(&one)
        .scatter(queue, &mut z.slice_mut(3..).unwrap())
        .unwrap();
    let expected = [host[0], -host[1], -host[2], host[3], Complex32::I, host[5]];
    assert_eq!(queue.download(&z).unwrap(), expected);
}

#[test]
fn doubles_multiply_and_divide_as_num_complex_does() {
    let queue = queue();
    if lacks(Need::Doubles) {
        return;
    }
    let host = [(1.0, 2.0), (-3.0, 0.5), (0.25, -4.0)].map(|(re, im)| Complex64::new(re, im));
    let z = queue.upload(&host).unwrap();
    assert_eq!(z.iter().product(queue).unwrap(), host.iter().product());
    let ratios = z
        .iter()
        .zip(z.iter().rev())
        .map(|(a, b)| a / b)
        .collect(queue)
        .unwrap();
    assert_eq!(
        queue.download(&ratios).unwrap(),
        [0, 1, 2].map(|at| host[at] / host[2 - at])
    );
}

#[test]
fn division_overflows_only_if_the_quotient_does() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut number =
        |exponent| Complex32::new(1.0 + rng.f32(), 4.0 * rng.f32() - 2.0) * 2f32.powi(exponent);
    let exponents = || (-120..=126).step_by(6);
    let pairs = exponents().flat_map(|a| exponents().map(move |b| (a, b)));
    let (a, b): (Vec<_>, Vec<_>) = pairs
        .filter(|(a, b): &(i32, i32)| (a - b).abs() < 125)
        .map(|(a, b)| (number(a), number(b)))
        .unzip();
    let divide = |a: &[Complex32], b: &[Complex32]| {
        let (a, b) = (queue().upload(a).unwrap(), queue().upload(b).unwrap());
        let quotients = a.iter().zip(&b).map(|(a, b)| a / b).collect(queue());
        queue().download(&quotients.unwrap()).unwrap()
    };
    let wide = |z: Complex32| Complex64::new(z.re.into(), z.im.into());
    for ((got, &a), &b) in divide(&a, &b).into_iter().zip(&a).zip(&b) {
        let exact = wide(a) / wide(b);
        assert!(
            (wide(got) - exact).norm_sqr() < 1e-12 * exact.norm_sqr(),
            "{a} / {b} is not {got}"
        );
    }
    let z = [1e25, 1e-25, f32::MAX, f32::MIN_POSITIVE].map(|part| Complex32::new(part, -part));
    assert_eq!(divide(&z, &z), [Complex32::ONE; 4]);
}

/// Compares functions of `f32` parts, in one kernel, with num-complex's of `f64` parts.
macro_rules! compare_functions {
    ($points:expr; $($name:ident($($argument:expr)?)),*) => {{
        let points: &[Complex32] = $points;
        let z = queue().upload(points).unwrap();
        let found = z.iter().map(|z| [$(z.$name($($argument)?)),*]).collect(queue());
        for (found, z) in queue().download(&found.unwrap()).unwrap().iter().zip(points) {
            let wide = |z: &Complex32| Complex64::new(z.re.into(), z.im.into());
            let expected = [$((stringify!($name), wide(z).$name($($argument)?))),*];
            for (found, (name, exact)) in found.iter().zip(expected) {
                let error = (wide(found) - exact).norm();
                assert!(error <= 4e-6 * exact.norm(), "{name}({z}) is {exact}, not {found}");
            }
        }
    }};
}

#[test]
fn functions_agree_with_num_complex() {
    let parts = [-3.1, -1.3, -0.4, -0.01, 0.02, 0.6, 1.2, 2.7];
    let points = parts.map(|re| parts.map(|im| Complex32::new(re, im)));
    compare_functions!(points.as_flattened();
        inv(), exp(), exp2(), ln(), log2(), log10(), sqrt(), cbrt(), powi(-5), powi(0), powf(1.5),
        sin(), cos(), tan(), sinh(), cosh(), tanh(), asin(), acos(), atan(), asinh(), acosh(), atanh()
    );
}

#[test]
fn functions_are_right_at_zero_on_cuts_and_far_out() {
    let of = Complex32::new;
    let z = [
        of(0.0, 0.0),
        of(-4.0, 0.0),
        of(-4.0, -0.0),
        of(100.0, 0.0),
        of(f32::MAX, f32::MAX),
    ];
    let z = queue().upload(&z).unwrap();
    let functions = z.iter().map(|z| {
        [
            z.sqrt(),
            z.tanh(),
            z.exp(),
            z.powc(of(0.0, 1.0) + 2.0),
            2.0 - 1.0 / z,
        ]
    });
    let found = queue()
        .download(&functions.collect(queue()).unwrap())
        .unwrap();
    let near = |found: Complex32, exact: Complex32| {
        assert!(
            ((found - exact) / exact.norm()).norm() < 1e-5,
            "{found} is not {exact}"
        );
    };
    assert_eq!(
        found[0][..4],
        [
            Complex32::ZERO,
            Complex32::ZERO,
            Complex32::ONE,
            Complex32::ZERO
        ]
    );
    near(found[1][0], of(0.0, 2.0));
    near(found[2][0], of(0.0, -2.0));
    near(found[1][3], of(-4.0, 0.0).powc(of(2.0, 1.0)));
    near(found[1][4], of(2.25, 0.0));
    near(found[3][1], Complex32::ONE);
    assert_eq!(found[3][2], of(f32::INFINITY, 0.0));
    near(found[4][0], of(1.0, 1.0).sqrt() * f32::MAX.sqrt());
}

#[test]
fn powers_and_logarithms_overflow_only_if_their_parts_do_and_are_accurate_near_one() {
    let of = Complex32::new;
    let z = [
        of(88.9, 0.8),
        of(128.25, 1.125),
        of(f32::MAX, -f32::MAX),
        of(1.0, 1e-4),
        of(3.0, f32::NEG_INFINITY),
    ];
    let on_device = queue().upload(&z).unwrap();
    let functions = (on_device.iter()).map(|z| [z.exp(), z.exp2(), z.ln(), z.sqrt()]);
    let found = functions.collect(queue()).unwrap();
    let found = queue().download(&found).unwrap();
    let wide = z.map(|z| Complex64::new(z.re.into(), z.im.into()));
    for (found, exact) in [
        (found[0][0], wide[0].exp()),
        (found[1][1], wide[1].exp2()),
        (found[2][2], wide[2].ln()),
        (found[3][2], wide[3].ln()),
    ] {
        let errors = [
            f64::from(found.re) / exact.re,
            f64::from(found.im) / exact.im,
        ];
        let is_near = errors.iter().all(|ratio| (ratio - 1.0).abs() < 2e-6);
        assert!(is_near, "{found} is not {exact}");
    }
    assert_eq!(found[4][3], z[4].sqrt());
}

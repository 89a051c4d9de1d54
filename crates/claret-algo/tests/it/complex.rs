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

use claret_algo::prelude::*;

use crate::support::{affine, affine_expr, compose, composition, paths, queue, queues, values};

#[test]
fn an_integer_sum_wraps_like_the_serial_one() {
    for case in queues() {
        case.each_length(
            |len| values::<u32>(1, len),
            |host, slice, label| {
                let expected = host.iter().fold(0, |sum: u32, &x| sum.wrapping_add(x));
                assert_eq!(
                    slice.iter().wrapping_sum(&case.queue).unwrap(),
                    expected,
                    "{label}"
                );
            },
        );
    }
}

#[test]
fn an_operation_that_does_not_commute_folds_the_kept_elements_in_order() {
    for case in queues() {
        case.each_length(
            |len| values::<u32>(2, len),
            |host, slice, label| {
                let chain = slice.iter().filter(|x| (x % 4).ne(0)).map(affine_expr);
                let expected = host
                    .iter()
                    .filter(|&x| x % 4 != 0)
                    .map(|&x| affine(x))
                    .fold((1, 0), compose);
                assert_eq!(
                    chain.reduce(&case.queue, composition()).unwrap(),
                    expected,
                    "{label}"
                );
            },
        );
    }
}

#[test]
fn a_float_sum_is_accurate_and_the_same_on_every_run() {
    let data = |len| {
        values::<u16>(3, len)
            .into_iter()
            .map(|x| f32::from(x) / 7.0)
            .collect()
    };
    for case in paths() {
        case.each_length(data, |host, slice, label| {
            let exact: f64 = host.iter().copied().map(f64::from).sum();
            let [got, again] = [(); 2].map(|()| slice.iter().sum(&case.queue).unwrap());
            assert!(
                (f64::from(got) - exact).abs() <= 1e-5 * exact,
                "{label}: {got} for {exact}"
            );
            assert_eq!(got.to_bits(), again.to_bits(), "{label}");
        });
    }
}

#[test]
fn the_first_of_equal_extremes_gives_the_position() {
    for case in paths() {
        case.each_length(
            |len| values::<i8>(4, len),
            |host, slice, label| {
                let expected = host
                    .iter()
                    .position(|x| Some(x) == host.iter().take(4000).min());
                assert_eq!(
                    slice.iter().position_min(&case.queue).unwrap(),
                    expected,
                    "{label}"
                );
            },
        );
    }
}

#[test]
fn extremes_pass_over_nan_and_order_the_zeros() {
    let nan = f32::NAN;
    let bits = |found: Option<f32>| found.map(|x| if x.is_nan() { nan } else { x }.to_bits());
    for (host, min, max, position_max) in [
        (
            &[nan, 2.0, -1.0, -nan, 2.0][..],
            Some(-1.0),
            Some(2.0),
            Some(1),
        ),
        (&[0.0, -0.0], Some(-0.0), Some(0.0), Some(0)),
        (&[-0.0, 0.0], Some(-0.0), Some(0.0), Some(1)),
        (&[nan, -nan], Some(nan), Some(nan), Some(0)),
        (&[], None, None, None),
    ] {
        let x = queue().upload(host).unwrap();
        assert_eq!(bits(x.iter().min(queue()).unwrap()), bits(min), "{host:?}");
        assert_eq!(bits(x.iter().max(queue()).unwrap()), bits(max), "{host:?}");
        assert_eq!(
            x.iter().position_max(queue()).unwrap(),
            position_max,
            "{host:?}"
        );
    }
}

#[test]
fn the_greatest_integer_can_be_a_minimum_but_no_element_cannot() {
    let x = queue().upload(&[3, u64::MAX]).unwrap();
    let least_but = |a, b| {
        x.iter()
            .filter(move |x| x.ne(a) & x.ne(b))
            .min(queue())
            .unwrap()
    };
    assert_eq!(least_but(0, 0), Some(3));
    assert_eq!(least_but(3, 0), Some(u64::MAX));
    assert_eq!(least_but(3, u64::MAX), None);
}

#[test]
fn searches_agree_with_the_iterator_methods() {
    let host = values::<u16>(5, 5000);
    let x = queue().upload(&host).unwrap();
    for limit in [0, 20, 3000, u16::MAX] {
        let below = move |x: Expr<u16>| x.lt(limit);
        let position = host.iter().position(|&x| x < limit);
        assert_eq!(x.iter().position(queue(), below).unwrap(), position);
        assert_eq!(
            x.iter().find(queue(), below).unwrap(),
            position.map(|at| host[at])
        );
        assert_eq!(x.iter().any(queue(), below).unwrap(), position.is_some());
        assert_eq!(
            x.iter().all(queue(), below).unwrap(),
            host.iter().all(|&x| x < limit)
        );
        let count = host.iter().filter(|&&x| x < limit).count();
        assert_eq!(x.iter().filter(below).count(queue()).unwrap(), count);
    }
}

#[test]
fn equal_compares_lengths_and_every_element() {
    let equal = |a: &[f32], b: &[f32]| {
        let (a, b) = (queue().upload(a).unwrap(), queue().upload(b).unwrap());
        a.iter().equal(queue(), &b).unwrap()
    };
    assert!(equal(&[], &[]) && equal(&[1.0, 0.0], &[1.0, -0.0]));
    assert!(!equal(&[1.0, 2.0], &[1.0, 3.0]) && !equal(&[1.0], &[1.0, 2.0]));
    assert!(!equal(&[f32::NAN], &[f32::NAN]));
}

#[test]
fn products_and_dot_products_are_right() {
    let x = queue().upload(&[-2i64, 3, 1 << 33]).unwrap();
    assert_eq!(x.iter().product(queue()).unwrap(), -6 << 33);
    assert_eq!(
        x.iter().dot(queue(), range(1i64..4)).unwrap(),
        4 + (3 << 33)
    );
}

//! A sum or a product of integers is exact, or an error.

use claret::{ErrorKind, Queue, Result};
use claret_algo::Integer;
use claret_algo::prelude::*;

use crate::bad_input::{assert_fails_later, assert_refused};
use crate::support::{is_simulator, paths, queue, values};

#[track_caller]
fn assert_exact<T: Integer + TryFrom<i128>>(got: Result<T>, exact: i128) {
    match T::try_from(exact) {
        Ok(exact) => assert_eq!(got.unwrap(), exact),
        Err(_) => assert_refused(
            got,
            ErrorKind::InvalidInput,
            &format!(", {exact}, does not fit"),
        ),
    }
}

/// Sums at both ends of the type's range, and random ones far beyond it.
fn check_sums<T: Integer + TryFrom<i128>>(queue: &Queue) {
    let long = if is_simulator() { 300 } else { 300_007 };
    let (min, max, one) = (T::MIN, T::MAX, T::ONE);
    let edges = [
        vec![],
        vec![max],
        vec![max, one],
        vec![min, min],
        vec![max, max, min, min, one],
    ];
    let cancelling = [vec![max; long], vec![one; long], vec![min; long]].concat();
    for host in edges
        .into_iter()
        .chain([cancelling, vec![min; long], values(1, long)])
    {
        let exact = host.iter().map(|&x| x.into()).sum();
        assert_exact(queue.upload(&host).unwrap().iter().sum(queue), exact);
    }
}

#[test]
fn a_sum_is_exact_or_names_the_value_that_does_not_fit() {
    for case in paths() {
        check_sums::<i16>(&case.queue);
        check_sums::<u32>(&case.queue);
        check_sums::<i64>(&case.queue);
    }
    check_sums::<u8>(queue());
    check_sums::<i8>(queue());
    check_sums::<u16>(queue());
    check_sums::<i32>(queue());
    check_sums::<u64>(queue());
}

#[test]
fn the_error_says_what_to_write() {
    let bytes = queue().filled(200u8, 1000).unwrap();
    assert_eq!(
        bytes.iter().sum(queue()).unwrap_err().to_string(),
        "the sum, 200000, does not fit in u8; convert the elements first with \
         `.map(|x| x.cast::<u64>())`, or call `wrapping_sum` if it should wrap"
    );
    assert_eq!(bytes.iter().wrapping_sum(queue()).unwrap(), 64);
    assert_eq!(bytes.iter().wrapping_dot(queue(), &bytes).unwrap(), 0);
}

fn dot<T: Integer>(a: &[T], b: &[T]) -> Result<T> {
    queue().upload(a)?.iter().dot(queue(), &queue().upload(b)?)
}

#[test]
fn a_dot_product_is_exact_even_where_the_products_do_not_fit() {
    fn check<T: Integer + TryFrom<i128>>() {
        let (min, max, one) = (T::MIN, T::MAX, T::ONE);
        let random = (values(2, 1000), values(3, 1000));
        for (a, b) in [
            (vec![max], vec![one]),
            (vec![max; 3], vec![max, min, one]),
            random,
        ] {
            let exact = a.iter().zip(&b).map(|(&a, &b)| a.into() * b.into()).sum();
            assert_exact(dot(&a, &b), exact);
        }
    }
    check::<i8>();
    check::<u8>();
    check::<i16>();
    check::<u16>();
    check::<i32>();
    check::<u32>();
    let (min, max) = (i64::MIN, i64::MAX);
    assert_exact(dot(&[max; 2], &[max, min]), -i128::from(max));
    assert_exact(dot(&[max, -3], &[1, 5]), i128::from(max) - 15);
    assert_exact(dot(&[1u64 << 32, 1], &[1 << 32, 7]), (1 << 64) + 7);
    // This is 2^128, which even 128 bits would take for 0.
    assert_refused(
        dot(&[min; 4], &[min; 4]),
        ErrorKind::InvalidInput,
        "`wrapping_dot`",
    );
}

#[test]
fn a_product_is_exact_or_an_error() {
    let assert_huge = |got| assert_refused(got, ErrorKind::InvalidInput, "`wrapping_product`");
    for case in paths() {
        let queue = &case.queue;
        let product = |host: &[i64]| queue.upload(host)?.iter().product(queue);
        assert_exact(product(&[]), 1);
        assert_exact(product(&[-3, 5, -7, -1]), -105);
        assert_exact(product(&[1 << 32, -1 << 31]), i64::MIN.into());
        assert_exact(product(&[i64::MIN, -1]), 1 << 63);
        // This one wraps to 0.
        assert_huge(product(&[1 << 32, 1 << 32, 1]));
        let mut many = vec![3; case.lengths().pop().unwrap()];
        assert_huge(product(&many));
        many.push(0);
        assert_exact(product(&many), 0);
    }
    let factorial = |n: u8| range(1..n + 1);
    assert_exact(factorial(5).product(queue()), 120);
    assert_exact(factorial(6).product(queue()), 720);
    assert_eq!(factorial(6).wrapping_product(queue()).unwrap(), 208);
    let largest = queue().upload(&[u64::MAX / 3, 3]).unwrap();
    assert_exact(largest.iter().product(queue()), u64::MAX.into());
}

#[test]
#[ignore = "takes minutes on llvmpipe"]
fn more_than_two_to_the_31_terms_are_summed_exactly() {
    let len = (1 << 31) + 5;
    let terms = range(0u32..len).map(|at| at.lt(3).select(1, i64::MIN + 1));
    assert_exact(
        terms.sum(queue()),
        3 + i128::from(len - 3) * i128::from(i64::MIN + 1),
    );
}

#[test]
fn sums_by_key_and_by_segment_do_not_wrap() {
    for case in paths() {
        let (queue, len) = (
            &case.own_queue(),
            case.lengths().pop().unwrap() as u32 / 2 * 2,
        );
        let offsets = queue.upload(&[0, len / 2, len / 2, len]).unwrap();
        let keys = range(0..len).map(|at| at.ge(len / 2));
        // Each half starts with -100, and the second ends with `last`.
        let terms = |last: i8| {
            let term = move |at: Expr<u32>| {
                (at % (len / 2))
                    .eq(0)
                    .select(-100, at.eq(len - 1).select(last, 0))
            };
            range(0..len).map(term)
        };
        let by_key = |last| queue.download(&terms(last).sum_by_key(queue, keys)?);
        let by_segment = |last| queue.download(&terms(last).sum_by_segment(queue, &offsets)?);
        assert_eq!(by_key(-28).unwrap(), [(false, -100), (true, -128)]);
        assert_eq!(by_segment(127).unwrap(), [-100, 0, 27]);
        assert_refused(by_key(-29), ErrorKind::InvalidInput, "does not fit in i8");
        assert_fails_later(queue, by_segment(-29), "segment 2 does not fit in i8");
    }
}

#[test]
fn a_sum_of_64_bits_by_segment_is_exact_whatever_the_sums_on_the_way() {
    let queue = &claret::Queue::new(queue().context()).unwrap();
    let sums = |terms: &[i64]| {
        let offsets = queue.upload(&[0u32, 1, 4])?;
        queue.download(
            &queue
                .upload(terms)?
                .iter()
                .sum_by_segment(queue, &offsets)?,
        )
    };
    assert_eq!(sums(&[-1, i64::MAX, 5, -5]).unwrap(), [-1, i64::MAX]);
    assert_fails_later(
        queue,
        sums(&[0, i64::MIN, 5, -6]),
        "segment 1 does not fit in i64",
    );
}

use claret::{Queue, Result};
use claret_algo::prelude::*;
use claret_algo::{Float, Path, Scalar};
use skips::{Need, lacks};

use crate::bad_input::assert_fails_later;
use crate::support::{assert_same, is_simulator, paths, queue, values};

fn added<T: Scalar>(queue: &Queue, before: &[T], pairs: &[(u32, T)]) -> Result<Vec<T>> {
    let (indices, terms): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    let (indices, terms) = (queue.upload(&indices)?, queue.upload(&terms)?);
    let mut outer = queue.upload(&[&[T::ONE], before, &[T::ONE]].concat())?;
    let mut out = outer.slice_mut(1..=before.len())?;
    indices.iter().zip(&terms).scatter_add(queue, &mut out)?;
    let after = queue.download(&outer)?;
    assert_eq!([after[0], after[before.len() + 1]], [T::ONE; 2]);
    Ok(after[1..=before.len()].to_vec())
}

/// Terms and bins: few bins, bins that outgrow local memory, and far more of those than terms. The
/// last two have enough terms for a CPU to share the bins out.
fn shapes(queue: &Queue) -> [(usize, usize); 7] {
    let many = queue.device().local_mem_size() as usize / 16 + 1;
    let long = if is_simulator() { 600 } else { 100_003 };
    [
        (0, 3),
        (long, 1),
        (long, 37),
        (many / 3, many),
        (200, many),
        (long, many.max(long)),
        (long, many.max(5 * long)),
    ]
}

fn check_floats<T: Float + Into<f64>>(queue: &Queue, name: &str) {
    let mut rng = fastrand::Rng::with_seed(1);
    for (len, bins) in shapes(queue) {
        // Each bin has a scale of its own, of which its terms are whole multiples.
        let scale = |bin: usize| 2f64.powi(bin as i32 % 7 * 20 - 90);
        let (mut sums, mut sizes) = (vec![0i128; bins], vec![0i128; bins]);
        let mut pairs = Vec::new();
        for _ in 0..len {
            let bin = rng.usize(..bins.min(len / 2)) * (bins / bins.min(len / 2));
            let units = T::nearest((rng.i64(..) >> rng.u32(8..60)) as f64).into();
            sums[bin] += units as i128;
            sizes[bin] += units.abs() as i128;
            pairs.push((bin as u32, T::nearest(units * scale(bin))));
        }
        let got = added(queue, &vec![T::ZERO; bins], &pairs).unwrap();
        for (bin, &sum) in got.iter().enumerate() {
            let error = ((sum.into() / scale(bin)) as i128 - sums[bin]).abs();
            let allowed = sizes[bin] >> (T::MANTISSA_DIGITS - 1);
            assert!(error <= allowed, "{name}, {len} terms, bin {bin}: {sum:?}");
        }
        rng.shuffle(&mut pairs);
        assert_same(
            &added(queue, &vec![T::ZERO; bins], &pairs).unwrap(),
            &got,
            name,
        );
    }
}

#[test]
fn floats_are_accurate_in_each_bin_and_have_the_same_bits_in_any_order() {
    // The one-pass path has the portable one's kernels.
    for case in paths().filter(|case| case.path != Path::OnePass) {
        check_floats::<f32>(&case.queue, &case.name);
    }
    if !lacks(Need::Doubles) {
        check_floats::<f64>(queue(), "f64");
    }
}

#[test]
fn infinities_and_the_largest_floats_add_as_they_should() {
    let (inf, max, least) = (f32::INFINITY, f32::MAX, f32::MIN_POSITIVE);
    let bins: [(&[f32], f32); 8] = [
        (&[1.0, inf, inf], inf),
        (&[-inf, max], -inf),
        (&[inf, -inf], f32::NAN),
        (&[2.0, f32::NAN], f32::NAN),
        (&[max, max], inf),
        (&[max, max, -max], max),
        (&[least, 2.0 * least], 3.0 * least),
        (&[], 0.0),
    ];
    let each = (0..)
        .zip(bins)
        .flat_map(|(bin, (terms, _))| terms.iter().map(move |&x| (bin, x)));
    let got = added(queue(), &[0.0; 8], &each.collect::<Vec<_>>()).unwrap();
    assert_eq!(
        format!("{got:?}"),
        format!("{:?}", bins.map(|(_, sum)| sum))
    );
}

#[test]
fn a_term_is_cut_off_63_bits_below_the_largest() {
    for case in paths().filter(|case| case.path != Path::OnePass) {
        let small = |bin: u32| 1.5 * 0.5f32.powi(bin as i32);
        let terms = |bin| [1.0, small(bin), -1.0].map(|term| (bin, term));
        let pairs: Vec<_> = (0..120).flat_map(terms).collect();
        let kept = |bin| (small(bin) * 2f32.powi(63)).trunc() * 0.5f32.powi(63);
        let got = added(&case.queue, &[0.0; 120], &pairs).unwrap();
        assert_same(&got, &Vec::from_iter((0..120).map(kept)), &case.name);
    }
}

#[test]
fn integers_are_added_exactly_to_what_is_there() {
    for (len, bins) in shapes(queue()) {
        let before: Vec<_> = values::<i64>(1, bins).iter().map(|x| x >> 20).collect();
        let indices = values::<u32>(2, len).into_iter().map(|x| x % bins as u32);
        let pairs: Vec<_> = indices
            .zip(values::<i64>(3, len).iter().map(|x| x >> 20))
            .collect();
        let mut expected = before.clone();
        pairs
            .iter()
            .for_each(|&(bin, term)| expected[bin as usize] += term);
        assert_same(
            &added(queue(), &before, &pairs).unwrap(),
            &expected,
            &format!("{len} terms"),
        );
    }
}

#[test]
fn one_index_of_a_long_output_may_take_half_of_the_terms() {
    for case in paths().filter(|case| case.path != Path::OnePass) {
        for (len, bins) in shapes(&case.queue).into_iter().skip(3) {
            let mut rng = fastrand::Rng::with_seed(2);
            let mut expected = vec![0.0f32; bins];
            let mut pair = |_| {
                let bin = if rng.bool() { 7 } else { rng.usize(..bins) };
                // Sums of these are exact, however they are grouped.
                let term = f32::from(rng.i8(-9..9)) * 2f32.powi(bin as i32 % 100 - 50);
                expected[bin] += term;
                (bin as u32, term)
            };
            let pairs: Vec<_> = (0..len).map(&mut pair).collect();
            let got = added(&case.queue, &vec![0.0; bins], &pairs).unwrap();
            assert_same(&got, &expected, &case.name);
        }
    }
}

#[test]
fn a_bad_index_and_a_sum_that_does_not_fit_are_named() {
    let queue = &Queue::new(queue().context()).unwrap();
    let add = |pairs: &[(u32, u8)]| added(queue, &[0, 200], pairs);
    assert_fails_later(
        queue,
        add(&[(2, 1)]),
        "scatter index 2 is out of range for 2",
    );
    assert_fails_later(
        queue,
        add(&[(1, 50), (1, 6)]),
        "sum at index 1 does not fit in u8",
    );
    assert_eq!(add(&[(1, 50), (1, 5)]).unwrap(), [0, 255]);

    let add = |pairs: &[(u32, u8)]| added(queue, &[200; 99_999], pairs);
    assert_fails_later(queue, add(&[(99_999, 1)]), "index 99999 is out of range");
    assert_fails_later(
        queue,
        add(&[(7, 50), (7, 6)]),
        "sum at index 7 does not fit",
    );
}

#[test]
fn weights_go_to_the_bins_that_a_histogram_counts() {
    // The tenths lie within a rounding of the edges.
    let host: Vec<_> = (-2..13)
        .cycle()
        .take(999)
        .map(|tenths| tenths as f32 / 10.0)
        .collect();
    let x = queue().upload(&[&host[..], &[f32::NAN]].concat()).unwrap();
    let halves = range(0..1000u32).map(|_| constant(0.5f32));
    let edges = [0.0, 0.25, 0.9];
    for (weights, counts) in [
        (
            x.iter().weighted_histogram(queue(), halves, 0.1..1.1, 10),
            x.iter().histogram(queue(), 0.1..1.1, 10),
        ),
        (
            x.iter()
                .weighted_histogram_with_edges(queue(), halves, &edges),
            x.iter().histogram_with_edges(queue(), &edges),
        ),
    ] {
        let counts = queue().download(&counts.unwrap()).unwrap();
        let expected: Vec<_> = counts.iter().map(|&count| count as f32 / 2.0).collect();
        assert_eq!(queue().download(&weights.unwrap()).unwrap(), expected);
    }
}

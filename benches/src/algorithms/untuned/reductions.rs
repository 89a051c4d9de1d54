//! Reductions other than the sum, and histograms.

use anyhow::Result;
use claret_algo::prelude::*;

use crate::algorithms::Algorithm;
use crate::algorithms::contest::Case;
use crate::data::{Number, Values, generate, scramble, values};

pub const ALL: &[(&str, Algorithm)] = &[
    ("dot", dot),
    ("min", min),
    ("argmin", argmin),
    ("count", count),
    ("find", find),
    ("equal", equal),
    ("histogram", |case| histogram::<8>(case, Values::Random)),
    ("histogram_equal", |case| {
        histogram::<8>(case, Values::Equal)
    }),
    ("histogram_many_bins", |case| {
        histogram::<16>(case, Values::Random)
    }),
    ("histogram_edges", histogram_with_edges),
];

/// A position as the peers give it, where a search is known to succeed.
fn found(position: Option<usize>) -> u64 {
    position.map_or(u64::MAX, |position| position as u64)
}

fn dot(case: &Case<'_>) -> Result<()> {
    let (a, b) = (
        case.values::<u32>(),
        values::<u32>(Values::Indices, case.len),
    );
    let products = a.iter().zip(&b).map(|(a, b)| a.wrapping_mul(*b));
    let reference = || vec![products.fold(0, u32::wrapping_add).into()];
    case.contest("dot", [&a, &b], reference, |contest| {
        contest.claret(|queue, [a, b]| a.iter().wrapping_dot(queue, b).map(u64::from));
    })
}

fn min(case: &Case<'_>) -> Result<()> {
    let a = case.values::<u32>();
    let reference = || Vec::from_iter(a.iter().copied().min().map(u64::from));
    case.contest("min", [&a, &[]], reference, |contest| {
        contest.claret(|queue, [a, _]| Ok(a.iter().min(queue)?.map_or(u64::MAX, u64::from)));
    })
}

fn argmin(case: &Case<'_>) -> Result<()> {
    let a = case.values::<u32>();
    let reference = || vec![found((0..a.len()).min_by_key(|&at| a[at]))];
    case.contest("argmin", [&a, &[]], reference, |contest| {
        contest.claret(|queue, [a, _]| a.iter().position_min(queue).map(found));
    })
}

fn count(case: &Case<'_>) -> Result<()> {
    let a = case.values::<u32>();
    let reference = || vec![a.iter().filter(|x| x.is_even()).count() as u64];
    case.contest("count", [&a, &[]], reference, |contest| {
        contest.claret(|queue, [a, _]| Ok(a.iter().filter(|x| (x & 1).eq(0)).count(queue)? as u64));
    })
}

/// Only the last value matches, so that nobody can stop early.
fn find(case: &Case<'_>) -> Result<()> {
    let last = case.len as u64 - 1;
    let a = generate::<u32>(case.len, |at| if at == last { 0 } else { scramble(at) | 1 });
    case.contest(
        "find",
        [&a, &[]],
        || vec![last],
        |contest| {
            contest.claret(|queue, [a, _]| a.iter().position(queue, |x| x.eq(0)).map(found));
        },
    )
}

fn equal(case: &Case<'_>) -> Result<()> {
    let a = case.values::<u32>();
    case.contest(
        "equal",
        [&a, &a],
        || vec![1],
        |contest| {
            contest.claret(|queue, [a, b]| a.iter().equal(queue, b).map(u64::from));
        },
    )
}

/// How many values have each pattern of their top `bits`.
fn counts(values: &[u32], bits: u32) -> Vec<u64> {
    let mut counts = vec![0; 1 << bits];
    for value in values {
        counts[(value >> (32 - bits)) as usize] += 1;
    }
    counts
}

fn histogram<const BITS: u32>(case: &Case<'_>, kind: Values) -> Result<()> {
    let a = values::<u32>(kind, case.len);
    case.contest(
        "histogram",
        [&a, &[]],
        || counts(&a, BITS),
        |contest| {
            contest.claret(|queue, [a, _]| a.iter().histogram(queue, 0..=u32::MAX, 1 << BITS));
        },
    )
}

fn histogram_with_edges(case: &Case<'_>) -> Result<()> {
    let a = generate::<u32>(case.len, |at| scramble(at) >> 33);
    case.contest(
        "histogram",
        [&a, &[]],
        || counts(&a, 8)[..128].to_vec(),
        |contest| {
            contest.claret(|queue, [a, _]| {
                let edges: [u32; 129] = std::array::from_fn(|bin| (bin as u32) << 24);
                a.iter().histogram_with_edges(queue, &edges)
            });
        },
    )
}

//! The job with a known answer that [checks](crate::checks) the searches.

use claret::checks::compare;
use claret::{Queue, Result};

use super::search;
use crate::Scalar;
use crate::checks::sample_of;
use crate::scalar::Type;

pub(crate) fn search(queue: &Queue, key: Type) -> Result<()> {
    match (key, key.size()) {
        (Type::F32, _) => search_as(queue, |rank| f32::from(rank) - 99.5),
        (Type::F64, _) => search_as(queue, |rank| f64::from(rank) - 99.5),
        (_, 1) => search_as(queue, |rank| rank),
        (_, 2) => search_as(queue, |rank| u16::from(rank) << 8),
        (_, 4) => search_as(queue, |rank| u32::from(rank) << 24),
        _ => search_as(queue, |rank| u64::from(rank) << 56),
    }
}

/// `key` gives greater keys for greater ranks.
fn search_as<K: Scalar>(queue: &Queue, key: fn(u8) -> K) -> Result<()> {
    let upload =
        |ranks: &[u8]| queue.upload(&ranks.iter().map(|&rank| key(rank)).collect::<Vec<_>>());
    let below = |ranks: &[u8], rank: u8| ranks.partition_point(|&other| other < rank);
    let through = |ranks: &[u8], rank: u8| ranks.partition_point(|&other| other <= rank);
    let (mut ranks, mut needles) = (sample_of::<u8>(1, 5001), sample_of::<u8>(2, 9001));
    ranks.sort_unstable();
    let keys = upload(&ranks)?;

    // Needles in no order are searched for one by one, and sorted ones from the last answer on.
    for after_equals in [false, true] {
        let bound = if after_equals { through } else { below };
        let expected: Vec<_> =
            (needles.iter().map(|&needle| bound(&ranks, needle) as u32)).collect();
        let found = search::bounds::<K, u32>(queue, &keys, &*upload(&needles)?, after_equals)?;
        compare("a search", &queue.download(&found)?, &expected)?;
        needles.sort_unstable();
    }

    let has_partner = |(at, &needle): (usize, &u8)| {
        let partners = through(&ranks, needle) - below(&ranks, needle);
        u8::from(at - below(&needles, needle) < partners)
    };
    let expected: Vec<_> = needles.iter().enumerate().map(has_partner).collect();
    let marks = search::mark(queue, &*upload(&needles)?, &keys, true)?;
    compare("a set operation", &queue.download(&marks)?, &expected)
}

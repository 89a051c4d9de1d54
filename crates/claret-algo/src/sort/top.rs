//! The first few keys in an order, without sorting them all.

use claret::{Access, Buffer, Queue, Result, Slice};

use super::table::{Order, Table};
use super::{check_positions, sort_table};
use crate::{Chain, Collect, Expr, Index, Iterate, Scalar, range};

/// The first `count` keys in `order`, and their positions.
pub(super) fn first<K: Scalar, I: Index>(
    queue: &Queue,
    keys: &Slice<K>,
    count: usize,
    order: Order,
) -> Result<(Buffer<K>, Buffer<I>)> {
    check_positions::<I>(keys.len().saturating_sub(1))?;
    let count = count.min(keys.len());
    if count == 0 {
        return Ok((queue.zeroed(0)?, queue.zeroed(0)?));
    }
    // Of a sample, `count` keys come no later than its `count`-th, so the rest can be left out.
    // This stride makes the sample as large as the keys that are likely to remain.
    let stride = (keys.len() / count).isqrt() as u64;
    let sampled = range(0..keys.len() as u64 / stride).map(|n| n * stride);
    let sample = sampled.gather_or(keys, K::ZERO).collect(queue)?;
    if sample.len() <= crate::tuning::of(queue)?.tiles.sorts.short_sample {
        // With values, it is likely to take the kernels of the second sort, which saves a build.
        let unused = queue.zeroed::<I>(sample.len())?;
        sort_table(
            queue,
            Table::of_pairs(&sample, &unused, Access::Write)?,
            order,
        )?;
    } else {
        sort_table(queue, Table::of_keys(&sample, Access::Write), order)?;
    }
    let limit = queue.download(&*sample.slice(count - 1..count)?)?[0];
    drop(sample);

    let descends = order == Order::Descending;
    let is_beyond = |key: Expr<K>| {
        (key.total_lt(limit) & descends) | (Expr::from(limit).total_lt(key) & !descends)
    };
    let within = keys.iter().enumerate().filter(|(_, key)| !is_beyond(key));
    let (found, positions) = within
        .map(|(at, key)| (key, at.cast::<I>()))
        .collect(queue)?
        .into_buffer(queue)?;
    sort_table(
        queue,
        Table::of_pairs(&found, &positions, Access::Write)?,
        order,
    )?;
    // A copy, since the filter's buffers have room for all the keys.
    Ok((
        queue.duplicate(&*found.slice(..count)?)?,
        queue.duplicate(&*positions.slice(..count)?)?,
    ))
}

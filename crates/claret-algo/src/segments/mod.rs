//! Scans and reductions over segments that are given by their offsets.
//!
//! Their time does not depend on how long the segments are.

mod offsets;
mod reduce;

use claret::{Queue, Result, Slice};

use self::offsets::Heads;
pub(crate) use self::offsets::check;
pub(crate) use self::reduce::{reduce, sum};
use crate::chain::{Exact, Iterate};
use crate::collect::Collected;
use crate::op::Operation;
use crate::{Chain, Index, Output, Scalar, Value, runs};

/// Scans and reductions over segments. Segment `k` runs from `offsets[k]` to `offsets[k + 1]`.
///
/// The offsets must start at 0, never fall, and end at the chain's length. No method waits for the
/// device. Offsets that break the rule, or an index out of range in the chain, fail the queue's
/// next wait and poison the result.
///
/// # Errors
/// If there are no offsets, and as [every algorithm](crate#errors) can.
pub trait BySegment: Chain<Length = Exact> {
    /// The fold of each segment. An empty one gives the operation's identity.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let (x, offsets) = (queue.upload(&[1i32, 2, 3, 4])?, queue.upload(&[0u32, 3, 3, 4])?);
    /// let sums = x.iter().reduce_by_segment(&queue, &offsets, op::Sum)?;
    /// assert_eq!(queue.download(&sums)?, [6, 0, 4]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    #[doc(alias = "segmented_reduce")]
    fn reduce_by_segment<I: Index>(
        self,
        queue: &Queue,
        offsets: &Slice<I>,
        operation: impl Operation<Self::Item>,
    ) -> Result<Collected<Self>> {
        into_new::<Self::Item>(queue, offsets.len(), |out| {
            reduce(queue, &self, &offsets.iter(), out, operation)
        })
    }

    /// [`reduce_by_segment`](Self::reduce_by_segment) into `out`, which has an element for each segment.
    fn reduce_by_segment_into<I: Index>(
        self,
        queue: &Queue,
        offsets: &Slice<I>,
        out: impl Output<Self::Item>,
        operation: impl Operation<Self::Item>,
    ) -> Result<()> {
        reduce(queue, &self, &offsets.iter(), &out, operation)
    }

    /// The sum of each segment. That of integers is exact, and if it does not fit in their type the
    /// queue's next wait fails.
    fn sum_by_segment<I: Index>(self, queue: &Queue, offsets: &Slice<I>) -> Result<Collected<Self>>
    where
        Self::Item: Scalar,
    {
        into_new::<Self::Item>(queue, offsets.len(), |out| {
            sum(queue, &self, &offsets.iter(), out)
        })
    }

    /// [`scan`](crate::Scan::scan)s each segment.
    #[doc(alias = "segmented_scan")]
    fn scan_by_segment<I: Index>(
        self,
        queue: &Queue,
        offsets: &Slice<I>,
        operation: impl Operation<Self::Item>,
    ) -> Result<Collected<Self>> {
        let heads = Heads::mark(queue, offsets, self.bound()?)?;
        runs::scan_each(queue, &self, &heads, None, operation)
    }

    /// [`exclusive_scan`](crate::Scan::exclusive_scan)s each segment, from `first`.
    fn exclusive_scan_by_segment<I: Index>(
        self,
        queue: &Queue,
        offsets: &Slice<I>,
        first: Self::Item,
        operation: impl Operation<Self::Item>,
    ) -> Result<Collected<Self>> {
        let heads = Heads::mark(queue, offsets, self.bound()?)?;
        runs::scan_each(queue, &self, &heads, Some(first), operation)
    }
}

impl<C: Chain<Length = Exact>> BySegment for C {}

/// Has `write` fill new buffers with an element for each segment.
fn into_new<V: Value>(
    queue: &Queue,
    offsets: usize,
    write: impl FnOnce(&V::Buffers) -> Result<()>,
) -> Result<V::Buffers> {
    // SAFETY: `write` fills them, or they are dropped or poisoned.
    let folds = unsafe { V::allocate(queue, offsets::segments(offsets)?) }?;
    write(&folds)?;
    Ok(folds)
}

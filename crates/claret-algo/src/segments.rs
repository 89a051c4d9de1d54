//! Scans and reductions over segments that are given by their offsets.
//!
//! They mark where segments start and scan the whole once, so their time does not depend on how
//! long the segments are.

use claret::{Access, Buffer, Queue, Result, Slice};

use crate::chain::{Exact, ExprOf, Iterate};
use crate::collect::Collected;
use crate::error::invalid;
use crate::map::{self, MAP};
use crate::op::{self, Operation};
use crate::pass::Pass;
use crate::runs::{self, Restarting, Runs};
use crate::scan::SCAN;
use crate::tracer::Tracer;
use crate::{Chain, Expr, Index, Reduce, Scalar, Value, constant};

/// Scans and reductions over segments. Segment `k` runs from `offsets[k]` to `offsets[k + 1]`.
///
/// The offsets must start at 0, never fall, and end at the chain's length. Each method waits for
/// the device to check that.
///
/// # Errors
/// If the offsets break that rule, and as [every algorithm](crate#errors) can.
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
        reduce_each(queue, self, offsets, operation, |_, _, _, _| ())
    }

    /// The sum of each segment. Integers do not wrap, as they do with [`op::Sum`].
    ///
    /// # Errors
    /// If a segment's sum does not fit in the elements' type, or a sum on the way to it.
    fn sum_by_segment<I: Index>(self, queue: &Queue, offsets: &Slice<I>) -> Result<Collected<Self>>
    where
        Self::Item: Scalar,
    {
        reduce_each(
            queue,
            self,
            offsets,
            op::Sum,
            |tracer, goes_on, sum, term| tracer.check_sum(goes_on, sum, term),
        )
    }

    /// [`scan`](crate::Scan::scan)s each segment.
    #[doc(alias = "segmented_scan")]
    fn scan_by_segment<I: Index>(
        self,
        queue: &Queue,
        offsets: &Slice<I>,
        operation: impl Operation<Self::Item>,
    ) -> Result<Collected<Self>> {
        let heads = mark_heads(queue, offsets, self.bound()?)?;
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
        let heads = mark_heads(queue, offsets, self.bound()?)?;
        runs::scan_each(queue, &self, &heads, Some(first), operation)
    }
}

impl<C: Chain<Length = Exact>> BySegment for C {}

/// `check_step` sees whether an element continues a segment, the fold before it, and the element.
fn reduce_each<C: Chain<Length = Exact>, I: Index>(
    queue: &Queue,
    chain: C,
    offsets: &Slice<I>,
    operation: impl Operation<C::Item>,
    check_step: impl FnOnce(&mut Tracer<'_>, Expr<bool>, ExprOf<C>, ExprOf<C>),
) -> Result<Collected<C>> {
    let (len, one) = (chain.bound()?, constant(1));
    let heads = mark_heads(queue, offsets, len)?;
    let (segments, restarting) = (offsets.len() - 1, Restarting(operation));
    // SAFETY: the scan writes `ends` at the last position of each segment, which is all that
    // the map reads, and the map writes all of `folds`.
    let (ends, folds) = unsafe {
        (
            C::Item::allocate(queue, len)?,
            C::Item::allocate(queue, segments)?,
        )
    };

    let pass = Pass::over(queue, &SCAN, &chain)?;
    runs::scan_flagged(pass, &chain, &heads, &restarting, |tracer, step| {
        check_step(tracer, !step.item.0, step.before, step.item.1);
        tracer.write_when(step.item.0, &ends, step.at - one, step.before);
        let is_last = (step.at + one).eq(len as u64);
        tracer.write_when(is_last, &ends, step.at, step.through);
        is_last
    })?;

    let mut pass = Pass::new(queue, &MAP, segments, |_| (segments as u64).into())?;
    pass.tracer.output(&folds, Access::Overwrite);
    map::run(pass, |tracer, at| {
        let (start, end): (Expr<I>, Expr<I>) =
            (tracer.read(offsets, at), tracer.read(offsets, at + one));
        let fold = tracer.read_when(start.lt(end), &ends, end.cast() - one);
        start.lt(end).select_tuple(fold, restarting.0.identity())
    })?;
    Ok(folds)
}

/// Refuses offsets that do not rise from 0 to `len`. It waits for the device.
pub(crate) fn check<I: Index>(queue: &Queue, offsets: &Slice<I>, len: usize) -> Result<()> {
    let Some(last) = offsets.len().checked_sub(1) else {
        return Err(invalid(
            "there are no offsets; k segments need k + 1, from 0 to the length",
        ));
    };
    let previous = crate::range(0..offsets.len() as u64)
        .map(|at| at - constant(1))
        .gather_or(offsets, I::ZERO);
    let wrong =
        offsets
            .iter()
            .zip(previous)
            .enumerate()
            .position(queue, |(at, (offset, previous))| {
                let wrong_start = at.eq(constant(0)) & offset.ne(constant(I::ZERO));
                let wrong_end = at.eq(last as u64) & offset.cast::<u64>().ne(len as u64);
                wrong_start | offset.lt(previous) | wrong_end
            })?;
    let Some(at) = wrong else { return Ok(()) };
    let nearby = queue.download(&*offsets.slice(at.saturating_sub(1)..at + 1)?)?;
    Err(invalid(match nearby[..] {
        [first] if first != I::ZERO => {
            format!("the offsets start at {first:?}, and must start at 0")
        }
        [previous, offset] if offset < previous => {
            format!("the offsets fall from {previous:?} to {offset:?} at position {at}")
        }
        [.., end] => format!("the offsets end at {end:?}, and must end at the length, {len}"),
        [] => format!("the offset at position {at} is wrong"),
    }))
}

/// A byte for each element: 1 where a segment starts.
fn mark_heads<I: Index>(queue: &Queue, offsets: &Slice<I>, len: usize) -> Result<Buffer<u8>> {
    check(queue, offsets, len)?;
    let (heads, starts) = (
        queue.zeroed::<u8>(len)?,
        offsets.iter().take(offsets.len() - 1),
    );
    map::for_each(Pass::over(queue, &MAP, &starts)?, |tracer, at| {
        let (start, end) = (
            starts.trace(tracer, at).item,
            tracer.read::<Expr<I>>(offsets, at + constant(1)),
        );
        // An empty segment starts where the next does, and two writes there would be a data race.
        tracer.write_when(start.lt(end), &heads, start.cast(), constant(1u8));
    })?;
    Ok(heads)
}

impl Runs for Buffer<u8> {
    type Key = Expr<bool>;

    fn key<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Expr<bool> {
        tracer.read(self, at)
    }

    fn starts(_: Expr<bool>, is_marked: Expr<bool>) -> Expr<bool> {
        is_marked
    }
}

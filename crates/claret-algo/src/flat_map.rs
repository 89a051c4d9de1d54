//! Replaces each element with any number of others.

use claret::{Buffer, Queue, Result};

use crate::chain::{Borrowed, Exact, ExprOf, Traced, checked_length};
use crate::tracer::Tracer;
use crate::{Chain, Expr, Index, Scan, Symbolic, Value, constant, op};

/// The search for an element's source has a multiple of this many steps, so that few lengths need
/// a build of their own.
const STEPS_AT_ONCE: u32 = 8;

/// Replacing each element with any number of others.
pub trait Expand: Chain<Length = Exact> {
    /// Replaces each element `x` with `count(x)` others: `element(x, 0)`, `element(x, 1)` and so on.
    ///
    /// It adds up the counts, which takes a `u64` for each, and waits for their total. The new
    /// elements are a chain, which takes no memory. They are shared out evenly, whatever the counts.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let (starts, lengths) = (queue.upload(&[10u32, 20, 30])?, queue.upload(&[2u32, 0, 3])?);
    /// let ranges = starts.iter().zip(&lengths);
    /// let all = ranges.flat_map(&queue, |(_, length)| length, |(start, _), k| start + k)?;
    /// assert_eq!(queue.download(&all.collect(&queue)?)?, [10, 11, 30, 31, 32]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the total is more than `isize::MAX`, and as [every algorithm](crate#errors) can.
    #[doc(alias = "repeat", alias = "expand")]
    fn flat_map<I: Index, S: Symbolic, F: Fn(ExprOf<Self>, Expr<I>) -> S>(
        self,
        queue: &Queue,
        count: impl Fn(ExprOf<Self>) -> Expr<I>,
        element: F,
    ) -> Result<FlatMap<Self, I, F>> {
        let saturating = op::custom(0u64, |a, b| (a + b).lt(a).select(constant(u64::MAX), a + b));
        let counts = Borrowed(&self).map(|item| count(item).cast::<u64>());
        let ends = counts.scan(queue, saturating.commutative())?;
        let total = match ends.len().checked_sub(1) {
            Some(last) => queue.download(&*ends.slice(last..)?)?[0],
            None => 0,
        };
        Ok(FlatMap {
            chain: self,
            element,
            ends,
            len: checked_length(total)?,
            counted_in: std::marker::PhantomData,
        })
    }
}

impl<C: Chain<Length = Exact>> Expand for C {}

/// See [`Expand::flat_map`].
#[derive(Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct FlatMap<C, I, F> {
    chain: C,
    element: F,
    /// For each of the chain's elements, how many it and the earlier ones give.
    ends: Buffer<u64>,
    len: usize,
    counted_in: std::marker::PhantomData<I>,
}

impl<C: Chain, I: Index, S: Symbolic, F: Fn(ExprOf<C>, Expr<I>) -> S> Chain for FlatMap<C, I, F> {
    type Item = S::Value;
    type Length = Exact;

    fn bound(&self) -> Result<usize> {
        Ok(self.len)
    }

    fn extent<'a>(&'a self, _: &mut Tracer<'a>) -> Expr<u64> {
        (self.len as u64).into()
    }

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<ExprOf<Self>> {
        let last = self.ends.len().saturating_sub(1) as u64;
        let steps = (u64::BITS - last.leading_zeros())
            .max(1)
            .next_multiple_of(STEPS_AT_ONCE);
        // As an expression, it is one argument however often it is used.
        let (last, one) = (last.capture().cast::<u64>(), constant(1u64));
        let (mut source, mut start) = (constant(0u64), constant(0u64));
        for power in (0..steps).rev() {
            let further = source + constant(1u64 << power);
            let end: Expr<u64> = tracer.read(&self.ends, (further - one).min(last));
            let passes = further.le(last) & end.le(at);
            (source, start) = passes.select_tuple((further, end), (source, start));
        }
        let item = self.chain.trace(tracer, source).item;
        Traced::new((self.element)(item, (at - start).cast()))
    }
}

//! Writing a chain's elements to memory.

use claret::{Access, Queue, Result, Slice};

use crate::chain::{Borrowed, ExprOf, Length};
use crate::columns::{Columns, Output};
use crate::error::{invalid, same_length};
use crate::map::{self, MAP};
use crate::pass::Pass;
use crate::{Chain, Expr, Integer, Scalar, Selected, Value, scatter, scatter_add, select};

/// The new buffers that hold a chain's results: plain ones, or a [`Selected`] if the length is on
/// the device. Tuples have a buffer for each field.
pub type Collected<C> = <<C as Chain>::Length as Length>::Collected<<C as Chain>::Item>;

/// What writing a chain's results returns: nothing, or their number if that is on the device.
pub type Written<C> = <<C as Chain>::Length as Length>::Written;

/// The two sides of a partition.
type Sides<C> = (Selected<<C as Chain>::Item>, Selected<<C as Chain>::Item>);

/// Writing a chain's elements to memory. Only a checked index can make these wait for the device.
///
/// # Errors
/// Each method fails as [every algorithm](crate#errors) can.
pub trait Collect: Chain {
    /// Writes the elements to new buffers.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let (halves, rests) = range(5u32..8).map(|n| (n / 2, n % 2)).collect(&queue)?;
    /// assert_eq!(queue.download(&halves)?, [2, 3, 3]);
    /// assert_eq!(queue.download(&rests)?, [1, 0, 1]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    fn collect(self, queue: &Queue) -> Result<Collected<Self>> {
        into_new(queue, &self, |out| write(queue, &self, out))
    }

    /// Writes the elements to `out`, which must be as long as the chain.
    ///
    /// If the length is on the device, `out` must have room for the most that it could be, and
    /// keeps its contents past the elements written.
    fn collect_into(self, queue: &Queue, out: impl Output<Self::Item>) -> Result<Written<Self>> {
        check_room(&self, &out)?;
        write(queue, &self, &out)
    }

    /// Writes the elements for which `first` holds to one buffer and the rest to another, in order.
    #[doc(alias = "stable_partition", alias = "partition_copy")]
    fn partition(
        self,
        queue: &Queue,
        first: impl Fn(ExprOf<Self>) -> Expr<bool>,
    ) -> Result<Sides<Self>> {
        // The side is an argument, so both share one program.
        let side = |side: bool| {
            Borrowed(&self)
                .filter(|item| first(item).eq(side))
                .collect(queue)
        };
        Ok((side(true)?, side(false)?))
    }

    /// Takes pairs of an index and a value, and writes each value at its index in `out`.
    ///
    /// Where indices repeat, one of their values is written whole. An index out of range writes
    /// nothing and makes this fail once the others are written, so this waits for the device.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let (places, values) = (queue.upload(&[3u32, 0])?, queue.upload(&[7i16, 8])?);
    /// let mut out = queue.zeroed::<i16>(4)?;
    /// places.iter().zip(&values).scatter(&queue, &mut out)?;
    /// assert_eq!(queue.download(&out)?, [8, 0, 0, 7]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    fn scatter<I: Integer, V: Value>(self, queue: &Queue, out: impl Output<V>) -> Result<()>
    where
        Self: Chain<Item = (I, V)>,
    {
        scatter::run(queue, &self, &out)
    }

    /// Takes pairs of an index and a term, and adds each term to the element at its index in `out`.
    ///
    /// The result does not depend on the order of the terms, so it has the same bits on every run.
    /// This does not wait. An index out of range, or a sum of integers that does not fit, fails
    /// the queue's next wait and poisons `out`.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let (labels, x) = (queue.upload(&[2u32, 0, 2])?, queue.upload(&[1.0f32, 2.0, 4.0])?);
    /// let mut sums = queue.zeroed::<f32>(3)?;
    /// labels.iter().zip(&x).scatter_add(&queue, &mut sums)?;
    /// assert_eq!(queue.download(&sums)?, [2.0, 0.0, 5.0]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    #[doc(alias = "index_add", alias = "add_at", alias = "bincount")]
    fn scatter_add<I: Integer, T: Scalar>(self, queue: &Queue, out: &mut Slice<T>) -> Result<()>
    where
        Self: Chain<Item = (I, T)>,
    {
        scatter_add::run(queue, &self, out)
    }
}

impl<C: Chain> Collect for C {}

fn write<C: Chain>(queue: &Queue, chain: &C, out: &impl Columns) -> Result<Written<C>> {
    if C::Length::HAS_GAPS {
        return C::Length::written(|| select::run(queue, chain, out));
    }
    let mut pass = Pass::over(queue, &MAP, chain)?;
    pass.tracer.output(out, C::Length::ACCESS);
    map::run(pass, |tracer, at| chain.trace(tracer, at).item)?;
    written(queue, chain)
}

/// The number of results from a chain that has one at each position.
pub(crate) fn written<C: Chain>(queue: &Queue, chain: &C) -> Result<Written<C>> {
    C::Length::written(|| map::once(queue, chain, C::extent))
}

/// Has `write` fill new buffers as long as the chain's bound.
pub(crate) fn into_new<C: Chain>(
    queue: &Queue,
    chain: &C,
    write: impl FnOnce(&<C::Item as Value>::Buffers) -> Result<Written<C>>,
) -> Result<Collected<C>> {
    // SAFETY: `write` fills as many as it reports, and no more than those can be read.
    let buffers = unsafe { C::Item::allocate(queue, chain.bound()?) }?;
    let written = write(&buffers)?;
    Ok(C::Length::collected::<C::Item>(buffers, written))
}

/// Refuses an output that does not fit the chain.
pub(crate) fn check_room<C: Chain>(chain: &C, out: &(impl Columns + ?Sized)) -> Result<()> {
    let (bound, mut result) = (chain.bound()?, Ok(()));
    out.each_column(Access::Write, &mut |column| {
        if C::Length::IS_EXACT && result.is_ok() {
            result = same_length("chain", bound, "output", column.len);
        } else if column.len < bound && result.is_ok() {
            let len = column.len;
            result = Err(invalid(format!(
                "the output holds {len} elements, and there could be {bound}"
            )));
        }
    });
    result
}

//! Sorts in an order of the caller's, which take any element.

use claret::Access::{Overwrite, Write};
use claret::{Buffer, Element, Queue, Result, Slice};

use super::table::Order::Ascending;
use super::{Merger, Sort, Table, check_positions};
use crate::checks::Merging::ByComparison;
use crate::element::ElementType;
use crate::error::same_length;
use crate::map::{self, MAP};
use crate::pass::Pass;
use crate::tracer::Tracer;
use crate::{Chain, Collect, Expr, Index, Iterate, LoadedExpr, Scalar, Storable, range};

/// Stable sorts of any [`Storable`] elements, by a key or a comparison.
///
/// # Errors
/// Each method fails as [every algorithm](crate#errors) can.
pub trait SortBy<T: Storable> {
    /// Sorts by a number that `key` computes once from each element.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let mut errors = queue.upload(&[-3i32, 1, 2, -1])?;
    /// errors.sort_by_key(&queue, |error| error.abs())?;
    /// assert_eq!(queue.download(&errors)?, [1, -1, 2, -3]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    fn sort_by_key<S: Scalar>(
        &mut self,
        queue: &Queue,
        key: impl Fn(LoadedExpr<T>) -> Expr<S>,
    ) -> Result<()>;

    /// Sorts by `less`, which says whether its first argument belongs strictly before its second.
    ///
    /// If that is no consistent order, as with `lt` on NaNs, the elements end in some order, and
    /// none is lost. Where a key can be computed, [`sort_by_key`](Self::sort_by_key) is faster.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let mut numbers = queue.upload(&[19u32, 21, 30, 11])?;
    /// numbers.sort_by(&queue, |a, b| (a % 10).lt(b % 10))?;
    /// assert_eq!(queue.download(&numbers)?, [30, 21, 11, 19]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    #[doc(alias = "merge_sort")]
    fn sort_by(
        &mut self,
        queue: &Queue,
        less: impl Fn(LoadedExpr<T>, LoadedExpr<T>) -> Expr<bool>,
    ) -> Result<()>;

    /// Like [`sort_by`](Self::sort_by), and moves each of `values` with its key.
    fn sort_pairs_by<V: Element>(
        &mut self,
        queue: &Queue,
        values: &mut Slice<V>,
        less: impl Fn(LoadedExpr<T>, LoadedExpr<T>) -> Expr<bool>,
    ) -> Result<()>;

    /// The positions of the elements in the order of [`sort_by`](Self::sort_by).
    fn argsort_by<I: Index>(
        &self,
        queue: &Queue,
        less: impl Fn(LoadedExpr<T>, LoadedExpr<T>) -> Expr<bool>,
    ) -> Result<Buffer<I>>;
}

impl<T: Storable> SortBy<T> for Slice<T> {
    fn sort_by_key<S: Scalar>(
        &mut self,
        queue: &Queue,
        key: impl Fn(LoadedExpr<T>) -> Expr<S>,
    ) -> Result<()> {
        self.iter().map(key).collect(queue)?.sort_pairs(queue, self)
    }

    fn sort_by(
        &mut self,
        queue: &Queue,
        less: impl Fn(LoadedExpr<T>, LoadedExpr<T>) -> Expr<bool>,
    ) -> Result<()> {
        sort(queue, self, None::<&Slice<u8>>, less)
    }

    fn sort_pairs_by<V: Element>(
        &mut self,
        queue: &Queue,
        values: &mut Slice<V>,
        less: impl Fn(LoadedExpr<T>, LoadedExpr<T>) -> Expr<bool>,
    ) -> Result<()> {
        same_length("keys", self.len(), "values", values.len())?;
        sort(queue, self, Some(values), less)
    }

    fn argsort_by<I: Index>(
        &self,
        queue: &Queue,
        less: impl Fn(LoadedExpr<T>, LoadedExpr<T>) -> Expr<bool>,
    ) -> Result<Buffer<I>> {
        check_positions::<I>(self.len().saturating_sub(1))?;
        sort_positions(queue, self, None::<&Slice<u8>>, less)
    }
}

/// A merge sort of `keys`, which are single numbers, and of `values` with them.
fn merger<'a>(
    queue: &'a Queue,
    keys: &'a Slice<impl Element>,
    values: Option<&'a Slice<impl Element>>,
) -> Result<Merger<'a>> {
    let table = match values {
        Some(values) => Table::of_pairs(keys, values, Write)?,
        None => Table::of_keys(keys, Write),
    };
    Merger::new(queue, table, Ascending, ByComparison)
}

/// The kernels merge single numbers, so larger elements are sorted by their positions.
fn sort<T: Storable>(
    queue: &Queue,
    keys: &mut Slice<T>,
    values: Option<&Slice<impl Element>>,
    less: impl Fn(LoadedExpr<T>, LoadedExpr<T>) -> Expr<bool>,
) -> Result<()> {
    if ElementType::of::<T>().is_number() {
        let less = |_: &mut Tracer<'_>, a, b| less(T::load(a), T::load(b));
        merger(queue, keys, values)?.by_callback::<T>(less).sort()
    } else if u32::try_from(keys.len()).is_ok() {
        sort_through_positions::<T, u32>(queue, keys, values, less)
    } else {
        sort_through_positions::<T, u64>(queue, keys, values, less)
    }
}

fn sort_through_positions<T: Storable, I: Index>(
    queue: &Queue,
    keys: &mut Slice<T>,
    values: Option<&Slice<impl Element>>,
    less: impl Fn(LoadedExpr<T>, LoadedExpr<T>) -> Expr<bool>,
) -> Result<()> {
    // This comes first, so that a full device does not part the values from their keys.
    // SAFETY: the pass below writes each element.
    let sorted = unsafe { queue.uninit::<T>(keys.len()) }?;
    let order = sort_positions::<T, I>(queue, keys, values, less)?;
    let (positions, unsorted) = (order.iter(), &*keys);
    let mut pass = Pass::over(queue, &MAP, &positions)?;
    pass.tracer.output(&sorted, Overwrite);
    map::run(pass, |tracer, at| {
        let position = positions.trace(tracer, at).item;
        element_at(tracer, unsorted, position)
    })?;
    queue.copy(keys, &sorted)
}

/// The positions of `keys` in sorted order. It moves `values` into that order too.
fn sort_positions<T: Storable, I: Index>(
    queue: &Queue,
    keys: &Slice<T>,
    values: Option<&Slice<impl Element>>,
    less: impl Fn(LoadedExpr<T>, LoadedExpr<T>) -> Expr<bool>,
) -> Result<Buffer<I>> {
    let order = range(0..keys.len() as u64)
        .map(Expr::cast::<I>)
        .collect(queue)?;
    let by_element = merger(queue, &order, values)?.by_callback::<I>(|tracer, a, b| {
        let [a, b] = [a, b].map(|position| T::load(element_at(tracer, keys, position)));
        less(a, b)
    });
    by_element.sort()?;
    Ok(order)
}

/// A kernel may compare a stray position, past the end of a run or behind a failed command.
fn element_at<'a, T: Storable, I: Index>(
    tracer: &mut Tracer<'a>,
    elements: &'a Slice<T>,
    position: Expr<I>,
) -> T::Expr {
    let at = position.cast::<u64>();
    tracer.read_when(at.lt(elements.len() as u64), elements, at)
}

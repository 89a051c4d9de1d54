//! Sorting.

mod by;
#[cfg(feature = "half")]
mod halves;
pub(crate) mod known_answers;
mod merge;
mod method;
mod radix;
mod table;
#[cfg(test)]
mod tests;
mod top;

use claret::Access::Write;
use claret::{Buffer, Element, Queue, Result, Slice};

pub use self::by::SortBy;
#[cfg(feature = "half")]
pub use self::halves::SortHalves;
pub(crate) use self::merge::Merger;
use self::method::Method;
use self::table::Order::{Ascending, Descending};
pub(crate) use self::table::{KEYS, Order, Placed, Table, describe_keys, flip};
use crate::checks::Merging::WithinSegments;
use crate::checks::{self, Variant};
use crate::error::invalid;
use crate::{Chain, Collect, Index, Iterate, Reduce, Scalar};

/// Sorting a buffer, or a slice of one, in place.
///
/// Every sort is stable: equal keys keep their order, when descending too. Floats are in the order
/// of [`f32::total_cmp`]. A sort needs room for one more copy of what it moves, and does not wait
/// for the device unless it says so.
///
/// ```
/// use claret_algo::prelude::*;
///
/// let queue = claret::Queue::best()?;
/// let mut ages = queue.upload(&[41u8, 7, 41, 23])?;
/// let mut ids = queue.upload(&[100u32, 101, 102, 103])?;
/// ages.sort_pairs(&queue, &mut ids)?;
/// assert_eq!(queue.download(&ages)?, [7, 23, 41, 41]);
/// assert_eq!(queue.download(&ids)?, [101, 103, 100, 102]);
/// # Ok::<(), claret::Error>(())
/// ```
///
/// # Errors
/// Each method fails as [every algorithm](crate#errors) can. If keys and values differ in length,
/// or there is no room for the copy, the input is left as it was.
pub trait Sort<K: Scalar> {
    /// Sorts from least to greatest.
    #[doc(alias = "radix_sort", alias = "stable_sort")]
    fn sort(&mut self, queue: &Queue) -> Result<()>;

    /// Sorts from greatest to least.
    fn sort_descending(&mut self, queue: &Queue) -> Result<()>;

    /// Sorts from least to greatest, and moves each of `values` with its key.
    fn sort_pairs<V: Element>(&mut self, queue: &Queue, values: &mut Slice<V>) -> Result<()>;

    /// Sorts from greatest to least, and moves each of `values` with its key.
    fn sort_pairs_descending<V: Element>(
        &mut self,
        queue: &Queue,
        values: &mut Slice<V>,
    ) -> Result<()>;

    /// The positions of the keys from least to greatest. The keys stay where they are.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let order = queue.upload(&[0.5f32, -1.0, 0.25])?.argsort::<u32>(&queue)?;
    /// assert_eq!(queue.download(&order)?, [1, 2, 0]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also if a position would not fit in `I`.
    fn argsort<I: Index>(&self, queue: &Queue) -> Result<Buffer<I>>;

    /// Like [`argsort`](Self::argsort), from greatest to least.
    fn argsort_descending<I: Index>(&self, queue: &Queue) -> Result<Buffer<I>>;

    /// Sorts each segment on its own. Segment `k` runs from `offsets[k]` to `offsets[k + 1]`.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let mut rows = queue.upload(&[3i16, 1, 2, 9, 0])?;
    /// rows.sort_by_segment(&queue, &queue.upload(&[0u32, 3, 5])?)?;
    /// assert_eq!(queue.download(&rows)?, [1, 2, 3, 0, 9]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also unless the offsets start at 0, never fall, and end at the length. This waits for the
    /// device to check that.
    #[doc(alias = "segmented_sort")]
    fn sort_by_segment<I: Index>(&mut self, queue: &Queue, offsets: &Slice<I>) -> Result<()>;

    /// Like [`sort_by_segment`](Self::sort_by_segment), from greatest to least.
    fn sort_by_segment_descending<I: Index>(
        &mut self,
        queue: &Queue,
        offsets: &Slice<I>,
    ) -> Result<()>;

    /// Like [`sort_by_segment`](Self::sort_by_segment), and moves each of `values` with its key.
    fn sort_pairs_by_segment<V: Element, I: Index>(
        &mut self,
        queue: &Queue,
        values: &mut Slice<V>,
        offsets: &Slice<I>,
    ) -> Result<()>;

    /// Like [`sort_pairs_by_segment`](Self::sort_pairs_by_segment), from greatest to least.
    fn sort_pairs_by_segment_descending<V: Element, I: Index>(
        &mut self,
        queue: &Queue,
        values: &mut Slice<V>,
        offsets: &Slice<I>,
    ) -> Result<()>;

    /// The `k` greatest keys, greatest first, and their positions; all keys if there are fewer.
    /// Among equal keys the earlier are taken. This waits for the device.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let (best, positions) = queue.upload(&[0.1f32, 0.7, 0.3, 0.9])?.top_k::<u32>(&queue, 2)?;
    /// assert_eq!(queue.download(&best)?, [0.9, 0.7]);
    /// assert_eq!(queue.download(&positions)?, [3, 1]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also if a position would not fit in `I`.
    #[doc(alias = "partial_sort", alias = "nth_element")]
    fn top_k<I: Index>(&self, queue: &Queue, k: usize) -> Result<(Buffer<K>, Buffer<I>)>;

    /// Like [`top_k`](Self::top_k), for the least keys, least first.
    fn bottom_k<I: Index>(&self, queue: &Queue, k: usize) -> Result<(Buffer<K>, Buffer<I>)>;

    /// Whether [`sort`](Self::sort) would change nothing. This waits for the device.
    fn is_sorted(&self, queue: &Queue) -> Result<bool>;
}

impl<K: Scalar> Sort<K> for Slice<K> {
    fn sort(&mut self, queue: &Queue) -> Result<()> {
        sort_table(queue, Table::of_keys(self, Write), Ascending)
    }

    fn sort_descending(&mut self, queue: &Queue) -> Result<()> {
        sort_table(queue, Table::of_keys(self, Write), Descending)
    }

    fn sort_pairs<V: Element>(&mut self, queue: &Queue, values: &mut Slice<V>) -> Result<()> {
        sort_table(queue, Table::of_pairs(self, values, Write)?, Ascending)
    }

    fn sort_pairs_descending<V: Element>(
        &mut self,
        queue: &Queue,
        values: &mut Slice<V>,
    ) -> Result<()> {
        sort_table(queue, Table::of_pairs(self, values, Write)?, Descending)
    }

    fn argsort<I: Index>(&self, queue: &Queue) -> Result<Buffer<I>> {
        argsort(queue, self, Ascending)
    }

    fn argsort_descending<I: Index>(&self, queue: &Queue) -> Result<Buffer<I>> {
        argsort(queue, self, Descending)
    }

    fn sort_by_segment<I: Index>(&mut self, queue: &Queue, offsets: &Slice<I>) -> Result<()> {
        Merger::new(
            queue,
            Table::of_keys(self, Write),
            Ascending,
            WithinSegments,
        )?
        .within(offsets)?
        .sort()
    }

    fn sort_by_segment_descending<I: Index>(
        &mut self,
        queue: &Queue,
        offsets: &Slice<I>,
    ) -> Result<()> {
        Merger::new(
            queue,
            Table::of_keys(self, Write),
            Descending,
            WithinSegments,
        )?
        .within(offsets)?
        .sort()
    }

    fn sort_pairs_by_segment<V: Element, I: Index>(
        &mut self,
        queue: &Queue,
        values: &mut Slice<V>,
        offsets: &Slice<I>,
    ) -> Result<()> {
        Merger::new(
            queue,
            Table::of_pairs(self, values, Write)?,
            Ascending,
            WithinSegments,
        )?
        .within(offsets)?
        .sort()
    }

    fn sort_pairs_by_segment_descending<V: Element, I: Index>(
        &mut self,
        queue: &Queue,
        values: &mut Slice<V>,
        offsets: &Slice<I>,
    ) -> Result<()> {
        Merger::new(
            queue,
            Table::of_pairs(self, values, Write)?,
            Descending,
            WithinSegments,
        )?
        .within(offsets)?
        .sort()
    }

    fn top_k<I: Index>(&self, queue: &Queue, k: usize) -> Result<(Buffer<K>, Buffer<I>)> {
        top::first(queue, self, k, Descending)
    }

    fn bottom_k<I: Index>(&self, queue: &Queue, k: usize) -> Result<(Buffer<K>, Buffer<I>)> {
        top::first(queue, self, k, Ascending)
    }

    fn is_sorted(&self, queue: &Queue) -> Result<bool> {
        let Some(pairs) = self.len().checked_sub(1) else {
            return Ok(true);
        };
        let later = self.slice(1..)?;
        self.iter()
            .take(pairs)
            .zip(&later)
            .all(queue, |(key, next)| !next.total_lt(key))
    }
}

fn sort_table(queue: &Queue, table: Table<'_>, order: Order) -> Result<()> {
    let wanted = crate::tuning::of(queue)?;
    if table.len < 2 {
        return Ok(());
    }
    let method = |tuning| Method::of(queue.device(), tuning, &table);
    let variant = || Variant::Sort(table.rows(), method(&wanted).length);
    let tuning = checks::passing(queue, wanted, variant)?;
    method(&tuning).run(queue, tuning, table, order)
}

fn argsort<K: Scalar, I: Index>(queue: &Queue, keys: &Slice<K>, order: Order) -> Result<Buffer<I>> {
    check_positions::<I>(keys.len().saturating_sub(1))?;
    let (keys, positions) = keys
        .iter()
        .enumerate()
        .map(|(at, key)| (key, at.cast::<I>()))
        .collect(queue)?;
    sort_table(queue, Table::of_pairs(&keys, &positions, Write)?, order)?;
    Ok(positions)
}

/// Refuses an index type that cannot hold the position `greatest`.
pub(crate) fn check_positions<I: Index>(greatest: usize) -> Result<()> {
    let most: u64 = I::MAX.into();
    if greatest as u64 <= most {
        return Ok(());
    }
    Err(invalid(format!(
        "positions reach {greatest}, and {} holds at most {most}; ask for u64",
        std::any::type_name::<I>()
    )))
}

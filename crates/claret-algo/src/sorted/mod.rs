//! Merging, searching and set operations on sorted keys.

pub(crate) mod known_answers;
mod search;

use claret::Access::{Read, Write};
use claret::{Buffer, Element, Queue, Result, Slice};

use crate::checks::Merging::TwoTables;
use crate::sort::{Merger, Order, Table};
use crate::{Chain, Collect, Index, Iterate, Scalar, Selected, constant};

/// Algorithms on keys that are in the order which [`sort`](crate::Sort::sort) leaves.
///
/// That is not checked. Keys in another order give results of no use, but do no harm. None of these
/// waits for the device.
///
/// The set operations count repeats: the n-th of some equal keys on one side is the partner of the
/// n-th on the other. Floats are equal if their bits are.
///
/// ```
/// use claret_algo::prelude::*;
///
/// let queue = claret::Queue::best()?;
/// let (a, b) = (queue.upload(&[1u32, 2, 2, 5])?, queue.upload(&[2u32, 3, 5])?);
/// assert_eq!(queue.download(&a.merge(&queue, &b)?)?, [1, 2, 2, 2, 3, 5, 5]);
/// assert_eq!(queue.download(&a.lower_bounds::<u32>(&queue, &b)?)?, [1, 3, 3]);
/// assert_eq!(queue.download(&a.union(&queue, &b)?)?, [1, 2, 2, 3, 5]);
/// assert_eq!(queue.download(&a.difference(&queue, &b)?)?, [1, 2]);
/// # Ok::<(), claret::Error>(())
/// ```
///
/// # Errors
/// Each method fails as [every algorithm](crate#errors) can.
pub trait Sorted<K: Scalar> {
    /// These keys and the other's, in order.
    fn merge(&self, queue: &Queue, other: &Slice<K>) -> Result<Buffer<K>>;

    /// Merges as [`merge`](Self::merge) does, with a value for each key. Among equal keys, these
    /// come before the other's.
    #[doc(alias = "merge_by_key")]
    fn merge_pairs<V: Element>(
        &self,
        queue: &Queue,
        values: &Slice<V>,
        other: &Slice<K>,
        other_values: &Slice<V>,
    ) -> Result<(Buffer<K>, Buffer<V>)>;

    /// For each of `needles`, which may be in any order, how many keys are less than it.
    ///
    /// # Errors
    /// Also if the number of keys does not fit in `I`.
    #[doc(alias = "lower_bound", alias = "searchsorted", alias = "binary_search")]
    fn lower_bounds<I: Index>(&self, queue: &Queue, needles: &Slice<K>) -> Result<Buffer<I>>;

    /// Like [`lower_bounds`](Self::lower_bounds), but counts the keys that equal a needle too.
    #[doc(alias = "upper_bound")]
    fn upper_bounds<I: Index>(&self, queue: &Queue, needles: &Slice<K>) -> Result<Buffer<I>>;

    /// These keys, and those of the other's that have no partner, in order.
    #[doc(alias = "set_union")]
    fn union(&self, queue: &Queue, other: &Slice<K>) -> Result<Selected<K>>;

    /// Those of these keys that have a partner.
    #[doc(alias = "set_intersection")]
    fn intersection(&self, queue: &Queue, other: &Slice<K>) -> Result<Selected<K>>;

    /// Those of these keys that have no partner.
    #[doc(alias = "set_difference")]
    fn difference(&self, queue: &Queue, other: &Slice<K>) -> Result<Selected<K>>;

    /// The keys of either side that have no partner, in order.
    #[doc(alias = "set_symmetric_difference")]
    fn symmetric_difference(&self, queue: &Queue, other: &Slice<K>) -> Result<Selected<K>>;
}

impl<K: Scalar> Sorted<K> for Slice<K> {
    fn merge(&self, queue: &Queue, other: &Slice<K>) -> Result<Buffer<K>> {
        // SAFETY: a merge writes every row.
        let keys = unsafe { queue.uninit(self.len().saturating_add(other.len())) }?;
        let merger = Merger::new(
            queue,
            Table::of_keys(&keys, Write),
            Order::Ascending,
            TwoTables,
        )?;
        merger.merge(Table::of_keys(self, Read), Table::of_keys(other, Read))?;
        Ok(keys)
    }

    fn merge_pairs<V: Element>(
        &self,
        queue: &Queue,
        values: &Slice<V>,
        other: &Slice<K>,
        other_values: &Slice<V>,
    ) -> Result<(Buffer<K>, Buffer<V>)> {
        let (first, second) = (
            Table::of_pairs(self, values, Read)?,
            Table::of_pairs(other, other_values, Read)?,
        );
        let len = self.len().saturating_add(other.len());
        // SAFETY: a merge writes every row.
        let (keys, values) = unsafe { (queue.uninit(len)?, queue.uninit(len)?) };
        Merger::new(
            queue,
            Table::of_pairs(&keys, &values, Write)?,
            Order::Ascending,
            TwoTables,
        )?
        .merge(first, second)?;
        Ok((keys, values))
    }

    fn lower_bounds<I: Index>(&self, queue: &Queue, needles: &Slice<K>) -> Result<Buffer<I>> {
        search::bounds(queue, self, needles, false)
    }

    fn upper_bounds<I: Index>(&self, queue: &Queue, needles: &Slice<K>) -> Result<Buffer<I>> {
        search::bounds(queue, self, needles, true)
    }

    fn union(&self, queue: &Queue, other: &Slice<K>) -> Result<Selected<K>> {
        with_unpartnered(queue, self, &queue.filled(1, self.len())?, other)
    }

    fn intersection(&self, queue: &Queue, other: &Slice<K>) -> Result<Selected<K>> {
        marked(queue, self, &search::mark(queue, self, other, true)?)
    }

    fn difference(&self, queue: &Queue, other: &Slice<K>) -> Result<Selected<K>> {
        marked(queue, self, &search::mark(queue, self, other, false)?)
    }

    fn symmetric_difference(&self, queue: &Queue, other: &Slice<K>) -> Result<Selected<K>> {
        with_unpartnered(
            queue,
            self,
            &search::mark(queue, self, other, false)?,
            other,
        )
    }
}

fn marked<K: Scalar>(queue: &Queue, keys: &Slice<K>, marks: &Buffer<u8>) -> Result<Selected<K>> {
    let kept = keys
        .iter()
        .zip(marks)
        .filter(|(_, mark)| mark.ne(constant(0)));
    kept.map(|(key, _)| key).collect(queue)
}

/// The marked ones of `keys`, merged with those of `others` that have no partner.
fn with_unpartnered<K: Scalar>(
    queue: &Queue,
    keys: &Slice<K>,
    marks: &Buffer<u8>,
    others: &Slice<K>,
) -> Result<Selected<K>> {
    let unpartnered = search::mark(queue, others, keys, false)?;
    let (merged, marks) = keys.merge_pairs(queue, marks, others, &unpartnered)?;
    marked(queue, &merged, &marks)
}

//! Sorts of 16-bit floats, through integers of the same order.

use claret::{Buffer, Element, Queue, Result, Slice};

use crate::{Chain, Collect, Expr, Half, Index, Iterate, Sort, constant as c};

/// The methods of [`Sort`] of the same names for 16-bit floats, in the order of their `total_cmp`.
///
/// # Errors
/// Each method fails as [every algorithm](crate#errors) can.
pub trait SortHalves {
    /// Sorts, least first.
    fn sort(&mut self, queue: &Queue) -> Result<()>;

    /// Sorts, greatest first.
    fn sort_descending(&mut self, queue: &Queue) -> Result<()>;

    /// Sorts, and moves each of `values` with its key.
    fn sort_pairs<V: Element>(&mut self, queue: &Queue, values: &mut Slice<V>) -> Result<()>;

    /// Like [`sort_pairs`](Self::sort_pairs), greatest first.
    fn sort_pairs_descending<V: Element>(
        &mut self,
        queue: &Queue,
        values: &mut Slice<V>,
    ) -> Result<()>;

    /// The positions of the keys in sorted order.
    fn argsort<I: Index>(&self, queue: &Queue) -> Result<Buffer<I>>;

    /// Like [`argsort`](Self::argsort), greatest first.
    fn argsort_descending<I: Index>(&self, queue: &Queue) -> Result<Buffer<I>>;
}

impl<H: Half> SortHalves for Slice<H> {
    fn sort(&mut self, queue: &Queue) -> Result<()> {
        by_rank(queue, self, |ranks| Sort::sort(ranks, queue))
    }

    fn sort_descending(&mut self, queue: &Queue) -> Result<()> {
        by_rank(queue, self, |ranks| Sort::sort_descending(ranks, queue))
    }

    fn sort_pairs<V: Element>(&mut self, queue: &Queue, values: &mut Slice<V>) -> Result<()> {
        by_rank(queue, self, |ranks| Sort::sort_pairs(ranks, queue, values))
    }

    fn sort_pairs_descending<V: Element>(
        &mut self,
        queue: &Queue,
        values: &mut Slice<V>,
    ) -> Result<()> {
        by_rank(queue, self, |ranks| {
            Sort::sort_pairs_descending(ranks, queue, values)
        })
    }

    fn argsort<I: Index>(&self, queue: &Queue) -> Result<Buffer<I>> {
        ranks(queue, self)?.argsort(queue)
    }

    fn argsort_descending<I: Index>(&self, queue: &Queue) -> Result<Buffer<I>> {
        ranks(queue, self)?.argsort_descending(queue)
    }
}

/// Turns a float's bits into an integer of the same order, and back.
fn mirror_negatives(bits: Expr<i16>) -> Expr<i16> {
    bits ^ ((bits >> c(15)) & c(i16::MAX))
}

fn ranks<H: Half>(queue: &Queue, keys: &Slice<H>) -> Result<Buffer<i16>> {
    keys.cast::<i16>()?
        .iter()
        .map(mirror_negatives)
        .collect(queue)
}

/// Sorts a copy, so that a refusal leaves the keys as they were.
fn by_rank<H: Half>(
    queue: &Queue,
    keys: &mut Slice<H>,
    sort: impl FnOnce(&mut Slice<i16>) -> Result<()>,
) -> Result<()> {
    let mut ranks = ranks(queue, keys)?;
    // A sort that fails part of the way has moved the values, so the keys must follow even then.
    let sorted = sort(&mut ranks);
    let restored = ranks.iter().map(mirror_negatives);
    sorted.and(restored.collect_into(queue, &mut keys.cast_mut::<i16>()?))
}

//! Scans and reductions over each run of equal keys.

use claret::{Queue, Result};

use crate::chain::{Borrowed, Dense, ExprOf, IntoChain, Length};
use crate::collect::Collected;
use crate::error::same_length;
use crate::expr::all_equal;
use crate::op::{self, Operation};
use crate::pass::Pass;
use crate::runs::{self, Restarting, Runs};
use crate::scan::{self, SCAN};
use crate::tracer::Tracer;
use crate::{Chain, Expr, Scalar, Selected, Value, constant, map, rounding};

type KeyOf<K> = <<K as IntoChain>::Chain as Chain>::Item;
/// A key, whether it heads a run, and the element beside it.
type Keyed<K, C> = ((<K as Chain>::Item, bool), <C as Chain>::Item);

/// Scans and reductions that start afresh wherever a key differs from the one before it.
///
/// Keys are compared with `==`. To group all equal keys, sort by them first.
///
/// # Errors
/// Each method fails as [every algorithm](crate#errors) can.
pub trait ByKey: Chain<Length: Dense> {
    /// [`scan`](crate::Scan::scan)s each run.
    fn scan_by_key<K: IntoChain<Chain: Chain<Length = Self::Length>>>(
        self,
        queue: &Queue,
        keys: K,
        operation: impl Operation<Self::Item>,
    ) -> Result<Collected<Self>> {
        scan_keyed(queue, self, keys.into_chain(), None, operation)
    }

    /// [`exclusive_scan`](crate::Scan::exclusive_scan)s each run, from `first`.
    fn exclusive_scan_by_key<K: IntoChain<Chain: Chain<Length = Self::Length>>>(
        self,
        queue: &Queue,
        keys: K,
        first: Self::Item,
        operation: impl Operation<Self::Item>,
    ) -> Result<Collected<Self>> {
        scan_keyed(queue, self, keys.into_chain(), Some(first), operation)
    }

    /// Each run's first key, with the fold of its elements.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let (shops, sales) = (queue.upload(&[7u8, 7, 2])?, queue.upload(&[1.5f32, 2.0, 4.0])?);
    /// let totals = sales.iter().reduce_by_key(&queue, &shops, op::Sum)?;
    /// assert_eq!(queue.download(&totals)?, [(7, 3.5), (2, 4.0)]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    fn reduce_by_key<K: IntoChain<Chain: Chain<Length = Self::Length>>>(
        self,
        queue: &Queue,
        keys: K,
        operation: impl Operation<Self::Item>,
    ) -> Result<Selected<(KeyOf<K>, Self::Item)>> {
        reduce_keyed(queue, self, keys.into_chain(), operation, |_, _, _, _| ())
    }

    /// Each run's first key, with the sum of its elements. Integers do not wrap, as they do with
    /// [`op::Sum`], and this waits for the device to check that.
    ///
    /// # Errors
    /// If a run's sum does not fit in the elements' type, or a sum on the way to it.
    fn sum_by_key<K: IntoChain<Chain: Chain<Length = Self::Length>>>(
        self,
        queue: &Queue,
        keys: K,
    ) -> Result<Selected<(KeyOf<K>, Self::Item)>>
    where
        Self::Item: Scalar,
    {
        reduce_keyed(
            queue,
            self,
            keys.into_chain(),
            op::Sum,
            |tracer, goes_on, sum, term| tracer.check_sum(goes_on, sum, term),
        )
    }

    /// The first element of each run of equal ones, with the run's length.
    #[doc(alias = "run_length_encode")]
    fn run_lengths(self, queue: &Queue) -> Result<Selected<(Self::Item, u64)>> {
        let ones = Borrowed(&self).map(|_| constant(1u64));
        ones.reduce_by_key(queue, Borrowed(&self), op::Sum)
    }
}

impl<C: Chain<Length: Dense>> ByKey for C {}

/// The positions that both values and keys have.
fn keyed<'c, C: Chain<Length: Dense>, K: Chain<Length = C::Length>>(
    values: &'c C,
    keys: &'c K,
) -> Result<impl Chain<Item = C::Item, Length = C::Length>> {
    if C::Length::IS_EXACT {
        same_length("values", values.bound()?, "keys", keys.bound()?)?;
    }
    Ok(Borrowed(values).zip(Borrowed(keys)).map(|(value, _)| value))
}

/// `check` sees whether an element continues a run, the fold before it, and the element.
fn reduce_keyed<C: Chain<Length: Dense>, K: Chain<Length = C::Length>>(
    queue: &Queue,
    values: C,
    keys: K,
    operation: impl Operation<C::Item>,
    check: impl FnOnce(&mut Tracer<'_>, Expr<bool>, ExprOf<C>, ExprOf<C>),
) -> Result<Selected<(K::Item, C::Item)>> {
    let (both, heads) = (keyed(&values, &keys)?, Keys::new(queue, &keys)?);
    // SAFETY: the scan writes a key and a fold for each run that it counts.
    let out = unsafe { <(K::Item, C::Item)>::allocate(queue, both.bound()?) }?;
    let count = queue.zeroed::<u64>(1)?;
    let mut pass = Pass::over(queue, &SCAN, &both)?;
    let restarting = Restarting(operation);
    runs::load(
        &mut pass,
        &heads,
        |tracer, at, key, is_head| ((key, is_head), values.trace(tracer, at).item),
        || (map::zero(), restarting.0.identity()),
    );
    pass.operation::<Keyed<K, C>, (u64, C::Item)>(&restarting, |((_, is_head), value)| {
        (is_head.cast(), value)
    });
    pass.tracer
        .callback::<<Keyed<K, C> as Value>::Expr>("spare_head", |_| {
            ((map::zero(), constant(true)), map::zero())
        });
    scan::run::<Keyed<K, C>, (u64, C::Item), _>(pass, |tracer, step| {
        let ((key, is_head), one) = (step.item.0, constant(1));
        check(tracer, !is_head, step.before.1, step.item.1);
        let is_stored = step
            .head_limit
            .map_or(is_head, |limit| is_head & step.before.0.lt(limit));
        tracer.write_when(is_stored, &out.0, step.before.0, key);
        // A head ends the run before it. For the first head that index is out of range.
        tracer.write_when(is_stored, &out.1, step.before.0 - one, step.before.1);
        let is_last = (step.at + one).eq(both.extent(tracer));
        tracer.write_when(is_last, &out.1, step.through.0 - one, step.through.1);
        tracer.write_when(is_last, &count, constant(0), step.through.0);
        is_last
    })?;
    Ok(Selected::from_parts(out, count))
}

fn scan_keyed<C: Chain<Length: Dense>, K: Chain<Length = C::Length>>(
    queue: &Queue,
    values: C,
    keys: K,
    first: Option<C::Item>,
    operation: impl Operation<C::Item>,
) -> Result<Collected<C>> {
    runs::scan_each(
        queue,
        &keyed(&values, &keys)?,
        &Keys::new(queue, &keys)?,
        first,
        operation,
    )
}

struct Keys<'k, K: Chain> {
    chain: &'k K,
    stored: Option<<K::Item as Value>::Buffers>,
}

impl<'k, K: Chain> Keys<'k, K> {
    fn new(queue: &Queue, chain: &'k K) -> Result<Self> {
        let stored = rounding::store_if_it_may_vary(queue, chain, |traced| traced.item)?;
        Ok(Self { chain, stored })
    }
}

impl<K: Chain> Runs for Keys<'_, K> {
    type Key = ExprOf<K>;

    fn key<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Self::Key {
        // Tracing checks the chain's indices. The compiler drops the rest if it is not used.
        let computed = self.chain.trace(tracer, at).item;
        self.stored
            .as_ref()
            .map_or(computed, |keys| tracer.read(keys, at))
    }

    fn starts(previous: Self::Key, key: Self::Key) -> Expr<bool> {
        !all_equal(previous, key)
    }
}

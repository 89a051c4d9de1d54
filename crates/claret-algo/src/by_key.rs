//! Scans and reductions over each run of equal keys.

use claret::{Queue, Result};

use crate::chain::{Borrowed, Dense, ExprOf, IntoChain};
use crate::collect::Collected;
use crate::error::same_length;
use crate::expr::all_equal;
use crate::op::{self, Operation};
use crate::pass::Pass;
use crate::recipe::Recipe;
use crate::runs::{self, Restarting, Runs};
use crate::scan::{self, SCAN};
use crate::{Chain, Expr, Selected, Value, constant, map};

type KeyOf<K> = <<K as IntoChain>::Chain as Chain>::Item;
/// A key, whether it heads a run, and the element beside it.
type Keyed<K, C> = ((KeyOf<K>, bool), <C as Chain>::Item);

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
        let keys = keys.into_chain();
        let (both, heads) = (keyed(&self, &keys)?, Keys(&keys));
        // SAFETY: the scan writes a key and a fold for each run that it counts.
        let out = unsafe { <(KeyOf<K>, Self::Item)>::allocate(queue, both.bound()?) }?;
        let count = queue.zeroed::<u64>(1)?;
        let mut pass = Pass::over(queue, &SCAN, &both)?;
        let restarting = Restarting(operation);
        runs::load(
            &mut pass,
            &heads,
            |hook, at, key, is_head| ((key, is_head), self.trace(hook, at).item),
            || (map::zero(), restarting.0.identity()),
        );
        pass.operation::<Keyed<K, Self>, (u64, Self::Item)>(
            &restarting,
            |((_, is_head), value)| (is_head.cast(), value),
        );
        pass.recipe
            .hook::<<Keyed<K, Self> as Value>::Expr>("spare_head", |_| {
                ((map::zero(), constant(true)), map::zero())
            });
        scan::run::<Keyed<K, Self>, (u64, Self::Item), _>(pass, |hook, step| {
            let ((key, is_head), one) = (step.item.0, constant(1));
            hook.write_when(is_head, &out.0, step.before.0, key);
            // A head ends the run before it. For the first head that index is out of range.
            hook.write_when(is_head, &out.1, step.before.0 - one, step.before.1);
            let is_last = (step.at + one).eq(both.extent(hook));
            hook.write_when(is_last, &out.1, step.through.0 - one, step.through.1);
            hook.write_when(is_last, &count, constant(0), step.through.0);
            is_last
        })?;
        Ok(Selected::from_parts(out, count))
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
    same_length("values", values.bound()?, "keys", keys.bound()?)?;
    Ok(Borrowed(values).zip(Borrowed(keys)).map(|(value, _)| value))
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
        &Keys(&keys),
        first,
        operation,
    )
}

struct Keys<'k, K>(&'k K);

impl<K: Chain> Runs for Keys<'_, K> {
    type Key = ExprOf<K>;

    fn key<'a>(&'a self, hook: &mut Recipe<'a>, at: Expr<u64>) -> Self::Key {
        self.0.trace(hook, at).item
    }

    fn starts(previous: Self::Key, key: Self::Key) -> Expr<bool> {
        !all_equal(previous, key)
    }
}

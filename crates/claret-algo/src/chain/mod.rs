//! Chains: sequences that are described on the host and computed on the device.

mod adapters;
mod length;
mod sources;

use claret::{Result, Slice};

pub(crate) use self::adapters::{Borrowed, previous_or_first};
pub use self::adapters::{Enumerate, Filter, Gather, Map, Rev, Take, Unique, With, Zip};
pub use self::length::{Counted, Dense, Exact, Filtered, Length};
pub(crate) use self::sources::checked_length;
pub use self::sources::{IntoChain, Iter, Iterate, Range, SelectedIter, range};
use crate::expr::only_if;
use crate::tracer::Tracer;
use crate::{Expr, Integer, OnDevice, Storable, Symbolic, Value, constant};

/// What a closure sees of a chain's element.
pub type ExprOf<C> = <<C as Chain>::Item as Value>::Expr;

/// A chain's element at one position.
pub struct Traced<S> {
    pub(crate) item: S,
    /// Whether it has passed the filters, if there are any.
    pub(crate) kept: Option<Expr<bool>>,
}

impl<S> Traced<S> {
    pub(crate) fn new(item: S) -> Self {
        Self { item, kept: None }
    }

    pub(crate) fn kept(&self) -> Expr<bool> {
        self.kept.unwrap_or(constant(true))
    }

    fn map<R>(self, change: impl FnOnce(S) -> R) -> Traced<R> {
        Traced {
            item: only_if_kept(self.kept, || change(self.item)),
            kept: self.kept,
        }
    }
}

/// Keeps the device functions that `body` calls from the elements that a filter has dropped.
fn only_if_kept<R>(kept: Option<Expr<bool>>, body: impl FnOnce() -> R) -> R {
    match kept {
        Some(kept) => only_if(kept, body),
        None => body(),
    }
}

/// A sequence on the device, like an [`Iterator`].
///
/// Nothing runs until an algorithm ends the chain, and then all its steps are part of that
/// algorithm's kernel. The algorithms are in [`Collect`](crate::Collect),
/// [`Reduce`](crate::Reduce), [`Scan`](crate::Scan), [`ByKey`](crate::ByKey),
/// [`BySegment`](crate::BySegment) and [`Histogram`](crate::Histogram).
///
/// ```
/// use claret_algo::prelude::*;
///
/// let queue = claret::Queue::best()?;
/// let velocity = queue.upload(&[1.0f32, 2.0, 3.0])?;
/// let mass = queue.upload(&[2.0f32, 2.0, 4.0])?;
/// let energy = velocity.iter().zip(&mass).map(|(v, m)| 0.5 * m * v * v).sum(&queue)?;
/// assert_eq!(energy, 23.0);
/// # Ok::<(), claret::Error>(())
/// ```
#[must_use = "a chain does nothing until an algorithm ends it"]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a sequence on the device",
    note = "pass a chain or `&buffer`; `queue.upload(..)` makes a buffer of the host's data"
)]
pub trait Chain: Sized {
    /// The type of the elements.
    type Item: Value;
    /// What is known about their number.
    type Length: Length;

    /// The most positions that there can be, or why the chain is not valid.
    #[doc(hidden)]
    fn bound(&self) -> Result<usize>;
    /// The number of positions: at most the bound.
    #[doc(hidden)]
    fn extent<'a>(&'a self, tracer: &mut Tracer<'a>) -> Expr<u64>;
    /// The count of the selection that the chain starts from. The extent is that or the bound,
    /// whichever is less.
    #[doc(hidden)]
    fn device_count(&self) -> Option<&OnDevice<u64>> {
        None
    }
    /// The element at a position below the extent.
    #[doc(hidden)]
    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<ExprOf<Self>>;

    /// Replaces each element with what `change` makes of it.
    ///
    /// A plain number in the result is written `Expr::from(number)`.
    #[doc(alias = "transform")]
    fn map<S: Symbolic, F: Fn(ExprOf<Self>) -> S>(self, change: F) -> Map<Self, F> {
        Map {
            chain: self,
            change,
        }
    }

    /// Keeps the elements for which `keep` holds, in order.
    #[doc(alias = "copy_if", alias = "compact")]
    fn filter<F: Fn(ExprOf<Self>) -> Expr<bool>>(self, keep: F) -> Filter<Self, F> {
        Filter { chain: self, keep }
    }

    /// Pairs each element with that of `other` at the same position.
    ///
    /// Lengths that differ make the algorithm fail. To compare those of two different
    /// [`Selected`](crate::Selected) results, it first waits for the device.
    fn zip<O: IntoChain>(self, other: O) -> Zip<Self, O::Chain>
    where
        Self::Length: Dense,
        O::Chain: Chain<Length = Self::Length>,
    {
        Zip {
            first: self,
            second: other.into_chain(),
        }
    }

    /// Pairs each element with a result that is still on the device.
    fn with<V: Value>(self, value: &OnDevice<V>) -> With<'_, Self, V> {
        With { chain: self, value }
    }

    /// Puts its position, a `u64`, before each element.
    fn enumerate(self) -> Enumerate<Self>
    where
        Self::Length: Dense,
    {
        Enumerate { chain: self }
    }

    /// Reverses the order.
    #[doc(alias = "reverse")]
    fn rev(self) -> Rev<Self> {
        Rev { chain: self }
    }

    /// Keeps the first `count` elements, or all if there are fewer.
    fn take(self, count: usize) -> Take<Self>
    where
        Self::Length: Dense,
    {
        Take { chain: self, count }
    }

    /// Keeps the first of each run of equal elements, as [`Vec::dedup`] does.
    #[doc(alias = "dedup")]
    fn unique(self) -> Unique<Self>
    where
        Self::Length: Dense,
    {
        Unique { chain: self }
    }

    /// Replaces each element with the one that it indexes in `table`.
    ///
    /// An index out of range reads nothing and makes the algorithm fail, so the algorithm waits
    /// for the device before it returns. Work [by segments](crate::BySegment), a
    /// [`scatter_add`](crate::Collect::scatter_add) and recorded commands fail the next wait instead.
    fn gather<T: Storable>(self, table: &Slice<T>) -> Gather<'_, Self, T>
    where
        Self::Item: Integer,
    {
        Gather {
            chain: self,
            table,
            default: None,
        }
    }

    /// Like [`gather`](Self::gather), but an index out of range gives `default`, and nothing waits.
    fn gather_or<T: Storable>(self, table: &Slice<T>, default: T) -> Gather<'_, Self, T>
    where
        Self::Item: Integer,
    {
        Gather {
            chain: self,
            table,
            default: Some(default),
        }
    }
}

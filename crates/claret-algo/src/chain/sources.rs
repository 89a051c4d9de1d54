//! Where chains start.

use claret::{Result, Slice};

use super::{Chain, Counted, Exact, Traced};
use crate::error::invalid;
use crate::tracer::Tracer;
use crate::{Expr, Integer, LoadedExpr, OnDevice, Selected, Storable, Value, constant};

/// Starts a chain from a buffer or a slice of one.
pub trait Iterate<T: Storable> {
    /// The elements, in order, each as its [`Loaded`](Storable::Loaded) type.
    fn iter(&self) -> Iter<'_, T>;
}

impl<T: Storable> Iterate<T> for Slice<T> {
    fn iter(&self) -> Iter<'_, T> {
        Iter { slice: self }
    }
}

/// A chain, or a reference to something that has one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a sequence on the device that chains can read",
    note = "a struct needs `#[derive(claret::Element, claret_algo::Value)]`",
    note = "halves and complex numbers need claret-algo's feature `half` or `num-complex`"
)]
pub trait IntoChain {
    /// The chain's type.
    type Chain: Chain;

    /// The chain.
    fn into_chain(self) -> Self::Chain;
}

#[diagnostic::do_not_recommend]
impl<C: Chain> IntoChain for C {
    type Chain = C;

    fn into_chain(self) -> C {
        self
    }
}

impl<'s, T: Storable> IntoChain for &'s Slice<T> {
    type Chain = Iter<'s, T>;

    fn into_chain(self) -> Iter<'s, T> {
        self.iter()
    }
}

impl<'s, V: Value> IntoChain for &'s Selected<V> {
    type Chain = SelectedIter<'s, V>;

    fn into_chain(self) -> SelectedIter<'s, V> {
        SelectedIter { selected: self }
    }
}

/// See [`Iterate::iter`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct Iter<'s, T: Storable> {
    slice: &'s Slice<T>,
}

impl<T: Storable> Chain for Iter<'_, T> {
    type Item = T::Loaded;
    type Length = Exact;

    fn bound(&self) -> Result<usize> {
        Ok(self.slice.len())
    }

    fn extent<'a>(&'a self, _: &mut Tracer<'a>) -> Expr<u64> {
        (self.slice.len() as u64).into()
    }

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<LoadedExpr<T>> {
        Traced::new(T::load(tracer.read(self.slice, at)))
    }
}

/// See [`Selected::iter`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct SelectedIter<'s, V: Value> {
    selected: &'s Selected<V>,
}

impl<V: Value> Chain for SelectedIter<'_, V> {
    type Item = V;
    type Length = Counted;

    fn bound(&self) -> Result<usize> {
        Ok(self.selected.capacity())
    }

    fn extent<'a>(&'a self, tracer: &mut Tracer<'a>) -> Expr<u64> {
        let count: Expr<u64> = tracer.read(self.selected.count().buffer(), constant(0));
        // A failed command may have left anything in the count.
        count.min(self.selected.capacity() as u64)
    }

    fn device_count(&self) -> Option<&OnDevice<u64>> {
        Some(self.selected.count())
    }

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<V::Expr> {
        Traced::new(tracer.read(self.selected.buffers(), at))
    }
}

/// The integers of a range, which take no memory.
///
/// ```
/// use claret_algo::prelude::*;
///
/// let queue = claret::Queue::best()?;
/// assert_eq!(range(1u64..101).map(|n| n * n).sum(&queue)?, 338_350);
/// # Ok::<(), claret::Error>(())
/// ```
#[doc(alias = "iota")]
pub fn range<T: Integer>(range: std::ops::Range<T>) -> Range<T> {
    let len = (range.end.into() - range.start.into()).max(0) as u64;
    Range {
        start: range.start,
        len,
    }
}

/// See [`range`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct Range<T> {
    start: T,
    len: u64,
}

impl<T: Integer> Chain for Range<T> {
    type Item = T;
    type Length = Exact;

    fn bound(&self) -> Result<usize> {
        checked_length(self.len)
    }

    fn extent<'a>(&'a self, _: &mut Tracer<'a>) -> Expr<u64> {
        self.len.into()
    }

    fn trace<'a>(&'a self, _: &mut Tracer<'a>, at: Expr<u64>) -> Traced<Expr<T>> {
        Traced::new(at.cast::<T>() + self.start)
    }
}

/// Holds a chain that takes no memory to the length of one that does, so positions cannot wrap.
pub(crate) fn checked_length(len: u64) -> Result<usize> {
    match isize::try_from(len) {
        Ok(len) => Ok(len.unsigned_abs()),
        Err(_) => Err(invalid(format!(
            "a chain of {len} elements is longer than the limit, {}",
            isize::MAX
        ))),
    }
}

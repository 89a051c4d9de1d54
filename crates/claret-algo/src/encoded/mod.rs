//! Other crates' numbers, which buffers hold as one or two of the algorithms' own.

use claret::{Element, Queue, Result, Slice};

use crate::chain::{Exact, Traced};
use crate::columns::Columns;
use crate::tracer::Tracer;
use crate::{Chain, Expr, Value};

/// Makes `$type` a [`Value`] that lies in its buffer as one or two lanes of `$lane`.
macro_rules! encoded {
    ($type:ty, $lane:ty, $expr:ty, $capture:expr) => {
        impl crate::value::private::Sealed for $type {}

        impl crate::Value for $type {
            type Expr = $expr;
            type Buffers = claret::Buffer<Self>;

            fn capture(self) -> $expr {
                $capture(self)
            }

            unsafe fn allocate(queue: &claret::Queue, len: usize) -> claret::Result<Self::Buffers> {
                // SAFETY: the caller makes the same promise.
                unsafe { queue.uninit(len) }
            }

            fn truncate(buffer: &mut Self::Buffers, len: usize) {
                buffer.truncate(len);
            }

            fn first(queue: &claret::Queue, buffer: &Self::Buffers) -> claret::Result<Self> {
                let mut first = [Self::default()];
                queue.read(buffer, &mut first).map(|()| first[0])
            }

            fn download(
                queue: &claret::Queue,
                buffer: &Self::Buffers,
                len: usize,
            ) -> claret::Result<Vec<Self>> {
                queue.download(&*buffer.slice(..len)?)
            }
        }

        impl crate::Output<$type> for &mut claret::Slice<$type> {}

        impl<'s> crate::IntoChain for &'s claret::Slice<$type> {
            type Chain = super::Decode<'s, $type>;

            fn into_chain(self) -> Self::Chain {
                super::Decode { slice: self }
            }
        }
    };
}

#[cfg(feature = "num-complex")]
mod complex;
#[cfg(feature = "half")]
mod half;

#[cfg(feature = "num-complex")]
pub use self::complex::ComplexExpr;
#[cfg(feature = "half")]
pub use self::half::{Half, HalfExpr, SortHalves};

/// What a closure sees of an [`Encoded`] number.
type DecodedExpr<T> = <<T as Encoded>::Decoded as Value>::Expr;

/// A number of the `half` or `num-complex` crate, with the feature of that name.
pub trait Encoded: Value + Element {
    /// What chains compute with in its place: `f32` for a 16-bit float, and otherwise itself.
    type Decoded: Value;

    #[doc(hidden)]
    fn decode(stored: Self::Expr) -> DecodedExpr<Self>;
    #[doc(hidden)]
    fn encode(value: DecodedExpr<Self>) -> Self::Expr;
}

/// [`Iterate::iter`](crate::Iterate::iter) and [`InPlace::update`](crate::InPlace::update) for
/// buffers of [`Encoded`] numbers.
pub trait IterateEncoded<T: Encoded> {
    /// The elements, in order, each as its [`Decoded`](Encoded::Decoded) type.
    fn iter(&self) -> Decode<'_, T>;

    /// Replaces each element with what `change` makes of it.
    ///
    /// # Errors
    /// It fails as [every algorithm](crate#errors) can.
    fn update(
        &mut self,
        queue: &Queue,
        change: impl Fn(DecodedExpr<T>) -> DecodedExpr<T>,
    ) -> Result<()>;
}

impl<T: Encoded> IterateEncoded<T> for Slice<T>
where
    Self: Columns,
{
    fn iter(&self) -> Decode<'_, T> {
        Decode { slice: self }
    }

    fn update(
        &mut self,
        queue: &Queue,
        change: impl Fn(DecodedExpr<T>) -> DecodedExpr<T>,
    ) -> Result<()> {
        let changed = self.iter().map(|value| T::encode(change(value)));
        crate::in_place::store(queue, &*self, &changed)
    }
}

/// See [`IterateEncoded::iter`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct Decode<'s, T: Encoded> {
    slice: &'s Slice<T>,
}

impl<T: Encoded> Chain for Decode<'_, T>
where
    Slice<T>: Columns,
{
    type Item = T::Decoded;
    type Length = Exact;

    fn bound(&self) -> Result<usize> {
        Ok(self.slice.len())
    }

    fn extent<'a>(&'a self, _: &mut Tracer<'a>) -> Expr<u64> {
        (self.slice.len() as u64).into()
    }

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<DecodedExpr<T>> {
        Traced::new(T::decode(tracer.read(self.slice, at)))
    }
}

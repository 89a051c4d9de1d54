//! The values that one buffer holds: numbers, and what is made of them.

#[cfg(feature = "num-complex")]
mod complex;
#[cfg(feature = "half")]
mod half;
mod layout;
mod vector;

use claret::{Buffer, Element};

#[cfg(feature = "num-complex")]
pub use self::complex::ComplexExpr;
#[cfg(feature = "half")]
pub use self::half::{Half, HalfExpr};
pub(crate) use self::layout::{ElementType, Part};
pub use self::vector::VectorExpr;
use crate::Value;

/// A [`Value`] that one buffer holds, and so can be iterated, gathered, updated and sorted by
/// comparison.
///
/// | Element | A closure sees |
/// |---|---|
/// | A [`Scalar`](crate::Scalar) | An [`Expr`](crate::Expr) |
/// | A [`Vector`](claret::vector::Vector) | A [`VectorExpr`] |
/// | An array of these | An array |
/// | A struct of these that [derives `Value`](derive@crate::Value) | A struct with the same fields |
/// | `Complex<f32>` and `Complex<f64>`, with the feature `num-complex` | A `ComplexExpr` |
/// | `f16` and `bf16`, with the feature `half` | An `Expr<f32>`. As a lane or a field, a `HalfExpr` |
#[diagnostic::on_unimplemented(
    message = "chains cannot read a buffer of `{Self}`",
    note = "a struct needs `#[derive(claret::Element, claret_algo::Value)]`",
    note = "halves and complex numbers need claret-algo's feature `half` or `num-complex`"
)]
pub trait Storable: Value<Buffers = Buffer<Self>> + Element {
    /// What chains compute with in its place: `f32` for a 16-bit float, and otherwise itself.
    type Loaded: Value;

    /// Converts an element that has been read.
    fn load(stored: Self::Expr) -> LoadedExpr<Self>;

    /// Converts back, which for a 16-bit float rounds.
    fn store(value: LoadedExpr<Self>) -> Self::Expr;
}

/// What a closure sees of an element of a buffer of `T`.
pub type LoadedExpr<T> = <<T as Storable>::Loaded as Value>::Expr;

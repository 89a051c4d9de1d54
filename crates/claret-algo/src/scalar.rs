//! The types that an expression can have.

use std::fmt::Debug;

use claret::Buffer;
use claret::vector::Lanes;
/// A [`Primitive`] type, as a value.
pub use claret_form::Scalar as Type;

use crate::{Expr, Storable, Value};

mod private {
    pub trait Sealed {}
}

/// A type that an [`Expr`] can have: a [`Scalar`] or `bool`.
pub trait Primitive:
    Value<Expr = Expr<Self>, Buffers = Buffer<Self::Stored>> + PartialOrd + Debug + private::Sealed
{
    /// How a buffer holds it: as itself, or for `bool` as a `u8` of 0 or 1.
    type Stored: Scalar;
    #[doc(hidden)]
    const KIND: Type;
    #[doc(hidden)]
    fn raw_bits(self) -> u64;
}

/// A number that the algorithms work on: an integer of 8 to 64 bits, `f32` or `f64`.
pub trait Scalar: Primitive<Stored = Self> + Storable<Loaded = Self> {
    /// The unsigned integer of the same size.
    type Bits: Integer;
    /// Zero.
    const ZERO: Self;
    /// One.
    const ONE: Self;
    #[doc(hidden)]
    const MIN_IDENTITY: Self;
    #[doc(hidden)]
    const MAX_IDENTITY: Self;
    #[doc(hidden)]
    fn as_f64(self) -> f64;
    /// That number, if this type holds it exactly.
    #[doc(hidden)]
    fn from_integer(value: i128) -> Option<Self>;
}

/// A type with `&`, `|`, `^` and `!`: an [`Integer`] or `bool`.
pub trait Bitwise: Primitive {}

/// An integer of 8 to 64 bits.
pub trait Integer: Scalar + Bitwise + Into<i128> {
    /// The least value.
    const MIN: Self;
    /// The greatest value.
    const MAX: Self;
}

/// `f32` or `f64`.
pub trait Float: Scalar + Lanes<2> {
    /// The bits of precision, counting the one that is not stored.
    const MANTISSA_DIGITS: u32;
    /// The value nearest to `value`.
    fn nearest(value: f64) -> Self;
}

/// A type for positions in a buffer: `u32` or `u64`.
pub trait Index: Integer + Into<u64> {}

macro_rules! scalar {
    ($type:ty, $kind:ident, $bits:ty, $min:ident, $max:ident) => {
        impl private::Sealed for $type {}

        impl Primitive for $type {
            type Stored = Self;
            const KIND: Type = Type::$kind;

            fn raw_bits(self) -> u64 {
                <$bits>::from_ne_bytes(self.to_ne_bytes()).into()
            }
        }

        impl Scalar for $type {
            type Bits = $bits;
            const ZERO: Self = 0 as $type;
            const ONE: Self = 1 as $type;
            const MIN_IDENTITY: Self = <$type>::$min;
            const MAX_IDENTITY: Self = <$type>::$max;

            fn as_f64(self) -> f64 {
                self as f64
            }

            fn from_integer(value: i128) -> Option<Self> {
                Some(value as $type).filter(|&narrow| narrow as i128 == value)
            }
        }
    };
}

macro_rules! integers {
    ($($type:ty, $kind:ident, $bits:ty;)*) => {$(
        scalar!($type, $kind, $bits, MAX, MIN);

        impl Bitwise for $type {}

        impl Integer for $type {
            const MIN: Self = <$type>::MIN;
            const MAX: Self = <$type>::MAX;
        }
    )*};
}

macro_rules! floats {
    ($($type:ty, $kind:ident, $bits:ty;)*) => {$(
        scalar!($type, $kind, $bits, NAN, NAN);

        impl Float for $type {
            const MANTISSA_DIGITS: u32 = <$type>::MANTISSA_DIGITS;

            fn nearest(value: f64) -> Self {
                value as $type
            }
        }
    )*};
}

integers! {
    u8, U8, u8;
    u16, U16, u16;
    u32, U32, u32;
    u64, U64, u64;
    i8, I8, u8;
    i16, I16, u16;
    i32, I32, u32;
    i64, I64, u64;
}

floats! {
    f32, F32, u32;
    f64, F64, u64;
}

impl Index for u32 {}
impl Index for u64 {}

impl private::Sealed for bool {}
impl Bitwise for bool {}

impl Primitive for bool {
    type Stored = u8;
    const KIND: Type = Type::Bool;

    fn raw_bits(self) -> u64 {
        self.into()
    }
}

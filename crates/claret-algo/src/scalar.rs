//! The types that an expression can have.

use std::fmt::Debug;

use claret::{Buffer, Element};

use crate::{Expr, Value};

/// A [`Primitive`] type, as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
}

impl Type {
    /// The name in OpenCL C. A `bool` is a `uchar` that holds 0 or 1.
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Bool | Self::U8 => "uchar",
            Self::U16 => "ushort",
            Self::U32 => "uint",
            Self::U64 => "ulong",
            Self::I8 => "char",
            Self::I16 => "short",
            Self::I32 => "int",
            Self::I64 => "long",
            Self::F32 => "float",
            Self::F64 => "double",
        }
    }

    pub(crate) const fn size(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    pub(crate) const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// Whether this is a signed integer type.
    pub(crate) const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// The unsigned type of the same size.
    pub(crate) const fn unsigned(self) -> Self {
        Self::unsigned_of_size(self.size())
    }

    /// The unsigned type of 1, 2, 4 or 8 bytes.
    pub(crate) const fn unsigned_of_size(bytes: usize) -> Self {
        match bytes {
            1 => Self::U8,
            2 => Self::U16,
            4 => Self::U32,
            _ => Self::U64,
        }
    }

    /// The type in which C's arithmetic on this one wraps instead of being undefined.
    pub(crate) const fn wrapping(self) -> Self {
        match self {
            Self::F32 | Self::F64 => self,
            Self::U64 | Self::I64 => Self::U64,
            _ => Self::U32,
        }
    }
}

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
    #[doc(hidden)]
    fn from_stored(stored: Self::Stored) -> Self;
}

/// A number that the algorithms work on: an integer of 8 to 64 bits, `f32` or `f64`.
pub trait Scalar: Primitive<Stored = Self> + Element {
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
pub trait Float: Scalar {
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

            fn from_stored(stored: Self) -> Self {
                stored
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

    fn from_stored(stored: u8) -> Self {
        stored != 0
    }
}

//! The checked arithmetic behind a declaration's expressions.

use std::fmt::Debug;

use crate::vector::{Lanes, Vector};

/// A value that an expression can use.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an operand in a kernel's declaration",
    label = "expected a number or a `bool`",
    note = "for the length of a buffer, write `.len()`"
)]
pub trait Operand {
    /// `i128` for integers and `f64` for floats.
    type Wide: Debug;

    fn widen(&self) -> Self::Wide;
}

/// A type that can be made from a widened value, if that fits.
#[diagnostic::on_unimplemented(
    message = "this expression cannot give a `{Self}`",
    note = "integers and floats do not mix: convert with `as`"
)]
pub trait Computed<Wide>: Sized {
    fn narrow(wide: Wide) -> Option<Self>;
}

/// The target of an `as`, which unlike [`Computed`] may cross between integers and floats.
pub trait Cast<Wide>: Sized {
    fn cast(wide: Wide) -> Option<Self>;
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl Operand for $ty {
            type Wide = i128;

            #[inline]
            fn widen(&self) -> i128 {
                *self as i128
            }
        }

        impl Computed<i128> for $ty {
            #[inline]
            fn narrow(wide: i128) -> Option<Self> {
                wide.try_into().ok()
            }
        }

        impl Cast<i128> for $ty {
            #[inline]
            fn cast(wide: i128) -> Option<Self> {
                Self::narrow(wide)
            }
        }

        impl Cast<f64> for $ty {
            #[inline]
            fn cast(wide: f64) -> Option<Self> {
                wide.is_finite().then_some(wide as i128).and_then(Self::narrow)
            }
        }

        impl Cast<bool> for $ty {
            #[inline]
            fn cast(wide: bool) -> Option<Self> {
                Some(wide.into())
            }
        }
    )*};
}

integers!(i8 u8 i16 u16 i32 u32 i64 u64 isize usize);

macro_rules! floats {
    ($($ty:ty)*) => {$(
        impl Operand for $ty {
            type Wide = f64;

            #[inline]
            fn widen(&self) -> f64 {
                (*self).into()
            }
        }

        impl Computed<f64> for $ty {
            #[inline]
            fn narrow(wide: f64) -> Option<Self> {
                Some(wide as $ty).filter(|narrow| narrow.is_finite() == wide.is_finite())
            }
        }

        impl Cast<f64> for $ty {
            #[inline]
            fn cast(wide: f64) -> Option<Self> {
                Self::narrow(wide)
            }
        }

        impl Cast<i128> for $ty {
            #[inline]
            fn cast(wide: i128) -> Option<Self> {
                Some(wide as $ty)
            }
        }
    )*};
}

floats!(f32 f64);

impl Operand for bool {
    type Wide = bool;

    #[inline]
    fn widen(&self) -> bool {
        *self
    }
}

impl Computed<bool> for bool {
    #[inline]
    fn narrow(wide: bool) -> Option<Self> {
        Some(wide)
    }
}

impl<T: Operand, const N: usize> Operand for [T; N] {
    type Wide = [T::Wide; N];

    #[inline]
    fn widen(&self) -> Self::Wide {
        self.each_ref().map(T::widen)
    }
}

// A part of a shape that is one expression is a number, or an array such as an image's size.
impl Computed<i128> for [usize; 1] {
    #[inline]
    fn narrow(wide: i128) -> Option<Self> {
        Self::narrow([wide])
    }
}

impl<const N: usize> Computed<[i128; N]> for [usize; N] {
    #[inline]
    fn narrow(wide: [i128; N]) -> Option<Self> {
        let mut sizes = [0; N];
        for (size, wide) in sizes.iter_mut().zip(wide) {
            *size = usize::narrow(wide)?;
        }
        Some(sizes)
    }
}

impl<T: Lanes<N> + Debug, const N: usize> Operand for Vector<T, N> {
    type Wide = Self;

    fn widen(&self) -> Self {
        *self
    }
}

impl<T: Lanes<N>, const N: usize> Computed<Self> for Vector<T, N> {
    fn narrow(wide: Self) -> Option<Self> {
        Some(wide)
    }
}

macro_rules! number {
    ($($method:ident($($other:ident)?) => $integer:expr, $float:expr;)*) => {
        /// Operators and methods on widened values. `None` is an overflow or a division by zero.
        pub trait Number: Sized {
            $(fn $method(self $(, $other: Self)?) -> Option<Self>;)*
        }

        impl Number for i128 {
            $(#[inline] fn $method(self $(, $other: Self)?) -> Option<Self> { $integer(self $(, $other)?) })*
        }

        impl Number for f64 {
            $(#[inline] fn $method(self $(, $other: Self)?) -> Option<Self> { Some($float(self $(, $other)?)) })*
        }
    };
}

number! {
    add(other) => i128::checked_add, std::ops::Add::add;
    sub(other) => i128::checked_sub, std::ops::Sub::sub;
    mul(other) => i128::checked_mul, std::ops::Mul::mul;
    div(other) => i128::checked_div, std::ops::Div::div;
    rem(other) => i128::checked_rem, std::ops::Rem::rem;
    neg() => i128::checked_neg, std::ops::Neg::neg;
    abs() => i128::checked_abs, f64::abs;
    min(other) => |a, b| Some(Ord::min(a, b)), f64::min;
    max(other) => |a, b| Some(Ord::max(a, b)), f64::max;
}

/// The operators and methods that only integers have.
pub mod integer {
    #[inline]
    pub fn shl(value: i128, bits: i128) -> Option<i128> {
        value.checked_mul(pow(2, bits)?)
    }

    #[inline]
    pub fn shr(value: i128, bits: i128) -> Option<i128> {
        value.checked_shr(bits.try_into().ok()?)
    }

    #[inline]
    pub fn pow(base: i128, exponent: i128) -> Option<i128> {
        base.checked_pow(exponent.try_into().ok()?)
    }

    #[inline]
    pub fn div_ceil(value: i128, divisor: i128) -> Option<i128> {
        let (quotient, remainder) = (value.checked_div(divisor)?, value.checked_rem(divisor)?);
        Some(quotient + i128::from(remainder != 0 && (remainder > 0) == (divisor > 0)))
    }

    #[inline]
    pub fn next_multiple_of(value: i128, step: i128) -> Option<i128> {
        div_ceil(value, step)?.checked_mul(step)
    }

    #[inline]
    pub fn is_multiple_of(value: i128, step: i128) -> Option<bool> {
        Some(if step == 0 {
            value == 0
        } else {
            value.checked_rem(step)? == 0
        })
    }

    #[inline]
    pub fn is_power_of_two(value: i128) -> Option<bool> {
        Some(value > 0 && value.count_ones() == 1)
    }
}

/// `!`, for `bool` alone: on a widened integer it would flip the wrong number of bits.
#[inline]
pub fn not(value: bool) -> bool {
    !value
}

#[inline]
pub fn index<A: AsRef<[T]> + ?Sized, T: Copy>(array: &A, position: i128) -> Option<T> {
    array.as_ref().get(usize::try_from(position).ok()?).copied()
}

/// Gives `?` a function to return from.
#[inline]
pub fn attempt<T>(expression: impl FnOnce() -> Option<T>) -> Option<T> {
    expression()
}

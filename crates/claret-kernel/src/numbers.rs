//! Bounds for generic arithmetic.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::Data;
use crate::describe::{Call, Operand, Typed, never};
use crate::twins::Reals;

/// An integer, a float or a complex number, in a generic kernel or device function.
pub trait Number:
    Data
    + claret::Element
    + Operand
    + PartialEq
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
}

macro_rules! numbers {
    ($($ty:ident)*) => {$(
        impl Number for $ty {
            const ZERO: Self = 0 as $ty;
            const ONE: Self = 1 as $ty;
        }
    )*};
}

numbers!(u8 u16 u32 u64 i8 i16 i32 i64 f32 f64);

#[cfg(feature = "num-complex")]
macro_rules! complex_numbers {
    ($($ty:ident)*) => {$(
        impl Number for num_complex::Complex<$ty> {
            const ZERO: Self = Self::new(0.0, 0.0);
            const ONE: Self = Self::new(1.0, 0.0);
        }
    )*};
}

#[cfg(feature = "num-complex")]
complex_numbers!(f32 f64);

macro_rules! reals {
    ($($name:ident($($argument:ident),*))*) => {
        /// `f32` or `f64`. Its methods are theirs.
        #[allow(missing_docs)]
        pub trait Real: Number + Reals + PartialOrd + Neg<Output = Self> {
            /// The nearest value. For a constant, the device needs no `f64` arithmetic.
            fn from_f64(value: f64) -> Self;
            $(fn $name(self $(, $argument: Self)*) -> Self;)*
        }

        reals!(@ f32 $($name($($argument),*))*);
        reals!(@ f64 $($name($($argument),*))*);
    };
    (@ $ty:ident $($name:ident($($argument:ident),*))*) => {
        impl Real for $ty {
            fn from_f64(value: f64) -> Self {
                value as $ty
            }

            $(
                #[inline]
                fn $name(self $(, $argument: Self)*) -> Self {
                    <$ty>::$name(self $(, $argument)*)
                }
            )*
        }
    };
}

reals! {
    abs() sqrt() recip() floor() ceil() round() exp() ln() sin() cos() tan() tanh()
    min(other) max(other) powf(exponent) atan2(other) hypot(other) mul_add(factor, term)
}

/// Reads several neighbouring elements of a slice at once.
pub trait ArrayAt<T> {
    /// The `N` elements from `start` on. Where they are aligned, a GPU loads them as vectors.
    fn array_at<const N: usize>(&self, start: usize) -> [T; N];

    /// The twin is here so that it is in scope exactly when the method is.
    #[doc(hidden)]
    fn array_at_needs_the_device_attribute_on_its_impl<const N: usize>(
        &self,
        _: usize,
    ) -> Call<[T; N], Typed<[T; N]>, &Self> {
        never()
    }
}

impl<T: Data> ArrayAt<T> for [T] {
    #[inline]
    fn array_at<const N: usize>(&self, start: usize) -> [T; N] {
        let elements = &self[start..][..N];
        std::array::from_fn(|index| elements[index])
    }
}

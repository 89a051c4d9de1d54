//! Numbers, vectors, complex numbers and halves.

use claret::vector::{Lanes, Vector};
use claret_kernel_macros::builtin;

use crate::Data;
use crate::describe::Operand;

#[builtin]
pub trait Ordered: Ord + Sized {
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn clamp(self, low: Self, high: Self) -> Self;
}

impl<T: Ord> Ordered for T {}

#[builtin]
pub trait Integers: Data {
    type Unsigned;
    type Bytes;

    fn wrapping_add(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    fn wrapping_mul(self, other: Self) -> Self;
    fn wrapping_neg(self) -> Self;
    fn wrapping_shl(self, count: u32) -> Self;
    fn wrapping_shr(self, count: u32) -> Self;
    fn saturating_add(self, other: Self) -> Self;
    fn saturating_sub(self, other: Self) -> Self;
    fn checked_add(self, other: Self) -> Option<Self>;
    fn checked_sub(self, other: Self) -> Option<Self>;
    fn checked_mul(self, other: Self) -> Option<Self>;
    fn overflowing_add(self, other: Self) -> (Self, bool);
    fn overflowing_sub(self, other: Self) -> (Self, bool);
    fn overflowing_mul(self, other: Self) -> (Self, bool);
    fn abs_diff(self, other: Self) -> Self::Unsigned;
    fn pow(self, exponent: u32) -> Self;
    fn ilog2(self) -> u32;
    fn count_ones(self) -> u32;
    fn leading_zeros(self) -> u32;
    fn trailing_zeros(self) -> u32;
    fn rotate_left(self, count: u32) -> Self;
    fn rotate_right(self, count: u32) -> Self;
    fn swap_bytes(self) -> Self;
    fn reverse_bits(self) -> Self;
    fn div_euclid(self, other: Self) -> Self;
    fn rem_euclid(self, other: Self) -> Self;
    fn to_le_bytes(self) -> Self::Bytes;
    fn to_be_bytes(self) -> Self::Bytes;
    #[typed]
    fn from_le_bytes(bytes: Self::Bytes) -> Self;
    #[typed]
    fn from_be_bytes(bytes: Self::Bytes) -> Self;
}

#[builtin]
pub trait Signed: Integers {
    fn wrapping_abs(self) -> Self;
    fn abs(self) -> Self;
    fn unsigned_abs(self) -> Self::Unsigned;
    fn signum(self) -> Self;
}

#[builtin]
pub trait Unsigned: Integers {
    fn div_ceil(self, other: Self) -> Self;
    fn is_multiple_of(self, other: Self) -> bool;
    fn is_power_of_two(self) -> bool;
    fn next_power_of_two(self) -> Self;
}

/// The methods that `Real` has too.
#[builtin]
pub trait Reals: Data {
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn recip(self) -> Self;
    fn floor(self) -> Self;
    fn ceil(self) -> Self;
    fn round(self) -> Self;
    fn exp(self) -> Self;
    fn ln(self) -> Self;
    fn sin(self) -> Self;
    fn cos(self) -> Self;
    fn tan(self) -> Self;
    fn tanh(self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn powf(self, exponent: Self) -> Self;
    fn atan2(self, other: Self) -> Self;
    fn hypot(self, other: Self) -> Self;
    fn mul_add(self, factor: Self, term: Self) -> Self;
    #[typed]
    fn from_f64(value: f64) -> Self;
}

#[builtin]
pub trait Floats: Data {
    type Bits;

    fn signum(self) -> Self;
    fn copysign(self, sign: Self) -> Self;
    fn clamp(self, low: Self, high: Self) -> Self;
    fn rem_euclid(self, other: Self) -> Self;
    fn round_ties_even(self) -> Self;
    fn trunc(self) -> Self;
    fn fract(self) -> Self;
    fn cbrt(self) -> Self;
    fn powi(self, exponent: i32) -> Self;
    fn exp2(self) -> Self;
    fn exp_m1(self) -> Self;
    fn ln_1p(self) -> Self;
    fn log2(self) -> Self;
    fn log10(self) -> Self;
    fn sin_cos(self) -> (Self, Self);
    fn asin(self) -> Self;
    fn acos(self) -> Self;
    fn atan(self) -> Self;
    fn sinh(self) -> Self;
    fn cosh(self) -> Self;
    fn asinh(self) -> Self;
    fn acosh(self) -> Self;
    fn atanh(self) -> Self;
    fn to_degrees(self) -> Self;
    fn to_radians(self) -> Self;
    fn is_nan(self) -> bool;
    fn is_finite(self) -> bool;
    fn is_infinite(self) -> bool;
    fn is_sign_negative(self) -> bool;
    fn is_sign_positive(self) -> bool;
    fn to_bits(self) -> Self::Bits;
    #[typed]
    fn from_bits(bits: Self::Bits) -> Self;
}

/// The types whose `Default` is all zeros, and whose `From` is a plain conversion.
pub trait Plain: Data {}

#[builtin]
pub trait Defaults: Plain {
    #[typed]
    fn default() -> Self;
    #[typed]
    fn from<T: Plain>(value: T) -> Self
    where
        Self: From<T>;
    #[typed]
    fn into<T: Plain>(self) -> T
    where
        Self: Into<T>;
}

impl<T: Plain> Defaults for T {}
impl<T: Plain, const N: usize> Plain for [T; N] {}
impl<T: Plain + Lanes<N>, const N: usize> Plain for Vector<T, N> {}
impl<T: Lanes<N>, const N: usize> Operand for Vector<T, N> {}
impl Plain for bool {}
impl Operand for bool {}

macro_rules! numbers {
    ($($Trait:ident { $($ty:ident: $Kind:ident, $($Name:ident = $value:ty),*;)* })*) => {$($(
        impl Plain for $ty {}
        impl Operand for $ty {}
        impl $Kind for $ty {}
        impl $Trait for $ty {
            $(type $Name = $value;)*
        }
    )*)*};
}

numbers! {
    Integers {
        u8: Unsigned, Unsigned = u8, Bytes = [u8; 1];
        u16: Unsigned, Unsigned = u16, Bytes = [u8; 2];
        u32: Unsigned, Unsigned = u32, Bytes = [u8; 4];
        u64: Unsigned, Unsigned = u64, Bytes = [u8; 8];
        usize: Unsigned, Unsigned = usize, Bytes = [u8; 8];
        i8: Signed, Unsigned = u8, Bytes = [u8; 1];
        i16: Signed, Unsigned = u16, Bytes = [u8; 2];
        i32: Signed, Unsigned = u32, Bytes = [u8; 4];
        i64: Signed, Unsigned = u64, Bytes = [u8; 8];
        isize: Signed, Unsigned = u64, Bytes = [u8; 8];
    }
    Floats {
        f32: Reals, Bits = u32;
        f64: Reals, Bits = u64;
    }
}

#[builtin]
pub trait Vectors<T, const N: usize>: Data {
    #[typed]
    fn splat(lane: T) -> Self;
    fn from_array(lanes: [T; N]) -> Self;
    fn to_array(self) -> [T; N];
    fn map<U: Lanes<N>>(self, function: impl FnMut(T) -> U) -> Vector<U, N>;
}

impl<T: Data + Lanes<N>, const N: usize> Vectors<T, N> for Vector<T, N> {}

#[builtin]
pub trait Pairs<T>: Data {
    #[typed]
    fn new(first: T, second: T) -> Self;
}

#[builtin]
pub trait Triples<T>: Data {
    #[typed]
    fn new(x: T, y: T, z: T) -> Self;
}

#[builtin]
pub trait Quadruples<T>: Data {
    #[typed]
    fn new(x: T, y: T, z: T, w: T) -> Self;
}

impl<T: Data + Lanes<2>> Pairs<T> for Vector<T, 2> {}
impl<T: Data + Lanes<3>> Triples<T> for Vector<T, 3> {}
impl<T: Data + Lanes<4>> Quadruples<T> for Vector<T, 4> {}

#[cfg(feature = "num-complex")]
pub use complex::Complexes;

#[cfg(feature = "num-complex")]
mod complex {
    use num_complex::Complex;

    use super::*;

    #[builtin]
    pub trait Complexes<T>: Sized {
        fn from_polar(radius: T, angle: T) -> Self;
        fn cis(angle: T) -> Self;
        fn norm_sqr(&self) -> T;
        fn norm(self) -> T;
        fn arg(self) -> T;
        fn conj(&self) -> Self;
        fn inv(&self) -> Self;
        fn scale(&self, factor: T) -> Self;
        fn unscale(&self, divisor: T) -> Self;
    }

    impl<T> Complexes<T> for Complex<T> {}
    impl<T: Data> Pairs<T> for Complex<T> {}
    impl<T: Plain> Plain for Complex<T> {}
    impl<T: Operand> Operand for Complex<T> {}
}

#[cfg(feature = "half")]
#[builtin]
pub trait Halves: Data {
    fn from_f32(value: f32) -> Self;
    fn to_f32(self) -> f32;
    fn to_bits(self) -> u16;
    #[typed]
    fn from_bits(bits: u16) -> Self;
}

#[cfg(feature = "half")]
impl Halves for half::f16 {}

#[cfg(feature = "half")]
impl Operand for half::f16 {}

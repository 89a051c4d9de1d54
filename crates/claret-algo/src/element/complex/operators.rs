//! The operators of complex numbers.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use num_complex::Complex;

use super::ComplexExpr;
use crate::{Expr, Float, constant};

impl<T: Float> ComplexExpr<T> {
    /// A number whose square neither overflows nor underflows, and the exponent of the power of two
    /// that turns it back into this one. Numbers of ordinary size stay as they are.
    fn moderated(self) -> (Self, Expr<i32>) {
        let larger = self.re.abs().to_bits().max(self.im.abs().to_bits());
        let exponent =
            (larger >> constant(T::MANTISSA_DIGITS - 1)).cast::<i32>() - constant(bias::<T>());
        let most = bias::<T>() / 4;
        let excess = exponent - exponent.clamp(constant(-most), constant(most));
        (self * power_of_two::<T>(-excess), excess)
    }
}

/// What a float's bits add to its exponent.
fn bias<T: Float>() -> i32 {
    (1 << (8 * size_of::<T>() as u32 - T::MANTISSA_DIGITS - 1)) - 1
}

/// `exponent` must be that of a normal number.
fn power_of_two<T: Float>(exponent: Expr<i32>) -> Expr<T> {
    let biased = (exponent + constant(bias::<T>())).cast::<T::Bits>();
    Expr::from_bits(biased << constant(T::MANTISSA_DIGITS - 1))
}

impl<T: Float> Neg for ComplexExpr<T> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.re, -self.im)
    }
}

/// A row has an operator's parts for two complex numbers, and then for a real one on the right.
macro_rules! operators {
    ($($Trait:ident $method:ident $Assign:ident $assign:ident |$a:ident, $b:ident| $complex:expr, $real:expr;)*) => {$(
        impl<T: Float> $Trait for ComplexExpr<T> {
            type Output = Self;

            fn $method(self, $b: Self) -> Self {
                let $a = self;
                let (re, im) = $complex;
                Self { re, im }
            }
        }

        impl<T: Float> $Trait<Expr<T>> for ComplexExpr<T> {
            type Output = Self;

            fn $method(self, $b: Expr<T>) -> Self {
                let $a = self;
                let (re, im) = $real;
                Self { re, im }
            }
        }

        impl<T: Float> $Trait<T> for ComplexExpr<T> {
            type Output = Self;

            fn $method(self, right: T) -> Self {
                self.$method(Expr::from(right))
            }
        }

        impl<T: Float> $Trait<Complex<T>> for ComplexExpr<T> {
            type Output = Self;

            fn $method(self, right: Complex<T>) -> Self {
                self.$method(Self::from(right))
            }
        }

        impl<T: Float, Right> $Assign<Right> for ComplexExpr<T>
        where
            Self: $Trait<Right, Output = Self>,
        {
            fn $assign(&mut self, right: Right) {
                *self = $Trait::$method(*self, right);
            }
        }
    )*};
}

operators! {
    Add add AddAssign add_assign |a, b| (a.re + b.re, a.im + b.im), (a.re + b, a.im);
    Sub sub SubAssign sub_assign |a, b| (a.re - b.re, a.im - b.im), (a.re - b, a.im);
    Mul mul MulAssign mul_assign |a, b| (a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re), (a.re * b, a.im * b);
    Div div DivAssign div_assign |a, b| {
        let ((a, above), (b, below)) = (a.moderated(), b.moderated());
        // One power of two may not reach that far.
        let (exponent, half) = (above - below, (above - below) >> constant(1));
        let quotient = a * b.conj() / b.norm_sqr() * power_of_two::<T>(half) * power_of_two::<T>(exponent - half);
        (quotient.re, quotient.im)
    }, (a.re / b, a.im / b);
}

/// The same operators with something else on the left.
macro_rules! other_first {
    ($($T:ty),*) => {$(
        other_first!(@all $T, $T, Expr::from);
        other_first!(@all $T, Expr<$T>, std::convert::identity);
        other_first!(@all $T, Complex<$T>, ComplexExpr::<$T>::from);
    )*};
    (@all $T:ty, $Left:ty, $capture:expr) => {
        other_first!(@one $T, $Left, Add add, |a, b| b + $capture(a));
        other_first!(@one $T, $Left, Sub sub, |a, b| -b + $capture(a));
        other_first!(@one $T, $Left, Mul mul, |a, b| b * $capture(a));
        other_first!(@one $T, $Left, Div div, |a, b| ComplexExpr::<$T>::from($capture(a)) / b);
    };
    (@one $T:ty, $Left:ty, $Trait:ident $method:ident, |$a:ident, $b:ident| $result:expr) => {
        impl $Trait<ComplexExpr<$T>> for $Left {
            type Output = ComplexExpr<$T>;

            #[allow(clippy::suspicious_arithmetic_impl)]
            fn $method(self, $b: ComplexExpr<$T>) -> ComplexExpr<$T> {
                let $a = self;
                $result
            }
        }
    };
}

other_first!(f32, f64);

//! Complex numbers.

use std::ops::{Add, Div, Mul, Neg, Sub};

use num_complex::Complex;

use super::Encoded;
use crate::expr::trace::Operand;
use crate::op::{self, Operation};
use crate::scalar::Type;
use crate::value::private::Sealed;
use crate::{Expr, Float, IntoExpr, Symbolic, constant};

/// A `Complex<f32>` or `Complex<f64>` inside a closure.
///
/// On the right, its operators take another one, a `Complex`, or a real expression or number, and
/// use the same formulas as `Complex`'s own. Division first scales very large and very small
/// numbers, so that it overflows only if the quotient does.
///
/// ```
/// use claret_algo::prelude::*;
/// use num_complex::Complex32;
///
/// let queue = claret::Queue::best()?;
/// let z = queue.upload(&[Complex32::new(1.0, 2.0), Complex32::new(3.0, -1.0)])?;
/// assert_eq!(z.iter().map(|z| z * Complex32::I).sum(&queue)?, Complex32::new(-1.0, 4.0));
/// assert_eq!(z.iter().map(|z| z.norm_sqr()).max(&queue)?, Some(10.0));
/// # Ok::<(), claret::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ComplexExpr<T> {
    /// The real part.
    pub re: Expr<T>,
    /// The imaginary part.
    pub im: Expr<T>,
}

impl<T: Float> ComplexExpr<T> {
    /// The number with these parts.
    pub fn new(re: impl IntoExpr<T>, im: impl IntoExpr<T>) -> Self {
        Self {
            re: re.into_expr(),
            im: im.into_expr(),
        }
    }

    /// The number at this distance from 0 and this angle, in radians.
    pub fn from_polar(norm: impl IntoExpr<T>, arg: impl IntoExpr<T>) -> Self {
        let (norm, arg) = (norm.into_expr(), arg.into_expr());
        Self::new(norm * arg.cos(), norm * arg.sin())
    }

    /// The conjugate.
    pub fn conj(self) -> Self {
        Self::new(self.re, -self.im)
    }

    /// The distance from 0.
    pub fn norm(self) -> Expr<T> {
        self.re.hypot(self.im)
    }

    /// The square of [`norm`](Self::norm), which is quicker.
    pub fn norm_sqr(self) -> Expr<T> {
        self.re * self.re + self.im * self.im
    }

    /// The angle, from -π to π.
    pub fn arg(self) -> Expr<T> {
        self.im.atan2(self.re)
    }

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

impl<T: Float> From<Complex<T>> for ComplexExpr<T> {
    fn from(value: Complex<T>) -> Self {
        Self::new(value.re, value.im)
    }
}

impl<T: Float> Neg for ComplexExpr<T> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.re, -self.im)
    }
}

/// A row has an operator's parts for two complex numbers, and then for a real one on the right.
macro_rules! operators {
    ($($Trait:ident $method:ident |$a:ident, $b:ident| $complex:expr, $real:expr;)*) => {$(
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
    )*};
}

operators! {
    Add add |a, b| (a.re + b.re, a.im + b.im), (a.re + b, a.im);
    Sub sub |a, b| (a.re - b.re, a.im - b.im), (a.re - b, a.im);
    Mul mul |a, b| (a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re), (a.re * b, a.im * b);
    Div div |a, b| {
        let ((a, above), (b, below)) = (a.moderated(), b.moderated());
        // One power of two may not reach that far.
        let (exponent, half) = (above - below, (above - below) >> constant(1));
        let quotient = a * b.conj() / b.norm_sqr() * power_of_two::<T>(half) * power_of_two::<T>(exponent - half);
        (quotient.re, quotient.im)
    }, (a.re / b, a.im / b);
}

impl<T> Sealed for ComplexExpr<T> {}

macro_rules! complex {
    ($($part:ty),*) => {$(
        encoded!(Complex<$part>, $part, ComplexExpr<$part>, ComplexExpr::from);

        impl Encoded for Complex<$part> {
            type Decoded = Self;

            fn decode(stored: Self::Expr) -> Self::Expr {
                stored
            }

            fn encode(value: Self::Expr) -> Self::Expr {
                value
            }
        }

        impl Symbolic for ComplexExpr<$part> {
            type Value = Complex<$part>;

            fn from_fields(next: &mut impl FnMut(Type) -> Operand) -> Self {
                let (re, im) = Symbolic::from_fields(next);
                Self { re, im }
            }

            fn each_field(self, visit: &mut impl FnMut(Operand)) {
                (self.re, self.im).each_field(visit);
            }

            fn zip_fields(self, other: Self, merge: &mut impl FnMut(Operand, Operand) -> Operand) -> Self {
                let (re, im) = (self.re, self.im).zip_fields((other.re, other.im), merge);
                Self { re, im }
            }
        }

        complex!(@operation $part, Sum, (-0.0, -0.0), add);
        complex!(@operation $part, Product, (1.0, 0.0), mul);
    )*};
    (@operation $part:ty, $Name:ident, ($re:expr, $im:expr), $combine:ident) => {
        impl Operation<Complex<$part>> for op::$Name {
            fn identity(&self) -> ComplexExpr<$part> {
                ComplexExpr::new(constant($re), constant($im))
            }

            fn combine(&self, earlier: ComplexExpr<$part>, later: ComplexExpr<$part>) -> ComplexExpr<$part> {
                earlier.$combine(later)
            }

            fn commutes(&self) -> bool {
                true
            }
        }
    };
}

complex!(f32, f64);

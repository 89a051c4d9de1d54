//! Complex numbers.

mod functions;
mod operators;

use claret::Buffer;
use num_complex::Complex;

use crate::expr::trace::Operand;
use crate::op::{self, Operation};
use crate::scalar::Type;
use crate::value::Consistent;
use crate::{Expr, Float, IntoExpr, Storable, Symbolic, Value, constant};

/// A `Complex<f32>` or `Complex<f64>` inside a closure.
///
/// On either side, its operators take another one, a `Complex`, or a real expression or number, and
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
        Self::cis(arg) * norm.into_expr()
    }

    /// The number at this angle, in radians, and a distance of 1 from 0.
    pub fn cis(arg: impl IntoExpr<T>) -> Self {
        let arg = arg.into_expr();
        Self::new(arg.cos(), arg.sin())
    }

    /// Its [`norm`](Self::norm) and its [`arg`](Self::arg).
    pub fn to_polar(self) -> (Expr<T>, Expr<T>) {
        (self.norm(), self.arg())
    }

    /// Converts both parts, as [`Expr::cast`] does.
    pub fn cast<U: Float>(self) -> ComplexExpr<U> {
        ComplexExpr::new(self.re.cast(), self.im.cast())
    }

    /// `self == other`.
    pub fn eq(self, other: impl Into<Self>) -> Expr<bool> {
        let other = other.into();
        self.re.eq(other.re) & self.im.eq(other.im)
    }

    /// `self != other`.
    pub fn ne(self, other: impl Into<Self>) -> Expr<bool> {
        !self.eq(other)
    }

    /// Whether either part is a NaN.
    pub fn is_nan(self) -> Expr<bool> {
        self.re.is_nan() | self.im.is_nan()
    }

    /// Whether both parts are finite.
    pub fn is_finite(self) -> Expr<bool> {
        self.re.is_finite() & self.im.is_finite()
    }

    /// The sum of the parts' absolute values.
    pub fn l1_norm(self) -> Expr<T> {
        self.re.abs() + self.im.abs()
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
}

impl<T: Float> From<Complex<T>> for ComplexExpr<T> {
    fn from(value: Complex<T>) -> Self {
        Self::new(value.re, value.im)
    }
}

impl<T: Float> From<Expr<T>> for ComplexExpr<T> {
    fn from(re: Expr<T>) -> Self {
        Self::new(re, constant(T::ZERO))
    }
}

// SAFETY: it is its two parts, in order.
unsafe impl<T: Float> Consistent for Complex<T> {}
// SAFETY: as above.
unsafe impl<T: Float> Consistent for ComplexExpr<T> {}

impl<T: Float> Value for Complex<T> {
    type Expr = ComplexExpr<T>;
    type Buffers = Buffer<Self>;

    fn capture(self) -> ComplexExpr<T> {
        self.into()
    }
}

impl<T: Float> Storable for Complex<T> {
    loaded_as_it_is!();
}

impl<T: Float> Symbolic for ComplexExpr<T> {
    type Value = Complex<T>;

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

macro_rules! operations {
    ($($Name:ident: ($re:expr, $im:expr), $combine:tt;)*) => {$(
        impl<T: Float> Operation<Complex<T>> for op::$Name {
            fn identity(&self) -> ComplexExpr<T> {
                ComplexExpr::new(constant(T::nearest($re)), constant(T::nearest($im)))
            }

            fn combine(&self, earlier: ComplexExpr<T>, later: ComplexExpr<T>) -> ComplexExpr<T> {
                earlier $combine later
            }

            fn commutes(&self) -> bool {
                true
            }
        }
    )*};
}

operations! {
    Sum: (-0.0, -0.0), +;
    Product: (1.0, 0.0), *;
}

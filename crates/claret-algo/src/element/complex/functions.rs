//! The elementary functions of complex numbers. Each gives its principal value, and on a branch cut
//! the sign of a zero part chooses the side.
//!
//! The root, the tangents and the inverses are arranged to avoid cancellation and overflow, after
//! Kahan's "Branch cuts for complex elementary functions" (1987).

use std::f64::consts::{LN_2, LN_10};

use super::ComplexExpr;
use crate::{Expr, Float, IntoExpr, constant};

fn number<T: Float>(value: f64) -> Expr<T> {
    constant(T::nearest(value))
}

/// `a * b`, which is 0 if `b` is, even where `a` has overflowed.
fn times<T: Float>(a: Expr<T>, b: Expr<T>) -> Expr<T> {
    (a.is_infinite() & b.eq(number(0.0))).select(b, a * b)
}

impl<T: Float> ComplexExpr<T> {
    fn one() -> Self {
        Self::new(number(1.0), number(0.0))
    }

    fn times_i(self) -> Self {
        Self::new(-self.im, self.re)
    }

    fn over_i(self) -> Self {
        Self::new(self.im, -self.re)
    }

    /// The number whose norm is `raise(power)`. A large norm is applied as two factors, since it
    /// may overflow where the parts do not.
    fn exponential(power: Expr<T>, raise: fn(Expr<T>) -> Expr<T>, arg: Expr<T>) -> Self {
        let is_large = power.gt(number(64.0));
        let first = raise(is_large.select(power * number(0.5), power));
        let second = is_large.select(first, number(1.0));
        Self::new(
            first * arg.cos() * second,
            times(second, times(first, arg.sin())),
        )
    }

    /// 1 divided by this.
    pub fn inv(self) -> Self {
        Self::one() / self
    }

    /// e to this power.
    pub fn exp(self) -> Self {
        Self::exponential(self.re, Expr::exp, self.im)
    }

    /// 2 to this power.
    pub fn exp2(self) -> Self {
        Self::exponential(self.re, Expr::exp2, self.im * number(LN_2))
    }

    /// The natural logarithm, whose imaginary part is from -π to π.
    pub fn ln(self) -> Self {
        let (x, y, one) = (self.re.abs(), self.im.abs(), number::<T>(1.0));
        let (larger, smaller) = x.lt(y).select_tuple((y, x), (x, y));
        // Near 1 the norm's rounding would be most of its logarithm, and far out it may overflow.
        let near = ((larger - one) * (larger + one) + smaller * smaller).ln_1p() * number(0.5);
        let is_large = larger.gt(number(2.0));
        let (scale, lost) = is_large.select_tuple((number(0.5), number(LN_2)), (one, number(0.0)));
        let far = (self * scale).norm().ln() + lost;
        let is_near = larger.gt(number(0.5)) & !is_large;
        Self::new(is_near.select(near, far), self.arg())
    }

    /// The logarithm to base 2.
    pub fn log2(self) -> Self {
        self.ln() / number(LN_2)
    }

    /// The logarithm to base 10.
    pub fn log10(self) -> Self {
        self.ln() / number(LN_10)
    }

    /// The square root whose real part is not negative.
    pub fn sqrt(self) -> Self {
        // A large number is scaled down first, so that the sum below cannot overflow.
        let is_large = self.l1_norm().gt(number(1.0));
        let (down, up) =
            is_large.select_tuple((number(0.25), number(2.0)), (number(1.0), number(1.0)));
        let scaled = self * down;
        let larger = ((scaled.re.abs() + scaled.norm()) * number(0.5)).sqrt() * up;
        let smaller = (larger.eq(number(0.0)) | self.im.is_infinite())
            .select(larger, self.im.abs() / (larger + larger));
        let (re, im) = self
            .re
            .lt(number(0.0))
            .select_tuple((smaller, larger), (larger, smaller));
        Self::new(re, im.copysign(self.im))
    }

    /// The cube root whose angle is from -π/3 to π/3.
    pub fn cbrt(self) -> Self {
        Self::from_polar(self.norm().cbrt(), self.arg() / number(3.0))
    }

    /// This to a whole power, by multiplying. Like a [`constant`], each exponent costs a build.
    pub fn powi(self, exponent: i32) -> Self {
        let base = if exponent < 0 { self.inv() } else { self };
        let count = exponent.unsigned_abs();
        let Some(highest) = count.checked_ilog2() else {
            return Self::one();
        };
        (0..highest)
            .rev()
            .fold(base, |power, bit| match count >> bit & 1 {
                0 => power * power,
                _ => power * power * base,
            })
    }

    /// This to a real power.
    pub fn powf(self, exponent: impl IntoExpr<T>) -> Self {
        let exponent = exponent.into_expr();
        Self::from_polar(self.norm().powf(exponent), self.arg() * exponent)
    }

    /// This to a complex power. Any number to the power 0 is 1.
    pub fn powc(self, exponent: impl Into<Self>) -> Self {
        let (exponent, zero) = (exponent.into(), Self::new(number(0.0), number(0.0)));
        let vanishes = self.eq(zero) & exponent.re.gt(number(0.0));
        let power = vanishes.select_tuple(zero, (exponent * self.ln()).exp());
        exponent.eq(zero).select_tuple(Self::one(), power)
    }

    /// The sine.
    pub fn sin(self) -> Self {
        self.times_i().sinh().over_i()
    }

    /// The cosine.
    pub fn cos(self) -> Self {
        self.times_i().cosh()
    }

    /// The tangent.
    pub fn tan(self) -> Self {
        self.times_i().tanh().over_i()
    }

    /// The hyperbolic sine.
    pub fn sinh(self) -> Self {
        Self::new(
            self.re.sinh() * self.im.cos(),
            times(self.re.cosh(), self.im.sin()),
        )
    }

    /// The hyperbolic cosine.
    pub fn cosh(self) -> Self {
        Self::new(
            self.re.cosh() * self.im.cos(),
            times(self.re.sinh(), self.im.sin()),
        )
    }

    /// The hyperbolic tangent.
    pub fn tanh(self) -> Self {
        // Past 20 the result is 1 to the last bit, and the squares below would overflow.
        let (sinh, tan) = (
            self.re.clamp(number(-20.0), number(20.0)).sinh(),
            self.im.tan(),
        );
        let (cosh, secant_squared) = ((sinh * sinh + number(1.0)).sqrt(), tan * tan + number(1.0));
        Self::new(secant_squared * cosh * sinh, tan) / (secant_squared * sinh * sinh + number(1.0))
    }

    /// The square roots of 1 minus this, and of 1 plus this.
    fn roots_around_one(self) -> (Self, Self) {
        ((-self + number(1.0)).sqrt(), (self + number(1.0)).sqrt())
    }

    /// The inverse sine.
    pub fn asin(self) -> Self {
        let (below, above) = self.roots_around_one();
        Self::new(
            self.re.atan2((below * above).re),
            (below.conj() * above).im.asinh(),
        )
    }

    /// The inverse cosine.
    pub fn acos(self) -> Self {
        let (below, above) = self.roots_around_one();
        Self::new(
            below.re.atan2(above.re) * number(2.0),
            (above.conj() * below).im.asinh(),
        )
    }

    /// The inverse tangent.
    pub fn atan(self) -> Self {
        self.times_i().atanh().over_i()
    }

    /// The inverse hyperbolic sine.
    pub fn asinh(self) -> Self {
        self.times_i().asin().over_i()
    }

    /// The inverse hyperbolic cosine, whose real part is not negative.
    pub fn acosh(self) -> Self {
        let angle = self.acos();
        Self::new(angle.im.abs(), angle.re.copysign(self.im))
    }

    /// The inverse hyperbolic tangent.
    pub fn atanh(self) -> Self {
        let (x, y, one) = (self.re.abs(), self.im, number::<T>(1.0));
        let distance = (one - x).hypot(y);
        let re = (x / distance / distance * number(4.0)).ln_1p() * number(0.25);
        let im = (y.atan2(one + x) + y.atan2(one - x)) * number(0.5);
        Self::new(re.copysign(self.re), im)
    }
}

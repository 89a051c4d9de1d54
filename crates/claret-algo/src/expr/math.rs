//! The methods of Rust's numbers, on expressions.

use claret_form::{Binary, Math, Unary};

use super::operation::Operation;
use crate::{Expr, Float, Integer, IntoExpr, Scalar, constant};

/// Applies the form's function that has the name of Rust's method.
macro_rules! math {
    ($name:ident $(, $operand:expr)*) => {{
        const MATH: Math = Math::named(stringify!($name)).unwrap();
        Expr::step(Operation::Math(MATH), &[$($operand.operand()),*])
    }};
}

impl<T: Scalar> Expr<T> {
    /// The lesser. For floats a NaN is passed over, and -0.0 is less than 0.0.
    pub fn min(self, other: impl IntoExpr<T>) -> Self {
        self.binary(Binary::Min, other.into_expr())
    }

    /// The greater. For floats a NaN is passed over, and 0.0 is greater than -0.0.
    pub fn max(self, other: impl IntoExpr<T>) -> Self {
        self.binary(Binary::Max, other.into_expr())
    }

    /// The nearest value from `low` to `high`. A NaN stays a NaN.
    pub fn clamp(self, low: impl IntoExpr<T>, high: impl IntoExpr<T>) -> Self {
        let (low, high) = (low.into_expr(), high.into_expr());
        self.lt(low).select(low, self.gt(high).select(high, self))
    }

    /// The absolute value. That of a signed type's least value wraps to itself.
    pub fn abs(self) -> Self {
        match T::KIND.is_float() {
            true => math!(abs, self),
            false => self.lt(constant(T::ZERO)).select(-self, self),
        }
    }

    /// The same bits as an unsigned integer.
    pub fn to_bits(self) -> Expr<T::Bits> {
        self.unary(Unary::Reinterpret(T::KIND.unsigned()))
    }

    /// The value that has these bits.
    pub fn from_bits(bits: Expr<T::Bits>) -> Self {
        bits.unary(Unary::Reinterpret(T::KIND))
    }

    /// `self < other` in the order of [`f32::total_cmp`], which for integers is the usual one.
    pub fn total_lt(self, other: impl IntoExpr<T>) -> Expr<bool> {
        if !T::KIND.is_float() {
            return self.lt(other);
        }
        let sign = constant(8 * T::KIND.size() as u32 - 1);
        let rank = |value: Self| {
            let bits = value.to_bits();
            bits ^ (-(bits >> sign) | constant(T::Bits::ONE) << sign)
        };
        rank(self).lt(rank(other.into_expr()))
    }
}

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident $(($other:ident))?;)*) => {$(
        $(#[$doc])*
        pub fn $name(self $(, $other: impl IntoExpr<T>)?) -> Self {
            math!($name, self $(, $other.into_expr())?)
        }
    )*};
}

macro_rules! binary {
    ($($(#[$doc:meta])* $name:ident($Other:ty) = $op:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(self, other: impl IntoExpr<$Other>) -> Self {
            self.binary(Binary::$op, other.into_expr())
        }
    )*};
}

impl<T: Integer> Expr<T> {
    /// The number of bits that are set.
    pub fn count_ones(self) -> Expr<u32> {
        self.unary(Unary::CountOnes)
    }

    /// The number of clear bits above the highest that is set.
    pub fn leading_zeros(self) -> Expr<u32> {
        self.unary(Unary::LeadingZeros)
    }

    /// The number of clear bits below the lowest that is set.
    pub fn trailing_zeros(self) -> Expr<u32> {
        (!self & (self - constant(T::ONE))).count_ones()
    }

    /// Shifts right by `other` bits, and brings those that fall out in on the left.
    pub fn rotate_right(self, other: impl IntoExpr<u32>) -> Self {
        self.rotate_left(-other.into_expr())
    }

    binary! {
        /// Shifts left by `other` bits, and brings those that fall out in on the right.
        rotate_left(u32) = RotateLeft;
        /// The sum, held within the type's range.
        saturating_add(T) = SaturatingAdd;
        /// The difference, held within the type's range.
        saturating_sub(T) = SaturatingSub;
        /// The upper half of the product at twice the width.
        mul_high(T) = MulHigh;
    }
}

impl<T: Float> Expr<T> {
    functions! {
        /// The square root.
        sqrt;
        /// The cube root.
        cbrt;
        /// e to this power.
        exp;
        /// 2 to this power.
        exp2;
        /// `exp(self) - 1`, accurate near 0.
        exp_m1;
        /// The natural logarithm.
        ln;
        /// `ln(1 + self)`, accurate near 0.
        ln_1p;
        /// The logarithm to base 2.
        log2;
        /// The logarithm to base 10.
        log10;
        /// The sine of an angle in radians.
        sin;
        /// The cosine of an angle in radians.
        cos;
        /// The tangent of an angle in radians.
        tan;
        /// The inverse sine.
        asin;
        /// The inverse cosine.
        acos;
        /// The inverse tangent.
        atan;
        /// The hyperbolic sine.
        sinh;
        /// The hyperbolic cosine.
        cosh;
        /// The hyperbolic tangent.
        tanh;
        /// The inverse hyperbolic sine.
        asinh;
        /// The inverse hyperbolic cosine.
        acosh;
        /// The inverse hyperbolic tangent.
        atanh;
        /// The error function.
        erf;
        /// Rounds down to a whole number.
        floor;
        /// Rounds up to a whole number.
        ceil;
        /// Rounds to the nearest whole number, and halves away from 0.
        round;
        /// Rounds to the nearest whole number, and halves to the even one.
        round_ties_even;
        /// Rounds towards 0 to a whole number.
        trunc;
        /// This to the power `other`.
        powf(other);
        /// The angle of the point whose y is this and whose x is `other`.
        atan2(other);
        /// The length of the vector (`self`, `other`).
        hypot(other);
        /// This with the sign of `other`.
        copysign(other);
    }

    /// `self * factor + term`, rounded once.
    pub fn mul_add(self, factor: impl IntoExpr<T>, term: impl IntoExpr<T>) -> Self {
        math!(mul_add, self, factor.into_expr(), term.into_expr())
    }

    binary! {
        /// This to the whole power `other`.
        powi(i32) = Powi;
    }

    /// Whether this is a NaN.
    pub fn is_nan(self) -> Expr<bool> {
        self.ne(self)
    }

    /// Whether this is an infinity of either sign.
    pub fn is_infinite(self) -> Expr<bool> {
        let infinity = T::nearest(f64::INFINITY);
        self.eq(constant(infinity)) | self.eq(-constant(infinity))
    }

    /// Whether this is neither a NaN nor an infinity.
    pub fn is_finite(self) -> Expr<bool> {
        let infinity = T::nearest(f64::INFINITY);
        self.lt(constant(infinity)) & self.gt(-constant(infinity))
    }
}

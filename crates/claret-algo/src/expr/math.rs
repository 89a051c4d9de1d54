//! The methods of Rust's numbers, on expressions.

use crate::{Expr, Float, Integer, IntoExpr, Scalar, constant};

impl<T: Scalar> Expr<T> {
    /// The lesser. For floats a NaN is passed over, and -0.0 is less than 0.0.
    pub fn min(self, other: impl IntoExpr<T>) -> Self {
        let template = if T::KIND.is_float() {
            "$0 == $1 ? as_$T(as_$U($0) | as_$U($1)) : ($0 < $1) | ($1 != $1) ? $0 : $1"
        } else {
            "$0 < $1 ? $0 : $1"
        };
        self.binary(template, other.into_expr())
    }

    /// The greater. For floats a NaN is passed over, and 0.0 is greater than -0.0.
    pub fn max(self, other: impl IntoExpr<T>) -> Self {
        let template = if T::KIND.is_float() {
            "$0 == $1 ? as_$T(as_$U($0) & as_$U($1)) : ($0 > $1) | ($1 != $1) ? $0 : $1"
        } else {
            "$0 > $1 ? $0 : $1"
        };
        self.binary(template, other.into_expr())
    }

    /// The nearest value from `low` to `high`. A NaN stays a NaN.
    pub fn clamp(self, low: impl IntoExpr<T>, high: impl IntoExpr<T>) -> Self {
        let operands = [self, low.into_expr(), high.into_expr()].map(Self::operand);
        Self::step("$0 < $1 ? $1 : $0 > $2 ? $2 : $0", &operands)
    }

    /// The absolute value. That of a signed type's least value wraps to itself.
    pub fn abs(self) -> Self {
        self.unary(if T::KIND.is_float() {
            "fabs($0)"
        } else {
            "$0 < 0 ? -($W)$0 : ($W)$0"
        })
    }

    /// The same bits as an unsigned integer.
    pub fn to_bits(self) -> Expr<T::Bits> {
        self.unary("as_$T($0)")
    }

    /// The value that has these bits.
    pub fn from_bits(bits: Expr<T::Bits>) -> Self {
        bits.unary("as_$T($0)")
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

macro_rules! unary {
    ($($(#[$doc:meta])* $name:ident -> $Result:ty = $template:literal;)*) => {$(
        $(#[$doc])*
        pub fn $name(self) -> Expr<$Result> {
            self.unary($template)
        }
    )*};
}

macro_rules! binary {
    ($($(#[$doc:meta])* $name:ident($Other:ty) = $template:literal;)*) => {$(
        $(#[$doc])*
        pub fn $name(self, other: impl IntoExpr<$Other>) -> Self {
            self.binary($template, other.into_expr())
        }
    )*};
}

impl<T: Integer> Expr<T> {
    unary! {
        /// The number of bits that are set.
        count_ones -> u32 = "popcount($0)";
        /// The number of clear bits above the highest that is set.
        leading_zeros -> u32 = "clz($0)";
    }

    /// The number of clear bits below the lowest that is set.
    pub fn trailing_zeros(self) -> Expr<u32> {
        (!self & (self - constant(T::ONE))).count_ones()
    }

    binary! {
        /// Shifts left by `other` bits, and brings those that fall out in on the right.
        rotate_left(u32) = "rotate(($U)$0, ($U)$1)";
        /// Shifts right by `other` bits, and brings those that fall out in on the left.
        rotate_right(u32) = "rotate(($U)$0, ($U)-$1)";
        /// The sum, held within the type's range.
        saturating_add(T) = "add_sat($0, $1)";
        /// The difference, held within the type's range.
        saturating_sub(T) = "sub_sat($0, $1)";
        /// The upper half of the product at twice the width.
        mul_high(T) = "mul_hi($0, $1)";
    }
}

impl<T: Float> Expr<T> {
    unary! {
        /// The square root.
        sqrt -> T = "sqrt($0)";
        /// The cube root.
        cbrt -> T = "cbrt($0)";
        /// e to this power.
        exp -> T = "exp($0)";
        /// 2 to this power.
        exp2 -> T = "exp2($0)";
        /// `exp(self) - 1`, accurate near 0.
        exp_m1 -> T = "expm1($0)";
        /// The natural logarithm.
        ln -> T = "log($0)";
        /// `ln(1 + self)`, accurate near 0.
        ln_1p -> T = "log1p($0)";
        /// The logarithm to base 2.
        log2 -> T = "log2($0)";
        /// The logarithm to base 10.
        log10 -> T = "log10($0)";
        /// The sine of an angle in radians.
        sin -> T = "sin($0)";
        /// The cosine of an angle in radians.
        cos -> T = "cos($0)";
        /// The tangent of an angle in radians.
        tan -> T = "tan($0)";
        /// The inverse sine.
        asin -> T = "asin($0)";
        /// The inverse cosine.
        acos -> T = "acos($0)";
        /// The inverse tangent.
        atan -> T = "atan($0)";
        /// The hyperbolic sine.
        sinh -> T = "sinh($0)";
        /// The hyperbolic cosine.
        cosh -> T = "cosh($0)";
        /// The hyperbolic tangent.
        tanh -> T = "tanh($0)";
        /// The error function.
        erf -> T = "erf($0)";
        /// Rounds down to a whole number.
        floor -> T = "floor($0)";
        /// Rounds up to a whole number.
        ceil -> T = "ceil($0)";
        /// Rounds to the nearest whole number, and halves away from 0.
        round -> T = "round($0)";
        /// Rounds to the nearest whole number, and halves to the even one.
        round_ties_even -> T = "rint($0)";
        /// Rounds towards 0 to a whole number.
        trunc -> T = "trunc($0)";
        /// Whether this is a NaN.
        is_nan -> bool = "$0 != $0";
        /// Whether this is an infinity of either sign.
        is_infinite -> bool = "isinf($0)";
        /// Whether this is neither a NaN nor an infinity.
        is_finite -> bool = "isfinite($0)";
    }

    binary! {
        /// This to the power `other`.
        powf(T) = "pow($0, $1)";
        /// This to the whole power `other`.
        powi(i32) = "pown($0, $1)";
        /// The angle of the point whose y is this and whose x is `other`.
        atan2(T) = "atan2($0, $1)";
        /// The length of the vector (`self`, `other`).
        hypot(T) = "hypot($0, $1)";
        /// This with the sign of `other`.
        copysign(T) = "copysign($0, $1)";
    }

    /// `self * factor + term`, rounded once.
    pub fn mul_add(self, factor: impl IntoExpr<T>, term: impl IntoExpr<T>) -> Self {
        let operands = [self, factor.into_expr(), term.into_expr()].map(Self::operand);
        Self::step("mul_add($0, $1, $2)", &operands)
    }
}

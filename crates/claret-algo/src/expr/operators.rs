//! Rust's operators on expressions.

use std::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Div, DivAssign,
    Mul, MulAssign, Neg, Not, Rem, RemAssign, Shl, ShlAssign, Shr, ShrAssign, Sub, SubAssign,
};

use claret_form::{Binary, Unary};

use crate::{Bitwise, Expr, Integer, IntoExpr, Scalar};

macro_rules! operators {
    ($($Trait:ident $method:ident $Assign:ident $assign:ident <$Bound:ident, $Right:ty> $op:ident;)*) => {$(
        impl<T: $Bound, R: IntoExpr<$Right>> $Trait<R> for Expr<T> {
            type Output = Self;

            fn $method(self, right: R) -> Self {
                self.binary(Binary::$op, right.into_expr())
            }
        }

        impl<T: $Bound, R: IntoExpr<$Right>> $Assign<R> for Expr<T> {
            fn $assign(&mut self, right: R) {
                *self = $Trait::$method(*self, right);
            }
        }
    )*};
}

operators! {
    Add add AddAssign add_assign <Scalar, T> Add;
    Sub sub SubAssign sub_assign <Scalar, T> Sub;
    Mul mul MulAssign mul_assign <Scalar, T> Mul;
    Div div DivAssign div_assign <Scalar, T> Div;
    Rem rem RemAssign rem_assign <Scalar, T> Rem;
    BitAnd bitand BitAndAssign bitand_assign <Bitwise, T> And;
    BitOr bitor BitOrAssign bitor_assign <Bitwise, T> Or;
    BitXor bitxor BitXorAssign bitxor_assign <Bitwise, T> Xor;
    Shl shl ShlAssign shl_assign <Integer, u32> Shl;
    Shr shr ShrAssign shr_assign <Integer, u32> Shr;
}

impl<T: Scalar> Neg for Expr<T> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(Unary::Neg)
    }
}

impl<T: Bitwise> Not for Expr<T> {
    type Output = Self;

    fn not(self) -> Self {
        self.unary(Unary::Not)
    }
}

/// The same operators with a plain value on the left.
macro_rules! value_first {
    ($operators:tt for $($type:ty),*) => {$(value_first!($operators $type);)*};
    ([$($Trait:ident $method:ident),*] $type:ty) => {$(
        impl $Trait<Expr<$type>> for $type {
            type Output = Expr<$type>;

            fn $method(self, right: Expr<$type>) -> Expr<$type> {
                Expr::from(self).$method(right)
            }
        }
    )*};
}

value_first!([Add add, Sub sub, Mul mul, Div div, Rem rem] for u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);
value_first!([BitAnd bitand, BitOr bitor, BitXor bitxor] for u8, u16, u32, u64, i8, i16, i32, i64, bool);

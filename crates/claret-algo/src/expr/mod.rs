//! Typed expressions, from which closures write OpenCL C.

mod math;
mod operators;
pub(crate) mod trace;

use std::marker::PhantomData;

use self::trace::{MAX_OPERANDS, Operand};
use crate::scalar::Type;
use crate::{Primitive, Scalar, Symbolic};

/// A value of type `T` on the device, as a closure sees it.
///
/// A closure runs on the host, once for each call of an algorithm, and what it does to its
/// expressions becomes the kernel. Operators mean what they do in Rust, except that integers wrap,
/// `x / 0` is 0 and `x % 0` is `x`. Rust's own `<` and `if` need a `bool` at once, so comparisons
/// are methods, and [`select`](Expr::select) chooses.
///
/// ```
/// use claret_algo::prelude::*;
///
/// let queue = claret::Queue::best()?;
/// let x = queue.upload(&[-2.0f32, 0.5, 9.0])?;
/// let slope = 0.25; // an argument of the kernel: another value needs no new build
/// let y = x.iter().map(|x| x.lt(0.0).select(slope * x, x)).collect(&queue)?;
/// assert_eq!(queue.download(&y)?, [-0.5, 0.5, 9.0]);
/// # Ok::<(), claret::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Expr<T> {
    operand: Operand,
    of: PhantomData<T>,
}

/// A value that is written into the kernel's source instead of being passed to it.
///
/// The compiler can then simplify, a division above all, but each value costs a build.
pub fn constant<T: Primitive>(value: T) -> Expr<T> {
    Expr::of(Operand::literal(T::KIND, value.raw_bits()))
}

impl<T: Primitive> From<T> for Expr<T> {
    fn from(value: T) -> Self {
        Self::of(Operand::captured(T::KIND, value.raw_bits()))
    }
}

/// An [`Expr<T>`], or a `T` that becomes one.
#[diagnostic::on_unimplemented(
    message = "expected `{T}` or `Expr<{T}>`, found `{Self}`",
    note = "types do not mix: convert an `Expr` with `.cast::<{T}>()`, and a plain number with `as`"
)]
pub trait IntoExpr<T> {
    /// The expression.
    fn into_expr(self) -> Expr<T>;
}

impl<T: Primitive> IntoExpr<T> for Expr<T> {
    fn into_expr(self) -> Expr<T> {
        self
    }
}

impl<T: Primitive> IntoExpr<T> for T {
    fn into_expr(self) -> Expr<T> {
        self.into()
    }
}

macro_rules! comparisons {
    ($($name:ident $operator:literal,)*) => {$(
        #[doc = concat!("`self ", $operator, " other`.")]
        pub fn $name(self, other: impl IntoExpr<T>) -> Expr<bool> {
            self.binary(concat!("$0 ", $operator, " $1"), other.into_expr())
        }
    )*};
}

impl<T: Primitive> Expr<T> {
    pub(crate) fn of(operand: Operand) -> Self {
        // The host sizes memory by `T`, and the kernel by the operand.
        let (operand, of) = (operand.expecting(T::KIND), PhantomData);
        Self { operand, of }
    }

    pub(crate) fn operand(self) -> Operand {
        self.operand
    }

    /// The result of a template of [`Operand::step`].
    pub(crate) fn step(template: &'static str, operands: &[Operand]) -> Self {
        Self::of(Operand::step(template, T::KIND, operands))
    }

    fn unary<R: Primitive>(self, template: &'static str) -> Expr<R> {
        Expr::step(template, &[self.operand])
    }

    fn binary<U, R: Primitive>(self, template: &'static str, other: Expr<U>) -> Expr<R> {
        Expr::step(template, &[self.operand, other.operand])
    }

    comparisons! {
        lt "<",
        le "<=",
        gt ">",
        ge ">=",
        eq "==",
        ne "!=",
    }

    /// Converts as Rust's `as` does. From a float to an integer that saturates, and NaN gives 0.
    pub fn cast<U: Scalar>(self) -> Expr<U> {
        if T::KIND.is_float() && !U::KIND.is_float() {
            self.unary("$0 != $0 ? 0 : convert_$T_sat($0)")
        } else {
            self.unary("($T)$0")
        }
    }

    /// An expression in OpenCL C, in which `$0` to `$3` stand for the fields of `operands`.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let x = queue.upload(&[3u32, 250])?;
    /// // SAFETY: abs_diff only computes, and is defined for all values.
    /// let gaps = x.iter().map(|x| unsafe { Expr::<u32>::from_c("abs_diff($0, 10u)", x) });
    /// assert_eq!(queue.download(&gaps.collect(&queue)?)?, [7, 240]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    ///
    /// # Safety
    /// `code` must be one expression that has no side effect and no undefined behaviour for any
    /// operands, and whose value depends on them alone.
    pub unsafe fn from_c(code: &'static str, operands: impl Symbolic) -> Self {
        let mut fields = Vec::with_capacity(MAX_OPERANDS);
        operands.each_field(&mut |field| fields.push(field));
        Self::step(code, &fields)
    }
}

impl Expr<bool> {
    /// `if_true` where this holds, otherwise `if_false`. Both may be computed.
    pub fn select<T: Primitive>(
        self,
        if_true: impl IntoExpr<T>,
        if_false: impl IntoExpr<T>,
    ) -> Expr<T> {
        self.select_tuple(if_true.into_expr(), if_false.into_expr())
    }

    /// [`select`](Self::select) for tuples of expressions.
    pub fn select_tuple<S: Symbolic>(self, if_true: S, if_false: S) -> S {
        if_true.zip_fields(if_false, &mut |a, b| {
            Operand::step("$0 ? $1 : $2", a.kind, &[self.operand, a, b])
        })
    }
}

/// Whether `==` holds for each field.
pub(crate) fn all_equal<S: Symbolic>(a: S, b: S) -> Expr<bool> {
    let mut equal = constant(true);
    a.zip_fields(b, &mut |a, b| {
        equal &= Expr::<bool>::of(Operand::step("$0 == $1", Type::Bool, &[a, b]));
        a
    });
    equal
}

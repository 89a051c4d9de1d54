//! Typed expressions, from which closures make a kernel's callbacks.

pub(crate) mod call;
mod math;
pub(crate) mod operation;
mod operators;
pub(crate) mod trace;

use std::marker::PhantomData;

use claret_form::{Binary, Unary};

use self::operation::Operation;
use self::trace::{Line, Operand, Text};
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
    ($($name:ident $operator:literal |$a:ident, $b:ident| $left:ident $op:ident $right:ident,)*) => {$(
        #[doc = concat!("`self ", $operator, " other`.")]
        pub fn $name(self, other: impl IntoExpr<T>) -> Expr<bool> {
            let ($a, $b) = (self, other.into_expr());
            $left.binary(Binary::$op, $right)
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

    fn step(operation: Operation, operands: &[Operand]) -> Self {
        Self::of(Operand::step(operation, T::KIND, operands))
    }

    pub(crate) fn unary<R: Primitive>(self, op: Unary) -> Expr<R> {
        Expr::step(Operation::Unary(op), &[self.operand])
    }

    pub(crate) fn binary<U, R: Primitive>(self, op: Binary, other: Expr<U>) -> Expr<R> {
        Expr::step(Operation::Binary(op), &[self.operand, other.operand])
    }

    comparisons! {
        lt "<" |a, b| a Lt b,
        le "<=" |a, b| a Le b,
        gt ">" |a, b| b Lt a,
        ge ">=" |a, b| b Le a,
        eq "==" |a, b| a Eq b,
        ne "!=" |a, b| a Ne b,
    }

    /// Converts as Rust's `as` does. From a float to an integer that saturates, and NaN gives 0.
    pub fn cast<U: Scalar>(self) -> Expr<U> {
        self.unary(Unary::Convert(U::KIND))
    }

    /// An expression in OpenCL C, in which `$0`, `$1` and so on stand for the fields of `operands`.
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
        operands.each_field(&mut Operand::pass);
        Self::of(Operand::of_line(T::KIND, |_| {
            Line::Foreign(Text(code), T::KIND)
        }))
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

    /// [`select`](Self::select) for tuples, structs and all else that is made of expressions.
    pub fn select_tuple<S: Symbolic>(self, if_true: S, if_false: S) -> S {
        if_true.zip_fields(if_false, &mut |a, b| {
            Operand::step(Operation::Select, a.kind, &[self.operand, a, b])
        })
    }

    /// Like [`select_tuple`](Self::select_tuple), but a [device function](crate#device-functions)
    /// in either closure runs only where that one is chosen. So it cannot panic elsewhere.
    pub fn select_with<S: Symbolic>(
        self,
        if_true: impl FnOnce() -> S,
        if_false: impl FnOnce() -> S,
    ) -> S {
        self.select_tuple(only_if(self, if_true), only_if(!self, if_false))
    }
}

/// Traces `body` so that the device functions that it calls run only where `condition` holds.
/// Elsewhere they give zeros.
pub(crate) fn only_if<R>(condition: Expr<bool>, body: impl FnOnce() -> R) -> R {
    let outer = trace::with_current(|trace| trace.condition).flatten();
    let both = outer.map_or(condition, |outer| Expr::<bool>::of(outer) & condition);
    trace::with_current(|trace| trace.condition = Some(both.operand));
    let result = body();
    trace::with_current(|trace| trace.condition = outer);
    result
}

/// Whether `==` holds for each field.
pub(crate) fn all_equal<S: Symbolic>(a: S, b: S) -> Expr<bool> {
    let mut equal = constant(true);
    a.zip_fields(b, &mut |a, b| {
        equal &= Expr::<bool>::step(Operation::Binary(Binary::Eq), &[a, b]);
        a
    });
    equal
}

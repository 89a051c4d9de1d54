//! How each reduction turns a lane's elements into a result.

use super::lanes::Fold;
use crate::exact_sum::WideSum;
use crate::failure::Problem;
use crate::op::{self, Operation};
use crate::tracer::Tracer;
use crate::{Expr, Float, Integer, Scalar, Value, constant, exact_product};

/// Folds the elements themselves.
pub(super) struct Plain<O>(pub(super) O);

impl<V: Value, O: Operation<V>> Fold<V> for Plain<O> {
    type Total = V;
    type Output = V;

    fn operation(&self) -> &impl Operation<V> {
        &self.0
    }

    fn summand(&self, item: V::Expr, _: Expr<u64>, _: impl FnOnce() -> V::Expr) -> V::Expr {
        item
    }

    fn finish(&self, _: &mut Tracer<'_>, total: V::Expr, _: usize) -> V::Expr {
        total
    }
}

fn count<T: Float>(count: usize) -> Expr<T> {
    T::nearest(count as f64).into()
}

/// A type with means along axes: a [`Float`] or a complex number.
#[diagnostic::on_unimplemented(
    message = "a mean needs floats or complex numbers, and this is an array of `{Self}`",
    note = "convert it first, with `.cast_to::<f32>()`"
)]
pub trait Fractional: Value {
    #[doc(hidden)]
    fn summation() -> &'static impl Operation<Self>;
    #[doc(hidden)]
    fn mean(sum: Self::Expr, len: usize) -> Self::Expr;
}

#[diagnostic::do_not_recommend]
impl<T: Float> Fractional for T {
    fn summation() -> &'static impl Operation<T> {
        &op::Sum
    }

    fn mean(sum: Expr<T>, len: usize) -> Expr<T> {
        sum / count::<T>(len)
    }
}

#[cfg(feature = "num-complex")]
impl<T: Float> Fractional for num_complex::Complex<T> {
    fn summation() -> &'static impl Operation<Self> {
        &op::Sum
    }

    fn mean(sum: Self::Expr, len: usize) -> Self::Expr {
        crate::ComplexExpr::new(T::mean(sum.re, len), T::mean(sum.im, len))
    }
}

pub(super) struct Mean;

impl<V: Fractional> Fold<V> for Mean {
    type Total = V;
    type Output = V;

    fn operation(&self) -> &impl Operation<V> {
        V::summation()
    }

    fn summand(&self, item: V::Expr, _: Expr<u64>, _: impl FnOnce() -> V::Expr) -> V::Expr {
        item
    }

    fn finish(&self, _: &mut Tracer<'_>, sum: V::Expr, len: usize) -> V::Expr {
        V::mean(sum, len)
    }
}

/// What `output` makes of the mean and the variance.
///
/// Parts are joined by Chan's formula. Their elements are measured from the lane's first, so that
/// a large mean costs no digits.
pub(super) struct Spread<F> {
    pub(super) ddof: usize,
    pub(super) output: F,
}

/// The count, the sum, the mean distance from the first element, and the sum of squared deviations.
type Moments<T> = (Expr<T>, Expr<T>, Expr<T>, Expr<T>);

impl<T: Float, F> Operation<(T, T, T, T)> for Spread<F> {
    fn identity(&self) -> Moments<T> {
        let zero = constant(T::ZERO);
        (zero, -zero, zero, zero)
    }

    fn combine(&self, a: Moments<T>, b: Moments<T>) -> Moments<T> {
        let (count, gap) = (a.0 + b.0, b.2 - a.2);
        let weight = b.0 / count.eq(constant(T::ZERO)).select(constant(T::ONE), count);
        let shift = gap * weight;
        (count, a.1 + b.1, a.2 + shift, a.3 + b.3 + gap * a.0 * shift)
    }

    fn commutes(&self) -> bool {
        true
    }
}

impl<T: Float, S: crate::Symbolic, F: Fn(Expr<T>, Expr<T>) -> S> Fold<T> for Spread<F> {
    type Total = (T, T, T, T);
    type Output = S::Value;

    fn operation(&self) -> &impl Operation<Self::Total> {
        self
    }

    fn summand(&self, item: Expr<T>, _: Expr<u64>, first: impl FnOnce() -> Expr<T>) -> Moments<T> {
        (constant(T::ONE), item, item - first(), -constant(T::ZERO))
    }

    fn finish(&self, _: &mut Tracer<'_>, total: Moments<T>, len: usize) -> S {
        let freedom = count::<T>(len.saturating_sub(self.ddof));
        (self.output)(T::mean(total.1, len), total.3 / freedom)
    }
}

/// The first position of the least or the greatest element. A NaN is passed over.
pub(super) struct Position {
    pub(super) of_least: bool,
}

type Candidate<T> = (Expr<T>, Expr<u32>);

impl Position {
    fn beats<T: Scalar>(&self, a: Expr<T>, b: Expr<T>) -> Expr<bool> {
        !if self.of_least { b.le(a) } else { b.ge(a) } & a.eq(a)
    }
}

impl<T: Scalar> Operation<(T, u32)> for Position {
    /// It is left only if no element beats it, and then the first is as good as any.
    fn identity(&self) -> Candidate<T> {
        let worst = if self.of_least {
            T::MIN_IDENTITY
        } else {
            T::MAX_IDENTITY
        };
        (constant(worst), constant(0))
    }

    fn combine(&self, a: Candidate<T>, b: Candidate<T>) -> Candidate<T> {
        (self.beats(b.0, a.0) | (b.0.eq(a.0) & b.1.lt(a.1))).select_tuple(b, a)
    }

    fn commutes(&self) -> bool {
        true
    }
}

impl<T: Scalar> Fold<T> for Position {
    type Total = (T, u32);
    type Output = u32;

    fn operation(&self) -> &impl Operation<(T, u32)> {
        self
    }

    fn append(&self, earlier: Candidate<T>, later: Candidate<T>) -> Candidate<T> {
        self.beats(later.0, earlier.0).select_tuple(later, earlier)
    }

    fn summand(&self, item: Expr<T>, step: Expr<u64>, _: impl FnOnce() -> Expr<T>) -> Candidate<T> {
        (item, step.cast())
    }

    fn finish(&self, _: &mut Tracer<'_>, best: Candidate<T>, _: usize) -> Expr<u32> {
        best.1
    }
}

/// Adds integers in 128 bits, and fails where the sum does not fit in their type.
pub(super) struct ExactSum(WideSum);

type Words = (Expr<u64>, Expr<u64>);

impl ExactSum {
    pub(super) fn of<T: Integer>() -> Self {
        Self(WideSum::new(usize::MAX, T::KIND.is_signed()))
    }
}

impl<T: Integer> Fold<T> for ExactSum {
    type Total = (u64, u64);
    type Output = T;

    fn operation(&self) -> &impl Operation<(u64, u64)> {
        &self.0
    }

    fn summand(&self, item: Expr<T>, _: Expr<u64>, _: impl FnOnce() -> Expr<T>) -> Words {
        self.0.split(item.cast())
    }

    fn finish(&self, tracer: &mut Tracer<'_>, total: Words, _: usize) -> Expr<T> {
        let sum = total.0.cast::<T>();
        let (low, high) = self.0.split(sum.cast());
        let is_wrong = low.ne(total.0) | high.ne(total.1);
        tracer.fail_when(is_wrong, Problem::AxisSum, T::KIND, [constant(0); 3]);
        sum
    }
}

/// Multiplies integers, and fails where the product does not fit in their type.
pub(super) struct ExactProduct;

impl Operation<(u64, bool, bool)> for ExactProduct {
    fn identity(&self) -> exact_product::Factor {
        (constant(1), constant(false), constant(false))
    }

    fn combine(&self, a: exact_product::Factor, b: exact_product::Factor) -> exact_product::Factor {
        exact_product::multiply(a, b)
    }

    fn commutes(&self) -> bool {
        true
    }
}

impl<T: Integer> Fold<T> for ExactProduct {
    type Total = (u64, bool, bool);
    type Output = T;

    fn operation(&self) -> &impl Operation<Self::Total> {
        self
    }

    fn summand(
        &self,
        item: Expr<T>,
        _: Expr<u64>,
        _: impl FnOnce() -> Expr<T>,
    ) -> exact_product::Factor {
        exact_product::factor(item)
    }

    fn finish(&self, tracer: &mut Tracer<'_>, total: exact_product::Factor, _: usize) -> Expr<T> {
        let (magnitude, is_negative, is_huge) = total;
        let limit = |bound: T| constant(Into::<i128>::into(bound).unsigned_abs() as u64);
        let is_wrong = is_huge | magnitude.gt(is_negative.select(limit(T::MIN), limit(T::MAX)));
        tracer.fail_when(is_wrong, Problem::AxisProduct, T::KIND, [constant(0); 3]);
        is_negative.select(-magnitude, magnitude).cast()
    }
}

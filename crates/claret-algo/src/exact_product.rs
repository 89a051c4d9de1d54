//! Products of integers that are exact, or an error.

use claret::{Queue, Result};

use crate::chain::Borrowed;
use crate::exact_sum::narrow;
use crate::{Chain, Expr, Reduce, Scalar, constant, op};

/// A magnitude, whether the number is negative, and whether its magnitude is past 64 bits. One
/// that is past them counts as `u64::MAX`, so that only a factor of 0 brings it back.
pub(crate) type Factor = (Expr<u64>, Expr<bool>, Expr<bool>);

pub(crate) fn product<T: Scalar>(queue: &Queue, chain: &impl Chain<Item = T>) -> Result<T> {
    let factors = Borrowed(chain).map(factor);
    let operation = op::custom((1u64, false, false), multiply).commutative();
    let (magnitude, is_negative, is_huge) = factors.reduce(queue, operation)?;
    let product = i128::from(magnitude) * if is_negative { -1 } else { 1 };
    narrow(
        (!is_huge).then_some(product),
        "the product",
        "call `wrapping_product`",
    )
}

pub(crate) fn factor<T: Scalar>(x: Expr<T>) -> Factor {
    let (bits, is_negative) = (x.cast::<u64>(), x.lt(constant(T::ZERO)));
    let magnitude = is_negative.select(constant(0u64) - bits, bits);
    (magnitude, is_negative, constant(false))
}

pub(crate) fn multiply(a: Factor, b: Factor) -> Factor {
    let overflows = a.0.mul_high(b.0).ne(constant(0));
    let magnitude = overflows.select(constant(u64::MAX), a.0 * b.0);
    let is_huge = (a.2 | b.2 | overflows) & magnitude.ne(constant(0));
    (magnitude, a.1.ne(b.1), is_huge)
}

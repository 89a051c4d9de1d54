//! The operations that reductions and scans fold with.

use crate::{Expr, Scalar, Value, constant};

/// An associative way to combine two values, with a value that changes nothing.
///
/// An operation that is not associative gives an unspecified result, but does no harm.
pub trait Operation<V: Value> {
    /// The value for which `combine` returns its other operand.
    fn identity(&self) -> V::Expr;

    /// Combines an earlier value with a later one.
    fn combine(&self, earlier: V::Expr, later: V::Expr) -> V::Expr;

    /// Whether the operands may be swapped, which makes kernels faster.
    fn commutes(&self) -> bool {
        false
    }

    /// Whether it is `+` on single numbers, which a kernel may then do with vectors.
    #[doc(hidden)]
    fn is_plain_sum(&self) -> bool {
        false
    }
}

/// Addition. For floats the identity is -0.0, as in [`Iterator::sum`].
///
/// Integers wrap. [`sum`](crate::Reduce::sum), [`sum_by_key`](crate::ByKey::sum_by_key) and
/// [`sum_by_segment`](crate::BySegment::sum_by_segment) give an error instead.
#[derive(Clone, Copy, Debug)]
pub struct Sum;

/// Multiplication.
///
/// Integers wrap. [`product`](crate::Reduce::product) gives an error instead.
#[derive(Clone, Copy, Debug)]
pub struct Product;

/// [`Expr::min`]. The identity is the greatest integer, or NaN.
#[derive(Clone, Copy, Debug)]
pub struct Min;

/// [`Expr::max`]. The identity is the least integer, or NaN.
#[derive(Clone, Copy, Debug)]
pub struct Max;

macro_rules! operations {
    ($($Name:ident: $identity:expr, $combine:expr, $is_sum:expr;)*) => {$(
        impl<T: Scalar> Operation<T> for $Name {
            fn identity(&self) -> Expr<T> {
                $identity
            }

            fn combine(&self, earlier: Expr<T>, later: Expr<T>) -> Expr<T> {
                $combine(earlier, later)
            }

            fn commutes(&self) -> bool {
                true
            }

            fn is_plain_sum(&self) -> bool {
                $is_sum
            }
        }
    )*};
}

operations! {
    Sum: -constant(T::ZERO), std::ops::Add::add, true;
    Product: constant(T::ONE), std::ops::Mul::mul, false;
    Min: constant(T::MIN_IDENTITY), Expr::min, false;
    Max: constant(T::MAX_IDENTITY), Expr::max, false;
}

/// An operation of your own. See [`custom`].
#[derive(Clone, Copy, Debug)]
pub struct Custom<V, F> {
    identity: V,
    combine: F,
    commutes: bool,
}

/// An operation from its identity and a closure, which must be associative but need not commute.
///
/// ```
/// use claret_algo::prelude::*;
///
/// // Fills each gap with the last reading before it.
/// let queue = claret::Queue::best()?;
/// let readings = queue.upload(&[4u32, 0, 0, 9, 0])?;
/// let latest = op::custom(0u32, |earlier, later| later.eq(0).select(earlier, later));
/// let filled = readings.iter().scan(&queue, latest)?;
/// assert_eq!(queue.download(&filled)?, [4, 4, 4, 9, 9]);
/// # Ok::<(), claret::Error>(())
/// ```
pub fn custom<V: Value, F: Fn(V::Expr, V::Expr) -> V::Expr>(
    identity: V,
    combine: F,
) -> Custom<V, F> {
    Custom {
        identity,
        combine,
        commutes: false,
    }
}

impl<V, F> Custom<V, F> {
    /// Says that the operands may be swapped, which makes kernels faster.
    #[must_use]
    pub fn commutative(mut self) -> Self {
        self.commutes = true;
        self
    }
}

impl<V: Value, F: Fn(V::Expr, V::Expr) -> V::Expr> Operation<V> for Custom<V, F> {
    fn identity(&self) -> V::Expr {
        self.identity.capture()
    }

    fn combine(&self, earlier: V::Expr, later: V::Expr) -> V::Expr {
        (self.combine)(earlier, later)
    }

    fn commutes(&self) -> bool {
        self.commutes
    }
}

/// A tuple of operations folds a tuple of values, each field by its own.
macro_rules! tuple {
    ($($O:ident $V:ident $n:tt),*) => {
        impl<$($V: Value, $O: Operation<$V>),*> Operation<($($V,)*)> for ($($O,)*) {
            fn identity(&self) -> ($($V::Expr,)*) {
                ($(self.$n.identity(),)*)
            }

            fn combine(&self, earlier: ($($V::Expr,)*), later: ($($V::Expr,)*)) -> ($($V::Expr,)*) {
                ($(self.$n.combine(earlier.$n, later.$n),)*)
            }

            fn commutes(&self) -> bool {
                $(self.$n.commutes())&&*
            }
        }
    };
}

tuple!(A U 0, B V 1);
tuple!(A U 0, B V 1, C W 2);
tuple!(A U 0, B V 1, C W 2, D X 3);

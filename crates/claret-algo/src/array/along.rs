//! Reductions, scans and sorts along axes.

use claret::array::Lazy;
use claret::{DeviceArray, Queue, Result};

use super::folds::{ExactProduct, ExactSum, Fractional, Mean, Plain, Position, Spread};
use super::lanes::Lanes;
use super::{ArrayExpr, Arrays, Axes, Elementwise, sort};
use crate::op::{self, Operation};
use crate::{Expr, Float, Scalar, Value};

type Pair<T> = (DeviceArray<T>, DeviceArray<T>);

/// Work on each *lane* of an array or an expression: the elements that differ only on some axes.
///
/// A reduction removes its [`Axes`] from the shape, unless they are in [`Keep`](super::Keep). An
/// expression is computed as it is reduced or scanned, and is never stored. Float results have the
/// accuracy of [`sum`](crate::Reduce::sum) and [`scan`](crate::Scan::scan), and the same bits on
/// every run.
///
/// ```
/// use claret_algo::prelude::*;
///
/// let queue = claret::Queue::best()?;
/// let x = claret::DeviceArray::upload(&queue, [2, 3], &[1.0f32, 5.0, 2.0, 4.0, 3.0, 9.0])?;
/// assert_eq!(queue.download(&x.sum_axis(&queue, 0)?)?, [5.0, 8.0, 11.0]);
/// assert_eq!(queue.download(&x.position_max_axis(&queue, 1)?)?, [1, 2]);
/// assert_eq!(x.max_axis(&queue, Keep(1))?.shape(), [2, 1]);
/// # Ok::<(), claret::Error>(())
/// ```
///
/// # Errors
/// Each method fails if the shapes do not broadcast, if an axis does not exist or is named twice,
/// and as [every algorithm](crate#errors) can. Those that find an extreme refuse an empty axis.
pub trait AlongAxes: ArrayExpr {
    /// Folds each lane in row-major order. An empty lane gives the operation's identity.
    #[doc(alias = "fold_axis")]
    fn reduce_axis(
        &self,
        queue: &Queue,
        axes: impl Axes,
        operation: impl Operation<Self::Item>,
    ) -> Result<Arrays<Self::Item>> {
        Lanes::new(self, &axes)?.reduce(queue, &Plain(operation))
    }

    /// The sums. Those of integers are exact, so this waits to see whether they fit their type.
    fn sum_axis(&self, queue: &Queue, axes: impl Axes) -> Result<Arrays<Self::Item>>
    where
        Self::Item: Arithmetic,
    {
        Self::Item::sums(queue, self, axes)
    }

    /// The products. Those of integers are exact, so this waits to see whether they fit their type.
    #[doc(alias = "prod")]
    fn product_axis(&self, queue: &Queue, axes: impl Axes) -> Result<Arrays<Self::Item>>
    where
        Self::Item: Arithmetic,
    {
        Self::Item::products(queue, self, axes)
    }

    /// The least elements, by [`Expr::min`], which passes over a NaN.
    fn min_axis(&self, queue: &Queue, axes: impl Axes) -> Result<DeviceArray<Self::Item>>
    where
        Self::Item: Scalar,
    {
        Lanes::new(self, &axes)?
            .with_extremes()?
            .reduce(queue, &Plain(op::Min))
    }

    /// The greatest elements, by [`Expr::max`], which passes over a NaN.
    fn max_axis(&self, queue: &Queue, axes: impl Axes) -> Result<DeviceArray<Self::Item>>
    where
        Self::Item: Scalar,
    {
        Lanes::new(self, &axes)?
            .with_extremes()?
            .reduce(queue, &Plain(op::Max))
    }

    /// The first position of the least element in each lane, counted in row-major order. A NaN is
    /// passed over, and a lane of more than 2^32 elements is refused.
    #[doc(alias = "argmin")]
    fn position_min_axis(&self, queue: &Queue, axes: impl Axes) -> Result<DeviceArray<u32>>
    where
        Self::Item: Scalar,
    {
        Lanes::new(self, &axes)?
            .with_positions()?
            .reduce(queue, &Position { of_least: true })
    }

    /// Like [`position_min_axis`](Self::position_min_axis), for the greatest.
    #[doc(alias = "argmax")]
    fn position_max_axis(&self, queue: &Queue, axes: impl Axes) -> Result<DeviceArray<u32>>
    where
        Self::Item: Scalar,
    {
        Lanes::new(self, &axes)?
            .with_positions()?
            .reduce(queue, &Position { of_least: false })
    }

    /// 1 where a mask holds anywhere in the lane, and otherwise 0.
    fn any_axis(&self, queue: &Queue, axes: impl Axes) -> Result<DeviceArray<u8>>
    where
        Self: ArrayExpr<Item = bool>,
    {
        self.reduce_axis(queue, axes, op::custom(false, |a, b| a | b).commutative())
    }

    /// 1 where a mask holds in the whole lane, and otherwise 0.
    fn all_axis(&self, queue: &Queue, axes: impl Axes) -> Result<DeviceArray<u8>>
    where
        Self: ArrayExpr<Item = bool>,
    {
        self.reduce_axis(queue, axes, op::custom(true, |a, b| a & b).commutative())
    }

    /// How often a mask holds in each lane.
    #[doc(alias = "count_nonzero")]
    fn count_axis(&self, queue: &Queue, axes: impl Axes) -> Result<DeviceArray<u64>>
    where
        Self: ArrayExpr<Item = bool>,
    {
        Lazy::<bool, _>::new(self)
            .cast_to::<u64>()
            .reduce_axis(queue, axes, op::Sum)
    }

    /// The means. That of an empty lane is NaN.
    fn mean_axis(&self, queue: &Queue, axes: impl Axes) -> Result<Arrays<Self::Item>>
    where
        Self::Item: Fractional,
    {
        Lanes::new(self, &axes)?.reduce(queue, &Mean)
    }

    /// The variances, in one pass: the squared deviations over the lane's length less `ddof`, which
    /// is 0 for a population and 1 for a sample.
    fn var_axis(
        &self,
        queue: &Queue,
        axes: impl Axes,
        ddof: usize,
    ) -> Result<DeviceArray<Self::Item>>
    where
        Self::Item: Float,
    {
        let output = |_: Expr<Self::Item>, variance: Expr<Self::Item>| variance;
        Lanes::new(self, &axes)?.reduce(queue, &Spread { ddof, output })
    }

    /// The standard deviations, which are the roots of [`var_axis`](Self::var_axis).
    fn std_axis(
        &self,
        queue: &Queue,
        axes: impl Axes,
        ddof: usize,
    ) -> Result<DeviceArray<Self::Item>>
    where
        Self::Item: Float,
    {
        let output = |_: Expr<Self::Item>, variance: Expr<Self::Item>| variance.sqrt();
        Lanes::new(self, &axes)?.reduce(queue, &Spread { ddof, output })
    }

    /// The means and the standard deviations of a population, in one pass.
    fn mean_std_axis(&self, queue: &Queue, axes: impl Axes) -> Result<Pair<Self::Item>>
    where
        Self::Item: Float,
    {
        let output = |mean: Expr<Self::Item>, variance: Expr<Self::Item>| (mean, variance.sqrt());
        Lanes::new(self, &axes)?.reduce(queue, &Spread { ddof: 0, output })
    }

    /// For each element, the fold of its lane up to it and itself.
    #[doc(alias = "cumsum", alias = "cumprod", alias = "accumulate_axis_inplace")]
    fn scan_axis(
        &self,
        queue: &Queue,
        axis: usize,
        operation: impl Operation<Self::Item>,
    ) -> Result<Arrays<Self::Item>> {
        Lanes::new(self, &axis)?.scan(queue, &Plain(operation))
    }

    /// A copy with each lane in the order of [`Sort::sort`](crate::Sort::sort).
    fn sorted_axis(&self, queue: &Queue, axis: usize) -> Result<DeviceArray<Self::Item>>
    where
        Self::Item: Scalar,
    {
        sort::sorted(queue, self.collect(queue)?, axis)
    }

    /// The positions in each lane from its least element to its greatest.
    fn argsort_axis(&self, queue: &Queue, axis: usize) -> Result<DeviceArray<u32>>
    where
        Self::Item: Scalar,
    {
        Lanes::new(self, &axis)?.check_positions()?;
        sort::order(queue, self.collect(queue)?, axis)
    }
}

impl<A: ArrayExpr + ?Sized> AlongAxes for A {}

/// A type with sums and products along axes: a [`Scalar`] or a complex number.
pub trait Arithmetic: Value {
    #[doc(hidden)]
    fn sums<A>(queue: &Queue, array: &A, axes: impl Axes) -> Result<Arrays<Self>>
    where
        A: ArrayExpr<Item = Self> + ?Sized;
    #[doc(hidden)]
    fn products<A>(queue: &Queue, array: &A, axes: impl Axes) -> Result<Arrays<Self>>
    where
        A: ArrayExpr<Item = Self> + ?Sized;
}

macro_rules! arithmetic {
    (@method $name:ident, $fold:expr) => {
        fn $name<A>(queue: &Queue, array: &A, axes: impl Axes) -> Result<Arrays<Self>>
        where
            A: ArrayExpr<Item = Self> + ?Sized,
        {
            Lanes::new(array, &axes)?.reduce(queue, &$fold)
        }
    };
    ($($type:ty),*: $sum:expr, $product:expr) => {$(
        impl Arithmetic for $type {
            arithmetic!(@method sums, $sum);
            arithmetic!(@method products, $product);
        }
    )*};
}

arithmetic!(u8, u16, u32, u64, i8, i16, i32, i64: ExactSum::of::<Self>(), ExactProduct);
arithmetic!(f32, f64: Plain(op::Sum), Plain(op::Product));
#[cfg(feature = "num-complex")]
arithmetic!(num_complex::Complex<f32>, num_complex::Complex<f64>: Plain(op::Sum), Plain(op::Product));

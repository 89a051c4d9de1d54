//! Arrays and vectors.

use std::array;
use std::ops::{Add, Div, Index, IndexMut, Mul, Neg, Sub};

use claret::vector::{Lanes, Vector};
use claret::{Buffer, Queue, Result};

use crate::chain::Borrowed;
use crate::expr::trace::Operand;
use crate::op::{self, Operation};
use crate::scalar::Type;
use crate::value::Consistent;
use crate::{Chain, Expr, Scalar, Storable, Symbolic, Value};

// SAFETY: an array is its elements, in order.
unsafe impl<T: Consistent, const N: usize> Consistent for [T; N] {}

impl<T: Storable, const N: usize> Value for [T; N] {
    type Expr = [T::Expr; N];
    type Buffers = Buffer<Self>;

    fn capture(self) -> Self::Expr {
        self.map(T::capture)
    }
}

impl<T: Storable, const N: usize> Storable for [T; N] {
    loaded_as_it_is!();
}

impl<S: Symbolic<Value: Storable>, const N: usize> Symbolic for [S; N] {
    type Value = [S::Value; N];

    fn from_fields(next: &mut impl FnMut(Type) -> Operand) -> Self {
        array::from_fn(|_| S::from_fields(next))
    }

    fn each_field(self, visit: &mut impl FnMut(Operand)) {
        self.into_iter().for_each(|it| it.each_field(visit));
    }

    fn zip_fields(self, other: Self, merge: &mut impl FnMut(Operand, Operand) -> Operand) -> Self {
        array::from_fn(|at| self[at].zip_fields(other[at], merge))
    }
}

/// A [`Vector`] inside a closure. Index it for a lane.
///
/// `+`, `-`, `*` and `/` work lane by lane. On the right they take another one, a `Vector`, or an
/// expression or number for all lanes. The operations of [`op`] work lane by lane too.
///
/// ```
/// use claret::vector::Float3;
/// use claret_algo::prelude::*;
///
/// let queue = claret::Queue::best()?;
/// let points = queue.upload(&[Float3::new(1.0, 2.0, 2.0), Float3::new(3.0, 0.0, 4.0)])?;
/// assert_eq!(points.iter().map(|p| p * 0.5).sum(&queue)?, Float3::new(2.0, 1.0, 3.0));
/// assert_eq!(points.iter().map(|p| p.dot(p) + p[0]).max(&queue)?, Some(28.0));
/// # Ok::<(), claret::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct VectorExpr<T: Storable, const N: usize> {
    lanes: [T::Expr; N],
}

impl<T: Storable, const N: usize> VectorExpr<T, N> {
    /// The vector of these lanes.
    pub fn from_array(lanes: [T::Expr; N]) -> Self {
        Self { lanes }
    }

    /// The vector with `value` in every lane.
    pub fn splat(value: T::Expr) -> Self {
        Self::from_array([value; N])
    }

    /// The lanes.
    pub fn to_array(self) -> [T::Expr; N] {
        self.lanes
    }

    /// Applies `change` to each lane.
    pub fn map<S: Symbolic<Value: Storable>>(
        self,
        change: impl FnMut(T::Expr) -> S,
    ) -> VectorExpr<S::Value, N> {
        VectorExpr::from_array(self.lanes.map(change))
    }

    fn zip(self, other: Self, merge: impl Fn(T::Expr, T::Expr) -> T::Expr) -> Self {
        Self::from_array(array::from_fn(|at| merge(self[at], other[at])))
    }
}

impl<T: Scalar, const N: usize> VectorExpr<T, N> {
    /// The sum of the products of the lanes, from the first to the last.
    pub fn dot(self, other: Self) -> Expr<T> {
        let products = (self * other).lanes.into_iter();
        products
            .reduce(Add::add)
            .unwrap_or(crate::constant(T::ZERO))
    }
}

impl<T: Storable, const N: usize> Index<usize> for VectorExpr<T, N> {
    type Output = T::Expr;

    fn index(&self, lane: usize) -> &T::Expr {
        &self.lanes[lane]
    }
}

impl<T: Storable, const N: usize> IndexMut<usize> for VectorExpr<T, N> {
    fn index_mut(&mut self, lane: usize) -> &mut T::Expr {
        &mut self.lanes[lane]
    }
}

impl<T: Storable + Lanes<N>, const N: usize> From<Vector<T, N>> for VectorExpr<T, N> {
    fn from(vector: Vector<T, N>) -> Self {
        Self::from_array(vector.to_array().capture())
    }
}

// SAFETY: a vector is its lanes, in order.
unsafe impl<T: Storable + Lanes<N>, const N: usize> Consistent for Vector<T, N> {}
// SAFETY: as above.
unsafe impl<T: Storable, const N: usize> Consistent for VectorExpr<T, N> {}

impl<T: Storable + Lanes<N>, const N: usize> Value for Vector<T, N> {
    type Expr = VectorExpr<T, N>;
    type Buffers = Buffer<Self>;

    fn capture(self) -> Self::Expr {
        self.into()
    }

    fn exact_sum(queue: &Queue, chain: &impl Chain<Item = Self>) -> Option<Result<Self>> {
        lane_by_lane(|lane| T::exact_sum(queue, &Borrowed(chain).map(|it| it[lane])))
    }

    fn exact_product(queue: &Queue, chain: &impl Chain<Item = Self>) -> Option<Result<Self>> {
        lane_by_lane(|lane| T::exact_product(queue, &Borrowed(chain).map(|it| it[lane])))
    }
}

fn lane_by_lane<T: Lanes<N>, const N: usize>(
    fold: impl Fn(usize) -> Option<Result<T>>,
) -> Option<Result<Vector<T, N>>> {
    let mut vector = Vector::default();
    for lane in 0..N {
        match fold(lane)? {
            Ok(total) => vector[lane] = total,
            Err(error) => return Some(Err(error)),
        }
    }
    Some(Ok(vector))
}

impl<T: Storable + Lanes<N>, const N: usize> Storable for Vector<T, N> {
    loaded_as_it_is!();
}

impl<T: Storable + Lanes<N>, const N: usize> Symbolic for VectorExpr<T, N> {
    type Value = Vector<T, N>;

    fn from_fields(next: &mut impl FnMut(Type) -> Operand) -> Self {
        Self::from_array(Symbolic::from_fields(next))
    }

    fn each_field(self, visit: &mut impl FnMut(Operand)) {
        self.lanes.each_field(visit);
    }

    fn zip_fields(self, other: Self, merge: &mut impl FnMut(Operand, Operand) -> Operand) -> Self {
        Self::from_array(self.lanes.zip_fields(other.lanes, merge))
    }
}

impl<T: Scalar, const N: usize> Neg for VectorExpr<T, N> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::from_array(self.lanes.map(Neg::neg))
    }
}

macro_rules! operators {
    ($($Trait:ident $method:ident),*) => {$(
        operators!(@one $Trait $method, Self, std::convert::identity);
        operators!(@one $Trait $method, Expr<T>, Self::splat);
        operators!(@one $Trait $method, T, |right: T| Self::splat(right.into()));
        operators!(@one $Trait $method, Vector<T, N>, Self::from, Lanes<N>);
    )*};
    (@one $Trait:ident $method:ident, $Right:ty, $widen:expr $(, $Bound:path)?) => {
        impl<T: Scalar $(+ $Bound)?, const N: usize> $Trait<$Right> for VectorExpr<T, N> {
            type Output = Self;

            fn $method(self, right: $Right) -> Self {
                self.zip(($widen)(right), $Trait::$method)
            }
        }
    };
}

operators!(Add add, Sub sub, Mul mul, Div div);

macro_rules! operations {
    ($($Name:ident),*) => {$(
        impl<T: Scalar + Lanes<N>, const N: usize> Operation<Vector<T, N>> for op::$Name {
            fn identity(&self) -> VectorExpr<T, N> {
                VectorExpr::splat(Operation::<T>::identity(self))
            }

            fn combine(&self, earlier: VectorExpr<T, N>, later: VectorExpr<T, N>) -> VectorExpr<T, N> {
                earlier.zip(later, |a, b| Operation::<T>::combine(self, a, b))
            }

            fn commutes(&self) -> bool {
                true
            }
        }
    )*};
}

operations!(Sum, Product, Min, Max);

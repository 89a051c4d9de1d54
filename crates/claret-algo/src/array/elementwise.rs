//! The steps of an expression that are not operators.

use claret::array::{Layout, Lazy};
use claret::{ArrayView, DeviceArray, Result};

use super::operands::given;
use super::space::Space;
use super::{ArrayExpr, Cursor, ExprOf, InputsOf, Operand, layouts_and_shape};
use crate::chain::{Exact, Traced};
use crate::tracer::Tracer;
use crate::{Chain, Expr, Primitive, Scalar, Symbolic, Value};

macro_rules! comparisons {
    ($($name:ident $operator:literal,)*) => {$(
        #[doc = concat!("The mask of `self ", $operator, " other`.")]
        fn $name(self, other: impl Operand<Self::Item>) -> Lazy<bool, impl ArrayExpr<Item = bool>>
        where
            Self::Item: Primitive,
        {
            Zip(self, given(other)).map(|(a, b): (Expr<Self::Item>, Expr<Self::Item>)| a.$name(b))
        }
    )*};
}

/// Steps that work on each element. Like the operators, they compute nothing yet.
///
/// ```
/// use claret::DeviceArray;
/// use claret_algo::prelude::*;
///
/// let queue = claret::Queue::best()?;
/// let x = DeviceArray::upload(&queue, [2, 2], &[4.0f32, -1.0, 9.0, 0.25])?;
/// let roots = x.ge(0.0).select(x.map(Expr::sqrt), 0.0).collect(&queue)?;
/// assert_eq!(queue.download(&roots)?, [2.0, 0.0, 3.0, 0.5]);
/// # Ok::<(), claret::Error>(())
/// ```
pub trait Elementwise: ArrayExpr + Sized {
    /// Replaces each element with what `change` makes of it.
    #[doc(alias = "mapv")]
    fn map<S: Symbolic, F: Fn(ExprOf<Self>) -> S>(self, change: F) -> Lazy<S::Value, Map<Self, F>> {
        Lazy::new(Map(self, change))
    }

    /// Pairs each element with that of `other`. Their shapes broadcast.
    fn zip<O: ArrayExpr>(self, other: O) -> Lazy<(Self::Item, O::Item), Zip<Self, O>> {
        Lazy::new(Zip(self, other))
    }

    /// Converts each element, as [`Expr::cast`] does.
    #[doc(alias = "astype")]
    fn cast_to<U: Scalar>(self) -> Lazy<U, impl ArrayExpr<Item = U>>
    where
        Self::Item: Primitive,
    {
        self.map(|item: Expr<Self::Item>| item.cast::<U>())
    }

    comparisons! {
        lt "<",
        le "<=",
        gt ">",
        ge ">=",
        eq "==",
        ne "!=",
    }

    /// The element of `if_true` where this mask holds, and otherwise that of `if_false`.
    #[doc(alias = "where")]
    fn select<V: Value>(
        self,
        if_true: impl Operand<V>,
        if_false: impl Operand<V>,
    ) -> Lazy<V, impl ArrayExpr<Item = V>>
    where
        Self: ArrayExpr<Item = bool>,
    {
        let choose = |(mask, (a, b)): (Expr<bool>, (V::Expr, V::Expr))| mask.select_tuple(a, b);
        Zip(self, Zip(given(if_true), given(if_false))).map(choose)
    }

    /// The elements in row-major order, for any algorithm that takes a [`Chain`].
    ///
    /// # Errors
    /// If the shapes do not broadcast.
    #[doc(alias = "ravel", alias = "iter")]
    fn flatten(self) -> Result<Flatten<Self>> {
        let (layouts, shape) = layouts_and_shape(&self)?;
        Ok(Flatten {
            space: Space::flat(&shape, &layouts),
            array: self,
        })
    }
}

impl<T, D> Elementwise for &DeviceArray<T, D> where Self: ArrayExpr {}
impl<T> Elementwise for ArrayView<'_, T> where Self: ArrayExpr {}
impl<T> Elementwise for &ArrayView<'_, T> where Self: ArrayExpr {}
impl<T, E: ArrayExpr> Elementwise for Lazy<T, E> {}
impl<T, E: ArrayExpr> Elementwise for &Lazy<T, E> {}
impl<A: ArrayExpr, B: ArrayExpr> Elementwise for Zip<A, B> {}

/// See [`Elementwise::map`].
#[derive(Clone, Copy, Debug)]
pub struct Map<A, F>(A, F);

impl<A: ArrayExpr, S: Symbolic, F: Fn(ExprOf<A>) -> S> ArrayExpr for Map<A, F> {
    type Item = S::Value;
    type Inputs = A::Inputs;

    fn layouts(&self, all: &mut Vec<Layout>) {
        self.0.layouts(all);
    }

    fn read_inputs<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> InputsOf<Self> {
        self.0.read_inputs(tracer, at)
    }

    fn element_from(&self, inputs: InputsOf<Self>) -> S {
        self.1(self.0.element_from(inputs))
    }
}

/// See [`Elementwise::zip`].
#[derive(Clone, Copy, Debug)]
pub struct Zip<A, B>(pub(super) A, pub(super) B);

impl<A: ArrayExpr, B: ArrayExpr> ArrayExpr for Zip<A, B> {
    type Item = (A::Item, B::Item);
    type Inputs = (A::Inputs, B::Inputs);

    fn layouts(&self, all: &mut Vec<Layout>) {
        self.0.layouts(all);
        self.1.layouts(all);
    }

    fn read_inputs<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> InputsOf<Self> {
        (
            self.0.read_inputs(tracer, at),
            self.1.read_inputs(tracer, at),
        )
    }

    fn element_from(&self, (first, second): InputsOf<Self>) -> ExprOf<Self> {
        (self.0.element_from(first), self.1.element_from(second))
    }
}

/// See [`Elementwise::flatten`].
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct Flatten<A> {
    array: A,
    space: Space,
}

impl<A: ArrayExpr> Chain for Flatten<A> {
    type Item = A::Item;
    type Length = Exact;

    fn bound(&self) -> Result<usize> {
        Ok(self.space.len(0))
    }

    fn extent<'a>(&'a self, _: &mut Tracer<'a>) -> Expr<u64> {
        (self.space.len(0) as u64).into()
    }

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<ExprOf<A>> {
        Traced::new(self.array.element(tracer, &mut self.space.cursor(&[at])))
    }
}

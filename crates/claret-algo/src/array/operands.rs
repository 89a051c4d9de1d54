//! What an expression is made of: arrays, plain values, and the operators between them.

use std::marker::PhantomData;
use std::ops;

use claret::array::{Layout, Lazy, lazy};
use claret::{ArrayView, ArrayViewMut, AsView, Buffer, DeviceArray, Slice};

use super::{ArrayExpr, Cursor, ExprOf};
use crate::tracer::Tracer;
use crate::{Storable, Value};

macro_rules! stored {
    ($($array:ty $(where $D:ident)?;)*) => {$(
        impl<T: Storable $(, $D)?> ArrayExpr for $array {
            type Item = T::Loaded;

            fn layouts(&self, all: &mut Vec<Layout>) {
                all.push(self.as_view().layout().clone());
            }

            fn element<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> ExprOf<Self> {
                let view = self.as_view();
                T::load(tracer.read(view.data(), at.place(view.layout())))
            }
        }
    )*};
}

stored! {
    DeviceArray<T, D> where D;
    ArrayView<'_, T>;
    ArrayViewMut<'_, T>;
    Buffer<T>;
    Slice<T>;
}

impl<A: ArrayExpr + ?Sized> ArrayExpr for &A {
    type Item = A::Item;

    fn layouts(&self, all: &mut Vec<Layout>) {
        A::layouts(self, all);
    }

    fn element<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> ExprOf<A> {
        A::element(self, tracer, at)
    }
}

impl<T, E: ArrayExpr> ArrayExpr for Lazy<T, E> {
    type Item = E::Item;

    fn layouts(&self, all: &mut Vec<Layout>) {
        self.expression().layouts(all);
    }

    fn element<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> ExprOf<E> {
        self.expression().element(tracer, at)
    }
}

impl<V: Value> ArrayExpr for lazy::Number<V> {
    type Item = V;

    fn layouts(&self, _: &mut Vec<Layout>) {}

    fn element<'a>(&'a self, _: &mut Tracer<'a>, _: &mut Cursor<'_>) -> V::Expr {
        self.0.capture()
    }
}

/// An [`ArrayExpr`] of `V`s, or a plain number that stands for each element.
///
/// [`Number`](lazy::Number) makes any other value an array without axes.
#[diagnostic::on_unimplemented(
    message = "expected an array of `{V}` or a plain `{V}`, found `{Self}`",
    note = "types do not mix: convert an array with `.cast_to::<{V}>()`, and a plain number with `as`"
)]
pub trait Operand<V: Value> {
    #[doc(hidden)]
    fn operand_layouts(&self, _: &mut Vec<Layout>) {}
    #[doc(hidden)]
    fn operand<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> V::Expr;
}

#[diagnostic::do_not_recommend]
impl<A: ArrayExpr> Operand<A::Item> for A {
    fn operand_layouts(&self, all: &mut Vec<Layout>) {
        self.layouts(all);
    }

    fn operand<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> ExprOf<A> {
        self.element(tracer, at)
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Operand<Self> for $number {
            fn operand<'a>(&'a self, _: &mut Tracer<'a>, _: &mut Cursor<'_>) -> <Self as Value>::Expr {
                self.capture()
            }
        }
    )*};
}

numbers!(bool, u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);
#[cfg(feature = "num-complex")]
numbers!(num_complex::Complex<f32>, num_complex::Complex<f64>);

/// A real number beside an array of complex ones.
macro_rules! reals {
    ($($real:ty),*) => {$(
        #[cfg(feature = "num-complex")]
        impl Operand<num_complex::Complex<Self>> for $real {
            fn operand<'a>(&'a self, _: &mut Tracer<'a>, _: &mut Cursor<'_>) -> crate::ComplexExpr<Self> {
                self.capture().into()
            }
        }
    )*};
}

reals!(f32, f64);

/// An operand as an array.
pub(super) struct Given<O, V>(O, PhantomData<V>);

pub(super) fn given<V: Value, O: Operand<V>>(operand: O) -> Given<O, V> {
    Given(operand, PhantomData)
}

impl<O: Operand<V>, V: Value> ArrayExpr for Given<O, V> {
    type Item = V;

    fn layouts(&self, all: &mut Vec<Layout>) {
        self.0.operand_layouts(all);
    }

    fn element<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> V::Expr {
        self.0.operand(tracer, at)
    }
}

macro_rules! binary {
    ($($Name:ident $method:ident),*) => {$(
        impl<L: ArrayExpr, R: Operand<L::Item>> ArrayExpr for lazy::$Name<L, R>
        where
            ExprOf<L>: ops::$Name<Output = ExprOf<L>>,
        {
            type Item = L::Item;

            fn layouts(&self, all: &mut Vec<Layout>) {
                self.0.layouts(all);
                self.1.operand_layouts(all);
            }

            fn element<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> ExprOf<L> {
                ops::$Name::$method(self.0.element(tracer, at), self.1.operand(tracer, at))
            }
        }
    )*};
}

binary!(Add add, Sub sub, Mul mul, Div div, Rem rem, BitAnd bitand, BitOr bitor, BitXor bitxor);

macro_rules! prefix {
    ($($Name:ident $method:ident),*) => {$(
        impl<A: ArrayExpr> ArrayExpr for lazy::$Name<A>
        where
            ExprOf<A>: ops::$Name<Output = ExprOf<A>>,
        {
            type Item = A::Item;

            fn layouts(&self, all: &mut Vec<Layout>) {
                self.0.layouts(all);
            }

            fn element<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> ExprOf<A> {
                ops::$Name::$method(self.0.element(tracer, at))
            }
        }
    )*};
}

prefix!(Neg neg, Not not);

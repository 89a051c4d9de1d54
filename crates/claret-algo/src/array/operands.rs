//! What an expression is made of: arrays, plain values, and the operators between them.

use std::marker::PhantomData;
use std::ops;

use claret::array::{Layout, Lazy, lazy};
use claret::{ArrayView, ArrayViewMut, AsView, Buffer, DeviceArray, Slice, SliceMut, SliceRef};

use super::{ArrayExpr, Cursor, ExprOf, InputsOf};
use crate::tracer::Tracer;
use crate::{Expr, Storable, Value, constant};

macro_rules! stored {
    ($($array:ty $(where $D:ident)?;)*) => {$(
        impl<T: Storable $(, $D)?> ArrayExpr for $array {
            type Item = T::Loaded;
            type Inputs = T;

            fn layouts(&self, all: &mut Vec<Layout>) {
                all.push(self.as_view().layout().clone());
            }

            fn read_inputs<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> InputsOf<Self> {
                let view = self.as_view();
                tracer.read(view.data(), at.place(view.layout()))
            }

            fn element_from(&self, stored: InputsOf<Self>) -> ExprOf<Self> {
                T::load(stored)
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
    SliceRef<'_, T>;
    SliceMut<'_, T>;
}

impl<A: ArrayExpr + ?Sized> ArrayExpr for &A {
    type Item = A::Item;
    type Inputs = A::Inputs;

    fn layouts(&self, all: &mut Vec<Layout>) {
        A::layouts(self, all);
    }

    fn read_inputs<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> InputsOf<Self> {
        A::read_inputs(self, tracer, at)
    }

    fn element_from(&self, inputs: InputsOf<Self>) -> ExprOf<A> {
        A::element_from(self, inputs)
    }
}

impl<T, E: ArrayExpr> ArrayExpr for Lazy<T, E> {
    type Item = E::Item;
    type Inputs = E::Inputs;

    fn layouts(&self, all: &mut Vec<Layout>) {
        self.expression().layouts(all);
    }

    fn read_inputs<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> InputsOf<Self> {
        self.expression().read_inputs(tracer, at)
    }

    fn element_from(&self, inputs: InputsOf<Self>) -> ExprOf<E> {
        self.expression().element_from(inputs)
    }
}

impl<V: Value> ArrayExpr for lazy::Number<V> {
    type Item = V;
    type Inputs = bool;

    fn layouts(&self, _: &mut Vec<Layout>) {}

    fn read_inputs<'a>(&'a self, _: &mut Tracer<'a>, _: &mut Cursor<'_>) -> InputsOf<Self> {
        constant(false)
    }

    fn element_from(&self, _: InputsOf<Self>) -> V::Expr {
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
    type Inputs: Value;

    #[doc(hidden)]
    fn operand_layouts(&self, _: &mut Vec<Layout>) {}
    #[doc(hidden)]
    fn read_operand<'a>(
        &'a self,
        tracer: &mut Tracer<'a>,
        at: &mut Cursor<'_>,
    ) -> <Self::Inputs as Value>::Expr;
    #[doc(hidden)]
    fn compute_operand(&self, inputs: <Self::Inputs as Value>::Expr) -> V::Expr;
}

#[diagnostic::do_not_recommend]
impl<A: ArrayExpr> Operand<A::Item> for A {
    type Inputs = A::Inputs;

    fn operand_layouts(&self, all: &mut Vec<Layout>) {
        self.layouts(all);
    }

    fn read_operand<'a>(
        &'a self,
        tracer: &mut Tracer<'a>,
        at: &mut Cursor<'_>,
    ) -> <Self::Inputs as Value>::Expr {
        self.read_inputs(tracer, at)
    }

    fn compute_operand(&self, inputs: <Self::Inputs as Value>::Expr) -> ExprOf<A> {
        self.element_from(inputs)
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Operand<Self> for $number {
            type Inputs = bool;

            fn read_operand<'a>(&'a self, _: &mut Tracer<'a>, _: &mut Cursor<'_>) -> Expr<bool> {
                constant(false)
            }

            fn compute_operand(&self, _: Expr<bool>) -> <Self as Value>::Expr {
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
            type Inputs = bool;

            fn read_operand<'a>(&'a self, _: &mut Tracer<'a>, _: &mut Cursor<'_>) -> Expr<bool> {
                constant(false)
            }

            fn compute_operand(&self, _: Expr<bool>) -> crate::ComplexExpr<Self> {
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
    type Inputs = O::Inputs;

    fn layouts(&self, all: &mut Vec<Layout>) {
        self.0.operand_layouts(all);
    }

    fn read_inputs<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> InputsOf<Self> {
        self.0.read_operand(tracer, at)
    }

    fn element_from(&self, inputs: InputsOf<Self>) -> V::Expr {
        self.0.compute_operand(inputs)
    }
}

macro_rules! binary {
    ($($Name:ident $method:ident),*) => {$(
        impl<L: ArrayExpr, R: Operand<L::Item>> ArrayExpr for lazy::$Name<L, R>
        where
            ExprOf<L>: ops::$Name<Output = ExprOf<L>>,
        {
            type Item = L::Item;
            type Inputs = (L::Inputs, R::Inputs);

            fn layouts(&self, all: &mut Vec<Layout>) {
                self.0.layouts(all);
                self.1.operand_layouts(all);
            }

            fn read_inputs<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> InputsOf<Self> {
                (self.0.read_inputs(tracer, at), self.1.read_operand(tracer, at))
            }

            fn element_from(&self, (left, right): InputsOf<Self>) -> ExprOf<L> {
                ops::$Name::$method(self.0.element_from(left), self.1.compute_operand(right))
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
            type Inputs = A::Inputs;

            fn layouts(&self, all: &mut Vec<Layout>) {
                self.0.layouts(all);
            }

            fn read_inputs<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> InputsOf<Self> {
                self.0.read_inputs(tracer, at)
            }

            fn element_from(&self, inputs: InputsOf<Self>) -> ExprOf<A> {
                ops::$Name::$method(self.0.element_from(inputs))
            }
        }
    )*};
}

prefix!(Neg neg, Not not);

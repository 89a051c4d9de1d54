//! Calls of device functions from closures.

use claret::Result;
use claret_form::{Callee, Helper};

use super::trace::{self, Line, Operand};
use crate::{Storable, Symbolic, Value};

/// A type that a device function can take from a closure, or give to it: a [`Value`], in which
/// `usize` may stand for a `u64`.
pub trait Passable {
    /// What stands for it in a chain.
    type Value: Value;
}

impl<T: Storable> Passable for T {
    type Value = T;
}

impl Passable for bool {
    type Value = bool;
}

macro_rules! tuple {
    ($($T:ident $n:tt),*) => {
        impl<$($T: Passable),*> Passable for ($($T,)*) {
            type Value = ($($T::Value,)*);
        }
    };
}

each_tuple!(tuple);

impl Passable for usize {
    type Value = u64;
}

/// What a closure sees of a `V`, or a `V` on the host that becomes that.
///
/// `From` only keeps the two cases apart, and is inferred.
#[diagnostic::on_unimplemented(
    message = "expected `{V}` or an expression for one, found `{Self}`",
    note = "types do not mix: convert an `Expr` with `.cast()`, and a plain number with `as`"
)]
pub trait IntoSymbolic<V: Value, From> {
    /// The expression.
    fn into_symbolic(self) -> V::Expr;
}

pub enum FromHost {}
pub enum FromClosure {}

impl<V: Value> IntoSymbolic<V, FromHost> for V {
    fn into_symbolic(self) -> V::Expr {
        self.capture()
    }
}

impl<S: Symbolic> IntoSymbolic<S::Value, FromClosure> for S {
    fn into_symbolic(self) -> S {
        self
    }
}

/// Calls `callee` with the fields that `arguments` visits.
pub(crate) fn call<S: Symbolic>(
    callee: Result<Callee>,
    arguments: impl FnOnce(&mut dyn FnMut(Operand)),
) -> S {
    arguments(&mut Operand::pass);
    trace::with_current(|trace| match callee {
        Ok(callee) => {
            let when = trace.condition.map(|it| trace.number_of(it));
            trace.push(Line::Call(callee, when));
        }
        Err(error) => trace.refuse(error),
    });
    S::from_fields(&mut Operand::field)
}

macro_rules! arities {
    ($($Trait:ident $count:literal: $($name:ident $A:ident $From:ident),*;)*) => {$(
        #[doc = concat!("Gives `on_device` to each `#[device]` function of ", $count, ".")]
        ///
        /// See [Device functions](crate#device-functions).
        pub trait $Trait<$($A: Passable,)* Output: Passable> {
            /// Calls the function on expressions, or on values that become the kernel's arguments.
            #[allow(clippy::too_many_arguments)]
            fn on_device<$($From),*>(
                $($name: impl IntoSymbolic<$A::Value, $From>),*
            ) -> <Output::Value as Value>::Expr;
        }

        impl<Function, $($A: Passable,)* Output: Passable> $Trait<$($A,)* Output> for Function
        where
            Function: Helper<($($A,)*), Output>,
        {
            fn on_device<$($From),*>(
                $($name: impl IntoSymbolic<$A::Value, $From>),*
            ) -> <Output::Value as Value>::Expr {
                $(let $name = $name.into_symbolic();)*
                call(Function::helper(), |mut visit| {
                    $($name.each_field(&mut visit);)*
                })
            }
        }
    )*};
}

arities! {
    Call1 "one parameter": a A FromA;
    Call2 "two parameters": a A FromA, b B FromB;
    Call3 "three parameters": a A FromA, b B FromB, c C FromC;
    Call4 "four parameters": a A FromA, b B FromB, c C FromC, d D FromD;
    Call5 "five parameters": a A FromA, b B FromB, c C FromC, d D FromD, e E FromE;
    Call6 "six parameters": a A FromA, b B FromB, c C FromC, d D FromD, e E FromE, f F FromF;
    Call7 "seven parameters":
        a A FromA, b B FromB, c C FromC, d D FromD, e E FromE, f F FromF, g G FromG;
    Call8 "eight parameters":
        a A FromA, b B FromB, c C FromC, d D FromD, e E FromE, f F FromF, g G FromG, h H FromH;
}

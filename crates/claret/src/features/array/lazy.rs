//! Operators on arrays. They only describe their work, which claret-algo does.
//!
//! They are here because Rust lets only the crate that has a type give it operators.

use std::marker::PhantomData;
use std::ops;

use super::{ArrayView, DeviceArray};

/// An array whose elements have not been computed. `E` says how claret-algo is to compute them.
///
/// `T` decides the type of a plain number on the left of an operator.
#[derive(Clone, Copy, Debug)]
#[must_use = "an expression does nothing until it is collected, assigned or reduced"]
pub struct Lazy<T, E> {
    expression: E,
    element: PhantomData<T>,
}

impl<T, E> Lazy<T, E> {
    /// Gives `expression` the operators of arrays.
    pub fn new(expression: E) -> Self {
        Self {
            expression,
            element: PhantomData,
        }
    }

    /// What is to be computed.
    pub fn expression(&self) -> &E {
        &self.expression
    }
}

/// Calls a macro with each kind of array that has operators, and the generics that it needs.
macro_rules! each_array {
    ($call:ident!($($more:tt)*), $T:ty) => {
        $call!([D] DeviceArray<$T, D>, $($more)*);
        $call!([D] &DeviceArray<$T, D>, $($more)*);
        $call!([] ArrayView<'_, $T>, $($more)*);
        $call!([] &ArrayView<'_, $T>, $($more)*);
        $call!([E] Lazy<$T, E>, $($more)*);
        $call!([E] &Lazy<$T, E>, $($more)*);
    };
}

macro_rules! array_first {
    ([$($generic:ident)?] $array:ty, $Name:ident $method:ident) => {
        impl<T, R $(, $generic)?> ops::$Name<R> for $array {
            type Output = Lazy<T, $Name<Self, R>>;

            fn $method(self, right: R) -> Self::Output {
                Lazy::new($Name(self, right))
            }
        }
    };
}

/// A plain value, as an array without axes.
#[derive(Clone, Copy, Debug)]
pub struct Number<T>(pub T);

macro_rules! number_first {
    ([$($generic:ident)?] $array:ty, $number:ty, $Name:ident $method:ident) => {
        impl<'a, 'b $(, $generic)?> ops::$Name<$array> for $number {
            type Output = Lazy<$number, $Name<Number<Self>, $array>>;

            fn $method(self, right: $array) -> Self::Output {
                Lazy::new($Name(Number(self), right))
            }
        }
    };
}

macro_rules! binary {
    ($($Name:ident $method:ident $symbol:literal [$($number:ty)*];)*) => {$(
        #[doc = concat!("`left ", $symbol, " right`, for each element.")]
        #[derive(Clone, Copy, Debug)]
        pub struct $Name<L, R>(pub L, pub R);

        each_array!(array_first!($Name $method), T);
        $(
            number_first!([D] DeviceArray<$number, D>, $number, $Name $method);
            number_first!([D] &'a DeviceArray<$number, D>, $number, $Name $method);
            number_first!([] ArrayView<'a, $number>, $number, $Name $method);
            number_first!([] &'a ArrayView<'b, $number>, $number, $Name $method);
            number_first!([E] Lazy<$number, E>, $number, $Name $method);
            number_first!([E] &'a Lazy<$number, E>, $number, $Name $method);
        )*
    )*};
}

binary! {
    Add add "+" [u8 u16 u32 u64 i8 i16 i32 i64 f32 f64];
    Sub sub "-" [u8 u16 u32 u64 i8 i16 i32 i64 f32 f64];
    Mul mul "*" [u8 u16 u32 u64 i8 i16 i32 i64 f32 f64];
    Div div "/" [u8 u16 u32 u64 i8 i16 i32 i64 f32 f64];
    Rem rem "%" [];
    BitAnd bitand "&" [];
    BitOr bitor "|" [];
    BitXor bitxor "^" [];
}

macro_rules! prefix {
    ([$($generic:ident)?] $array:ty, $Name:ident $method:ident) => {
        impl<T $(, $generic)?> ops::$Name for $array {
            type Output = Lazy<T, $Name<Self>>;

            fn $method(self) -> Self::Output {
                Lazy::new($Name(self))
            }
        }
    };
}

/// `-array`, for each element.
#[derive(Clone, Copy, Debug)]
pub struct Neg<A>(pub A);

/// `!array`, for each element.
#[derive(Clone, Copy, Debug)]
pub struct Not<A>(pub A);

each_array!(prefix!(Neg neg), T);
each_array!(prefix!(Not not), T);

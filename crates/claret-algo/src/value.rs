//! What a chain's element can be, on the host, in an expression and in memory.

use claret::{Buffer, Queue, Result};

use crate::array::IntoArrays;
use crate::columns::Storage;
use crate::expr::trace::Operand;
use crate::scalar::Type;
use crate::{Chain, Expr, Primitive, Storable};

/// Seals [`Value`] and [`Symbolic`] against all but `#[derive(Value)]`.
///
/// # Safety
/// Each of an expression's methods must visit the same fields, in the same order, at every call.
/// The host sizes memory by one visit, and a kernel fills it by another.
pub unsafe trait Consistent {}

/// An element of a chain: a [`Storable`] such as a number, a `bool`, or a tuple of two to six values.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an element of a chain",
    note = "a struct needs `#[derive(claret::Element, claret_algo::Value)]`"
)]
pub trait Value: Copy + Send + Sync + 'static + Consistent {
    /// What a closure sees in its place: an [`Expr`], or something made of them.
    type Expr: Symbolic<Value = Self>;
    /// Where many are stored: a [`Buffer`], or a tuple with a buffer for each field.
    type Buffers: Storage<Self> + IntoArrays;

    /// This value in an expression. It reaches the kernel as an argument.
    fn capture(self) -> Self::Expr;

    /// # Safety
    /// Each element must be written before it is read.
    #[doc(hidden)]
    unsafe fn allocate(queue: &Queue, len: usize) -> Result<Self::Buffers> {
        // SAFETY: the caller makes the same promise.
        unsafe { Storage::allocate(queue, len) }
    }
    #[doc(hidden)]
    fn truncate(buffers: &mut Self::Buffers, len: usize) {
        buffers.truncate_all(len);
    }
    #[doc(hidden)]
    fn first(queue: &Queue, buffers: &Self::Buffers) -> Result<Self> {
        buffers.first(queue)
    }
    #[doc(hidden)]
    fn download(queue: &Queue, buffers: &Self::Buffers, len: usize) -> Result<Vec<Self>> {
        buffers.download(queue, len)
    }
    /// The exact sum of a chain, if this is an integer.
    #[doc(hidden)]
    fn exact_sum(_: &Queue, _: &impl Chain<Item = Self>) -> Option<Result<Self>> {
        None
    }
    /// The exact product of a chain, if this is an integer.
    #[doc(hidden)]
    fn exact_product(_: &Queue, _: &impl Chain<Item = Self>) -> Option<Result<Self>> {
        None
    }
}

/// A [`Value`] inside a closure: an [`Expr`], or something made of them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is a value on the host, but this closure must give an `Expr` or a tuple of them",
    note = "wrap a plain number in `Expr::from(..)`"
)]
pub trait Symbolic: Copy + Consistent {
    /// The value that it stands for.
    type Value: Value<Expr = Self>;

    #[doc(hidden)]
    fn from_fields(next: &mut impl FnMut(Type) -> Operand) -> Self;
    #[doc(hidden)]
    fn each_field(self, visit: &mut impl FnMut(Operand));
    #[doc(hidden)]
    fn zip_fields(self, other: Self, merge: &mut impl FnMut(Operand, Operand) -> Operand) -> Self;
}

macro_rules! primitives {
    ($($type:ty),*; $more:tt) => {$(primitives!($type, $more);)*};
    ($type:ty, {$($more:tt)*}) => {
        // SAFETY: it is one field.
        unsafe impl Consistent for $type {}

        impl Value for $type {
            type Expr = Expr<Self>;
            type Buffers = Buffer<<Self as Primitive>::Stored>;

            fn capture(self) -> Expr<Self> {
                self.into()
            }

            $($more)*
        }
    };
}

primitives!(bool, f32, f64; {});
primitives!(u8, u16, u32, u64, i8, i16, i32, i64; {
    fn exact_sum(queue: &Queue, chain: &impl Chain<Item = Self>) -> Option<Result<Self>> {
        Some(crate::exact_sum::sum(queue, chain))
    }

    fn exact_product(queue: &Queue, chain: &impl Chain<Item = Self>) -> Option<Result<Self>> {
        Some(crate::exact_product::product(queue, chain))
    }
});

/// The body of [`Storable`] for an element that chains compute with as it is.
macro_rules! loaded_as_it_is {
    () => {
        type Loaded = Self;

        fn load(stored: Self::Expr) -> Self::Expr {
            stored
        }

        fn store(value: Self::Expr) -> Self::Expr {
            value
        }
    };
}

macro_rules! numbers {
    ($($type:ty),*) => {$(impl Storable for $type { loaded_as_it_is!(); })*};
}

numbers!(u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);

// SAFETY: it is one field.
unsafe impl<T> Consistent for Expr<T> {}

impl<T: Primitive> Symbolic for Expr<T> {
    type Value = T;

    fn from_fields(next: &mut impl FnMut(Type) -> Operand) -> Self {
        Self::of(next(T::KIND))
    }

    fn each_field(self, visit: &mut impl FnMut(Operand)) {
        visit(self.operand());
    }

    fn zip_fields(self, other: Self, merge: &mut impl FnMut(Operand, Operand) -> Operand) -> Self {
        Self::of(merge(self.operand(), other.operand()))
    }
}

macro_rules! tuple {
    ($($T:ident $n:tt),*) => {
        // SAFETY: a tuple is its fields, in order.
        unsafe impl<$($T: Consistent),*> Consistent for ($($T,)*) {}

        impl<$($T: Value),*> Value for ($($T,)*) {
            type Expr = ($($T::Expr,)*);
            type Buffers = ($($T::Buffers,)*);

            fn capture(self) -> Self::Expr {
                ($(self.$n.capture(),)*)
            }
        }

        impl<$($T: Symbolic),*> Symbolic for ($($T,)*) {
            type Value = ($($T::Value,)*);

            fn from_fields(next: &mut impl FnMut(Type) -> Operand) -> Self {
                ($($T::from_fields(next),)*)
            }

            fn each_field(self, visit: &mut impl FnMut(Operand)) {
                $(self.$n.each_field(visit);)*
            }

            fn zip_fields(
                self,
                other: Self,
                merge: &mut impl FnMut(Operand, Operand) -> Operand,
            ) -> Self {
                ($(self.$n.zip_fields(other.$n, merge),)*)
            }
        }
    };
}

/// Calls a macro with each size of tuple that is a [`Value`].
macro_rules! each_tuple {
    ($call:ident) => {
        $call!(A 0, B 1);
        $call!(A 0, B 1, C 2);
        $call!(A 0, B 1, C 2, D 3);
        $call!(A 0, B 1, C 2, D 3, E 4);
        $call!(A 0, B 1, C 2, D 3, E 4, F 5);
    };
}

each_tuple!(tuple);

/// How a value lies in a kernel.
#[derive(Clone, Copy, Default)]
pub(crate) struct Layout {
    /// The size of its C struct.
    pub(crate) bytes: usize,
    /// The 32-bit registers that it fills.
    pub(crate) registers: usize,
    /// How many of those hold only a `bool`.
    pub(crate) flags: usize,
    pub(crate) has_float: bool,
}

impl Layout {
    pub(crate) fn of<V: Value>() -> Self {
        let (mut layout, mut alignment) = (Self::default(), 1);
        V::Expr::from_fields(&mut |kind| {
            layout.bytes = layout.bytes.next_multiple_of(kind.size()) + kind.size();
            layout.registers += kind.size().div_ceil(4);
            layout.flags += usize::from(kind == Type::Bool);
            layout.has_float |= kind.is_float();
            alignment = alignment.max(kind.size());
            Operand::literal(kind, 0)
        });
        layout.bytes = layout.bytes.next_multiple_of(alignment);
        layout
    }
}

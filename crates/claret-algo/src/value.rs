//! What a chain's element can be, on the host, in an expression and in memory.

use claret::{Buffer, Queue, Result};

use crate::array::IntoArrays;
use crate::columns::Columns;
use crate::expr::trace::Operand;
use crate::scalar::Type;
use crate::{Chain, Expr, Primitive};

pub(crate) mod private {
    pub trait Sealed {}
}

/// An element of a chain: a number, a `bool`, or a tuple of two to six values.
pub trait Value: Copy + Send + Sync + 'static + private::Sealed {
    /// What a closure sees in its place: an [`Expr`], or a tuple of them.
    type Expr: Symbolic<Value = Self>;
    /// Where many are stored: a [`Buffer`], or a tuple with a buffer for each field.
    type Buffers: Columns + IntoArrays + std::fmt::Debug;

    /// This value in an expression. It reaches the kernel as an argument.
    fn capture(self) -> Self::Expr;

    /// # Safety
    /// Each element must be written before it is read.
    #[doc(hidden)]
    unsafe fn allocate(queue: &Queue, len: usize) -> Result<Self::Buffers>;
    #[doc(hidden)]
    fn truncate(buffers: &mut Self::Buffers, len: usize);
    #[doc(hidden)]
    fn first(queue: &Queue, buffers: &Self::Buffers) -> Result<Self>;
    #[doc(hidden)]
    fn download(queue: &Queue, buffers: &Self::Buffers, len: usize) -> Result<Vec<Self>>;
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

/// A [`Value`] inside a closure: an [`Expr`], or a tuple of them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is a value on the host, but this closure must give an `Expr` or a tuple of them",
    note = "wrap a plain number in `Expr::from(..)`"
)]
pub trait Symbolic: Copy + private::Sealed {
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
        impl private::Sealed for $type {}

        impl Value for $type {
            type Expr = Expr<Self>;
            type Buffers = Buffer<<Self as Primitive>::Stored>;

            fn capture(self) -> Expr<Self> {
                self.into()
            }

            unsafe fn allocate(queue: &Queue, len: usize) -> Result<Self::Buffers> {
                // SAFETY: the caller makes the same promise.
                unsafe { queue.uninit(len) }
            }

            fn truncate(buffers: &mut Self::Buffers, len: usize) {
                buffers.truncate(len);
            }

            fn first(queue: &Queue, buffers: &Self::Buffers) -> Result<Self> {
                let mut stored = [Default::default()];
                queue.read(buffers, &mut stored)?;
                Ok(Self::from_stored(stored[0]))
            }

            fn download(queue: &Queue, buffers: &Self::Buffers, len: usize) -> Result<Vec<Self>> {
                let stored = queue.download(&*buffers.slice(..len)?)?;
                Ok(stored.into_iter().map(Self::from_stored).collect())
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

impl<T> private::Sealed for Expr<T> {}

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
        impl<$($T),*> private::Sealed for ($($T,)*) {}

        impl<$($T: Value),*> Value for ($($T,)*) {
            type Expr = ($($T::Expr,)*);
            type Buffers = ($($T::Buffers,)*);

            fn capture(self) -> Self::Expr {
                ($(self.$n.capture(),)*)
            }

            unsafe fn allocate(queue: &Queue, len: usize) -> Result<Self::Buffers> {
                // SAFETY: the caller makes the same promise.
                Ok(unsafe { ($($T::allocate(queue, len)?,)*) })
            }

            fn truncate(buffers: &mut Self::Buffers, len: usize) {
                $($T::truncate(&mut buffers.$n, len);)*
            }

            fn first(queue: &Queue, buffers: &Self::Buffers) -> Result<Self> {
                Ok(($($T::first(queue, &buffers.$n)?,)*))
            }

            fn download(queue: &Queue, buffers: &Self::Buffers, len: usize) -> Result<Vec<Self>> {
                let columns = ($($T::download(queue, &buffers.$n, len)?,)*);
                Ok((0..len).map(|at| ($(columns.$n[at],)*)).collect())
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

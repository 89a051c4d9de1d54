//! Buffers, alone or in tuples, as a kernel's inputs and outputs.

use claret::{Access, Argument, Slice};

use crate::scalar::Type;
use crate::{Primitive, Scalar, Value};

/// One slice, without its type.
pub struct Column<'a> {
    pub(crate) base: Argument<'a>,
    pub(crate) kind: Type,
    pub(crate) offset: usize,
    pub(crate) len: usize,
    /// Whether it takes every second place, as each part of a complex number does.
    pub(crate) is_paired: bool,
}

impl<'a> Column<'a> {
    pub(crate) fn new<T: Scalar>(slice: &'a Slice<T>, access: Access) -> Self {
        Self {
            base: Argument::base(slice, access),
            kind: T::KIND,
            offset: slice.offset(),
            len: slice.len(),
            is_paired: false,
        }
    }
}

/// A slice for each field of a value.
pub trait Columns {
    fn each_column<'a>(&'a self, access: Access, visit: &mut impl FnMut(Column<'a>));
}

/// Where values of type `V` can be written: `&mut` a buffer or slice, or a tuple of those.
pub trait Output<V: Value>: Columns {}

impl<T: Scalar> Columns for Slice<T> {
    fn each_column<'a>(&'a self, access: Access, visit: &mut impl FnMut(Column<'a>)) {
        visit(Column::new(self, access));
    }
}

impl<C: Columns + ?Sized> Columns for &mut C {
    fn each_column<'a>(&'a self, access: Access, visit: &mut impl FnMut(Column<'a>)) {
        C::each_column(self, access, visit);
    }
}

impl<T: Primitive> Output<T> for &mut Slice<T::Stored> {}

macro_rules! tuple {
    ($($T:ident $n:tt),*) => {
        impl<$($T: Columns),*> Columns for ($($T,)*) {
            fn each_column<'a>(&'a self, access: Access, visit: &mut impl FnMut(Column<'a>)) {
                $(self.$n.each_column(access, visit);)*
            }
        }
    };
}

each_tuple!(tuple);

macro_rules! outputs {
    ($($O:ident $V:ident),*) => {
        impl<$($V: Value, $O: Output<$V>),*> Output<($($V,)*)> for ($($O,)*) {}
    };
}

outputs!(A U, B V);
outputs!(A U, B V, C W);
outputs!(A U, B V, C W, D X);
outputs!(A U, B V, C W, D X, E Y);
outputs!(A U, B V, C W, D X, E Y, F Z);

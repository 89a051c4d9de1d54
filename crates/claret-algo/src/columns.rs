//! Buffers, alone or in tuples, as a kernel's inputs and outputs.

use claret::{Access, Argument, Element, Slice};

use crate::element::ElementType;
use crate::{Primitive, Value};

/// One slice, without its type.
pub struct Column<'a> {
    pub(crate) base: Argument<'a>,
    pub(crate) element: ElementType,
    pub(crate) offset: usize,
    pub(crate) len: usize,
    pub(crate) access: Access,
    /// Where the slice is on the host, which tells it from all others.
    pub(crate) address: usize,
}

impl<'a> Column<'a> {
    pub(crate) fn new<T: Element>(slice: &'a Slice<T>, access: Access) -> Self {
        Self {
            base: Argument::base(slice, access),
            element: ElementType::of::<T>(),
            offset: slice.offset(),
            len: slice.len(),
            access,
            address: std::ptr::from_ref(slice).addr(),
        }
    }
}

/// The slices that hold a sequence of values: one, or one for each field of a tuple.
pub trait Columns {
    fn each_column<'a>(&'a self, access: Access, visit: &mut impl FnMut(Column<'a>));
}

/// Where values of type `V` can be written: `&mut` a buffer or slice, or a tuple of those.
pub trait Output<V: Value>: Columns {}

impl<T: Element> Columns for Slice<T> {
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

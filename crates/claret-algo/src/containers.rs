//! Whatever dereferences to a slice is an input, or an output, wherever that slice is.

use claret::{Access, Slice};

use crate::columns::{Column, Columns};
use crate::{IntoChain, Output, Value};

macro_rules! input {
    ($holder:ty $(, $generic:ident)?) => {
        impl<'s, T $(, $generic)?> IntoChain for &'s $holder
        where
            &'s Slice<T>: IntoChain,
        {
            type Chain = <&'s Slice<T> as IntoChain>::Chain;

            fn into_chain(self) -> Self::Chain {
                <&Slice<T>>::into_chain(self)
            }
        }
    };
}

macro_rules! input_and_output {
    ($holder:ty $(, $generic:ident)?) => {
        input!($holder $(, $generic)?);

        impl<T $(, $generic)?> Columns for $holder
        where
            Slice<T>: Columns,
        {
            fn each_column<'a>(&'a self, access: Access, visit: &mut impl FnMut(Column<'a>)) {
                Slice::each_column(self, access, visit);
            }
        }

        impl<'s, V: Value, T $(, $generic)?> Output<V> for &'s mut $holder
        where
            &'s mut Slice<T>: Output<V>,
            Slice<T>: Columns,
        {
        }
    };
}

input!(claret::SliceRef<'_, T>);
input_and_output!(claret::SliceMut<'_, T>);
input_and_output!(claret::Buffer<T>);
input_and_output!(claret::DeviceArray<T, D>, D);

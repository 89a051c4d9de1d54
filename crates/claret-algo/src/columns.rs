//! Buffers, alone or in tuples, as a kernel's inputs and outputs.

use std::fmt::Debug;

use claret::{Access, Argument, Buffer, Element, Queue, Result, Slice};

use crate::element::ElementType;
use crate::{Storable, Value};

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

impl<T: Storable> Output<T> for &mut Slice<T> {}
impl Output<bool> for &mut Slice<u8> {}

/// Buffers that own values of type `V`.
pub trait Storage<V>: Columns + Debug + Sized {
    /// # Safety
    /// Each element must be written before it is read.
    unsafe fn allocate(queue: &Queue, len: usize) -> Result<Self>;
    fn truncate_all(&mut self, len: usize);
    /// The value in buffers of one element.
    fn first(&self, queue: &Queue) -> Result<V>;
    fn download(&self, queue: &Queue, len: usize) -> Result<Vec<V>>;
}

impl<T: Element> Storage<T> for Buffer<T> {
    unsafe fn allocate(queue: &Queue, len: usize) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        unsafe { queue.uninit(len) }
    }

    fn truncate_all(&mut self, len: usize) {
        self.truncate(len);
    }

    fn first(&self, queue: &Queue) -> Result<T> {
        let mut first = [claret::bytemuck::Zeroable::zeroed()];
        queue.read(self, &mut first).map(|()| first[0])
    }

    fn download(&self, queue: &Queue, len: usize) -> Result<Vec<T>> {
        queue.download(&*self.slice(..len)?)
    }
}

impl Storage<bool> for Buffer<u8> {
    unsafe fn allocate(queue: &Queue, len: usize) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        unsafe { queue.uninit(len) }
    }

    fn truncate_all(&mut self, len: usize) {
        self.truncate(len);
    }

    fn first(&self, queue: &Queue) -> Result<bool> {
        Ok(u8::first(queue, self)? != 0)
    }

    fn download(&self, queue: &Queue, len: usize) -> Result<Vec<bool>> {
        Ok(u8::download(queue, self, len)?
            .into_iter()
            .map(|byte| byte != 0)
            .collect())
    }
}

macro_rules! tuple {
    ($($T:ident $n:tt),*) => {
        impl<$($T: Columns),*> Columns for ($($T,)*) {
            fn each_column<'a>(&'a self, access: Access, visit: &mut impl FnMut(Column<'a>)) {
                $(self.$n.each_column(access, visit);)*
            }
        }

        impl<$($T: Value),*> Storage<($($T,)*)> for ($($T::Buffers,)*) {
            unsafe fn allocate(queue: &Queue, len: usize) -> Result<Self> {
                // SAFETY: the caller makes the same promise.
                Ok(unsafe { ($($T::allocate(queue, len)?,)*) })
            }

            fn truncate_all(&mut self, len: usize) {
                $($T::truncate(&mut self.$n, len);)*
            }

            fn first(&self, queue: &Queue) -> Result<($($T,)*)> {
                Ok(($($T::first(queue, &self.$n)?,)*))
            }

            fn download(&self, queue: &Queue, len: usize) -> Result<Vec<($($T,)*)>> {
                let columns = ($($T::download(queue, &self.$n, len)?,)*);
                Ok((0..len).map(|at| ($(columns.$n[at],)*)).collect())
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

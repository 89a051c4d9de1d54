//! How a function takes an array, a view or a slice alike.

use super::{ArrayView, ArrayViewMut, DeviceArray, Layout};
use crate::{Buffer, Element, Slice, SliceMut, SliceRef};

/// An array, a view, or a reference to one. A buffer or a slice is an array with one axis.
pub trait AsView {
    /// The type of the elements.
    type Element: Element;

    /// A view of all of it.
    fn as_view(&self) -> ArrayView<'_, Self::Element>;
}

/// An [`AsView`] that can be written.
pub trait AsViewMut: AsView {
    /// A view of all of it, to write.
    fn as_view_mut(&mut self) -> ArrayViewMut<'_, Self::Element>;
}

macro_rules! as_view {
    ([$($generics:tt)*] $type:ty, $element:ty, |$it:ident| $view:expr $(, $view_mut:expr)?) => {
        impl<$($generics)*> AsView for $type {
            type Element = $element;

            fn as_view(&self) -> ArrayView<'_, $element> {
                let $it = self;
                $view
            }
        }

        as_view!(@mutable [$($generics)*] $type, $element, |$it| $($view_mut)?);
    };
    (@mutable $generics:tt $type:ty, $element:ty, |$it:ident|) => {};
    (@mutable [$($generics:tt)*] $type:ty, $element:ty, |$it:ident| $view_mut:expr) => {
        impl<$($generics)*> AsViewMut for $type {
            fn as_view_mut(&mut self) -> ArrayViewMut<'_, $element> {
                let $it = self;
                $view_mut
            }
        }
    };
}

as_view!([T: Element, D] DeviceArray<T, D>, T, |array| array.view(), array.view_mut());
as_view!([T: Element] ArrayView<'_, T>, T, |view| view.clone());
as_view!([T: Element] ArrayViewMut<'_, T>, T, |view| view.view(), view.view_mut());
as_view!([T: Element] Slice<T>, T, |slice| line(slice), line_mut(slice));
as_view!([T: Element] Buffer<T>, T, |buffer| line(buffer), line_mut(buffer));
as_view!([T: Element] SliceRef<'_, T>, T, |slice| line(slice));
as_view!([T: Element] SliceMut<'_, T>, T, |slice| line(slice), line_mut(slice));
as_view!([A: AsView + ?Sized] &A, A::Element, |array| A::as_view(array));
as_view!([A: AsViewMut + ?Sized] &mut A, A::Element, |array| A::as_view(array), A::as_view_mut(array));

fn line<T: Element>(data: &Slice<T>) -> ArrayView<'_, T> {
    ArrayView {
        layout: Layout::line(data.len()),
        data,
    }
}

fn line_mut<T: Element>(data: &mut Slice<T>) -> ArrayViewMut<'_, T> {
    ArrayViewMut {
        layout: Layout::line(data.len()),
        data,
    }
}

//! Views: a slice with a layout.

use std::fmt;

use super::{DeviceArray, Layout, Span, Spans};
use crate::{Element, Error, ErrorKind, Result, Slice};

/// Elements of a [`Slice`], with any shape and strides. Making one copies nothing.
pub struct ArrayView<'a, T> {
    pub(super) data: &'a Slice<T>,
    pub(super) layout: Layout,
}

/// Like an [`ArrayView`], to write. No two of its elements share a place.
pub struct ArrayViewMut<'a, T> {
    pub(super) data: &'a mut Slice<T>,
    pub(super) layout: Layout,
}

impl<'a, T: Element> ArrayView<'a, T> {
    /// The elements of `data` that `layout` names.
    ///
    /// # Errors
    ///
    /// [`OutOfBounds`](ErrorKind::OutOfBounds) if one lies outside `data`.
    pub fn new(data: &'a Slice<T>, layout: Layout) -> Result<Self> {
        check_bounds(&layout, data.len()).map(|()| Self { data, layout })
    }

    /// The slice in which [`layout`](Self::layout) counts.
    pub fn data(&self) -> &'a Slice<T> {
        self.data
    }

    /// The view repeated to fill `shape`; see [`Layout::broadcast`].
    ///
    /// # Errors
    ///
    /// If it does not broadcast to `shape`.
    pub fn broadcast(&self, shape: impl AsRef<[usize]>) -> Result<Self> {
        let layout = self.layout.broadcast(shape.as_ref())?;
        Ok(Self {
            data: self.data,
            layout,
        })
    }

    fn parts(&self) -> (&'a Slice<T>, Layout) {
        (self.data, self.layout.clone())
    }
}

impl<'a, T: Element> ArrayViewMut<'a, T> {
    /// The elements of `data` that `layout` names.
    ///
    /// # Errors
    ///
    /// If one lies outside `data`, or the layout [may overlap](Layout::may_overlap) itself.
    pub fn new(data: &'a mut Slice<T>, layout: Layout) -> Result<Self> {
        check_bounds(&layout, data.len())?;
        if layout.may_overlap() {
            return Err(Error::invalid(format!(
                "a view of the shape {:?} with the strides {:?} may overlap itself, so it cannot be written",
                layout.shape(),
                layout.strides()
            )));
        }
        Ok(Self { data, layout })
    }

    /// The slice, and the layout that counts in it.
    pub fn into_parts(self) -> (&'a mut Slice<T>, Layout) {
        (self.data, self.layout)
    }

    /// The same elements, to read.
    pub fn view(&self) -> ArrayView<'_, T> {
        ArrayView {
            data: self.data,
            layout: self.layout.clone(),
        }
    }

    /// The same elements for a shorter time, for a method that consumes its view.
    pub fn view_mut(&mut self) -> ArrayViewMut<'_, T> {
        ArrayViewMut {
            data: self.data,
            layout: self.layout.clone(),
        }
    }
}

impl<T: Element, D> DeviceArray<T, D> {
    /// The array repeated to fill `shape`; see [`Layout::broadcast`].
    ///
    /// # Errors
    ///
    /// If it does not broadcast to `shape`.
    pub fn broadcast(&self, shape: impl AsRef<[usize]>) -> Result<ArrayView<'_, T>> {
        self.view().broadcast(shape)
    }

    fn parts(&self) -> (&Slice<T>, Layout) {
        self.view().parts()
    }
}

fn check_bounds(layout: &Layout, len: usize) -> Result<()> {
    if layout.extent().end <= len {
        return Ok(());
    }
    let message = format!(
        "a view of the shape {:?} with the strides {:?} reaches element {} of a slice of {len}",
        layout.shape(),
        layout.strides(),
        layout.extent().end - 1
    );
    Err(Error::new(ErrorKind::OutOfBounds, message))
}

/// The methods that make another view. Each keeps the elements distinct and in bounds.
macro_rules! rearrangements {
    ($($by:ty)?, $parts:ident, $view:ident<$life:lifetime>) => {
        /// The transpose, which has the axes in reverse order.
        pub fn t(self $(: $by)?) -> $view<$life, T> {
            let (data, layout) = self.$parts();
            $view { data, layout: layout.t() }
        }

        rearrangements! { $($by)?, $parts, $view<$life>;
            /// A part of each of the first axes, such as `(1.., ..-1)`. A number removes its axis.
            fn slice_axes(spans: impl Spans) = slice_axes(spans);
            /// A range of one axis.
            fn slice_axis(axis: usize, range: impl Into<Span>) = slice_axis(axis, range.into());
            /// The elements at `index` on `axis`, without that axis.
            fn index_axis(axis: usize, index: usize) = slice_axis(axis, index.into());
            /// Every `step`th element of `axis`. A negative step starts from the last.
            fn step_axis(axis: usize, step: isize) = step_axis(axis, step);
            /// The elements with `axis` running backwards.
            fn reversed_axis(axis: usize) = step_axis(axis, -1);
            /// The view whose axis `i` is this one's axis `order[i]`.
            fn permuted_axes(order: impl AsRef<[usize]>) = permuted_axes(order.as_ref());
            /// The view with two axes exchanged.
            fn swap_axes(first: usize, second: usize) = swap_axes(first, second);
            /// The view with a new axis of the length 1, at `axis`.
            fn insert_axis(axis: usize) = insert_axis(axis);
            /// The elements, in row-major order, with another shape. It never copies, so a view
            /// whose strides cannot express the shape is refused.
            fn reshape(shape: impl AsRef<[usize]>) = reshape(shape.as_ref());
        }
    };
    ($($by:ty)?, $parts:ident, $view:ident<$life:lifetime>;) => {};
    ($($by:ty)?, $parts:ident, $view:ident<$life:lifetime>;
        $(#[$doc:meta])* fn $name:ident($($parameter:ident: $type:ty),*) = $change:ident $arguments:tt;
        $($rest:tt)*
    ) => {
        $(#[$doc])*
        ///
        /// # Errors
        ///
        /// If the arguments do not fit the shape, which the error shows.
        pub fn $name(self $(: $by)?, $($parameter: $type),*) -> Result<$view<$life, T>> {
            let (data, layout) = self.$parts();
            Ok($view { data, layout: layout.$change $arguments? })
        }

        rearrangements! { $($by)?, $parts, $view<$life>; $($rest)* }
    };
}

impl<T: Element, D> DeviceArray<T, D> {
    rearrangements!(&Self, parts, ArrayView<'_>);
}

impl<'a, T: Element> ArrayView<'a, T> {
    rearrangements!(&Self, parts, ArrayView<'a>);
}

impl<'a, T: Element> ArrayViewMut<'a, T> {
    rearrangements!(, into_parts, ArrayViewMut<'a>);
}

macro_rules! accessors {
    ($view:ident) => {
        impl<T: Element> $view<'_, T> {
            /// Where the elements lie.
            pub fn layout(&self) -> &Layout {
                &self.layout
            }

            /// The length of each axis.
            pub fn shape(&self) -> &[usize] {
                self.layout.shape()
            }

            /// The step between neighbours on each axis, in elements.
            pub fn strides(&self) -> &[isize] {
                self.layout.strides()
            }

            /// The number of elements.
            pub fn len(&self) -> usize {
                self.layout.len()
            }

            /// Whether an axis has the length 0.
            pub fn is_empty(&self) -> bool {
                self.layout.is_empty()
            }
        }

        impl<T: Element> fmt::Debug for $view<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{:?} with {:?}", self.data, self.layout)
            }
        }
    };
}

accessors!(ArrayView);
accessors!(ArrayViewMut);

impl<T> Clone for ArrayView<'_, T> {
    fn clone(&self) -> Self {
        Self {
            data: self.data,
            layout: self.layout.clone(),
        }
    }
}

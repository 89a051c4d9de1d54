//! Boxes of pixels within an image.

use std::fmt;
use std::marker::PhantomData;

use super::kind::{padded, trimmed};
use super::surface::Patch;
use super::{Dynamic, Image, Kind, Pixel, Types};
use crate::Result;

/// All or part of an image, to read. `&image` converts to one.
pub struct View<'a, K, P = Dynamic> {
    pub(super) patch: Patch<'a>,
    types: Types<K, P>,
}

/// All or part of an image, to write. `&mut image` converts to one.
///
/// ```compile_fail,E0277
/// # use claret::{Image2d, image::Rgba};
/// # let queue = claret::Queue::best()?;
/// let picture = Image2d::<Rgba<f32>>::new(queue.context(), [4, 4])?;
/// queue.fill_image(picture.view([0, 0], [2, 2])?, [1.0; 4])?;
/// # claret::Result::Ok(())
/// ```
pub struct ViewMut<'a, K, P = Dynamic> {
    pub(super) patch: Patch<'a>,
    types: Types<K, P>,
}

impl<K: Kind, P: Pixel> Image<K, P> {
    /// The box of `size` pixels whose first corner is at `origin`. It may be empty.
    ///
    /// # Errors
    ///
    /// [`OutOfBounds`](crate::ErrorKind::OutOfBounds) unless the box lies within the image.
    pub fn view(&self, origin: K::Coords, size: K::Coords) -> Result<View<'_, K, P>> {
        Ok(View {
            patch: self.patch(origin, size)?,
            types: PhantomData,
        })
    }

    /// Like [`view`](Self::view), to write.
    ///
    /// # Errors
    ///
    /// As for [`view`](Self::view).
    pub fn view_mut(&mut self, origin: K::Coords, size: K::Coords) -> Result<ViewMut<'_, K, P>> {
        Ok(ViewMut {
            patch: self.patch(origin, size)?,
            types: PhantomData,
        })
    }

    pub(super) fn patch(&self, origin: K::Coords, size: K::Coords) -> Result<Patch<'_>> {
        self.surface
            .whole()
            .part(padded(origin, 0), padded(size, 1))
    }
}

macro_rules! views {
    ($($view:ident from $image:ty),*) => {$(
        impl<K: Kind, P: Pixel> $view<'_, K, P> {
            /// Where the box starts in its image.
            pub fn origin(&self) -> K::Coords {
                trimmed(&self.patch.origin)
            }

            /// The pixels on each axis.
            pub fn size(&self) -> K::Coords {
                trimmed(&self.patch.size)
            }
        }

        impl<'a, K, P> From<$image> for $view<'a, K, P> {
            fn from(image: $image) -> Self {
                Self { patch: image.surface.whole(), types: PhantomData }
            }
        }

        impl<K: Kind, P: Pixel> fmt::Debug for $view<'_, K, P> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({:?} at {:?})", stringify!($view), self.size(), self.origin())
            }
        }
    )*};
}
views!(View from &'a Image<K, P>, ViewMut from &'a mut Image<K, P>);

impl<K, P> Clone for View<'_, K, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, P> Copy for View<'_, K, P> {}

impl<'a, K, P> From<&'a ViewMut<'_, K, P>> for View<'a, K, P> {
    fn from(view: &'a ViewMut<'_, K, P>) -> Self {
        Self {
            patch: view.patch,
            types: PhantomData,
        }
    }
}

impl<'a, K, P> From<&'a mut ViewMut<'_, K, P>> for ViewMut<'a, K, P> {
    fn from(view: &'a mut ViewMut<'_, K, P>) -> Self {
        Self {
            patch: view.patch,
            types: PhantomData,
        }
    }
}

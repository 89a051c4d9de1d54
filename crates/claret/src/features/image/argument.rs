//! Images as the arguments of kernels.

use std::fmt;

use super::{Dynamic, Image, Kind, Pixel};
use crate::typed::{ParameterKind, TypedArg};
use crate::{Access, Arg, Argument};

/// An argument for a `read_write` image parameter, from [`Image::read_write`].
pub struct ReadWrite<'a, K, P = Dynamic>(&'a mut Image<K, P>);

impl<K: Kind, P: Pixel> Image<K, P> {
    /// This image for a `read_write` parameter, which needs OpenCL C 2.0 or later. `&image` is for
    /// `read_only`, and `&mut image` for `write_only`.
    ///
    /// # Errors
    ///
    /// If the image was made write-only for kernels.
    pub fn read_write(&mut self) -> crate::Result<ReadWrite<'_, K, P>> {
        self.surface
            .region
            .root
            .allowed
            .check_kernel(Access::Read)?;
        Ok(ReadWrite(self))
    }
}

impl<K, P> std::ops::Deref for ReadWrite<'_, K, P> {
    type Target = Image<K, P>;

    fn deref(&self) -> &Image<K, P> {
        self.0
    }
}

impl<K: Kind, P: Pixel> fmt::Debug for ReadWrite<'_, K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ReadWrite").field(self.0).finish()
    }
}

impl<'a> Argument<'a> {
    /// An image of any kind.
    #[inline]
    pub fn image<K: Kind, P: Pixel>(image: &'a Image<K, P>, access: Access) -> Self {
        Self::object(&image.surface.region, image.surface.memory(), access)
    }
}

macro_rules! arguments {
    ($($argument:ty: $access:ident, $qualifier:literal;)*) => {$(
        impl<K: Kind, P: Pixel> Arg for $argument {
            #[inline]
            fn argument(&self) -> Argument<'_> {
                Argument::image::<K, P>(self, Access::$access)
            }
        }

        // SAFETY: its argument is an image of kind `K`, and claims write access if it is exclusive.
        unsafe impl<K: Kind, P: Pixel> TypedArg for $argument {
            const KIND: ParameterKind = ParameterKind::Object(K::FACTS.parameters[$qualifier]);
        }
    )*};
}

arguments! {
    &Image<K, P>: Read, 0;
    &mut Image<K, P>: Write, 1;
    ReadWrite<'_, K, P>: Write, 2;
}

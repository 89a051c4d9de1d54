//! Images: pixels that kernels read through the device's texture units.
//!
//! An [`Image`] has a [`Kind`], which gives its coordinates their type, and a [`Pixel`] format,
//! which does the same for its data.
//!
//! ```
//! use claret::Image2d;
//! use claret::image::{Rgba, Unorm8};
//!
//! let queue = claret::Queue::best()?;
//! let mut picture = Image2d::<Rgba<Unorm8>>::new(queue.context(), [2, 2])?;
//! queue.fill_image(picture.view_mut([0, 1], [2, 1])?, [1.0, 0.0, 0.0, 1.0])?;
//! let (clear, red) = ([0; 4], [255, 0, 0, 255]);
//! assert_eq!(queue.download_image(&picture)?, [clear, clear, red, red]);
//! # claret::Result::Ok(())
//! ```

mod argument;
mod builder;
pub(crate) mod checks;
mod copy;
mod create;
mod fill;
mod format;
mod kind;
mod lend;
mod map;
mod over_buffer;
mod owned;
mod pixel;
mod relay;
mod surface;
mod transfer;
mod view;

pub(crate) mod sealed {
    pub trait Sealed {}
    pub trait SealedPixel {}
}

use std::fmt;
use std::marker::PhantomData;

use claret_sys as sys;

use self::surface::Surface;
use crate::driver::info::Query;
use crate::{Context, Error, MemoryObject, QueryAnswer, Result, Version};

pub use argument::ReadWrite;
pub use builder::ImageBuilder;
pub use format::{ChannelOrder, ChannelType, Color, Format};
pub use kind::{Axes, D1, D1Array, D1Buffer, D2, D2Array, D3, Kind};
pub use map::{MappedImage, MappedImageMut};
pub use pixel::*;
pub use view::{View, ViewMut};

#[cfg(unix)]
pub(crate) use self::create::External;

/// Pixels in device memory, in a layout of the driver's choosing.
///
/// `&image` lets a command read it and `&mut image` lets one write it; [`view`](Self::view) and
/// [`view_mut`](Self::view_mut) do the same for a part. It can be dropped while commands use it.
///
/// ```
/// use claret::Image2d;
/// use claret::image::Rgba;
///
/// let queue = claret::Queue::best()?;
/// let pixels = [[0.0, 0.5, 1.0, 1.0]; 6];
/// let picture = Image2d::<Rgba<f32>>::upload(&queue, [3, 2], &pixels)?;
/// assert_eq!(queue.download_image(picture.view([1, 0], [2, 2])?)?, pixels[..4]);
/// # claret::Result::Ok(())
/// ```
///
/// Coordinates have as many numbers as the kind has axes:
///
/// ```compile_fail,E0308
/// # use claret::{Image2d, image::Rgba};
/// # let queue = claret::Queue::best()?;
/// Image2d::<Rgba<f32>>::new(queue.context(), [3, 2, 1])?;
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "cl_mem", alias = "Texture")]
pub struct Image<K, P = Dynamic> {
    surface: Surface,
    types: Types<K, P>,
}

/// Invariant, since a subtype of `P` can be another [`Typed`] format, with data of another size.
///
/// ```compile_fail,E0308
/// fn widen(image: claret::Image2d<for<'a> fn(&'a u8)>) -> claret::Image2d<fn(&'static u8)> {
///     image
/// }
/// ```
type Types<K, P> = PhantomData<fn(P) -> (K, P)>;

/// One row of pixels. It needs OpenCL 1.2.
pub type Image1d<P = Dynamic> = Image<D1, P>;
/// One row of pixels that is kept in a buffer, and can be far longer. It needs OpenCL 1.2.
pub type Image1dBuffer<P = Dynamic> = Image<D1Buffer, P>;
/// Layers of one row each. It needs OpenCL 1.2.
pub type Image1dArray<P = Dynamic> = Image<D1Array, P>;
/// A picture.
pub type Image2d<P = Dynamic> = Image<D2, P>;
/// Layers of one picture each. It needs OpenCL 1.2.
pub type Image2dArray<P = Dynamic> = Image<D2Array, P>;
/// A volume.
pub type Image3d<P = Dynamic> = Image<D3, P>;

/// Refuses a format that `P` cannot stand for.
fn check_pixel<P: Pixel>(format: Format) -> Result<()> {
    let Some(typed) = P::FORMAT else {
        return Ok(());
    };
    let (name, size) = (std::any::type_name::<P>(), size_of::<P::Data>());
    if typed != format {
        let message = format!("the image has pixels of {format}, but {name} is {typed}");
        return Err(Error::invalid(message));
    }
    match format.pixel_size() {
        Some(actual) if actual != size => Err(Error::invalid(format!(
            "a pixel of {format} has {actual} bytes, but the data of {name} has {size}"
        ))),
        _ => Ok(()),
    }
}

impl<K: Kind, P: Pixel> Image<K, P> {
    /// `surface` must be of kind `K`, and have passed `check_pixel`.
    fn of(surface: Surface) -> Self {
        Self {
            surface,
            types: PhantomData,
        }
    }

    /// The pixels on each axis: width, then height and depth. An array's layers come last.
    pub fn size(&self) -> K::Coords {
        kind::trimmed(&self.surface.geometry.size)
    }

    /// The pixels in a row.
    #[doc(alias = "CL_IMAGE_WIDTH")]
    pub fn width(&self) -> usize {
        self.surface.geometry.size[0]
    }

    /// The layout of a pixel.
    #[doc(alias = "CL_IMAGE_FORMAT")]
    pub fn format(&self) -> Format {
        self.surface.geometry.format
    }

    /// The bytes in a pixel, by the driver's account.
    #[doc(alias = "CL_IMAGE_ELEMENT_SIZE")]
    pub fn pixel_size(&self) -> usize {
        self.surface.geometry.pixel_size
    }

    /// The context that the image belongs to.
    pub fn context(&self) -> &Context {
        &self.surface.region.root.context
    }

    /// The driver's object, for the queries that all memory has and for a destructor callback.
    pub fn object(&self) -> MemoryObject<'_> {
        MemoryObject::new(&self.surface.region.root, self.surface.memory())
    }

    /// The same image, with its format left out of the type.
    pub fn into_dynamic(self) -> Image<K> {
        Image::of(self.surface)
    }

    /// The same image, with its format in the type.
    ///
    /// # Errors
    ///
    /// If the image has another format, or its buffer is not a whole number of pixels. The error
    /// holds the image.
    pub fn into_typed<Q: Typed>(self) -> std::result::Result<Image<K, Q>, crate::Rejected<Self>> {
        match check_pixel::<Q>(self.format()).and_then(|()| self.surface.check_buffer::<Q::Data>())
        {
            Ok(()) => Ok(Image::of(self.surface)),
            Err(error) => Err(error.rejecting(self)),
        }
    }

    /// The bytes from one row to the next, where the driver keeps them.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "CL_IMAGE_ROW_PITCH", alias = "clGetImageInfo")]
    pub fn row_pitch_bytes(&self) -> Result<usize> {
        self.ask(Query::new(sys::CL_IMAGE_ROW_PITCH, "CL_IMAGE_ROW_PITCH"))
    }

    /// The bytes from one slice or layer to the next, or 0 if the image has neither.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "CL_IMAGE_SLICE_PITCH")]
    pub fn slice_pitch_bytes(&self) -> Result<usize> {
        self.ask(Query::new(
            sys::CL_IMAGE_SLICE_PITCH,
            "CL_IMAGE_SLICE_PITCH",
        ))
    }

    /// The number of mip levels, which is 0 unless other code made the image with some.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "CL_IMAGE_NUM_MIP_LEVELS")]
    pub fn mip_levels(&self) -> Result<u32> {
        self.count(Query::new(
            sys::CL_IMAGE_NUM_MIP_LEVELS,
            "CL_IMAGE_NUM_MIP_LEVELS",
        ))
    }

    /// The number of samples in a pixel, which is 0 unless the image is a multisampled texture.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "CL_IMAGE_NUM_SAMPLES")]
    pub fn samples(&self) -> Result<u32> {
        self.count(Query::new(
            sys::CL_IMAGE_NUM_SAMPLES,
            "CL_IMAGE_NUM_SAMPLES",
        ))
    }

    /// A count of something that came with OpenCL 1.2.
    fn count(&self, query: Query) -> Result<u32> {
        match query
            .since(Version::V1_2)
            .admit_on(self.context().devices())
        {
            Ok(()) => self.ask(query),
            Err(_) => Ok(0),
        }
    }

    pub(crate) fn ask<T: QueryAnswer>(&self, query: Query) -> Result<T> {
        let api = self.context().handle().api;
        // SAFETY: the image is alive, and a `Query` only writes its answer.
        unsafe { crate::driver::query::image(api, self.surface.raw(), query.name) }
    }
}

macro_rules! sides {
    ($($side:ident, $doc:literal, $c_name:literal: $($kind:ident[$axis:literal]),*;)*) => {$($(
        impl<P: Pixel> Image<$kind, P> {
            #[doc = $doc]
            #[doc(alias = $c_name)]
            pub fn $side(&self) -> usize {
                self.size()[$axis]
            }
        }
    )*)*};
}

sides! {
    height, "The number of rows in a slice or layer.", "CL_IMAGE_HEIGHT": D2[1], D2Array[1], D3[1];
    depth, "The number of slices.", "CL_IMAGE_DEPTH": D3[2];
    layers, "The number of layers.", "CL_IMAGE_ARRAY_SIZE": D1Array[1], D2Array[2];
}

impl<K: Kind, P: Pixel> fmt::Debug for Image<K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} of {:?} pixels in {}",
            K::FACTS.name,
            self.size(),
            self.format()
        )
    }
}

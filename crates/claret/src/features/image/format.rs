//! Pixel formats as values.

use std::fmt;
use std::ptr::null_mut;

use claret_sys::{self as sys, cl_image_format};

use super::Kind;
use crate::base::check;
use crate::driver::info::choices;
use crate::{Context, Error, KernelAccess, MemoryKind, Result, Version};

choices! {
    /// Which channels a pixel has, in the order in which they lie in memory.
    #[doc(alias = "cl_channel_order")]
    ChannelOrder: cl_channel_order + cl_channel_order {
        R = CL_R,
        A = CL_A,
        RG = CL_RG,
        RA = CL_RA,
        RGB = CL_RGB,
        RGBA = CL_RGBA,
        BGRA = CL_BGRA,
        ARGB = CL_ARGB,
        ABGR = CL_ABGR,
        INTENSITY = CL_INTENSITY,
        LUMINANCE = CL_LUMINANCE,
        RX = CL_Rx,
        RGX = CL_RGx,
        RGBX = CL_RGBx,
        DEPTH = CL_DEPTH,
        DEPTH_STENCIL = CL_DEPTH_STENCIL,
        SRGB = CL_sRGB,
        SRGBX = CL_sRGBx,
        SRGBA = CL_sRGBA,
        SBGRA = CL_sBGRA,
    }

    /// How each channel is stored, or how all are packed together.
    #[doc(alias = "cl_channel_type")]
    ChannelType: cl_channel_type + cl_channel_type {
        SNORM_INT8 = CL_SNORM_INT8,
        SNORM_INT16 = CL_SNORM_INT16,
        UNORM_INT8 = CL_UNORM_INT8,
        UNORM_INT16 = CL_UNORM_INT16,
        UNORM_INT24 = CL_UNORM_INT24,
        UNORM_SHORT_565 = CL_UNORM_SHORT_565,
        UNORM_SHORT_555 = CL_UNORM_SHORT_555,
        UNORM_INT_101010 = CL_UNORM_INT_101010,
        UNORM_INT_101010_2 = CL_UNORM_INT_101010_2,
        SIGNED_INT8 = CL_SIGNED_INT8,
        SIGNED_INT16 = CL_SIGNED_INT16,
        SIGNED_INT32 = CL_SIGNED_INT32,
        UNSIGNED_INT8 = CL_UNSIGNED_INT8,
        UNSIGNED_INT16 = CL_UNSIGNED_INT16,
        UNSIGNED_INT32 = CL_UNSIGNED_INT32,
        HALF_FLOAT = CL_HALF_FLOAT,
        FLOAT = CL_FLOAT,
    }
}

/// The layout of a pixel.
#[doc(alias = "cl_image_format")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format {
    /// The channels.
    pub order: ChannelOrder,
    /// How they are stored.
    pub channel: ChannelType,
}

impl Format {
    /// The format with these channels, stored in this way.
    pub const fn new(order: ChannelOrder, channel: ChannelType) -> Self {
        Self { order, channel }
    }

    /// The bytes in a pixel. It is `None` for an unknown format, and for one such as NV12 whose
    /// pixels do not have bytes of their own.
    pub const fn pixel_size(self) -> Option<usize> {
        use {ChannelOrder as O, ChannelType as T};
        let channels = match self.order {
            O::R | O::A | O::INTENSITY | O::LUMINANCE | O::DEPTH => 1,
            O::RG | O::RA | O::RX | O::DEPTH_STENCIL => 2,
            O::RGB | O::RGX | O::SRGB => 3,
            O::RGBA | O::BGRA | O::ARGB | O::ABGR | O::RGBX | O::SRGBX | O::SRGBA | O::SBGRA => 4,
            _ => return None,
        };
        Some(match self.channel {
            T::UNORM_SHORT_565 | T::UNORM_SHORT_555 => 2,
            T::UNORM_INT_101010 | T::UNORM_INT_101010_2 | T::UNORM_INT24 => 4,
            T(sys::CL_UNORM_INT_2_101010_EXT) => 4,
            T::SNORM_INT8 | T::UNORM_INT8 | T::SIGNED_INT8 | T::UNSIGNED_INT8 => channels,
            T::SNORM_INT16 | T::UNORM_INT16 | T::SIGNED_INT16 | T::UNSIGNED_INT16 => 2 * channels,
            T::HALF_FLOAT => 2 * channels,
            T::SIGNED_INT32 | T::UNSIGNED_INT32 | T::FLOAT => 4 * channels,
            _ => return None,
        })
    }

    pub(crate) fn to_raw(self) -> cl_image_format {
        cl_image_format {
            image_channel_order: self.order.0,
            image_channel_data_type: self.channel.0,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.order, self.channel)
    }
}

/// Red, green, blue and alpha, as a kernel would write them. A depth image takes the first float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Color {
    /// For normalised and floating-point channels.
    Float([f32; 4]),
    /// For signed integer channels.
    Int([i32; 4]),
    /// For unsigned integer channels.
    Uint([u32; 4]),
}

macro_rules! colors {
    ($($variant:ident: $lane:ty),*) => {$(
        impl From<[$lane; 4]> for Color {
            fn from(lanes: [$lane; 4]) -> Self {
                Self::$variant(lanes)
            }
        }
    )*};
}
colors!(Float: f32, Int: i32, Uint: u32);

impl Color {
    /// The 16 bytes that the driver reads, if `format` takes this kind of number.
    pub(super) fn bits_for(self, format: Format) -> Result<[u32; 4]> {
        use ChannelType as T;
        let needed = match format.channel {
            T::SIGNED_INT8 | T::SIGNED_INT16 | T::SIGNED_INT32 => "i32",
            T::UNSIGNED_INT8 | T::UNSIGNED_INT16 | T::UNSIGNED_INT32 => "u32",
            _ => "f32",
        };
        let (given, bits) = match self {
            Self::Float(lanes) => ("f32", bytemuck::cast(lanes)),
            Self::Int(lanes) => ("i32", bytemuck::cast(lanes)),
            Self::Uint(lanes) => ("u32", lanes),
        };
        match given == needed {
            true => Ok(bits),
            false => Err(Error::invalid(format!(
                "an image of {format} is filled with four {needed}, not with {self:?}"
            ))),
        }
    }
}

impl Context {
    /// The formats that some device of the context has for images of kind `K` with this `access`.
    /// There are none on devices without images.
    ///
    /// ```
    /// use claret::{KernelAccess, image::D2};
    ///
    /// let queue = claret::Queue::best()?;
    /// for format in queue.context().image_formats::<D2>(KernelAccess::ReadOnly)? {
    ///     println!("{format}");
    /// }
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "clGetSupportedImageFormats")]
    pub fn image_formats<K: Kind>(&self, access: KernelAccess) -> Result<Vec<Format>> {
        self.formats_of(K::TYPE, access)
    }

    pub(super) fn formats_of(&self, kind: MemoryKind, access: KernelAccess) -> Result<Vec<Format>> {
        /// More than there are pairs of order and type, so that a wild count cannot exhaust memory.
        const MOST: u32 = 1 << 16;
        let too_new = is_since_1_2(kind) && self.handle().require(Version::V1_2, "").is_err();
        if too_new || self.handle().require_images().is_err() {
            return Ok(Vec::new());
        }
        let list = |room, formats, count| {
            let (api, flags) = (self.handle().api, access.flags());
            // SAFETY: the context is alive, and both calls pass room for as many as they say.
            check("clGetSupportedImageFormats", unsafe {
                api.clGetSupportedImageFormats(self.as_raw(), flags, kind.0, room, formats, count)
            })
        };
        let mut count = 0;
        list(0, null_mut(), &raw mut count)?;
        let mut formats = vec![cl_image_format::default(); count.min(MOST) as usize];
        if !formats.is_empty() {
            list(formats.len() as u32, formats.as_mut_ptr(), null_mut())?;
        }
        let format = |raw: cl_image_format| Format {
            order: ChannelOrder(raw.image_channel_order),
            channel: ChannelType(raw.image_channel_data_type),
        };
        Ok(formats.into_iter().map(format).collect())
    }
}

/// Before OpenCL 1.2 there were only 2D and 3D images.
pub(super) fn is_since_1_2(kind: MemoryKind) -> bool {
    ![MemoryKind::IMAGE_2D, MemoryKind::IMAGE_3D].contains(&kind)
}

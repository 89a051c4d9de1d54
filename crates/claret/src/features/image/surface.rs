//! An image without its types, so that the code behind all kinds and formats is compiled once.

use std::sync::Arc;

use claret_sys::{self as sys, cl_mem, cl_mem_flags};

use super::kind::Facts;
use super::{ChannelOrder, ChannelType, Format};
use crate::base::Strided;
use crate::driver::bugs::wrong_image_copies::CopiedImage;
use crate::driver::{Memory, Owned, query};
use crate::objects::buffer::Region;
use crate::objects::memory::{Backing, Root};
use crate::objects::{Command, Use};
use crate::order::Contents;
use crate::{Access, Context, Error, ErrorKind, MemoryKind, Result};

/// What an image is. The bytes in all of its pixels fit an `isize`.
#[derive(Clone, Copy)]
pub(super) struct Geometry {
    pub(super) kind: &'static Facts,
    pub(super) format: Format,
    pub(super) pixel_size: usize,
    /// With 1 on the missing axes.
    pub(super) size: [usize; 3],
}

impl Geometry {
    pub(super) fn new(
        kind: &'static Facts,
        format: Format,
        pixel_size: usize,
        size: [usize; 3],
    ) -> Result<Self> {
        if byte_count(size, pixel_size).is_none_or(|bytes| bytes == 0) {
            let message =
                format!("the driver gives an image {size:?} pixels of {pixel_size} bytes");
            return Err(Error::new(ErrorKind::Driver, message));
        }
        Ok(Self {
            kind,
            format,
            pixel_size,
            size,
        })
    }

    /// Asks the driver, since its transfers use its own figures.
    pub(super) fn of(image: &Owned<cl_mem>, kind: &'static Facts) -> Result<Self> {
        let (api, raw) = (image.api(), image.raw());
        // SAFETY: the object is alive, and these queries only write their answers.
        unsafe {
            let actual = MemoryKind(query::memory(api, raw, sys::CL_MEM_TYPE)?);
            if actual != kind.image_type {
                let message = format!("the memory object is a {actual:?}, not a {}", kind.name);
                return Err(Error::invalid(message));
            }
            let [order, channel] = query::image(api, raw, sys::CL_IMAGE_FORMAT)?;
            let pixel_size: usize = query::image(api, raw, sys::CL_IMAGE_ELEMENT_SIZE)?;
            let mut size = [1usize; 3];
            for (side, (name, _)) in size.iter_mut().zip(kind.axes) {
                *side = query::image(api, raw, *name)?;
            }
            Self::new(
                kind,
                Format::new(ChannelOrder(order), ChannelType(channel)),
                pixel_size,
                size,
            )
        }
    }

    pub(super) fn packed(&self) -> Strided {
        Strided::packed(self.size, self.pixel_size)
    }

    /// Refuses an image whose bytes in linear memory cannot be counted for certain.
    pub(super) fn check_linear(&self) -> Result<()> {
        let Self {
            format, pixel_size, ..
        } = *self;
        match format.pixel_size() == Some(pixel_size) {
            true => Ok(()),
            false => Err(Error::unsupported(format!(
                "the layout of {format}, whose pixels have {pixel_size} bytes on this driver, \
                     is unknown, so only kernels and copies between images can use the image"
            ))),
        }
    }

    /// The slice pitch that a transfer passes. An array of rows has one pitch, which drivers look
    /// for in different places.
    pub(super) fn slice_pitch(&self, row_pitch: usize, slice_pitch: usize) -> usize {
        match self.kind.image_type {
            MemoryKind::IMAGE_1D_ARRAY => row_pitch,
            MemoryKind::IMAGE_2D_ARRAY | MemoryKind::IMAGE_3D => slice_pitch,
            _ => 0,
        }
    }
}

pub(super) fn byte_count(size: [usize; 3], pixel_size: usize) -> Option<usize> {
    let bytes = size.into_iter().try_fold(pixel_size, usize::checked_mul)?;
    isize::try_from(bytes).is_ok().then_some(bytes)
}

impl Backing for Geometry {
    unsafe fn zero(&self, command: &mut Command<'_>, root: &Root) -> Result<()> {
        // SAFETY: the caller has claimed the image, which has this geometry.
        unsafe { super::fill::zero(command, root.raw(), self) }
    }
}

pub(super) struct Surface {
    /// The image's own object, if the root is a buffer. It is released before that.
    over_buffer: Option<Box<Memory>>,
    /// All of a root that has a memory object.
    pub(super) region: Region,
    pub(super) geometry: Geometry,
}

impl Surface {
    /// An image that is its own root. `finish` can add to that.
    pub(super) fn alone(
        context: &Context,
        image: Owned<cl_mem>,
        geometry: Geometry,
        (flags, contents): (cl_mem_flags, Contents),
        finish: impl FnOnce(Root) -> Root,
    ) -> Self {
        if matches!(contents, Contents::Unwritten) {
            super::checks::prepare_zeroing(context);
        }
        let size = geometry.packed().bytes();
        let root = Root::new(context, Some(Memory::new(image, size)), size, contents);
        Self {
            over_buffer: None,
            region: Region {
                root: Arc::new(finish(root.with_flags(flags).backed_by(geometry))),
                bytes: 0..size,
            },
            geometry,
        }
    }

    /// An image that was made from all of `buffer`, whose ordering it then shares.
    pub(super) fn over(buffer: Region, image: Owned<cl_mem>, geometry: Geometry) -> Self {
        buffer.root.lease.keep_from_pool();
        Self {
            over_buffer: Some(Box::new(Memory::new(image, buffer.bytes.len()))),
            region: buffer,
            geometry,
        }
    }

    pub(super) fn is_over_buffer(&self) -> bool {
        self.over_buffer.is_some()
    }

    /// Refuses to see the image's buffer, if it has one, as elements that do not fill it.
    pub(super) fn check_buffer<T>(&self) -> Result<()> {
        let (size, stride) = (self.region.bytes.len(), size_of::<T>());
        match !self.is_over_buffer() || size.is_multiple_of(stride) {
            true => Ok(()),
            false => Err(Error::invalid(format!(
                "the image's buffer of {size} bytes is not a whole number of {stride}-byte pixels"
            ))),
        }
    }

    #[inline]
    pub(super) fn memory(&self) -> &Memory {
        (self.over_buffer.as_deref().or(self.region.root.memory()))
            .expect("both constructors are given a memory object")
    }

    pub(super) fn raw(&self) -> cl_mem {
        self.memory().raw()
    }

    pub(super) fn whole(&self) -> Patch<'_> {
        Patch {
            surface: self,
            origin: [0; 3],
            size: self.geometry.size,
        }
    }
}

/// A box of pixels that lies within its image.
#[derive(Clone, Copy)]
pub(super) struct Patch<'a> {
    pub(super) surface: &'a Surface,
    pub(super) origin: [usize; 3],
    pub(super) size: [usize; 3],
}

impl<'a> Patch<'a> {
    /// The box of `size` at `origin` within this one.
    pub(super) fn part(self, origin: [usize; 3], size: [usize; 3]) -> Result<Self> {
        let fits = |axis: usize| {
            let end = origin[axis].checked_add(size[axis]);
            end.is_some_and(|end| end <= self.size[axis])
        };
        if !(0..3).all(fits) {
            let [size, origin, whole] = [&size, &origin, &self.size].map(|all| self.shown(all));
            let message = format!("{size:?} pixels at {origin:?} are out of bounds for {whole:?}");
            return Err(Error::new(ErrorKind::OutOfBounds, message));
        }
        Ok(Self {
            origin: [0, 1, 2].map(|axis| self.origin[axis] + origin[axis]),
            size,
            ..self
        })
    }

    /// `numbers` without the axes that the image lacks.
    pub(super) fn shown<'n>(&self, numbers: &'n [usize; 3]) -> &'n [usize] {
        &numbers[..self.surface.geometry.kind.axes.len()]
    }

    /// The origin that the driver takes for the pixel at `offset` within this box.
    pub(super) fn at(&self, offset: [usize; 3]) -> [usize; 4] {
        origin_of(self.origin, offset)
    }

    pub(super) fn packed(&self) -> Strided {
        Strided::packed(self.size, self.surface.geometry.pixel_size)
    }

    /// The same pixels as a range of their buffer, for a 1D image over one. Copies go through
    /// that, which every driver gets right.
    pub(super) fn as_region(&self) -> Option<Region> {
        let Surface {
            region, geometry, ..
        } = self.surface;
        let start = self.origin[0] * geometry.pixel_size;
        (self.surface.is_over_buffer() && geometry.kind.image_type == MemoryKind::IMAGE_1D_BUFFER)
            .then(|| Region {
                root: region.root.clone(),
                bytes: start..start + self.packed().bytes(),
            })
    }

    pub(super) fn as_copied(&self) -> CopiedImage {
        CopiedImage {
            is_1d_array: self.surface.geometry.kind.image_type == MemoryKind::IMAGE_1D_ARRAY,
            is_over_buffer: self.surface.is_over_buffer(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.size.contains(&0)
    }

    /// A box is not one range of bytes, so it claims the whole root. It counts as overwriting only
    /// if it is the whole image.
    pub(super) fn used(&self, access: Access) -> Use<'a> {
        let region = &self.surface.region;
        region.used(match access {
            Access::Overwrite if self.packed().bytes() != region.bytes.len() => Access::Write,
            _ => access,
        })
    }
}

/// `offset` from `corner`, as the driver takes it. An image with mip levels has its level read from
/// the number after its last axis, which may be a fourth.
pub(super) fn origin_of(corner: [usize; 3], offset: [usize; 3]) -> [usize; 4] {
    let [x, y, z] = [0, 1, 2].map(|axis| corner[axis] + offset[axis]);
    [x, y, z, 0]
}

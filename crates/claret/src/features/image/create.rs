//! Checking what an image is to be, and asking the driver for it.

use std::ptr::null_mut;

use claret_sys::{self as sys, cl_image_desc, cl_mem, cl_mem_properties};

use super::Format;
use super::format::is_since_1_2;
use super::kind::Facts;
use super::surface::{Geometry, byte_count};
use crate::driver::Owned;
use crate::{Context, Device, Error, ErrorKind, KernelAccess, MemoryKind, Result, Version};

/// Where an image's pixels are kept.
#[derive(Clone, Copy)]
pub(super) enum PixelStorage<'a> {
    Own,
    /// A buffer that holds all of the rows, which are this many bytes apart.
    Buffer(cl_mem, usize),
    External(External<'a>),
}

/// Another API's memory that holds an image.
#[derive(Clone, Copy)]
#[cfg_attr(not(unix), allow(dead_code))]
pub(crate) struct External<'a> {
    /// They name the memory, and end in 0.
    pub(crate) properties: &'a [cl_mem_properties],
    /// The bytes from one row to the next and from one slice to the next, if the image is linear.
    pub(crate) pitches: Option<[usize; 2]>,
    /// Called as soon as the driver has accepted the properties.
    pub(crate) taken: &'a dyn Fn(),
}

/// An image that has yet to be made.
pub(super) struct Plan {
    pub(super) kind: &'static Facts,
    pub(super) format: Format,
    pub(super) size: [usize; 3],
    pub(super) flags: sys::cl_mem_flags,
}

impl Plan {
    /// Some drivers crash, rather than refuse, on a format or a size that they lack.
    pub(super) fn check(&self, context: &Context, access: KernelAccess) -> Result<()> {
        let (name, size) = (self.kind.name, &self.size[..self.kind.axes.len()]);
        context.handle().require_images()?;
        if is_since_1_2(self.kind.image_type) {
            context
                .handle()
                .require(Version::V1_2, &format!("a {name}"))?;
        }
        if size.contains(&0) {
            return Err(Error::invalid(format!(
                "an image cannot be empty, as {size:?} pixels are"
            )));
        }
        // OpenCL accepts an image that any one of the context's devices can hold.
        let fits = context
            .devices()
            .iter()
            .map(|device| self.check_size(device));
        fits.reduce(Result::or).unwrap_or(Ok(()))?;
        let formats = context.formats_of(self.kind.image_type, access)?;
        match formats.contains(&self.format) {
            true => Ok(()),
            false => Err(self.unsupported_format(context, &formats)),
        }
    }

    fn check_size(&self, device: &Device) -> Result<()> {
        let (name, size) = (self.kind.name, &self.size[..self.kind.axes.len()]);
        // SAFETY: these queries only write their answers.
        let limits = (self.kind.axes.iter()).map(|(_, limit)| unsafe { device.query(*limit) });
        let limits = limits.collect::<Result<Vec<usize>>>()?;
        if size.iter().zip(&limits).any(|(side, limit)| side > limit) {
            let message =
                format!("a {name} of {size:?} pixels is too large; {device} allows {limits:?}");
            return Err(Error::unsupported(message));
        }
        let (pixel_size, limit) = (
            self.format.pixel_size().unwrap_or(1),
            device.max_alloc_size(),
        );
        if byte_count(self.size, pixel_size).is_none_or(|bytes| bytes as u64 > limit) {
            let message = format!(
                "cannot allocate {size:?} pixels of {pixel_size} bytes; the largest allocation on \
                 {device} is {limit} bytes"
            );
            return Err(Error::new(ErrorKind::OutOfMemory, message));
        }
        Ok(())
    }

    /// Refuses pitches that OpenCL forbids. It gives them as the driver takes them, with 0 for a
    /// slice pitch that this kind of image lacks.
    fn check_pitches(&self, [row, slice]: [usize; 2]) -> Result<[usize; 2]> {
        let [width, height, _] = self.size;
        let pixel = self.format.pixel_size().unwrap_or(1);
        if row / pixel < width || !row.is_multiple_of(pixel) {
            return Err(Error::invalid(format!(
                "the row pitch of {row} bytes must be {width} or more whole pixels of {pixel} bytes"
            )));
        }
        let rows = match self.kind.image_type {
            MemoryKind::IMAGE_1D_ARRAY => 1,
            MemoryKind::IMAGE_2D_ARRAY | MemoryKind::IMAGE_3D => height,
            _ => return Ok([row, 0]),
        };
        if slice / row < rows || !slice.is_multiple_of(row) {
            return Err(Error::invalid(format!(
                "the slice pitch of {slice} bytes must be {rows} or more whole rows of {row} bytes"
            )));
        }
        Ok([row, slice])
    }

    fn unsupported_format(&self, context: &Context, formats: &[Format]) -> Error {
        let Self { kind, format, .. } = self;
        let near = formats
            .iter()
            .filter(|other| other.channel == format.channel);
        let orders: Vec<_> = near.map(|other| other.order).collect();
        let message = format!(
            "{} has no {} of {format}; with {} it has the orders {orders:?}, among the {} formats \
             that Context::image_formats lists",
            context.devices()[0],
            kind.name,
            format.channel,
            formats.len()
        );
        Error::unsupported(message)
    }

    /// Makes the image with the calls that this driver has.
    ///
    /// # Safety
    ///
    /// The plan must have passed [`Self::check`], and `storage` must be able to hold it.
    pub(super) unsafe fn create(
        &self,
        context: &Context,
        storage: PixelStorage<'_>,
    ) -> Result<(Owned<cl_mem>, Geometry)> {
        let (handle, format) = (context.handle(), &self.format.to_raw());
        let (api, raw, mut flags) = (handle.api, handle.raw(), self.flags);
        let mut desc = cl_image_desc {
            image_type: self.kind.image_type.0,
            ..Default::default()
        };
        for (side, (axis, _)) in self.size.into_iter().zip(self.kind.axes) {
            *match *axis {
                sys::CL_IMAGE_WIDTH => &mut desc.image_width,
                sys::CL_IMAGE_HEIGHT => &mut desc.image_height,
                sys::CL_IMAGE_DEPTH => &mut desc.image_depth,
                _ => &mut desc.image_array_size,
            } = side;
        }
        if let PixelStorage::Buffer(buffer, row_pitch) = storage {
            (desc.buffer, desc.image_row_pitch) = (buffer, row_pitch);
            // The rest are inherited. The buffer under a write-only image may be readable.
            flags &= sys::CL_MEM_WRITE_ONLY;
        }
        if let PixelStorage::External(external) = storage
            && let Some(pitches) = external.pitches
        {
            [desc.image_row_pitch, desc.image_slice_pitch] = self.check_pitches(pitches)?;
        }
        let ([width, height, depth], host) = (self.size, null_mut());
        // SAFETY: the context is alive and has the call that is chosen, there is no host pointer,
        // and the caller vouches for the storage.
        let create = || unsafe {
            match storage {
                PixelStorage::External(external) => {
                    Owned::create(handle, "clCreateImageWithProperties", |status| {
                        api.clCreateImageWithProperties(
                            raw,
                            external.properties.as_ptr(),
                            flags,
                            format,
                            &desc,
                            host,
                            status,
                        )
                    })
                    .inspect(|_| (external.taken)())
                }
                _ if context.devices()[0].platform().version() >= Version::V1_2 => {
                    Owned::create(handle, "clCreateImage", |status| {
                        api.clCreateImage(raw, flags, format, &desc, host, status)
                    })
                }
                _ if self.kind.image_type == MemoryKind::IMAGE_2D => {
                    Owned::create(handle, "clCreateImage2D", |status| {
                        api.clCreateImage2D(raw, flags, format, width, height, 0, host, status)
                    })
                }
                _ => Owned::create(handle, "clCreateImage3D", |status| {
                    api.clCreateImage3D(
                        raw, flags, format, width, height, depth, 0, 0, host, status,
                    )
                }),
            }
        };
        let image = context.pool().retry_when_full(create)?;
        // SAFETY: the image is alive, and the query only writes its answer.
        let pixel_size =
            unsafe { crate::driver::query::image(api, image.raw(), sys::CL_IMAGE_ELEMENT_SIZE) }?;
        Ok((
            image,
            Geometry::new(self.kind, self.format, pixel_size, self.size)?,
        ))
    }
}

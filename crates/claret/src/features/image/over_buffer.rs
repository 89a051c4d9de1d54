//! Images whose pixels are kept in a buffer.

use claret_sys as sys;

use super::create::{PixelStorage, Plan};
use super::surface::Surface;
use super::{D1Buffer, D2, Image, ImageBuilder, Kind, Pixel};
use crate::driver::Memory;
use crate::driver::info::Query;
use crate::objects::buffer::Region;
use crate::objects::memory::Root;
use crate::order::Contents;
use crate::{
    Access, Buffer, Context, Error, ErrorKind, KernelAccess, Rejected, Result, Slice, Version,
};

type Made<K, P> = std::result::Result<Image<K, P>, Rejected<Buffer<<P as Pixel>::Data>>>;

impl<P: Pixel> ImageBuilder<D1Buffer, P> {
    /// Makes the image from the start of `buffer`, with no copy. It has the buffer's access.
    ///
    /// ```
    /// use claret::{Image1dBuffer, image::Rgba};
    ///
    /// let queue = claret::Queue::best()?;
    /// let pixels = queue.upload(&[[1u32; 4]; 2])?;
    /// let mut row = Image1dBuffer::<Rgba<u32>>::builder([pixels.len()]).over(pixels)?;
    /// queue.fill_image(row.view_mut([1], [1])?, [2; 4])?;
    /// let pixels = row.into_buffer()?;
    /// assert_eq!(queue.download(&pixels)?, [[1; 4], [2; 4]]);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build), and if the buffer is too short. The error holds the buffer.
    pub fn over(&self, buffer: Buffer<P::Data>) -> Made<D1Buffer, P> {
        self.over_rows(buffer, None)
    }
}

impl<P: Pixel> ImageBuilder<D2, P> {
    /// Makes the image from the start of `buffer`, with no copy. It has the buffer's access.
    ///
    /// `row_pitch` counts elements, and must be a multiple of
    /// [`Device::image_pitch_alignment`](crate::Device::image_pitch_alignment) pixels.
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build), and if the pitch does not suit or the buffer is shorter than
    /// that many whole rows. [`Unsupported`](ErrorKind::Unsupported) unless the device has 2D
    /// images over buffers. The error holds the buffer.
    #[doc(alias = "cl_khr_image2d_from_buffer")]
    pub fn over(&self, buffer: Buffer<P::Data>, row_pitch: usize) -> Made<D2, P> {
        self.over_rows(buffer, Some(row_pitch.saturating_mul(size_of::<P::Data>())))
    }
}

impl<K: Kind, P: Pixel> ImageBuilder<K, P> {
    fn over_rows(&self, buffer: Buffer<P::Data>, row_pitch: Option<usize>) -> Made<K, P> {
        let allows = |access| buffer.region().root.allowed.check_kernel(access).is_ok();
        let access = match (allows(Access::Read), allows(Access::Write)) {
            (true, true) => KernelAccess::ReadWrite,
            (true, false) => KernelAccess::ReadOnly,
            (false, _) => KernelAccess::WriteOnly,
        };
        match (self.clone().kernel_access(access))
            .plan(buffer.context())
            .and_then(|plan| plan.over(buffer.region(), row_pitch))
        {
            Ok(surface) => Ok(Image::of(surface)),
            Err(error) => Err(error.rejecting(buffer)),
        }
    }
}

impl<K: Kind, P: Pixel> Image<K, P> {
    /// The buffer that the pixels are kept in, if there is one.
    #[doc(alias = "CL_IMAGE_BUFFER")]
    pub fn buffer(&self) -> Option<&Slice<P::Data>> {
        self.surface
            .is_over_buffer()
            .then(|| Slice::of(&self.surface.region))
    }

    /// Like [`buffer`](Self::buffer), to write. The image cannot be used meanwhile:
    ///
    /// ```compile_fail,E0502
    /// # use claret::{Image1dBuffer, image::Rgba};
    /// # let queue = claret::Queue::best()?;
    /// let mut row = Image1dBuffer::<Rgba<u32>>::new(queue.context(), [8])?;
    /// queue.copy_image_to_buffer(row.buffer_mut().unwrap(), &row)?;
    /// # claret::Result::Ok(())
    /// ```
    pub fn buffer_mut(&mut self) -> Option<&mut Slice<P::Data>> {
        self.surface
            .is_over_buffer()
            .then(|| Slice::of_mut(&mut self.surface.region))
    }

    /// Drops the image and gives its buffer back.
    ///
    /// # Errors
    ///
    /// If it has no buffer. The error holds the image.
    pub fn into_buffer(self) -> std::result::Result<Buffer<P::Data>, Rejected<Self>> {
        match self.surface.is_over_buffer() {
            true => Ok(Buffer::of_region(self.surface.region)),
            false => Err(Error::invalid("the image was not made over a buffer").rejecting(self)),
        }
    }
}

/// The plan must have passed [`Plan::check`].
impl Plan {
    pub(super) fn over_new_buffer(&self, context: &Context) -> Result<Surface> {
        let size = self.size[0] * self.known_pixel_size()?;
        // Safe code can take the buffer out, and a kernel may read what it is given as `&mut`.
        let flags = self.flags & !sys::CL_MEM_WRITE_ONLY;
        let create = || Memory::allocate(context.handle(), flags, size);
        let memory = context.pool().retry_when_full(create)?;
        let root = Root::new(context, Some(memory), size, Contents::Unwritten);
        self.over(
            Buffer::<u8>::of_root(root.with_flags(self.flags)).region(),
            None,
        )
    }

    /// `row_pitch` counts bytes.
    fn over(&self, buffer: &Region, row_pitch: Option<usize>) -> Result<Surface> {
        let (context, pixel_size) = (&buffer.root.context, self.known_pixel_size()?);
        let row_size = self.size[0] * pixel_size;
        if let Some(row_pitch) = row_pitch {
            check_row_pitch(context, row_pitch, row_size, pixel_size)?;
        }
        let (pitch, rows, size) = (
            row_pitch.unwrap_or(row_size),
            self.size[1],
            buffer.bytes.len(),
        );
        if pitch.saturating_mul(rows) > size {
            let message = format!(
                "the image needs {rows} rows of {pitch} bytes, but the buffer has {size} bytes"
            );
            return Err(Error::new(ErrorKind::OutOfBounds, message));
        }
        buffer.root.buffer("an image over a buffer")?;
        let storage = PixelStorage::Buffer(buffer.root.raw(), row_pitch.unwrap_or(0));
        // SAFETY: the plan was checked, and the buffer holds all rows.
        let (image, geometry) = unsafe { self.create(context, storage) }?;
        // A driver with larger pixels would reach past the rows that were counted.
        geometry.check_linear()?;
        Ok(Surface::over(buffer.clone(), image, geometry))
    }

    fn known_pixel_size(&self) -> Result<usize> {
        self.format.pixel_size().ok_or_else(|| {
            let message = format!("the size of a pixel of {} is unknown", self.format);
            Error::unsupported(message)
        })
    }
}

/// All three count bytes.
fn check_row_pitch(
    context: &Context,
    row_pitch: usize,
    row_size: usize,
    pixel_size: usize,
) -> Result<()> {
    let needs = Query::new(0, "a 2D image over a buffer").since(Version::V2_0);
    needs
        .or_extension("cl_khr_image2d_from_buffer")
        .admit_on(context.devices())?;
    for device in context.devices() {
        let alignment = device.image_pitch_alignment()? as usize;
        if alignment == 0 {
            let message = format!("{device} has no 2D images over buffers");
            return Err(Error::unsupported(message));
        }
        if row_pitch < row_size || !row_pitch.is_multiple_of(alignment.saturating_mul(pixel_size)) {
            return Err(Error::invalid(format!(
                "a row pitch of {row_pitch} bytes must hold a row of {row_size}, and on {device} be \
                 a multiple of {alignment} pixels of {pixel_size} bytes"
            )));
        }
    }
    Ok(())
}

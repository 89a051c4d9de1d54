//! Filling an image with a colour, or with zeros.

use claret_sys::cl_mem;

use super::copy::in_parts;
use super::surface::{Geometry, Patch, origin_of};
use super::transfer::enqueue_part;
use super::{Color, Image1d, Kind, Pixel, ViewMut};
use crate::base::Strided;
use crate::driver::bugs::wrong_fills;
use crate::objects::buffer::Region;
use crate::objects::transfer::RectPart;
use crate::objects::{Command, WithEvent, cl_enqueue};
use crate::{Access, Queue, Result, Slice, Version};

impl Queue {
    /// Sets every pixel of `target` to `color`, without waiting.
    ///
    /// A colour is red, green, blue and alpha as a kernel would write them, whatever the format
    /// stores. It is floats unless the channels are plain integers:
    ///
    /// ```compile_fail,E0308
    /// # use claret::{Image2d, image::{Rgba, Unorm8}};
    /// # let queue = claret::Queue::best()?;
    /// let mut picture = Image2d::<Rgba<Unorm8>>::new(queue.context(), [4, 4])?;
    /// queue.fill_image(&mut picture, [255, 0, 0, 255])?;
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the colour's numbers are of the wrong kind, or the image is of another context.
    /// [`Unsupported`](crate::ErrorKind::Unsupported) before OpenCL 1.2.
    #[doc(alias = "clEnqueueFillImage")]
    pub fn fill_image<'a, K: Kind, P: Pixel>(
        &self,
        target: impl Into<ViewMut<'a, K, P>>,
        color: P::Color,
    ) -> Result<()> {
        self.fill_patch(target.into().patch, color.into())
    }

    fn fill_patch(&self, patch: Patch<'_>, color: Color) -> Result<()> {
        self.device().require(Version::V1_2, "filling an image")?;
        let (given, color) = (color, color.bits_for(patch.surface.geometry.format)?);
        if let Some(pixels) = patch.as_region()
            && !patch.is_empty()
            && wrong_fills::crashes_over_a_buffer(self.context().handle())
        {
            return self.fill_by_copies(patch, pixels, given);
        }
        super::checks::require_fills(self)?;
        let mut command = Command::begin(self, &mut [patch.used(Access::Overwrite)])?;
        // SAFETY: the box lies in the claimed image, and the device has the call.
        unsafe {
            fill(
                &mut command,
                patch.surface.raw(),
                patch.origin,
                patch.packed(),
                color,
            )
        }
    }

    /// Has the driver convert `color` in a new pixel, and copies that all over `pixels`.
    fn fill_by_copies(&self, patch: Patch<'_>, pixels: Region, color: Color) -> Result<()> {
        let geometry = &patch.surface.geometry;
        let mut pixel = Image1d::builder_with_format(geometry.format, [1]).build(self.context())?;
        self.fill_image(&mut pixel, color)?;
        let (mut pixels, mut done) = (pixels, geometry.pixel_size);
        let bytes = Slice::<u8>::of_mut(&mut pixels);
        self.copy_image_to_buffer(&mut *bytes.slice_mut(..done)?, &pixel)?;
        while done < bytes.len() {
            let (filled, mut rest) = bytes.split_at_mut(done)?;
            let size = done.min(rest.len());
            self.copy(&mut *rest.slice_mut(..size)?, &*filled.slice(..size)?)?;
            done += size;
        }
        Ok(())
    }
}

/// # Safety
///
/// `pixels` at `origin` must lie in an image that `command` has claimed, on OpenCL 1.2 or later.
unsafe fn fill(
    command: &mut Command<'_>,
    image: cl_mem,
    origin: [usize; 3],
    pixels: Strided,
    color: [u32; 4],
) -> Result<()> {
    // Drivers may load the colour as a vector.
    let color = crate::vector::Vector::from_array(color);
    // SAFETY: the closure passes its argument on, and the call copies the colour.
    unsafe {
        in_parts(command, "clEnqueueFillImage", pixels, |at, offset, size| {
            let origin = origin_of(origin, offset);
            cl_enqueue!(
                at,
                clEnqueueFillImage(
                    image,
                    (&raw const color).cast(),
                    origin.as_ptr(),
                    size.as_ptr()
                )
            )
        })
    }
}

/// Enqueues the zeroing of a whole image.
///
/// # Safety
///
/// `command` must have claimed `image`, which has `geometry`.
pub(super) unsafe fn zero(
    command: &mut Command<'_>,
    image: cl_mem,
    geometry: &Geometry,
) -> Result<()> {
    /// How many bytes of zeros a driver without fills is given at a time.
    const ZEROS: usize = 4 << 20;
    let whole = geometry.packed();
    let queue = command.queue();
    if queue.device().version() >= Version::V1_2 && super::checks::trusts_zeroing(queue) {
        // SAFETY: passed on from the caller. Zero bits are zero in each kind of colour.
        return unsafe { fill(command, image, [0; 3], whole, [0; 4]) };
    }
    geometry.check_linear()?;
    let zeros = std::sync::Arc::new(vec![0u8; whole.bytes().min(ZEROS)]);
    whole.cut(ZEROS).iter().try_for_each(|(origin, size)| {
        let packed = Strided::packed(size, whole.unit);
        let part = RectPart::new(origin, zeros.as_ptr().cast_mut(), packed);
        let origin = origin_of(origin, [0; 3]);
        // SAFETY: the part lies in the image, and is no larger than the zeros, which outlive it.
        let written = unsafe {
            command.enqueue(WithEvent, "clEnqueueWriteImage", |at| {
                enqueue_part(at, image, geometry, true, origin, part)
            })
        };
        written.map(|written| written.keep_alive(zeros.clone()))
    })
}

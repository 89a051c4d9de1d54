//! Copies and fills, which stay on the device.

use claret_sys::{cl_int, cl_mem};

use super::relay::{Side, relay_if_refused};
use super::surface::{Patch, Shape, origin_of};
use super::transfer::enqueue_part;
use super::{Color, Image, Image1d, Kind, Pixel, View, ViewMut};
use crate::buffer::Region;
use crate::memory::Strided;
use crate::order::{Command, Enqueue};
use crate::transfer::{LARGEST_PART, RectPart};
use crate::{Access, Error, Queue, Result, Slice, Version};

impl Queue {
    /// Copies `source` into `target`, which must be as large, without waiting.
    ///
    /// The kinds may differ, as when a picture goes into one slice of a volume. The formats may not:
    ///
    /// ```compile_fail,E0277
    /// # use claret::{Image2d, image::Rgba};
    /// # let queue = claret::Queue::best()?;
    /// let mut floats = Image2d::<Rgba<f32>>::new(queue.context(), [4, 4])?;
    /// let integers = Image2d::<Rgba<u32>>::new(queue.context(), [4, 4])?;
    /// queue.copy_image(&mut floats, &integers)?;
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the sizes or formats differ, or either is of another context.
    #[doc(alias = "clEnqueueCopyImage")]
    pub fn copy_image<'a, To: Kind, From: Kind, P: Pixel>(
        &self,
        target: impl Into<ViewMut<'a, To, P>>,
        source: impl Into<View<'a, From, P>>,
    ) -> Result<()> {
        self.copy_patch(target.into().patch, source.into().patch)
    }

    /// Copies the `size` pixels at `from` to `to` in the same image, without waiting.
    ///
    /// # Errors
    ///
    /// If either box is out of bounds, they overlap, or the image is of another context.
    pub fn copy_image_within<K: Kind, P: Pixel>(
        &self,
        image: &mut Image<K, P>,
        to: K::Coords,
        from: K::Coords,
        size: K::Coords,
    ) -> Result<()> {
        let (target, source) = (image.patch(to, size)?, image.patch(from, size)?);
        if (0..3).all(|axis| target.origin[axis].abs_diff(source.origin[axis]) < source.size[axis])
        {
            let message = format!(
                "cannot copy {size:?} pixels from {from:?} to {to:?}, since the two overlap"
            );
            return Err(Error::invalid(message));
        }
        self.copy_patch(target, source)
    }

    /// Copies `source` into `target`, row after row with no gaps, without waiting.
    ///
    /// # Errors
    ///
    /// If `target` is not exactly as long, or either is of another context.
    #[doc(alias = "clEnqueueCopyImageToBuffer")]
    pub fn copy_image_to_buffer<'a, K: Kind, P: Pixel>(
        &self,
        target: &mut Slice<P::Data>,
        source: impl Into<View<'a, K, P>>,
    ) -> Result<()> {
        let patch = source.into().patch;
        patch.check_exactly::<P::Data>(target.len(), "the buffer")?;
        self.copy_linear(patch, target.region(), false)
    }

    /// Copies `source`, row after row with no gaps, into `target`, without waiting.
    ///
    /// # Errors
    ///
    /// If `source` is not exactly as long, or either is of another context.
    #[doc(alias = "clEnqueueCopyBufferToImage")]
    pub fn copy_buffer_to_image<'a, K: Kind, P: Pixel>(
        &self,
        target: impl Into<ViewMut<'a, K, P>>,
        source: &Slice<P::Data>,
    ) -> Result<()> {
        let patch = target.into().patch;
        patch.check_exactly::<P::Data>(source.len(), "the buffer")?;
        self.copy_linear(patch, source.region(), true)
    }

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
        let (given, color) = (color, color.bits_for(patch.surface.shape.format)?);
        if let Some(pixels) = patch.as_region()
            && !patch.is_empty()
            && self.device().is_old_pocl()
        {
            // PoCL 3.1 crashes on a fill of such an image.
            return self.fill_by_copies(patch, pixels, given);
        }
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
        let shape = &patch.surface.shape;
        let mut pixel = Image1d::builder_with_format(shape.format, [1]).build(self.context())?;
        self.fill_image(&mut pixel, color)?;
        let (mut pixels, mut done) = (pixels, shape.pixel_size);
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

    /// The boxes must not overlap.
    fn copy_patch(&self, to: Patch<'_>, from: Patch<'_>) -> Result<()> {
        let (to_format, from_format) = (to.surface.shape.format, from.surface.shape.format);
        if (to.size, to_format) != (from.size, from_format) {
            return Err(Error::invalid(format!(
                "cannot copy {:?} pixels of {from_format} into {:?} pixels of {to_format}",
                from.shown(&from.size),
                to.shown(&to.size)
            )));
        }
        match (to.as_region(), from.as_region()) {
            (Some(to), _) => return self.copy_linear(from, &to, false),
            (_, Some(from)) => return self.copy_linear(to, &from, true),
            (None, None) => {}
        }
        let mut command = Command::begin(
            self,
            &mut [to.used(Access::Overwrite), from.used(Access::Read)],
        )?;
        let (target, source) = (to.surface.raw(), from.surface.raw());
        // SAFETY: the closure passes its argument on, for like parts of boxes in claimed images.
        unsafe {
            in_parts(
                &mut command,
                "clEnqueueCopyImage",
                to.packed(),
                |at, offset, size| {
                    let (to, from) = (to.at(offset), from.at(offset));
                    at.api.clEnqueueCopyImage(
                        at.queue,
                        source,
                        target,
                        from.as_ptr(),
                        to.as_ptr(),
                        size.as_ptr(),
                        at.wait_count,
                        at.wait_list,
                        at.event,
                    )
                },
            )
            .or_else(|error| {
                drop(command);
                relay_if_refused(
                    error,
                    self,
                    [Side::Image(&to), Side::Image(&from)],
                    to.packed(),
                )
            })
        }
    }

    /// `region` must have as many bytes as `patch`.
    fn copy_linear(&self, patch: Patch<'_>, region: &Region, to_image: bool) -> Result<()> {
        patch.surface.shape.check_linear()?;
        if let Some(pixels) = patch.as_region() {
            let (to, from) = if to_image {
                (&pixels, region)
            } else {
                (region, &pixels)
            };
            return self.copy(Slice::<u8>::of_mut(&mut to.clone()), Slice::of(from));
        }
        region.root.buffer("a copy to or from an image")?;
        let (call, mut uses) = match to_image {
            true => (
                "clEnqueueCopyBufferToImage",
                [patch.used(Access::Overwrite), region.used(Access::Read)],
            ),
            false => (
                "clEnqueueCopyImageToBuffer",
                [patch.used(Access::Read), region.used(Access::Overwrite)],
            ),
        };
        let mut command = Command::begin(self, &mut uses)?;
        let (pixels, bytes) = (Side::Image(&patch), Side::Buffer(region));
        let sides = if to_image {
            [pixels, bytes]
        } else {
            [bytes, pixels]
        };
        let (image, buffer, packed) = (patch.surface.raw(), region.root.raw(), patch.packed());
        // SAFETY: the closure passes its argument on. Both sides are claimed, and each part is a
        // run of consecutive bytes within the region.
        unsafe {
            in_parts(&mut command, call, packed, |at, offset, size| {
                let Enqueue {
                    api,
                    queue,
                    wait_count,
                    wait_list,
                    event,
                    ..
                } = at;
                let (origin, start) = (
                    patch.at(offset),
                    region.bytes.start + packed.part(offset, size).start,
                );
                let (origin, size) = (origin.as_ptr(), size.as_ptr());
                match to_image {
                    true => api.clEnqueueCopyBufferToImage(
                        queue, buffer, image, start, origin, size, wait_count, wait_list, event,
                    ),
                    false => api.clEnqueueCopyImageToBuffer(
                        queue, image, buffer, origin, size, start, wait_count, wait_list, event,
                    ),
                }
            })
            .or_else(|error| {
                drop(command);
                relay_if_refused(error, self, sides, packed)
            })
        }
    }
}

/// Enqueues `part` with the offset and size of each part of a box. An empty box has none.
///
/// # Safety
///
/// As for [`Command::enqueue`].
unsafe fn in_parts(
    command: &mut Command<'_>,
    call: &str,
    whole: Strided,
    part: impl Fn(Enqueue, [usize; 3], [usize; 3]) -> cl_int,
) -> Result<()> {
    // SAFETY: passed on from the caller.
    (whole.cut(LARGEST_PART).iter()).try_for_each(|(offset, size)| unsafe {
        command.enqueue(call, |at| part(at, offset, size))
    })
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
            at.api.clEnqueueFillImage(
                at.queue,
                image,
                (&raw const color).cast(),
                origin.as_ptr(),
                size.as_ptr(),
                at.wait_count,
                at.wait_list,
                at.event,
            )
        })
    }
}

/// Enqueues the zeroing of a whole image.
///
/// # Safety
///
/// `command` must have claimed `image`, which has `shape`.
pub(super) unsafe fn zero(command: &mut Command<'_>, image: cl_mem, shape: &Shape) -> Result<()> {
    /// How many bytes of zeros a driver without fills is given at a time.
    const ZEROS: usize = 4 << 20;
    let whole = shape.packed();
    if command.queue().device().version() >= Version::V1_2 {
        // SAFETY: passed on from the caller. Zero bits are zero in each kind of colour.
        return unsafe { fill(command, image, [0; 3], whole, [0; 4]) };
    }
    shape.check_linear()?;
    let zeros = std::sync::Arc::new(vec![0u8; whole.bytes().min(ZEROS)]);
    whole.cut(ZEROS).iter().try_for_each(|(origin, size)| {
        let Strided {
            row_pitch,
            slice_pitch,
            ..
        } = Strided::packed(size, whole.unit);
        let part = RectPart {
            origin,
            size,
            host: zeros.as_ptr().cast_mut(),
            row_pitch,
            slice_pitch,
        };
        let origin = origin_of(origin, [0; 3]);
        // SAFETY: the part lies in the image, and is no larger than the zeros, which outlive it.
        let written = unsafe {
            command.enqueue_with_event("clEnqueueWriteImage", |at| {
                enqueue_part(at, image, shape, true, origin, part)
            })
        };
        written.map(|written| written.keep_alive(zeros.clone()))
    })
}

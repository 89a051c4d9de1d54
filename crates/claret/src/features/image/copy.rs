//! Copies, which stay on the device.

use claret_sys::cl_int;

use super::relay::{Side, relay, relay_if_refused};
use super::surface::Patch;
use super::{Image, Kind, Pixel, View, ViewMut};
use crate::base::Strided;
use crate::driver::Enqueue;
use crate::driver::bugs::wrong_image_copies;
use crate::objects::buffer::Region;
use crate::objects::{Command, NoEvent, cl_enqueue};
use crate::{Access, Argument, Destination, Error, Queue, Result, Slice};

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

    /// Like [`migrate_discarding`](Self::migrate_discarding), for an image.
    ///
    /// # Errors
    ///
    /// As for [`migrate_discarding`](Self::migrate_discarding).
    pub fn migrate_image_discarding<K: Kind, P: Pixel>(
        &self,
        image: &mut Image<K, P>,
        to: Destination,
    ) -> Result<()> {
        self.discard(Argument::image(image, Access::Overwrite), to)
    }

    /// The boxes must not overlap.
    pub(super) fn copy_patch(&self, to: Patch<'_>, from: Patch<'_>) -> Result<()> {
        let (to_format, from_format) = (to.surface.geometry.format, from.surface.geometry.format);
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
        if wrong_image_copies::needs_a_buffer(
            self.context().handle(),
            to.as_copied(),
            from.as_copied(),
        ) {
            let between = self.zeroed::<u8>(to.packed().bytes())?;
            self.copy_linear(from, between.region(), false)?;
            return self.copy_linear(to, between.region(), true);
        }
        let mut command = Command::begin(
            self,
            &mut [to.used(Access::Overwrite), from.used(Access::Read)],
        )?;
        let (target, source, packed) = (to.surface.raw(), from.surface.raw(), to.packed());
        let sides = [Side::Image(&to), Side::Image(&from)];
        // SAFETY: the closure passes its argument on, for like parts of boxes in claimed images.
        unsafe {
            let copy = |at: Enqueue, offset, size: [usize; 3]| {
                let (to, from) = (to.at(offset), from.at(offset));
                let (to, from, size) = (to.as_ptr(), from.as_ptr(), size.as_ptr());
                cl_enqueue!(at, clEnqueueCopyImage(source, target, from, to, size))
            };
            let copied = in_parts(&mut command, "clEnqueueCopyImage", packed, copy);
            drop(command);
            copied.or_else(|error| relay_if_refused(error, self, sides, packed))
        }
    }

    /// `region` must have as many bytes as `patch`.
    pub(super) fn copy_linear(
        &self,
        patch: Patch<'_>,
        region: &Region,
        to_image: bool,
    ) -> Result<()> {
        patch.surface.geometry.check_linear()?;
        if let Some(pixels) = patch.as_region() {
            let (to, from) = if to_image {
                (&pixels, region)
            } else {
                (region, &pixels)
            };
            return self.copy(Slice::<u8>::of_mut(&mut to.clone()), Slice::of(from));
        }
        let memory = region.root.buffer("a copy to or from an image")?;
        if memory.is_some_and(|it| wrong_image_copies::needs_another_buffer(it, region.bytes.start))
        {
            let mut between = self.zeroed::<u8>(region.bytes.len())?;
            if to_image {
                self.copy(&mut between, Slice::of(region))?;
                return self.copy_linear(patch, between.region(), true);
            }
            self.copy_linear(patch, between.region(), false)?;
            return self.copy(Slice::of_mut(&mut region.clone()), &between);
        }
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
        let (pixels, bytes) = (Side::Image(&patch), Side::Buffer(region));
        let sides = if to_image {
            [pixels, bytes]
        } else {
            [bytes, pixels]
        };
        let (image, buffer, packed) = (patch.surface.raw(), region.root.raw(), patch.packed());
        if !patch.is_empty() && !super::checks::trusts_copies(self)? {
            // SAFETY: both sides have that size.
            return unsafe { relay(self, sides, packed) };
        }
        let mut command = Command::begin(self, &mut uses)?;
        // SAFETY: the closure passes its argument on. Both sides are claimed, and each part is a
        // run of consecutive bytes within the region.
        unsafe {
            in_parts(&mut command, call, packed, |at, offset, size| {
                let (origin, start) = (
                    patch.at(offset),
                    region.bytes.start + packed.part(offset, size).start,
                );
                let (origin, size) = (origin.as_ptr(), size.as_ptr());
                match to_image {
                    true => cl_enqueue!(
                        at,
                        clEnqueueCopyBufferToImage(buffer, image, start, origin, size)
                    ),
                    false => cl_enqueue!(
                        at,
                        clEnqueueCopyImageToBuffer(image, buffer, origin, size, start)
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
pub(super) unsafe fn in_parts(
    command: &mut Command<'_>,
    call: &str,
    whole: Strided,
    part: impl Fn(Enqueue, [usize; 3], [usize; 3]) -> cl_int,
) -> Result<()> {
    let most = wrong_image_copies::largest_part(command.queue().context().handle());
    // SAFETY: passed on from the caller.
    (whole.cut(most).iter()).try_for_each(|(offset, size)| unsafe {
        command.enqueue(NoEvent, call, |at| part(at, offset, size))
    })
}

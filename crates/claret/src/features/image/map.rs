//! Maps: a box of an image as rows in the host's memory.

use std::convert::identity;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::ptr::NonNull;

use super::kind::{padded, trimmed};
use super::surface::Patch;
use super::{Dynamic, Kind, Pixel, Types, View, ViewMut};
use crate::base::Strided;
use crate::driver::Enqueue;
use crate::driver::bugs::overlooked_gaps;
use crate::objects::memory::{Caller, Mapping, Unmap};
use crate::{Access, Error, ErrorKind, MemoryKind, PendingMap, Queue, Result};

impl Queue {
    /// Waits for the commands that write `source`, and lets the host read its rows in place.
    ///
    /// Until the guard is dropped, no command can write any part of the image.
    ///
    /// ```compile_fail,E0502
    /// # use claret::{Image2d, image::Rgba};
    /// # let queue = claret::Queue::best()?;
    /// let mut picture = Image2d::<Rgba<f32>>::new(queue.context(), [4, 4])?;
    /// let mapped = queue.map_image(&picture)?;
    /// queue.fill_image(&mut picture, [1.0; 4])?;
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the image is of another context, or the host may not read it.
    /// [`Poisoned`](ErrorKind::Poisoned) if a command that the pixels came from failed.
    #[doc(alias = "clEnqueueMapImage")]
    pub fn map_image<'a, K: Kind, P: Pixel>(
        &self,
        source: impl Into<View<'a, K, P>>,
    ) -> Result<MappedImage<'a, K, P>> {
        self.map_patch(source.into().patch, Access::Read, Caller::Waits, identity)?
            .wait()
    }

    /// Waits for the commands that use `target`, and lets the host read and write its rows in place.
    ///
    /// Until the guard is dropped, no command can use any part of the image.
    ///
    /// ```
    /// use claret::{Image2d, image::Rgba};
    ///
    /// let queue = claret::Queue::best()?;
    /// let mut picture = Image2d::<Rgba<u8>>::new(queue.context(), [2, 2])?;
    /// for (y, row) in queue.map_image_mut(&mut picture)?.rows_mut().enumerate() {
    ///     row.fill([y as u8; 4]);
    /// }
    /// assert_eq!(queue.download_image(&picture)?, [[0; 4], [0; 4], [1; 4], [1; 4]]);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`map_image`](Self::map_image), and if the host may not write the image.
    pub fn map_image_mut<'a, K: Kind, P: Pixel>(
        &self,
        target: impl Into<ViewMut<'a, K, P>>,
    ) -> Result<MappedImageMut<'a, K, P>> {
        self.map_patch(
            target.into().patch,
            Access::Write,
            Caller::Waits,
            MappedImageMut,
        )?
        .wait()
    }

    /// Starts a [`map_image`](Self::map_image), to wait for or `.await` later.
    ///
    /// # Errors
    ///
    /// As for [`map_image`](Self::map_image).
    pub fn map_image_async<'a, K: Kind, P: Pixel>(
        &self,
        source: impl Into<View<'a, K, P>>,
    ) -> Result<PendingMap<'a, MappedImage<'a, K, P>>> {
        self.map_patch(source.into().patch, Access::Read, Caller::GoesOn, identity)
    }

    /// Starts a [`map_image_mut`](Self::map_image_mut), to wait for or `.await` later.
    ///
    /// # Errors
    ///
    /// As for [`map_image_mut`](Self::map_image_mut).
    pub fn map_image_mut_async<'a, K: Kind, P: Pixel>(
        &self,
        target: impl Into<ViewMut<'a, K, P>>,
    ) -> Result<PendingMap<'a, MappedImageMut<'a, K, P>>> {
        self.map_patch(
            target.into().patch,
            Access::Write,
            Caller::GoesOn,
            MappedImageMut,
        )
    }

    fn map_patch<'a, K: Kind, P: Pixel, G>(
        &self,
        patch: Patch<'a>,
        access: Access,
        caller: Caller,
        guard: impl FnOnce(MappedImage<'a, K, P>) -> G + Send + 'a,
    ) -> Result<PendingMap<'a, G>> {
        patch.surface.geometry.check_linear()?;
        let (memory, whole) = (patch.surface.memory(), patch.surface.whole());
        let maps_whole = !patch.is_empty()
            && overlooked_gaps::must_map_whole(memory, patch.packed(), whole.packed())?;
        let mapped = if maps_whole { whole } else { patch };
        let (image, origin, used) = (patch.surface.raw(), mapped.at([0; 3]), patch.used(access));
        let (mut row_pitch, mut slice_pitch) = (0, 0);
        let pending = match patch.is_empty() {
            true => Mapping::empty(self, used),
            // SAFETY: the closure passes its arguments on, for a box within the borrowed image.
            false => unsafe {
                let map = |at: Enqueue, flags, status: &mut _| {
                    at.api.clEnqueueMapImage(
                        at.queue,
                        image,
                        at.blocking,
                        flags,
                        origin.as_ptr(),
                        mapped.size.as_ptr(),
                        &mut row_pitch,
                        &mut slice_pitch,
                        at.wait_count,
                        at.wait_list,
                        at.event,
                        status,
                    )
                };
                let unmap = Unmap::Object(image);
                Mapping::start(self, used, caller, unmap, "clEnqueueMapImage", map)
            },
        }?;
        Ok(pending.guarded(move |mapping| {
            let layout = mapped_layout(mapped, row_pitch, slice_pitch);
            check_layout(mapping.pointer(), &layout, align_of::<P::Data>())?;
            let within = [0, 1, 2].map(|axis| patch.origin[axis] - mapped.origin[axis]);
            let layout = layout.part(within, patch.size);
            Ok(guard(MappedImage {
                mapping,
                layout,
                types: PhantomData,
            }))
        }))
    }
}

/// The rows of `patch`, by the pitches that the driver gave. It leaves out those that a kind lacks.
fn mapped_layout(patch: Patch<'_>, row_pitch: usize, slice_pitch: usize) -> Strided {
    let packed = patch.packed();
    let row_pitch = match patch.surface.geometry.kind.image_type {
        _ if patch.is_empty() => return packed,
        MemoryKind::IMAGE_1D_ARRAY => row_pitch.max(slice_pitch),
        MemoryKind::IMAGE_1D | MemoryKind::IMAGE_1D_BUFFER => row_pitch.max(packed.row_pitch),
        _ => row_pitch,
    };
    Strided {
        row_pitch,
        slice_pitch,
        ..packed
    }
}

/// Refuses rows that would overlap or be misaligned.
fn check_layout(start: *mut u8, layout: &Strided, alignment: usize) -> Result<()> {
    let Strided {
        row_pitch,
        slice_pitch,
        size,
        ..
    } = *layout;
    let apart = row_pitch >= layout.row_bytes()
        && (size[2] <= 1 || slice_pitch / size[1].max(1) >= row_pitch);
    if apart && (start.addr() | row_pitch | slice_pitch).is_multiple_of(alignment) {
        return Ok(());
    }
    let message = format!(
        "the driver mapped {size:?} pixels of {} bytes at {start:p}, with a row pitch of {row_pitch} \
         and a slice pitch of {slice_pitch}, which does not give separate, aligned rows",
        layout.unit
    );
    Err(Error::new(ErrorKind::Driver, message))
}

/// A box of an image that the host reads, from [`Queue::map_image`].
///
/// The driver chooses how far apart the rows are, so they are not one slice. Dropping the guard
/// unmaps without blocking. If it is forgotten, the image can never be written again.
pub struct MappedImage<'a, K, P = Dynamic> {
    mapping: Mapping<'a>,
    layout: Strided,
    types: Types<K, P>,
}

/// A box of an image that the host reads and writes, from [`Queue::map_image_mut`].
///
/// It derefs to a [`MappedImage`]. If it is forgotten, the image can never be used again.
pub struct MappedImageMut<'a, K, P = Dynamic>(MappedImage<'a, K, P>);

impl<K: Kind, P: Pixel> MappedImage<'_, K, P> {
    /// The pixels on each axis.
    pub fn size(&self) -> K::Coords {
        trimmed(&self.layout.size)
    }

    /// The bytes from one row to the next.
    pub fn row_pitch_bytes(&self) -> usize {
        self.layout.row_pitch
    }

    /// The bytes from one slice or layer to the next, or 0 if the image has neither.
    pub fn slice_pitch_bytes(&self) -> usize {
        self.layout.slice_pitch
    }

    /// The row at `[y]` or `[y, z]` within the box, or at `[]` in a 1D image, if there is one.
    pub fn row(&self, position: K::Row) -> Option<&[P::Data]> {
        // SAFETY: the row is mapped and initialised, and nothing can write it meanwhile.
        self.find(position)
            .map(|row| unsafe { self.elements(row).as_ref() })
    }

    /// All rows, slice after slice.
    pub fn rows(&self) -> impl Iterator<Item = &[P::Data]> {
        // SAFETY: as in `row`.
        self.layout
            .rows()
            .map(|row| unsafe { self.elements(row).as_ref() })
    }

    /// Like dropping the guard, but reports a failure.
    ///
    /// # Errors
    ///
    /// If the driver refuses. The image then stays locked.
    pub fn unmap(mut self) -> Result<()> {
        self.mapping.end()
    }

    fn find(&self, position: K::Row) -> Option<Range<usize>> {
        let ([y, z, _], [width, height, depth]) = (padded(position, 0), self.layout.size);
        (y < height && z < depth).then(|| self.layout.part([0, y, z], [width, 1, 1]).span())
    }

    fn elements(&self, row: Range<usize>) -> NonNull<[P::Data]> {
        // Only a map of no pixels is null, and its rows are empty.
        let start = NonNull::new(self.mapping.pointer().wrapping_add(row.start).cast());
        NonNull::slice_from_raw_parts(
            start.unwrap_or(NonNull::dangling()),
            row.len() / size_of::<P::Data>(),
        )
    }
}

impl<K: Kind, P: Pixel> MappedImageMut<'_, K, P> {
    /// Like [`row`](MappedImage::row), to write.
    pub fn row_mut(&mut self, position: K::Row) -> Option<&mut [P::Data]> {
        // SAFETY: the row is mapped and initialised, and this guard's alone.
        self.find(position)
            .map(|row| unsafe { self.0.elements(row).as_mut() })
    }

    /// Like [`rows`](MappedImage::rows), to write.
    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [P::Data]> {
        // SAFETY: as in `row_mut`, and `check_layout` has made sure that no two rows overlap.
        self.0
            .layout
            .rows()
            .map(|row| unsafe { self.0.elements(row).as_mut() })
    }

    /// Like dropping the guard, but reports a failure.
    ///
    /// # Errors
    ///
    /// If the driver refuses. The image then stays locked.
    pub fn unmap(self) -> Result<()> {
        self.0.unmap()
    }
}

impl<'a, K, P> Deref for MappedImageMut<'a, K, P> {
    type Target = MappedImage<'a, K, P>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<K: Kind, P: Pixel> fmt::Debug for MappedImage<'_, K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MappedImage")
            .field("size", &self.size())
            .field("row_pitch", &self.row_pitch_bytes())
            .field("slice_pitch", &self.slice_pitch_bytes())
            .finish()
    }
}

impl<K: Kind, P: Pixel> fmt::Debug for MappedImageMut<'_, K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

//! Moving pixels between the host and an image.

use claret_sys::{cl_int, cl_mem};

use super::surface::{Geometry, Patch};
use super::{Kind, Pixel, View, ViewMut};
use crate::base::{Strided, reserve};
use crate::driver::Enqueue;
use crate::objects::cl_enqueue;
use crate::objects::transfer::{RectPart, RectTransfer};
use crate::{Access, Error, Queue, RectLayout, Result};

impl Queue {
    /// Copies `data`, row after row with no gaps, into `target`. It returns once that is done.
    ///
    /// The data's type is the image's:
    ///
    /// ```compile_fail,E0308
    /// # use claret::{Image2d, image::Rgba};
    /// # let queue = claret::Queue::best()?;
    /// let mut picture = Image2d::<Rgba<f32>>::new(queue.context(), [1, 1])?;
    /// queue.write_image(&mut picture, &[[0u8; 4]])?;
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `data` is not exactly as long, the image is of another context, or the transfer fails.
    #[doc(alias = "clEnqueueWriteImage")]
    pub fn write_image<'a, K: Kind, P: Pixel>(
        &self,
        target: impl Into<ViewMut<'a, K, P>>,
        data: &[P::Data],
    ) -> Result<()> {
        let target = target.into();
        target
            .patch
            .check_exactly::<P::Data>(data.len(), "the host slice")?;
        self.write_image_rect(target, data, RectLayout::PACKED)
    }

    /// Like [`write_image`](Self::write_image), from a rectangle of `data`.
    ///
    /// `layout` counts elements of `data`: pixels, or bytes for a [`Dynamic`](super::Dynamic)
    /// image. The layers of a 1D array are its rows. The last row needs no padding.
    ///
    /// ```
    /// use claret::{Image2d, RectLayout, image::Rgba};
    ///
    /// let queue = claret::Queue::best()?;
    /// let mut picture = Image2d::<Rgba<u8>>::new(queue.context(), [1, 2])?;
    /// queue.write_image_rect(&mut picture, &[[1; 4], [0; 4], [2; 4]], RectLayout::rows(2))?;
    /// assert_eq!(queue.download_image(&picture)?, [[1; 4], [2; 4]]);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a pitch is too small, `data` is too short, the image is of another context, or the
    /// transfer fails.
    pub fn write_image_rect<'a, K: Kind, P: Pixel>(
        &self,
        target: impl Into<ViewMut<'a, K, P>>,
        data: &[P::Data],
        layout: RectLayout,
    ) -> Result<()> {
        let patch = target.into().patch;
        let layout = patch.place::<P::Data>(layout, data.len())?;
        let host = data.as_ptr().cast_mut().cast();
        // SAFETY: the layout lies in `data`, which is only read, until this returns.
        unsafe { transfer(self, patch, Access::Overwrite, host, layout).run() }
    }

    /// Waits for the commands that write `source`, and copies it into `data` with no gaps.
    ///
    /// # Errors
    ///
    /// As for [`write_image`](Self::write_image). [`Poisoned`](crate::ErrorKind::Poisoned) if a
    /// command that the pixels came from failed.
    #[doc(alias = "clEnqueueReadImage")]
    pub fn read_image<'a, K: Kind, P: Pixel>(
        &self,
        source: impl Into<View<'a, K, P>>,
        data: &mut [P::Data],
    ) -> Result<()> {
        let source = source.into();
        source
            .patch
            .check_exactly::<P::Data>(data.len(), "the host slice")?;
        self.read_image_rect(source, data, RectLayout::PACKED)
    }

    /// Like [`read_image`](Self::read_image), into a rectangle of `data`. The rest is left alone.
    ///
    /// # Errors
    ///
    /// As for [`write_image_rect`](Self::write_image_rect) and [`read_image`](Self::read_image).
    pub fn read_image_rect<'a, K: Kind, P: Pixel>(
        &self,
        source: impl Into<View<'a, K, P>>,
        data: &mut [P::Data],
        layout: RectLayout,
    ) -> Result<()> {
        let patch = source.into().patch;
        let layout = patch.place::<P::Data>(layout, data.len())?;
        // SAFETY: the layout lies in `data`, which is borrowed until this returns and takes any bits.
        unsafe { transfer(self, patch, Access::Read, data.as_mut_ptr().cast(), layout).run() }
    }

    /// Like [`read_image`](Self::read_image), into a new `Vec`.
    ///
    /// # Errors
    ///
    /// As for [`read_image`](Self::read_image), and if the host is out of memory.
    pub fn download_image<'a, K: Kind, P: Pixel>(
        &self,
        source: impl Into<View<'a, K, P>>,
    ) -> Result<Vec<P::Data>> {
        let patch = source.into().patch;
        let len = patch.len::<P::Data>()?;
        let mut data = reserve::<P::Data>(len)?;
        let host = data.as_mut_ptr().cast();
        // SAFETY: the vector has room for the box, and a transfer that succeeds fills it.
        unsafe {
            transfer(self, patch, Access::Read, host, patch.packed()).run()?;
            data.set_len(len);
        }
        Ok(data)
    }
}

/// `T` is the `Data` of the image's type: a pixel or a byte.
impl Patch<'_> {
    /// The elements that the box has in linear memory.
    pub(super) fn len<T>(&self) -> Result<usize> {
        self.surface.geometry.check_linear()?;
        Ok(self.packed().bytes() / size_of::<T>())
    }

    pub(super) fn check_exactly<T>(&self, len: usize, side: &str) -> Result<()> {
        let needed = self.len::<T>()?;
        match len == needed {
            true => Ok(()),
            false => Err(Error::invalid(format!(
                "{:?} pixels of {} are {needed} elements of {}, but {side} has {len}",
                self.shown(&self.size),
                self.surface.geometry.format,
                std::any::type_name::<T>()
            ))),
        }
    }

    /// Like [`place`](Self::place). With no `layout`, the slice must be the box exactly.
    pub(super) fn place_or_fit<T>(
        &self,
        layout: Option<RectLayout>,
        len: usize,
    ) -> Result<Strided> {
        if layout.is_none() {
            self.check_exactly::<T>(len, "the host slice")?;
        }
        self.place::<T>(layout.unwrap_or(RectLayout::PACKED), len)
    }

    /// Where `layout` puts the box in a host slice of `len` elements.
    fn place<T>(&self, layout: RectLayout, len: usize) -> Result<Strided> {
        let (geometry, [width, height, depth]) = (&self.surface.geometry, self.size);
        geometry.check_linear()?;
        let row = width * geometry.pixel_size / size_of::<T>();
        let placed = layout.place([row, height, depth], size_of::<T>(), len, "the host slice")?;
        Ok(match self.is_empty() {
            true => placed,
            false => Strided {
                size: self.size,
                unit: geometry.pixel_size,
                ..placed
            },
        })
    }
}

pub(super) fn transfer<'a>(
    queue: &'a Queue,
    patch: Patch<'a>,
    access: Access,
    host: *mut u8,
    layout: Strided,
) -> RectTransfer<'a, impl Fn(Enqueue, RectPart) -> cl_int + Sync> {
    let writes = access != Access::Read;
    RectTransfer {
        queue,
        used: patch.used(access),
        host,
        layout,
        largest_part: usize::MAX,
        call: call_name(writes),
        enqueue_part: move |at, part: RectPart| {
            let (surface, origin) = (patch.surface, patch.at(part.origin));
            // SAFETY: only the transfer's `unsafe` methods call this, for a part of the box.
            unsafe { enqueue_part(at, surface.raw(), &surface.geometry, writes, origin, part) }
        },
    }
}

/// # Safety
///
/// `part.size` pixels at `origin` must lie in `image`, which has `geometry`, and the host's side of
/// `part` must be the command's until it has ended.
pub(super) unsafe fn enqueue_part(
    at: Enqueue,
    image: cl_mem,
    geometry: &Geometry,
    writes: bool,
    origin: [usize; 4],
    part: RectPart,
) -> cl_int {
    let (origin, size, host) = (origin.as_ptr(), part.size.as_ptr(), part.host.cast());
    let (row, slice) = (
        part.row_pitch,
        geometry.slice_pitch(part.row_pitch, part.slice_pitch),
    );
    // SAFETY: the caller vouches for both sides.
    unsafe {
        match writes {
            true => cl_enqueue!(
                at,
                clEnqueueWriteImage(image, at.blocking, origin, size, row, slice, host)
            ),
            false => cl_enqueue!(
                at,
                clEnqueueReadImage(image, at.blocking, origin, size, row, slice, host)
            ),
        }
    }
}

pub(super) fn call_name(writes: bool) -> &'static str {
    match writes {
        true => "clEnqueueWriteImage",
        false => "clEnqueueReadImage",
    }
}

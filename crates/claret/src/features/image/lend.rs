//! Images and raw handles, for work beside other OpenCL libraries.

use claret_sys::{self as sys, cl_mem};

use super::surface::{Geometry, Surface};
use super::{Image, Kind, Pixel, check_pixel};
use crate::driver::{Owned, query};
use crate::objects::memory::Root;
use crate::order::Contents;
use crate::{Access, Context, Queue, Reference, Result};

impl<K: Kind, P: Pixel> Image<K, P> {
    /// Wraps a raw image, with its context. If it was made from a buffer, that stays the caller's.
    ///
    /// # Errors
    ///
    /// If `raw` is not an image of kind `K`, or has a format that `P` does not stand for.
    ///
    /// # Safety
    ///
    /// `raw` must be a valid, unmapped memory object of the OpenCL library that claret opened, and
    /// all of its memory must be initialised. Nothing else of claret's may wrap any of that memory.
    /// Other code's commands on it must end before claret's start, or come ahead of them on one
    /// in-order queue, or go through [`Queue::lend_image`] and [`Queue::lend_image_mut`].
    pub unsafe fn from_raw(raw: cl_mem, reference: Reference) -> Result<Self> {
        // SAFETY: the caller vouches for the object, whose context is then valid too.
        unsafe {
            reference.adopt(raw, |api| {
                let context = Context::retain(query::memory(api, raw, sys::CL_MEM_CONTEXT)?)?;
                let image = Owned::retain(context.handle(), raw)?;
                let flags = query::memory(api, raw, sys::CL_MEM_FLAGS)?;
                Self::of_existing(&context, image, flags, |root| root)
            })
        }
    }

    /// Wraps an image whose contents other code has written. `finish` can add to its root.
    pub(crate) fn of_existing(
        context: &Context,
        image: Owned<cl_mem>,
        flags: sys::cl_mem_flags,
        finish: impl FnOnce(Root) -> Root,
    ) -> Result<Self> {
        let geometry = Geometry::of(&image, &K::FACTS)?;
        check_pixel::<P>(geometry.format)?;
        Ok(Self::of(Surface::alone(
            context,
            image,
            geometry,
            (flags, Contents::Valid),
            finish,
        )))
    }
}

impl Queue {
    /// Like [`lend`](Self::lend), for an image that `commands` reads.
    ///
    /// # Errors
    ///
    /// If the image is of another context.
    pub fn lend_image<K: Kind, P: Pixel, R>(
        &self,
        image: &Image<K, P>,
        commands: impl FnOnce(cl_mem) -> R,
    ) -> Result<R> {
        let surface = &image.surface;
        self.lend_region(&surface.region, Access::Read, |_| commands(surface.raw()))
    }

    /// Like [`lend_mut`](Self::lend_mut), for an image that `commands` may also write.
    ///
    /// # Errors
    ///
    /// If the image is of another context.
    pub fn lend_image_mut<K: Kind, P: Pixel, R>(
        &self,
        image: &mut Image<K, P>,
        commands: impl FnOnce(cl_mem) -> R,
    ) -> Result<R> {
        let surface = &image.surface;
        self.lend_region(&surface.region, Access::Write, |_| commands(surface.raw()))
    }
}

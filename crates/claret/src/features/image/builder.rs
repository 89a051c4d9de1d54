//! Making images.

use std::fmt;
use std::marker::PhantomData;

use claret_sys as sys;

use super::create::{External, PixelStorage, Plan};
use super::kind::padded;
use super::surface::Surface;
use super::{Format, Image, Kind, Pixel, Typed, Types, check_pixel};
use crate::objects::memory::Root;
use crate::order::Contents;
use crate::{
    Context, Error, HostAccess, KernelAccess, MemoryKind, Queue, RectLayout, Result, Storage,
};

impl<K: Kind, P: Typed> Image<K, P> {
    /// Makes an image of zeros. They are written at its first use, and not at all if that use
    /// overwrites all of it.
    ///
    /// # Errors
    ///
    /// As for [`ImageBuilder::build`].
    pub fn new(context: &Context, size: K::Coords) -> Result<Self> {
        Self::builder(size).build(context)
    }

    /// Makes an image that holds a copy of `pixels`, which are its rows with no gaps.
    ///
    /// # Errors
    ///
    /// As for [`ImageBuilder::build`] and [`Queue::write_image`].
    pub fn upload(queue: &Queue, size: K::Coords, pixels: &[P::Data]) -> Result<Self> {
        let mut image = Self::new(queue.context(), size)?;
        queue.write_image(&mut image, pixels).map(|()| image)
    }

    /// Starts an image with other settings.
    pub fn builder(size: K::Coords) -> ImageBuilder<K, P> {
        ImageBuilder::new(P::FORMAT, size)
    }
}

impl<K: Kind> Image<K> {
    /// Starts an image whose format is chosen at run time. The host sees it as bytes.
    ///
    /// ```
    /// use claret::image::{ChannelOrder, ChannelType, Format};
    ///
    /// let queue = claret::Queue::best()?;
    /// let format = Format::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);
    /// let picture = claret::Image2d::builder_with_format(format, [2, 1]).build(queue.context())?;
    /// assert_eq!(queue.download_image(&picture)?, [0u8; 8]);
    /// # claret::Result::Ok(())
    /// ```
    pub fn builder_with_format(format: Format, size: K::Coords) -> ImageBuilder<K> {
        ImageBuilder::new(format, size)
    }
}

/// The settings of a new image, from [`Image::builder`] or [`Image::builder_with_format`].
///
/// ```
/// use claret::image::{Rgba, Unorm8};
/// use claret::{Image2d, KernelAccess, RectLayout};
///
/// let queue = claret::Queue::best()?;
/// let frame = vec![[0, 0, 255, 255]; 704 * 480];
/// let picture = Image2d::<Rgba<Unorm8>>::builder([640, 480])
///     .kernel_access(KernelAccess::ReadOnly)
///     .upload(&queue, &frame, RectLayout::rows(704))?;
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "cl_image_desc")]
#[must_use]
pub struct ImageBuilder<K, P = super::Dynamic> {
    format: Format,
    size: [usize; 3],
    kernel_access: KernelAccess,
    host_access: HostAccess,
    storage: Storage,
    types: Types<K, P>,
}

impl<K: Kind, P: Pixel> ImageBuilder<K, P> {
    fn new(format: Format, size: K::Coords) -> Self {
        Self {
            format,
            size: padded(size, 1),
            kernel_access: KernelAccess::default(),
            host_access: HostAccess::default(),
            storage: Storage::default(),
            types: PhantomData,
        }
    }

    /// Limits what kernels may do. A device may have more formats for reading or writing alone.
    pub fn kernel_access(self, kernel_access: KernelAccess) -> Self {
        Self {
            kernel_access,
            ..self
        }
    }

    /// Limits what the host may do. It needs OpenCL 1.2.
    pub fn host_access(self, host_access: HostAccess) -> Self {
        Self {
            host_access,
            ..self
        }
    }

    /// Where the pixels lie: [`Device`](Storage::Device), or
    /// [`HostReachable`](Storage::HostReachable), which can make maps cheaper.
    #[doc(alias = "CL_MEM_ALLOC_HOST_PTR")]
    pub fn storage(self, storage: Storage) -> Self {
        Self { storage, ..self }
    }

    /// Makes the image, which reads as zeros. An [`Image1dBuffer`](super::Image1dBuffer) gets a
    /// new buffer.
    ///
    /// # Errors
    ///
    /// If an axis has no pixel. [`Unsupported`](crate::ErrorKind::Unsupported) if the device lacks
    /// images, this kind or this format, or an axis is past its limit.
    /// [`OutOfMemory`](crate::ErrorKind::OutOfMemory) if it cannot hold the image.
    #[doc(
        alias = "clCreateImage",
        alias = "clCreateImage2D",
        alias = "clCreateImage3D"
    )]
    pub fn build(&self, context: &Context) -> Result<Image<K, P>> {
        let plan = self.plan(context)?;
        if K::TYPE == MemoryKind::IMAGE_1D_BUFFER {
            return plan.over_new_buffer(context).map(Image::of);
        }
        // SAFETY: the plan was checked.
        let (image, geometry) = unsafe { plan.create(context, PixelStorage::Own) }?;
        let start = (plan.flags, Contents::Unwritten);
        Ok(Image::of(Surface::alone(
            context,
            image,
            geometry,
            start,
            |root| root,
        )))
    }

    /// Makes the image from a rectangle of `data`, whatever its [`host_access`](Self::host_access).
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build) and [`Queue::write_image_rect`].
    #[doc(alias = "CL_MEM_COPY_HOST_PTR")]
    pub fn upload(
        &self,
        queue: &Queue,
        data: &[P::Data],
        layout: RectLayout,
    ) -> Result<Image<K, P>> {
        let mut image = self.build(queue.context())?;
        match self.host_access {
            HostAccess::ReadWrite | HostAccess::WriteOnly => {
                queue.write_image_rect(&mut image, data, layout)?
            }
            HostAccess::ReadOnly | HostAccess::None => {
                let writable = self.clone().host_access(HostAccess::WriteOnly);
                queue.copy_image(&mut image, &writable.upload(queue, data, layout)?)?;
            }
        }
        Ok(image)
    }

    /// Makes the image in another API's memory. `share` marks its root as that.
    ///
    /// # Safety
    ///
    /// `memory` must hold such an image.
    #[cfg_attr(not(unix), allow(dead_code))]
    pub(crate) unsafe fn import(
        &self,
        context: &Context,
        memory: External<'_>,
        share: impl FnOnce(Root) -> Root,
    ) -> Result<Image<K, P>> {
        let plan = self.plan(context)?;
        if K::TYPE == MemoryKind::IMAGE_1D_BUFFER {
            return Err(Error::invalid(
                "import a buffer, and make the image over that",
            ));
        }
        // SAFETY: the plan was checked, and the caller vouches for the memory.
        let (image, geometry) = unsafe { plan.create(context, PixelStorage::External(memory)) }?;
        Ok(Image::of(Surface::alone(
            context,
            image,
            geometry,
            (plan.flags, Contents::Valid),
            share,
        )))
    }

    pub(super) fn plan(&self, context: &Context) -> Result<Plan> {
        check_pixel::<P>(self.format)?;
        let placement = match self.storage {
            Storage::Device => 0,
            Storage::HostReachable => sys::CL_MEM_ALLOC_HOST_PTR,
            other => {
                return Err(Error::invalid(format!(
                    "an image cannot be made in {other}"
                )));
            }
        };
        let plan = Plan {
            kind: &K::FACTS,
            format: self.format,
            size: self.size,
            flags: self.kernel_access.flags()
                | self.host_access.flags(context.handle())?
                | placement,
        };
        plan.check(context, self.kernel_access).map(|()| plan)
    }
}

impl<K, P> Clone for ImageBuilder<K, P> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<K: Kind, P> fmt::Debug for ImageBuilder<K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ImageBuilder")
            .field("kind", &K::TYPE)
            .field("format", &self.format)
            .field("size", &&self.size[..K::FACTS.axes.len()])
            .finish_non_exhaustive()
    }
}

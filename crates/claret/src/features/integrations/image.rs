//! The `image` crate's pictures, to and from 2D images.

use std::ops::{Deref, DerefMut};

use image::{ImageBuffer, Pixel as HostPixel};

use crate::image::{ChannelOrder, ChannelType, Format, Pixel, Typed};
use crate::{CType, Element, Error, Image2d, Queue, Result};

impl<P: Typed> Image2d<P> {
    /// Makes an image that holds a copy of `picture`. It needs the feature `image`.
    ///
    /// ```
    /// use claret::Image2d;
    /// use claret::image::{Rgba, Unorm8};
    ///
    /// let queue = claret::Queue::best()?;
    /// let picture = image::RgbaImage::from_pixel(4, 3, image::Rgba([9, 8, 7, 255]));
    /// let on_device = Image2d::<Rgba<Unorm8>>::upload_picture(&queue, &picture)?;
    /// assert_eq!(queue.download_picture(&on_device)?, picture);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new) and [`Queue::write_picture`].
    pub fn upload_picture<H: HostPixel<Subpixel: Element>>(
        queue: &Queue,
        picture: &ImageBuffer<H, impl Deref<Target = [H::Subpixel]>>,
    ) -> Result<Self> {
        check_pixels::<H>(<P as Typed>::FORMAT)?;
        let mut image = Self::new(queue.context(), size_of_picture(picture))?;
        queue.write_picture(&mut image, picture).map(|()| image)
    }
}

impl Queue {
    /// Copies `picture` into `target`, as [`write_image`](Self::write_image) does a slice. It needs
    /// the feature `image`.
    ///
    /// # Errors
    ///
    /// If the two differ in size, in their channels or in the type of a channel, and as for
    /// [`write_image`](Self::write_image).
    pub fn write_picture<P: Pixel, H: HostPixel<Subpixel: Element>>(
        &self,
        target: &mut Image2d<P>,
        picture: &ImageBuffer<H, impl Deref<Target = [H::Subpixel]>>,
    ) -> Result<()> {
        let samples = &picture.deref()[..count_samples(target, picture)?];
        self.write_image(target, bytemuck::try_cast_slice(samples).map_err(misfit)?)
    }

    /// Copies `source` into `picture`, as [`read_image`](Self::read_image) does into a slice. It
    /// needs the feature `image`.
    ///
    /// # Errors
    ///
    /// As for [`write_picture`](Self::write_picture) and [`read_image`](Self::read_image).
    pub fn read_picture<P: Pixel, H: HostPixel<Subpixel: Element>>(
        &self,
        source: &Image2d<P>,
        picture: &mut ImageBuffer<H, impl DerefMut<Target = [H::Subpixel]>>,
    ) -> Result<()> {
        let len = count_samples(source, picture)?;
        let samples = &mut picture.deref_mut()[..len];
        self.read_image(
            source,
            bytemuck::try_cast_slice_mut(samples).map_err(misfit)?,
        )
    }

    /// Like [`read_picture`](Self::read_picture), into a new picture.
    ///
    /// # Errors
    ///
    /// As for [`read_picture`](Self::read_picture), and if the host is out of memory.
    pub fn download_picture<P: Pixel, H: HostPixel<Subpixel: Element>>(
        &self,
        source: &Image2d<P>,
    ) -> Result<ImageBuffer<H, Vec<H::Subpixel>>> {
        check_pixels::<H>(source.format())?;
        // Only the bytes of a `Dynamic` image can be aligned otherwise than the channels.
        let samples = bytemuck::try_cast_vec(self.download_image(source)?)
            .unwrap_or_else(|(_, bytes)| bytemuck::pod_collect_to_vec(&bytes));
        let [width, height] = source.size();
        (width.try_into().ok().zip(height.try_into().ok()))
            .and_then(|(width, height)| ImageBuffer::from_raw(width, height, samples))
            .ok_or_else(|| Error::invalid(format!("a picture cannot be {width} x {height} pixels")))
    }
}

fn size_of_picture<H: HostPixel>(
    picture: &ImageBuffer<H, impl Deref<Target = [H::Subpixel]>>,
) -> [usize; 2] {
    [picture.width() as usize, picture.height() as usize]
}

/// The samples that `picture` uses of its container, if it is like `image`.
fn count_samples<P: Pixel, H: HostPixel<Subpixel: Element>>(
    image: &Image2d<P>,
    picture: &ImageBuffer<H, impl Deref<Target = [H::Subpixel]>>,
) -> Result<usize> {
    check_pixels::<H>(image.format())?;
    let ([width, height], [columns, rows]) = (size_of_picture(picture), image.size());
    if [width, height] != [columns, rows] {
        return Err(Error::invalid(format!(
            "the picture is {width} x {height} pixels, but the image on the device is {columns} x {rows}"
        )));
    }
    Ok(width * height * usize::from(H::CHANNEL_COUNT))
}

fn check_pixels<H: HostPixel<Subpixel: Element>>(format: Format) -> Result<()> {
    use {ChannelOrder as O, ChannelType as T};
    let orders: &[O] = match H::COLOR_MODEL {
        "Y" => &[O::R, O::A, O::LUMINANCE, O::INTENSITY],
        "YA" => &[O::RG, O::RA],
        "RGBA" => &[O::RGBA, O::SRGBA],
        _ => &[],
    };
    let types: &[T] = match H::Subpixel::TYPE {
        CType::Scalar("uchar") => &[T::UNORM_INT8, T::UNSIGNED_INT8],
        CType::Scalar("char") => &[T::SNORM_INT8, T::SIGNED_INT8],
        CType::Scalar("ushort") => &[T::UNORM_INT16, T::UNSIGNED_INT16],
        CType::Scalar("short") => &[T::SNORM_INT16, T::SIGNED_INT16],
        CType::Scalar("uint") => &[T::UNSIGNED_INT32],
        CType::Scalar("int") => &[T::SIGNED_INT32],
        CType::Scalar("float") => &[T::FLOAT],
        _ => &[],
    };
    let fits = |&order| types.iter().any(|&kind| format == Format::new(order, kind));
    if orders.iter().any(fits) {
        return Ok(());
    }
    let advice = match H::COLOR_MODEL {
        "RGB" => "; OpenCL has no pixel of three such channels, so convert the picture to RGBA",
        _ => "",
    };
    Err(Error::invalid(format!(
        "the picture has {} pixels of {}, but the image on the device has {format}{advice}",
        H::COLOR_MODEL,
        std::any::type_name::<H::Subpixel>()
    )))
}

fn misfit(cause: bytemuck::PodCastError) -> Error {
    Error::invalid(format!(
        "the picture's samples cannot be viewed as the image's `Data`: {cause}"
    ))
}

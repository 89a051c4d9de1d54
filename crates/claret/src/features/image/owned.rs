//! Image transfers that own their host memory until they end, and so need not wait.

use super::surface::Patch;
use super::transfer::transfer;
use super::{Kind, Pixel, View, ViewMut};
use crate::objects::event::StableBox;
use crate::{Access, Element, HostData, HostDataMut, Pending, Queue, RectLayout, Rejected};

impl Queue {
    /// Starts a [`write_image`](Self::write_image). The result gives `data` back.
    ///
    /// # Errors
    ///
    /// As for [`write_image`](Self::write_image). The error holds `data`.
    pub fn write_image_async<'a, K: Kind, P: Pixel, H: HostData<P::Data>>(
        &self,
        target: impl Into<ViewMut<'a, K, P>>,
        data: H,
    ) -> std::result::Result<Pending<H>, Rejected<H>> {
        start_write(self, target.into().patch, data, None)
    }

    /// Starts a [`read_image`](Self::read_image). The result gives `data` back.
    ///
    /// # Errors
    ///
    /// As for [`read_image`](Self::read_image). The error holds `data`.
    pub fn read_image_async<'a, K: Kind, P: Pixel, H: HostDataMut<P::Data>>(
        &self,
        source: impl Into<View<'a, K, P>>,
        data: H,
    ) -> std::result::Result<Pending<H>, Rejected<H>> {
        start_read(self, source.into().patch, data, None)
    }

    /// Starts a [`write_image_rect`](Self::write_image_rect). The result gives `data` back.
    ///
    /// # Errors
    ///
    /// As for [`write_image_rect`](Self::write_image_rect). The error holds `data`.
    pub fn write_image_rect_async<'a, K: Kind, P: Pixel, H: HostData<P::Data>>(
        &self,
        target: impl Into<ViewMut<'a, K, P>>,
        data: H,
        layout: RectLayout,
    ) -> std::result::Result<Pending<H>, Rejected<H>> {
        start_write(self, target.into().patch, data, Some(layout))
    }

    /// Starts a [`read_image_rect`](Self::read_image_rect). The result gives `data` back.
    ///
    /// # Errors
    ///
    /// As for [`read_image_rect`](Self::read_image_rect). The error holds `data`.
    pub fn read_image_rect_async<'a, K: Kind, P: Pixel, H: HostDataMut<P::Data>>(
        &self,
        source: impl Into<View<'a, K, P>>,
        data: H,
        layout: RectLayout,
    ) -> std::result::Result<Pending<H>, Rejected<H>> {
        start_read(self, source.into().patch, data, Some(layout))
    }
}

fn start_write<T: Element, H: HostData<T>>(
    queue: &Queue,
    patch: Patch<'_>,
    data: H,
    layout: Option<RectLayout>,
) -> std::result::Result<Pending<H>, Rejected<H>> {
    let mut data = StableBox::new(data);
    let layout = patch.place_or_fit::<T>(layout, data.get().len());
    let host = data.get().as_ptr().cast_mut().cast();
    // SAFETY: the layout lies in `data`, which is only read, and is kept until the end.
    let started = layout.and_then(|layout| unsafe {
        transfer(queue, patch, Access::Overwrite, host, layout).start()
    });
    Pending::or_rejected(data, started)
}

fn start_read<T: Element, H: HostDataMut<T>>(
    queue: &Queue,
    patch: Patch<'_>,
    data: H,
    layout: Option<RectLayout>,
) -> std::result::Result<Pending<H>, Rejected<H>> {
    let mut data = StableBox::new(data);
    let layout = patch.place_or_fit::<T>(layout, data.get().len());
    let host = data.get().as_mut_ptr().cast();
    // SAFETY: the layout lies in `data`, which takes any bits, and is kept until the end.
    let started = layout
        .and_then(|layout| unsafe { transfer(queue, patch, Access::Read, host, layout).start() });
    Pending::or_rejected(data, started)
}

//! Reads and writes of a rectangle of a buffer.

use claret_sys::{self as sys, cl_int};

use super::Region;
use crate::base::Strided;
use crate::driver::Enqueue;
use crate::driver::bugs::refused_rectangles;
use crate::objects::event::StableBox;
use crate::objects::transfer::Direction::{self, ToDevice, ToHost};
use crate::objects::transfer::{Place, RectPart, RectTransfer};
use crate::objects::{Use, cl_enqueue};
use crate::{
    Access, Element, Extent, HostData, HostDataMut, Pending, Queue, RectLayout, Rejected, Result,
    Slice, Version,
};

/// A rectangle of a buffer. Its bytes count from the start of the root.
#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    pub(super) region: &'a Region,
    pub(super) rect: Strided,
}

impl<'a> Window<'a> {
    pub(super) fn new<T: Element>(
        slice: &'a Slice<T>,
        layout: RectLayout,
        size: Extent,
        side: &str,
    ) -> Result<Self> {
        let region = slice.region();
        let mut rect = layout.place(size.padded(), size_of::<T>(), slice.len(), side)?;
        rect.start += region.bytes.start;
        Ok(Self { region, rect })
    }

    pub(super) fn used(&self, writes: bool) -> Use<'a> {
        Use {
            root: &self.region.root,
            range: self.rect.span(),
            access: match writes {
                false => Access::Read,
                true if self.rect.has_gaps() => Access::Write,
                true => Access::Overwrite,
            },
        }
    }

    /// Whether the driver has calls for rectangles of this memory, and they can be trusted.
    /// Otherwise rows go one by one. It may wait for a check, so hold no lock.
    pub(super) fn has_calls(&self, queue: &Queue) -> Result<bool> {
        Ok(queue.device().version() >= Version::V1_1
            && self.region.root.memory().is_some()
            && crate::objects::checks::rectangles::trusts_driver(queue)?)
    }
}

impl Queue {
    /// Copies a rectangle of `size` elements from `data` into `target`, and waits for that.
    ///
    /// ```
    /// use claret::RectLayout;
    ///
    /// let queue = claret::Queue::best()?;
    /// let mut grid = queue.zeroed::<u8>(4 * 3)?;
    /// queue.write_rect(&mut grid, RectLayout::rows(4).at([1, 1]), &[1, 2, 3, 4], RectLayout::PACKED, [2, 2])?;
    /// assert_eq!(queue.download(&grid)?, [0, 0, 0, 0, 0, 1, 2, 0, 0, 3, 4, 0]);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the rectangle does not fit a layout's pitches or its memory, and as for
    /// [`write`](Self::write).
    #[doc(alias = "clEnqueueWriteBufferRect")]
    pub fn write_rect<T: Element>(
        &self,
        target: &mut Slice<T>,
        target_layout: RectLayout,
        data: &[T],
        data_layout: RectLayout,
        size: impl Into<Extent>,
    ) -> Result<()> {
        let host = (std::ptr::from_ref(data).cast_mut(), data_layout);
        let transfer = self.rect_transfer(target, target_layout, host, size, ToDevice)?;
        // SAFETY: `data` is only read, until this returns.
        unsafe { transfer.run() }
    }

    /// Waits for the commands that write `source`, and copies a rectangle of `size` elements of it
    /// into `data`. The rest of `data` is left as it is.
    ///
    /// # Errors
    ///
    /// If the rectangle does not fit a layout's pitches or its memory, and as for
    /// [`read`](Self::read).
    #[doc(alias = "clEnqueueReadBufferRect")]
    pub fn read_rect<T: Element>(
        &self,
        source: &Slice<T>,
        source_layout: RectLayout,
        data: &mut [T],
        data_layout: RectLayout,
        size: impl Into<Extent>,
    ) -> Result<()> {
        let host = (std::ptr::from_mut(data), data_layout);
        let transfer = self.rect_transfer(source, source_layout, host, size, ToHost)?;
        // SAFETY: `data` is borrowed until this returns, and any bits make a `T`.
        unsafe { transfer.run() }
    }

    /// Starts a [`write_rect`](Self::write_rect). The result gives `data` back.
    ///
    /// # Errors
    ///
    /// As for [`write_rect`](Self::write_rect). The error holds `data`.
    pub fn write_rect_async<T: Element, H: HostData<T>>(
        &self,
        target: &mut Slice<T>,
        target_layout: RectLayout,
        data: H,
        data_layout: RectLayout,
        size: impl Into<Extent>,
    ) -> std::result::Result<Pending<H>, Rejected<H>> {
        let mut data = StableBox::new(data);
        let host = (std::ptr::from_ref(&**data.get()).cast_mut(), data_layout);
        let transfer = self.rect_transfer(target, target_layout, host, size, ToDevice);
        // SAFETY: the host's side lies in `data`, which the result keeps and is only read.
        let started = transfer.and_then(|transfer| unsafe { transfer.start() });
        Pending::or_rejected(data, started)
    }

    /// Starts a [`read_rect`](Self::read_rect). The result gives `data` back.
    ///
    /// # Errors
    ///
    /// As for [`read_rect`](Self::read_rect). The error holds `data`.
    pub fn read_rect_async<T: Element, H: HostDataMut<T>>(
        &self,
        source: &Slice<T>,
        source_layout: RectLayout,
        data: H,
        data_layout: RectLayout,
        size: impl Into<Extent>,
    ) -> std::result::Result<Pending<H>, Rejected<H>> {
        let mut data = StableBox::new(data);
        let host = (std::ptr::from_mut(&mut **data.get()), data_layout);
        let transfer = self.rect_transfer(source, source_layout, host, size, ToHost);
        // SAFETY: the host's side lies in `data`, which the result keeps, and any bits make a `T`.
        let started = transfer.and_then(|transfer| unsafe { transfer.start() });
        Pending::or_rejected(data, started)
    }

    /// Checks both sides. Running the result is safe for as long as `host` may be used.
    fn rect_transfer<'a, T: Element, S: Into<Extent>>(
        &'a self,
        slice: &'a Slice<T>,
        layout: RectLayout,
        (host, host_layout): (*mut [T], RectLayout),
        size: S,
        direction: Direction,
    ) -> Result<RectTransfer<'a, impl Fn(Enqueue, RectPart) -> cl_int + Sync + use<'a, T, S>>> {
        let size = size.into();
        let window = Window::new(slice, layout, size, "the buffer")?;
        let layout =
            host_layout.place(size.padded(), size_of::<T>(), host.len(), "the host slice")?;
        let linear = !window.rect.has_gaps() && !layout.has_gaps();
        let writes = direction == ToDevice;
        let has_calls = !linear && window.has_calls(self)?;
        Ok(RectTransfer {
            queue: self,
            used: window.used(writes),
            host: host.cast(),
            layout,
            largest_part: if has_calls || linear {
                usize::MAX
            } else {
                layout.row_bytes()
            },
            call: match (has_calls, writes) {
                (true, true) => "clEnqueueWriteBufferRect",
                (true, false) => "clEnqueueReadBufferRect",
                (false, _) => direction.call_name(window.region.root.place()),
            },
            enqueue_part: move |at, part: RectPart| {
                let (root, device) = (
                    &window.region.root,
                    window.rect.part(part.origin, part.size),
                );
                // SAFETY: the part lies in the window, and the transfer vouches for the host's side.
                unsafe {
                    if !has_calls {
                        return direction.call(root.place(), device.span(), part.host)(at);
                    }
                    let status = enqueue_rect(at, root.raw(), device, part, writes);
                    if !refused_rectangles::is_refusal(status) {
                        return status;
                    }
                    let mut host = device;
                    (host.start, host.row_pitch, host.slice_pitch) =
                        (0, part.row_pitch, part.slice_pitch);
                    let place = Place::Buffer(root.raw());
                    let rows = (device.rows().zip(host.rows()))
                        .map(|(bytes, row)| direction.call(place, bytes, part.host.add(row.start)));
                    refused_rectangles::enqueue_rows(&self.timeline().queue, at, rows)
                }
            },
        })
    }
}

/// # Safety
///
/// `device` must lie in `memory`, and `host` be the command's until it has ended.
unsafe fn enqueue_rect(
    at: Enqueue,
    memory: sys::cl_mem,
    device: Strided,
    host: RectPart,
    writes: bool,
) -> cl_int {
    let (origin, corner, region) = (device.origin(), [0; 3], device.region());
    let (origin, corner, region) = (origin.as_ptr(), corner.as_ptr(), region.as_ptr());
    let (rows, slices) = (device.row_pitch, device.slice_pitch);
    // SAFETY: each array has three entries, and the caller vouches for both sides.
    unsafe {
        match writes {
            true => cl_enqueue!(
                at,
                clEnqueueWriteBufferRect(
                    memory,
                    at.blocking,
                    origin,
                    corner,
                    region,
                    rows,
                    slices,
                    host.row_pitch,
                    host.slice_pitch,
                    host.host.cast()
                )
            ),
            false => cl_enqueue!(
                at,
                clEnqueueReadBufferRect(
                    memory,
                    at.blocking,
                    origin,
                    corner,
                    region,
                    rows,
                    slices,
                    host.row_pitch,
                    host.slice_pitch,
                    host.host.cast()
                )
            ),
        }
    }
}

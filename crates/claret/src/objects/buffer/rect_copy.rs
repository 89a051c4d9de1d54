//! Copies of a rectangle within device memory.

use std::sync::Arc;

use claret_sys as sys;

use super::rect::Window;
use crate::base::Strided;
use crate::driver::bugs::truncated_sizes::LARGEST_PART;
use crate::driver::bugs::{overlooked_gaps, refused_rectangles};
use crate::objects::transfer::copy_between;
use crate::objects::{Command, NoEvent, cl_enqueue};
use crate::{Element, Error, Extent, Queue, RectLayout, Result, Slice};

impl Queue {
    /// Copies a rectangle of `size` elements from `source` into `target`, without waiting.
    ///
    /// # Errors
    ///
    /// If the rectangle does not fit a layout's pitches or its memory, and as for
    /// [`copy`](Self::copy).
    #[doc(alias = "clEnqueueCopyBufferRect")]
    pub fn copy_rect<T: Element>(
        &self,
        target: &mut Slice<T>,
        target_layout: RectLayout,
        source: &Slice<T>,
        source_layout: RectLayout,
        size: impl Into<Extent>,
    ) -> Result<()> {
        let size = size.into();
        let to = Window::new(target, target_layout, size, "the target")?;
        let from = Window::new(source, source_layout, size, "the source")?;
        self.copy_window::<T>(to, from)
    }

    /// Copies a rectangle of `size` elements from one place in `slice` to another, without waiting.
    ///
    /// ```
    /// use claret::RectLayout;
    ///
    /// let queue = claret::Queue::best()?;
    /// let mut grid = queue.upload(&[1u8, 2, 3, 4, 5, 6])?;
    /// let rows = RectLayout::rows(3);
    /// queue.copy_rect_within(&mut grid, rows.at([2, 0]), rows, [1, 2])?;
    /// assert_eq!(queue.download(&grid)?, [1, 2, 1, 4, 5, 4]);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the two places share an element, and as for [`copy_rect`](Self::copy_rect).
    pub fn copy_rect_within<T: Element>(
        &self,
        slice: &mut Slice<T>,
        target_layout: RectLayout,
        source_layout: RectLayout,
        size: impl Into<Extent>,
    ) -> Result<()> {
        let size = size.into();
        let to = Window::new(slice, target_layout, size, "the target")?;
        let from = Window::new(slice, source_layout, size, "the source")?;
        if let Some(byte) = to.rect.first_shared_byte(&from.rect) {
            let [shared, to, from] = [byte, to.rect.start, from.rect.start]
                .map(|byte| byte / size_of::<T>() - slice.offset());
            return Err(Error::invalid(format!(
                "the rectangles of {size:?} that start at elements {from} and {to} overlap, first at \
                 element {shared}; copy through another buffer"
            )));
        }
        self.copy_window::<T>(to, from)
    }

    /// The windows share no byte.
    fn copy_window<T: Element>(&self, to: Window<'_>, from: Window<'_>) -> Result<()> {
        // Within one buffer, OpenCL takes only equal pitches, and its test for overlap is coarse.
        let pitches = |window: Window<'_>| (window.rect.row_pitch, window.rect.slice_pitch);
        if !Arc::ptr_eq(&to.region.root, &from.region.root) || pitches(to) == pitches(from) {
            match self.copy_directly(to, from) {
                Err(error) if error.has_status(sys::CL_MEM_COPY_OVERLAP) => {}
                copied => return copied,
            }
        }
        let size = Extent::from(to.rect.size);
        let between = self.zeroed::<T>(size.iter().product())?;
        let between = Window::new(&between, RectLayout::PACKED, size, "the copy")?;
        self.copy_directly(between, from)?;
        self.copy_directly(to, between)
    }

    fn copy_directly(&self, to: Window<'_>, from: Window<'_>) -> Result<()> {
        let linear = !to.rect.has_gaps() && !from.rect.has_gaps();
        let has_calls = !linear && to.has_calls(self)? && from.has_calls(self)?;
        let (target, source) = (&*to.region.root, &*from.region.root);
        let mut command = Command::begin(self, &mut [to.used(true), from.used(false)])?;
        if linear {
            let (start, bytes) = (to.rect.start, from.rect.span());
            // SAFETY: both windows are claimed, and apart.
            return unsafe { copy_between(&mut command, target, start, source, bytes) };
        }
        let by_rows = |command: &mut Command<'_>, to: Strided, from: Strided| {
            to.rows().zip(from.rows()).try_for_each(|(to, from)| {
                // SAFETY: as above.
                unsafe { copy_between(command, target, to.start, source, from) }
            })
        };
        if !has_calls {
            return by_rows(&mut command, to.rect, from.rect);
        }
        overlooked_gaps::cut(self.context().handle(), &to.rect, LARGEST_PART)
            .iter()
            .try_for_each(|(origin, size)| {
                let (to, from) = (to.rect.part(origin, size), from.rect.part(origin, size));
                command.moving(to.bytes());
                // SAFETY: the closure passes its argument on, for claimed windows that are apart.
                let copied = unsafe {
                    command.enqueue(NoEvent, "clEnqueueCopyBufferRect", |at| {
                        cl_enqueue!(
                            at,
                            clEnqueueCopyBufferRect(
                                source.raw(),
                                target.raw(),
                                from.origin().as_ptr(),
                                to.origin().as_ptr(),
                                to.region().as_ptr(),
                                from.row_pitch,
                                from.slice_pitch,
                                to.row_pitch,
                                to.slice_pitch
                            )
                        )
                    })
                };
                match copied {
                    Err(error)
                        if error
                            .status()
                            .is_some_and(|it| refused_rectangles::is_refusal(it.0)) =>
                    {
                        by_rows(&mut command, to, from)
                    }
                    copied => copied,
                }
            })
    }
}

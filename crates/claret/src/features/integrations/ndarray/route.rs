//! Moves an array that is not row-major, by the fastest route for its layout and the device.

use std::ops::Range;

use crate::array::reorder::{self, Axes, Axis, Reorder, trusts_kernel};
use crate::base::reserve;
use crate::objects::transfer::{Direction, through_ring};
use crate::{Access, Buffer, Element, Queue, Result, Slice};

/// The most bytes that are packed in ordinary memory at once.
const PIECE: usize = 4 << 20;
/// Up to this many bytes are packed sooner than a kernel starts, or a map is made and ended.
const SMALL: usize = 64 << 10;

/// An array on the host, which is not empty, and the way that it is to move.
pub(super) struct Strided<T> {
    first: *mut T,
    /// Of the copy to row-major order.
    axes: Axes,
    direction: Direction,
}

// SAFETY: threads that share an array each touch their own elements.
unsafe impl<T: Send + Sync> Sync for Strided<T> {}

impl<T: Element> Strided<T> {
    /// # Safety
    ///
    /// These must describe an array that is this value's to read or to write, as `direction` says.
    pub(super) unsafe fn new(
        first: *mut T,
        shape: &[usize],
        strides: &[isize],
        direction: Direction,
    ) -> Self {
        Self {
            first,
            axes: reorder::to_rows(shape, strides),
            direction,
        }
    }

    /// Copies it to `target`. `memory` is the array as it lies, if it has no gaps.
    ///
    /// # Safety
    ///
    /// The direction must be to the device, and `target` a whole buffer of as many elements.
    pub(super) unsafe fn write(
        &self,
        queue: &Queue,
        target: &mut Slice<T>,
        memory: Option<&[T]>,
    ) -> Result<()> {
        // SAFETY: each copy is of the elements that its other side has room for, and writes them all.
        unsafe {
            if is_mapped(queue, target) {
                let (len, mut mapped) = (target.len(), queue.map_overwrite(target)?);
                self.copy_all(queue, mapped.unwritten().as_mut_ptr().cast());
                mapped.assume_written(len);
                return mapped.unmap();
            }
            if let Some(memory) = memory
                && let Some(reorder) = self.reorder(queue, target)?
                && if_room(
                    queue
                        .upload(memory)
                        .and_then(|unordered| reorder.run(target, &unordered)),
                )?
                .is_some()
            {
                return Ok(());
            }
            if let Some(done) = self.through_ring(queue, target) {
                return done;
            }
            let (ranges, mut piece) = self.pieces()?;
            for range in ranges {
                self.copy_range(range.clone(), piece.as_mut_ptr());
                piece.set_len(range.len());
                queue.write(&mut *target.slice_mut(range)?, &piece)?;
            }
            Ok(())
        }
    }

    /// Copies `source` to it. `memory` is the array as it lies, if it has no gaps.
    ///
    /// # Safety
    ///
    /// The direction must be to the host, and `source` a whole buffer of as many elements.
    pub(super) unsafe fn read(
        &self,
        queue: &Queue,
        source: &Slice<T>,
        memory: Option<*mut [T]>,
    ) -> Result<()> {
        // SAFETY: each copy is of the elements that its other side holds, and only reads those.
        unsafe {
            if is_mapped(queue, source) {
                let mapped = queue.map(source)?;
                self.copy_all(queue, mapped.as_ptr().cast_mut());
                return mapped.unmap();
            }
            if let Some(memory) = memory
                && let Some(reorder) = self.reorder(queue, source)?
            {
                let reordered =
                    |mut buffer: Buffer<T>| reorder.run(&mut buffer, source).map(|()| buffer);
                if let Some(reordered) = if_room(queue.zeroed(source.len()).and_then(reordered))? {
                    return queue.read(&reordered, &mut *memory);
                }
            }
            if let Some(done) = self.through_ring(queue, source) {
                return done;
            }
            let (ranges, mut piece) = self.pieces()?;
            for range in ranges {
                piece.resize(range.len(), T::zeroed());
                queue.read(&*source.slice(range.clone())?, &mut piece)?;
                self.copy_range(range, piece.as_mut_ptr());
            }
            Ok(())
        }
    }

    /// The kernel's copy to or from `slice`, for an array without gaps, if that is allowed and is
    /// faster than packing.
    fn reorder<'q>(&self, queue: &'q Queue, slice: &Slice<T>) -> Result<Option<Reorder<'q>>> {
        let root = &slice.region().root;
        // It is a transfer to the caller, whatever the route.
        root.allowed.check_host(self.direction)?;
        let access = match self.direction {
            Direction::ToDevice => Access::Write,
            Direction::ToHost => Access::Read,
        };
        let is_faster = slice.len() * size_of::<T>() > SMALL && !queue.device().is_cpu();
        let is_allowed = root.allowed.check_kernel(access).is_ok();
        match is_faster
            && is_allowed
            && if_room(trusts_kernel(queue, size_of::<T>()))? == Some(true)
        {
            true => Reorder::new(queue, &self.directed(self.axes.clone()), size_of::<T>()),
            false => Ok(None),
        }
    }

    /// # Safety
    ///
    /// `slice` must have as many elements, and be the caller's to use in this direction.
    unsafe fn through_ring(&self, queue: &Queue, slice: &Slice<T>) -> Option<Result<()>> {
        // SAFETY: the ring gives each range once, with a chunk that holds it.
        unsafe {
            let copy = |range, chunk: *mut u8| self.copy_range(range, chunk.cast());
            through_ring(queue, slice, self.direction, &copy)
        }
    }

    /// Consecutive ranges of the elements, and room for any of them.
    fn pieces(&self) -> Result<(impl Iterator<Item = Range<usize>> + use<T>, Vec<T>)> {
        let (len, most) = (reorder::volume(&self.axes), (PIECE / size_of::<T>()).max(1));
        Ok((
            crate::objects::transfer::parts(0..len, most),
            reserve(len.min(most))?,
        ))
    }

    /// # Safety
    ///
    /// `rows` must hold all of the elements.
    unsafe fn copy_all(&self, queue: &Queue, rows: *mut T) {
        let threads = reorder::host_threads(queue);
        // SAFETY: passed on from the caller.
        unsafe { self.copy_box(0, self.axes.clone(), rows, threads) }
    }

    /// # Safety
    ///
    /// `rows` must hold this range of row-major order, which no other thread is copying.
    unsafe fn copy_range(&self, range: Range<usize>, mut rows: *mut T) {
        reorder::each_box(&self.axes, 0, range, &mut |offset, axes| {
            let len = reorder::volume(&axes);
            // SAFETY: the boxes make up the range, in order.
            unsafe {
                self.copy_box(offset, axes, rows, 1);
                rows = rows.add(len);
            }
        });
    }

    /// # Safety
    ///
    /// `rows`, which need not be aligned, must hold the array's box at `offset`.
    unsafe fn copy_box(&self, offset: isize, axes: Axes, rows: *mut T, threads: usize) {
        let (to, from) = match (self.direction, self.first.wrapping_offset(offset)) {
            (Direction::ToDevice, array) => (rows, array),
            (Direction::ToHost, array) => (array, rows),
        };
        // SAFETY: the caller vouches for `rows`, and `new` for the array.
        unsafe { reorder::copy_on_host(to, from, self.directed(axes), threads) }
    }

    fn directed(&self, axes: Axes) -> Axes {
        match self.direction {
            Direction::ToDevice => axes,
            Direction::ToHost => axes.into_iter().map(Axis::swapped).collect(),
        }
    }
}

/// Whether the host copies straight to or from the buffer's memory, in one pass as for a slice.
fn is_mapped<T: Element>(queue: &Queue, slice: &Slice<T>) -> bool {
    slice.len() * size_of::<T>() > SMALL && reorder::can_map(queue, slice)
}

/// Nothing if the device has no room for a second copy, which packing on the host does without.
fn if_room<T>(copy: Result<T>) -> Result<Option<T>> {
    match copy {
        Err(error) if error.may_be_out_of_memory() => Ok(None),
        other => other.map(Some),
    }
}

//! A slice on the host that has been cut among the items or groups of a grid.

use std::marker::PhantomData;

use crate::launch::Cut;
use crate::shared::Layout;
use crate::{Item, Part, Shared};

/// Each method is `unsafe`, and asks that the grid has checked the cut, that the item is of that
/// grid, and that no item gets its part twice. Only an output's parts may be written.
pub struct Parts<'a, T> {
    first: *mut T,
    len: usize,
    cut: Cut,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: threads get different parts of it, or only read.
unsafe impl<T: Send + Sync> Sync for Parts<'_, T> {}

#[allow(clippy::missing_safety_doc, clippy::mut_from_ref)]
impl<'a, T> Parts<'a, T> {
    pub fn source(slice: &'a [T], cut: Cut) -> Self {
        Self {
            first: slice.as_ptr().cast_mut(),
            len: slice.len(),
            cut,
            borrow: PhantomData,
        }
    }

    pub fn output(slice: &'a mut [T], cut: Cut) -> Self {
        Self {
            first: slice.as_mut_ptr(),
            len: slice.len(),
            cut,
            borrow: PhantomData,
        }
    }

    pub unsafe fn element(&self, at: Item) -> &T {
        // SAFETY: there is an element for each item.
        unsafe { &*self.first.add(at.id()) }
    }

    pub unsafe fn element_mut(&self, at: Item) -> &mut T {
        // SAFETY: there is an element for each item, which is its alone.
        unsafe { &mut *self.first.add(at.id()) }
    }

    pub unsafe fn chunk(&self, at: Item) -> &[T] {
        let len = self.cut.size();
        // SAFETY: there is a whole chunk for each item.
        unsafe { std::slice::from_raw_parts(self.first.add(at.id() * len), len) }
    }

    pub unsafe fn chunk_mut(&self, at: Item) -> &mut [T] {
        let len = self.cut.size();
        // SAFETY: there is a whole chunk for each item, which is its alone.
        unsafe { std::slice::from_raw_parts_mut(self.first.add(at.id() * len), len) }
    }

    /// This and the next also ask that `check_offsets` has passed the offsets.
    pub unsafe fn segment(&self, offsets: &[u32], at: Item) -> &[T] {
        let [start, end] = [0, 1].map(|next| offsets[at.id() + next] as usize);
        // SAFETY: the segment is within the slice.
        unsafe { std::slice::from_raw_parts(self.first.add(start), end - start) }
    }

    pub unsafe fn segment_mut(&self, offsets: &[u32], at: Item) -> &mut [T] {
        let [start, end] = [0, 1].map(|next| offsets[at.id() + next] as usize);
        // SAFETY: the segment is within the slice, and no other meets it.
        unsafe { std::slice::from_raw_parts_mut(self.first.add(start), end - start) }
    }

    pub unsafe fn planes(&self, at: Item) -> Part<'_, T> {
        let count = self.cut.size();
        // SAFETY: items differ in their position within a plane.
        unsafe {
            Part::strided(
                Layout::whole(self.first, self.len),
                at.id(),
                (count, self.len / count),
            )
        }
    }

    pub unsafe fn shared(&self, at: Item) -> Shared<'_, T> {
        let (rows, columns) = self.cut.tile();
        let (width, [left, top, matrix]) = match self.cut {
            Cut::Tiles { width, .. } => (width, [at.x() * columns, at.y() * rows, at.z()]),
            _ => (self.len, [at.id() * columns, 0, 0]),
        };
        let height = self.cut.height().unwrap_or(self.len / width);
        let layout = Layout {
            first: self
                .first
                .wrapping_add((matrix * height + top) * width + left),
            size: [rows, columns],
            clipped: [rows.min(height - top), columns.min(width - left)],
            pitch: width,
        };
        // SAFETY: the tile is clipped to the slice, and no two groups' tiles meet.
        unsafe { Shared::borrowed(layout) }
    }
}

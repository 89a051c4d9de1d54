//! The guards of a buffer's maps.

use std::fmt;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use crate::objects::memory::Mapping;
use crate::{Element, Error, ErrorKind, Result};

/// A finished map, seen as aligned elements.
pub(super) struct View<'a, T> {
    mapping: Mapping<'a>,
    elements: NonNull<[T]>,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: it stands for a borrowed slice, and a map belongs to no thread.
unsafe impl<T: Send + Sync> Send for View<'_, T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Send + Sync> Sync for View<'_, T> {}

impl<'a, T: Element> View<'a, T> {
    pub(super) fn new(mapping: Mapping<'a>) -> Result<Self> {
        let start = NonNull::new(mapping.pointer().cast::<T>()).unwrap_or(NonNull::dangling());
        if !start.is_aligned() {
            let (name, alignment) = (std::any::type_name::<T>(), align_of::<T>());
            let message = format!(
                "the memory was mapped at {start:p}, but {name} is aligned to {alignment} bytes"
            );
            return Err(Error::unsupported(message));
        }
        Ok(Self {
            elements: NonNull::slice_from_raw_parts(start, mapping.size() / size_of::<T>()),
            mapping,
            borrow: PhantomData,
        })
    }
}

/// A range of a buffer that the host reads, from [`Queue::map`](crate::Queue::map). It derefs to a
/// slice.
///
/// Dropping it unmaps without blocking. If it is forgotten, the buffer can never be written again.
pub struct Mapped<'a, T>(pub(super) View<'a, T>);

/// A range of a buffer that the host reads and writes, from
/// [`Queue::map_mut`](crate::Queue::map_mut). It derefs to a slice.
///
/// Dropping it unmaps without blocking. If it is forgotten, the buffer can never be used again.
pub struct MappedMut<'a, T>(pub(super) View<'a, T>);

/// A range of a buffer that the host writes from its start, from
/// [`Queue::map_overwrite`](crate::Queue::map_overwrite).
///
/// It derefs to the elements written so far. Dropping it zeroes the rest, and unmaps without
/// blocking. If it is forgotten, the buffer can never be used again.
pub struct MappedWriter<'a, T: Element> {
    view: View<'a, T>,
    written: usize,
}

impl<T> Mapped<'_, T> {
    /// Like dropping the guard, but reports a failure.
    ///
    /// # Errors
    ///
    /// If the driver refuses. The buffer then stays locked.
    #[doc(alias = "clEnqueueUnmapMemObject", alias = "clEnqueueSVMUnmap")]
    pub fn unmap(mut self) -> Result<()> {
        self.0.mapping.end()
    }
}

impl<T> MappedMut<'_, T> {
    /// Like dropping the guard, but reports a failure.
    ///
    /// # Errors
    ///
    /// If the driver refuses. The buffer then stays locked.
    pub fn unmap(mut self) -> Result<()> {
        self.0.mapping.end()
    }
}

impl<'a, T: Element> MappedWriter<'a, T> {
    pub(super) fn new(view: View<'a, T>) -> Self {
        Self { view, written: 0 }
    }

    /// Writes `data` after what has been written.
    ///
    /// # Errors
    ///
    /// [`OutOfBounds`](ErrorKind::OutOfBounds) if it does not fit. Nothing is written then.
    pub fn write(&mut self, data: &[T]) -> Result<()> {
        let (rest, len) = (self.unwritten(), data.len());
        if len > rest.len() {
            let message = format!(
                "cannot write {len} elements into a map with room for {} more",
                rest.len()
            );
            return Err(Error::new(ErrorKind::OutOfBounds, message));
        }
        // SAFETY: there is room, and `data` cannot borrow from the unwritten part.
        unsafe {
            rest.as_mut_ptr()
                .cast::<T>()
                .copy_from_nonoverlapping(data.as_ptr(), len)
        };
        self.written += len;
        Ok(())
    }

    /// Writes `items` until they end or the map is full, and gives how many it took.
    pub fn write_iter(&mut self, items: impl IntoIterator<Item = T>) -> usize {
        let mut count = 0;
        for (place, item) in self.unwritten().iter_mut().zip(items) {
            place.write(item);
            count += 1;
        }
        self.written += count;
        count
    }

    /// The elements that have yet to be written.
    pub fn unwritten(&mut self) -> &mut [MaybeUninit<T>] {
        let (start, len) = (
            self.view.elements.cast::<MaybeUninit<T>>(),
            self.view.elements.len(),
        );
        // SAFETY: these elements are mapped, and this guard's alone.
        unsafe {
            std::slice::from_raw_parts_mut(start.as_ptr().add(self.written), len - self.written)
        }
    }

    /// Counts the first `len` elements of [`unwritten`](Self::unwritten) as written.
    ///
    /// # Safety
    ///
    /// There must be that many, and each must have been written.
    pub unsafe fn assume_written(&mut self, len: usize) {
        self.written += len;
    }

    /// Like dropping the guard, but reports a failure.
    ///
    /// # Errors
    ///
    /// If the driver refuses. The buffer then stays locked.
    pub fn unmap(mut self) -> Result<()> {
        self.zero_the_rest();
        self.view.mapping.end()
    }

    fn zero_the_rest(&mut self) {
        self.unwritten().fill(MaybeUninit::zeroed());
        self.written = self.view.elements.len();
        self.view.mapping.note_written();
    }
}

impl<T: Element> Drop for MappedWriter<'_, T> {
    fn drop(&mut self) {
        self.zero_the_rest();
    }
}

impl<T> Deref for Mapped<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the elements are mapped and initialised, and nothing can write them meanwhile.
        unsafe { self.0.elements.as_ref() }
    }
}

impl<T> Deref for MappedMut<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the elements are mapped and initialised, and this guard's alone.
        unsafe { self.0.elements.as_ref() }
    }
}

impl<T> DerefMut for MappedMut<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`.
        unsafe { self.0.elements.as_mut() }
    }
}

impl<T: Element> Deref for MappedWriter<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: these elements are mapped and have been written, and are this guard's alone.
        unsafe { std::slice::from_raw_parts(self.view.elements.as_ptr().cast(), self.written) }
    }
}

impl<T: Element> DerefMut for MappedWriter<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.view.elements.as_ptr().cast(), self.written) }
    }
}

macro_rules! debug_as_slice {
    ($($guard:ident),*) => {$(
        impl<T: Element + fmt::Debug> fmt::Debug for $guard<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                (**self).fmt(f)
            }
        }
    )*};
}
debug_as_slice!(Mapped, MappedMut, MappedWriter);

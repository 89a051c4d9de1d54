//! Host memory that a buffer can use in place.

use std::alloc::{self, Layout};
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use crate::base::size_of_element;
use crate::{Element, Error, ErrorKind, Result};

/// Integrated GPUs share whole pages, and kernels assume more alignment than a `Vec` has.
const PAGE_SIZE: usize = 4096;

/// Host memory in whole pages, for [`BufferBuilder::backed_by`](crate::BufferBuilder::backed_by).
///
/// It derefs to an ordinary slice.
pub struct PageAligned<T> {
    elements: NonNull<[T]>,
    layout: Layout,
}

// SAFETY: it owns its elements as a `Vec` does.
unsafe impl<T: Send> Send for PageAligned<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for PageAligned<T> {}

impl<T: Element> PageAligned<T> {
    /// Makes `len` zeros.
    ///
    /// # Errors
    ///
    /// [`OutOfMemory`](ErrorKind::OutOfMemory) if the host cannot hold them.
    pub fn zeroed(len: usize) -> Result<Self> {
        let allocate = || {
            let size = len.checked_mul(size_of_element::<T>())?.max(1);
            let layout = Layout::from_size_align(size, PAGE_SIZE.max(align_of::<T>()))
                .ok()?
                .pad_to_align();
            // SAFETY: the layout is not empty.
            let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
            Some(Self {
                elements: NonNull::slice_from_raw_parts(start.cast(), len),
                layout,
            })
        };
        allocate().ok_or_else(|| {
            let name = std::any::type_name::<T>();
            Error::new(
                ErrorKind::OutOfMemory,
                format!("the host cannot hold {len} elements of {name}"),
            )
        })
    }

    pub(super) fn start(&self) -> *mut T {
        self.elements.as_ptr().cast()
    }
}

impl<T> Deref for PageAligned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: we own these elements, and zero is a value of each.
        unsafe { self.elements.as_ref() }
    }
}

impl<T> DerefMut for PageAligned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`.
        unsafe { self.elements.as_mut() }
    }
}

impl<T> Drop for PageAligned<T> {
    fn drop(&mut self) {
        // SAFETY: `zeroed` allocated this with this layout.
        unsafe { alloc::dealloc(self.elements.as_ptr().cast(), self.layout) };
    }
}

impl<T> fmt::Debug for PageAligned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "PageAligned<{}>(len {})",
            std::any::type_name::<T>(),
            self.elements.len()
        )
    }
}

//! Another crate's type as an element.

use std::fmt;
use std::mem::{ManuallyDrop, MaybeUninit};

use crate::{CType, Element};

/// The bytes of a `Copy` type that cannot implement [`Element`] because another crate owns it.
///
/// It has the layout of `T`, so slices convert without a copy. A kernel's declaration names the C
/// type, as in `points: &[Foreign<Point>] as "global const point*"`, and the sizes are compared.
///
/// ```
/// use claret::Foreign;
/// use std::num::Wrapping;
///
/// let queue = claret::Queue::best()?;
/// let counts = [Wrapping(1u32), Wrapping(2)];
/// // SAFETY: `Wrapping<u32>` has no padding.
/// let buffer = queue.upload(unsafe { Foreign::from_slice(&counts) })?;
/// // SAFETY: any four bytes are a `Wrapping<u32>`.
/// let back = unsafe { Foreign::into_vec(queue.download(&buffer)?) };
/// assert_eq!(back, counts);
/// # Ok::<(), claret::Error>(())
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Foreign<T: Copy>(Bytes<T>);

/// Safe code can download a `Foreign` of a `T` that has padding, and read its bytes. A bare
/// `MaybeUninit` is moved field by field, which loses those. A C union is moved whole.
#[derive(Clone, Copy)]
#[repr(C)]
union Bytes<T: Copy> {
    value: MaybeUninit<T>,
}

// SAFETY: `MaybeUninit` allows any bytes.
unsafe impl<T: Copy> bytemuck::Zeroable for Foreign<T> {}

// SAFETY: `MaybeUninit` allows any bytes, and each way to make one from a `T` is `unsafe` and
// demands that all of its bytes are initialised.
unsafe impl<T: Copy + 'static> bytemuck::Pod for Foreign<T> {}

// SAFETY: the C type is as many bytes, equally aligned, and the assertion refuses an empty one.
unsafe impl<T: Copy + Send + Sync + 'static> Element for Foreign<T> {
    const TYPE: CType = {
        assert!(size_of::<T>() > 0, "an element cannot be zero-sized");
        CType::Opaque {
            size: size_of::<T>(),
            align: align_of::<T>(),
        }
    };
}

impl<T: Copy> Foreign<T> {
    /// Wraps a value.
    ///
    /// # Safety
    ///
    /// Every byte of it must be initialised, so `T` has no padding.
    pub const unsafe fn new(value: T) -> Self {
        Self(Bytes {
            value: MaybeUninit::new(value),
        })
    }

    /// Unwraps a value.
    ///
    /// # Safety
    ///
    /// The bytes must be a valid `T`. They may be zeros, or whatever a kernel wrote.
    pub const unsafe fn get(self) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.0.value.assume_init() }
    }

    /// Views values as elements, to upload or write them.
    ///
    /// # Safety
    ///
    /// As for [`new`](Self::new).
    pub const unsafe fn from_slice(values: &[T]) -> &[Self] {
        // SAFETY: the layouts are the same, and the caller rules out padding.
        unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), values.len()) }
    }

    /// Views values as elements, to read into them.
    ///
    /// # Safety
    ///
    /// As for [`new`](Self::new), and whatever is written through the view must be a valid `T`.
    pub const unsafe fn from_mut_slice(values: &mut [T]) -> &mut [Self] {
        // SAFETY: the layouts are the same, and the caller vouches for the bytes both ways.
        unsafe { std::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), values.len()) }
    }

    /// Views elements, such as those of a map, as values.
    ///
    /// # Safety
    ///
    /// As for [`get`](Self::get).
    pub const unsafe fn as_slice(elements: &[Self]) -> &[T] {
        // SAFETY: the layouts are the same, and the caller vouches for the bytes.
        unsafe { std::slice::from_raw_parts(elements.as_ptr().cast(), elements.len()) }
    }

    /// Turns downloaded elements into values, in place.
    ///
    /// # Safety
    ///
    /// As for [`get`](Self::get).
    pub unsafe fn into_vec(elements: Vec<Self>) -> Vec<T> {
        let mut elements = ManuallyDrop::new(elements);
        let (len, capacity) = (elements.len(), elements.capacity());
        // SAFETY: the allocation has the same layout either way, and the caller vouches for the bytes.
        unsafe { Vec::from_raw_parts(elements.as_mut_ptr().cast(), len, capacity) }
    }
}

impl<T: Copy + 'static> fmt::Debug for Foreign<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Foreign")
            .field(&bytemuck::bytes_of(self))
            .finish()
    }
}

//! Another crate's type as an element.

use std::fmt;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, transmute_copy};

use bytemuck::Pod;

use crate::{CType, Element};

/// A `Copy` type that cannot implement [`Element`] because another crate owns it.
///
/// It is kept as `Bits`, a plain type of the same size and alignment, which is `T` itself if that
/// is [`Pod`]. Slices convert without a copy. A kernel's declaration names the C type, as in
/// `points: &[Foreign<Point, [f32; 2]>] as "global const point*"`, and the sizes are compared.
///
/// ```
/// use claret::Foreign;
/// use std::net::Ipv4Addr;
///
/// let queue = claret::Queue::best()?;
/// let hosts = [Ipv4Addr::LOCALHOST, Ipv4Addr::BROADCAST];
/// // SAFETY: an address has no padding.
/// let buffer = queue.upload(unsafe { Foreign::<_, [u8; 4]>::from_slice(&hosts) })?;
/// // SAFETY: these are the bytes of addresses.
/// let back = unsafe { Foreign::into_vec(queue.download(&buffer)?) };
/// assert_eq!(back, hosts);
/// # Ok::<(), claret::Error>(())
/// ```
///
/// A conversion does not compile if the size or the alignment differs:
///
/// ```compile_fail,E0080
/// unsafe { claret::Foreign::<_, [u8; 4]>::new(1u32) };
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Foreign<T, Bits = T>(Bits, PhantomData<T>);

// SAFETY: it is a `Bits` and nothing else.
unsafe impl<T: Copy, Bits: Pod> bytemuck::Zeroable for Foreign<T, Bits> {}

// SAFETY: as for `Zeroable`.
unsafe impl<T: Copy + 'static, Bits: Pod> Pod for Foreign<T, Bits> {}

// SAFETY: the C type is as many bytes, equally aligned, and the assertion refuses an empty one.
unsafe impl<T: Copy + Send + Sync + 'static, Bits: Pod + Send + Sync> Element for Foreign<T, Bits> {
    const TYPE: CType = {
        assert!(size_of::<Bits>() > 0, "an element cannot be zero-sized");
        CType::Opaque {
            size: size_of::<Bits>(),
            align: align_of::<Bits>(),
        }
    };
}

impl<T: Copy, Bits: Pod> Foreign<T, Bits> {
    const SAME_LAYOUT: () = assert!(
        size_of::<T>() == size_of::<Bits>() && align_of::<T>() == align_of::<Bits>(),
        "the two types of a Foreign must have the same size and alignment"
    );

    /// Wraps a value.
    ///
    /// # Safety
    ///
    /// Every byte of it must be initialised, so `T` has no padding.
    pub const unsafe fn new(value: T) -> Self {
        let () = Self::SAME_LAYOUT;
        // SAFETY: the sizes are the same, and the caller rules out padding.
        unsafe { transmute_copy(&value) }
    }

    /// Unwraps a value.
    ///
    /// # Safety
    ///
    /// The bytes must be a valid `T`. They may be zeros, or whatever a kernel wrote.
    pub const unsafe fn get(self) -> T {
        let () = Self::SAME_LAYOUT;
        // SAFETY: the sizes are the same, and the caller vouches for the bytes.
        unsafe { transmute_copy(&self) }
    }

    /// Views values as elements, to upload or write them.
    ///
    /// # Safety
    ///
    /// As for [`new`](Self::new).
    pub const unsafe fn from_slice(values: &[T]) -> &[Self] {
        let () = Self::SAME_LAYOUT;
        // SAFETY: the layouts are the same, and the caller rules out padding.
        unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), values.len()) }
    }

    /// Views values as elements, to read into them.
    ///
    /// # Safety
    ///
    /// As for [`new`](Self::new), and whatever is written through the view must be a valid `T`.
    pub const unsafe fn from_mut_slice(values: &mut [T]) -> &mut [Self] {
        let () = Self::SAME_LAYOUT;
        // SAFETY: the layouts are the same, and the caller vouches for the bytes both ways.
        unsafe { std::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), values.len()) }
    }

    /// Views elements, such as those of a map, as values.
    ///
    /// # Safety
    ///
    /// As for [`get`](Self::get).
    pub const unsafe fn as_slice(elements: &[Self]) -> &[T] {
        let () = Self::SAME_LAYOUT;
        // SAFETY: the layouts are the same, and the caller vouches for the bytes.
        unsafe { std::slice::from_raw_parts(elements.as_ptr().cast(), elements.len()) }
    }

    /// Turns downloaded elements into values, in place.
    ///
    /// # Safety
    ///
    /// As for [`get`](Self::get).
    pub unsafe fn into_vec(elements: Vec<Self>) -> Vec<T> {
        let () = Self::SAME_LAYOUT;
        let mut elements = ManuallyDrop::new(elements);
        let (len, capacity) = (elements.len(), elements.capacity());
        // SAFETY: the allocation has the same layout either way, and the caller vouches for the bytes.
        unsafe { Vec::from_raw_parts(elements.as_mut_ptr().cast(), len, capacity) }
    }
}

impl<T, Bits: Pod> fmt::Debug for Foreign<T, Bits> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Foreign")
            .field(&bytemuck::bytes_of(&self.0))
            .finish()
    }
}

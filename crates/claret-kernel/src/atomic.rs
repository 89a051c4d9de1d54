//! Memory that any item may change. Each method takes the [`Item`], so a group's own code, which
//! has none, cannot make its items disagree.

use std::cell::UnsafeCell;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use claret::{Buffer, Element, Error, ErrorKind, Queue, Result, Slice};

use crate::{Data, Item};

/// A number that items change indivisibly. It orders no other memory.
///
/// A kernel takes `&[Atomic<T>]` where its caller passes `&mut` of a buffer of `T`. Each method
/// returns the earlier value.
#[repr(transparent)]
#[derive(Debug)]
pub struct Atomic<T>(UnsafeCell<T>);

// SAFETY: every access is atomic.
unsafe impl<T: AtomicValue> Sync for Atomic<T> {}

/// `u32`, `i32` and `f32`, and with `cl_khr_int64_base_atomics` also `u64`, `i64` and `f64`.
pub trait AtomicValue: sealed::Operations + Data + Element {}

mod sealed {
    pub trait Operations: Copy {
        /// # Safety
        ///
        /// `place` must be valid, and every other access to it atomic.
        unsafe fn update(place: *mut Self, change: impl Fn(Self) -> Self) -> Self;
        fn plus(self, other: Self) -> Self;
        fn minus(self, other: Self) -> Self;
        fn lesser(self, other: Self) -> Self;
        fn greater(self, other: Self) -> Self;
    }
}

macro_rules! values {
    ($($ty:ident $Cell:ident $plus:path, $minus:path;)*) => {$(
        impl AtomicValue for $ty {}

        impl sealed::Operations for $ty {
            unsafe fn update(place: *mut Self, change: impl Fn(Self) -> Self) -> Self {
                use claret::bytemuck::cast;
                assert!(place.cast::<$Cell>().is_aligned(), "a 64-bit atomic must be aligned to 8 bytes");
                // SAFETY: it is aligned, and the caller vouches for the rest.
                let cell = unsafe { $Cell::from_ptr(place.cast()) };
                let mut old = cell.load(Relaxed);
                while let Err(found) = cell.compare_exchange_weak(old, cast(change(cast(old))), Relaxed, Relaxed) {
                    old = found;
                }
                cast(old)
            }

            fn plus(self, other: Self) -> Self {
                $plus(self, other)
            }

            fn minus(self, other: Self) -> Self {
                $minus(self, other)
            }

            fn lesser(self, other: Self) -> Self {
                self.min(other)
            }

            fn greater(self, other: Self) -> Self {
                self.max(other)
            }
        }
    )*};
}

values! {
    u32 AtomicU32 u32::wrapping_add, u32::wrapping_sub;
    i32 AtomicU32 i32::wrapping_add, i32::wrapping_sub;
    f32 AtomicU32 std::ops::Add::add, std::ops::Sub::sub;
    u64 AtomicU64 u64::wrapping_add, u64::wrapping_sub;
    i64 AtomicU64 i64::wrapping_add, i64::wrapping_sub;
    f64 AtomicU64 std::ops::Add::add, std::ops::Sub::sub;
}

macro_rules! changes {
    ($($(#[$doc:meta])* $name:ident $($Bound:path)?: $change:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self, _: Item, value: T) -> T $(where T: $Bound)? {
            let change: fn(T, T) -> T = $change;
            self.update(|old| change(old, value))
        }
    )*};
}

impl<T: AtomicValue> Atomic<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    fn update(&self, change: impl Fn(T) -> T) -> T {
        // SAFETY: the cell is valid, and is reached only here.
        unsafe { T::update(self.0.get(), change) }
    }

    changes! {
        /// Adds. Integers wrap, and a sum of floats depends on the order of the items.
        fetch_add: T::plus;
        /// Subtracts.
        fetch_sub: T::minus;
        /// Keeps the lesser.
        fetch_min: T::lesser;
        /// Keeps the greater.
        fetch_max: T::greater;
        /// Clears the bits that `value` lacks.
        fetch_and std::ops::BitAnd<Output = T>: |old, value| old & value;
        /// Sets the bits of `value`.
        fetch_or std::ops::BitOr<Output = T>: |old, value| old | value;
        /// Flips the bits of `value`.
        fetch_xor std::ops::BitXor<Output = T>: |old, value| old ^ value;
        /// Stores `value`.
        swap: |_, value| value;
    }

    /// Changes nothing.
    pub fn load(&self, _: Item) -> T {
        self.update(|old| old)
    }

    /// Stores `new` if it has the bits of `current`.
    pub fn compare_exchange(&self, _: Item, current: T, new: T) -> T {
        use claret::bytemuck::bytes_of;
        self.update(|old| {
            if bytes_of(&old) == bytes_of(&current) {
                new
            } else {
                old
            }
        })
    }
}

/// An element that any item may write, on its author's promise that no two do so at once.
///
/// A kernel takes `&[Unguarded<T>]` where its caller passes `&mut` of a buffer of `T`.
#[repr(transparent)]
#[derive(Debug)]
pub struct Unguarded<T>(UnsafeCell<T>);

// SAFETY: its methods ask their callers to rule out races.
unsafe impl<T: Data> Sync for Unguarded<T> {}

impl<T: Data> Unguarded<T> {
    /// Its value.
    ///
    /// # Safety
    ///
    /// No other item may write it in this launch, unless in another phase of the same group.
    pub unsafe fn get(&self, _: Item) -> T {
        // SAFETY: passed on from the caller.
        unsafe { *self.0.get() }
    }

    /// Stores `value`.
    ///
    /// # Safety
    ///
    /// No other item may use it in this launch, unless in another phase of the same group.
    pub unsafe fn set(&self, _: Item, value: T) {
        // SAFETY: passed on from the caller.
        unsafe { *self.0.get() = value }
    }
}

/// A list that items add to, in no particular order.
///
/// A kernel takes `&Append<T>` where its caller passes `&mut` of a [`List`]. On the host that is a
/// `Vec`, which is filled up to its capacity.
#[derive(Debug)]
pub struct Append<'a, T>(Mutex<&'a mut Vec<T>>);

impl<T> Append<'_, T> {
    /// Adds `value`, and panics if there is no room.
    pub fn push(&self, item: Item, value: T) {
        assert!(self.try_push(item, value), "a list is full");
    }

    /// Adds `value` if there is room, and says whether there was.
    pub fn try_push(&self, _: Item, value: T) -> bool {
        let mut list = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        (list.len() < list.capacity())
            .then(|| list.push(value))
            .is_some()
    }
}

/// Device memory that kernels [append](Append) to.
#[derive(Debug)]
pub struct List<T: Element> {
    room: Buffer<T>,
    count: Buffer<u32>,
}

impl<T: Element> List<T> {
    /// An empty list with room for `capacity` elements.
    ///
    /// # Errors
    ///
    /// If that is more than 2^31, or cannot be allocated.
    pub fn new(queue: &Queue, capacity: usize) -> Result<Self> {
        if capacity > 1 << 31 {
            return Err(Error::new(
                ErrorKind::InvalidInput,
                format!("a list has room for at most 2^31 elements, not {capacity}"),
            ));
        }
        Ok(Self {
            room: queue.zeroed(capacity)?,
            count: queue.zeroed(1)?,
        })
    }

    /// All of its room, whose first [`count`](Self::count) elements are in use.
    pub fn room(&self) -> &Slice<T> {
        &self.room
    }

    /// One number, which is its length. Another kernel can read it with no wait.
    pub fn count(&self) -> &Slice<u32> {
        &self.count
    }

    /// Empties it, and zeroes its room, which also ends any poisoning.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    pub fn clear(&mut self, queue: &Queue) -> Result<()> {
        queue.fill(&mut self.room, T::zeroed())?;
        queue.fill(&mut self.count, 0)
    }

    /// Waits, and gives its elements.
    ///
    /// # Errors
    ///
    /// If a kernel that appended to it failed.
    pub fn download(&self, queue: &Queue) -> Result<Vec<T>> {
        let len = queue.download(&self.count)?[0] as usize;
        queue.download(&self.room.slice(..len)?)
    }
}

pub fn atomic<T: AtomicValue>(slice: &mut [T]) -> &[Atomic<T>] {
    // SAFETY: `Atomic` is transparent, and the slice is borrowed mutably.
    unsafe { &*(std::ptr::from_mut(slice) as *const [Atomic<T>]) }
}

pub fn unguarded<T: Data>(slice: &mut [T]) -> &[Unguarded<T>] {
    // SAFETY: `Unguarded` is transparent, and the slice is borrowed mutably.
    unsafe { &*(std::ptr::from_mut(slice) as *const [Unguarded<T>]) }
}

pub fn append<T>(list: &mut Vec<T>) -> Append<'_, T> {
    Append(Mutex::new(list))
}

//! OpenCL's vector types, with the size and alignment that they have on the device.
//!
//! ```
//! use claret::vector::{Float3, Float4};
//!
//! let mut position = Float3::new(1.0, 2.0, 3.0);
//! position += Float3::splat(1.0) * 0.5;
//! assert_eq!((position.x, position[2]), (1.5, 3.5));
//! assert_eq!(<[f32; 3]>::from(position), [1.5, 2.5, 3.5]);
//! assert_eq!(size_of::<Float3>(), size_of::<Float4>());
//! ```

use std::hash::{Hash, Hasher};
use std::slice::SliceIndex;
use std::{array, fmt, mem, ops};

use bytemuck::{Pod, Zeroable};

use crate::{CType, Element};

/// `N` lanes of `T`, where `N` is 2, 3, 4, 8 or 16. [`Float4`] and its like are names for it.
///
/// A vector is aligned to its size, and one of three lanes takes the room of four. The lanes of the
/// short ones are also the fields `x`, `y`, `z` and `w`. Arithmetic works lane by lane, with another
/// vector or a scalar.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Vector<T: Lanes<N>, const N: usize> {
    align: [T::Align; 0],
    storage: T::Storage,
}

/// A scalar of which OpenCL has a vector of `N` lanes.
///
/// # Safety
///
/// `Storage` must be an array of `N` of the scalar, or 4 if `N` is 3, and `Align` must be aligned
/// to the size of that.
pub unsafe trait Lanes<const N: usize>: Element {
    #[doc(hidden)]
    type Storage: Pod + Send + Sync;
    #[doc(hidden)]
    type Align: Copy + Send + Sync + 'static;
}

// SAFETY: it holds only scalars.
unsafe impl<T: Lanes<N>, const N: usize> Zeroable for Vector<T, N> {}

// SAFETY: it holds only scalars, and they fill it because their size is its alignment.
unsafe impl<T: Lanes<N>, const N: usize> Pod for Vector<T, N> {}

// SAFETY: `Lanes` gives it the size and alignment that OpenCL C specifies.
unsafe impl<T: Lanes<N>, const N: usize> Element for Vector<T, N> {
    const TYPE: CType = CType::Vector(&T::TYPE, N);
}

impl<T: Lanes<N>, const N: usize> Vector<T, N> {
    /// Makes a vector of these lanes.
    pub const fn from_array(lanes: [T; N]) -> Self {
        // SAFETY: it is `Zeroable`.
        let mut vector: Self = unsafe { mem::zeroed() };
        *vector.as_mut_array() = lanes;
        vector
    }

    /// Makes a vector with `value` in every lane.
    pub const fn splat(value: T) -> Self {
        Self::from_array([value; N])
    }

    /// The lanes.
    pub const fn to_array(self) -> [T; N] {
        *self.as_array()
    }

    /// Borrows the lanes.
    pub const fn as_array(&self) -> &[T; N] {
        // SAFETY: `Lanes` promises that the storage starts with `N` scalars.
        unsafe { &*(&raw const self.storage).cast() }
    }

    /// Borrows the lanes to change them.
    pub const fn as_mut_array(&mut self) -> &mut [T; N] {
        // SAFETY: `Lanes` promises that the storage starts with `N` scalars.
        unsafe { &mut *(&raw mut self.storage).cast() }
    }

    /// Applies `function` to each lane.
    pub fn map<U: Lanes<N>>(self, function: impl FnMut(T) -> U) -> Vector<U, N> {
        Vector::from_array(self.to_array().map(function))
    }
}

impl<T: Lanes<N>, const N: usize> From<[T; N]> for Vector<T, N> {
    fn from(lanes: [T; N]) -> Self {
        Self::from_array(lanes)
    }
}

impl<T: Lanes<N>, const N: usize> From<Vector<T, N>> for [T; N] {
    fn from(vector: Vector<T, N>) -> Self {
        vector.to_array()
    }
}

impl<T: Lanes<N>, const N: usize> AsRef<[T]> for Vector<T, N> {
    fn as_ref(&self) -> &[T] {
        self.as_array()
    }
}

impl<T: Lanes<N>, const N: usize> Default for Vector<T, N> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<T: Lanes<N>, const N: usize> IntoIterator for Vector<T, N> {
    type Item = T;
    type IntoIter = array::IntoIter<T, N>;

    fn into_iter(self) -> Self::IntoIter {
        self.to_array().into_iter()
    }
}

impl<T: Lanes<N>, const N: usize, I: SliceIndex<[T]>> ops::Index<I> for Vector<T, N> {
    type Output = I::Output;

    fn index(&self, index: I) -> &I::Output {
        &self.as_array()[index]
    }
}

impl<T: Lanes<N>, const N: usize, I: SliceIndex<[T]>> ops::IndexMut<I> for Vector<T, N> {
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        &mut self.as_mut_array()[index]
    }
}

// These go through the lanes, because a kernel may leave anything in a 3-vector's spare one.
impl<T: Lanes<N> + PartialEq, const N: usize> PartialEq for Vector<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.as_array() == other.as_array()
    }
}

impl<T: Lanes<N> + Eq, const N: usize> Eq for Vector<T, N> {}

impl<T: Lanes<N> + Hash, const N: usize> Hash for Vector<T, N> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_array().hash(state);
    }
}

impl<T: Lanes<N> + fmt::Debug, const N: usize> fmt::Debug for Vector<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_array().fmt(f)
    }
}

impl<T: Lanes<N> + ops::Neg<Output = T>, const N: usize> ops::Neg for Vector<T, N> {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(T::neg)
    }
}

macro_rules! operators {
    ($($Op:ident $op:ident $Assign:ident $assign:ident,)*) => {$(
        impl<T: Lanes<N> + ops::$Op<Output = T>, const N: usize> ops::$Op for Vector<T, N> {
            type Output = Self;

            fn $op(self, other: Self) -> Self {
                Self::from_array(array::from_fn(|lane| T::$op(self[lane], other[lane])))
            }
        }

        impl<T: Lanes<N> + ops::$Op<Output = T>, const N: usize> ops::$Op<T> for Vector<T, N> {
            type Output = Self;

            fn $op(self, scalar: T) -> Self {
                self.map(|lane| T::$op(lane, scalar))
            }
        }

        impl<T: Lanes<N>, const N: usize, Other> ops::$Assign<Other> for Vector<T, N>
        where
            Self: ops::$Op<Other, Output = Self>,
        {
            fn $assign(&mut self, other: Other) {
                *self = ops::$Op::$op(*self, other);
            }
        }
    )*};
}

operators! {
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign,
}

macro_rules! named_lanes {
    ($($Names:ident $count:literal [$($lane:ident)*],)*) => {$(
        #[doc = concat!("The lanes of a ", $count, "-vector by name, which it dereferences to.")]
        #[derive(Clone, Copy, Debug)]
        #[repr(C)]
        pub struct $Names<T> {
            $(#[doc = concat!("The lane `", stringify!($lane), "`.")] pub $lane: T,)*
        }

        impl<T: Lanes<$count>> Vector<T, $count> {
            /// Makes a vector of these lanes.
            pub const fn new($($lane: T),*) -> Self {
                Self::from_array([$($lane),*])
            }
        }

        impl<T: Lanes<$count>> ops::Deref for Vector<T, $count> {
            type Target = $Names<T>;

            fn deref(&self) -> &$Names<T> {
                // SAFETY: a `repr(C)` struct of equal fields is laid out as an array of them.
                unsafe { &*self.as_array().as_ptr().cast() }
            }
        }

        impl<T: Lanes<$count>> ops::DerefMut for Vector<T, $count> {
            fn deref_mut(&mut self) -> &mut $Names<T> {
                // SAFETY: a `repr(C)` struct of equal fields is laid out as an array of them.
                unsafe { &mut *self.as_mut_array().as_mut_ptr().cast() }
            }
        }
    )*};
}

named_lanes! {
    Xy 2 [x y],
    Xyz 3 [x y z],
    Xyzw 4 [x y z w],
}

/// Empty types, each aligned to the number in its name.
mod align {
    macro_rules! alignments {
        ($($Name:ident $bytes:literal)*) => {$(
            #[derive(Clone, Copy, Debug)]
            #[repr(align($bytes))]
            pub struct $Name;
        )*};
    }

    alignments!(A2 2 A4 4 A8 8 A16 16 A32 32 A64 64 A128 128);
}

macro_rules! vectors {
    ($($scalar:ty { $($Name:ident $lanes:literal $Align:ident),* })*) => {$($(
        // SAFETY: the assertion below checks the table.
        unsafe impl Lanes<$lanes> for $scalar {
            type Storage = [$scalar; usize::next_power_of_two($lanes)];
            type Align = align::$Align;
        }

        const _: () = assert!(align_of::<$Name>() == size_of::<<$scalar as Lanes<$lanes>>::Storage>());

        #[doc = concat!("OpenCL's vector of ", $lanes, " `", stringify!($scalar), "`.")]
        pub type $Name = Vector<$scalar, $lanes>;
    )*)*};
}

vectors! {
    i8 { Char2 2 A2, Char3 3 A4, Char4 4 A4, Char8 8 A8, Char16 16 A16 }
    u8 { Uchar2 2 A2, Uchar3 3 A4, Uchar4 4 A4, Uchar8 8 A8, Uchar16 16 A16 }
    i16 { Short2 2 A4, Short3 3 A8, Short4 4 A8, Short8 8 A16, Short16 16 A32 }
    u16 { Ushort2 2 A4, Ushort3 3 A8, Ushort4 4 A8, Ushort8 8 A16, Ushort16 16 A32 }
    i32 { Int2 2 A8, Int3 3 A16, Int4 4 A16, Int8 8 A32, Int16 16 A64 }
    u32 { Uint2 2 A8, Uint3 3 A16, Uint4 4 A16, Uint8 8 A32, Uint16 16 A64 }
    i64 { Long2 2 A16, Long3 3 A32, Long4 4 A32, Long8 8 A64, Long16 16 A128 }
    u64 { Ulong2 2 A16, Ulong3 3 A32, Ulong4 4 A32, Ulong8 8 A64, Ulong16 16 A128 }
    f32 { Float2 2 A8, Float3 3 A16, Float4 4 A16, Float8 8 A32, Float16 16 A64 }
    f64 { Double2 2 A16, Double3 3 A32, Double4 4 A32, Double8 8 A64, Double16 16 A128 }
}

#[cfg(feature = "half")]
vectors! {
    half::f16 { Half2 2 A4, Half3 3 A8, Half4 4 A8, Half8 8 A16, Half16 16 A32 }
}

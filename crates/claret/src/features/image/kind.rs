//! The kinds of image, which give coordinates their types.

use std::fmt::Debug;

use claret_sys::{self as sys, cl_device_info};

use super::sealed::Sealed;
use crate::MemoryKind;

/// A kind of image. It says how many axes sizes and positions have.
pub trait Kind: Sealed + Send + Sync + 'static {
    /// A size or a position, in pixels: `x`, then `y` and `z`. An array's layer comes last.
    type Coords: Axes;
    /// The position of a row: all of the coordinates but `x`.
    type Row: Axes;
    /// The same kind as a value.
    const TYPE: MemoryKind;
    #[doc(hidden)]
    const FACTS: Facts;
}

/// `[usize; N]`, with a number for each axis.
pub trait Axes: Sealed + Copy + Debug + Eq + Default + AsRef<[usize]> + AsMut<[usize]> {}

macro_rules! axes {
    ($($count:literal)*) => {$(
        impl Sealed for [usize; $count] {}
        impl Axes for [usize; $count] {}
    )*};
}
axes!(0 1 2 3);

/// The three numbers that OpenCL takes, with `unused` on the missing axes.
pub(super) fn padded(axes: impl Axes, unused: usize) -> [usize; 3] {
    std::array::from_fn(|axis| axes.as_ref().get(axis).copied().unwrap_or(unused))
}

/// The inverse of [`padded`].
pub(super) fn trimmed<A: Axes>(numbers: &[usize]) -> A {
    let mut axes = A::default();
    std::iter::zip(axes.as_mut(), numbers).for_each(|(axis, number)| *axis = *number);
    axes
}

/// What the code that is common to all kinds needs to know of one.
pub struct Facts {
    pub(super) name: &'static str,
    pub(super) image_type: MemoryKind,
    /// For each axis, the query for an image's size on it and that for a device's limit.
    pub(super) axes: &'static [(sys::cl_image_info, cl_device_info)],
    /// The parameter in OpenCL C: read-only, write-only and both.
    pub(super) parameters: [&'static str; 3],
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident: $type:ident, $name:literal, $c:literal, $axes:literal, [$($size:ident <= $limit:ident),*];)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub enum $kind {}

        impl Sealed for $kind {}

        impl Kind for $kind {
            type Coords = [usize; $axes];
            type Row = [usize; $axes - 1];
            const TYPE: MemoryKind = MemoryKind::$type;
            const FACTS: Facts = Facts {
                name: $name,
                image_type: Self::TYPE,
                axes: &[$((sys::$size, sys::$limit)),*],
                parameters: [
                    concat!("__read_only ", $c),
                    concat!("__write_only ", $c),
                    concat!("__read_write ", $c),
                ],
            };
        }
    )*};
}

kinds! {
    /// One row: `[x]`.
    D1: IMAGE_1D, "1D image", "image1d_t", 1, [CL_IMAGE_WIDTH <= CL_DEVICE_IMAGE2D_MAX_WIDTH];
    /// One row that is kept in a buffer: `[x]`.
    D1Buffer: IMAGE_1D_BUFFER, "1D image over a buffer", "image1d_buffer_t", 1,
        [CL_IMAGE_WIDTH <= CL_DEVICE_IMAGE_MAX_BUFFER_SIZE];
    /// Layers of one row each: `[x, layer]`.
    D1Array: IMAGE_1D_ARRAY, "1D image array", "image1d_array_t", 2, [
        CL_IMAGE_WIDTH <= CL_DEVICE_IMAGE2D_MAX_WIDTH,
        CL_IMAGE_ARRAY_SIZE <= CL_DEVICE_IMAGE_MAX_ARRAY_SIZE
    ];
    /// A picture: `[x, y]`.
    D2: IMAGE_2D, "2D image", "image2d_t", 2, [
        CL_IMAGE_WIDTH <= CL_DEVICE_IMAGE2D_MAX_WIDTH,
        CL_IMAGE_HEIGHT <= CL_DEVICE_IMAGE2D_MAX_HEIGHT
    ];
    /// Layers of one picture each: `[x, y, layer]`.
    D2Array: IMAGE_2D_ARRAY, "2D image array", "image2d_array_t", 3, [
        CL_IMAGE_WIDTH <= CL_DEVICE_IMAGE2D_MAX_WIDTH,
        CL_IMAGE_HEIGHT <= CL_DEVICE_IMAGE2D_MAX_HEIGHT,
        CL_IMAGE_ARRAY_SIZE <= CL_DEVICE_IMAGE_MAX_ARRAY_SIZE
    ];
    /// A volume: `[x, y, z]`.
    D3: IMAGE_3D, "3D image", "image3d_t", 3, [
        CL_IMAGE_WIDTH <= CL_DEVICE_IMAGE3D_MAX_WIDTH,
        CL_IMAGE_HEIGHT <= CL_DEVICE_IMAGE3D_MAX_HEIGHT,
        CL_IMAGE_DEPTH <= CL_DEVICE_IMAGE3D_MAX_DEPTH
    ];
}

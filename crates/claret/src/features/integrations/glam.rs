//! glam's vectors, quaternions and matrices as elements.

use crate::vector::{
    Double2, Double4, Double16, Float2, Float3, Float4, Float16, Int2, Int4, Uint2, Uint4,
};
use crate::{CType, Element};

macro_rules! elements {
    ($($glam:ident => $same:ty,)*) => {$(
        // SAFETY: glam keeps the lanes in order, column after column, and the sizes are compared.
        unsafe impl Element for glam::$glam {
            const TYPE: CType = <$same>::TYPE;
        }

        const _: () = assert!(size_of::<glam::$glam>() == size_of::<$same>());
    )*};
}

// OpenCL's 3-vectors take the room of four lanes, so glam's packed ones are arrays.
elements! {
    Vec2 => Float2,
    Vec3 => [f32; 3],
    Vec3A => Float3,
    Vec4 => Float4,
    Quat => Float4,
    Mat2 => Float4,
    Mat3 => [f32; 9],
    Mat3A => [Float3; 3],
    Mat4 => Float16,
    DVec2 => Double2,
    DVec3 => [f64; 3],
    DVec4 => Double4,
    DQuat => Double4,
    DMat2 => Double4,
    DMat3 => [f64; 9],
    DMat4 => Double16,
    IVec2 => Int2,
    IVec3 => [i32; 3],
    IVec4 => Int4,
    UVec2 => Uint2,
    UVec3 => [u32; 3],
    UVec4 => Uint4,
}

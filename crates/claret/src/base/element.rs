//! The types that can live in device memory.

use crate::CType;

/// A type that has the same layout on the host and in OpenCL C.
///
/// Numbers, [vectors](crate::vector) and arrays have it, a struct can
/// [derive](derive@crate::Element) it, and [`Foreign`](crate::Foreign) wraps another crate's type.
/// `bool` and `usize` are left out because their size on the device is the driver's choice.
///
/// # Safety
///
/// The type must not be zero-sized, and [`TYPE`](Self::TYPE) must describe its layout.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no fixed layout in OpenCL C",
    note = "use a number of a fixed width (not `usize` or `bool`), a vector, or a struct with `#[derive(claret::Element)]`",
    note = "the types of half, num-complex and glam need claret's feature of that name, and the version in docs/integrations.md"
)]
pub unsafe trait Element: bytemuck::Pod + Send + Sync {
    /// The matching OpenCL C type.
    const TYPE: CType;
}

macro_rules! scalars {
    ($($rust:ty => $c:literal,)*) => {$(
        // SAFETY: OpenCL C fixes the width and format of this type.
        unsafe impl Element for $rust {
            const TYPE: CType = CType::Scalar($c);
        }
    )*};
}

scalars! {
    i8 => "char",
    u8 => "uchar",
    i16 => "short",
    u16 => "ushort",
    i32 => "int",
    u32 => "uint",
    i64 => "long",
    u64 => "ulong",
    f32 => "float",
    f64 => "double",
}

// SAFETY: arrays are laid out alike in both languages, and `size_of_element` refuses empty ones.
unsafe impl<T: Element, const N: usize> Element for [T; N] {
    const TYPE: CType = {
        size_of_element::<Self>();
        CType::Array(&T::TYPE, N)
    };
}

/// The size of `T`, which is never zero.
pub(crate) const fn size_of_element<T: Element>() -> usize {
    const { assert!(size_of::<T>() > 0, "an element cannot be zero-sized") };
    size_of::<T>()
}

#[cfg(feature = "half")]
scalars! {
    half::f16 => "half",
    // OpenCL C has no such type, so kernels get its 16 bits.
    half::bf16 => "ushort",
}

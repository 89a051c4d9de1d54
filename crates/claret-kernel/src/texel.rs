//! The pixel formats of kernels, and their conversions on the host.

use claret::bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use claret::image::{Bgra, R, Rg, Rgba, Typed, Unorm8, Unorm16};
use claret_form::Scalar;

use crate::Data;

/// A pixel format that kernels in Rust can use: `R`, `Rg`, `Rgba` or `Bgra`, of `Unorm8`,
/// `Unorm16`, `f32` or an integer of up to 32 bits.
///
/// A kernel sees red, green, blue and alpha, as `u32`s or `i32`s for integers and otherwise as
/// `f32`s. An integer that is written saturates.
pub trait Texel: Typed<Color: Data + Default> + sealed::Conversions {}

mod sealed {
    use super::*;

    pub trait Conversions: Typed {
        /// The type of a colour's channels.
        const CHANNEL: Scalar;
        fn decode(data: Self::Data) -> Self::Color;
        fn encode(color: Self::Color) -> Self::Data;
    }
}

macro_rules! texels {
    ($($channel:ty: $stored:ty, $seen:ty, $scalar:ident, $decode:expr, $encode:expr;)*) => {$(
        texels!(@ $channel, $stored, $seen, $scalar, $decode, $encode; R [0] Rg [0, 1] Rgba [0, 1, 2, 3] Bgra [2, 1, 0, 3]);
    )*};
    (@ $channel:ty, $stored:ty, $seen:ty, $scalar:ident, $decode:expr, $encode:expr; $($Order:ident $places:tt)*) => {$(
        impl Texel for $Order<$channel> {}

        impl sealed::Conversions for $Order<$channel> {
            const CHANNEL: Scalar = Scalar::$scalar;

            #[inline]
            fn decode(data: Self::Data) -> [$seen; 4] {
                let (mut color, decode): (_, fn($stored) -> $seen) = ([0, 0, 0, 1].map(|it: u8| it.into()), $decode);
                $places.into_iter().zip(cast_slice(&[data])).for_each(|(at, &it): (usize, _)| color[at] = decode(it));
                color
            }

            #[inline]
            fn encode(color: [$seen; 4]) -> Self::Data {
                let (mut data, encode): (_, fn($seen) -> $stored) = ([Self::Data::zeroed()], $encode);
                $places.into_iter().zip(cast_slice_mut(&mut data)).for_each(|(at, it): (usize, _)| *it = encode(color[at]));
                data[0]
            }
        }
    )*};
}

texels! {
    Unorm8: u8, f32, F32, |it| f32::from(it) / 255.0, |it| (it * 255.0).round_ties_even() as u8;
    Unorm16: u16, f32, F32, |it| f32::from(it) / 65535.0, |it| (it * 65535.0).round_ties_even() as u16;
    f32: f32, f32, F32, |it| it, |it| it;
    u8: u8, u32, U32, u32::from, |it| it.min(u8::MAX.into()) as u8;
    u16: u16, u32, U32, u32::from, |it| it.min(u16::MAX.into()) as u16;
    u32: u32, u32, U32, |it| it, |it| it;
    i8: i8, i32, I32, i32::from, |it| it.clamp(i8::MIN.into(), i8::MAX.into()) as i8;
    i16: i16, i32, I32, i32::from, |it| it.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    i32: i32, i32, I32, |it| it, |it| it;
}

//! Pixel formats as types.

use std::marker::PhantomData;

use super::sealed::{Sealed, SealedPixel};
use super::{ChannelOrder, ChannelType, Color, Format};
use crate::Element;

/// What an image's type says about its pixels: a [`Typed`] format, or [`Dynamic`].
pub trait Pixel: SealedPixel + Send + Sync + 'static {
    /// What slices of host memory and buffers hold: a whole pixel, or a byte for [`Dynamic`].
    type Data: Element;
    /// What the image is filled with: red, green, blue and alpha as a kernel would write them.
    type Color: Into<Color>;
    /// The format, if the type fixes it.
    const FORMAT: Option<Format>;
}

/// A format that is known at compile time, such as `Rgba<Unorm8>` or `R<f32>`.
///
/// Implement it to name another:
///
/// ```
/// use claret::image::{ChannelOrder, ChannelType, Format, Typed};
///
/// enum Rgb565 {}
///
/// impl Typed for Rgb565 {
///     type Data = u16;
///     type Color = [f32; 4];
///     const FORMAT: Format = Format::new(ChannelOrder::RGB, ChannelType::UNORM_SHORT_565);
/// }
/// ```
pub trait Typed: Send + Sync + 'static {
    /// One pixel, as it lies in memory.
    type Data: Element;
    /// `[f32; 4]`, `[i32; 4]` or `[u32; 4]`, as kernels see the channels.
    type Color: Into<Color>;
    /// The format.
    const FORMAT: Format;
}

impl<P: Typed> SealedPixel for P {}

impl<P: Typed> Pixel for P {
    type Data = <P as Typed>::Data;
    type Color = <P as Typed>::Color;
    const FORMAT: Option<Format> = Some(<P as Typed>::FORMAT);
}

/// A format that is known only at run time. The host sees the image as bytes.
#[derive(Debug)]
pub enum Dynamic {}

impl SealedPixel for Dynamic {}

impl Pixel for Dynamic {
    type Data = u8;
    type Color = Color;
    const FORMAT: Option<Format> = None;
}

/// How one channel is stored. `u8` to `i32` stay integers in kernels; the others become floats.
pub trait Channel: Sealed + Send + Sync + 'static {
    /// The channel in memory.
    type Data: Element;
    /// Four channels as a kernel sees them.
    type Color: Into<Color>;
    /// The same type as a value.
    const TYPE: ChannelType;
}

/// A `u8` that kernels see as 0.0 to 1.0.
#[derive(Debug)]
pub enum Unorm8 {}

/// A `u16` that kernels see as 0.0 to 1.0.
#[derive(Debug)]
pub enum Unorm16 {}

/// An `i8` that kernels see as -1.0 to 1.0.
#[derive(Debug)]
pub enum Snorm8 {}

/// An `i16` that kernels see as -1.0 to 1.0.
#[derive(Debug)]
pub enum Snorm16 {}

/// A half-precision float. The host sees its bits as a `u16`.
#[derive(Debug)]
pub enum Half {}

macro_rules! channels {
    ($($channel:ty: $data:ty, $color:ty, $type:ident;)*) => {$(
        impl Sealed for $channel {}

        impl Channel for $channel {
            type Data = $data;
            type Color = [$color; 4];
            const TYPE: ChannelType = ChannelType::$type;
        }
    )*};
}

channels! {
    Unorm8: u8, f32, UNORM_INT8;
    Unorm16: u16, f32, UNORM_INT16;
    Snorm8: i8, f32, SNORM_INT8;
    Snorm16: i16, f32, SNORM_INT16;
    Half: u16, f32, HALF_FLOAT;
    f32: f32, f32, FLOAT;
    u8: u8, u32, UNSIGNED_INT8;
    u16: u16, u32, UNSIGNED_INT16;
    u32: u32, u32, UNSIGNED_INT32;
    i8: i8, i32, SIGNED_INT8;
    i16: i16, i32, SIGNED_INT16;
    i32: i32, i32, SIGNED_INT32;
}

macro_rules! orders {
    ($($(#[$doc:meta])* $name:ident: $order:ident, $data:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name<C>(PhantomData<C>);

        impl<C: Channel> Typed for $name<C> {
            type Data = $data;
            type Color = C::Color;
            const FORMAT: Format = Format::new(ChannelOrder::$order, C::TYPE);
        }
    )*};
}

orders! {
    /// Red alone. A pixel is one number.
    R: R, C::Data;
    /// Alpha alone. A pixel is one number.
    A: A, C::Data;
    /// One number that kernels see as red, green and blue.
    Luminance: LUMINANCE, C::Data;
    /// One number that kernels see in all four channels.
    Intensity: INTENSITY, C::Data;
    /// A pixel is `[red, green]`.
    Rg: RG, [C::Data; 2];
    /// A pixel is `[red, alpha]`.
    Ra: RA, [C::Data; 2];
    /// A pixel is `[red, green, blue, alpha]`. Every device with images has these.
    Rgba: RGBA, [C::Data; 4];
    /// A pixel is `[blue, green, red, alpha]`.
    Bgra: BGRA, [C::Data; 4];
    /// A pixel is `[alpha, red, green, blue]`.
    Argb: ARGB, [C::Data; 4];
    /// Like [`Rgba`], in sRGB. Kernels see linear values.
    Srgba: SRGBA, [C::Data; 4];
}

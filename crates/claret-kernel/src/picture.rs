//! Images in kernels, and on the host.

use std::ops::{Deref, DerefMut};

use claret::bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use claret::image::{Bgra, R, Rg, Rgba, Typed, Unorm8, Unorm16};
use claret::{Error, ErrorKind, Result};

use crate::host::Parts;
use crate::launch::Cut;
use crate::{Item, device};

/// A pixel format that kernels in Rust can use: `R`, `Rg`, `Rgba` or `Bgra`, of `Unorm8`,
/// `Unorm16` or `f32`. A kernel sees red, green, blue and alpha as `f32`s.
pub trait Texel: Typed<Color = [f32; 4]> {
    #[doc(hidden)]
    fn decode(data: Self::Data) -> [f32; 4];
    #[doc(hidden)]
    fn encode(color: [f32; 4]) -> Self::Data;
}

macro_rules! texels {
    ($($channel:ty, $stored:ty, $decode:expr, $encode:expr;)*) => {$(
        texels!(@ $channel, $stored, $decode, $encode; R [0] Rg [0, 1] Rgba [0, 1, 2, 3] Bgra [2, 1, 0, 3]);
    )*};
    (@ $channel:ty, $stored:ty, $decode:expr, $encode:expr; $($Order:ident $places:tt)*) => {$(
        impl Texel for $Order<$channel> {
            fn decode(data: Self::Data) -> [f32; 4] {
                let (mut color, decode): (_, fn($stored) -> f32) = ([0.0, 0.0, 0.0, 1.0], $decode);
                $places.into_iter().zip(cast_slice(&[data])).for_each(|(at, &it): (usize, _)| color[at] = decode(it));
                color
            }

            fn encode(color: [f32; 4]) -> Self::Data {
                let (mut data, encode): (_, fn(f32) -> $stored) = ([Self::Data::zeroed()], $encode);
                $places.into_iter().zip(cast_slice_mut(&mut data)).for_each(|(at, it): (usize, _)| *it = encode(color[at]));
                data[0]
            }
        }
    )*};
}

texels! {
    Unorm8, u8, |it| f32::from(it) / 255.0, |it| (it * 255.0).round_ties_even() as u8;
    Unorm16, u16, |it| f32::from(it) / 65535.0, |it| (it * 65535.0).round_ties_even() as u16;
    f32, f32, |it| it, |it| it;
}

/// How a [`Picture`] is read between its pixels and past its edges.
///
/// It must be known when the kernel is built: a constant, or a `#[fixed]` parameter.
#[device]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampler {
    /// Whether the four nearest pixels are blended. Devices round the weights, often to 8 bits.
    pub is_linear: bool,
    /// Whether the edge continues outside the picture. Otherwise the channels there are 0.
    pub repeats_edge: bool,
}

impl Sampler {
    /// The nearest pixel, with the edge continued.
    pub const NEAREST: Self = Self {
        is_linear: false,
        repeats_edge: true,
    };
    /// A blend of four pixels, with the edge continued.
    pub const LINEAR: Self = Self {
        is_linear: true,
        repeats_edge: true,
    };
}

/// A 2D image as a kernel sees it. A launch passes an `Image2d` for it, and `on_host` one of these.
#[derive(Debug)]
pub struct Picture<P: Texel> {
    size: [usize; 2],
    pixels: Vec<P::Data>,
}

impl<P: Texel> Picture<P> {
    /// A picture on the host, from its pixels row by row.
    ///
    /// # Errors
    ///
    /// If there are none, or not as many as the width times the height.
    pub fn new(size: [usize; 2], pixels: Vec<P::Data>) -> Result<Self> {
        if pixels.is_empty() || size[0].checked_mul(size[1]) != Some(pixels.len()) {
            return Err(Error::new(
                ErrorKind::InvalidInput,
                format!("{} pixels do not make a picture of {size:?}", pixels.len()),
            ));
        }
        Ok(Self { size, pixels })
    }

    /// Its pixels, on the host.
    pub fn pixels(&self) -> &[P::Data] {
        &self.pixels
    }

    /// Its width and height, on the host.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// Its width.
    pub fn width(&self) -> usize {
        self.size[0]
    }

    /// Its height.
    pub fn height(&self) -> usize {
        self.size[1]
    }

    /// The colour of a pixel, which must exist.
    pub fn read(&self, x: usize, y: usize) -> [f32; 4] {
        let [width, height] = self.size;
        assert!(
            x < width && y < height,
            "the pixel [{x}, {y}] is outside a picture of {width} by {height}"
        );
        P::decode(self.pixels[y * width + x])
    }

    /// The colour at any point. The centre of the first pixel is at 0.5, 0.5.
    pub fn sample(&self, sampler: Sampler, x: f32, y: f32) -> [f32; 4] {
        let [width, height] = self.size.map(|side| side as f32);
        let pixel = |x: f32, y: f32| {
            let nearest = (x.clamp(0.0, width - 1.0), y.clamp(0.0, height - 1.0));
            match sampler.repeats_edge || nearest == (x, y) {
                true => self.read(nearest.0 as usize, nearest.1 as usize),
                false => P::decode(P::Data::zeroed()),
            }
        };
        let (x, y) = (x.max(-1.0).min(width + 1.0), y.max(-1.0).min(height + 1.0));
        if !sampler.is_linear {
            return pixel(x.floor(), y.floor());
        }
        let (left, top) = ((x - 0.5).floor(), (y - 0.5).floor());
        let mix = |a: [f32; 4], b: [f32; 4], t: f32| {
            std::array::from_fn(|at| a[at] * (1.0 - t) + b[at] * t)
        };
        let row = |y| mix(pixel(left, y), pixel(left + 1.0, y), x - 0.5 - left);
        mix(row(top), row(top + 1.0), y - 0.5 - top)
    }
}

/// A picture that the items of a grid write on the host.
pub struct Pixels<'a, P: Texel>(Parts<'a, P::Data>);

/// An item's colour, which is stored when this is dropped.
pub struct Color<'a, P: Texel>([f32; 4], &'a mut P::Data);

impl<'a, P: Texel> Pixels<'a, P> {
    pub fn new(picture: &'a mut Picture<P>) -> Self {
        Self(Parts::output(&mut picture.pixels, Cut::Each))
    }

    /// # Safety
    ///
    /// As for the methods of [`Parts`].
    pub unsafe fn at(&self, item: Item) -> Color<'_, P> {
        // SAFETY: passed on from the caller.
        Color([0.0; 4], unsafe { self.0.element_mut(item) })
    }
}

impl<P: Texel> Deref for Color<'_, P> {
    type Target = [f32; 4];

    fn deref(&self) -> &[f32; 4] {
        &self.0
    }
}

impl<P: Texel> DerefMut for Color<'_, P> {
    fn deref_mut(&mut self) -> &mut [f32; 4] {
        &mut self.0
    }
}

impl<P: Texel> Drop for Color<'_, P> {
    fn drop(&mut self) {
        *self.1 = P::encode(self.0);
    }
}

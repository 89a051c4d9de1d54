//! Images in kernels, and on the host.

use std::ops::{Deref, DerefMut};

use claret::bytemuck::Zeroable;
use claret::image::{D1, D1Array, D2, D2Array, D3, Image, Kind};
use claret::{Error, ErrorKind, Result};
use claret_form::ImageKind;

use crate::host::Parts;
use crate::launch::Cut;
use crate::{Item, Texel, device};

/// A kind of image that kernels in Rust can use: `D1`, `D2`, `D3`, `D1Array` or `D2Array`.
pub trait PictureKind: Kind {
    #[doc(hidden)]
    const AXES: ImageKind;
}

/// What a launch takes for a `Picture<P, K>`.
pub type ImageOf<P, K = D2> = Image<K, P>;

/// How a [`Picture`] is read between its pixels and past its edges.
///
/// It must be known when the kernel is built: a constant, or a `#[fixed]` parameter.
#[device]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampler {
    /// Whether the nearest pixels are blended. Devices round the weights, often to 8 bits.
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
    /// A blend of the nearest pixels, with the edge continued.
    pub const LINEAR: Self = Self {
        is_linear: true,
        repeats_edge: true,
    };
}

/// An image as a kernel sees it. A launch passes an `Image<K, P>` for it, and `on_host` one of these.
#[derive(Debug)]
pub struct Picture<P: Texel, K: PictureKind = D2> {
    size: K::Coords,
    pixels: Vec<P::Data>,
}

impl<P: Texel, K: PictureKind> Picture<P, K> {
    /// A picture on the host, from its pixels row by row.
    ///
    /// # Errors
    ///
    /// If there are none, or not as many as the product of its sides.
    pub fn new(size: K::Coords, pixels: Vec<P::Data>) -> Result<Self> {
        let count = (size.as_ref().iter()).try_fold(1usize, |count, &side| count.checked_mul(side));
        if pixels.is_empty() || count != Some(pixels.len()) {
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

    /// The number of pixels on each axis. The last axis of an array counts its layers.
    pub fn size(&self) -> K::Coords {
        self.size
    }

    /// Its width.
    pub fn width(&self) -> usize {
        self.size.as_ref()[0]
    }

    #[inline]
    fn pixel(&self, at: &[usize]) -> P::Color {
        let axes = at.iter().zip(self.size.as_ref());
        assert!(
            axes.clone().all(|(at, side)| at < side),
            "the pixel {at:?} is outside a picture of {:?}",
            self.size
        );
        P::decode(self.pixels[axes.rfold(0, |index, (at, side)| index * side + at)])
    }
}

impl<P: Texel<Color = [f32; 4]>, K: PictureKind> Picture<P, K> {
    /// Blends along the axes of `point`, at the positions that `at` has for the later axes. `at` is
    /// `None` outside the picture.
    fn blend(&self, sampler: Sampler, point: &[f32], at: Option<K::Coords>) -> [f32; 4] {
        let Some((last, point)) = point.split_last() else {
            return at.map_or(P::decode(P::Data::zeroed()), |at| self.pixel(at.as_ref()));
        };
        let side = self.size.as_ref()[point.len()] as f32;
        let slice = |position: f32| {
            let nearest = position.clamp(0.0, side - 1.0);
            let mut at = at.filter(|_| sampler.repeats_edge || nearest == position);
            (at.iter_mut()).for_each(|at| at.as_mut()[point.len()] = nearest as usize);
            self.blend(sampler, point, at)
        };
        let last = last.max(-1.0).min(side + 1.0);
        if !sampler.is_linear {
            return slice(last.floor());
        }
        let below = (last - 0.5).floor();
        let (low, high, weight) = (slice(below), slice(below + 1.0), last - 0.5 - below);
        std::array::from_fn(|at| low[at] * (1.0 - weight) + high[at] * weight)
    }
}

macro_rules! kinds {
    ($($Kind:ident: $dimensions:literal, $($axis:ident)* $(; $layer:ident)?,)*) => {$(
        impl PictureKind for $Kind {
            const AXES: ImageKind = ImageKind {
                dimensions: $dimensions,
                has_layers: !stringify!($($layer)?).is_empty(),
            };
        }

        impl<P: Texel> Picture<P, $Kind> {
            /// The colour of a pixel, which must exist.
            pub fn read(&self, $($axis: usize,)* $($layer: usize)?) -> P::Color {
                self.pixel(&[$($axis,)* $($layer)?])
            }
        }

        impl<P: Texel<Color = [f32; 4]>> Picture<P, $Kind> {
            /// The colour at any point, of a layer that exists. The centre of the first pixel is at
            /// 0.5 on each axis.
            pub fn sample(&self, sampler: Sampler, $($axis: f32,)* $($layer: usize)?) -> [f32; 4] {
                let at = Default::default();
                $(
                    let (mut at, layers): (<$Kind as Kind>::Coords, _) = (at, self.size[$dimensions]);
                    assert!($layer < layers, "index out of bounds: the len is {layers} but the index is {}", $layer);
                    at[$dimensions] = $layer;
                )?
                self.blend(sampler, &[$($axis),*], Some(at))
            }
        }
    )*};
}

kinds! {
    D1: 1, x,
    D2: 2, x y,
    D3: 3, x y z,
    D1Array: 1, x; layer,
    D2Array: 2, x y; layer,
}

impl<P: Texel> Picture<P> {
    /// Its height.
    pub fn height(&self) -> usize {
        self.size[1]
    }
}

/// A picture that the items of a grid write on the host.
pub struct Pixels<'a, P: Texel>(Parts<'a, P::Data>);

/// An item's colour, which is stored when this is dropped.
pub struct Color<'a, P: Texel>(P::Color, &'a mut P::Data);

impl<'a, P: Texel> Pixels<'a, P> {
    pub fn new<K: PictureKind>(picture: &'a mut Picture<P, K>) -> Self {
        Self(Parts::output(&mut picture.pixels, Cut::Each))
    }

    /// # Safety
    ///
    /// As for the methods of [`Parts`].
    pub unsafe fn at(&self, item: Item) -> Color<'_, P> {
        // SAFETY: passed on from the caller.
        Color(Default::default(), unsafe { self.0.element_mut(item) })
    }
}

impl<P: Texel> Deref for Color<'_, P> {
    type Target = P::Color;

    fn deref(&self) -> &P::Color {
        &self.0
    }
}

impl<P: Texel> DerefMut for Color<'_, P> {
    fn deref_mut(&mut self) -> &mut P::Color {
        &mut self.0
    }
}

impl<P: Texel> Drop for Color<'_, P> {
    fn drop(&mut self) {
        *self.1 = P::encode(self.0);
    }
}

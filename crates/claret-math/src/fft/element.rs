//! The types that can be transformed.

use std::fmt::Debug;

use claret::Element;
use claret::vector::Lanes;
use claret_kernel::prelude::*;
use num_complex::Complex;
use num_traits::Num;

/// `f32`, `f64`, or a complex number of either.
#[device]
pub trait FftElement: Data + Element {
    /// The type of its real part.
    type Real: FftFloat;

    /// The same number, as a complex one.
    fn to_complex(self) -> Complex<Self::Real>;

    /// The same number, or its real part.
    fn from_complex(z: Complex<Self::Real>) -> Self;
}

/// `f32` or `f64`.
pub trait FftFloat: Real + Num + Debug + Lanes<2> + FftElement<Real = Self> {}

impl FftFloat for f32 {}
impl FftFloat for f64 {}

#[device]
impl FftElement for f32 {
    type Real = f32;

    fn to_complex(self) -> Complex<f32> {
        Complex::new(self, 0.0)
    }

    fn from_complex(z: Complex<f32>) -> f32 {
        z.re
    }
}

#[device]
impl FftElement for f64 {
    type Real = f64;

    fn to_complex(self) -> Complex<f64> {
        Complex::new(self, 0.0)
    }

    fn from_complex(z: Complex<f64>) -> f64 {
        z.re
    }
}

#[device]
impl<T: FftFloat> FftElement for Complex<T> {
    type Real = T;

    fn to_complex(self) -> Self {
        self
    }

    fn from_complex(z: Self) -> Self {
        z
    }
}

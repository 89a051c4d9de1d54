//! The types that matrices can hold.

use std::fmt::Debug;

use claret_kernel::prelude::*;
use num_complex::{Complex32, Complex64};

/// A type that [`Matmul`](crate::Matmul) multiplies: `f32`, `f64`, or a `Complex` of either.
pub trait MatrixElement: AddProduct {}

/// No other crate can name this, so none can implement [`MatrixElement`].
#[device]
pub trait AddProduct: Number + Debug {
    /// `self + a * b`, in a form that a compiler can fuse.
    fn add_product(self, a: Self, b: Self) -> Self;

    /// A real type leaves out `im`.
    fn from_parts(re: u8, im: u8) -> Self;
}

macro_rules! elements {
    ($($real:ident $complex:ident)*) => {$(
        impl MatrixElement for $real {}
        impl MatrixElement for $complex {}

        #[device]
        impl AddProduct for $real {
            fn add_product(self, a: Self, b: Self) -> Self {
                self + a * b
            }

            fn from_parts(re: u8, _: u8) -> Self {
                re as $real
            }
        }

        #[device]
        impl AddProduct for $complex {
            fn add_product(self, a: Self, b: Self) -> Self {
                let re = self.re + a.re * b.re - a.im * b.im;
                $complex::new(re, self.im + a.re * b.im + a.im * b.re)
            }

            fn from_parts(re: u8, im: u8) -> Self {
                $complex::new(re as $real, im as $real)
            }
        }
    )*};
}

elements!(f32 Complex32 f64 Complex64);

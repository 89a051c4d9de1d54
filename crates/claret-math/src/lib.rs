//! Matrix products and Fourier transforms on any OpenCL device, written in safe Rust.

#![forbid(unsafe_code)]

mod checks;
mod fft;
mod matmul;

pub use fft::{Fft, FftElement, FftFloat};
pub use matmul::{Matmul, MatrixElement};

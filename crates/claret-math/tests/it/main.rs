//! The tests of claret-math.

mod fft;
mod matmul;

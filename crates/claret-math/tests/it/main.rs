//! The tests of claret-math.

mod checks;
mod fft;
mod matmul;

//! A real signal's transform, from the complex one of half its length.

use claret_kernel::prelude::*;
use num_complex::Complex;

use super::plan::{from_two_levels, two_level};
use super::{FftElement, FftFloat};

/// The logarithm of the number of fine steps in [`turns`].
pub fn fine_bits(half: usize) -> u32 {
    half.ilog2() / 2 + 1
}

/// The roots of unity for a signal of twice `half` points.
pub fn turns<T: FftFloat>(half: usize) -> Vec<Complex<T>> {
    two_level(2 * half, 1 << fine_bits(half)).collect()
}

/// Ends the transform of real signals whose neighbouring samples were paired as complex numbers.
/// Each row of `x` has the `half` results for the pairs, and each of `y` gets one more.
///
/// `turns` and `fine_bits` are from the functions of those names.
#[kernel(fast_math)]
pub fn fft_unpair<T: FftFloat, Y: FftElement<Real = T>>(
    item: Item,
    #[each] y: &mut Y,
    x: &[Complex<T>],
    turns: &[Complex<T>],
    half: usize,
    fine_bits: u32,
) {
    let (row, column) = (item.id() / (half + 1), item.id() % (half + 1));
    // The limits change nothing, but let claret prove the indices.
    let result = |k: usize| x[(row * half + k).min(x.len() - 1)];
    let step = |at: usize| turns[at.min(turns.len() - 1)];
    // The last result is made from the same two as the first.
    let k = if column == half { 0 } else { column };
    let opposite = if k == 0 { 0 } else { half.saturating_sub(k) };
    // Halving comes first, so that a result which fits does not overflow on the way.
    let halved = |k: usize| result(k).scale(T::from_f64(0.5));
    let (own, mirrored) = (halved(k), halved(opposite).conj());
    let turn = from_two_levels(step, 1 << fine_bits, k);
    // These are the spectra of the even samples and of the odd ones.
    let (even, odd) = (own + mirrored, own - mirrored);
    let turned = Complex::new(odd.im, -odd.re) * turn;
    let sum = if column == half {
        even - turned
    } else {
        even + turned
    };
    *y = Y::from_complex(sum);
}

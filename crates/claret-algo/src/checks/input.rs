//! The checks' data.

use claret::checks::compare;
use claret::{Queue, Result, bytemuck};

use crate::scalar::Type;
use crate::{InPlace, Scalar};

/// Bits that look random, and are the same on every run. This is SplitMix64's output function.
pub(crate) fn noise(at: usize) -> u64 {
    let bits = (at as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// `len` elements of [`noise`]. Each `stream` has others.
pub(crate) fn sample_of<T: Scalar>(stream: usize, len: usize) -> Vec<T> {
    let words = (len * size_of::<T>()).div_ceil(8);
    let words: Vec<_> = (0..words).map(|at| noise(at + (stream << 24))).collect();
    bytemuck::cast_slice(&words)[..len].to_vec()
}

pub(super) fn reverse(queue: &Queue, element: Type) -> Result<()> {
    match element.size() {
        1 => reverse_as::<u8>(queue),
        2 => reverse_as::<u16>(queue),
        4 => reverse_as::<u32>(queue),
        _ => reverse_as::<u64>(queue),
    }
}

fn reverse_as<T: Scalar>(queue: &Queue) -> Result<()> {
    // A CPU's work-item takes 2^16 pairs.
    let mut expected = sample_of::<T>(0, 140_004);
    let mut buffer = queue.upload(&expected)?;
    buffer.slice_mut(3..)?.reverse(queue)?;
    expected[3..].reverse();
    compare("a reversal", &queue.download(&buffer)?, &expected)
}

//! How a length is divided into passes, and each pass into stages.

use std::f64::consts::PI;

use claret_kernel::prelude::*;
use num_complex::Complex;

use super::FftFloat;
use super::butterfly::{PRIMES, root};
use super::kernel::Lengths;
use super::tuning::Tuning;

/// Up to this many columns, as in pairs or pixels, a group takes no more lines than this.
const FEW_COLUMNS: usize = 4;

/// Four radices are enough for any line up to this length.
const LONGEST_LINE: usize = 8192;

/// One launch of the kernel, which is built for these figures.
#[device]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pass {
    /// The length of the whole transform.
    pub whole: usize,
    /// The product of the lengths of the earlier passes.
    pub done: usize,
    /// The radix of each stage. The middle two are skipped if they are 1.
    pub radices: [usize; 4],
    /// The lines that a group transforms.
    pub lines: usize,
    /// The items in a group.
    pub items: usize,
    /// Whether the axis has a stride other than 1.
    pub is_strided: bool,
}

#[device]
impl Pass {
    /// The length of a line.
    pub fn len(self) -> usize {
        self.radices[0] * self.radices[1] * self.radices[2] * self.radices[3]
    }

    /// Whether lines are columns of the output, and not rows.
    pub fn in_columns(self) -> bool {
        self.is_strided || self.done > 1
    }

    /// The strides in local memory of the last stage's inputs, and of lines. They are odd, so that
    /// neighbouring items use different banks.
    pub fn pitches(self) -> (usize, usize) {
        let pitch = (self.len() / self.radices[3]) | 1;
        (pitch, (pitch * self.radices[3]) | 1)
    }

    /// The fine steps in a coarse one, in the table of twiddles between passes.
    pub fn fine(self) -> usize {
        1 << ((self.done * self.len()).ilog2() / 2)
    }
}

impl Pass {
    /// The complex numbers that a group keeps in local memory.
    pub fn local_len(self) -> usize {
        self.lines * self.pitches().1
    }

    /// The rows and columns of a group's tile, and the width and height of the matrices in the output.
    pub fn tile(self, lengths: Lengths) -> [usize; 4] {
        let len = self.len();
        let kept = if len == self.whole { lengths.kept } else { len };
        match self.in_columns() {
            true => [len, self.lines, self.done * lengths.inner, kept],
            false => [self.lines, len, kept, lengths.outer * (self.whole / len)],
        }
    }

    /// First the twiddles between stages: after `done` points, input `r` of butterfly `k` has its
    /// own at `k + r * done`. Those between passes follow, as a [`two_level`] table.
    pub fn twiddles<T: FftFloat>(self) -> Vec<Complex<T>> {
        let mut table = vec![root(0, 1)];
        for radix in self.radices {
            let done = table.len() as u64;
            let len = done * radix as u64;
            table.extend((done..len).map(|at| root::<T>(at % done * (at / done), len)));
        }
        if self.done > 1 {
            table.extend(two_level::<T>(self.done * self.len(), self.fine()));
        }
        table
    }
}

/// A short table of the `len`th roots of unity, each of which is the product of a fine and a coarse
/// one. The `fine` ones come first, and are stored less 1, so that their rounding hardly shows.
pub fn two_level<T: FftFloat>(len: usize, fine: usize) -> impl Iterator<Item = Complex<T>> {
    let less_one = move |step| {
        let half = PI * step as f64 / len as f64;
        let [re, im] = [-2.0 * half.sin().powi(2), -(2.0 * half).sin()].map(T::from_f64);
        Complex::new(re, im)
    };
    let coarse = (0..len as u64).step_by(fine);
    ((0..fine).map(less_one)).chain(coarse.map(move |at| root::<T>(at, len as u64)))
}

/// Root number `steps`, from the [`two_level`] table whose elements `entry` gives.
#[device]
pub fn from_two_levels<T: FftFloat>(
    entry: impl Fn(usize) -> Complex<T>,
    fine: usize,
    steps: usize,
) -> Complex<T> {
    let coarse = entry(fine + steps / fine);
    coarse + coarse * entry(steps % fine)
}

/// The prime factors of `len`, largest first, unless one is too large for a radix.
pub fn small_factors(mut len: usize) -> Option<Vec<usize>> {
    let mut factors = Vec::new();
    for prime in PRIMES.into_iter().rev() {
        while len > 1 && len.is_multiple_of(prime) {
            factors.push(prime);
            len /= prime;
        }
    }
    (len == 1).then_some(factors)
}

/// Gathers `primes` into `count` factors of about one size, largest first.
fn balanced(primes: &[usize], count: usize) -> Vec<usize> {
    let mut factors = vec![1; count];
    for prime in primes {
        factors[count - 1] *= prime;
        factors.sort_unstable_by(|a, b| b.cmp(a));
    }
    factors
}

/// The fewest stages with radices up to `largest`. The two that use global memory get the largest.
fn radices(len: usize, largest: [usize; 2]) -> [usize; 4] {
    let primes = small_factors(len).unwrap_or_default();
    let suits = |all: &Vec<usize>| {
        (all.iter()).all(|radix| *radix <= largest[all.len() - 2] || primes.contains(radix))
    };
    let found = (2..4).map(|count| balanced(&primes, count)).find(suits);
    let all = found.unwrap_or_else(|| balanced(&primes, 4));
    [0, 2, 3, 1].map(|at| all.get(at).copied().unwrap_or(1))
}

/// About the most points that one pass can transform, with complex numbers of `size` bytes.
pub fn longest_line(size: usize, tuning: Tuning) -> usize {
    LONGEST_LINE.min(tuning.local_bytes / size)
}

/// The fewest passes that transform the product of `primes`, along an axis whose stride is `inner`,
/// with complex numbers of `size` bytes.
pub fn passes(primes: &[usize], inner: usize, size: usize, tuning: Tuning) -> Vec<Pass> {
    let (whole, room) = (primes.iter().product(), tuning.local_bytes / size);
    let mut passes = Vec::new();
    for count in 1..=primes.len().max(1) {
        let has_columns = count > 1 || inner > 1;
        let [wanted, fewest] = match has_columns {
            true => [tuning.row_bytes, tuning.least_row_bytes].map(|bytes| bytes / size),
            false => [1, 1],
        };
        let (mut done, mut fits) = (1, true);
        passes.clear();
        for len in balanced(primes, count) {
            let lines = (tuning.group_bytes / size / len).clamp(wanted, 4 * wanted.max(16));
            let mut pass = Pass {
                whole,
                done,
                radices: radices(len, tuning.largest_radices),
                lines: 1 << lines.ilog2(),
                items: 1,
                is_strided: inner > 1,
            };
            while pass.lines > 1 && pass.local_len() > room {
                pass.lines /= 2;
            }
            fits &= len <= LONGEST_LINE && pass.lines >= fewest && pass.local_len() <= room;
            if done == 1 && (2..=FEW_COLUMNS).contains(&inner) {
                pass.lines = pass.lines.min(FEW_COLUMNS);
            }
            let butterflies = pass.lines * len / pass.radices[0];
            pass.items = butterflies.div_ceil(butterflies.div_ceil(tuning.items));
            passes.push(pass);
            done *= len;
        }
        if fits {
            break;
        }
    }
    passes
}

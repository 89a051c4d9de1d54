//! The kernel that makes one pass over an array.
//!
//! An axis is transformed by Stockham's algorithm, with one pass for each factor of its length. In
//! a pass, a group transforms a few *lines*, each as long as that factor. It does so in stages, one
//! for each radix: the first reads global memory, the last writes it, and those between work in
//! place in local memory.

use claret_kernel::prelude::*;
use num_complex::Complex;

use super::butterfly::{LARGEST_RADIX, butterfly, zero};
use super::plan::{Pass, from_two_levels};
use super::{FftElement, FftFloat};

/// The lengths of a transform along the middle axis of an array of `[outer, _, inner]`.
#[device]
#[derive(Clone, Copy)]
pub struct Lengths {
    pub outer: usize,
    pub inner: usize,
    /// The length of the axis in the input.
    pub stored: usize,
    /// The length of the signal, which is followed by zeros.
    pub signal: usize,
    /// The length of the axis in the output, which has the first results only.
    pub kept: usize,
}

impl Lengths {
    /// For a transform that neither pads nor cuts.
    pub fn complex(outer: usize, len: usize, inner: usize) -> Self {
        Self {
            outer,
            inner,
            stored: len,
            signal: len,
            kept: len,
        }
    }
}

/// What a pass does besides transforming. Each costs a build, so that plain passes pay for none.
#[device]
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Extras {
    /// The input may be shorter than the transform.
    pub pads: bool,
    /// The input is the first half of a real signal's spectrum.
    pub mirrors: bool,
    /// Each input is multiplied by its element of `before`.
    pub has_before: bool,
    /// Each output is multiplied by the conjugate of its element of `after`.
    pub has_after: bool,
}

/// Factors for the real and the imaginary parts. An inverse conjugates its input and its output.
#[device]
#[derive(Clone, Copy)]
pub struct Scales<T> {
    pub input_im: T,
    pub output_re: T,
    pub output_im: T,
}

impl<T: FftFloat> Scales<T> {
    pub const ONES: Self = Self {
        input_im: T::ONE,
        output_re: T::ONE,
        output_im: T::ONE,
    };
}

#[device]
impl<T: FftFloat> Scales<T> {
    fn output<Y: FftElement<Real = T>>(self, z: Complex<T>) -> Y {
        Y::from_complex(Complex::new(z.re * self.output_re, z.im * self.output_im))
    }
}

/// The line that an item works on, and which of the line's `count` butterflies.
#[device]
fn place(item: Item, lines_first: bool, lines: usize, count: usize) -> (usize, usize) {
    match lines_first {
        true => (item.id() % lines, item.id() / lines),
        false => (item.id() / count, item.id() % count),
    }
}

/// The digits of an item's number that [`place`] undoes.
#[device]
fn digits(
    lines_first: bool,
    lines: (usize, usize),
    [a, b, c]: [(usize, usize); 3],
) -> [(usize, usize); 4] {
    match lines_first {
        true => [lines, a, b, c],
        false => [a, b, c, lines],
    }
}

/// `twiddles` is from [`Pass::twiddles`], and `tile` from [`Pass::tile`].
#[kernel(group = pass.items, fast_math)]
#[allow(clippy::too_many_arguments)]
pub fn fft_pass<T: FftFloat, X: FftElement<Real = T>, Y: FftElement<Real = T>>(
    group: &mut Group,
    #[tiles(tile[0], tile[1], tile[2], tile[3])] mut y: Shared<Y>,
    x: &[X],
    twiddles: &[Complex<T>],
    before: &[Complex<T>],
    after: &[Complex<T>],
    tile: [usize; 4],
    lengths: Lengths,
    scales: Scales<T>,
    #[fixed] pass: Pass,
    #[fixed] extras: Extras,
) {
    let _ = tile;
    let (len, lines, [first, second, third, last]) = (pass.len(), pass.lines, pass.radices);
    let (pitch, line_pitch) = pass.pitches();
    let inner = if pass.is_strided { lengths.inner } else { 1 };
    let (in_columns, blocks) = (pass.in_columns(), pass.whole / (pass.done * len));

    // The output is a stack of blocks of `len` rows. Lines past an edge repeat the last one.
    let [left, top, depth] = [group.x(), group.y(), group.z()];
    let block_and_column = |line: usize| match in_columns {
        true => (depth, (left * lines + line).min(pass.done * inner - 1)),
        false => ((top * lines + line).min(lengths.outer * blocks - 1), 0),
    };
    let input = |outer: usize, at: usize, across: usize| {
        let from = match extras.mirrors {
            true => at.min(lengths.signal.saturating_sub(at)),
            false => at,
        };
        if extras.pads && (at >= lengths.signal || from >= lengths.stored) {
            return zero::<T>();
        }
        let mut z = x[(outer * lengths.stored + from) * inner + across].to_complex();
        z.im *= scales.input_im;
        if extras.mirrors {
            let is_real = at == 0 || 2 * at == lengths.signal;
            let im = if from < at { -z.im } else { z.im };
            z.im = if is_real { T::ZERO } else { im };
        }
        if extras.has_before { z * before[at] } else { z }
    };
    // After the first pass, input `at` of a line is turned by this.
    let turn = |column: usize, at: usize| {
        from_two_levels(|at| twiddles[len + at], pass.fine(), column / inner * at)
    };

    let mut data = group.local(zero::<T>(), lines * line_pitch);
    let (count, lines_first) = (len / first, in_columns || blocks > 1);
    let reversed = [(last, pitch), (third, first * second), (second, first)];
    let items = digits(lines_first, (lines, line_pitch), reversed);
    group.each(data.split(items, [(first, 1)]), |item, mut own| {
        let (line, j) = place(item, lines_first, lines, count);
        let (block, column) = block_and_column(line);
        let (along, across) = match pass.done {
            1 => (block % blocks, column),
            _ => (block % blocks * pass.done + column / inner, column % inner),
        };
        let mut values = [zero::<T>(); LARGEST_RADIX];
        #[unroll]
        for (r, value) in values[..first].iter_mut().enumerate() {
            let at = along + (j + r * count) * (pass.whole / len);
            *value = input(block / blocks, at, across);
        }
        if pass.done > 1 {
            // Each turn is the product of two out of a few, since looking one up is slow.
            let (mut low, mut high) = ([zero::<T>(); 4], zero::<T>());
            #[unroll]
            for r in 0..first {
                if r < 4 {
                    low[r] = turn(column, j + r * count);
                } else if r % 4 == 0 {
                    high = turn(column, r * count);
                }
                values[r] = values[r] * if r < 4 { low[r] } else { low[r % 4] * high };
            }
        }
        butterfly(&mut values, first);
        own.write(0, &values[..first]);
    });

    #[unroll]
    for (done, radix) in [(first, second), (first * second, third)] {
        if radix > 1 {
            let between = (len / (done * radix * last), done * radix);
            let items = [(done, 1), between, (last, pitch)];
            let items = digits(in_columns, (lines, line_pitch), items);
            group.each(data.split(items, [(radix, done)]), |item, mut own| {
                let k = place(item, in_columns, lines, len / radix).1 % done;
                let mut values = [own[0]; LARGEST_RADIX];
                #[unroll]
                for r in 1..radix {
                    values[r] = own[r] * twiddles[k + r * done];
                }
                butterfly(&mut values, radix);
                own.write(0, &values[..radix]);
            });
        }
    }

    let count = len / last;
    let (down, aside) = if in_columns { (lines, 1) } else { (1, len) };
    let items = digits(in_columns, (lines, aside), [(count, down), (1, 0), (1, 0)]);
    group.each(y.split(items, [(last, count * down)]), |item, mut own| {
        let (line, k) = place(item, in_columns, lines, count);
        let mut values = [data[line * line_pitch + k]; LARGEST_RADIX];
        #[unroll]
        for r in 1..last {
            values[r] = data[line * line_pitch + k + r * pitch] * twiddles[k + r * count];
        }
        butterfly(&mut values, last);
        let mut outputs = [Y::from_complex(zero::<T>()); LARGEST_RADIX];
        #[unroll]
        for r in 0..last {
            if extras.has_after {
                values[r] = values[r] * after[(k + r * count).min(after.len() - 1)].conj();
            }
            outputs[r] = scales.output::<Y>(values[r]);
        }
        own.write(0, &outputs[..last]);
    });
}

/// Ends a transform of several passes whose last cannot: it keeps the first results, and
/// multiplies them as [`fft_pass`] would.
#[kernel(fast_math)]
pub fn fft_crop<T: FftFloat, Y: FftElement<Real = T>>(
    item: Item,
    #[each] y: &mut Y,
    x: &[Complex<T>],
    after: &[Complex<T>],
    lengths: Lengths,
    scales: Scales<T>,
) {
    let block = lengths.kept * lengths.inner;
    let (outer, within) = (item.id() / block, item.id() % block);
    let mut z = x[outer * lengths.stored * lengths.inner + within];
    if let Some(factor) = after.get(within / lengths.inner) {
        z = z * factor.conj();
    }
    *y = scales.output::<Y>(z);
}

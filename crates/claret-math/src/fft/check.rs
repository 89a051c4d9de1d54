//! The checks of the transforms' kernels. Each runs a kernel on noise, on the device and then on the
//! host, where rustc has compiled it and the driver has no part.

use claret::{Error, ErrorKind, Queue, Result};
use claret_kernel::Real;
use num_complex::Complex;

use super::kernel::{Extras, Lengths, Scales, fft_crop, fft_pass};
use super::pairs::{fft_unpair, fine_bits, turns};
use super::plan::Pass;
use super::{FftElement, FftFloat};
use crate::checks::{name_of, noise, require};

/// How far a result may be from the host's, as a multiple of `EPSILON` and of the largest result.
const TOLERANCE: f64 = 64.0;

/// Succeeds if [`fft_pass`] can be trusted with these arguments.
pub fn pass<T, X, Y>(queue: &Queue, pass: Pass, extras: Extras, lengths: Lengths) -> Result<()>
where
    T: FftFloat,
    X: FftElement<Real = T>,
    Y: FftElement<Real = T>,
{
    let case = (shortened(pass), extras, lengths.kept < pass.whole);
    require(queue, run_pass::<T, X, Y>, case, || {
        names::<T>(format!("in a pass of {} points", pass.len()))
    })
}

/// Succeeds if [`fft_crop`] can be trusted.
pub fn crop<T: FftFloat, Y: FftElement<Real = T>>(queue: &Queue) -> Result<()> {
    require(queue, run_crop::<T, Y>, (), || {
        names::<T>("keeping the first results".into())
    })
}

/// Succeeds if [`fft_unpair`] can be trusted.
pub fn unpair<T: FftFloat, Y: FftElement<Real = T>>(queue: &Queue) -> Result<()> {
    require(queue, run_unpair::<T, Y>, (), || {
        names::<T>("separating pairs of real samples".into())
    })
}

fn names<T>(way: String) -> [String; 2] {
    [format!("Fourier transforms of {}", name_of::<T>()), way]
}

/// The same pass in a transform whose other passes are just long enough to need two groups. So a
/// check does not grow with the length, and a transform of one pass is checked in its own program.
fn shortened(pass: Pass) -> Pass {
    let later = pass.whole / (pass.done * pass.len());
    let done = pass
        .done
        .min(if pass.is_strided { 2 } else { pass.lines + 1 });
    Pass {
        whole: done * pass.len() * later.min(2),
        done,
        ..pass
    }
}

fn run_pass<T, X, Y>(queue: &Queue, (pass, extras, crops): (Pass, Extras, bool)) -> Result<()>
where
    T: FftFloat,
    X: FftElement<Real = T>,
    Y: FftElement<Real = T>,
{
    let half = |is_halved: bool, len: usize| if is_halved { len / 2 + 1 } else { len };
    let signal = half(extras.pads && extras.has_before, pass.whole);
    // There is more than one group, and the last overhangs.
    let lengths = Lengths {
        outer: if pass.in_columns() { 2 } else { pass.lines + 1 },
        inner: if pass.is_strided { pass.lines + 1 } else { 1 },
        stored: half(extras.mirrors, signal),
        signal,
        kept: half(crops, pass.whole),
    };
    let (lines, tile) = (lengths.outer * lengths.inner, pass.tile(lengths));
    let (x, twiddles) = (sample::<X>(0, lines * lengths.stored), pass.twiddles());
    let (before, after) = (sample(1, signal), sample(2, lengths.kept));
    let mut y = sample::<Y>(3, lines * lengths.kept);

    let mut on_device = queue.upload(&y)?;
    fft_pass(
        queue,
        &mut on_device,
        &queue.upload(&x)?,
        &queue.upload(&twiddles)?,
        &queue.upload(&before)?,
        &queue.upload(&after)?,
        tile,
        lengths,
        scales(),
        pass,
        extras,
    )?;
    let scales = scales();
    fft_pass::on_host(
        &mut y, &x, &twiddles, &before, &after, tile, lengths, scales, pass, extras,
    )?;
    compare(&queue.download(&on_device)?, &y)
}

fn run_crop<T: FftFloat, Y: FftElement<Real = T>>(queue: &Queue, (): ()) -> Result<()> {
    let mut lengths = Lengths::complex(2, 50, 3);
    lengths.kept = 26;
    // Only some of the results have a factor.
    let (x, after) = (sample(0, 2 * 50 * 3), sample(1, 20));
    let mut y = sample::<Y>(2, 2 * 26 * 3);
    let mut on_device = queue.upload(&y)?;
    let (from, factors) = (queue.upload(&x)?, queue.upload(&after)?);
    fft_crop(queue, &mut on_device, &from, &factors, lengths, scales())?;
    fft_crop::on_host(&mut y, &x, &after, lengths, scales())?;
    compare(&queue.download(&on_device)?, &y)
}

fn run_unpair<T: FftFloat, Y: FftElement<Real = T>>(queue: &Queue, (): ()) -> Result<()> {
    let (rows, half) = (3, 100);
    let (x, turns, fine_bits) = (sample(0, rows * half), turns(half), fine_bits(half));
    let mut y = sample::<Y>(1, rows * (half + 1));
    let mut on_device = queue.upload(&y)?;
    let (from, table) = (queue.upload(&x)?, queue.upload(&turns)?);
    fft_unpair(queue, &mut on_device, &from, &table, half, fine_bits)?;
    fft_unpair::on_host(&mut y, &x, &turns, half, fine_bits)?;
    compare(&queue.download(&on_device)?, &y)
}

fn scales<T: FftFloat>() -> Scales<T> {
    let [input_im, output_re, output_im] = [-1.0, 0.5, -0.75].map(T::from_f64);
    Scales {
        input_im,
        output_re,
        output_im,
    }
}

/// Numbers whose parts are between -1 and 1, and never 0.
fn sample<E: FftElement>(seed: usize, len: usize) -> Vec<E> {
    let part = |at| Real::from_f64((f64::from(noise(seed << 24 | at)) - 127.5) / 128.0);
    let number = |at| E::from_complex(Complex::new(part(2 * at), part(2 * at + 1)));
    (0..len).map(number).collect()
}

fn compare<T: FftFloat, Y: FftElement<Real = T>>(got: &[Y], expected: &[Y]) -> Result<()> {
    let epsilon = match size_of::<T>() {
        4 => f32::EPSILON.into(),
        _ => f64::EPSILON,
    };
    let norms = expected.iter().map(|y| y.to_complex().norm_sqr());
    let limit = norms.fold(T::ZERO, T::max) * T::from_f64((TOLERANCE * epsilon).powi(2));
    for (at, (got, expected)) in got.iter().zip(expected).enumerate() {
        let (got, expected) = (got.to_complex(), expected.to_complex());
        // A NaN is not close.
        let is_close = (got - expected).norm_sqr() <= limit;
        if !is_close {
            let [got, expected] = [got, expected].map(|z| (z.re, z.im));
            let message = format!("it gave {got:?} at position {at}, not {expected:?}");
            return Err(Error::new(ErrorKind::WrongResult, message));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::plan::{passes, small_factors};
    use super::super::tuning::{CPU, GPU};
    use super::shortened;

    #[test]
    fn a_long_transform_is_checked_on_a_short_one_with_the_same_stages() {
        for len in [1 << 24, 1 << 31, 3usize.pow(19), 10_000_000] {
            let primes = small_factors(len).unwrap();
            for (tuning, inner) in [(GPU, 1), (GPU, 9), (CPU, 1), (CPU, 9)] {
                for pass in passes(&primes, inner, 8, tuning) {
                    let short = shortened(pass);
                    assert!(short.whole < 1 << 17, "{short:?}");
                    assert_eq!(short.done > 1, pass.done > 1);
                    assert_eq!(short.radices, pass.radices);
                }
            }
        }
    }
}

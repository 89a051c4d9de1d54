//! The transform along one axis.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use claret::{Buffer, Error, ErrorKind, Queue, QueueLocal, Result, Slice};
use num_complex::Complex;

use super::butterfly::{root, zero};
use super::check;
use super::kernel::{Extras, Lengths, Scales, fft_crop, fft_pass};
use super::pairs::{fft_unpair, fine_bits, turns};
use super::plan::{Pass, longest_line, passes, small_factors};
use super::tables::{self, Table};
use super::tuning::Tuning;
use super::{FftElement, FftFloat};

/// A transform of a row-major array that is not empty.
#[derive(Clone, Copy)]
pub struct Transform<'a, T: FftFloat> {
    lengths: Lengths,
    scales: Scales<T>,
    mirrors: bool,
    before: Option<&'a Slice<Complex<T>>>,
    after: Option<&'a Slice<Complex<T>>>,
}

impl<T: FftFloat> Transform<'_, T> {
    pub fn forward(lengths: Lengths) -> Self {
        Self {
            lengths,
            scales: Scales::ONES,
            mirrors: false,
            before: None,
            after: None,
        }
    }

    /// With `mirrors`, the input is the first half of a real signal's spectrum.
    pub fn inverse(lengths: Lengths, mirrors: bool) -> Self {
        let scale = T::from_f64(1.0 / lengths.signal as f64);
        let scales = Scales {
            input_im: -T::ONE,
            output_re: scale,
            output_im: -scale,
        };
        Self {
            scales,
            mirrors,
            ..Self::forward(lengths)
        }
    }

    pub fn run<X, Y>(self, queue: &Queue, x: &Slice<X>) -> Result<Buffer<Y>>
    where
        X: FftElement<Real = T>,
        Y: FftElement<Real = T>,
    {
        self.check_room::<Y>(queue, self.lengths.kept)?;
        if self.gains_by_pairs::<X>(queue)
            && let Ok(pairs) = x.cast()
        {
            match self.in_pairs(queue, &pairs) {
                Err(error) if error.kind() == ErrorKind::WrongResult => {}
                outcome => return outcome,
            }
        }
        if let Some(primes) = small_factors(self.lengths.signal) {
            return self.by_factors(queue, x, &primes);
        }
        match self.by_convolution(queue, x) {
            // A filter that was computed behind a failed command must not spoil its length for good.
            Err(error) if error.kind() == ErrorKind::Poisoned => {
                tables::forget_all(queue).and_then(|()| self.by_convolution(queue, x))
            }
            outcome => outcome,
        }
    }

    /// Refuses an array with `len` elements along the axis, before plans and tables are made for it.
    fn check_room<E>(self, queue: &Queue, len: usize) -> Result<()> {
        let (device, Lengths { outer, inner, .. }) = (queue.device(), self.lengths);
        let limit = device.max_alloc_size().min(isize::MAX as u64);
        let bytes = (outer * inner) as u128 * len as u128 * size_of::<E>() as u128;
        if bytes <= limit.into() {
            return Ok(());
        }
        let message = format!(
            "this transform of {} points needs an array of {bytes} bytes; \
             the largest buffer on {} is {limit} bytes",
            self.lengths.signal,
            device.name()
        );
        Err(Error::new(ErrorKind::OutOfMemory, message))
    }

    /// Whether it is `rfft` of rows that take several passes. In one, it moves only what it must.
    fn gains_by_pairs<X>(self, queue: &Queue) -> bool {
        let Lengths {
            inner,
            signal,
            kept,
            ..
        } = self.lengths;
        let is_rfft = size_of::<X>() == size_of::<T>() && kept < signal;
        is_rfft
            && inner == 1
            && signal.is_multiple_of(2)
            && signal > longest_line(size_of::<Complex<T>>(), Tuning::of(queue.device()))
    }

    /// `rfft` of the signals whose neighbouring samples are the parts of `pairs`.
    fn in_pairs<Y>(self, queue: &Queue, pairs: &Slice<Complex<T>>) -> Result<Buffer<Y>>
    where
        Y: FftElement<Real = T>,
    {
        check::unpair::<T, Y>(queue)?;
        let Lengths { outer, signal, .. } = self.lengths;
        let half = signal / 2;
        let z: Buffer<Complex<T>> =
            Self::forward(Lengths::complex(outer, half, 1)).run(queue, pairs)?;
        let turns =
            Table::Turns(signal).get_or_make(queue, || tables::upload(queue, &turns::<T>(half)))?;
        let mut y = self.output(queue)?;
        fft_unpair(queue, &mut y, &z, &turns, half, fine_bits(half)).map(|()| y)
    }

    /// Bluestein's algorithm. With a chirp `c[k] = exp(-πi k² / n)`, the transform is `c` times the
    /// convolution of `c x` with the conjugate of `c`, and that takes two transforms of any length
    /// from `2n - 1` up.
    fn by_convolution<X, Y>(self, queue: &Queue, x: &Slice<X>) -> Result<Buffer<Y>>
    where
        X: FftElement<Real = T>,
        Y: FftElement<Real = T>,
    {
        let len = self.lengths.signal;
        let padded = ([4, 5, 6].into_iter())
            .map(|factor| factor * (2 * len - 1).div_ceil(factor).next_power_of_two())
            .fold(usize::MAX, usize::min);
        self.check_room::<Complex<T>>(queue, padded)?;
        let primes = small_factors(padded).unwrap_or_default();
        let chirp_at = |k: usize| {
            let steps = (k as u128).pow(2) % (2 * len as u128);
            root::<T>(steps as u64, 2 * len as u64)
        };
        let chirp = Table::Chirp(len).get_or_make(queue, || {
            tables::upload(queue, &(0..len).map(chirp_at).collect::<Vec<_>>())
        })?;
        let Lengths { outer, inner, .. } = self.lengths;

        // The first transform gives its conjugate, so that the second can be a forward one too.
        let mut first = Transform {
            before: Some(&chirp),
            ..self
        };
        first.lengths.kept = padded;
        (first.scales.output_re, first.scales.output_im) = (T::ONE, -T::ONE);
        let spectrum: Buffer<Complex<T>> = first.by_factors(queue, x, &primes)?;

        let filter = Table::Filter(len).get_or_make(queue, || {
            let mut taps = vec![zero(); padded];
            for k in 0..len {
                taps[k] = chirp_at(k).unscale(T::from_f64(padded as f64));
                taps[(padded - k) % padded] = taps[k];
            }
            let lengths = Lengths::complex(1, padded, 1);
            // The taps are symmetric, so this is the conjugate of their conjugate's transform.
            Self::forward(lengths).by_factors(queue, &tables::upload(queue, &taps)?, &primes)
        })?;
        let mut second = Transform {
            before: Some(&filter),
            after: Some(&chirp),
            ..Self::forward(Lengths::complex(outer, padded, inner))
        };
        second.lengths.kept = self.lengths.kept;
        second.scales.output_re = self.scales.output_re;
        second.scales.output_im = -self.scales.output_im;
        second.by_factors(queue, &spectrum, &primes)
    }

    /// A kernel with many registers may allow smaller groups than its device does. That shows only
    /// once it is built, so the queue remembers it.
    fn by_factors<X, Y>(self, queue: &Queue, x: &Slice<X>, primes: &[usize]) -> Result<Buffer<Y>>
    where
        X: FftElement<Real = T>,
        Y: FftElement<Real = T>,
    {
        static MOST_ITEMS: QueueLocal<AtomicUsize> = QueueLocal::new();
        let mut tuning = Tuning::of(queue.device());
        let most_items = MOST_ITEMS.get_or_try_init(queue, || Ok(tuning.items.into()))?;
        tuning.items = most_items.load(Relaxed);
        let plan = |tuning| passes(primes, self.lengths.inner, size_of::<Complex<T>>(), tuning);
        loop {
            let passes = plan(tuning);
            let items = passes.iter().map(|pass| pass.items).fold(1, usize::max);
            match self.in_passes(queue, x, &passes) {
                Err(error) if error.kind() == ErrorKind::Unsupported && items > 1 => {
                    tuning.items = items / 2;
                }
                Err(error) if error.kind() == ErrorKind::WrongResult => {
                    return self.in_passes(queue, x, &plan(tuning.simplest()));
                }
                outcome => {
                    return outcome.inspect(|_| _ = most_items.fetch_min(tuning.items, Relaxed));
                }
            }
        }
    }

    fn in_passes<X, Y>(self, queue: &Queue, x: &Slice<X>, passes: &[Pass]) -> Result<Buffer<Y>>
    where
        X: FftElement<Real = T>,
        Y: FftElement<Real = T>,
    {
        let [first, middle @ .., last] = passes else {
            return self.pass(queue, x, passes[0]);
        };
        let Lengths { outer, inner, .. } = self.lengths;
        let plain = Self::forward(Lengths::complex(outer, first.whole, inner));
        let (mut start, mut end) = (self, plain);
        (start.lengths.kept, start.after, start.scales) = (first.whole, None, plain.scales);
        start.scales.input_im = self.scales.input_im;
        (end.lengths.kept, end.scales) = (self.lengths.kept, self.scales);
        end.scales.input_im = T::ONE;

        let mut z: Buffer<Complex<T>> = start.pass(queue, x, *first)?;
        for &pass in middle {
            z = plain.pass(queue, &z, pass)?;
        }
        if end.lengths.kept == first.whole {
            return end.pass(queue, &z, *last);
        }
        check::crop::<T, Y>(queue)?;
        z = plain.pass(queue, &z, *last)?;
        let (mut y, nothing) = (end.output(queue)?, z.slice(..0)?);
        let after = self.after.unwrap_or(&nothing);
        fft_crop(queue, &mut y, &z, after, end.lengths, end.scales).map(|()| y)
    }

    fn output<Y: FftElement>(self, queue: &Queue) -> Result<Buffer<Y>> {
        let Lengths { outer, inner, .. } = self.lengths;
        queue.zeroed((outer * inner).saturating_mul(self.lengths.kept))
    }

    fn pass<X, Y>(self, queue: &Queue, x: &Slice<X>, pass: Pass) -> Result<Buffer<Y>>
    where
        X: FftElement<Real = T>,
        Y: FftElement<Real = T>,
    {
        let (lengths, mut y) = (self.lengths, self.output(queue)?);
        let twiddles = Table::Twiddles(pass)
            .get_or_make(queue, || tables::upload(queue, &pass.twiddles::<T>()))?;
        let extras = Extras {
            pads: self.mirrors || lengths.stored.min(lengths.signal) < pass.whole,
            mirrors: self.mirrors,
            has_before: self.before.is_some(),
            has_after: self.after.is_some(),
        };
        check::pass::<T, X, Y>(queue, pass, extras, lengths)?;
        let [before, after] = [self.before, self.after].map(|it| it.unwrap_or(&twiddles));
        let (tile, scales) = (pass.tile(lengths), self.scales);
        fft_pass(
            queue, &mut y, x, &twiddles, before, after, tile, lengths, scales, pass, extras,
        )?;
        Ok(y)
    }
}

//! Random numbers from Philox4x32-10 (Salmon and others, "Parallel random numbers: as easy as
//! 1, 2, 3", 2011). Each is a function of the seed and its position, so no state is kept.

use std::f64::consts::{FRAC_PI_2, LN_2, SQRT_2};
use std::marker::PhantomData;

use claret::Result;

use crate::chain::{Exact, Traced, checked_length};
use crate::tracer::Tracer;
use crate::{Chain, Expr, Float, Scalar, constant};

/// A seeded source of random numbers, which gives the same bits on every device.
///
/// Its chains take no memory. They are not fit for cryptography.
///
/// ```
/// use claret_algo::prelude::*;
///
/// let queue = claret::Queue::best()?;
/// let (random, darts) = (Random::new(42), 100_000);
/// let points = random.uniform::<f32>(darts).zip(random.stream(1).uniform::<f32>(darts));
/// let hits = points.filter(|(x, y)| (x * x + y * y).lt(1.0)).count(&queue)?;
/// assert!((4.0 * hits as f64 / darts as f64 - std::f64::consts::PI).abs() < 0.02);
/// # Ok::<(), claret::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "philox")]
pub struct Random {
    seed: u64,
    stream: u64,
}

impl Random {
    /// Stream 0 of a seed, which is Philox's key.
    pub fn new(seed: u64) -> Self {
        Self { seed, stream: 0 }
    }

    /// Another stream of the same seed, independent of the rest: the upper half of the counter.
    ///
    /// Chains from one stream draw on the same bits, so take a new one for each use.
    #[must_use]
    pub fn stream(self, stream: u64) -> Self {
        Self { stream, ..self }
    }

    /// `len` numbers spread evenly: floats from 0 up to but not including 1, integers over their
    /// whole type. Each takes one of Philox's words, or two if it has 64 bits.
    pub fn uniform<T: Scalar>(self, len: usize) -> Uniform<T> {
        Uniform {
            random: self,
            len,
            of: PhantomData,
        }
    }

    /// `len` numbers from the normal distribution of mean 0 and standard deviation 1.
    pub fn normal<T: Float>(self, len: usize) -> Normal<T> {
        Normal {
            uniform: self.uniform(len),
        }
    }

    /// The four words at a counter.
    fn block(self, counter: Expr<u64>) -> [Expr<u32>; 4] {
        let halves = |whole: Expr<u64>| [whole.cast::<u32>(), (whole >> constant(32)).cast()];
        // Each use of a captured value is an argument, so these are captured once.
        let ([a, b], [c, d]) = (halves(counter), halves(Expr::from(self.stream).cast()));
        let (mut words, mut key) = ([a, b, c, d], halves(Expr::from(self.seed).cast()));
        for _ in 0..10 {
            let [low_0, high_0] = halves(words[0].cast::<u64>() * constant(0xd251_1f53));
            let [low_2, high_2] = halves(words[2].cast::<u64>() * constant(0xcd9e_8d57));
            words = [
                high_2 ^ words[1] ^ key[0],
                low_2,
                high_0 ^ words[3] ^ key[1],
                low_0,
            ];
            key = [
                key[0] + constant(0x9e37_79b9),
                key[1] + constant(0xbb67_ae85),
            ];
        }
        words
    }

    /// The bits of the numbers at `at` with its lowest bit clear and set.
    fn pair<T: Scalar>(self, at: Expr<u64>) -> [Expr<T::Bits>; 2] {
        if T::KIND.size() == 8 {
            let [a, b, c, d] = self.block(at >> constant(1)).map(Expr::cast::<u64>);
            return [a | b << constant(32), c | d << constant(32)].map(Expr::cast);
        }
        let [a, b, c, d] = self.block(at >> constant(2));
        let upper = has_bit(at, 2);
        [upper.select(c, a), upper.select(d, b)].map(Expr::cast)
    }
}

fn has_bit(value: Expr<u64>, bit: u64) -> Expr<bool> {
    (value & constant(bit)).ne(constant(0))
}

/// The float from 0 up to 1 that the highest of `bits` make.
fn unit<T: Scalar>(bits: Expr<T::Bits>) -> Expr<T> {
    let (width, digits) = if T::KIND.size() == 8 {
        (64, 53)
    } else {
        (32, 24)
    };
    let whole = (bits >> constant(width - digits)).cast::<T>();
    whole * constant(1.0 / (1u64 << digits) as f32).cast::<T>()
}

/// See [`Random::uniform`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct Uniform<T> {
    random: Random,
    len: usize,
    of: PhantomData<T>,
}

impl<T: Scalar> Chain for Uniform<T> {
    type Item = T;
    type Length = Exact;

    fn bound(&self) -> Result<usize> {
        checked_length(self.len as u64)
    }

    fn extent<'a>(&'a self, _: &mut Tracer<'a>) -> Expr<u64> {
        (self.len as u64).into()
    }

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<Expr<T>> {
        tracer.mark_random();
        let [even, odd] = self.random.pair::<T>(at);
        let bits = has_bit(at, 1).select(odd, even);
        Traced::new(if T::KIND.is_float() {
            unit(bits)
        } else {
            Expr::from_bits(bits)
        })
    }
}

/// See [`Random::normal`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct Normal<T> {
    uniform: Uniform<T>,
}

impl<T: Float> Chain for Normal<T> {
    type Item = T;
    type Length = Exact;

    fn bound(&self) -> Result<usize> {
        self.uniform.bound()
    }

    fn extent<'a>(&'a self, tracer: &mut Tracer<'a>) -> Expr<u64> {
        self.uniform.extent(tracer)
    }

    /// The Box-Muller transform of each pair of uniform numbers. Devices differ in the last bits
    /// of `ln`, `sqrt`, `cos` and even division, so this only adds and multiplies.
    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<Expr<T>> {
        tracer.mark_random();
        let [first, second] = self.uniform.random.pair::<T>(at).map(unit::<T>);
        let square = ln(number::<T>(1.0) - first) * number(-2.0);
        let radius = square
            .gt(number(0.0))
            .select(square * inverse_sqrt(square), number(0.0));
        let (cos, sin) = cos_sin_of_turns(second);
        Traced::new(radius * has_bit(at, 1).select(sin, cos))
    }
}

fn number<T: Float>(value: f64) -> Expr<T> {
    constant(T::nearest(value))
}

/// The first terms of a power series in `x`: `single` of them for `f32` and twice that for `f64`.
fn series<T: Float>(x: Expr<T>, single: usize, coefficient: impl Fn(usize) -> f64) -> Expr<T> {
    let last = single * T::KIND.size() / 4 - 1;
    (0..last).rev().fold(number(coefficient(last)), |sum, k| {
        sum * x + number(coefficient(k))
    })
}

/// For a positive `x`, by Newton's method from a guess that halves the exponent.
fn inverse_sqrt<T: Float>(x: Expr<T>) -> Expr<T> {
    let one = number::<T>(1.0).to_bits();
    let halved = |bits: Expr<T::Bits>| bits >> constant(1);
    let guess = Expr::<T>::from_bits(one + halved(one) - halved(x.to_bits()));
    let steps = if T::KIND.size() == 8 { 5 } else { 4 };
    (0..steps).fold(guess, |y, _| {
        y * (number::<T>(1.5) - number::<T>(0.5) * x * y * y)
    })
}

/// For an `x` above 0 and at most 1.
fn ln<T: Float>(x: Expr<T>) -> Expr<T> {
    // Takes out a power of two that leaves from 1 / sqrt(2) to sqrt(2).
    let shift = constant(T::MANTISSA_DIGITS - 1);
    let halvings = (number::<T>(SQRT_2).to_bits() - x.to_bits()) >> shift;
    let near_one = Expr::<T>::from_bits(x.to_bits() + (halvings << shift));
    let root = inverse_sqrt(near_one + number(1.0));
    let ratio = (near_one - number(1.0)) * root * root;
    let atanh = ratio * series(ratio * ratio, 5, |k| 1.0 / (2 * k + 1) as f64);
    number::<T>(2.0) * atanh - halvings.cast::<T>() * number(LN_2)
}

/// For an angle of from 0 to 1 whole turns.
fn cos_sin_of_turns<T: Float>(turns: Expr<T>) -> (Expr<T>, Expr<T>) {
    let quarters = turns * number(4.0);
    let nearest = (quarters + number(0.5)).cast::<u32>();
    let angle = (quarters - nearest.cast::<T>()) * number(FRAC_PI_2);
    let inverse_factorial = |n: usize| 1.0 / (1..=n).map(|k| k as f64).product::<f64>();
    let cos = series(-angle * angle, 5, |k| inverse_factorial(2 * k));
    let sin = angle * series(-angle * angle, 5, |k| inverse_factorial(2 * k + 1));
    let (cos, sin) = has_bit(nearest.cast(), 1).select_tuple((-sin, cos), (cos, sin));
    has_bit(nearest.cast(), 2).select_tuple((-cos, -sin), (cos, sin))
}

//! Short transforms, which one item computes in its registers.
//!
//! Their lengths are fixed, so the loops unroll and each root of unity becomes a constant.

use std::f64::consts::FRAC_PI_2;

use claret_kernel::prelude::*;
use num_complex::Complex;

use super::FftFloat;

/// The longest transform that an item computes alone.
pub const LARGEST_RADIX: usize = 32;

/// The primes up to that. A length with any other factor needs Bluestein's algorithm.
pub const PRIMES: [usize; 11] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31];

/// The values of a short transform, followed by some that are unused.
pub type Values<T> = [Complex<T>; LARGEST_RADIX];

#[device]
pub fn zero<T: FftFloat>() -> Complex<T> {
    Complex::new(T::ZERO, T::ZERO)
}

/// `z` times `(-i)^count`, exactly.
#[device]
fn quarter_turns<T: FftFloat>(z: Complex<T>, count: usize) -> Complex<T> {
    match count % 4 {
        0 => z,
        1 => Complex::new(z.im, -z.re),
        2 => Complex::new(-z.re, -z.im),
        _ => Complex::new(-z.im, z.re),
    }
}

/// `exp(-2πi k / n)`. The angle is reduced to an eighth of a turn before it is rounded.
#[device]
pub fn root<T: FftFloat>(k: u64, n: u64) -> Complex<T> {
    let quarters = (4 * k + n / 2) / n;
    let angle = FRAC_PI_2 * ((quarters * n) as f64 - (4 * k) as f64) / n as f64;
    let nearest = Complex::new(T::from_f64(angle.cos()), T::from_f64(angle.sin()));
    quarter_turns(nearest, quarters as usize)
}

/// `z` times `exp(-2πi k / n)`.
#[device]
fn turned<T: FftFloat>(z: Complex<T>, k: usize, n: usize) -> Complex<T> {
    match 4 * k % n {
        0 => quarter_turns(z, 4 * k / n),
        _ => z * root::<T>(k as u64, n as u64),
    }
}

#[device]
fn least_factor(len: usize) -> usize {
    #[unroll]
    for prime in PRIMES {
        if len.is_multiple_of(prime) {
            return prime;
        }
    }
    len
}

/// Transforms the first `prime` values. Outputs `k` and `prime - k` share their products.
#[device]
fn transform_prime<T: FftFloat>(x: &Values<T>, prime: usize) -> Values<T> {
    let mut y = *x;
    if prime == 2 {
        (y[0], y[1]) = (x[0] + x[1], x[0] - x[1]);
        return y;
    }
    #[unroll]
    for k in 1..prime.div_ceil(2) {
        y[0] = y[0] + (x[k] + x[prime - k]);
        let (mut even, mut odd) = (x[0], zero::<T>());
        #[unroll]
        for j in 1..prime.div_ceil(2) {
            let w = root::<T>((j * k % prime) as u64, prime as u64);
            even = even + (x[j] + x[prime - j]).scale(w.re);
            let term = (x[j] - x[prime - j]).scale(w.im);
            odd = if j == 1 { term } else { odd + term };
        }
        y[k] = even - quarter_turns(odd, 1);
        y[prime - k] = even + quarter_turns(odd, 1);
    }
    y
}

/// Transforms the first `len` values, by Stockham's algorithm over the prime factors of `len`.
#[device]
pub fn butterfly<T: FftFloat>(values: &mut Values<T>, len: usize) {
    let mut done = 1;
    #[unroll]
    for _ in 0..len.ilog2() {
        if done < len {
            let prime = least_factor(len / done);
            let (count, source) = (len / prime, *values);
            #[unroll]
            for j in 0..count {
                let (mut x, k) = (source, j % done);
                #[unroll]
                for r in 0..prime {
                    x[r] = turned(source[j + r * count], k * r, done * prime);
                }
                let y = transform_prime(&x, prime);
                #[unroll]
                for r in 0..prime {
                    values[(j - k) * prime + k + r * done] = y[r];
                }
            }
            done *= prime;
        }
    }
}

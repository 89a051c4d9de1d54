//! Each kernel here means on the device what rustc makes of it on the host.

#![forbid(unsafe_code)]
// The longer forms are what is tested.
#![allow(
    clippy::manual_find,
    clippy::manual_is_multiple_of,
    clippy::manual_range_patterns,
    clippy::unnecessary_cast
)]

use std::ops::{Add, AddAssign, Mul, Neg};

use claret::Result;
use claret::vector::Float4;
use claret_kernel::prelude::*;
use claret_kernel::{Helper, Random};

use crate::{assert_close, floats, start};

/// Defines a test that a function of a number gives the same results on both sides.
macro_rules! agrees {
    ($test:ident, $function:ident, $len:literal) => {
        #[test]
        fn $test() -> Result<()> {
            #[kernel]
            fn apply(#[each] y: &mut [u64; $len], #[each] x: u32, all: &[u32]) {
                *y = $function(x, all);
            }

            let (queue, mut random) = start()?;
            let mut x: Vec<u32> = (0..200)
                .map(|_| random.u32(..) >> random.u32(..32))
                .collect();
            x.extend([0, 1, 2, 3, u32::MAX, 1 << 31]);
            let mut y = queue.zeroed(x.len())?;
            apply(&queue, &mut y, &queue.upload(&x)?, &queue.upload(&x[..23])?)?;
            for (found, &input) in queue.download(&y)?.iter().zip(&x) {
                assert_eq!(*found, $function(input, &x[..23]), "{input}");
            }
            Ok(())
        }
    };
}

#[device]
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Small = 3,
    Even,
    None = -1,
}

const PRIMES: [u32; 5] = [2, 3, 5, 7, 11];

#[device]
fn least_factor(x: u32) -> Option<u32> {
    for prime in PRIMES {
        if x % prime == 0 {
            return Some(prime);
        }
    }
    None
}

#[device]
fn two_factors(x: u32) -> Option<(u32, u32)> {
    let first = least_factor(x)?;
    let Some(second @ 3..) = least_factor(x / first) else {
        return None;
    };
    Some((first, second))
}

#[device]
fn control(x: u32, all: &[u32]) -> [u64; 8] {
    let kind = match x {
        0 | 1 | 2..=9 => Kind::Small,
        n if n % 2 == 0 => Kind::Even,
        _ => Kind::None,
    };
    let (mut n, mut steps) = (x as u64 % 1000 + 1, 0);
    while n != 1 {
        n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
        steps += 1;
    }
    let (mut best, mut pairs) = (None, 0);
    'outer: for (i, a) in all.iter().enumerate() {
        for &b in &all[..i] {
            if b > x {
                continue 'outer;
            } else if (a ^ b ^ x) % 61 == 0 {
                break 'outer;
            }
            pairs += 1;
        }
        if best.is_none() || matches!(best, Some(old) if old < a) {
            best = Some(a);
        }
    }
    let (mut a, mut b) = (0u64, 1);
    let fibonacci = loop {
        (a, b) = (b, a + b);
        if b > x as u64 {
            break a;
        }
    };
    let index = x as usize % 40;
    let guarded = index < all.len() && all[index] > 100 || x == 3;
    let factors = two_factors(x).map_or(0, |(first, second)| first * 100 + second);
    let best = best.copied().unwrap_or(7);
    let kind = kind as i64 as u64 ^ u64::from(kind == Kind::Even);
    [
        kind,
        steps,
        pairs,
        best as u64,
        fibonacci,
        guarded as u64,
        factors as u64,
        3_000_000_000 as u64,
    ]
}

agrees!(branches_loops_and_options, control, 8);

#[device]
fn iterators(x: u32, all: &[u32]) -> [u64; 10] {
    let (n, wide) = (x as usize % 7 + 1, |value: &u32| *value as u64);
    let mut counts = [0u64; 100];
    all.iter()
        .for_each(|value| counts[(value ^ x) as usize % 100] += 1);
    let mut sorted: [u32; 6] = std::array::from_fn(|at| all[at] ^ x);
    for end in (1..sorted.len()).rev() {
        for at in 0..end {
            if sorted[at] > sorted[at + 1] {
                sorted.swap(at, at + 1);
            }
        }
    }
    let before = sorted;
    for value in &mut sorted[1..=3] {
        *value /= 2;
    }
    let hash = |sum: u64, value: u64| sum.wrapping_mul(31).wrapping_add(value);
    [
        all.iter().skip(n).step_by(n).rev().map(wide).fold(0, hash),
        all.iter()
            .zip(all.iter().rev().take(n))
            .map(|(a, b)| wide(a) ^ wide(b))
            .sum(),
        all.chunks(n)
            .map(|chunk| chunk.iter().map(wide).sum())
            .fold(0, hash),
        all.windows(2)
            .filter(|pair| pair[0] < pair[1].wrapping_add(x))
            .count() as u64,
        all.iter().position(|&value| value > x).unwrap_or(99) as u64,
        (-3..=n as i32).map(|step| step as u64).fold(0, hash),
        counts.into_iter().fold(0, hash),
        sorted
            .iter()
            .zip(before)
            .map(|(a, b)| wide(a) + b as u64)
            .fold(0, hash),
        if let [first, .., last] = &all[n..] {
            wide(first) + wide(last)
        } else {
            0
        },
        PRIMES[n % 5] as u64 + all.get(n * 4).map_or(1, wide),
    ]
}

agrees!(iterators_slices_and_private_arrays, iterators, 10);

#[device]
fn integers(x: u32, all: &[u32]) -> [u64; 16] {
    let (signed, other, float) = (x as i32, all[x as usize % 23], f32::from_bits(x));
    [
        (x as i8).wrapping_mul(other as i8) as u64,
        (x as u16).wrapping_mul(other as u16) as u64,
        signed.rem_euclid(-7) as u64 ^ (signed.div_euclid(-7) as u64) << 8,
        signed.checked_mul(other as i32).unwrap_or(5) as u64,
        x.checked_add(other).unwrap_or(6) as u64,
        signed.abs_diff(other as i32) as u64,
        (x as u8).rotate_right(other) as u64 | (x.rotate_left(7) as u64) << 8,
        (signed >> (other % 32)) as u64,
        (x.leading_zeros() << 16 | x.trailing_zeros() << 8 | x.count_ones()) as u64,
        (x as u64).reverse_bits() ^ x.swap_bytes() as u64,
        (x as u64 % 13).pow(other % 11),
        x.div_ceil(3) as u64 + (x as u64).next_power_of_two(),
        (float as i16) as u64 ^ float as u64,
        u32::from_be_bytes(x.to_le_bytes()) as u64,
        (signed as i16)
            .saturating_sub(other as i16)
            .clamp(-20_000, 9) as u64,
        Random::new(9).stream(other as u64).bits(x as usize) as u64,
    ]
}

agrees!(the_methods_of_integers, integers, 16);

#[device]
#[derive(Clone, Copy, PartialEq)]
struct Pair<T> {
    a: T,
    b: T,
}

#[device]
impl<T: Add<Output = T>> Add for Pair<T> {
    type Output = Self;

    fn add(self, other: Self) -> Self::Output {
        Self {
            a: self.a + other.a,
            b: self.b + other.b,
        }
    }
}

#[device]
impl Mul<Pair<i64>> for i64 {
    type Output = Pair<i64>;

    fn mul(self, Pair { a, b }: Pair<i64>) -> Pair<i64> {
        Pair {
            a: self * a,
            b: self * b,
        }
    }
}

#[device]
impl Neg for Pair<i64> {
    type Output = Self;

    fn neg(self) -> Self {
        Self { a: -self.a, ..self }
    }
}

#[device]
impl AddAssign<i64> for Pair<i64> {
    fn add_assign(&mut self, step: i64) {
        self.b += step;
    }
}

#[device]
trait Measure {
    const SCALE: u64;

    fn size(&self) -> u64;

    fn scaled(&self) -> u64 {
        self.size() * Self::SCALE
    }
}

#[device]
impl Measure for Pair<i64> {
    const SCALE: u64 = 3;

    fn size(&self) -> u64 {
        self.a.unsigned_abs() + self.b.unsigned_abs()
    }
}

#[device]
struct Window<'a>(&'a [u32], usize);

#[device]
impl Window<'_> {
    fn advance(&mut self) -> u32 {
        self.1 += 1;
        self.0[self.1]
    }
}

#[device]
fn twice<T: Copy + Add<Output = T>>(value: T) -> T {
    value + value
}

#[device]
fn total<M: Measure, const N: usize>(all: &[M; N], mut change: impl FnMut(u64) -> u64) -> u64 {
    let mut sum = N as u64;
    for one in all {
        sum += change(one.scaled());
    }
    sum
}

#[device]
fn structs(x: u32, all: &[u32]) -> [u64; 5] {
    let pair = Pair { a: x as i64, b: -5 };
    let mut other = -(2 * twice(pair));
    other += 4;
    let mut calls = 0;
    let sum = total(&[pair, other], |size| {
        calls += 1;
        size * calls
    });
    let larger = if x % 2 == 0 { &pair } else { &other };
    let mut window = Window(all, x as usize % 9);
    let stepped = window.advance() ^ window.advance();
    [
        sum,
        calls,
        larger.size(),
        (*larger == pair) as u64,
        twice(stepped as u64),
    ]
}

agrees!(structs_operators_traits_and_closures, structs, 5);

#[kernel]
fn polynomial<T: Real>(#[each] y: &mut T, #[each] x: T, terms: [T; 3]) {
    *y = terms.iter().fold(T::ZERO, |sum, &term| sum * x + term) - T::from_f64(0.1) * x.abs();
}

#[kernel]
fn functions(#[each] y: &mut Float4, #[each] x: f32) {
    let mut v = Float4::new(
        x.sin(),
        x.exp(),
        x.powi(-2).min(9.0),
        (1.0 + 2.0 + x).sqrt(),
    ) * 0.5;
    v.y += x.atan2(0.3);
    *y = v - Float4::splat(x.fract());
}

#[test]
fn floats_round_as_on_the_host() -> Result<()> {
    let (queue, mut random) = start()?;
    let x = floats(&mut random, 999);
    // A slice at any offset will do.
    let (on_device, terms) = (queue.upload(&x)?, [0.3, -1.7, 2.9]);
    let (mut y, mut expected) = (queue.zeroed(998)?, vec![0.0; 998]);
    polynomial(&queue, &mut y, &on_device.slice(1..)?, terms)?;
    polynomial::on_host(&mut expected, &x[1..], terms)?;
    assert_eq!(queue.download(&y)?, expected);

    let (mut y, mut expected) = (queue.zeroed(999)?, vec![Float4::default(); 999]);
    functions(&queue, &mut y, &on_device)?;
    functions::on_host(&mut expected, &x)?;
    let flat = claret::bytemuck::cast_slice;
    assert_close(flat(&queue.download(&y)?), flat(&expected), 2e-6);
    Ok(())
}

#[kernel]
fn fused(#[each] y: &mut u32, #[each] x: [f32; 3]) {
    *y = x[0].mul_add(x[1], x[2]).to_bits();
}

#[test]
fn mul_add_rounds_once_and_keeps_the_sign_of_a_zero() -> Result<()> {
    let (queue, _) = start()?;
    let close = 1.0 + f32::EPSILON;
    let x = [
        [0.0, -0.0, 0.0],
        [0.0, -0.0, -0.0],
        [close, close, -close * close],
    ];
    let mut y = queue.zeroed(3)?;
    fused(&queue, &mut y, &queue.upload(&x)?)?;
    assert_eq!(
        queue.download(&y)?,
        [0.0, -0.0, f32::EPSILON * f32::EPSILON].map(f32::to_bits)
    );
    Ok(())
}

#[cfg(feature = "half")]
#[test]
fn halves_round_as_on_the_host() -> Result<()> {
    use half::f16;

    #[kernel]
    fn mix(#[each] y: &mut f16, #[each] x: f32) {
        let half = f16::from_f32(x);
        *y = if half > f16::ZERO {
            -half * half
        } else {
            half + f16::ONE
        };
    }

    let (queue, mut random) = start()?;
    let (mut x, mut expected) = (floats(&mut random, 500), vec![f16::ZERO; 500]);
    x.iter_mut().for_each(|x| *x += 0.1f32.copysign(*x));
    let mut y = queue.zeroed(500)?;
    mix(&queue, &mut y, &queue.upload(&x)?)?;
    mix::on_host(&mut expected, &x)?;
    assert_eq!(queue.download(&y)?, expected);
    Ok(())
}

#[device]
fn halve(x: u32, by: u32) -> (u32, bool) {
    (x / by, x % by == 0)
}

#[test]
fn a_device_function_is_a_helper_in_the_form() -> Result<()> {
    let (helper, device) = (halve::helper()?, claret::Device::best()?);
    assert_eq!(helper, halve::helper()?);
    assert_eq!((helper.0.parameters.len(), helper.0.results.len()), (2, 2));
    let mut source = claret_form::Source::new(claret_form::Target::of(&device)?);
    assert!(source.function(&helper.0)?.can_fail);
    Ok(())
}

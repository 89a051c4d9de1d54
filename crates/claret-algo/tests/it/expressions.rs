use claret_algo::prelude::*;
use claret_algo::{Primitive, Scalar};
use skips::{Need, lacks};

use crate::support::{is_simulator, queue, values};

/// Runs each `device` expression on every pair of `inputs` in one kernel, and hands its results
/// and those of the `host` expression to `agree`. All results are widened to the type `$Wide`.
macro_rules! compare {
    ($inputs:expr, $Wide:ty, $agree:expr, |$a:ident, $b:ident| { $($device:expr => $host:expr,)* }) => {{
        let inputs = $inputs;
        let names = [$(stringify!($device)),*];
        let cases: Vec<_> = inputs.iter().flat_map(|&a| inputs.iter().flat_map(move |&b| (0..names.len() as u32).map(move |which| (a, b, which)))).collect();
        let a = queue().upload(&cases.iter().map(|case| case.0).collect::<Vec<_>>()).unwrap();
        let b = queue().upload(&cases.iter().map(|case| case.1).collect::<Vec<_>>()).unwrap();
        let which = queue().upload(&cases.iter().map(|case| case.2).collect::<Vec<_>>()).unwrap();
        let chain = a.iter().zip(&b).zip(&which).map(|(($a, $b), which)| pick(which, &[$(widen::<_, $Wide>($device)),*]));
        let got = queue().download(&chain.collect(queue()).unwrap()).unwrap();
        for (($a, $b, which), got) in cases.into_iter().zip(got) {
            let expected = [$($host as $Wide),*][which as usize];
            assert!($agree(got, expected), "{} of {:?} and {:?} gave {got:?}, not {expected:?}", names[which as usize], $a, $b);
        }
    }};
}

fn widen<T: Primitive, Wide: Scalar>(value: Expr<T>) -> Expr<Wide> {
    value.cast()
}

fn pick<T: Scalar>(which: Expr<u32>, choices: &[Expr<T>]) -> Expr<T> {
    (0..)
        .zip(choices)
        .fold(choices[0], |chosen, (at, &choice)| {
            which.eq(constant(at)).select(choice, chosen)
        })
}

macro_rules! integers {
    ($($name:ident: $T:ty,)*) => {$(
        #[test]
        #[allow(clippy::unnecessary_cast, reason = "some casts change nothing for one of the types")]
        fn $name() {
            let edges = [0, 1, 2, 7, 64, !0, <$T>::MIN, <$T>::MAX, <$T>::MAX / 2 + 1];
            // Oclgrind's own add_sat and sub_sat are wrong for the least `long`.
            let odd = <$T>::from(is_simulator());
            let inputs = [&edges[..], &values::<$T>(1, 3)].concat();
            compare!(&inputs, i64, |got, expected| got == expected, |a, b| {
                a + b => a.wrapping_add(b),
                a - b => a.wrapping_sub(b),
                a * b => a.wrapping_mul(b),
                a / b => if b == 0 { 0 } else { a.wrapping_div(b) },
                a % b => if b == 0 { a } else { a.wrapping_rem(b) },
                -a => a.wrapping_neg(),
                5 - a => (5 as $T).wrapping_sub(a),
                !a & b | a ^ 3 => (!a & b | a ^ 3),
                a << b.cast::<u32>() => a.wrapping_shl(b as u32),
                a >> b.cast::<u32>() => a.wrapping_shr(b as u32),
                a.rotate_left(b.cast()) => a.rotate_left(b as u32),
                a.rotate_right(b.cast()) => a.rotate_right(b as u32),
                a.count_ones() => a.count_ones(),
                a.leading_zeros() => a.leading_zeros(),
                a.trailing_zeros() => a.trailing_zeros(),
                a.saturating_add(b | odd) => a.saturating_add(b | odd),
                a.saturating_sub(b | odd) => a.saturating_sub(b | odd),
                a.mul_high(b) => ((a as i128).wrapping_mul(b as i128) >> <$T>::BITS) as $T,
                a.min(b) => a.min(b),
                a.max(b) => a.max(b),
                a.clamp(2, 100) => a.clamp(2, 100),
                a.abs() => (a as i128).unsigned_abs() as $T,
                a.lt(b) ^ a.ge(7) => (a < b) ^ (a >= 7),
                a.le(b) & !a.eq(b) | a.gt(b) & a.ne(1) => a < b || (a > b && a != 1),
                a.cast::<i8>() => a as i8,
                a.cast::<f32>().to_bits() => (a as f32).to_bits(),
            });
        }
    )*};
}

integers! {
    i8_arithmetic_is_rusts: i8,
    u16_arithmetic_is_rusts: u16,
    i32_arithmetic_is_rusts: i32,
    i64_arithmetic_is_rusts: i64,
    u64_arithmetic_is_rusts: u64,
}

macro_rules! floats {
    ($($name:ident: $T:ident,)*) => {$(
        #[test]
        #[allow(clippy::unnecessary_cast, reason = "some casts change nothing for one of the types")]
        fn $name() {
            if size_of::<$T>() == 8 && lacks(Need::Doubles) {
                return;
            }
            let inputs: [$T; 12] = [0.0, -0.0, 1.0, -2.5, 0.1, 3.5, 300.7, -1e19, 3e30, $T::INFINITY, $T::NAN, -$T::NAN];
            let same = |got: $T, expected: $T| got.to_bits() == expected.to_bits() || got.is_nan() && expected.is_nan();
            compare!(&inputs, $T, same, |a, b| {
                a * b + a => a * b + a,
                a.mul_add(b, a) => a.mul_add(b, a),
                -a - b => (-a - b),
                a / b => a / b,
                a % b => a % b,
                a.sqrt() => a.sqrt(),
                a.abs().copysign(b) => a.abs().copysign(b),
                a.floor() => a.floor(),
                a.ceil() => a.ceil(),
                a.round() => a.round(),
                a.round_ties_even() => a.round_ties_even(),
                a.trunc() => a.trunc(),
                a.clamp(-1.0, 2.0) => a.clamp(-1.0, 2.0),
                a.cast::<u8>() => a as u8,
                a.cast::<i32>() => a as i32,
                a.cast::<i64>() => a as i64,
                a.cast::<u64>() => a as u64,
                a.total_lt(b) => u8::from(a.total_cmp(&b).is_lt()),
                a.le(b) => u8::from(a <= b),
                a.is_nan() => u8::from(a.is_nan()),
                a.is_finite() => u8::from(a.is_finite()),
                a.is_infinite() => u8::from(a.is_infinite()),
            });
        }
    )*};
}

floats! {
    f32_arithmetic_is_rusts_to_the_bit: f32,
    f64_arithmetic_is_rusts_to_the_bit: f64,
}

#[test]
fn math_functions_are_close_to_rusts() {
    let close = |got: f32, expected: f32| (got - expected).abs() <= 4e-6 * expected.abs();
    compare!(&[0.125f32, 0.5, 0.9], f32, close, |a, b| {
        a.cbrt() => a.cbrt(),
        a.exp() => a.exp(),
        a.exp2() => a.exp2(),
        a.exp_m1() => a.exp_m1(),
        a.ln() => a.ln(),
        a.ln_1p() => a.ln_1p(),
        a.log2() => a.log2(),
        a.log10() => a.log10(),
        a.sin() => a.sin(),
        a.cos() => a.cos(),
        a.tan() => a.tan(),
        a.asin() => a.asin(),
        a.acos() => a.acos(),
        a.atan() => a.atan(),
        a.sinh() => a.sinh(),
        a.cosh() => a.cosh(),
        a.tanh() => a.tanh(),
        a.powf(b) => a.powf(b),
        a.powi(-3) => a.powi(-3),
        a.atan2(b) => a.atan2(b),
        a.hypot(b) => a.hypot(b),
        (a / a).erf() => 0.842_700_8,
    });
}

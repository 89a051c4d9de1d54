//! Products of row-major matrices into an existing one, beside CLBlast, and cuBLAS or NumPy.

mod clblast;

use std::ops::Mul;

use anyhow::{Result, ensure};
use claret::{Context, DeviceArray, Queue};
use claret_math::{Matmul, MatrixElement};
use rayon::prelude::*;

use crate::Bench;
use crate::array_peer::{self, Dtype, Input};
use crate::data::scramble;
use crate::options::Who;
use crate::race::{Pace, Race};
use crate::report::Unit;
use crate::session::Session;
use crate::trial::Steps;

trait Float: MatrixElement + Dtype + From<f32> + Into<f64> {}

impl Float for f32 {}
impl Float for f64 {}

pub fn benches() -> Vec<Bench> {
    vec![
        bench::<f32>("matmul", |n| [n; 3], &[256, 1024, 4096, 8192], &[256, 1024]),
        bench::<f32>("matmul_odd", |m| [m, m + 4, m + 12], &[1999], &[1027]),
        bench::<f32>("matmul_tall", |m| [m, 64, 64], &[1 << 20], &[1 << 17]),
        bench::<f32>("matmul_deep", |k| [64, 64, k], &[1 << 20], &[1 << 17]),
        bench::<f32>("matmul_narrow", |n| [n, 8, n], &[8191], &[3001]),
        bench::<f32>("matmul_vector", |n| [n, 1, n], &[8191], &[3001]),
        bench::<f32>("matmul_dot", |k| [1, 1, k], &[1 << 26], &[9_000_000]),
        bench::<f32>("matmul_points", |m| [m, 3, 3], &[1 << 24], &[3_000_000]),
        bench::<f64>("matmul_f64", |n| [n; 3], &[1024, 4096], &[1024]),
    ]
}

/// `shape` gives the rows, the columns and the depth for a size.
fn bench<T: Float>(
    name: &str,
    shape: fn(usize) -> [usize; 3],
    on_gpu: &'static [usize],
    on_cpu: &'static [usize],
) -> Bench {
    Bench::new("matmul", name, move |session, name| {
        let device = &session.target.device;
        if size_of::<T>() == 8 && !device.has_f64() {
            return Ok(());
        }
        let queue = Queue::new(&Context::new(device)?)?;
        let usual = if device.is_cpu() { on_cpu } else { on_gpu };
        for size in session.options.sizes_or(usual.iter().copied()) {
            race::<T>(session, &queue, name, size, shape(size))?;
        }
        Ok(())
    })
}

fn race<T: Float>(
    session: &Session,
    queue: &Queue,
    name: &str,
    size: usize,
    sizes: [usize; 3],
) -> Result<()> {
    let [m, n, k] = sizes;
    let numbers = |len: usize, shift: u32| -> Vec<T> {
        let number = |at| (scramble(at as u64) >> shift) as i32 as f32 / i32::MAX as f32;
        (0..len)
            .into_par_iter()
            .map(|at| number(at).into())
            .collect()
    };
    let (left, right) = (numbers(m * k, 0), numbers(k * n, 32));
    let step = (m * n / 61) | 1;
    let entry = |at: usize| -> f64 {
        let row = left[at / n * k..][..k].iter();
        let pairs = row.zip(right[at % n..].iter().step_by(n));
        pairs.map(|(&x, &y)| f64::mul(x.into(), y.into())).sum()
    };
    let expected: Vec<_> = (0..m * n)
        .into_par_iter()
        .step_by(step)
        .map(entry)
        .collect();
    let check = &|found: &[T]| {
        ensure!(
            found.len() == expected.len(),
            "the result has the wrong length"
        );
        // This is too tight for a peer that uses TensorFloat-32.
        let epsilon = if size_of::<T>() == 4 { 1e-7 } else { 2e-16 };
        let bound = epsilon * (100.0 * (k as f64).sqrt() + 2.0 * k as f64);
        for (&found, expected) in found.iter().zip(&expected) {
            let found: f64 = found.into();
            ensure!(
                (found - expected).abs() < bound,
                "wrong result: {found} instead of {expected}"
            );
        }
        Ok(())
    };

    let a = &DeviceArray::upload(queue, [m, k], &left)?;
    let b = &DeviceArray::upload(queue, [k, n], &right)?;
    let mut race = Race::new(session, name, size, Unit::Time);
    for who in [Who::Claret, Who::Clblast] {
        let multiply = move |c: &mut DeviceArray<T>| {
            match who {
                Who::Claret => a.matmul_into(queue, b, c)?,
                _ => clblast::multiply(queue, c, [a, b], sizes)?,
            }
            Ok(queue.finish()?)
        };
        let check = move |c: &mut DeviceArray<T>| {
            check(&queue.download(&c.reshape([m * n])?.step_axis(0, step as isize)?)?)
        };
        race.enter(who, || {
            Ok(Steps::new(
                DeviceArray::zeros(queue, [m, n])?,
                multiply,
                check,
            ))
        });
    }
    let inputs = [
        Input::new("left", &left, &[m, k]),
        Input::new("right", &right, &[k, n]),
    ];
    array_peer::enter_as(
        Who::Cublas,
        session,
        &mut race,
        "matmul",
        &inputs,
        step,
        check,
    );
    race.run(if queue.device().is_cpu() {
        Pace::USUAL
    } else {
        Pace::CLOSE
    })
}

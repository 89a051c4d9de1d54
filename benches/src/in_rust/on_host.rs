//! Kernels on the host, beside plain loops under rayon.

use anyhow::Result;
use bytemuck::Pod;
use rayon::prelude::*;

use super::kernels;
use crate::options::Who;
use crate::race::{Pace, Race};
use crate::report::Unit;
use crate::session::Session;
use crate::trial::{Steps, ensure_same};

fn race<T: Pod + PartialEq + std::fmt::Debug + Sync>(
    session: &Session,
    name: &str,
    len: usize,
    kernel: &dyn Fn(&mut [T]) -> claret::Result<()>,
    plain: &dyn Fn(&mut [T]),
) -> Result<()> {
    let mut expected = vec![T::zeroed(); len];
    plain(&mut expected);
    let expected = &expected;
    let under_rayon = |output: &mut [T]| {
        plain(output);
        Ok(())
    };
    let mut race = Race::new(session, name, len, Unit::Time);
    for (who, run) in [(Who::Claret, kernel), (Who::Rayon, &under_rayon)] {
        let check = move |output: &mut Vec<T>| {
            output.fill(T::zeroed());
            run(output)?;
            ensure_same(output, expected)
        };
        race.enter(who, || {
            Ok(Steps::new(
                vec![T::zeroed(); len],
                move |output| Ok(run(output)?),
                check,
            ))
        });
    }
    race.run(Pace::CLOSE)
}

fn floats(len: usize) -> Vec<f32> {
    (0..len).map(|at| (at % 251) as f32).collect()
}

pub fn saxpy(session: &Session, name: &str) -> Result<()> {
    let x = floats(1 << 24);
    race(
        session,
        name,
        x.len(),
        &|y| kernels::saxpy::on_host(y, &x, 2.0),
        &|y| {
            y.par_iter_mut().zip(&x).for_each(|(y, x)| *y += 2.0 * x);
        },
    )
}

pub fn stencil(session: &Session, name: &str) -> Result<()> {
    let n = 4096;
    let x = floats(n * n);
    race(
        session,
        name,
        x.len(),
        &|y| kernels::stencil::on_host(y, &x, n),
        &|y| {
            y.par_chunks_mut(n).enumerate().for_each(|(row, y)| {
                for (column, y) in y.iter_mut().enumerate() {
                    let at = row * n + column;
                    *y = match column > 0 && row > 0 && column + 1 < n && row + 1 < n {
                        true => x[at - n] + x[at + n] + x[at - 1] + x[at + 1] - 4.0 * x[at],
                        false => 0.0,
                    };
                }
            });
        },
    )
}

pub fn mandelbrot(session: &Session, name: &str) -> Result<()> {
    let (n, step) = (512, 3.0 / 512.0);
    race(
        session,
        name,
        n * n,
        &|steps| kernels::mandelbrot::on_host(steps, n, step),
        &|steps| {
            steps.par_iter_mut().enumerate().for_each(|(at, steps)| {
                let (cx, cy) = ((at % n) as f32 * step - 2.0, (at / n) as f32 * step - 1.5);
                let (mut x, mut y) = (cx, cy);
                *steps = 0;
                while *steps < 256 && x * x + y * y <= 4.0 {
                    (x, y) = (x * x - y * y + cx, 2.0 * x * y + cy);
                    *steps += 1;
                }
            });
        },
    )
}

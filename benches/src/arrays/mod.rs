//! Arrays with axes, beside CuPy or NumPy and beside the time that their traffic takes.

mod jobs;
mod limit;

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Result, ensure};
use claret::{Context, DeviceArray, Queue};
use claret_algo::prelude::*;
use rayon::prelude::*;

use self::jobs::{JOBS, Job, Matrix, Output};
use self::limit::Limit;
use crate::Bench;
use crate::array_peer::{self, Input};
use crate::data::scramble;
use crate::options::Who;
use crate::race::{Pace, Race};
use crate::report::Unit;
use crate::session::Session;
use crate::trial::Steps;

/// The short side of the tall and the wide shape.
const NARROW: usize = 16;
const SMALL: usize = 64 * 64;

/// The elements of one size, which all benches and shapes share.
struct Data {
    queue: Queue,
    values: Vec<f32>,
}

impl Data {
    fn new(session: &Session, len: usize) -> Result<Self> {
        let value = |index| (scramble(index as u64) >> 40) as f32 / (1 << 24) as f32;
        Ok(Self {
            queue: Queue::new(&Context::new(&session.target.device)?)?,
            values: (0..len).into_par_iter().map(value).collect(),
        })
    }
}

pub fn benches() -> Vec<Bench> {
    let made = Rc::new(RefCell::new(Vec::<Data>::new()));
    let bench = |job: &'static Job| {
        let made = Rc::clone(&made);
        Bench::new("arrays", job.name, move |session, name| {
            let mut made = made.borrow_mut();
            for len in session.options.sizes_or([SMALL, 1 << 26]) {
                if !made.iter().any(|data| data.values.len() == len) {
                    made.push(Data::new(session, len)?);
                }
                let side = len.isqrt();
                let shapes = [("", side), ("_tall", len / NARROW), ("_wide", NARROW)];
                for data in made.iter().filter(|data| data.values.len() == len) {
                    for (suffix, rows) in &shapes[..if len > SMALL { 3 } else { 1 }] {
                        let shape = [*rows, len / rows];
                        race(session, &format!("{name}{suffix}"), job, data, shape)?;
                    }
                }
            }
            Ok(())
        })
    };
    JOBS.iter().map(bench).collect()
}

fn race(session: &Session, name: &str, job: &Job, data: &Data, shape: [usize; 2]) -> Result<()> {
    let ([rows, columns], queue) = (shape, &data.queue);
    ensure!(rows.min(columns) > 2, "the size is too small");
    let values = &data.values[..rows * columns];
    let x = DeviceArray::upload(queue, shape, values)?;
    let matrix = Matrix {
        values,
        rows,
        columns,
    };
    // A few elements of the result, each worked out on its own.
    let len = (job.len)(rows, columns);
    let step = (len / 7) | 1;
    let places: Vec<_> = (0..len).step_by(step).collect();
    let expected: Vec<_> = places
        .par_iter()
        .map(|&at| (job.element)(&matrix, at))
        .collect();
    let check = |found: &[f32], tolerance: f64| {
        ensure!(
            found.len() == expected.len(),
            "the result has the wrong length"
        );
        for (&found, &expected) in found.iter().zip(&expected) {
            let is_near =
                (f64::from(found) - expected).abs() <= tolerance * (expected.abs() + job.scale);
            ensure!(is_near, "wrong result: {found} instead of {expected}");
        }
        Ok(())
    };

    let mut race = Race::new(session, name, values.len(), Unit::Time);
    race.enter(Who::Claret, || {
        let check = |result: &Output| {
            let places = range(0..len.div_ceil(step) as u64).map(|at| at * step as u64);
            let found = match result {
                Output::Floats(floats) => places.gather(floats).collect(queue),
                Output::Positions(found) => {
                    places.gather(found).map(Expr::cast::<f32>).collect(queue)
                }
            };
            check(&queue.download(&found?)?, 1e-5)
        };
        Ok(Steps::returning(queue, || (job.run)(queue, &x), check))
    });
    race.enter(Who::Limit, || Limit::new(queue, &x, job.reads, job.writes));
    // The peers add up columns one row after another, so their errors grow with the length.
    let inputs = [Input::new("uniform", values, &shape)];
    array_peer::enter(session, &mut race, job.name, &inputs, step, |found| {
        check(found, 0.05)
    });
    race.run(Pace::USUAL)
}

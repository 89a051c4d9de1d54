//! The manual's sparse product, for the five-point Laplacian in `f64`.

use anyhow::Result;
use claret_algo::prelude::*;
use rayon::prelude::*;

use super::trial;
use crate::array_peer::{self, Input};
use crate::data::scramble;
use crate::options::Who;
use crate::race::{Pace, Race};
use crate::report::Unit;
use crate::session::Session;
use crate::trial::ensure_same;

/// The columns and entries of a row, in order.
fn row_of(side: usize, row: usize) -> impl Iterator<Item = (u32, f64)> {
    let (x, y) = (row % side, row / side);
    let points = [
        (y > 0, row.wrapping_sub(side), -1.0),
        (x > 0, row.wrapping_sub(1), -1.0),
        (true, row, 4.0),
        (x + 1 < side, row + 1, -1.0),
        (y + 1 < side, row + side, -1.0),
    ];
    (points.into_iter())
        .filter_map(|(exists, column, entry)| exists.then_some((column as u32, entry)))
}

pub fn run(session: &Session, name: &str) -> Result<()> {
    let queue = &session.libraries.claret()?.queue;
    for side in session
        .options
        .sizes_or([1 << 22])
        .into_iter()
        .map(usize::isqrt)
    {
        let rows = side * side;
        let mut offsets = vec![0];
        let (mut columns, mut entries) = (Vec::new(), Vec::new());
        for row in 0..rows {
            for (column, entry) in row_of(side, row) {
                columns.push(column);
                entries.push(entry);
            }
            offsets.push(u32::try_from(columns.len())?);
        }
        // Small whole numbers have exact sums.
        let x: Vec<_> = (0..rows as u64)
            .map(|at| (scramble(at) >> 54) as f64)
            .collect();
        let product = |row| row_of(side, row).map(|(at, a)| a * x[at as usize]).sum();
        let expected: Vec<f64> = (0..rows).into_par_iter().map(product).collect();
        let check = |found: &[f64]| ensure_same(found, &expected);

        let mut race = Race::new(session, name, rows, Unit::Time);
        race.enter(Who::Claret, || {
            let (offsets, columns) = (queue.upload(&offsets)?, queue.upload(&columns)?);
            let (entries, x) = (queue.upload(&entries)?, queue.upload(&x)?);
            let work = move || {
                let products = columns.iter().gather(&x).zip(&entries).map(|(x, a)| a * x);
                products.reduce_by_segment(queue, &offsets, op::Sum)
            };
            trial(queue, work, check)
        });
        let inputs = [
            Input::new("offsets", &offsets, &[rows + 1]),
            Input::new("columns", &columns, &[columns.len()]),
            Input::new("entries", &entries, &[entries.len()]),
            Input::new("x", &x, &[rows]),
        ];
        array_peer::enter(session, &mut race, "sparse", &inputs, 1, check);
        race.run(Pace::USUAL)?;
    }
    Ok(())
}

//! Each bench's work in claret, and one element of its result on the host.

use claret::{DeviceArray, Queue, Result};
use claret_algo::prelude::*;

pub struct Matrix<'a> {
    pub values: &'a [f32],
    pub rows: usize,
    pub columns: usize,
}

impl Matrix<'_> {
    fn at(&self, row: usize, column: usize) -> f64 {
        self.values[row * self.columns + column].into()
    }

    fn row(&self, row: usize) -> impl Iterator<Item = f64> {
        (0..self.columns).map(move |column| self.at(row, column))
    }

    fn column(&self, column: usize) -> impl Iterator<Item = f64> {
        (0..self.rows).map(move |row| self.at(row, column))
    }
}

/// A result on the device.
pub enum Output {
    Floats(DeviceArray<f32>),
    Positions(DeviceArray<u32>),
}

pub struct Job {
    pub name: &'static str,
    /// How often it must read and write as much as the input.
    pub reads: usize,
    pub writes: usize,
    pub run: fn(&Queue, &DeviceArray<f32>) -> Result<Output>,
    /// The result's length, from the input's rows and columns.
    pub len: fn(usize, usize) -> usize,
    /// The result's element at a place in row-major order.
    pub element: fn(&Matrix<'_>, usize) -> f64,
    /// The size of the terms that may cancel in an element.
    pub scale: f64,
}

const TRANSPOSE: Job = Job {
    name: "transpose",
    reads: 1,
    writes: 1,
    run: |queue, x| x.t().to_owned(queue).map(Output::Floats),
    len: |rows, columns| rows * columns,
    element: |x, at| x.at(at % x.rows, at / x.rows),
    scale: 0.0,
};

pub static JOBS: &[Job] = &[
    Job {
        name: "add_row",
        run: |queue, x| (x + x.index_axis(0, 0)?).collect(queue).map(Output::Floats),
        element: |x, at| x.at(0, at) + x.at(0, at % x.columns),
        ..TRANSPOSE
    },
    Job {
        name: "sum_axis0",
        writes: 0,
        run: |queue, x| x.sum_axis(queue, 0).map(Output::Floats),
        len: |_, columns| columns,
        element: |x, column| x.column(column).sum(),
        ..TRANSPOSE
    },
    Job {
        name: "sum_axis1",
        writes: 0,
        run: |queue, x| x.sum_axis(queue, 1).map(Output::Floats),
        len: |rows, _| rows,
        element: |x, row| x.row(row).sum(),
        ..TRANSPOSE
    },
    Job {
        name: "argmin_axis1",
        writes: 0,
        run: |queue, x| x.position_min_axis(queue, 1).map(Output::Positions),
        len: |rows, _| rows,
        element: |x, row| {
            let least = x.row(row).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            least.map_or(f64::NAN, |(column, _)| column as f64)
        },
        ..TRANSPOSE
    },
    TRANSPOSE,
    Job {
        name: "cumsum_axis0",
        run: |queue, x| x.scan_axis(queue, 0, op::Sum).map(Output::Floats),
        element: |x, at| x.column(at % x.columns).take(at / x.columns + 1).sum(),
        ..TRANSPOSE
    },
    Job {
        name: "standardise",
        reads: 2,
        run: standardise,
        element: |x, at| {
            let (column, count) = (|| x.column(at % x.columns), x.rows as f64);
            let mean = column().sum::<f64>() / count;
            let squares: f64 = column().map(|value| (value - mean).powi(2)).sum();
            (x.at(0, at) - mean) / (squares / count).sqrt()
        },
        scale: 1.0,
        ..TRANSPOSE
    },
    Job {
        name: "softmax",
        reads: 3,
        run: softmax,
        element: |x, at| x.at(0, at).exp() / x.row(at / x.columns).map(f64::exp).sum::<f64>(),
        ..TRANSPOSE
    },
    Job {
        name: "stencil",
        run: stencil,
        len: |rows, columns| (rows - 2) * (columns - 2),
        element: |x, at| {
            let (i, j) = (at / (x.columns - 2) + 1, at % (x.columns - 2) + 1);
            x.at(i - 1, j) + x.at(i + 1, j) + x.at(i, j - 1) + x.at(i, j + 1) - 4.0 * x.at(i, j)
        },
        scale: 1.0,
        ..TRANSPOSE
    },
    Job {
        name: "sum_window",
        writes: 0,
        run: |queue, x| (x.slice_axes((1.., 1..))?.sum_axis(queue, ..)).map(Output::Floats),
        len: |_, _| 1,
        element: |x, _| (1..x.rows).flat_map(|row| x.row(row).skip(1)).sum(),
        ..TRANSPOSE
    },
    Job {
        name: "sort_axis1",
        run: |queue, x| x.sorted_axis(queue, 1).map(Output::Floats),
        element: |x, at| {
            let mut row: Vec<_> = x.row(at / x.columns).collect();
            *row.select_nth_unstable_by(at % x.columns, f64::total_cmp).1
        },
        ..TRANSPOSE
    },
];

fn standardise(queue: &Queue, x: &DeviceArray<f32>) -> Result<Output> {
    let (mean, deviation) = x.mean_std_axis(queue, 0)?;
    ((x - &mean) / &deviation)
        .collect(queue)
        .map(Output::Floats)
}

fn softmax(queue: &Queue, x: &DeviceArray<f32>) -> Result<Output> {
    let greatest = x.max_axis(queue, Keep(1))?;
    let powers = (x - &greatest).map(Expr::exp);
    let sums = powers.sum_axis(queue, Keep(1))?;
    (powers / &sums).collect(queue).map(Output::Floats)
}

fn stencil(queue: &Queue, x: &DeviceArray<f32>) -> Result<Output> {
    let (rows, columns) = (x.shape()[0] - 2, x.shape()[1] - 2);
    let at = |i, j| x.slice_axes([i..i + rows, j..j + columns]);
    let laplacian = at(0, 1)? + at(2, 1)? + at(1, 0)? + at(1, 2)? - 4.0 * at(1, 1)?;
    laplacian.collect(queue).map(Output::Floats)
}

//! Each bench's work in claret, and one element of its result on the host.

use claret::{DeviceArray, Queue, Result};

pub struct Matrix<'a> {
    pub values: &'a [f32],
    pub rows: usize,
    pub columns: usize,
}

impl Matrix<'_> {
    fn at(&self, row: usize, column: usize) -> f64 {
        self.values[row * self.columns + column].into()
    }
}

/// A result on the device.
pub enum Output {
    Floats(DeviceArray<f32>),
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

pub static JOBS: &[Job] = &[Job {
    name: "transpose",
    reads: 1,
    writes: 1,
    run: |queue, x| x.t().to_owned(queue).map(Output::Floats),
    len: |rows, columns| rows * columns,
    element: |x, at| x.at(at % x.rows, at / x.rows),
    scale: 0.0,
}];

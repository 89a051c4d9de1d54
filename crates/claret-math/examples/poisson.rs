//! Solves Poisson's equation on a periodic square, by dividing by the Laplacian's eigenvalues.
//!
//! In CuPy, `solve` is:
//!
//! ```python
//! def solve(f):
//!     n = len(f)
//!     k2 = cp.fft.fftfreq(n, 1 / n)[:, None] ** 2 + cp.fft.rfftfreq(n, 1 / n) ** 2
//!     k2[0, 0] = cp.inf
//!     return cp.fft.irfft2(-cp.fft.rfft2(f) / k2, f.shape)
//! ```

use std::f32::consts::TAU;

use claret::{DeviceArray, Queue, Result};
use claret_algo::array::indices;
use claret_algo::prelude::*;
use claret_math::Fft;

/// The `u` with a mean of 0 whose Laplacian is `f`, on a square with sides of 2π.
fn solve(queue: &Queue, f: &DeviceArray<f32>) -> Result<DeviceArray<f32>> {
    let n = f.shape()[0];
    let squared = |i: Expr<u64>| i.min(n as u64 - i) * i.min(n as u64 - i);
    let k2 = indices([n, 1], 0)?.map(squared) + indices([n / 2 + 1], 0)?.map(squared);
    let spectrum = f.rfft(queue, [0, 1])?;
    let pairs = spectrum.view().zip(k2.cast_to::<f32>());
    let divided = pairs.map(|(z, k2)| z * k2.gt(0.0).select(-1.0 / k2, 0.0));
    divided.collect(queue)?.irfft(queue, [0, 1], n)
}

fn main() -> Result<()> {
    let (queue, n) = (Queue::best()?, 360);
    let angle = |i: Expr<u64>| i.cast::<f32>() * (TAU / n as f32);
    let grid = (indices([n, 1], 0)?.map(angle)).zip(indices([n], 0)?.map(angle));
    let exact = grid
        .map(|(y, x)| (3.0 * x - 4.0 * y).sin())
        .collect(&queue)?;

    let u = solve(&queue, &(&exact * -25.0).collect(&queue)?)?;
    let errors = (&u - &exact).map(Expr::abs).max_axis(&queue, ..)?;
    let error = queue.download(&errors)?[0];
    assert!(error < 1e-4, "the solution is off by {error}");
    println!("the solution is right to {error:.1e}");
    Ok(())
}

#[test]
fn a_plane_wave_is_solved_exactly() -> Result<()> {
    main()
}

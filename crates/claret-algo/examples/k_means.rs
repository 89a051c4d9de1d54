//! Clusters points by Lloyd's algorithm, with arrays that broadcast.
//!
//! In CuPy, `step` is this:
//!
//! ```python
//! def step(x, centres):
//!     points = x[:, None]
//!     distances = ((points - centres) ** 2).sum(axis=2, keepdims=True)
//!     labels = distances.argmin(axis=1, keepdims=True)
//!     members = labels == cp.arange(len(centres))[:, None]
//!     counts = members.sum(axis=0)
//!     sums = cp.where(members, points, 0).sum(axis=0)
//!     return cp.where(counts > 0, sums / counts, centres)
//! ```
//!
//! There the differences, and the points of each cluster, are arrays of points by clusters by
//! dimensions. Here they are summed as they are computed, and nothing waits for the device.

use claret::{DeviceArray, Queue, Result};
use claret_algo::array::indices;
use claret_algo::prelude::*;

const POINTS: usize = 5000;
const CLUSTERS: usize = 4;
const DIMENSIONS: usize = 3;
const STEPS: usize = 8;

/// Moves each centre to the mean of the points that are nearest to it, if there are any.
fn step(
    queue: &Queue,
    x: &DeviceArray<f32>,
    centres: &DeviceArray<f32>,
) -> Result<DeviceArray<f32>> {
    let points = x.insert_axis(1)?;
    let distances = (&points - centres)
        .map(|d| d * d)
        .sum_axis(queue, Keep(2))?;
    let labels = distances.position_min_axis(queue, Keep(1))?;
    let members = labels.eq(indices([centres.shape()[0], 1], 0)?.cast_to());
    let counts = members.count_axis(queue, 0)?;
    let sums = members.select(&points, 0.0).sum_axis(queue, 0)?;
    let means = &sums / counts.cast_to();
    counts.gt(0).select(means, centres).collect(queue)
}

fn step_serially(points: &[f32], centres: &[f32]) -> Vec<f32> {
    let (mut sums, mut counts) = (vec![0.0; centres.len()], [0.0; CLUSTERS]);
    for point in points.chunks(DIMENSIONS) {
        let distances = centres.chunks(DIMENSIONS).map(|centre| {
            let squares = point.iter().zip(centre).map(|(a, b)| (a - b) * (a - b));
            squares.sum::<f32>()
        });
        let nearest = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        let label = nearest.map_or(0, |(label, _)| label);
        counts[label] += 1.0;
        for (sum, &value) in sums[label * DIMENSIONS..].iter_mut().zip(point) {
            *sum += f64::from(value);
        }
    }
    let mean = |at: usize| (sums[at] / counts[at / DIMENSIONS]) as f32;
    (0..sums.len()).map(mean).collect()
}

fn main() -> Result<()> {
    let queue = Queue::best()?;
    // Clouds of points, 10 apart. The first few points, one from each, are the first centres.
    let mut random = fastrand::Rng::with_seed(1);
    let coordinate = |at| (at / DIMENSIONS % CLUSTERS * 10) as f32 + 4.0 * random.f32();
    let points: Vec<_> = (0..POINTS * DIMENSIONS).map(coordinate).collect();
    let mut expected = points[..CLUSTERS * DIMENSIONS].to_vec();

    let x = DeviceArray::upload(&queue, [POINTS, DIMENSIONS], &points)?;
    let mut centres = x.slice_axis(0, ..CLUSTERS)?.to_owned(&queue)?;
    for _ in 0..STEPS {
        centres = step(&queue, &x, &centres)?;
        expected = step_serially(&points, &expected);
    }

    let found = queue.download(&centres)?;
    let is_near = |(a, b): (&f32, &f32)| (a - b).abs() < 1e-3;
    assert!(
        found.iter().zip(&expected).all(is_near),
        "the centres are wrong"
    );
    println!("on {}: the centres are", queue.device().name());
    for centre in found.chunks(DIMENSIONS) {
        println!("{centre:.2?}");
    }
    Ok(())
}

#[test]
fn the_result_equals_the_serial_one() -> Result<()> {
    main()
}

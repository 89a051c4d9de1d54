//! Kernels in Rust on the device, against the same Rust on the host and against serial code.

mod allocations;
mod atomics;
mod corners;
mod endless;
mod escapes;
mod failures;
mod forged;
mod groups;
mod language;
mod large_grids;
mod meaning;
mod neighbours;
mod pictures;
mod places;
mod programs;
mod random_kernels;
mod random_loops;
mod rows;
mod segments;

/// A queue, and a source of numbers that is the same in every run.
fn start() -> claret::Result<(claret::Queue, fastrand::Rng)> {
    Ok((claret::Queue::best()?, fastrand::Rng::with_seed(16)))
}

fn floats(random: &mut fastrand::Rng, len: usize) -> Vec<f32> {
    (0..len).map(|_| 2.0 * random.f32() - 1.0).collect()
}

fn assert_close(found: &[f32], expected: &[f32], bound: f32) {
    assert_eq!(found.len(), expected.len());
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= bound * expected.abs().max(1.0),
            "{found} for {expected} at {at}"
        );
    }
}

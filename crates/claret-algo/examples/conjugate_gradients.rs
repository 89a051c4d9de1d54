//! Solves a sparse linear system by conjugate gradients.
//!
//! One step is recorded and then replayed. Its scalars stay on the device, so no step waits.

use claret::{Buffer, CommandBuffer, Queue, Result, Slice};
use claret_algo::prelude::*;

/// A matrix in compressed rows: row `k` has the entries from `offsets[k]` to `offsets[k + 1]`.
struct Sparse {
    offsets: Buffer<u32>,
    columns: Buffer<u32>,
    entries: Buffer<f32>,
}

/// The `x` for which `a x = b`, to within `tolerance`. `a` must be symmetric and positive definite.
fn solve(queue: &Queue, a: &Sparse, b: &Slice<f32>, tolerance: f32) -> Result<Buffer<f32>> {
    let mut x = queue.zeroed(b.len())?;
    let (mut r, mut p) = (queue.duplicate(b)?, queue.duplicate(b)?);
    let mut rr = r.iter().map(|r| r * r).reduce_on_device(queue, op::Sum)?;
    let ratio = |a: Expr<f32>, b: Expr<f32>| b.eq(0.0).select(0.0, a / b);
    let step = |q: &Queue| {
        let products = a.columns.iter().gather(&p).zip(&a.entries);
        let ap = products.map(|(p, a)| a * p).sum_by_segment(q, &a.offsets)?;
        let mut alpha = (p.iter().zip(&ap).map(|(p, ap)| p * ap)).reduce_on_device(q, op::Sum)?;
        alpha.update_with(q, &rr, |pap, rr| ratio(rr, pap))?;
        x.update_with(q, p.iter().with(&alpha), |x, (p, alpha)| x + alpha * p)?;
        r.update_with(q, ap.iter().with(&alpha), |r, (ap, alpha)| r - alpha * ap)?;
        let next = r.iter().map(|r| r * r).reduce_on_device(q, op::Sum)?;
        let terms = r.iter().with(&next).with(&rr);
        p.update_with(q, terms, |p, ((r, next), rr)| r + ratio(next, rr) * p)?;
        next.iter().collect_into(q, &mut rr)
    };
    // SAFETY: these algorithms are sound whatever their buffers hold, and only replays use those.
    let step = unsafe { CommandBuffer::record(queue, step) }?;
    while rr.get(queue)?.sqrt() > tolerance {
        (0..10).try_for_each(|_| step.replay(queue))?;
    }
    Ok(x)
}

const SIDE: u32 = 48;

/// A row of the five-point Laplacian on a square grid, as columns and entries.
fn laplacian_row(row: u32) -> impl Iterator<Item = (u32, f32)> {
    let (x, y) = (row % SIDE, row / SIDE);
    let neighbours = [
        (x.wrapping_sub(1), y),
        (x + 1, y),
        (x, y.wrapping_sub(1)),
        (x, y + 1),
    ];
    let inside = neighbours.into_iter().filter(|&(x, y)| x.max(y) < SIDE);
    inside
        .map(|(x, y)| (y * SIDE + x, -1.0))
        .chain([(row, 4.0)])
}

fn main() -> Result<()> {
    let queue = Queue::best()?;
    let rows = 0..SIDE * SIDE;
    let mut offsets = vec![0];
    for row in rows.clone() {
        offsets.push(offsets[row as usize] + laplacian_row(row).count() as u32);
    }
    let (columns, entries): (Vec<_>, Vec<_>) = rows.clone().flat_map(laplacian_row).unzip();
    let a = Sparse {
        offsets: queue.upload(&offsets)?,
        columns: queue.upload(&columns)?,
        entries: queue.upload(&entries)?,
    };

    // The right-hand side is made from a solution that is known.
    let known = |at: u32| (at as f32 * 0.37).sin();
    let product = |row| laplacian_row(row).map(|(at, a)| a * known(at)).sum();
    let b = queue.upload(&rows.clone().map(product).collect::<Vec<f32>>())?;
    let x = queue.download(&solve(&queue, &a, &b, 1e-5)?)?;

    let errors = rows.zip(x).map(|(at, x)| (x - known(at)).abs());
    let error = errors.max_by(f32::total_cmp).unwrap_or(0.0);
    assert!(error < 1e-3, "the solution is off by {error}");
    println!(
        "on {}: no unknown is off by more than {error:e}",
        queue.device().name()
    );
    Ok(())
}

#[test]
fn the_result_is_the_known_solution() -> Result<()> {
    main()
}

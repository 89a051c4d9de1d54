//! What iterative solvers are made of: sums by segment, a sparse product and scattered sums.

mod scatter_add;
mod segments;
mod sparse;

use anyhow::Result;
use claret::{Buffer, Element, Queue};

use crate::Bench;
use crate::trial::{Steps, Trial};

pub fn benches() -> Vec<Bench> {
    vec![
        Bench::new("solvers", "sum_by_segment", segments::run),
        Bench::new("solvers", "sparse", sparse::run),
        Bench::new("solvers", "scatter_add", scatter_add::run),
    ]
}

/// Times `work` until the queue is drained, and gives its last result to `check`.
fn trial<'a, T: Element>(
    queue: &'a Queue,
    work: impl Fn() -> claret::Result<Buffer<T>> + 'a,
    check: impl Fn(&[T]) -> Result<()> + 'a,
) -> Result<impl Trial + 'a> {
    let check = move |result: &Buffer<T>| check(&queue.download(result)?);
    Ok(Steps::returning(queue, work, check))
}

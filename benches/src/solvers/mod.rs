//! What iterative solvers are made of: sums by segment, a sparse product and scattered sums.

mod scatter_add;
mod segments;
mod sparse;

use anyhow::{Context as _, Result};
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
    let run = move |result: &mut Option<Buffer<T>>| {
        *result = Some(work()?);
        Ok(queue.finish()?)
    };
    let check = move |result: &mut Option<Buffer<T>>| {
        check(&queue.download(result.as_ref().context("it never ran")?)?)
    };
    Ok(Steps::new(None, run, check).with_reset(|result| {
        *result = None;
        Ok(())
    }))
}

fn ensure_equal<T: PartialEq>(found: &[T], expected: &[T]) -> Result<()> {
    anyhow::ensure!(found == expected, "wrong result");
    Ok(())
}

//! The check of `reorder.cl`, which has a program for each size of word.

use std::sync::LazyLock;

use super::{Reorder, to_rows};
use crate::objects::checks::{Check, compare, sample};
use crate::{Device, Queue, Result};

/// By the logarithm of the word's size.
static CHECKS: LazyLock<[Check; 4]> = LazyLock::new(every_check);

/// Whether to use the kernel for elements of `size` bytes. It may wait for the check.
pub(crate) fn trusts_kernel(queue: &Queue, size: usize) -> Result<bool> {
    if !queue.context().needs_checks() {
        return Ok(true);
    }
    Ok(CHECKS[super::device::word_of(size)].choose(queue)? == 0)
}

/// The checks that apply to `device`. A CPU seldom runs the kernel, and checks it when it does.
pub(crate) fn checks(device: &Device) -> impl Iterator<Item = Check> {
    (!device.is_cpu()).then(every_check).into_iter().flatten()
}

fn every_check() -> [Check; 4] {
    [1, 2, 4, 8].map(|size| {
        let operation = format!("reordering arrays of {size}-byte words");
        let (revision, ways) = (include_str!("reorder.cl"), ["with a kernel", "on the host"]);
        Check::new(operation, revision, ways, move |queue, way| {
            job(queue, size, way)
        })
    })
}

fn job(queue: &Queue, size: usize, way: usize) -> Result<()> {
    // A permuted and reversed view, with tiles that overhang on two axes.
    let (shape, strides) = ([147, 3, 151], [1, -151 * 147, 147]);
    let bytes = sample(1, 3 * 151 * 147 * size);
    let mut rows = Vec::with_capacity(bytes.len());
    for row in 0..147 * 3 {
        for column in 0..151 {
            let place = row / 3 + (2 - row % 3) * 151 * 147 + column * 147;
            rows.extend_from_slice(&bytes[place * size..][..size]);
        }
    }
    let kernel = match way {
        0 => Reorder::new(queue, &to_rows(&shape, &strides), size)?,
        _ => None,
    };
    let Some(kernel) = kernel else {
        // All that the driver then does is the transfers.
        return compare("a transfer", &queue.download(&queue.upload(&rows)?)?, &rows);
    };
    let (source, mut target) = (queue.upload(&bytes)?, queue.zeroed(bytes.len())?);
    // SAFETY: both buffers are the bytes of the elements that the axes span.
    unsafe { kernel.run(&mut target, &source) }?;
    compare("a permuted copy", &queue.download(&target)?, &rows)
}

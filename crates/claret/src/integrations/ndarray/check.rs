//! The check of `reorder.cl`, which has a program for each size of word.

use std::sync::LazyLock;

use ndarray::{Array3, Axis};

use crate::checks::{Check, compare, sample};
use crate::{Device, Element, Queue, Result};

/// By the logarithm of the word's size.
static CHECKS: LazyLock<[Check; 4]> = LazyLock::new(every_check);

/// Whether to use the kernel for elements of `size` bytes. It may wait for the check.
pub(super) fn trusts_kernel(queue: &Queue, size: usize) -> Result<bool> {
    if !queue.context().needs_checks() {
        return Ok(true);
    }
    Ok(CHECKS[super::device::word_of(size)].choose(queue)? == 0)
}

/// The checks that apply to `device`. A CPU never runs the kernel.
pub(crate) fn checks(device: &Device) -> impl Iterator<Item = Check> {
    (!device.is_cpu()).then(every_check).into_iter().flatten()
}

fn every_check() -> [Check; 4] {
    [
        check::<u8>(),
        check::<u16>(),
        check::<u32>(),
        check::<u64>(),
    ]
}

fn check<T: Element + PartialEq + std::fmt::Debug>() -> Check {
    let operation = format!("reordering arrays of {}-byte words", size_of::<T>());
    let ways = ["with a kernel", "on the host"];
    Check::new(operation, include_str!("reorder.cl"), ways, |queue, _| {
        job::<T>(queue)
    })
}

fn job<T: Element + PartialEq + std::fmt::Debug>(queue: &Queue) -> Result<()> {
    // Enough for the kernel to be used, with tiles that overhang on two axes.
    let shape = (3, 151, 147);
    let bytes = sample(1, shape.0 * shape.1 * shape.2 * size_of::<T>());
    let mut words = bytes.chunks(size_of::<T>());
    let next = || {
        words
            .next()
            .map_or(T::zeroed(), bytemuck::pod_read_unaligned)
    };
    let mut array = Array3::from_shape_simple_fn(shape, next).permuted_axes([2, 0, 1]);
    array.invert_axis(Axis(1));
    let rows: Vec<T> = array.iter().copied().collect();

    let on_device = queue.upload_array(&array)?;
    compare("an upload", &queue.download(&on_device)?, &rows)?;
    array.fill(T::zeroed());
    queue.read_array(&on_device, &mut array)?;
    let found: Vec<T> = array.iter().copied().collect();
    compare("a download", &found, &rows)
}

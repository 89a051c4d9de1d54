//! Sorts along an axis, which is moved to the end so that each lane is a segment.

use claret::{Buffer, DeviceArray, Element, Queue, Result};

use super::{ArrayExpr, Elementwise, indices};
use crate::{Chain, Collect, Scalar, Sort, range};

pub(super) fn sorted<K: Scalar>(
    queue: &Queue,
    keys: DeviceArray<K>,
    axis: usize,
) -> Result<DeviceArray<K>> {
    let mut keys = swapped_with_last(queue, keys, axis)?;
    match offsets(queue, keys.shape())? {
        Some(offsets) => keys.sort_by_segment(queue, &offsets)?,
        None => keys.sort(queue)?,
    }
    swapped_with_last(queue, keys, axis)
}

pub(super) fn order<K: Scalar>(
    queue: &Queue,
    keys: DeviceArray<K>,
    axis: usize,
) -> Result<DeviceArray<u32>> {
    let mut keys = swapped_with_last(queue, keys, axis)?;
    let shape = keys.shape().to_vec();
    let mut order = indices(&shape, shape.len() - 1)?
        .cast_to::<u32>()
        .collect(queue)?;
    match offsets(queue, &shape)? {
        Some(offsets) => keys.sort_pairs_by_segment(queue, &mut order, &offsets)?,
        None => keys.sort_pairs(queue, &mut order)?,
    }
    swapped_with_last(queue, order, axis)
}

fn swapped_with_last<T: Element>(
    queue: &Queue,
    array: DeviceArray<T>,
    axis: usize,
) -> Result<DeviceArray<T>> {
    let last = array.shape().len().saturating_sub(1);
    let swapped = array.swap_axes(axis, last)?;
    if axis != last {
        return swapped.to_owned(queue);
    }
    drop(swapped);
    Ok(array)
}

/// Where the rows start, if there are elements in several.
fn offsets(queue: &Queue, shape: &[usize]) -> Result<Option<Buffer<u64>>> {
    let len = shape.iter().product::<usize>() as u64;
    match shape.last().map(|&width| width as u64) {
        Some(width) if len > width => range(0..len / width + 1)
            .map(|row| row * width)
            .collect(queue)
            .map(Some),
        _ => Ok(None),
    }
}

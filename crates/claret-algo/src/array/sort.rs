//! Sorts along an axis, which is moved to the end so that each lane is a row.

use std::ops::Range;

use claret::Access::Write;
use claret::{DeviceArray, Element, Queue, Result};

use super::{ArrayExpr, Elementwise, indices};
use crate::checks::Merging::WithinEqualSegments;
use crate::sort::{Merger, Order, Table};
use crate::{Scalar, Sort, tuning};

pub(super) fn sorted<K: Scalar>(
    queue: &Queue,
    keys: DeviceArray<K>,
    axis: usize,
) -> Result<DeviceArray<K>> {
    let mut keys = swapped_with_last(queue, keys, axis)?;
    match Rows::of(queue, keys.shape())? {
        Rows::Together(width) => sort_together(queue, Table::of_keys(&keys, Write), width)?,
        Rows::Alone(rows) => {
            for row in rows {
                keys.slice_mut(row)?.sort(queue)?;
            }
        }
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
    match Rows::of(queue, &shape)? {
        Rows::Together(width) => {
            sort_together(queue, Table::of_pairs(&keys, &order, Write)?, width)?
        }
        Rows::Alone(rows) => {
            for row in rows {
                (keys.slice_mut(row.clone())?).sort_pairs(queue, &mut *order.slice_mut(row)?)?;
            }
        }
    }
    swapped_with_last(queue, order, axis)
}

fn sort_together(queue: &Queue, table: Table<'_>, width: usize) -> Result<()> {
    let merger = Merger::new(queue, table, Order::Ascending, WithinEqualSegments)?;
    merger.within_equal(width).sort()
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

/// How the rows are sorted.
enum Rows {
    /// All at once, as segments of this length.
    Together(usize),
    Alone(Vec<Range<usize>>),
}

impl Rows {
    fn of(queue: &Queue, shape: &[usize]) -> Result<Self> {
        let width = shape.last().map_or(1, |&width| width.max(1));
        let rows = shape.iter().product::<usize>() / width;
        let tuning = tuning::of(queue)?;
        if rows <= 1 || width / tuning.units >= tuning.tiles.sorts.least_lone_lane {
            let range = |row| row * width..(row + 1) * width;
            return Ok(Self::Alone((0..rows).map(range).collect()));
        }
        Ok(Self::Together(width))
    }
}

//! Arrays from several others.

use claret::array::Layout;
use claret::{ArrayView, AsView, DeviceArray, Element, Queue, Result};

use super::IntoArrays;
use crate::error::invalid;

/// Joins arrays end to end along an axis that they have.
///
/// ```
/// use claret::DeviceArray;
/// use claret_algo::array::{concatenate, stack};
///
/// let queue = claret::Queue::best()?;
/// let x = DeviceArray::upload(&queue, [2, 2], &[1, 2, 3, 4])?;
/// let wide = concatenate(&queue, 1, [x.view(), x.t()])?;
/// assert_eq!(queue.download(&wide)?, [1, 2, 1, 3, 3, 4, 2, 4]);
/// assert_eq!(stack(&queue, 0, [&x, &x, &x])?.shape(), [3, 2, 2]);
/// # Ok::<(), claret::Error>(())
/// ```
///
/// # Errors
/// If there are no arrays, they have no such axis, or their shapes differ on another axis. Also as
/// for [`Queue::duplicate`].
pub fn concatenate<A: AsView>(
    queue: &Queue,
    axis: usize,
    arrays: impl IntoIterator<Item = A>,
) -> Result<DeviceArray<A::Element>> {
    let arrays: Vec<_> = arrays.into_iter().collect();
    join(
        queue,
        axis,
        &arrays.iter().map(A::as_view).collect::<Vec<_>>(),
    )
}

/// Joins arrays of one shape along a new axis.
///
/// # Errors
/// If there are no arrays, `axis` is past the end of their shape, or their shapes differ. Also as
/// for [`Queue::duplicate`].
pub fn stack<A: AsView>(
    queue: &Queue,
    axis: usize,
    arrays: impl IntoIterator<Item = A>,
) -> Result<DeviceArray<A::Element>> {
    let arrays: Vec<_> = arrays.into_iter().collect();
    let views: Vec<_> = arrays.iter().map(A::as_view).collect();
    if let Some(pair) = views
        .windows(2)
        .find(|pair| pair[0].shape() != pair[1].shape())
    {
        let (a, b) = (pair[0].shape(), pair[1].shape());
        return Err(invalid(format!(
            "the shapes {a:?} and {b:?} cannot be stacked, since they differ"
        )));
    }
    let parts = views.iter().map(|view| view.insert_axis(axis));
    join(queue, axis, &parts.collect::<Result<Vec<_>>>()?)
}

fn join<T: Element>(
    queue: &Queue,
    axis: usize,
    parts: &[ArrayView<'_, T>],
) -> Result<DeviceArray<T>> {
    let first = parts
        .first()
        .ok_or_else(|| invalid("there are no arrays to join"))?;
    let (mut shape, mut total) = (first.shape().to_vec(), 0usize);
    for part in parts {
        let len = part.layout().len_of(axis)?;
        shape[axis] = len;
        if part.shape() != shape {
            let (a, b) = (first.shape(), part.shape());
            return Err(invalid(format!(
                "the shapes {a:?} and {b:?} cannot be joined along axis {axis}, since they differ on another"
            )));
        }
        total = total.saturating_add(len);
    }
    shape[axis] = total;
    // SAFETY: the parts fill it.
    let joined = unsafe { queue.uninit(Layout::row_major(&shape)?.len()) }?;
    let (mut joined, mut start) = (joined.into_arrays(&shape)?, 0);
    for part in parts {
        let end = start + part.shape()[axis];
        joined
            .view_mut()
            .slice_axis(axis, start..end)?
            .copy_from(queue, part)?;
        start = end;
    }
    Ok(joined)
}

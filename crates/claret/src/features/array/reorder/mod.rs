//! Copies between two layouts of one shape, for transposes and for transfers alike.

mod axis;
mod check;
mod device;
mod host;
mod transpose;

#[cfg(feature = "ndarray")]
pub(crate) use axis::{Axes, Axis, each_box, volume};
pub(crate) use axis::{between, to_rows};
pub(crate) use check::{checks, trusts_kernel};
pub(crate) use device::Reorder;
pub(crate) use host::copy as copy_on_host;

use crate::objects::transfer::{Direction, MOST_HELPERS};
use crate::{Element, Queue, Slice};

/// Whether a map of `slice` gives the host its very memory.
pub(crate) fn can_map<T: Element>(queue: &Queue, slice: &Slice<T>) -> bool {
    let (device, root) = (queue.device(), &slice.region().root);
    let allows = |direction| root.allowed.check_host(direction).is_ok();
    // SVM and USM may refuse a map, or shut out other readers during one.
    device.is_cpu()
        && device.shares_host_memory()
        && root.allocation().is_none()
        && allows(Direction::ToDevice)
        && allows(Direction::ToHost)
}

/// How many threads may share a copy on the host.
pub(crate) fn host_threads(queue: &Queue) -> usize {
    (queue.device().compute_units() as usize).min(MOST_HELPERS + 1)
}

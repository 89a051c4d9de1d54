//! The split of a slice at offsets that a buffer holds.
//!
//! An item can test only its own two offsets, and in `[0, 5, 2, 7]` the first and the last segment
//! pass that test, yet overlap. So before a kernel writes segments, another looks at all the offsets.

use claret::{Buffer, Queue, Result, Slice};

use crate::launch::Grid;
use crate::{Atomic, Item, kernel};

/// Offsets on the device, which a kernel in the queue tests for a fall.
pub struct Order<'a> {
    pub(crate) offsets: &'a Slice<u32>,
    /// 0, or the position of the last offset that is less than the one before it.
    pub(crate) fall: Buffer<u32>,
}

impl<'a> Order<'a> {
    pub fn test(queue: &Queue, offsets: &'a Slice<u32>) -> Result<Self> {
        let mut fall = queue.zeroed(1)?;
        test_offsets(queue, offsets, &mut fall)?;
        Ok(Self { offsets, fall })
    }
}

#[kernel(items = offsets.len().saturating_sub(1))]
fn test_offsets(item: Item, offsets: &[u32], fall: &[Atomic<u32>]) {
    let next = item.id() + 1;
    if offsets[next] < offsets[item.id()] {
        fall[0].fetch_max(item, next.min(u32::MAX as usize) as u32);
    }
}

/// On the host, checks that each segment follows the last, within `len` elements.
pub fn check_offsets(grid: &Grid, name: &str, offsets: &[u32], len: usize) -> Result<()> {
    let is_bad = |ends: &&[u32]| ends[0] > ends[1] || ends[1] as usize > len;
    offsets.windows(2).find(is_bad).map_or(Ok(()), |ends| {
        Err(grid.refuse(format!(
            "the segment {}..{} is not within `{name}`, of length {len}",
            ends[0], ends[1]
        )))
    })
}

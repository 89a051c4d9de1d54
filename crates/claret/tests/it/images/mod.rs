//! Images and samplers.

mod kernels;
mod odd_drivers;
mod refusals;
mod storage;
mod transfers;

use claret::Queue;
use skips::{Need, lacks};

/// A queue whose device has images.
fn queue() -> Option<Queue> {
    (!lacks(Need::Images)).then(crate::common::queue)
}

/// Pixels that all differ, and none of which is zero.
fn pixels(count: usize) -> Vec<[u8; 4]> {
    let number = |index: u32| index.wrapping_mul(0x9E37_79B9).to_le_bytes();
    (1..=count as u32).map(number).collect()
}

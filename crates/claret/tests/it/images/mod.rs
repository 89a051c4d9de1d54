//! Images and samplers.

mod kernels;
mod odd_drivers;
mod refusals;
mod storage;
mod transfers;

use claret::Queue;

use crate::common::supported;

/// A queue whose device has images.
fn queue() -> Option<Queue> {
    let queue = crate::common::queue();
    let has_images = queue.device().has_images().unwrap();
    if !has_images {
        println!("skipped: {} has no images", queue.device());
    }
    has_images.then_some(queue)
}

/// Pixels that all differ, and none of which is zero.
fn pixels(count: usize) -> Vec<[u8; 4]> {
    let number = |index: u32| index.wrapping_mul(0x9E37_79B9).to_le_bytes();
    (1..=count as u32).map(number).collect()
}

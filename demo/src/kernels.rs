//! The demo's kernels. Each has one item for each pixel, with the rows from the top.

use claret_kernel::prelude::*;

/// Red, green, blue and alpha.
pub type Pixel = [u8; 4];

const WEIGHTS: [u32; 5] = [1, 4, 6, 4, 1];

/// A 5 x 5 Gaussian blur of each channel. Past an edge, the edge's pixel is repeated.
#[kernel(items = [width, height])]
pub fn blur(item: Item, #[each] to: &mut Pixel, from: &[Pixel], width: usize, height: usize) {
    let mut sums = [0; 4];
    for (row, row_weight) in WEIGHTS.into_iter().enumerate() {
        let y = (item.y() + row).saturating_sub(2).min(height - 1);
        for (column, column_weight) in WEIGHTS.into_iter().enumerate() {
            let x = (item.x() + column).saturating_sub(2).min(width - 1);
            let (pixel, weight) = (from[y * width + x], row_weight * column_weight);
            sums = std::array::from_fn(|channel| sums[channel] + weight * pixel[channel] as u32);
        }
    }
    *to = sums.map(|sum| ((sum + 128) / 256) as u8);
}

/// Rises smoothly from 0 at `start` to 255 at `end`.
#[device]
fn ramp(start: f32, end: f32, depth: f32) -> u8 {
    let t = ((depth - start) / (end - start)).clamp(0.0, 1.0);
    (255.0 * t * t * (3.0 - 2.0 * t)) as u8
}

/// A Julia set, coloured by how soon each point escapes.
#[kernel(items = [width, height])]
pub fn draw(item: Item, #[each] to: &mut Pixel, width: usize, height: usize) {
    let coordinate = |at: usize, len: usize| (at as f32 - len as f32 / 2.0) * 3.4 / width as f32;
    let (mut x, mut y) = (coordinate(item.x(), width), coordinate(item.y(), height));
    let mut steps = 0;
    while steps < 400 && x * x + y * y < 256.0 {
        (x, y) = (x * x - y * y - 0.8, 2.0 * x * y + 0.156);
        steps += 1;
    }
    let overshoot = (x * x + y * y).max(256.0).log2().log2();
    let depth = ((steps as f32 + 4.0 - overshoot) / 400.0).sqrt();
    *to = [
        ramp(0.0, 0.5, depth),
        ramp(0.2, 0.9, depth),
        ramp(0.05, 1.3, depth),
        255,
    ];
}

//! All that is tuned.

use claret::Device;

use super::blocked::Blocking;
use super::dots::Dots;
use super::plan::Kernel;
use super::tiled::Tiling;

/// What suits one kind of device. A speed counts multiply-adds, where the best kernel's is 1.
pub struct Tuning {
    /// For elements of 4, 8 and 16 bytes: the kernels that work on tiles, with their speeds.
    pub kernels: [&'static [(Kernel, f64)]; 3],
    /// The speed of the thin kernel.
    pub thin_speed: f64,
    /// The kernel for dot products with its speed, if the device has a use for it.
    pub dots: Option<(Dots, f64)>,
    /// What it costs to write or read a result, in multiply-adds.
    pub result_cost: f64,
    /// What a launch costs, in multiply-adds of one compute unit.
    pub launch_cost: f64,
    /// How many items keep a compute unit busy, in a kernel that works on tiles.
    pub busy_items: usize,
    /// The same in the thin kernel.
    pub busy_thin_items: usize,
    /// How many neighbouring items should read neighbouring elements.
    pub coalesced_items: usize,
}

/// A longer sum is always split, which bounds its rounding error.
pub const LONGEST_SPAN: usize = 1 << 15;
/// A sum is not split into parts that are shorter than this.
pub const SHORTEST_SPAN: usize = 32;

/// In the blocked kernel, copying a panel costs as much as this many more rows would.
pub const COPY_ROWS: usize = 12;
/// Reading the left factor costs it as much as this many more columns would, for each
/// [`PREFETCHED_ROWS`] of the tile.
pub const READ_COLUMNS: usize = 8;
/// How many rows a CPU can prefetch at once.
pub const PREFETCHED_ROWS: usize = 32;

/// Measured on an NVIDIA H200.
pub const GPU: Tuning = Tuning {
    kernels: [
        &[
            (tiled([128, 128], [8, 8], 8, 4), 1.0),
            (tiled([64, 64], [8, 8], 16, 4), 0.9),
            (tiled([32, 32], [4, 4], 16, 4), 0.65),
        ],
        &[
            (tiled([128, 128], [8, 8], 8, 2), 1.0),
            (tiled([64, 64], [4, 4], 16, 2), 0.8),
            (tiled([32, 32], [4, 4], 8, 2), 0.65),
        ],
        &[
            (tiled([64, 64], [4, 4], 8, 1), 1.0),
            (tiled([16, 16], [2, 2], 8, 1), 0.6),
        ],
    ],
    thin_speed: 0.05,
    dots: None,
    result_cost: 24.0,
    launch_cost: 1e6,
    busy_items: 256,
    busy_thin_items: 2048,
    coalesced_items: 32,
};

/// Measured on an AMD EPYC with AVX-512, under PoCL and Intel's runtime. The blocked kernel's speeds
/// are multiplied by [`Blocking::efficiency`].
pub const CPU: Tuning = Tuning {
    kernels: [
        &[
            (blocked([128, 256], [4, 4], 32, 8), 1.0),
            (blocked([64, 64], [4, 4], 64, 8), 0.9),
            (blocked([32, 128], [4, 4], 16, 8), 0.9),
            (blocked([16, 16], [4, 4], 16, 8), 1.0),
            (blocked([8, 8], [4, 4], 8, 8), 1.0),
            (blocked([8, 512], [4, 4], 8, 8), 1.0),
            (blocked([128, 4], [4, 4], 4, 4), 0.8),
        ],
        &[
            (blocked([128, 128], [4, 4], 32, 4), 1.0),
            (blocked([64, 64], [4, 4], 32, 4), 0.9),
            (blocked([32, 64], [4, 4], 16, 4), 0.9),
            (blocked([16, 16], [4, 4], 16, 4), 1.0),
            (blocked([8, 8], [4, 4], 8, 4), 1.0),
            (blocked([8, 256], [4, 4], 8, 4), 1.0),
            (blocked([128, 4], [4, 4], 4, 4), 0.8),
        ],
        &[
            (blocked([64, 128], [2, 4], 32, 4), 1.0),
            (blocked([16, 64], [2, 4], 8, 4), 0.9),
            (blocked([16, 16], [2, 4], 16, 4), 1.0),
            (blocked([8, 8], [2, 4], 8, 4), 1.0),
            (blocked([4, 128], [2, 4], 8, 4), 1.0),
            (blocked([64, 4], [2, 4], 4, 4), 0.8),
        ],
    ],
    thin_speed: 0.012,
    dots: Some((
        Dots {
            count: 32,
            lanes: 8,
        },
        0.08,
    )),
    result_cost: 16.0,
    launch_cost: 1e6,
    busy_items: 1,
    busy_thin_items: 256,
    coalesced_items: 1,
};

impl Tuning {
    pub fn of(device: &Device) -> &'static Self {
        if device.is_cpu() { &CPU } else { &GPU }
    }
}

const fn tiled(tile: [usize; 2], block: [usize; 2], depth: usize, lanes: usize) -> Kernel {
    Kernel::Tiled(Tiling {
        tile,
        block,
        depth,
        lanes,
    })
}

const fn blocked(tile: [usize; 2], block: [usize; 2], depth: usize, lanes: usize) -> Kernel {
    Kernel::Blocked(Blocking {
        tile,
        block,
        depth,
        lanes,
    })
}

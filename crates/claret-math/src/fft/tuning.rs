//! All the figures that were chosen by timing.

use claret::Device;

/// What a plan aims for, and the limits that it keeps to.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The most local memory for a group.
    pub local_bytes: usize,
    /// The most items in a group.
    pub items: usize,
    /// The largest radix, primes apart, for a line of two stages and for one of three.
    pub largest_radices: [usize; 2],
    /// Short lines share a group until it has this much data.
    pub group_bytes: usize,
    /// How much a group would like to read together from each row of neighbouring columns.
    pub row_bytes: usize,
    /// A further pass is better than reading less than this.
    pub least_row_bytes: usize,
}

/// Timed on an NVIDIA H200.
pub const GPU: Tuning = Tuning {
    local_bytes: 48 << 10,
    items: 256,
    largest_radices: [16, 16],
    group_bytes: 16 << 10,
    row_bytes: 128,
    least_row_bytes: 64,
};

/// Timed on PoCL and on Intel's runtime. Their vectors across items need gathers and scatters
/// here, so one item that loops is faster.
pub const CPU: Tuning = Tuning {
    local_bytes: 320 << 10,
    items: 1,
    largest_radices: [16, 10],
    group_bytes: 16 << 10,
    row_bytes: 128,
    least_row_bytes: 64,
};

impl Tuning {
    pub fn of(device: &Device) -> Self {
        let usual = if device.is_cpu() { CPU } else { GPU };
        // A driver may keep a little local memory for itself.
        let local_bytes = (device.local_mem_size() / 16 * 15).min(usual.local_bytes as u64);
        Self {
            local_bytes: local_bytes as usize,
            items: usual.items.min(device.max_work_group_size()),
            ..usual
        }
    }

    /// For a driver that gets the usual passes wrong: small radices, and no items that share work.
    pub fn simplest(self) -> Self {
        Self {
            items: 1,
            largest_radices: [4, 4],
            ..self
        }
    }
}

//! The choice of a kernel for a product. It depends only on the device and the layouts, so results
//! repeat from run to run.

use claret::Device;

use super::blocked::Blocking;
use super::product::Product;
use super::tiled::Tiling;
use super::tuning::{LONGEST_SPAN, SHORTEST_SPAN, Tuning};

#[derive(Clone, Copy, Debug)]
pub enum Kernel {
    Tiled(Tiling),
    Blocked(Blocking),
    Thin { is_interleaved: bool },
}

/// What one group of a kernel computes and needs.
pub struct Work {
    pub tile: [usize; 2],
    /// The depths that it takes at a time.
    pub step: usize,
    pub items: usize,
    pub local_elements: usize,
}

impl Kernel {
    /// The thin kernel has no groups of its own.
    pub fn work(self) -> Option<Work> {
        match self {
            Self::Tiled(tiling) => Some(tiling.work()),
            Self::Blocked(blocking) => Some(blocking.work()),
            Self::Thin { .. } => None,
        }
    }
}

/// A kernel that splits each sum into `parts`, of up to `span` terms.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub kernel: Kernel,
    pub parts: usize,
    pub span: usize,
}

impl Plan {
    /// With about `wanted` parts, whose length is a multiple of `step`.
    fn new(kernel: Kernel, depth: usize, wanted: usize, step: usize) -> Self {
        let parts = (wanted.min(depth / SHORTEST_SPAN)).max(depth.div_ceil(LONGEST_SPAN));
        let span = depth.div_ceil(parts).next_multiple_of(step);
        Self {
            kernel,
            parts: depth.div_ceil(span),
            span,
        }
    }
}

pub struct Planner {
    tuning: &'static Tuning,
    compute_units: usize,
    local_bytes: u64,
    /// The most items that a group may have.
    pub most_items: usize,
}

impl Planner {
    pub fn new(device: &Device) -> Self {
        Self {
            tuning: Tuning::of(device),
            compute_units: device.compute_units().max(1) as usize,
            local_bytes: device.local_mem_size(),
            most_items: device.max_work_group_size(),
        }
    }

    /// The plan that should be the quickest, for elements of 4, 8 or 16 bytes.
    pub fn plan(&self, product: &Product, bytes: usize) -> Plan {
        let kernels = self.tuning.kernels[bytes.ilog2() as usize - 2].iter();
        let others =
            kernels.filter_map(|&(kernel, speed)| self.in_tiles(product, bytes, kernel, speed));
        let quicker =
            |best: (Plan, f64), next: (Plan, f64)| if next.1 < best.1 { next } else { best };
        others.fold(self.thin(product), quicker).0
    }

    /// A plan and its time, if the kernel fits the device.
    fn in_tiles(
        &self,
        product: &Product,
        bytes: usize,
        kernel: Kernel,
        speed: f64,
    ) -> Option<(Plan, f64)> {
        let work = kernel.work()?;
        if work.items > self.most_items || (work.local_elements * bytes) as u64 > self.local_bytes {
            return None;
        }
        let ([rows, columns], [height, width]) = (product.size(), work.tile);
        let tiles = product.count() * rows.div_ceil(height) * columns.div_ceil(width);
        let at_once = self.tuning.busy_items.div_ceil(work.items);
        let wanted = self.compute_units * at_once / tiles;
        let plan = Plan::new(kernel, product.depth, wanted, work.step);
        let groups = tiles
            .saturating_mul(plan.parts)
            .div_ceil(self.compute_units);
        let sums = groups.max(at_once).saturating_mul(height * width);
        Some((plan, self.time(plan, sums, speed)))
    }

    fn thin(&self, product: &Product) -> (Plan, f64) {
        let Tuning {
            busy_thin_items,
            coalesced_items,
            thin_speed,
            ..
        } = *self.tuning;
        let [left, right] = product.factors;
        let larger = if left.lines >= right.lines {
            left
        } else {
            right
        };
        let is_interleaved = coalesced_items > 1 && larger.runs_along_depth();
        let wanted = self.compute_units * busy_thin_items / product.len();
        let wanted = wanted.max(if is_interleaved { coalesced_items } else { 1 });
        let plan = Plan::new(Kernel::Thin { is_interleaved }, product.depth, wanted, 1);
        let sums = (product.len().saturating_mul(plan.parts)).div_ceil(self.compute_units);
        (
            plan,
            self.time(plan, sums.max(self.tuning.busy_items), thin_speed),
        )
    }

    /// The time in which a compute unit finishes `sums` sums, or parts of them.
    fn time(&self, plan: Plan, sums: usize, speed: f64) -> f64 {
        // A partial sum is cleared, written and read.
        let passes = if plan.parts > 1 { 3.0 } else { 1.0 };
        sums as f64 * (plan.span as f64 / speed + passes * self.tuning.result_cost)
    }
}

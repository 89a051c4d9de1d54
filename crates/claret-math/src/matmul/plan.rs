//! The choice of a kernel for a product. It depends only on the device and the layouts, so results
//! repeat from run to run.

use claret::Device;

use super::blocked::Blocking;
use super::dots::Dots;
use super::product::Product;
use super::tiled::Tiling;
use super::tuning::{LONGEST_SPAN, SHORTEST_SPAN, Tuning};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    Tiled(Tiling),
    Blocked(Blocking),
    Dots(Dots),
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
    /// It is `None` for a kernel that has no tiles.
    pub fn work(self) -> Option<Work> {
        match self {
            Self::Tiled(tiling) => Some(tiling.work()),
            Self::Blocked(blocking) => Some(blocking.work()),
            Self::Dots(_) | Self::Thin { .. } => None,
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
    pub tuning: &'static Tuning,
    pub compute_units: usize,
    pub local_bytes: u64,
    /// The most items that a group may have.
    pub most_items: usize,
    /// The kernels that the driver gets wrong. A plan has one only if no other is left.
    pub failed: Vec<Kernel>,
}

impl Planner {
    pub fn new(device: &Device) -> Self {
        Self {
            tuning: Tuning::of(device),
            compute_units: device.compute_units().max(1) as usize,
            local_bytes: device.local_mem_size(),
            most_items: device.max_work_group_size(),
            failed: Vec::new(),
        }
    }

    /// The plan that should be the quickest, for elements of 4, 8 or 16 bytes.
    pub fn plan(&self, product: &Product, bytes: usize) -> Plan {
        let mut best = self.thin(product);
        let mut consider = |plan, sums, speed| {
            let time = self.time(plan, sums, speed);
            if time < best.1 {
                best = (plan, time);
            }
        };
        if let Some((dots, speed)) = self.tuning.dots.filter(|(dots, _)| dots.suits(product)) {
            for wanted in [1, self.compute_units * dots.count / product.len()] {
                let plan = Plan::new(Kernel::Dots(dots), product.depth, wanted, dots.lanes);
                let all = product.len().saturating_mul(plan.parts);
                let groups = all.div_ceil(dots.count * self.compute_units);
                consider(plan, all.min(groups.saturating_mul(dots.count)), speed);
            }
        }
        for &(kernel, speed) in self.tuning.kernels[bytes.ilog2() as usize - 2] {
            let Some(work) = kernel.work().filter(|work| self.has_room(work, bytes)) else {
                continue;
            };
            let ([rows, columns], [height, width]) = (product.size(), work.tile);
            let tiles = product.count() * rows.div_ceil(height) * columns.div_ceil(width);
            let speed = match kernel {
                Kernel::Blocked(blocking) => speed * blocking.efficiency(product.size()),
                _ => speed,
            };
            let at_once = self.tuning.busy_items.div_ceil(work.items);
            for wanted in [1, self.compute_units * at_once / tiles] {
                let plan = Plan::new(kernel, product.depth, wanted, work.step);
                let groups = tiles
                    .saturating_mul(plan.parts)
                    .div_ceil(self.compute_units);
                let sums = groups.max(at_once).saturating_mul(height * width);
                consider(plan, sums, speed);
            }
        }
        best.0
    }

    pub fn has_room(&self, work: &Work, bytes: usize) -> bool {
        work.items <= self.most_items && (work.local_elements * bytes) as u64 <= self.local_bytes
    }

    /// The thin kernel's plan, and its time.
    fn thin(&self, product: &Product) -> (Plan, f64) {
        let (mut factors, tuning) = (product.factors, self.tuning);
        factors.sort_by_key(|factor| factor.lines);
        // With few lines in the smaller factor, the partial sums take less room than the larger.
        let is_interleaved =
            factors[0].lines < tuning.coalesced_items && factors[1].runs_along_depth();
        let fewest = tuning.coalesced_items * usize::from(is_interleaved);
        let wanted = (self.compute_units * tuning.busy_thin_items / product.len()).max(fewest);
        // With a power of two, interleaved reads stay aligned.
        let plan = Plan::new(
            Kernel::Thin { is_interleaved },
            product.depth,
            1 << wanted.max(1).ilog2(),
            1,
        );
        let sums = (product.len().saturating_mul(plan.parts)).div_ceil(self.compute_units);
        (
            plan,
            self.time(plan, sums.max(tuning.busy_items), tuning.thin_speed),
        )
    }

    /// The time in which a compute unit finishes `sums` sums, or parts of them.
    fn time(&self, plan: Plan, sums: usize, speed: f64) -> f64 {
        if self.failed.contains(&plan.kernel) {
            return f64::INFINITY;
        }
        let (sums, tuning) = (sums as f64, self.tuning);
        let writing = sums * tuning.result_cost;
        let adding_up = if plan.parts > 1 {
            2.0 * writing + tuning.launch_cost
        } else {
            0.0
        };
        sums * plan.span as f64 / speed + writing + adding_up
    }
}

//! The launches that run a grid, and their work-groups.
//!
//! An item kernel is usually rounded up to whole work-groups, and tests each item's id. On a CPU that
//! test masks every access, which can make a light kernel three times as slow. So there a large grid
//! is launched exactly, in up to two parts, and the proof for its ids drops the test.

use claret::{Device, Result, Shape, Version};
use claret_form::{Function, Space};
use smallvec::{SmallVec, smallvec};

use super::Grid;

/// With fewer items, a second launch costs a CPU more than the test does.
const FEWEST_FOR_EXACT: usize = 1 << 19;
/// The work-group of an exact launch's first part. Each group costs a CPU a call.
const EXACT_WIDTH: usize = 1024;
/// Shorter rows do not fill a CPU's vectors either way.
const SHORTEST_EXACT_ROW: usize = 32;

type Parts = SmallVec<[Shape; 2]>;

/// Chooses the shapes of one kernel's launches on one device.
#[derive(Clone, Copy)]
pub(super) struct Shapes {
    is_for_cpu: bool,
    can_be_exact: bool,
    /// The most items that a work-group may have.
    pub most_items: usize,
    /// The rows that a group kernel's items are in.
    pub rows: usize,
}

impl Shapes {
    /// For a kernel that is not built yet. Its limits cannot add to the ids that it sees.
    pub fn new(device: &Device, function: &Function) -> Self {
        let mut spaces = function.buffers.iter().map(|buffer| &buffer.space);
        // A driver may choose part of an exact launch's groups, and would not leave room for arrays.
        let has_private_arrays = spaces.any(|space| matches!(space, Space::Private(_)));
        let has_offsets = device.version() >= Version::V1_1;
        Self {
            is_for_cpu: device.is_cpu(),
            can_be_exact: device.is_cpu() && has_offsets && !has_private_arrays,
            most_items: usize::MAX,
            rows: 1,
        }
    }

    /// A number of work-groups and their size, which include every id that [`Self::of`] launches.
    pub fn bounds(&self, grid: &Grid) -> ([usize; 3], [usize; 3]) {
        match self.is_exact(grid) {
            true => (grid.sizes, [1; 3]),
            false => self.rounded_up(grid),
        }
    }

    /// The launches that together cover `grid`.
    pub fn of(&self, grid: &Grid) -> Result<Parts> {
        if self.is_exact(grid) {
            return Ok(self.exact(grid));
        }
        let (groups, group) = self.rounded_up(grid);
        let whole = match (grid.axes, self.rows) {
            (_, rows @ 2..) => Shape::groups(groups, [group[0] / rows, rows, 1]),
            (1, _) => Shape::groups(groups[0], group[0]),
            _ => Shape::groups(groups, group),
        };
        Ok(smallvec![whole?])
    }

    /// It does not depend on the limits, so it is the same before and after the build.
    #[inline]
    fn is_exact(&self, grid: &Grid) -> bool {
        let [width, height, _] = grid.sizes;
        let has_partial_groups = || {
            let group = self.best_group(grid);
            !(width.is_multiple_of(group[0]) && height.is_multiple_of(group[1]))
        };
        self.can_be_exact
            && grid.group.is_none()
            && grid.count() >= FEWEST_FOR_EXACT
            && width >= SHORTEST_EXACT_ROW
            && (grid.axes == 1 || has_partial_groups())
    }

    fn exact(&self, grid: &Grid) -> Parts {
        let [width, height, depth] = grid.sizes;
        let side = 1 << self.most_items.clamp(1, EXACT_WIDTH).ilog2();
        let start = width - width % side;
        let first = Shape::items([start, height, depth]).group([side, 1, 1]);
        let rest = Shape::items([width - start, height, depth]);
        match (start, grid.axes) {
            _ if start == width => smallvec![first],
            (0, _) => smallvec![rest],
            // Lengths change more often than widths do, and PoCL compiles again for each size of group.
            (_, 1) => smallvec![first, rest.offset([start, 0, 0]).group([1; 3])],
            _ => smallvec![first, rest.offset([start, 0, 0])],
        }
    }

    fn rounded_up(&self, grid: &Grid) -> ([usize; 3], [usize; 3]) {
        if let Some(size) = grid.group {
            return (grid.sizes, [size, 1, 1]);
        }
        let mut group = self.best_group(grid);
        while group[0] * group[1] > self.most_items.max(1) {
            group[usize::from(group[1] > 1)] /= 2;
        }
        let groups = std::array::from_fn(|axis| grid.sizes[axis].div_ceil(group[axis]));
        (groups, group)
    }

    /// For an item kernel. Each side is a power of two, so halving one never adds items.
    fn best_group(&self, grid: &Grid) -> [usize; 3] {
        match (grid.axes, grid.sizes[0]) {
            (1, ..=0x3fff) => [64, 1, 1],
            (1, _) => [256, 1, 1],
            // Each group costs a CPU a call, and a stencil finds the rows above in its cache.
            (_, 256..) if self.is_for_cpu && grid.sizes[1] >= 256 => [128, 8, 1],
            (_, 256..) if self.is_for_cpu => [256, 1, 1],
            (_, 32..) => [32, 8, 1],
            _ => [8, 8, 1],
        }
    }
}

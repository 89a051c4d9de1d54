//! How lanes and their steps are shared out among work-groups.

use crate::tuning::Tuning;
use crate::{Path, tiles, value};

/// How many elements a GPU's work-item loads at once: a power of two, up to `most`.
pub(in crate::array) fn batch(most: usize, cost: usize) -> usize {
    let most = if cost > tiles::HEAVY_ARRAY_COST {
        most.min(tiles::HEAVY_ARRAY_BATCH)
    } else {
        most
    };
    1 << most.max(1).ilog2()
}

/// How many totals a CPU's work-item keeps side by side, which stay in its first cache.
pub(super) fn columns(total: value::Layout) -> usize {
    (tiles::CPU_TOTALS_BYTES / total.bytes.max(1)).clamp(64, 1024)
}

/// The lanes of one launch.
#[derive(Clone, Copy)]
pub(super) struct Work {
    pub(super) tuning: Tuning,
    pub(super) batch: usize,
    pub(super) columns: usize,
    pub(super) outers: usize,
    pub(super) inners: usize,
    pub(super) steps: usize,
    /// The steps in each row, for lanes that run along memory. It is at least 1.
    pub(super) row_len: usize,
    pub(super) is_along: bool,
    pub(super) is_scan: bool,
    pub(super) commutes: bool,
}

/// A *block* is `width` neighbouring lanes. A work-group takes `span` steps of `blocks` blocks.
pub(super) struct Shares {
    work: Work,
    width: usize,
    span: usize,
    blocks: usize,
    /// Whether whole rows pass through local memory.
    pub(super) is_short: bool,
}

impl Work {
    /// The work on the totals of so many parts.
    pub(super) fn of_parts(self, parts: usize) -> Self {
        Self {
            steps: parts,
            is_along: false,
            ..self
        }
    }

    pub(super) fn shares(self) -> Shares {
        match self.tuning.path {
            Path::Cpu => self.on_cpu(),
            _ => self.on_gpu(),
        }
    }

    fn on_gpu(self) -> Shares {
        let Self {
            tuning: Tuning { group, units, .. },
            batch,
            inners,
            steps,
            ..
        } = self;
        let helpers_for = |each: usize| steps.div_ceil(each).next_power_of_two();
        let is_short = self.is_along
            && !self.is_scan
            && (1..=batch * group.min(tiles::SHORT_ROW_BATCHES)).contains(&steps);
        let helpers = match self.is_along {
            true if is_short || self.is_scan => helpers_for(batch),
            true => helpers_for(tiles::BATCHES_PER_HELPER * batch).max(tiles::LEAST_ROW_HELPERS),
            false => helpers_for(batch).min(group / tiles::LEAST_LANES),
        };
        let helpers = helpers
            .max(group / inners.min(group).next_power_of_two())
            .clamp(1, group);
        let (width, tile) = (group / helpers, helpers * batch);
        let (blocks, tiles) = (inners.div_ceil(width), steps.div_ceil(tile));
        // The most tiles keep a float's chain of additions within the manual's bounds. A scan in
        // parts reads its input twice, so it must have few blocks to gain.
        let (wanted, most_tiles) = match self.is_scan {
            true if blocks >= units => (1, 512),
            true => (units * tiles::LANE_GROUPS_PER_UNIT, 512),
            false => (units * tiles::LANE_GROUPS_PER_UNIT, 32),
        };
        let mut each = tiles
            .div_ceil((wanted / blocks).max(1))
            .clamp(tiles::LEAST_PART_TILES, most_tiles);
        if self.is_scan && self.tuning.path == Path::OnePass && each < tiles {
            each = 1;
        }
        Shares {
            work: self,
            width,
            span: each * tile,
            blocks: 1,
            is_short,
        }
    }

    fn on_cpu(self) -> Shares {
        let Self {
            tuning,
            outers,
            inners,
            steps,
            ..
        } = self;
        let (wanted, least) = (
            tuning.units * tuning.tiles.groups_per_unit,
            tuning.tiles.least_span,
        );
        // These keep a float's chain of additions within the manual's bounds; see `cpu.cl`.
        let span = match self.is_scan {
            true => 1 << 15,
            false if self.is_along && self.commutes => 64 << 10,
            false => 1 << 10,
        };
        let span = match self.is_along {
            true => span.min(self.row_len.saturating_mul(tiles::SERIAL_ROWS)),
            false => span,
        };
        let (parts, each) = (steps.div_ceil(span).max(1), steps.clamp(1, span));
        let width = inners
            .div_ceil(wanted.div_ceil(outers * parts))
            .max(least / each);
        let width = match self.is_along {
            true => width.clamp(1, inners),
            false => width
                .next_multiple_of(16)
                .clamp(64, self.columns)
                .min(inners),
        };
        Shares {
            work: self,
            width,
            span,
            blocks: (least / (width * each)).max(1),
            is_short: false,
        }
    }
}

impl Shares {
    pub(super) fn parts(&self) -> usize {
        self.work.steps.div_ceil(self.span).max(1)
    }

    /// Gives each work-group whole lanes.
    pub(super) fn join_parts(&mut self) {
        self.span = self.work.steps;
    }

    pub(super) fn groups(&self) -> usize {
        let Work { outers, inners, .. } = self.work;
        (self.parts() * outers * inners.div_ceil(self.width)).div_ceil(self.blocks)
    }

    /// The kernels' `SHARES`.
    pub(super) fn numbers(&self) -> [u64; 8] {
        let Work {
            outers,
            inners,
            steps,
            batch,
            tuning,
            ..
        } = self.work;
        let staged_row = steps
            .min(tuning.group / self.width.min(tuning.group) * batch)
            .max(1);
        let reciprocal = (1usize << 31).div_ceil(staged_row);
        [
            outers,
            inners,
            steps,
            self.width,
            self.span,
            self.blocks,
            reciprocal,
            self.work.row_len,
        ]
        .map(|number| number as u64)
    }
}

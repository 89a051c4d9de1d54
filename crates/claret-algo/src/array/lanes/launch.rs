//! Builds the kernels for lanes, and launches them stage by stage.

use claret::{Access, Argument, Buffer, Result};

use super::shares::{self, Shares, Work, batch};
use crate::array::known_answers::Kernels;
use crate::array::space::Space;
use crate::error::invalid;
use crate::tracer::{Program, Tracer};
use crate::{Path, status, tiles, value};

pub(super) struct Launcher<'a> {
    program: Program<'a>,
    work: Work,
    total_bytes: usize,
}

impl<'a> Launcher<'a> {
    pub(super) fn new(
        mut tracer: Tracer<'a>,
        space: &Space,
        kernels: Kernels,
        commutes: bool,
        [item, total]: [value::Layout; 2],
        cost: usize,
    ) -> Result<Self> {
        let is_along = kernels.is_along();
        let (is_scan, mut tuning) = (matches!(kernels, Kernels::Scan(_)), tracer.tuning());
        let registers = if is_scan && !is_along {
            2 * tiles::LANE_BATCH
        } else {
            tiles::LANE_BATCH
        };
        let mut batch = batch(registers / item.registers.max(1), cost);
        let (inners, row_len) = (space.len(1), space.len(2));
        if is_along && tuning.path != Path::Cpu && row_len <= tiles::TINY_ROW {
            batch = batch.min(tiles::TINY_ROW);
        }
        let staged_bytes = if is_along { item.bytes } else { 0 };
        // A group stages its batches, with padding, and has a total for each work-item.
        while tuning.group * (batch * staged_bytes + total.bytes) * 9 / 8 > tuning.local_bytes
            && tuning.group > 1
        {
            if batch > 1 {
                batch /= 2
            } else {
                tuning.group /= 2
            }
        }
        let columns = shares::columns(total);
        tracer.group(tuning.group);
        tracer.alias("index_t", space.index_type());
        tracer.define("ALONG", is_along.into());
        tracer.define("IS_SCAN", is_scan.into());
        tracer.define("COMMUTES", commutes.into());
        tracer.define("HAS_TUPLES", (tracer.result_fields("combine") > 1).into());
        tracer.define("BATCH", batch as u64);
        tracer.define("SERIAL", tiles::SERIAL_ROWS as u64);
        tracer.define("COLUMNS", columns as u64);
        tracer.define("STATUS_HEADER", status::HEADER as u64);
        tracer.define("ENTRY_WORDS", total.bytes.div_ceil(4) as u64);
        let program = tracer.build()?;
        tuning.group = program.group();
        let (outers, steps) = match is_along {
            true => (1, space.len(0) * row_len),
            false => (space.len(0), row_len),
        };
        let work = Work {
            tuning,
            batch,
            columns,
            outers,
            inners,
            steps,
            row_len: row_len.max(1),
            is_along,
            is_scan,
            commutes,
        };
        Ok(Self {
            program,
            work,
            total_bytes: total.bytes,
        })
    }

    pub(super) fn run(&self) -> Result<()> {
        let mut shares = self.work.shares();
        if self.work.is_scan && self.work.tuning.path == Path::OnePass {
            return self.scan_in_one_pass(&shares);
        }
        if self.work.is_scan {
            let mut before = None;
            if shares.parts() > 1 {
                let totals = self.launch_for_totals("fold", &shares, None, shares.parts())?;
                let mut whole = self.work.of_parts(shares.parts()).shares();
                whole.join_parts();
                before =
                    self.launch_for_totals("scan_parts", &whole, totals.as_ref(), shares.parts())?;
            }
            self.launch_for_totals("scan", &shares, before.as_ref(), 0)?;
            return self.program.check();
        }
        let (mut kernel, mut totals) = (
            if shares.is_short {
                "fold_short"
            } else {
                "fold"
            },
            None,
        );
        while shares.parts() > 1 {
            totals = self.launch_for_totals(kernel, &shares, totals.as_ref(), shares.parts())?;
            (kernel, shares) = ("fold_parts", self.work.of_parts(shares.parts()).shares());
        }
        self.launch_for_totals(kernel, &shares, totals.as_ref(), 0)?;
        self.program.check()
    }

    fn scan_in_one_pass(&self, shares: &Shares) -> Result<()> {
        let (numbers, entries) = (shares.numbers(), shares.parts() * self.work.inners);
        let launch = |status: [Argument<'_>; 3]| {
            let mut own = Vec::from(status);
            own.extend([Argument::null(); 2]);
            own.extend(numbers.iter().map(Argument::value));
            // SAFETY: the shares cover the lanes and steps, and the kernel stays within those.
            // Where there are parts, the status array has an entry for each part of each lane.
            unsafe { self.program.launch("scan", shares.groups(), &own) }
        };
        match (shares.parts(), u32::try_from(entries)) {
            (1, _) => launch([
                Argument::null(),
                Argument::value(&0u32),
                Argument::value(&0u64),
            ]),
            (_, Ok(_)) => status::with(
                self.program.queue(),
                entries * self.total_bytes.div_ceil(4),
                launch,
            ),
            _ => Err(invalid(format!(
                "{entries} parts are too many to number; use a larger group size"
            ))),
        }?;
        self.program.check()
    }

    /// Launches a kernel that reads the totals `from`, and writes `parts` more for each lane.
    fn launch_for_totals(
        &self,
        kernel: &str,
        shares: &Shares,
        from: Option<&Buffer<u8>>,
        parts: usize,
    ) -> Result<Option<Buffer<u8>>> {
        let bytes = (parts * self.work.outers * self.work.inners).saturating_mul(self.total_bytes);
        // SAFETY: the kernel writes each total.
        let to = (parts > 0)
            .then(|| unsafe { self.program.queue().uninit(bytes) })
            .transpose()?;
        let mut own = vec![
            from.map_or(Argument::null(), |from| Argument::base(from, Access::Read)),
            to.as_ref()
                .map_or(Argument::null(), |to| Argument::base(to, Access::Overwrite)),
        ];
        let numbers = shares.numbers();
        own.extend(numbers.iter().map(Argument::value));
        // SAFETY: the shares cover the lanes and steps, and the kernel stays within those. It uses
        // `from` and `to` only where there are parts, for which `run` passes them.
        unsafe { self.program.launch(kernel, shares.groups(), &own) }?;
        Ok(to)
    }
}

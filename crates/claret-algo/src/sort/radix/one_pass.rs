//! The radix sort in which a pass reads and writes each row once.

use claret::{Access, Argument, Result};

use super::{DIGITS, PLAN, SHARED_DIGITS, Sort};
use crate::cl;
use crate::guard::LaunchGuard;
use crate::sort::table::{KEYS, Spare, TABLE};
use crate::tracer::Module;

static ONE_PASS: Module = Module {
    files: &[
        cl::SUB_GROUP,
        cl::WORK_GROUP,
        cl::GUARD,
        KEYS,
        TABLE,
        PLAN,
        SHARED_DIGITS,
        cl!("count_all_digits.cl"),
        cl!("look_back.cl"),
        cl!("ranking.cl"),
        cl!("sweep.cl"),
    ],
    kernels: &["clear_plan", "count_all_digits", "sweep", "settle"],
};

/// What the shapes below need of a work-group with warps.
const LOCAL_BYTES: usize = 48 << 10;
/// Enough without warps, and the least that a device of the full profile has.
const LOCAL_BYTES_WITHOUT_WARPS: usize = 32 << 10;
/// The words of a `plan_t` before its totals.
const PLAN_HEADER: usize = 10;

/// The size of a tile.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The keys that a work-item holds.
    rows: usize,
    /// In how many parts the tile passes through local memory.
    rounds: usize,
    /// Limits each work-item's registers, so that several work-groups fit on a compute unit.
    registers: &'static str,
}

const FOUR_GROUPS: &str = "-cl-nv-maxrregcount=64";
const THREE_GROUPS: &str = "-cl-nv-maxrregcount=80";
const TWO_GROUPS: &str = "-cl-nv-maxrregcount=128";

impl Shape {
    /// The tuning table, measured on an H200. There is no shape for what the other sort does
    /// better.
    pub(super) fn of(sort: &Sort<'_>) -> Option<Self> {
        let data = &sort.data;
        if sort.wide && !(sort.queue.device()).has_extension("cl_khr_int64_base_atomics") {
            return None;
        }
        let (rows, rounds, registers) = match (data.words(), data.widest()) {
            // The wider status array would be a sixth of such a table.
            (0, 1) if sort.wide => return None,
            (0, 1 | 2) => (48, 1, THREE_GROUPS),
            (0, 4) if sort.wide => (36, 1, FOUR_GROUPS),
            (0, 4) => (38, 1, FOUR_GROUPS),
            (0, _) if sort.wide => (18, 1, THREE_GROUPS),
            (0, _) => (19, 1, THREE_GROUPS),
            (1, 1 | 2) => (48, 1, TWO_GROUPS),
            (1, 4) => (60, 2, TWO_GROUPS),
            (1, _) => (36, 2, TWO_GROUPS),
            // Moved a word at a time, such values would be written a part of a sector at a time.
            _ => return None,
        };
        // Without warps this path is only tested, and short tiles build sooner.
        let (rows, local_bytes) = match sort.tuning.lanes {
            1 => (6, LOCAL_BYTES_WITHOUT_WARPS),
            _ => (rows, LOCAL_BYTES),
        };
        (sort.tuning.local_bytes >= local_bytes).then_some(Self {
            rows,
            rounds,
            registers,
        })
    }
}

pub(super) fn run(sort: &Sort<'_>, shape: Shape) -> Result<()> {
    let (queue, lanes) = (sort.queue, sort.tuning.lanes);
    // Local memory holds the counters of eight sub-groups.
    let mut tracer = sort.tracer(&ONE_PASS, sort.tuning.group.min(8 * lanes));
    tracer.define("ROWS", shape.rows as u64);
    tracer.define("ROUNDS", shape.rounds as u64);
    tracer.define("MISRANK", sort.misranks.into());
    if lanes > 1 {
        tracer.option(shape.registers);
    }
    let program = tracer.build()?;

    let tiles = sort.data.len.div_ceil(program.group() * shape.rows);
    let mut guard = LaunchGuard::new(&program)?;
    // SAFETY: it has the size of a `plan_t`, all of which the kernel writes.
    let plan = unsafe {
        let plan = queue
            .uninit::<u32>(PLAN_HEADER + sort.passes().len() * DIGITS * sort.index_bytes() / 4)?;
        guard.launch("clear_plan", 1, &[Argument::base(&plan, Access::Overwrite)])?;
        plan
    };
    // SAFETY: `count_all_digits` clears it.
    let status = unsafe { queue.uninit::<u8>(tiles * DIGITS * sort.index_bytes()) }?;

    let (data, status_len) = (sort.data.arguments(), (tiles * DIGITS) as u64);
    let (len, flip) = (Argument::value(&sort.len), Argument::value(&sort.flip));
    let shared = [
        len,
        Argument::base(&plan, Access::Write),
        Argument::base(&status, Access::Write),
    ];
    let arguments = [&data[..], &shared, &[Argument::value(&status_len), flip]].concat();
    // SAFETY: the plan is clear, and the status array has `status_len` entries.
    unsafe {
        guard.launch(
            "count_all_digits",
            tiles.min(4 * sort.tuning.units),
            &arguments,
        )
    }?;
    // The device is busy by now.
    let room = Spare::new(queue, &sort.data)?;
    let spare = room.like(&sort.data, Access::Write);
    for pass in sort.passes() {
        let arguments = [
            &data[..],
            &spare.arguments(),
            &shared,
            &[flip, Argument::value(&pass)],
        ]
        .concat();
        // SAFETY: there is a work-group and a row of the status array for each tile. The tiles see
        // the digits that `count_all_digits` counted, so each row gets a place of its own below
        // `len`.
        unsafe { guard.launch("sweep", tiles, &arguments) }?;
    }
    // SAFETY: a plan starts with the findings.
    unsafe { sort.settle(&program, &spare, &plan) }
}

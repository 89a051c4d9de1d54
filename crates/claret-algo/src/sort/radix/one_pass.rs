//! The radix sort in which a pass reads and writes each row once.

use claret::{Access, Argument, Buffer, Result};

use super::local::Buckets;
use super::{COUNTERS, DIGITS, PLAN, SETTLE, SHARED_DIGITS, Sort};
use crate::cl;
use crate::guard::LaunchGuard;
use crate::sort::table::{KEYS, Spare, TABLE};
use crate::tiles::{Bucket, Sweep};
use crate::tracer::{Module, Program};
use crate::tuning::Tuning;

const COUNT_ALL_DIGITS: cl::File = cl!("count_all_digits.cl");

static ONE_PASS: Module = Module {
    files: &[
        cl::SUB_GROUP,
        cl::WORK_GROUP,
        cl::GUARD,
        KEYS,
        TABLE,
        PLAN,
        SHARED_DIGITS,
        SETTLE,
        COUNT_ALL_DIGITS,
        COUNTERS,
        cl!("look_back.cl"),
        cl!("ranking.cl"),
        cl!("sweep.cl"),
    ],
    kernels: &["clear_plan", "count_all_digits", "sweep", "settle"],
};

static BYTES: Module = Module {
    files: &[
        cl::SUB_GROUP,
        cl::WORK_GROUP,
        cl::GUARD,
        KEYS,
        TABLE,
        PLAN,
        SHARED_DIGITS,
        COUNT_ALL_DIGITS,
        cl!("bytes.cl"),
    ],
    kernels: &["clear_plan", "count_all_digits", "write_counted"],
};

/// The words of a `plan_t` before its totals.
const PLAN_HEADER: usize = 10;

/// The items in a work-group. Local memory holds the counters of eight sub-groups.
pub(in crate::sort) fn group(tuning: &Tuning) -> usize {
    tuning.group.min(8 * tuning.lanes)
}

/// Makes the plan, in `groups` work-groups at most, and clears the status array if there is one.
fn count_all_digits<'p>(
    sort: &Sort<'_>,
    program: &'p Program<'p>,
    groups: usize,
    status: Option<&Buffer<u8>>,
) -> Result<(LaunchGuard<'p>, Buffer<u32>)> {
    let mut guard = LaunchGuard::new(program)?;
    let words = PLAN_HEADER + sort.passes().len() * DIGITS * sort.index_bytes() / 4;
    // SAFETY: it has the size of a `plan_t`, all of which the kernel writes.
    let plan = unsafe {
        let plan = sort.queue.uninit::<u32>(words)?;
        guard.launch("clear_plan", 1, &[Argument::base(&plan, Access::Overwrite)])?;
        plan
    };
    let status_len = status.map_or(0, |bytes| bytes.len() / sort.index_bytes()) as u64;
    let rest = [
        Argument::value(&sort.len),
        Argument::base(&plan, Access::Write),
        status.map_or(Argument::null(), |status| {
            Argument::base(status, Access::Write)
        }),
        Argument::value(&status_len),
        Argument::value(&sort.flip),
    ];
    let groups = groups.min(sort.tuning.tiles.groups_per_unit * sort.tuning.units);
    let arguments = [&sort.data.arguments()[..], &rest].concat();
    // SAFETY: the plan is clear, and the status array has `status_len` entries.
    unsafe { guard.launch("count_all_digits", groups, &arguments) }?;
    Ok((guard, plan))
}

/// Bare keys of one byte are their own digits, so their counts say all there is to write.
pub(in crate::sort) fn run_on_bytes(sort: &Sort<'_>) -> Result<()> {
    let mut tracer = sort.tracer(&BYTES, group(&sort.tuning));
    tracer.define("ROWS", 1);
    let program = tracer.build()?;
    let (chunk, chunks) = sort.chunks(8 * sort.tuning.units, 4096);
    let (mut guard, plan) = count_all_digits(sort, &program, chunks, None)?;
    let rest = [
        Argument::value(&sort.len),
        Argument::value(&chunk),
        Argument::base(&plan, Access::Read),
        Argument::value(&sort.flip),
    ];
    let arguments = [&sort.data.arguments()[..], &rest].concat();
    // SAFETY: each work-group keeps to its chunk.
    unsafe { guard.launch("write_counted", chunks, &arguments) }
}

pub(in crate::sort) fn run(sort: &Sort<'_>, shape: Sweep, bucket: Option<Bucket>) -> Result<()> {
    let queue = sort.queue;
    let mut tracer =
        sort.tracer_with_counters(&ONE_PASS, group(&sort.tuning), shape.rows, shape.registers);
    tracer.define("ROUNDS", shape.rounds as u64);
    let program = tracer.build()?;

    let tiles = sort.data.len.div_ceil(program.group() * shape.rows);
    // SAFETY: `count_all_digits` clears it.
    let status = unsafe { queue.uninit::<u8>(tiles * DIGITS * sort.index_bytes()) }?;
    let (mut guard, plan) = count_all_digits(sort, &program, tiles, Some(&status))?;
    // The device is busy by now.
    let buckets = bucket.map(|shape| Buckets::new(sort, shape)).transpose()?;
    if let Some(buckets) = &buckets {
        // SAFETY: the guard has just made the plan.
        unsafe { buckets.choose_passes(&mut guard, &plan) }?;
    }
    let (data, flip) = (sort.data.arguments(), Argument::value(&sort.flip));
    let shared = [
        Argument::value(&sort.len),
        Argument::base(&plan, Access::Write),
        Argument::base(&status, Access::Write),
    ];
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
    if let Some(buckets) = &buckets {
        // SAFETY: the sweeps have followed the plan.
        unsafe { buckets.sort(&mut guard, &plan, &spare) }?;
    }
    // SAFETY: a plan starts with the findings.
    unsafe { sort.settle(&program, &spare, &plan) }
}

//! The radix sort in which no work-group waits for another, for CPUs and for any GPU.

use claret::{Access, Argument, Result};

use super::{DIGITS, PLAN, SERIAL_PASS, SETTLE, SHARED_DIGITS, Sort, index_bytes};
use crate::cl;
use crate::guard::LaunchGuard;
use crate::sort::table::{KEYS, Spare, TABLE, Table};
use crate::tracer::{Module, Program};
use crate::tuning::Tuning;

const CHUNKS: cl::File = cl!("chunks.cl");

static TILES: Module = Module {
    files: &[
        cl::SUB_GROUP,
        cl::WORK_GROUP,
        cl::GUARD,
        KEYS,
        TABLE,
        PLAN,
        SETTLE,
        SHARED_DIGITS,
        CHUNKS,
        cl!("tile_counts.cl"),
        cl!("tiles.cl"),
    ],
    kernels: &["survey", "count_digits", "sum_counts", "scatter", "settle"],
};

static ALONE: Module = Module {
    files: &[KEYS, TABLE, PLAN, SERIAL_PASS, cl!("alone.cl")],
    kernels: &["sort_alone"],
};

static SERIAL: Module = Module {
    files: &[
        cl::GUARD,
        KEYS,
        TABLE,
        PLAN,
        SETTLE,
        CHUNKS,
        SERIAL_PASS,
        cl!("serial.cl"),
        cl!("buckets.cl"),
    ],
    kernels: &[
        "survey",
        "count_digits",
        "scatter",
        "settle",
        "count_buckets",
        "fill_buckets",
        "sort_buckets",
    ],
};

/// How the rows are shared out among work-groups.
#[derive(Clone, Copy)]
struct Split {
    /// The rows that one work-group scatters.
    chunk: u64,
    chunks: usize,
    /// The chunks that one work-group counts.
    span: u32,
}

/// The items of a work-group and the rows of each, for the largest tile that local memory holds.
pub(in crate::sort) fn fitting_tile(
    tuning: &Tuning,
    data: &Table<'_>,
    wide: bool,
) -> Option<(usize, usize)> {
    let row_bytes = match data.words() {
        0 | 1 => data.widest(),
        _ => data.key.size().max(4),
    };
    let wanted_rows = tuning.tiles.sorts.radix_rows * 4 / row_bytes.max(4);
    let room = tuning
        .local_bytes
        .saturating_sub(DIGITS * index_bytes(wide) + 64);
    let groups = (1..=tuning.group.min(DIGITS).ilog2()).rev();
    groups.map(|power| 1usize << power).find_map(|group| {
        // The scan's scratch takes up to two words an item, and a team of 16 items has counters.
        let room = room.checked_sub(8 * group)?;
        let rows = wanted_rows.min(room / (group * row_bytes));
        (group.div_ceil(16) * 4 * DIGITS <= room && rows >= 8).then_some((group, rows))
    })
}

pub(in crate::sort) fn run_in_tiles(sort: &Sort<'_>, group: usize, rows: usize) -> Result<()> {
    let (data, mut tracer) = (&sort.data, sort.tracer(&TILES, group));
    // The counts take at most a tenth of what the rows do, and a span needs as many as a chunk.
    let least_span =
        (20 * DIGITS * sort.index_bytes()).div_ceil(data.key.size() + data.value_bytes);
    let tiles = least_span.div_ceil(group * rows);
    tracer.define("ROWS", rows as u64);
    tracer.define("LONG_CHUNKS", (tiles > 1).into());
    let program = tracer.build()?;
    let chunk = tiles * program.group() * rows;
    let chunks = data.len.div_ceil(chunk);
    // A span counts its digits in 32 bits.
    let span = chunks
        .div_ceil(sort.tuning.tiles.groups_per_unit * sort.tuning.units)
        .min((1 << 30) / chunk);
    let split = Split {
        chunk: chunk as u64,
        chunks,
        span: span as u32,
    };
    let room = Spare::new(sort.queue, data)?;
    run_passes(
        sort,
        &program,
        &room.like(data, Access::Write),
        split,
        false,
    )
}

/// One work-item does the whole sort.
pub(in crate::sort) fn run_alone(sort: &Sort<'_>) -> Result<()> {
    let program = sort.tracer(&ALONE, 1).build()?;
    let room = Spare::new(sort.queue, &sort.data)?;
    let spare = room.like(&sort.data, Access::Write);
    let rest = [Argument::value(&sort.len), Argument::value(&sort.flip)];
    let arguments = [&sort.data.arguments()[..], &spare.arguments(), &rest].concat();
    // SAFETY: both tables have `len` rows, and each pass moves every row to a place below that.
    unsafe { program.launch("sort_alone", 1, &arguments) }
}

pub(in crate::sort) fn run_serially(sort: &Sort<'_>) -> Result<()> {
    let program = sort.tracer(&SERIAL, 1).build()?;
    let room = Spare::new(sort.queue, &sort.data)?;
    let spare = room.like(&sort.data, Access::Write);
    let wanted = (sort.data.len / sort.tuning.tiles.sorts.least_serial_chunk)
        .clamp(1, 4 * sort.tuning.units);
    let (chunk, chunks) = sort.chunks(wanted, 64);
    let split = Split {
        chunk,
        chunks,
        span: 1,
    };
    run_passes(sort, &program, &spare, split, true)
}

fn run_passes(
    sort: &Sort<'_>,
    program: &Program<'_>,
    spare: &Table<'_>,
    Split {
        chunk,
        chunks,
        span,
    }: Split,
    is_serial: bool,
) -> Result<()> {
    let (spans, span_rows) = (chunks.div_ceil(span as usize), chunk * u64::from(span));
    let count_rows = spans + 1 + if is_serial { 0 } else { chunks };
    let mut findings = sort.queue.zeroed::<u32>(1)?;
    // SAFETY: the kernels that count write each row of it before a later one reads that.
    let counts = unsafe {
        sort.queue
            .uninit::<u8>(count_rows * DIGITS * sort.index_bytes())
    }?;
    let (len, chunk, flip) = (
        Argument::value(&sort.len),
        Argument::value(&chunk),
        Argument::value(&sort.flip),
    );
    let (counts, span_count) = (Argument::base(&counts, Access::Write), spans as u32);
    let tables = [sort.data.arguments(), spare.arguments()].concat();

    let rest = [
        len,
        Argument::value(&span_rows),
        Argument::base(&findings, Access::Write),
        flip,
    ];
    // SAFETY: the spans cover the rows.
    unsafe { program.launch("survey", spans, &[sort.data.arguments(), rest].concat()) }?;
    // Any findings are safe to follow, so the survey needs no part in this.
    let mut guard = LaunchGuard::new(program)?;
    if is_serial {
        // SAFETY: `fill_buckets` writes it, and no earlier kernel reads it.
        let left_over = unsafe { sort.queue.uninit::<u32>(1) }?;
        let found = Argument::base(&findings, Access::Read);
        let rest = [
            len,
            chunk,
            found,
            counts,
            flip,
            Argument::base(&left_over, Access::Write),
        ];
        let arguments = [&tables[..], &rest].concat();
        // SAFETY: the first two make a pass like those below, and the buckets that it leaves
        // share out the rows.
        unsafe {
            guard.launch("count_buckets", chunks, &arguments)?;
            guard.launch("fill_buckets", chunks, &arguments)?;
            guard.launch("sort_buckets", DIGITS, &arguments)?;
        }
        findings = left_over;
    }
    let found = Argument::base(&findings, Access::Read);
    for pass in sort.passes() {
        let pass = Argument::value(&pass);
        let arguments = [
            &tables[..],
            &[
                len,
                chunk,
                found,
                counts,
                flip,
                Argument::value(&span),
                pass,
            ],
        ]
        .concat();
        let summing = [found, counts, Argument::value(&span_count), pass];
        // SAFETY: `scatter` sees the digits that `count_digits` saw, so the sums give each row a
        // place of its own below `len`. `sum_counts` has one work-group for each digit.
        unsafe {
            guard.launch("count_digits", spans, &arguments)?;
            if !is_serial {
                guard.launch("sum_counts", DIGITS, &summing)?;
            }
            guard.launch("scatter", chunks, &arguments)?;
        }
    }
    // SAFETY: the passes followed `findings`.
    unsafe { sort.settle(program, spare, &findings) }
}

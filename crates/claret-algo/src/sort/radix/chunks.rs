//! The radix sort in which no work-group waits for another, for CPUs and for any GPU.

use claret::{Access, Argument, Result};

use super::{DIGITS, PLAN, SHARED_DIGITS, Sort};
use crate::baton::Baton;
use crate::cl;
use crate::recipe::{Module, Program};
use crate::sort::table::{KEYS, Spare, TABLE, Table};

const CHUNKS: cl::File = cl!("chunks.cl");

static TILES: Module = Module {
    files: &[
        cl::SUB_GROUP,
        cl::WORK_GROUP,
        cl::BATON,
        KEYS,
        TABLE,
        PLAN,
        SHARED_DIGITS,
        CHUNKS,
        cl!("tiles.cl"),
    ],
    kernels: &["survey", "count_digits", "sum_counts", "scatter", "settle"],
};

static SERIAL: Module = Module {
    files: &[
        cl::BATON,
        KEYS,
        TABLE,
        PLAN,
        CHUNKS,
        cl!("serial.cl"),
        cl!("buckets.cl"),
    ],
    kernels: &[
        "survey",
        "count_digits",
        "scatter",
        "settle",
        "sort_alone",
        "count_buckets",
        "fill_buckets",
        "sort_buckets",
    ],
};

/// The rows of a tile for each work-item.
const ROWS: usize = 15;
/// A lone work-item is done with this many rows before a dozen launches would be.
const MOST_ALONE: usize = 1 << 16;
/// A work-item's chunk has at least this many rows, so that the counts take little room beside it.
const LEAST_SERIAL_CHUNK: usize = 1 << 15;

pub(super) fn run(sort: &Sort<'_>) -> Result<()> {
    let group = fitting_group(sort);
    let mut recipe = sort.recipe(if group > 1 { &TILES } else { &SERIAL }, group);
    recipe.define("ROWS", ROWS as u64);
    let program = recipe.build()?;
    let room = Spare::new(sort.queue, &sort.data)?;
    let spare = room.like(&sort.data, Access::Write);
    if group == 1 && sort.data.len <= MOST_ALONE {
        let rest = [Argument::value(&sort.len), Argument::value(&sort.flip)];
        let arguments = [&sort.data.arguments()[..], &spare.arguments(), &rest].concat();
        // SAFETY: both tables have `len` rows, and each pass moves every row to a place below that.
        return unsafe { program.launch("sort_alone", 1, &arguments) };
    }
    let tile = program.group() * ROWS;
    // The counts take at most a tenth of what the chunk's rows do.
    let least_chunk =
        (10 * DIGITS * sort.index_bytes()).div_ceil(sort.data.key.size() + sort.data.value_bytes);
    let (unit, least_chunk) = if group > 1 {
        (tile, least_chunk)
    } else {
        (64, LEAST_SERIAL_CHUNK)
    };
    let wanted = (sort.data.len / least_chunk).clamp(1, 4 * sort.tuning.units);
    run_passes(
        sort,
        &program,
        &spare,
        sort.chunks(wanted, unit),
        group == 1,
    )
}

/// The largest work-group, up to the tuning's, whose tile fits in local memory.
fn fitting_group(sort: &Sort<'_>) -> usize {
    // A tag, nine counters and the scan's scratch, or else the widest column.
    let item_bytes = (4 * ROWS + 36).max(ROWS * sort.data.widest()) + 8;
    let room = sort
        .tuning
        .local_bytes
        .saturating_sub(DIGITS * sort.index_bytes() + 64);
    1 << (room / item_bytes)
        .clamp(1, sort.tuning.group.min(DIGITS))
        .ilog2()
}

fn run_passes(
    sort: &Sort<'_>,
    program: &Program<'_>,
    spare: &Table<'_>,
    (chunk, chunks): (u64, usize),
    is_serial: bool,
) -> Result<()> {
    let mut findings = sort.queue.zeroed::<u32>(1)?;
    // SAFETY: the kernels that count write each row of it before a later one reads that.
    let counts = unsafe {
        sort.queue
            .uninit::<u8>((chunks + 1) * DIGITS * sort.index_bytes())
    }?;
    let (len, chunk, flip) = (
        Argument::value(&sort.len),
        Argument::value(&chunk),
        Argument::value(&sort.flip),
    );
    let (counts, chunk_count) = (Argument::base(&counts, Access::Write), chunks as u32);
    let tables = [sort.data.arguments(), spare.arguments()].concat();

    let rest = [len, chunk, Argument::base(&findings, Access::Write), flip];
    // SAFETY: the chunks cover the rows.
    unsafe { program.launch("survey", chunks, &[sort.data.arguments(), rest].concat()) }?;
    // Any findings are safe to follow, so the survey needs no part in this.
    let mut baton = Baton::new(program)?;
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
            baton.launch("count_buckets", chunks, &arguments)?;
            baton.launch("fill_buckets", chunks, &arguments)?;
            baton.launch("sort_buckets", DIGITS, &arguments)?;
        }
        findings = left_over;
    }
    let found = Argument::base(&findings, Access::Read);
    for pass in sort.passes() {
        let pass = Argument::value(&pass);
        let arguments = [&tables[..], &[len, chunk, found, counts, flip, pass]].concat();
        let summing = [found, counts, Argument::value(&chunk_count), pass];
        // SAFETY: `scatter` sees the digits that `count_digits` saw, so the sums give each row a
        // place of its own below `len`. `sum_counts` has one work-item for each digit.
        unsafe {
            baton.launch("count_digits", chunks, &arguments)?;
            if !is_serial {
                baton.launch("sum_counts", DIGITS / program.group(), &summing)?;
            }
            baton.launch("scatter", chunks, &arguments)?;
        }
    }
    // SAFETY: the passes followed `findings`.
    unsafe { sort.settle(program, spare, &findings) }
}

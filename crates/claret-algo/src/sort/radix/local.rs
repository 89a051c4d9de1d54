//! Passes within local memory, over a whole table or over each bucket of a long one.

use claret::{Access, Argument, Buffer, Error, ErrorKind, Result};

use super::{COUNTERS, DIGITS, PLAN, SHARED_DIGITS, Sort};
use crate::cl;
use crate::guard::LaunchGuard;
use crate::scalar::Type;
use crate::sort::table::{KEYS, TABLE, Table};
use crate::tiles::{BATCH_ROWS, Bucket};
use crate::tracer::{Module, Program};

const LOCAL_SORT: cl::File = cl!("local_sort.cl");

static ONE_TILE: Module = Module {
    files: &[
        cl::SUB_GROUP,
        cl::WORK_GROUP,
        KEYS,
        TABLE,
        PLAN,
        SHARED_DIGITS,
        COUNTERS,
        LOCAL_SORT,
        cl!("one_tile.cl"),
    ],
    kernels: &["sort_one_tile"],
};

static IN_BUCKETS: Module = Module {
    files: &[
        cl::SUB_GROUP,
        cl::WORK_GROUP,
        cl::GUARD,
        KEYS,
        TABLE,
        PLAN,
        SHARED_DIGITS,
        COUNTERS,
        LOCAL_SORT,
        cl!("local_buckets.cl"),
    ],
    kernels: &["choose_passes", "find_buckets", "sort_buckets"],
};

/// There is one for each pair of digits.
const BUCKETS: usize = DIGITS * DIGITS;

/// The size of an `entry_t` that holds a whole key, and the place of its value if it has one.
pub(in crate::sort) fn whole_entry_bytes(table: &Table<'_>) -> Option<usize> {
    let bytes = table.key.size() + if table.value_bytes > 0 { 2 } else { 0 };
    [4, 8].into_iter().find(|&size| bytes <= size)
}

/// What the longest bucket of `len` random keys is unlikely to pass: five deviations over the mean.
pub(in crate::sort) fn likely_longest_bucket(len: usize) -> usize {
    let mean = len / BUCKETS;
    mean + 5 * mean.isqrt()
}

fn build<'a>(
    sort: &Sort<'a>,
    module: &'static Module,
    shape: Bucket,
    entry_bytes: usize,
) -> Result<Program<'a>> {
    let group = shape.sub_groups * sort.tuning.lanes;
    let mut tracer = sort.tracer_with_counters(module, group, shape.rows, shape.registers);
    tracer.define("BATCH_ROWS", BATCH_ROWS as u64);
    tracer.define("ENTRY_BYTES", entry_bytes as u64);
    tracer.alias("entry_t", Type::unsigned_of_size(entry_bytes));
    tracer.build()
}

/// Sorts a table in one launch of one work-group.
pub(in crate::sort) fn run_one_tile(
    sort: &Sort<'_>,
    shape: Bucket,
    entry_bytes: usize,
) -> Result<()> {
    let program = build(sort, &ONE_TILE, shape, entry_bytes)?;
    if sort.data.len > program.group() * shape.rows {
        let message = format!(
            "{} runs the sort's kernel in work-groups of only {} items; ask for that group size",
            sort.queue.device().name(),
            program.group(),
        );
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    let len = sort.data.len as u32;
    let rest = [Argument::value(&len), Argument::value(&sort.flip)];
    let arguments = [&sort.data.arguments()[..], &rest].concat();
    // SAFETY: the rows fit in the tile, and each is given a slot below `len`.
    unsafe { program.launch("sort_one_tile", 1, &arguments) }
}

/// The steps that `local_buckets.cl` adds to a one-pass sort.
pub(super) struct Buckets<'s> {
    sort: &'s Sort<'s>,
    program: Program<'s>,
    ends: Buffer<u32>,
}

impl<'s> Buckets<'s> {
    pub(super) fn new(sort: &'s Sort<'s>, shape: Bucket) -> Result<Self> {
        Ok(Self {
            sort,
            // The two highest bytes are the same throughout a bucket, which makes room for a place.
            program: build(sort, &IN_BUCKETS, shape, sort.data.key.size())?,
            // SAFETY: `sort_buckets` uses it only if `find_buckets` has written it.
            ends: unsafe { sort.queue.uninit(BUCKETS) }?,
        })
    }

    /// Decides on the device whether the low bytes are left to [`sort`](Self::sort).
    ///
    /// # Safety
    /// The guard's launches must have counted the digits into `plan`.
    pub(super) unsafe fn choose_passes(
        &self,
        guard: &mut LaunchGuard<'_>,
        plan: &Buffer<u32>,
    ) -> Result<()> {
        let sort = self.sort;
        let always = u32::from(sort.testing.always_in_buckets);
        let rest = [
            Argument::value(&sort.len),
            Argument::base(plan, Access::Write),
            Argument::value(&sort.flip),
            Argument::value(&always),
        ];
        let arguments = [&sort.data.arguments()[..], &rest].concat();
        // SAFETY: it samples keys below `len`, and the sweeps can follow any findings.
        unsafe { guard.launch_from(&self.program, "choose_passes", 1, &arguments) }
    }

    /// # Safety
    /// The guard's sweeps must have followed `plan`, after `choose_passes`.
    pub(super) unsafe fn sort(
        &self,
        guard: &mut LaunchGuard<'_>,
        plan: &Buffer<u32>,
        spare: &Table<'_>,
    ) -> Result<()> {
        let (sort, program) = (self.sort, &self.program);
        let data = sort.data.arguments();
        let rest = [
            Argument::value(&sort.len),
            Argument::base(plan, Access::Read),
            Argument::base(&self.ends, Access::Write),
            Argument::value(&sort.flip),
        ];
        // SAFETY: there is a work-item, and then a work-group, for each bucket. The rows are in
        // order of bucket, so the ends rise to `len`, and each work-group keeps between two of
        // them.
        unsafe {
            let groups = BUCKETS / program.group();
            guard.launch_from(
                program,
                "find_buckets",
                groups,
                &[&data[..], &rest].concat(),
            )?;
            let arguments = [&data[..], &spare.arguments(), &rest[1..]].concat();
            guard.launch_from(program, "sort_buckets", BUCKETS, &arguments)
        }
    }
}

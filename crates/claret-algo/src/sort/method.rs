//! Chooses the kernels that sort a table by its keys.

use claret::{Device, Queue, Result};

use super::merge;
use super::radix::{Sort, Testing, chunks, local, one_pass};
use super::table::{Order, Table};
use crate::Path;
use crate::checks::{Rows, SortLength};
use crate::tiles::{self, Bucket, OnePassSort, Sweep};
use crate::tuning::Tuning;

/// From this many rows on, a position and the two bits of its state do not fit in 32 bits.
/// It leaves room for a last tile that is filled up.
const WIDE_FROM: usize = (1 << 30) - (1 << 15);

/// A way to sort the table that it was chosen for, or any shorter one with such rows.
#[derive(Clone, Copy)]
pub(super) struct Method {
    /// Which check covers the kernels.
    pub(super) length: SortLength,
    kernels: Kernels,
    pub(super) testing: Testing,
}

#[derive(Clone, Copy)]
enum Kernels {
    /// With the size of an entry.
    OneTile(Bucket, usize),
    /// With the items in a work-group and the rows for each.
    ShortMerge((usize, usize)),
    Bytes,
    OnePass(Sweep, Option<Bucket>),
    /// With the items in a work-group and the rows for each.
    Portable((usize, usize)),
    Alone,
    Serial,
}

impl Method {
    pub(super) fn of(device: &Device, tuning: &Tuning, table: &Table<'_>) -> Self {
        let wide = table.len >= WIDE_FROM || tuning.forces_wide;
        let long = if wide {
            SortLength::Wide
        } else {
            SortLength::Long
        };
        let one_pass = one_pass_shapes(device, tuning, table, wide);
        let (length, kernels) =
            if let Some(kernels) = one_pass.and_then(|it| one_tile(it, tuning, table)) {
                (SortLength::OneTile, kernels)
            } else if let Some(shape) = merge::short_shape(tuning, table) {
                (SortLength::Short, Kernels::ShortMerge(shape))
            } else if one_pass.is_some() && table.key.size() + table.value_bytes == 1 {
                (long, Kernels::Bytes)
            } else if let Some(shapes) = one_pass {
                sweeps(shapes, tuning, table, wide)
            } else if let Some(shape) = chunks::fitting_tile(tuning, table, wide) {
                (long, Kernels::Portable(shape))
            } else if table.len <= tuning.tiles.sorts.most_alone {
                (SortLength::Short, Kernels::Alone)
            } else {
                (long, Kernels::Serial)
            };
        Self {
            length,
            kernels,
            testing: Testing::default(),
        }
    }

    /// The method for the longest tables whose length is `wanted`, and about how long those are.
    /// Checks and tests run it on short tables.
    pub(super) fn longest(
        device: &Device,
        mut tuning: Tuning,
        rows: Rows,
        wanted: impl Fn(SortLength) -> bool,
    ) -> Option<(Self, usize)> {
        // On a small device, some lengths have few tables or none.
        tuning.units = usize::MAX;
        let of_len = |len| {
            (
                Self::of(
                    device,
                    &tuning,
                    &Table::of_shape(rows.key, rows.value_bytes, len),
                ),
                len,
            )
        };
        let lens = (0..=30).rev().flat_map(|power| [3 << power, 2 << power]);
        lens.map(of_len).find(|(method, _)| wanted(method.length))
    }

    pub(super) fn run(
        self,
        queue: &Queue,
        tuning: Tuning,
        table: Table<'_>,
        order: Order,
    ) -> Result<()> {
        let wide = self.length == SortLength::Wide;
        let sort = Sort::new(queue, tuning, table, order, wide, self.testing);
        match self.kernels {
            Kernels::OneTile(shape, entry_bytes) => local::run_one_tile(&sort, shape, entry_bytes),
            Kernels::ShortMerge(shape) => merge::sort_short(queue, tuning, shape, table, order),
            Kernels::Bytes => one_pass::run_on_bytes(&sort),
            Kernels::OnePass(sweep, bucket) => one_pass::run(&sort, sweep, bucket),
            Kernels::Portable((group, rows)) => chunks::run_in_tiles(&sort, group, rows),
            Kernels::Alone => chunks::run_alone(&sort),
            Kernels::Serial => chunks::run_serially(&sort),
        }
    }
}

/// The one-pass sort's shapes for such rows, unless it cannot run or the portable sort does better.
fn one_pass_shapes(
    device: &Device,
    tuning: &Tuning,
    table: &Table<'_>,
    wide: bool,
) -> Option<&'static OnePassSort> {
    let shapes = tiles::one_pass_sort(tuning.lanes, table.value_bytes > 0, table.widest());
    // Moved a word at a time, longer values would be written a part of a sector at a time.
    let suits = tuning.path == Path::OnePass && table.words() <= 1;
    let can_count = || !wide || device.has_extension("cl_khr_int64_base_atomics");
    (suits && tuning.local_bytes >= shapes.local_bytes && can_count()).then_some(shapes)
}

fn one_tile(shapes: &OnePassSort, tuning: &Tuning, table: &Table<'_>) -> Option<Kernels> {
    let (group, rows) = (one_pass::group(tuning), shapes.one_tile_rows);
    let shape = Bucket {
        sub_groups: group / tuning.lanes,
        rows,
        registers: "",
    };
    let entry_bytes = local::whole_entry_bytes(table)?;
    (table.len <= group * rows).then_some(Kernels::OneTile(shape, entry_bytes))
}

fn sweeps(
    shapes: &OnePassSort,
    tuning: &Tuning,
    table: &Table<'_>,
    wide: bool,
) -> (SortLength, Kernels) {
    if wide {
        return (SortLength::Wide, Kernels::OnePass(shapes.wide, None));
    }
    if let Some(&(_, shape)) = shapes.medium.iter().find(|(most, _)| table.len <= *most) {
        return (
            SortLength::Medium(shape.rows),
            Kernels::OnePass(shape, None),
        );
    }
    let group = |shape: &Bucket| shape.sub_groups * tuning.lanes;
    let tile = |shape: &Bucket| group(shape) * shape.rows;
    // Two bytes are swept, and it takes two more to gain anything.
    let may_gain = table.key.size() >= 4 && table.len >= shapes.least_in_buckets;
    let longest = local::likely_longest_bucket(table.len);
    let fits = |shape: &&Bucket| may_gain && tile(shape) >= longest && group(shape) <= tuning.group;
    match shapes.buckets.iter().find(fits) {
        Some(shape) => (
            SortLength::Buckets(tile(shape)),
            Kernels::OnePass(shapes.long, Some(*shape)),
        ),
        None => (SortLength::Long, Kernels::OnePass(shapes.long, None)),
    }
}

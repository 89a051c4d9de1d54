//! The jobs with known answers that [check](crate::checks) the sorts, for rows of any type.

use claret::checks::compare;
use claret::{Access, Buffer, Queue, Result};

use super::{Merger, Method, Order, Table};
use crate::checks::{self, Merging, Rows, SortLength, Variant, noise, sample_of};
use crate::{Expr, Integer, constant, tuning};

/// Several tiles of any radix sort, and of a CPU's sort by segment.
const LONG: usize = 70_001;
/// Several tiles, for three levels of merging.
const MERGED: usize = 20_001;

/// A table on the host: each key's bits, and the values' bytes.
#[derive(Clone)]
struct Host {
    rows: Rows,
    keys: Vec<u64>,
    values: Vec<u8>,
}

/// The same on the device.
struct Uploaded {
    rows: Rows,
    keys: Buffer<u8>,
    values: Buffer<u8>,
}

impl Host {
    /// Keys that differ in the bits of `mask`. Many repeat, so that an unstable sort shows.
    fn new(rows: Rows, len: usize, mask: u64) -> Self {
        let mask = mask & (u64::MAX >> (64 - 8 * rows.key.size()));
        let key = |at| noise((noise(at) % len as u64) as usize) & mask;
        Self {
            rows,
            keys: (0..len).map(key).collect(),
            values: sample_of(1, len * rows.value_bytes),
        }
    }

    /// A number that orders the keys as the sort does.
    fn rank(&self, at: usize) -> u64 {
        let (key, sign) = (self.keys[at], 1 << (8 * self.rows.key.size() - 1));
        match (self.rows.key.is_float(), key & sign != 0) {
            (false, _) => key,
            (true, false) => key | sign,
            (true, true) => !key & (sign - 1),
        }
    }

    fn pick(&self, positions: &[usize]) -> Self {
        let (size, mut values) = (self.rows.value_bytes, Vec::new());
        for at in positions {
            values.extend_from_slice(&self.values[at * size..][..size]);
        }
        Self {
            rows: self.rows,
            keys: positions.iter().map(|&at| self.keys[at]).collect(),
            values,
        }
    }

    fn sorted_by<R: Ord>(&self, rank: impl Fn(usize) -> R) -> Self {
        let mut positions = Vec::from_iter(0..self.keys.len());
        positions.sort_by_cached_key(|&at| rank(at));
        self.pick(&positions)
    }

    fn key_bytes(&self) -> Vec<u8> {
        let (size, mut bytes) = (self.rows.key.size(), Vec::new());
        let start = if cfg!(target_endian = "big") {
            8 - size
        } else {
            0
        };
        for key in &self.keys {
            bytes.extend_from_slice(&key.to_ne_bytes()[start..][..size]);
        }
        bytes
    }

    fn upload(&self, queue: &Queue) -> Result<Uploaded> {
        Ok(Uploaded {
            rows: self.rows,
            keys: queue.upload(&self.key_bytes())?,
            values: queue.upload(&self.values)?,
        })
    }
}

impl Uploaded {
    fn table(&self, access: Access) -> Table<'_> {
        let Rows { key, value_bytes } = self.rows;
        Table::of_bytes((&self.keys, key), (&self.values, value_bytes), access)
    }

    fn compare(&self, queue: &Queue, expected: &Host) -> Result<()> {
        let (keys, values) = (queue.download(&self.keys)?, queue.download(&self.values)?);
        compare("the keys' bytes", &keys, &expected.key_bytes())?;
        compare("the values' bytes", &values, &expected.values)
    }
}

/// Runs the kernels for tables of this `length` on short ones. Another path draws its lines between
/// lengths elsewhere, so a fallback tries its own choice for each table too.
pub(crate) fn sort(queue: &Queue, rows: Rows, length: SortLength, is_fallback: bool) -> Result<()> {
    let tuning = checks::passing(queue, tuning::of(queue)?, || Variant::Sort(rows, length))?;
    let example = Method::longest(queue.device(), tuning, rows, |found| found == length);
    // Every byte varies; or only one, which leaves an odd number of passes; or the two highest vary
    // so little that the longest table has buckets of 1,000 to 17,000 rows.
    let with_top = |bits: u64| bits << (8 * rows.key.size()).saturating_sub(16) | 0xFFFF;
    let mut masks = vec![(u64::MAX, Order::Ascending), (0xFF, Order::Descending)];
    if matches!(length, SortLength::Buckets(_)) {
        masks.extend([0x0707, 0x0303, 0x0101].map(|bits| (with_top(bits), Order::Ascending)));
    }
    for len in [2, 43, 1001, 3001, LONG] {
        for &(mask, order) in &masks {
            let check = |sort: &dyn Fn(Table<'_>) -> Result<()>| {
                let host = Host::new(rows, len, mask);
                let on_device = host.upload(queue)?;
                sort(on_device.table(Access::Write))?;
                let flip = if order == Order::Descending {
                    u64::MAX
                } else {
                    0
                };
                on_device.compare(queue, &host.sorted_by(|at| host.rank(at) ^ flip))
            };
            if let Some((mut method, _)) = example.filter(|&(_, longest)| len <= longest) {
                method.testing.always_in_buckets = true;
                check(&|table| method.run(queue, tuning, table, order))?;
            }
            if is_fallback || example.is_none() {
                check(&|table| {
                    Method::of(queue.device(), &tuning, &table).run(queue, tuning, table, order)
                })?;
            }
        }
    }
    Ok(())
}

pub(crate) fn merge(queue: &Queue, rows: Rows, merging: Merging) -> Result<()> {
    let len = match merging {
        Merging::WithinSegments | Merging::WithinEqualSegments => LONG,
        Merging::TwoTables | Merging::ByComparison => MERGED,
    };
    let host = Host::new(rows, len, u64::MAX);
    let on_device = host.upload(queue)?;
    let start = || {
        Merger::new(
            queue,
            on_device.table(Access::Write),
            Order::Ascending,
            merging,
        )
    };
    let merger = start()?;
    let expected = match merging {
        Merging::TwoTables => {
            let sorted_part = |positions: std::ops::Range<usize>| {
                let part = host.pick(&Vec::from_iter(positions));
                part.sorted_by(|at| part.rank(at)).upload(queue)
            };
            let (first, second) = (sorted_part(0..7001)?, sorted_part(7001..MERGED)?);
            merger.merge(first.table(Access::Read), second.table(Access::Read))?;
            host.sorted_by(|at| host.rank(at))
        }
        Merging::ByComparison => {
            match rows.key.size() {
                1 => merger.by(in_eighths::<u8>),
                2 => merger.by(in_eighths::<u16>),
                4 => merger.by(in_eighths::<u32>),
                _ => merger.by(in_eighths::<u64>),
            }
            .sort()?;
            host.sorted_by(|at| host.keys[at] >> 3)
        }
        Merging::WithinSegments => {
            let offsets = [0, 1, 1, 40, 5000, 5003, 19_000, 69_950, LONG as u32];
            merger.within(&*queue.upload(&offsets)?)?.sort()?;
            let segment = |at| offsets.partition_point(|&start| start as usize <= at);
            host.sorted_by(|at| (segment(at), host.rank(at)))
        }
        // Whole segments fit in a tile, and then they do not.
        Merging::WithinEqualSegments => {
            let sorted_in = |len: usize| host.sorted_by(|at| (at / len, host.rank(at)));
            merger.within_equal(50).sort()?;
            on_device.compare(queue, &sorted_in(50))?;
            start()?.within_equal(40_000).sort()?;
            sorted_in(40_000)
        }
    };
    on_device.compare(queue, &expected)
}

fn in_eighths<K: Integer>(a: Expr<K>, b: Expr<K>) -> Expr<bool> {
    (a >> constant(3)).lt(b >> constant(3))
}

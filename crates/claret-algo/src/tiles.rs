//! The tuning table: how much each work-item takes at a time, and where one method gives way to
//! another.

use claret::Device;

use crate::Path;

/// Rows are counted for 32-bit elements, of which a row holds 16 bytes.
pub(crate) struct Tiles {
    pub(crate) group: usize,
    pub(crate) map_rows: usize,
    pub(crate) reduce_rows: usize,
    pub(crate) scan_rows: usize,
    pub(crate) select_rows: usize,
    /// How many work-groups a compute unit gets, where each takes a span of tiles.
    pub(crate) groups_per_unit: usize,
    /// Fewer light elements than this are not worth another work-group.
    pub(crate) least_span: usize,
    /// The driver makes its best vector code, math functions included, from neighbouring
    /// work-items instead of from a loop.
    pub(crate) map_by_item: bool,
    pub(crate) sorts: Sorts,
}

/// The sorts that need no warps. Tiles are smaller if local memory is.
pub(crate) struct Sorts {
    /// The keys of 32 bits that an item holds in the portable radix sort.
    pub(crate) radix_rows: usize,
    /// The keys that an item merges.
    pub(crate) merge_rows: usize,
    /// The same in a work-group of one item.
    pub(crate) serial_merge_rows: usize,
    /// The same for segments, where that item makes a radix sort within its core's cache.
    pub(crate) serial_segment_rows: usize,
    /// The keys that an item merges in a short table, whose time goes to the steps that each item takes.
    pub(crate) short_rows: usize,
    /// A short table has a tile for each third compute unit, within these limits.
    pub(crate) short_tiles: (usize, usize),
    /// A CPU's lone work-item is done with this many rows before a dozen launches would be.
    pub(crate) most_alone: usize,
    /// A work-item's chunk has at least this many rows, so that the counts take little room.
    pub(crate) least_serial_chunk: usize,
    /// With this many elements for each compute unit, an array's lane is sorted by a call of its
    /// own, and not as a segment.
    pub(crate) least_lone_lane: usize,
    /// A sample for `top_k` of this many keys is sorted about as soon with values as without.
    pub(crate) short_sample: usize,
}

/// The one-pass radix sort, for rows of one size.
pub(crate) struct OnePassSort {
    /// What its kernels need of a work-group.
    pub(crate) local_bytes: usize,
    /// The rows for each item where one work-group sorts the whole table.
    pub(crate) one_tile_rows: usize,
    /// Shorter tiles, each with the longest table that it is for. They give every compute unit
    /// work, and build sooner. The status array must stay under a tenth of the table.
    pub(crate) medium: &'static [(usize, Sweep)],
    pub(crate) long: Sweep,
    /// With positions of 64 bits.
    pub(crate) wide: Sweep,
    /// From this length the low bytes may be sorted in buckets, by the first shape that holds one.
    pub(crate) least_in_buckets: usize,
    pub(crate) buckets: &'static [Bucket],
}

/// The tile of a pass through global memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Sweep {
    /// The keys that a work-item holds.
    pub(crate) rows: usize,
    /// In how many parts the tile passes through local memory.
    pub(crate) rounds: usize,
    /// Limits each work-item's registers, so that several work-groups fit on a compute unit.
    pub(crate) registers: &'static str,
}

/// The tile of a work-group that sorts a bucket.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Bucket {
    pub(crate) sub_groups: usize,
    /// A multiple of [`BATCH_ROWS`].
    pub(crate) rows: usize,
    pub(crate) registers: &'static str,
}

// What follows is the same on every device.

/// Callbacks that cost more than this are bound by arithmetic, not by memory.
pub(crate) const HEAVY_COST: usize = 64;
/// A launch counts as brief with up to this many elements for each compute unit, or with fewer in
/// proportion if they are wide or its callbacks are heavy.
pub(crate) const BRIEF_PER_UNIT: usize = 1 << 17;
/// Towards that limit, a binary search counts as this many elements.
pub(crate) const UNCACHED_READS_PER_SEARCH: usize = 8;
/// Beyond this many work-groups each of a map takes several tiles, which keeps the grid within any
/// limit.
pub(crate) const MOST_MAP_GROUPS: usize = 1 << 20;
/// The work-group size on a CPU where each work-item of a map takes one element.
pub(crate) const MAP_BY_ITEM_GROUP: usize = 4096;
/// An array's expression that costs more than this is slow to build many times over, and hides
/// the memory's latency by itself.
pub(crate) const HEAVY_ARRAY_COST: usize = 96;
/// The most elements of such an expression that a GPU's work-item loads at once.
pub(crate) const HEAVY_ARRAY_BATCH: usize = 4;
/// The most elements of an expression over views that a GPU's work-item loads at once.
pub(crate) const VIEW_BATCH: usize = 8;
/// The registers that those loads may fill.
pub(crate) const VIEW_BATCH_REGISTERS: usize = 48;
/// The elements of 32 bits in a work-item's batch along an axis. A scan of columns takes twice that.
pub(crate) const LANE_BATCH: usize = 16;
/// Rows of up to this many elements, such as points or pixels, have a batch of this length.
pub(crate) const TINY_ROW: usize = 4;
/// Neighbouring work-items read at least this many neighbouring columns.
pub(crate) const LEAST_LANES: usize = 32;
/// A row of at most so many batches is too short for its helpers to read whole lines.
pub(crate) const SHORT_ROW_BATCHES: usize = 4;
/// A longer row gets a helper for so many batches, which pay for folding the helpers' totals.
pub(crate) const BATCHES_PER_HELPER: usize = 4;
/// Long lanes are cut into parts until each compute unit has so many work-groups.
pub(crate) const LANE_GROUPS_PER_UNIT: usize = 8;
/// Such a part has at least so many tiles.
pub(crate) const LEAST_PART_TILES: usize = 4;
/// A row that is not short has at least so many helpers.
pub(crate) const LEAST_ROW_HELPERS: usize = 8;
/// The bytes of the lanes' totals that a CPU's work-item keeps side by side.
pub(crate) const CPU_TOTALS_BYTES: usize = 8192;
/// It adds at most this many rows to one total, which keeps a float's error within the manual's bounds.
pub(crate) const SERIAL_ROWS: usize = 64;
/// A search of at least this many elements tries the first sixty-fourth on its own.
pub(crate) const LONG_SEARCH: usize = 1 << 25;
/// Each part of a scatter reads all the elements, so more only take the memory's bandwidth.
pub(crate) const MOST_SCATTER_PARTS: usize = 16;
/// With this many words of claims for each element, a scatter clears just those in use.
pub(crate) const SPARSE_SCATTER: usize = 64;
/// An output this many times as long as the chain has its slots in a hash table.
pub(crate) const SPARSE_SCATTER_ADD: usize = 4;
/// A CPU's work-item tallies at least this many terms for each slot that it clears and hands on.
pub(crate) const TERMS_PER_TALLIED_SLOT: usize = 16;
/// A CPU tallies this many slots however few the terms are.
pub(crate) const SHORT_CPU_TALLY: usize = 2048;
/// The slots that a work-group caches in local memory, where there is no room for all.
pub(crate) const CACHED_SLOTS: usize = 512;
/// The most copies of a slot in local memory: one for each of a GPU's banks.
pub(crate) const MOST_SLOT_COPIES: usize = 32;
/// Copies take no more local memory than this, so that several groups fit on a compute unit.
pub(crate) const SLOT_COPIES_BYTES: usize = 24 << 10;
/// A CPU pads short segments only for sums that cost at most this, such as one of products. A gather
/// costs more than the branches that padding saves.
pub(crate) const PADDED_SUM_COST: usize = 6;
/// What a work-item on a GPU puts in a tile of segments, unless one element takes more.
pub(crate) const SEGMENT_BYTES_PER_ITEM: usize = 64;
/// Such a tile takes four barriers, so a GPU does better with twice as many groups of half the
/// size.
pub(crate) const SEGMENT_GROUP: usize = 128;
/// A work-item that sorts within local memory takes this many rows at a time. More would need more
/// padding, which all queues at one counter.
pub(crate) const BATCH_ROWS: usize = 2;
/// A lone work-item sorts up to this many rows for each byte of the key, up to four, by counting
/// the rows before each.
pub(crate) const RANKED_PER_KEY_BYTE: usize = 48;
/// A warp ranks keys by votes once more lanes than this share a digit.
pub(crate) const MOST_LANES_AT_A_COUNTER: u64 = 12;

enum Scope {
    /// NVIDIA devices from this major compute capability on.
    NvidiaFrom(u32),
    Vendor(u32),
    /// A driver, by its platform's name.
    Platform(&'static str),
}

const NVIDIA: u32 = 0x10de;

const SORTS: Sorts = Sorts {
    radix_rows: 32,
    merge_rows: 17,
    serial_merge_rows: 4096,
    serial_segment_rows: 1 << 15,
    short_rows: 5,
    short_tiles: (3, 44),
    most_alone: 1 << 16,
    least_serial_chunk: 1 << 15,
    least_lone_lane: 1 << 14,
    short_sample: 1 << 14,
};

const DEFAULT: Tiles = Tiles {
    group: 256,
    map_rows: 1,
    reduce_rows: 4,
    scan_rows: 1,
    select_rows: 4,
    groups_per_unit: 8,
    least_span: 1,
    map_by_item: false,
    sorts: SORTS,
};

const CPU: Tiles = Tiles {
    group: 1,
    map_rows: 1,
    reduce_rows: 1,
    scan_rows: 1,
    select_rows: 1,
    groups_per_unit: 4,
    least_span: 1 << 15,
    map_by_item: false,
    sorts: Sorts {
        least_lone_lane: 1 << 16,
        ..SORTS
    },
};

/// The first entry that fits a device is used, so the narrowest come first.
const TABLE: &[(Scope, Path, Tiles)] = &[
    (
        Scope::NvidiaFrom(8),
        Path::OnePass,
        Tiles {
            scan_rows: 12,
            select_rows: 11,
            groups_per_unit: 4,
            ..DEFAULT
        },
    ),
    (
        Scope::Vendor(NVIDIA),
        Path::OnePass,
        Tiles {
            scan_rows: 8,
            select_rows: 6,
            groups_per_unit: 4,
            ..DEFAULT
        },
    ),
    (
        Scope::Platform("Intel(R) OpenCL"),
        Path::Cpu,
        Tiles {
            map_by_item: true,
            ..CPU
        },
    ),
    (
        Scope::Platform("Oclgrind"),
        Path::Cpu,
        Tiles {
            least_span: 64,
            ..CPU
        },
    ),
];

pub(crate) fn look_up(
    device: &Device,
    nvidia_generation: Option<u32>,
    path: Path,
) -> &'static Tiles {
    let fits = |scope: &Scope| match *scope {
        Scope::NvidiaFrom(first) => nvidia_generation.is_some_and(|major| major >= first),
        Scope::Vendor(id) => device.vendor_id() == id,
        Scope::Platform(name) => device.platform().name() == name,
    };
    match TABLE.iter().find(|entry| entry.1 == path && fits(&entry.0)) {
        Some((_, _, tiles)) => tiles,
        None if path == Path::Cpu => &CPU,
        None => &DEFAULT,
    }
}

const REGISTERS_64: &str = "-cl-nv-maxrregcount=64";
const REGISTERS_80: &str = "-cl-nv-maxrregcount=80";
const REGISTERS_128: &str = "-cl-nv-maxrregcount=128";

const fn sweep(rows: usize, rounds: usize, registers: &'static str) -> Sweep {
    Sweep {
        rows,
        rounds,
        registers,
    }
}

const fn bucket(sub_groups: usize, rows: usize, registers: &'static str) -> Bucket {
    Bucket {
        sub_groups,
        rows,
        registers,
    }
}

/// Bare keys of 32 bits. This and the next five were measured on an H100 and an H200.
const KEYS: OnePassSort = OnePassSort {
    local_bytes: 48 << 10,
    one_tile_rows: 16,
    medium: &[
        (1 << 19, sweep(12, 1, REGISTERS_64)),
        (1 << 23, sweep(24, 1, REGISTERS_80)),
    ],
    long: sweep(38, 1, REGISTERS_64),
    wide: sweep(36, 1, REGISTERS_64),
    least_in_buckets: 56 << 20,
    buckets: &[
        bucket(1, 36, REGISTERS_80),
        bucket(2, 36, REGISTERS_80),
        bucket(4, 36, REGISTERS_64),
        bucket(8, 36, REGISTERS_80),
    ],
};

const SMALL_KEYS: OnePassSort = OnePassSort {
    medium: &[(1 << 19, sweep(24, 1, REGISTERS_64))],
    long: sweep(48, 1, REGISTERS_80),
    wide: sweep(48, 1, REGISTERS_80),
    ..KEYS
};

const LARGE_KEYS: OnePassSort = OnePassSort {
    medium: &[(1 << 19, sweep(8, 1, REGISTERS_64))],
    long: sweep(19, 1, REGISTERS_80),
    wide: sweep(18, 1, REGISTERS_80),
    least_in_buckets: 16 << 20,
    buckets: &[
        bucket(1, 20, REGISTERS_80),
        bucket(1, 36, REGISTERS_128),
        bucket(2, 36, REGISTERS_128),
        bucket(4, 36, REGISTERS_128),
    ],
    ..KEYS
};

const PAIRS: OnePassSort = OnePassSort {
    medium: &[
        (1 << 20, sweep(12, 1, REGISTERS_64)),
        (1 << 22, sweep(24, 1, REGISTERS_80)),
    ],
    long: sweep(60, 2, REGISTERS_128),
    wide: sweep(60, 2, REGISTERS_128),
    least_in_buckets: 32 << 20,
    buckets: &[
        bucket(1, 36, REGISTERS_80),
        bucket(2, 36, REGISTERS_80),
        bucket(4, 36, REGISTERS_80),
        bucket(8, 36, REGISTERS_80),
    ],
    ..KEYS
};

const SMALL_PAIRS: OnePassSort = OnePassSort {
    medium: &[(1 << 19, sweep(24, 1, REGISTERS_128))],
    long: sweep(48, 1, REGISTERS_128),
    wide: sweep(48, 1, REGISTERS_128),
    ..PAIRS
};

const LARGE_PAIRS: OnePassSort = OnePassSort {
    long: sweep(36, 2, REGISTERS_128),
    wide: sweep(36, 2, REGISTERS_128),
    least_in_buckets: 8 << 20,
    ..LARGE_KEYS
};

/// Without warps this sort is only tested. Short tiles build sooner, and one shape serves all
/// lengths.
const WITHOUT_WARPS: OnePassSort = OnePassSort {
    // The least that a device of the full profile has.
    local_bytes: 32 << 10,
    one_tile_rows: 12,
    medium: &[],
    long: sweep(6, 1, ""),
    wide: sweep(6, 1, ""),
    least_in_buckets: 1 << 19,
    buckets: &[bucket(4, 12, "")],
};

/// `widest` is the size of a key or of a value, whichever is more.
pub(crate) fn one_pass_sort(lanes: usize, has_values: bool, widest: usize) -> &'static OnePassSort {
    match (has_values, widest) {
        _ if lanes == 1 => &WITHOUT_WARPS,
        (false, ..4) => &SMALL_KEYS,
        (false, 4) => &KEYS,
        (false, _) => &LARGE_KEYS,
        (true, ..4) => &SMALL_PAIRS,
        (true, 4) => &PAIRS,
        (true, _) => &LARGE_PAIRS,
    }
}

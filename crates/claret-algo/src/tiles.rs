//! The tuning table: how much each work-item takes at a time.

use claret::Device;

use crate::Path;

/// Rows are counted for 32-bit elements, of which a row holds 16 bytes.
pub(crate) struct Tiles {
    pub(crate) group: usize,
    pub(crate) map_rows: usize,
    pub(crate) reduce_rows: usize,
    pub(crate) scan_rows: usize,
    pub(crate) select_rows: usize,
    /// The keys of 32 bits that an item holds in the portable radix sort, if local memory allows.
    pub(crate) sort_rows: usize,
    /// How many work-groups a compute unit gets, where each takes a span of tiles.
    pub(crate) groups_per_unit: usize,
    /// Fewer light elements than this are not worth another work-group.
    pub(crate) least_span: usize,
    /// The driver makes its best vector code, math functions included, from neighbouring
    /// work-items instead of from a loop.
    pub(crate) map_by_item: bool,
}

enum Scope {
    /// NVIDIA devices from this major compute capability on.
    NvidiaFrom(u32),
    Vendor(u32),
    /// A driver, by its platform's name.
    Platform(&'static str),
}

const NVIDIA: u32 = 0x10de;

const DEFAULT: Tiles = Tiles {
    group: 256,
    map_rows: 1,
    reduce_rows: 4,
    scan_rows: 1,
    select_rows: 4,
    sort_rows: 32,
    groups_per_unit: 8,
    least_span: 1,
    map_by_item: false,
};

const CPU: Tiles = Tiles {
    group: 1,
    map_rows: 1,
    reduce_rows: 1,
    scan_rows: 1,
    select_rows: 1,
    sort_rows: 1,
    groups_per_unit: 4,
    least_span: 1 << 15,
    map_by_item: false,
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

//! Merging, and the merge sort. It serves comparisons, segments, and short tables.

use claret::{Access, Argument, Buffer, Queue, Result, Slice};

use super::radix::{PLAN, SERIAL_PASS, describe_passes};
use super::table::{KEYS, Order, Placed, Spare, TABLE, Table, flip};
use crate::checks::{self, Merging, Variant};
use crate::cl;
use crate::cl::File;
use crate::guard::LaunchGuard;
use crate::scalar::Type;
use crate::tracer::{Module, Program, Tracer};
use crate::tuning::Tuning;
use crate::{Expr, Index, Scalar, Storable};

const PATH: File = cl!("path.cl");
const IN_TILES: &[File] = &[cl::GUARD, KEYS, TABLE, PATH, cl!("tiles.cl")];
const SERIALLY: &[File] = &[
    cl::GUARD,
    KEYS,
    TABLE,
    PLAN,
    SERIAL_PASS,
    PATH,
    cl!("serial.cl"),
];

/// The modules for work-groups of several items, and of one.
const fn modules(kernels: &'static [&'static str]) -> [Module; 2] {
    [
        Module {
            files: IN_TILES,
            kernels,
        },
        Module {
            files: SERIALLY,
            kernels,
        },
    ]
}

static SORT: [Module; 2] = modules(&["sort_tiles", "find_pieces", "merge_pieces"]);
static MERGE: [Module; 2] = modules(&["find_pieces", "merge_pieces"]);
static SHORT: Module = Module {
    files: &[cl::GUARD, KEYS, TABLE, PATH, cl!("tiles.cl"), cl!("all.cl")],
    kernels: &["sort_tiles", "merge_all"],
};

const PIECE_BYTES: usize = 32;

/// The items in a work-group, and the rows for each, that fit in local memory.
fn shape(tuning: &Tuning, table: &Table<'_>) -> (usize, usize) {
    let (group, sorts) = (tuning.group.min(256), &tuning.tiles.sorts);
    let row_bytes = table.key.size() + if table.value_bytes > 0 { 2 } else { 0 };
    let item_bytes = (tuning.local_bytes.saturating_sub(64) / group).saturating_sub(6);
    match (item_bytes / row_bytes).min(sorts.merge_rows) {
        rows @ 3.. if group > 1 => (group, (rows - 1) | 1),
        _ => (1, sorts.serial_merge_rows),
    }
}

/// The shape for [`sort_short`], if that suits the table. Its work grows with the square of the
/// tiles.
pub(super) fn short_shape(tuning: &Tuning, table: &Table<'_>) -> Option<(usize, usize)> {
    let (group, rows) = shape(tuning, table);
    let (rows, (least, most)) = (
        rows.min(tuning.tiles.sorts.short_rows),
        tuning.tiles.sorts.short_tiles,
    );
    let tiles = (tuning.units / 3).clamp(least, most);
    (group > 1 && table.len <= group * rows * tiles).then_some((group, rows))
}

/// Sorts a table that has this [`short_shape`] in two launches, or a single tile in one.
pub(super) fn sort_short(
    queue: &Queue,
    tuning: Tuning,
    shape: (usize, usize),
    data: Table<'_>,
    order: Order,
) -> Result<()> {
    let kernels = Merger::shaped(queue, tuning, &SHORT, shape, data, order).build()?;
    if kernels.tiles == 1 {
        return kernels.sort_tiles(data, data, false);
    }
    let room = Spare::new(queue, &data)?;
    let spare = room.like(&data, Access::Write);
    kernels.sort_tiles(data, spare, true)?;
    let len = data.len as u32;
    let rest = [Argument::value(&len), Argument::value(&kernels.flip)];
    let arguments = [&spare.arguments()[..], &data.arguments(), &rest].concat();
    let groups = data.len.div_ceil(kernels.program.group());
    // SAFETY: the tiles are sorted by a total order, so each row gets a place of its own.
    unsafe { kernels.program.launch("merge_all", groups, &arguments) }
}

/// A merge or a merge sort in the making.
pub(crate) struct Merger<'a> {
    queue: &'a Queue,
    tracer: Tracer<'a>,
    /// The table to sort, or to merge into.
    data: Table<'a>,
    rows: usize,
    is_serial: bool,
    flip: u64,
    is_custom: bool,
    segments: Segments<'a>,
}

/// The parts of a table that its rows stay within.
#[derive(Clone, Copy)]
enum Segments<'a> {
    Whole,
    /// With the offsets' type, and the number of segments.
    At(Placed<'a>, Type, u64),
    /// With the length of each.
    Equal(u64),
}

impl<'a> Merger<'a> {
    pub(crate) fn new(
        queue: &'a Queue,
        data: Table<'a>,
        order: Order,
        merging: Merging,
    ) -> Result<Self> {
        let variant = || Variant::Merge(data.rows().as_merged(merging), merging);
        let tuning = checks::passing(queue, crate::tuning::of(queue)?, variant)?;
        let shape = match (shape(&tuning, &data), merging) {
            ((1, _), Merging::WithinSegments | Merging::WithinEqualSegments) => {
                (1, tuning.tiles.sorts.serial_segment_rows)
            }
            (shape, _) => shape,
        };
        let [in_tiles, serial] = match merging {
            Merging::TwoTables => &MERGE,
            _ => &SORT,
        };
        let module = if shape.0 > 1 { in_tiles } else { serial };
        Ok(Self::shaped(queue, tuning, module, shape, data, order))
    }

    fn shaped(
        queue: &'a Queue,
        tuning: Tuning,
        module: &'static Module,
        (group, rows): (usize, usize),
        data: Table<'a>,
        order: Order,
    ) -> Self {
        let mut tracer = Tracer::tuned(queue, module, tuning, data.len);
        tracer.group(group);
        data.describe(&mut tracer, queue);
        if group == 1 {
            describe_passes(&mut tracer, &data, false);
        }
        tracer.define("ROWS", rows as u64);
        let lists = |kernel| module.kernels.contains(&kernel).into();
        tracer.define("SORTS_TILES", lists("sort_tiles"));
        tracer.define("MERGES_PIECES", lists("merge_pieces"));
        let flip = flip(data.key, order);
        Self {
            queue,
            tracer,
            data,
            rows,
            is_serial: group == 1,
            flip,
            is_custom: false,
            segments: Segments::Whole,
        }
    }

    /// Orders the keys, which must be of type `K`, by `less` instead.
    pub(super) fn by<K: Scalar>(self, less: impl Fn(Expr<K>, Expr<K>) -> Expr<bool>) -> Self {
        self.by_callback::<K>(|_, a, b| less(a, b))
    }

    /// Like [`by`](Self::by), for a comparison that reads memory.
    pub(super) fn by_callback<K: Storable>(
        mut self,
        less: impl FnOnce(&mut Tracer<'a>, K::Expr, K::Expr) -> Expr<bool>,
    ) -> Self {
        self.tracer.alias("scalar_t", self.data.key);
        self.tracer.callback("less", |tracer| {
            let (a, b) = (tracer.input(), tracer.input());
            less(tracer, a, b)
        });
        self.is_custom = true;
        self
    }

    /// Keeps each row within its segment. This waits for the offsets to be checked.
    pub(super) fn within<I: Index>(mut self, offsets: &'a Slice<I>) -> Result<Self> {
        crate::segments::check(self.queue, offsets, self.data.len)?;
        let count = offsets.len() as u64 - 1;
        self.segments = Segments::At(Placed::new(offsets, Access::Read), I::KIND, count);
        Ok(self)
    }

    /// Keeps each row within its segment, where each has `len` rows.
    pub(crate) fn within_equal(mut self, len: usize) -> Self {
        self.segments = Segments::Equal(len.max(1) as u64);
        self
    }

    pub(crate) fn sort(self) -> Result<()> {
        if self.data.len < 2 {
            return Ok(());
        }
        let (queue, data, is_serial) = (self.queue, self.data, self.is_serial);
        let kernels = self.build()?;
        let levels = match kernels.whole_segments {
            Some(_) => 0,
            None => kernels.tiles.next_power_of_two().ilog2(),
        };
        let room = (levels > 0 || is_serial)
            .then(|| Spare::new(queue, &data))
            .transpose()?;
        let spare = room
            .as_ref()
            .map_or(data, |room| room.like(&data, Access::Write));
        let pieces = (levels > 0)
            .then(|| Pieces::new(queue, kernels.tiles))
            .transpose()?;

        // Each level moves the rows across, and the last must bring them home.
        let to_spare = levels % 2 == 1;
        kernels.sort_tiles(data, spare, to_spare)?;
        let Some(pieces) = pieces else { return Ok(()) };
        let (mut from, mut to) = if to_spare {
            (spare, data)
        } else {
            (data, spare)
        };
        for number in 1..=levels {
            let width = (kernels.tile as u64) << (number - 1);
            kernels.merge(
                &Level {
                    first: from,
                    second: from,
                    to,
                    width,
                    span: 2 * width,
                    lag: 0,
                    number,
                },
                &pieces,
            )?;
            (from, to) = (to, from);
        }
        Ok(())
    }

    /// Fills the table with the rows of two others, which must be like it and together as long.
    pub(crate) fn merge(self, first: Table<'_>, second: Table<'_>) -> Result<()> {
        let (queue, to, width) = (self.queue, self.data, first.len as u64);
        if to.len == 0 {
            return Ok(());
        }
        let kernels = self.build()?;
        let level = Level {
            first,
            second,
            to,
            width,
            span: kernels.len,
            lag: width,
            number: 1,
        };
        kernels.merge(&level, &Pieces::new(queue, kernels.tiles)?)
    }

    fn build(mut self) -> Result<Kernels<'a>> {
        let segments = self.segments;
        self.tracer.define("CUSTOM", self.is_custom.into());
        segments.describe(&mut self.tracer);
        if self.tracer.has_calls() {
            checks::of_device_functions(self.queue)?;
        }
        let program = self.tracer.build()?;
        let tile = program.group() * self.rows;
        let tiles = self.data.len.div_ceil(tile);
        let whole_segments = match segments {
            Segments::Equal(len) if len <= tile as u64 => Some(tile - tile % len as usize),
            _ => None,
        };
        Ok(Kernels {
            program,
            whole_segments,
            tile,
            tiles,
            len: self.data.len as u64,
            flip: self.flip,
            segments,
        })
    }
}

impl Segments<'_> {
    fn describe(&self, tracer: &mut Tracer<'_>) {
        tracer.define("SEGMENTED", (!matches!(self, Self::Whole)).into());
        tracer.define("EQUAL_SEGMENTS", matches!(self, Self::Equal(_)).into());
        let kind = match self {
            Self::At(_, kind, _) => *kind,
            _ => Type::U32,
        };
        tracer.alias("offset_t", kind);
    }

    /// The kernels' `SEGMENT_PARAMS`.
    fn arguments(&self) -> [Argument<'_>; 3] {
        let none = [Argument::null(), Argument::value(&0u64)];
        let ([offsets, offsets_at], number) = match self {
            Self::Whole => (none, &1),
            Self::At(offsets, _, count) => (offsets.arguments(), count),
            Self::Equal(len) => (none, len),
        };
        [offsets, offsets_at, Argument::value(number)]
    }
}

/// The merges of one pass over the rows, as `LEVEL_PARAMS` describes them.
struct Level<'a> {
    first: Table<'a>,
    second: Table<'a>,
    to: Table<'a>,
    width: u64,
    span: u64,
    lag: u64,
    /// Counted from 1.
    number: u32,
}

/// What `find_pieces` tells `merge_pieces`.
struct Pieces {
    pieces: Buffer<u8>,
    overlap_level: Buffer<u32>,
}

impl Pieces {
    fn new(queue: &Queue, tiles: usize) -> Result<Self> {
        // SAFETY: the first level writes every piece without reading it.
        let pieces = unsafe { queue.uninit(tiles * PIECE_BYTES) }?;
        Ok(Self {
            pieces,
            overlap_level: queue.zeroed(1)?,
        })
    }
}

struct Kernels<'a> {
    program: Program<'a>,
    tile: usize,
    tiles: usize,
    /// The rows that a tile takes, if it can take whole segments. Nothing is then left to merge.
    whole_segments: Option<usize>,
    len: u64,
    flip: u64,
    segments: Segments<'a>,
}

impl Kernels<'_> {
    fn sort_tiles(&self, data: Table<'_>, spare: Table<'_>, to_spare: bool) -> Result<()> {
        let each = self.whole_segments.unwrap_or(self.tile);
        let (groups, each, to_spare) = (data.len.div_ceil(each), each as u32, u32::from(to_spare));
        let rest = [
            Argument::value(&self.len),
            Argument::value(&each),
            Argument::value(&to_spare),
            Argument::value(&self.flip),
        ];
        let arguments = [
            &data.arguments()[..],
            &spare.arguments(),
            &rest,
            &self.segments.arguments(),
        ]
        .concat();
        // SAFETY: each work-group keeps to its rows of the two tables, which fit in a tile, and any
        // offsets were checked.
        unsafe { self.program.launch("sort_tiles", groups, &arguments) }
    }

    fn merge(&self, level: &Level<'_>, pieces: &Pieces) -> Result<()> {
        let rest = [
            Argument::value(&self.len),
            Argument::value(&level.width),
            Argument::value(&level.span),
            Argument::value(&level.lag),
            Argument::value(&level.number),
            Argument::base(&pieces.pieces, Access::Write),
            Argument::base(&pieces.overlap_level, Access::Write),
            Argument::value(&self.flip),
        ];
        let shared = [
            &level.first.arguments()[..],
            &level.second.arguments(),
            &rest,
        ]
        .concat();
        let finders = self.tiles.div_ceil(self.program.group());
        let mut guard = LaunchGuard::new(&self.program)?;
        // SAFETY: a search stays within its two runs whatever the order is, and pieces are used
        // only if they share out the runs exactly. Each work-group writes its own tile of `to`.
        unsafe {
            guard.launch(
                "find_pieces",
                finders,
                &[&shared[..], &self.segments.arguments()].concat(),
            )?;
            guard.launch(
                "merge_pieces",
                self.tiles,
                &[&shared[..], &level.to.arguments()].concat(),
            )
        }
    }
}

//! One trip over a chain: the host's side of the tile layer.

use claret::{Access, Argument, Buffer, Queue, Result};

use crate::checks::{self, Family, Variant};
use crate::cl::File;
use crate::guard::LaunchGuard;
use crate::op::Operation;
use crate::tiles;
use crate::tracer::{Module, Program, Tracer};
use crate::tuning::{self, Tuning};
use crate::value::Layout;
use crate::{Chain, Expr, Path, Symbolic, Value, status};

/// An algorithm's program on the one-pass path, and on the others.
pub(crate) struct Modules {
    /// Whose check it must pass.
    pub(crate) family: Family,
    pub(crate) one_pass: Module,
    pub(crate) otherwise: Module,
}

impl Modules {
    pub(crate) const fn on_every_path(
        family: Family,
        files: &'static [File],
        kernels: &'static [&'static str],
    ) -> Self {
        Self::new(family, files, kernels, kernels)
    }

    pub(crate) const fn new(
        family: Family,
        files: &'static [File],
        one_pass: &'static [&'static str],
        kernels: &'static [&'static str],
    ) -> Self {
        Self {
            family,
            one_pass: Module {
                files,
                kernels: one_pass,
            },
            otherwise: Module { files, kernels },
        }
    }

    fn on(&self, path: Path) -> &Module {
        match path {
            Path::OnePass => &self.one_pass,
            _ => &self.otherwise,
        }
    }
}

/// What a driver may itself need of local memory.
pub(crate) const SPARE_LOCAL_BYTES: usize = 256;

pub(crate) struct Pass<'a> {
    pub(crate) tracer: Tracer<'a>,
    pub(crate) modules: &'static Modules,
    /// The most elements that there can be.
    pub(crate) bound: usize,
    loaded: Layout,
    folded: Layout,
    /// A scan's floats may be ten times as far off as a sum's.
    pub(crate) is_scan: bool,
    /// Whether the fold starts afresh at each run of keys, or at each segment.
    pub(crate) has_runs: bool,
    /// Whether it is a small part of a call, so that a quick build matters more than its speed.
    pub(crate) is_minor: bool,
}

/// How a running fold groups its parts. See `cl/running.cl`.
enum Grouping {
    Serial,
    Blocks,
    Tree,
}

impl<'a> Pass<'a> {
    pub(crate) fn over(
        queue: &'a Queue,
        modules: &'static Modules,
        chain: &'a impl Chain,
    ) -> Result<Self> {
        Self::new(queue, modules, chain.bound()?, |tracer| {
            chain.extent(tracer)
        })
    }

    /// A pass over as many positions as `extent` gives, which must be at most `bound`.
    pub(crate) fn new(
        queue: &'a Queue,
        modules: &'static Modules,
        bound: usize,
        extent: impl FnOnce(&mut Tracer<'a>) -> Expr<u64>,
    ) -> Result<Self> {
        let tuning = tuning::of(queue)?;
        let mut tracer = Tracer::tuned(queue, modules.on(tuning.path), tuning, bound);
        tracer.callback("extent", extent);
        let (loaded, folded) = Default::default();
        Ok(Self {
            tracer,
            modules,
            bound,
            loaded,
            folded,
            is_scan: false,
            has_runs: false,
            is_minor: false,
        })
    }

    /// Says what the element at a position is, and what stands in for those past the end.
    pub(crate) fn load<S: Symbolic>(
        &mut self,
        item: impl FnOnce(&mut Tracer<'a>, Expr<u64>) -> S,
        blank: impl FnOnce() -> S,
    ) {
        self.loaded = Layout::of::<S::Value>();
        self.tracer.callback("load", |tracer| {
            let at = tracer.position();
            item(tracer, at)
        });
        self.tracer.callback("blank", |_| blank());
    }

    /// Loads elements that are themselves what `operation` folds.
    pub(crate) fn fold<V: Value>(
        &mut self,
        operation: &impl Operation<V>,
        item: impl FnOnce(&mut Tracer<'a>, Expr<u64>) -> V::Expr,
    ) {
        self.load(item, || operation.identity());
        self.operation::<V, V>(operation, |item| item);
    }

    /// Folds, by `operation`, what `summand` makes of each element.
    pub(crate) fn operation<I: Value, V: Value>(
        &mut self,
        operation: &impl Operation<V>,
        summand: impl FnOnce(I::Expr) -> V::Expr,
    ) {
        self.folded = Layout::of::<V>();
        let tracer = &mut self.tracer;
        tracer.callback("summand", |tracer| summand(tracer.input()));
        tracer.callback("identity", |_| operation.identity());
        tracer.callback("combine", |tracer| {
            operation.combine(tracer.input(), tracer.input())
        });
        tracer.define("COMMUTES", operation.commutes().into());
        tracer.define("EXACT", (!self.folded.has_float).into());
        tracer.define("STATUS_HEADER", status::HEADER as u64);
        tracer.define("ENTRY_WORDS", status::entry_words(self.folded.bytes) as u64);
    }

    /// Whether the output is better written past a CPU's cache. That takes whole lines of it.
    pub(crate) fn streams(&self) -> bool {
        let (tuning, size) = (self.tracer.tuning(), self.tracer.narrowest_output());
        tuning.path == Path::Cpu
            && size >= 4
            && self.bound as u64 >= tuning.cache_bytes / 2 / size as u64
            && self.tracer.cost(tiles::HEAVY_COST) <= tiles::HEAVY_COST
    }

    /// Whether no grouping can change a fold's bits.
    pub(crate) fn is_exact(&self) -> bool {
        !self.folded.has_float
    }

    /// The cheapest grouping that keeps the error within the manual's bounds. Those allow a term to
    /// pass through 167 additions in a sum and 1677 in a scan, of which the tiles take up to 100.
    fn grouping(&self, tile: usize) -> Grouping {
        let tuning = self.tracer.tuning();
        match self.bound / (tuning.units * tuning.tiles.groups_per_unit * tile) {
            _ if self.is_exact() => Grouping::Serial,
            _ if tuning.path == Path::Cpu || tuning.forces_wide => Grouping::Tree,
            ..768 if self.is_scan => Grouping::Serial,
            ..400 => Grouping::Blocks,
            _ => Grouping::Tree,
        }
    }

    /// Whether it takes the kernel for very long inputs: a histogram whose counts may pass 32 bits,
    /// or a fold of floats that a GPU does in pairs.
    pub(crate) fn is_wide(&self) -> bool {
        let tuning = self.tracer.tuning();
        let rows = match self.modules.family {
            Family::Histogram => return u32::try_from(self.bound).is_err() || tuning.forces_wide,
            Family::Reduce => tuning.tiles.reduce_rows,
            Family::Scan => tuning.tiles.scan_rows,
            _ => return false,
        };
        let tile = self.tile(rows, None).iter().product();
        tuning.path != Path::Cpu && matches!(self.grouping(tile), Grouping::Tree)
    }

    /// Moves to another path if this one fails its check. [`build`](Self::build) does that, so it
    /// is for a caller that chooses by the path before then. The callbacks must have been traced.
    pub(crate) fn settle_path(&mut self) -> Result<Tuning> {
        let (queue, wanted) = (self.tracer.queue(), self.tracer.tuning());
        let tuning = checks::passing(queue, wanted, || Variant::of_pass(self))?;
        self.tracer.retune(self.modules.on(tuning.path), tuning);
        Ok(tuning)
    }

    /// Whether it will take the one-pass path. That needs only what is loaded and folded.
    pub(crate) fn takes_one_pass(&mut self) -> Result<bool> {
        Ok(self.tracer.tuning().path == Path::OnePass && self.settle_path()?.path == Path::OnePass)
    }

    /// A tile's work-items, rows and pack, for the arguments of [`build`](Self::build).
    fn tile(&self, rows: usize, staged: Option<Layout>) -> [usize; 3] {
        let tuning = self.tracer.tuning();
        let (mut pack, mut group) = (16, tuning.group);
        // Each row is another copy of the callbacks, which for long ones only slows the build.
        let mut rows = match self.tracer.cost(8) {
            ..=tiles::HEAVY_COST => rows,
            cost if cost <= 16 * tiles::HEAVY_COST => rows.min(4),
            _ => 1,
        };
        if tuning.path != Path::Cpu {
            let held = staged.unwrap_or(self.loaded);
            // Floats look back more slowly, so they gain from the rows that flags leave room for.
            let spare = if self.folded.has_float { held.flags } else { 0 };
            let registers = (held.registers - spare).max(1);
            let widest = self.tracer.widest_column();
            pack = 16usize.checked_div(widest).unwrap_or(4);
            // Each element fills a register however small it is.
            rows = (4 * rows / (pack * registers)).max(1);
            // With runs, a row has three times the code. A third as many rows build three times as
            // fast, and run about as fast unless only one is left.
            if self.has_runs && rows >= 6 {
                rows /= 3;
            }
            let staged_bytes = staged.map_or(0, |layout| layout.bytes);
            // A group's scans take a slot for each sub-group, and a few more.
            let scratch =
                |group: usize| (group / tuning.lanes * 9 / 8 + 8) * (self.folded.bytes + 4);
            while group > 1
                && group * rows * pack * staged_bytes + scratch(group) > tuning.local_bytes
            {
                if rows > 1 { rows -= 1 } else { group /= 2 }
            }
        }
        [group, rows, pack]
    }

    /// Shapes the tile and builds. `rows` comes from the table. If the kernel stages a tile in
    /// local memory, `staged` is the layout of what it keeps of each element.
    pub(crate) fn build(mut self, rows: usize, staged: Option<Layout>) -> Result<Launcher<'a>> {
        let (tuning, cost) = (self.settle_path()?, self.tracer.cost(tiles::HEAVY_COST));
        let [group, rows, pack] = self.tile(rows, staged);
        self.tracer.define("STREAMS", self.streams().into());
        self.tracer.group(group);
        self.tracer
            .define("GROUPING", self.grouping(group * rows * pack) as u64);
        self.tracer.define("IS_SCAN", self.is_scan.into());
        self.tracer.define("ROWS", rows as u64);
        self.tracer.define("PACK", pack as u64);
        let program = self.tracer.build()?;
        let tile = program.group() * rows * pack;
        Ok(Launcher {
            program,
            tuning,
            bound: self.bound,
            tile,
            least_span: tuning.tiles.least_span / (1 + cost / 16),
            fold_bytes: self.folded.bytes,
        })
    }
}

/// How the elements are shared out: `groups` work-groups take `span` each.
#[derive(Clone, Copy)]
pub(crate) struct Spans {
    pub(crate) groups: usize,
    pub(crate) span: u64,
}

pub(crate) struct Launcher<'a> {
    pub(crate) program: Program<'a>,
    pub(crate) tuning: Tuning,
    bound: usize,
    tile: usize,
    least_span: usize,
    fold_bytes: usize,
}

impl Launcher<'_> {
    /// At least one span and at most `most`, each of whole tiles.
    pub(crate) fn spans_up_to(&self, most: usize) -> Spans {
        let span = self.bound.div_ceil(most).max(self.least_span).max(1);
        let span = span.div_ceil(self.tile) as u64 * self.tile as u64;
        let groups = (self.bound as u64).div_ceil(span).max(1) as usize;
        Spans { groups, span }
    }

    /// Enough spans to fill the device.
    pub(crate) fn spans(&self) -> Spans {
        self.spans_up_to(self.tuning.units * self.tuning.tiles.groups_per_unit)
    }

    /// Room for a fold from each of `groups`.
    ///
    /// # Safety
    /// A kernel must write each fold before one reads it.
    pub(crate) unsafe fn totals(&self, groups: usize) -> Result<Buffer<u8>> {
        // SAFETY: the caller makes the same promise.
        unsafe { self.program.queue().uninit(groups * self.fold_bytes) }
    }

    /// Calls `launch` with a status array that has room for so many folds, as `STATUS` takes it.
    pub(crate) fn with_status(
        &self,
        entries: usize,
        launch: impl Fn([Argument<'_>; 3]) -> Result<()>,
    ) -> Result<()> {
        let words = entries * status::entry_words(self.fold_bytes);
        status::with(self.program.queue(), words, launch)
    }

    /// Runs a kernel that needs the fold of all before each group's elements. See `cl/prefix.cl`.
    ///
    /// # Safety
    /// As for [`Program::launch`]. The kernel takes `STATUS` on the one-pass path, or
    /// else `GUARD`, the totals and the span, and then `more`.
    pub(crate) unsafe fn launch_with_prefixes(
        &self,
        kernel: &str,
        more: &[Argument<'_>],
    ) -> Result<()> {
        if self.tuning.path == Path::OnePass {
            let tiles = self.bound.div_ceil(self.tile).max(1);
            if u32::try_from(tiles).is_err() {
                let message =
                    format!("{tiles} tiles are too many to number; use a larger group size");
                return Err(crate::error::invalid(message));
            }
            self.with_status(tiles, |status| {
                // SAFETY: the status array has an entry for each tile, and the caller answers for
                // the rest.
                unsafe {
                    self.program
                        .launch(kernel, tiles, &[&status, more].concat())
                }
            })?;
            return self.program.check();
        }
        let Spans { groups, span } = self.spans();
        // SAFETY: `total_spans` writes a total for each group but the last, and none other is read.
        let totals = unsafe { self.totals(groups - 1) }?;
        let own = |access| [Argument::base(&totals, access), Argument::value(&span)];
        let mut guard = LaunchGuard::new(&self.program)?;
        if groups > 1 {
            // SAFETY: each group writes its own total, and loads only within the extent.
            unsafe { guard.launch("total_spans", groups - 1, &own(Access::Overwrite)) }?;
        }
        // SAFETY: the caller answers for the kernel.
        unsafe { guard.launch(kernel, groups, &[&own(Access::Read), more].concat()) }?;
        self.program.check()
    }
}

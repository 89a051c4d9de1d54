//! Folds each segment, in one trip over the elements. See `reduce.cl`.

use claret::{Access, Argument, Queue, Result};

use super::offsets;
use crate::chain::{Exact, ExprOf};
use crate::checks::Family;
use crate::collect::check_room;
use crate::columns::Columns;
use crate::exact_sum::WideSum;
use crate::failure::Problem;
use crate::op::{self, Operation};
use crate::pass::{Launcher, Modules, Pass, Spans};
use crate::tiles;
use crate::tracer::Tracer;
use crate::tuning::Tuning;
use crate::value::Layout;
use crate::{Chain, Expr, Index, Path, Scalar, Symbolic, Value, cl, constant};

static SEGMENTS: Modules = Modules::on_every_path(
    Family::Segments,
    &[
        cl::SUB_GROUP,
        cl::WORK_GROUP,
        cl::TILE,
        cl::WORDS,
        cl::RUNNING,
        cl::FOLD,
        cl!("spans.cl"),
        cl!("reduce.cl"),
    ],
    &["fold_segments", "join_spans"],
);

/// A GPU adds up a segment's tiles one after another, so a span has few enough for the bound on a
/// sum's error.
const MOST_TILES: usize = 48;

/// A chain of offsets.
pub(crate) trait Offsets: Chain<Item: Index, Length = Exact> {}

impl<C: Chain<Item: Index, Length = Exact>> Offsets for C {}

/// Writes the fold of each segment of `values` to `out`. Bad input fails the queue's next wait.
pub(crate) fn reduce<C: Chain<Length = Exact>>(
    queue: &Queue,
    values: &C,
    offsets: &impl Offsets,
    out: &(impl Columns + ?Sized),
    operation: impl Operation<C::Item>,
) -> Result<()> {
    run::<C, C::Item, _>(
        queue,
        values,
        offsets,
        out,
        &operation,
        |item| item,
        |_, _, fold| fold,
    )
}

/// Like [`reduce`] for a sum, but one of integers that does not fit is bad input.
pub(crate) fn sum<C: Chain<Item = T, Length = Exact>, T: Scalar>(
    queue: &Queue,
    values: &C,
    offsets: &impl Offsets,
    out: &(impl Columns + ?Sized),
) -> Result<()> {
    if T::KIND.is_float() {
        return reduce(queue, values, offsets, out, op::Sum);
    }
    let narrow = |tracer: &mut Tracer<'_>, segment, low: Expr<u64>, is_whole: Expr<bool>| {
        let sum = low.cast::<T>();
        let fits = is_whole & sum.cast::<u64>().eq(low);
        tracer.fail_when(!fits, Problem::SegmentSum, T::KIND, [segment; 3]);
        sum
    };
    if T::KIND.size() < 8 && values.bound()? <= 1 << 31 {
        let finish = |tracer: &mut Tracer<'_>, at, sum| narrow(tracer, at, sum, constant(true));
        return run::<C, u64, _>(queue, values, offsets, out, &op::Sum, Expr::cast, finish);
    }
    let wide = WideSum::new(usize::MAX, T::KIND.is_signed());
    let widen = |term: Expr<T>| wide.split(term.cast());
    let finish = |tracer: &mut Tracer<'_>, at, (low, high): (Expr<u64>, Expr<u64>)| {
        narrow(tracer, at, low, wide.split(low).1.eq(high))
    };
    run::<C, (u64, u64), _>(queue, values, offsets, out, &wide, widen, finish)
}

/// Folds what `summand` makes of each element, and stores what `finish` makes of each segment's
/// number and fold.
fn run<C: Chain<Length = Exact>, V: Value, S: Symbolic>(
    queue: &Queue,
    values: &C,
    offsets: &impl Offsets,
    out: &(impl Columns + ?Sized),
    operation: &impl Operation<V>,
    summand: impl FnOnce(ExprOf<C>) -> V::Expr,
    finish: impl FnOnce(&mut Tracer<'_>, Expr<u64>, V::Expr) -> S,
) -> Result<()> {
    let (len, segments) = (values.bound()?, offsets::segments(offsets.bound()?)?);
    check_room(&crate::range(0..segments as u64), out)?;
    // The work is shared out by elements and segments together.
    let mut pass = Pass::new(queue, &SEGMENTS, len + segments, |it| values.extent(it))?;
    pass.fold(operation, |tracer, at| {
        summand(values.trace(tracer, at).item)
    });
    let (tracer, fold_bytes) = (&mut pass.tracer, Layout::of::<V>().bytes);
    let is_light = tracer.cost(tiles::HEAVY_COST) <= tiles::PADDED_SUM_COST;
    let can_pad = operation.is_plain_sum() && is_light && matches!(fold_bytes, 4 | 8);
    tracer.define("PADDED_BYTES", if can_pad { fold_bytes as u64 } else { 0 });
    tracer.defer_failures(true);
    tracer.unpacked_output(out, Access::Write);
    tracer.callback("offset_at", |tracer| {
        let at = tracer.input();
        offsets.trace(tracer, at).item.cast::<u64>()
    });
    tracer.callback("check_order", |tracer| {
        let (at, pair) = (tracer.input(), [tracer.input(), tracer.input()]);
        offsets::check_order(tracer, at, pair);
        constant(false)
    });
    tracer.callback("check_outer", |tracer| {
        let pair = [tracer.input(), tracer.input()];
        offsets::check_outer(tracer, constant(true), pair, len);
        constant(false)
    });
    tracer.callback("finish", |tracer| {
        let (segment, fold) = (tracer.input(), tracer.input());
        finish(tracer, segment, fold)
    });
    let (group, per_item) = tile(pass.settle_path()?, fold_bytes);
    pass.tracer.group(group);
    pass.tracer.define("PER_ITEM", per_item as u64);
    let launcher = pass.build(1, None)?;
    let tiles = (len + segments).div_ceil(launcher.program.group() * per_item);
    launch(&launcher, segments as u64, tiles)
}

/// The work-items in a group and the elements for each, so that a tile fits in local memory.
fn tile(tuning: Tuning, fold_bytes: usize) -> (usize, usize) {
    let per_item = 1
        << (tiles::SEGMENT_BYTES_PER_ITEM / fold_bytes)
            .clamp(1, 16)
            .ilog2();
    // The tree's upper levels and its gaps add less than half, and the search needs two words.
    let fitting = tuning.local_bytes / (per_item * fold_bytes * 3 / 2 + 8);
    (
        tuning
            .group
            .min(tiles::SEGMENT_GROUP)
            .min(1 << fitting.max(1).ilog2()),
        per_item,
    )
}

fn launch(launcher: &Launcher<'_>, segments: u64, tiles: usize) -> Result<()> {
    let (program, tuning) = (&launcher.program, launcher.tuning);
    let at_once = tuning.units * tuning.tiles.groups_per_unit;
    let Spans { groups, span } = launcher.spans_up_to(match tuning.path {
        Path::Cpu => at_once,
        _ => tiles
            .div_ceil(MOST_TILES)
            .next_multiple_of(2 * at_once)
            .min(tiles)
            .max(1),
    });
    let joins = if groups > 1 { groups } else { 0 };
    // SAFETY: where there are several spans, the first kernel writes what the second reads of
    // each. Both clamp every offset, and store only for segments that exist.
    unsafe {
        let parts = launcher.totals(2 * joins)?;
        let firsts = program.queue().uninit::<u64>(joins)?;
        let own = |access| {
            let (parts, firsts) = (
                Argument::base(&parts, access),
                Argument::base(&firsts, access),
            );
            [
                parts,
                firsts,
                Argument::value(&segments),
                Argument::value(&span),
            ]
        };
        let (written, read) = (own(Access::Overwrite), own(Access::Read));
        let join = (groups > 1).then_some(("join_spans", groups, &read[..]));
        let fold = ("fold_segments", groups, &written[..]);
        program.launch_series(std::iter::once(fold).chain(join))
    }
}

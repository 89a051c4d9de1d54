//! Writes values at their indices. Indices may repeat, yet only one work-item writes each place.

use claret::{Access, Argument, Queue, Result};

use crate::checks::Family;
use crate::columns::Columns;
use crate::failure::Problem;
use crate::map::{self, MAP};
use crate::pass::{Modules, Pass};
use crate::tiles;
use crate::tracer::Tracer;
use crate::{Chain, Expr, Integer, Path, Value, cl, constant, rounding};

static BY_PARTS: Modules = Modules::on_every_path(
    Family::Scatter,
    &[cl::TILE, cl!("scatter.cl")],
    &["scatter"],
);

pub(crate) fn run<I: Integer, V: Value>(
    queue: &Queue,
    chain: &impl Chain<Item = (I, V)>,
    out: &impl Columns,
) -> Result<()> {
    let mut len = usize::MAX;
    out.each_column(Access::Write, &mut |column| len = len.min(column.len));
    match Path::of(queue)? {
        // A CPU's atomics would make each write wait for the one before it.
        Path::Cpu => by_parts(queue, chain, out, len),
        _ => by_claims(queue, chain, out, len),
    }
}

/// Whether the element at a position is to be written, its index and its value.
fn element<'a, I: Integer, V: Value>(
    chain: &'a impl Chain<Item = (I, V)>,
    tracer: &mut Tracer<'a>,
    at: Expr<u64>,
    len: usize,
) -> (Expr<bool>, Expr<u64>, V::Expr) {
    let traced = chain.trace(tracer, at);
    let (index, value) = traced.item;
    (
        tracer.check_index(Problem::ScatterIndex, traced.kept(), index, len),
        index.cast(),
        value,
    )
}

/// Each place has a bit, and the work-item that sets it writes there.
fn by_claims<I: Integer, V: Value>(
    queue: &Queue,
    chain: &impl Chain<Item = (I, V)>,
    out: &impl Columns,
    len: usize,
) -> Result<()> {
    let words = len.div_ceil(32);
    let is_sparse = chain.bound()? < words / tiles::SPARSE_SCATTER
        && !rounding::may_vary(queue, chain, |traced| (traced.kept(), traced.item.0))?;
    let claims = if is_sparse {
        // SAFETY: the next pass clears each word that the last one reads.
        let claims = unsafe { queue.uninit(words) }?;
        let cleared = map::for_each(Pass::over(queue, &MAP, chain)?, |tracer, at| {
            let index = chain.trace(tracer, at).item.0.cast::<u64>();
            tracer.clear_claims(index.lt(len as u64), &claims, index);
        });
        match cleared {
            // The last pass meets a gather's bad index too, and first writes the other elements.
            Err(error) if error.kind() != claret::ErrorKind::OutOfBounds => return Err(error),
            _ => claims,
        }
    } else {
        queue.zeroed(words)?
    };
    map::for_each(Pass::over(queue, &MAP, chain)?, |tracer, at| {
        let (is_valid, index, value) = element(chain, tracer, at, len);
        let is_first = tracer.claim(is_valid, &claims, index);
        tracer.write_when(is_first, out, index, value);
    })
}

/// Each work-item has one part of the output to itself.
fn by_parts<I: Integer, V: Value>(
    queue: &Queue,
    chain: &impl Chain<Item = (I, V)>,
    out: &impl Columns,
    len: usize,
) -> Result<()> {
    let mut pass = Pass::over(queue, &BY_PARTS, chain)?;
    pass.tracer.unpacked_output(out, Access::Write);
    let item = |tracer: &mut _, at| {
        let (is_valid, index, value) = element(chain, tracer, at, len);
        (is_valid.select(index, constant(u64::MAX)), value)
    };
    pass.load(item, map::zero);
    pass.tracer
        .callback("payload", |tracer| tracer.input::<(Expr<u64>, V::Expr)>().1);
    let launcher = pass.build(1, None)?;
    let parts = launcher
        .spans_up_to(launcher.tuning.units.min(tiles::MOST_SCATTER_PARTS))
        .groups;
    let part_len = len.div_ceil(parts) as u64;
    // SAFETY: the kernel loads within the extent, and stores only at indices that were checked.
    unsafe {
        launcher
            .program
            .launch("scatter", parts, &[Argument::value(&part_len)])
    }?;
    launcher.program.check()
}

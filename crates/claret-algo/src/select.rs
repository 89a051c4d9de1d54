//! Closes the gaps that filters leave.

use claret::{Access, Argument, Queue, Result};

use crate::chain::ExprOf;
use crate::checks::Family;
use crate::columns::Columns;
use crate::pass::{Modules, Pass};
use crate::tracer::Tracer;
use crate::value::Layout;
use crate::{Chain, Expr, OnDevice, cl, map, op, rounding};

static SELECT: Modules = Modules::new(
    Family::Select,
    &[
        cl::SUB_GROUP,
        cl::WORK_GROUP,
        cl::TILE,
        cl::WORDS,
        cl::RUNNING,
        cl::FOLD,
        cl::GUARD,
        cl::STATUS,
        cl::PREFIX,
        cl!("select.cl"),
    ],
    &["select_kept"],
    &["total_spans", "select_kept"],
);

/// Writes the elements that are kept to `out`, which must reach the bound, and counts them.
pub(crate) fn run<C: Chain>(queue: &Queue, chain: &C, out: &impl Columns) -> Result<OnDevice<u64>> {
    let stored = rounding::store_if_it_may_vary(queue, chain, |traced| traced.kept())?;
    let mut pass = Pass::over(queue, &SELECT, chain)?;
    pass.tracer.unpacked_output(out, Access::Write);
    let item = |tracer: &mut _, at| {
        let traced = chain.trace(tracer, at);
        let kept = stored
            .as_ref()
            .map_or(traced.kept(), |kept| Tracer::read(tracer, kept, at));
        (kept, traced.item)
    };
    pass.load(item, map::zero);
    pass.operation::<(bool, C::Item), u64>(&op::Sum, |(kept, _)| kept.cast());
    pass.tracer.callback("payload", |tracer| {
        tracer.input::<(Expr<bool>, ExprOf<C>)>().1
    });
    let rows = pass.tracer.tuning().tiles.select_rows;
    let launcher = pass.build(rows, Some(Layout::of::<C::Item>()))?;
    // SAFETY: the kernel's last group writes it.
    let count = unsafe { OnDevice::<u64>::uninit(queue) }?;
    let more = [Argument::base(count.buffer(), Access::Overwrite)];
    // SAFETY: an element is stored no later than its own position, which is within `out`.
    unsafe { launcher.launch_with_prefixes("select_kept", &more) }?;
    Ok(count)
}

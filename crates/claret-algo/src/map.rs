//! Computes each element on its own.

use claret::{Access, Argument, Queue, Result};

use crate::checks::Family;
use crate::expr::trace::Operand;
use crate::pass::{Modules, Pass, Spans};
use crate::tiles;
use crate::tracer::Tracer;
use crate::{Expr, OnDevice, Path, Symbolic, cl, constant};

pub(crate) static MAP: Modules =
    Modules::on_every_path(Family::Map, &[cl::TILE, cl!("map.cl")], &["map"]);

/// Stores `item` at each position of the pass's outputs, which must reach its bound.
pub(crate) fn run<'a, S: Symbolic>(
    mut pass: Pass<'a>,
    item: impl FnOnce(&mut Tracer<'a>, Expr<u64>) -> S,
) -> Result<()> {
    pass.load(item, zero);
    let tuning = pass.settle_path()?;
    // NVIDIA's compiler is the slow one, and its grids may be this long.
    let gains = tuning.tiles.map_by_item || (pass.is_minor && tuning.path == Path::OnePass);
    let by_item = gains && !pass.streams() && pass.bound >> 31 == 0;
    pass.tracer.define("BY_ITEM", by_item.into());
    let is_heavy = pass.tracer.cost(8) > tiles::HEAVY_COST;
    pass.tracer.define("IS_HEAVY", is_heavy.into());
    if by_item && tuning.tiles.map_by_item {
        pass.tracer.group(tiles::MAP_BY_ITEM_GROUP);
    }
    let bound = pass.bound;
    let launcher = pass.build(tuning.tiles.map_rows, None)?;
    let Spans { groups, span } = match tuning.path {
        _ if by_item => Spans {
            groups: bound.div_ceil(launcher.program.group()).max(1),
            span: 0,
        },
        Path::Cpu => launcher.spans(),
        _ => launcher.spans_up_to(tiles::MOST_MAP_GROUPS),
    };
    // SAFETY: the kernel touches only positions below the extent.
    unsafe {
        launcher
            .program
            .launch("map", groups, &[Argument::value(&span)])
    }?;
    launcher.program.check()
}

/// Runs `effect` at each position of a pass that has no outputs.
pub(crate) fn for_each<'a>(
    pass: Pass<'a>,
    effect: impl FnOnce(&mut Tracer<'a>, Expr<u64>),
) -> Result<()> {
    run(pass, |tracer, at| {
        effect(tracer, at);
        constant(false)
    })
}

/// Computes one value from `source`.
pub(crate) fn once<C, S: Symbolic>(
    queue: &Queue,
    source: &C,
    value: impl for<'a> FnOnce(&'a C, &mut Tracer<'a>) -> S,
) -> Result<OnDevice<S::Value>> {
    // SAFETY: the pass writes it.
    let result = unsafe { OnDevice::uninit(queue) }?;
    let mut pass = Pass::new(queue, &MAP, 1, |_| constant(1))?;
    pass.tracer.output(result.buffer(), Access::Overwrite);
    run(pass, |tracer, _| value(source, tracer))?;
    Ok(result)
}

/// A value whose bits are all clear.
pub fn zero<S: Symbolic>() -> S {
    S::from_fields(&mut |kind| Operand::literal(kind, 0))
}

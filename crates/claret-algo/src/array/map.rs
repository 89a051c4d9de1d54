//! Stores an expression's elements. See `map.cl`.

use claret::array::Layout;
use claret::{Access, Argument, Queue, Result};

use super::known_answers::Kernels;
use super::space::{self, Space};
use super::{ArrayExpr, layouts_and_shape};
use crate::checks::{self, Variant};
use crate::columns::Columns;
use crate::map::MAP;
use crate::pass::Pass;
use crate::tracer::{Module, Tracer};
use crate::{Path, tiles, tuning, value};

static STRIDED_MAP: Module = Module {
    files: &[cl!("loops.cl"), cl!("map.cl")],
    kernels: &["map"],
};

/// Stores `array`, broadcast, at the places of `target`, which must be distinct and lie in `out`.
pub(super) fn store<A: ArrayExpr + ?Sized>(
    queue: &Queue,
    array: &A,
    out: &(impl Columns + ?Sized),
    target: &Layout,
    access: Access,
) -> Result<()> {
    let ((mut layouts, own), shape) = (layouts_and_shape(array)?, target.shape());
    Layout::row_major(&own)?.broadcast(shape)?;
    layouts.push(target.clone());

    let flat = Space::flat(shape, &layouts);
    let is_plain = |layout: &Layout| flat.is_position_in(layout) || layout.extent().len() <= 1;
    if layouts.iter().all(is_plain) && flat.is_position_in(target) || target.is_empty() {
        let len = target.len();
        let mut pass = Pass::new(queue, &MAP, len, |_| (len as u64).into())?;
        pass.tracer.output(out, access);
        return crate::map::run(pass, |tracer, at| {
            array.element(tracer, &mut flat.cursor(&[at]))
        });
    }

    let tuning = checks::passing(queue, tuning::of(queue)?, || Variant::Array(Kernels::Map))?;
    let space = rows_and_columns(&layouts, target, tuning.path);
    let mut tracer = Tracer::tuned(queue, &STRIDED_MAP, tuning, target.len());
    tracer.unpacked_output(out, access);
    tracer.callback("inputs", |tracer| {
        let at = space.parameters(tracer);
        array.read_inputs(tracer, &mut space.cursor(&at))
    });
    tracer.callback("element", |tracer| array.element_from(tracer.input()));
    tracer.callback("place", |tracer| {
        let at = space.parameters(tracer);
        space.cursor(&at).place(target)
    });
    launch(tracer, &space, value::Layout::of::<A::Inputs>())
}

/// A CPU's innermost loop runs along a row. A GPU's work-items each find their own place.
fn rows_and_columns(layouts: &[Layout], target: &Layout, path: Path) -> Space {
    let mut rows = space::runs(target.shape(), 0..target.shape().len());
    space::sort(&mut rows, target);
    space::merge(&mut rows, layouts);
    let is_cpu = path == Path::Cpu;
    let columns = match is_cpu {
        true => space::take_fastest(&mut rows),
        false => std::mem::take(&mut rows),
    };
    Space::new(vec![rows, columns], layouts, !is_cpu)
}

fn launch(mut tracer: Tracer<'_>, space: &Space, inputs: value::Layout) -> Result<()> {
    let (tuning, cost) = (tracer.tuning(), tracer.cost(8));
    let most = tiles::VIEW_BATCH_REGISTERS / (inputs.registers - inputs.flags).max(1);
    let batch = super::lanes::batch(most.min(tiles::VIEW_BATCH), cost);
    tracer.alias("index_t", space.index_type());
    tracer.define("BATCH", batch as u64);
    let program = tracer.build()?;
    let (columns, len) = (space.len(1), space.len(0) * space.len(1));
    let (numbers, groups) = if tuning.path == Path::Cpu {
        let least = tuning.tiles.least_span / (1 + cost / 32);
        let wanted = tuning.units * tuning.tiles.groups_per_unit;
        let span = len.div_ceil(wanted).max(least).max(1);
        ([len, columns, span], len.div_ceil(span))
    } else {
        let (group, row) = (program.group(), space.row_len());
        // The last batches repeat their work for the rows that are missing.
        let has_rows = 10 * (len / row) >= 7 * (len / row).next_multiple_of(batch);
        // Whole sectors of memory keep the stores aligned.
        let gap = if row > group && has_rows {
            row.next_multiple_of(8)
        } else {
            group
        };
        let batches = len.div_ceil(gap * batch) * gap;
        (
            [len, gap, batches],
            batches.div_ceil(group).min(tiles::MOST_MAP_GROUPS),
        )
    };
    let numbers = numbers.map(|number| number as u64);
    // SAFETY: the kernel visits each position of the space once, where every layout has a place.
    unsafe { program.launch("map", groups, &numbers.each_ref().map(Argument::value)) }?;
    program.check()
}

//! Folds and scans of an array's lanes.
//!
//! A *lane* is the elements that differ only on the chosen axes, and a *step* is a position in it.
//! Lanes either run *along* memory, as rows do, or across it, as columns do. Long lanes are cut
//! into *parts*, whose totals a later launch folds.

mod shares;

use claret::array::Layout;
use claret::{Access, Argument, Buffer, Queue, Result};

pub(super) use self::shares::batch;
use self::shares::{Shares, Work};
use super::known_answers::Kernels;
use super::space::{self, Space};
use super::{ArrayExpr, Arrays, Axes, IntoArrays, axes, layouts_and_shape};
use crate::checks::{self, Variant};
use crate::cl::{self, File};
use crate::error::invalid;
use crate::op::Operation;
use crate::tracer::{Module, Program, Tracer};
use crate::tuning::{self, Tuning};
use crate::{Expr, Path, Value, constant, status, value};

type ExprOf<V> = <V as Value>::Expr;

/// A way to turn a lane of `V`s into a result.
pub(super) trait Fold<V: Value> {
    type Total: Value;
    type Output: Value;

    fn operation(&self) -> &impl Operation<Self::Total>;

    /// What the element at `step` adds to the total. `first` reads the lane's first element.
    fn summand(
        &self,
        item: V::Expr,
        step: Expr<u64>,
        first: impl FnOnce() -> V::Expr,
    ) -> ExprOf<Self::Total>;

    /// Like the operation, given that all of `later` comes after all of `earlier` in the lane.
    fn append(
        &self,
        earlier: ExprOf<Self::Total>,
        later: ExprOf<Self::Total>,
    ) -> ExprOf<Self::Total> {
        self.operation().combine(earlier, later)
    }

    /// The result for a lane of `len` elements.
    fn finish(
        &self,
        tracer: &mut Tracer<'_>,
        total: ExprOf<Self::Total>,
        len: usize,
    ) -> ExprOf<Self::Output>;
}

/// The elements of 32 bits that a GPU's work-item loads at once.
const MOST_BATCH: usize = 16;

const FILES: &[File] = &[
    cl!("../loops.cl"),
    cl!("lanes.cl"),
    cl::STATUS,
    cl!("cpu.cl"),
    cl!("fold.cl"),
    cl!("look_back.cl"),
    cl!("scan.cl"),
];
static FOLD: Module = Module {
    files: FILES,
    kernels: &["fold", "fold_parts"],
};
static FOLD_ALONG: Module = Module {
    files: FILES,
    kernels: &["fold", "fold_parts", "fold_short"],
};
static SCAN: Module = Module {
    files: FILES,
    kernels: &["fold", "scan", "scan_parts"],
};
static SCAN_ONE_PASS: Module = Module {
    files: FILES,
    kernels: &["scan"],
};

/// An array with the axes that its lanes run through.
pub(super) struct Lanes<'a, A: ?Sized> {
    array: &'a A,
    geometry: Geometry,
}

struct Geometry {
    layouts: Vec<Layout>,
    shape: Vec<usize>,
    axes: Vec<usize>,
    keeps_axes: bool,
    /// Whether the result depends on how the steps are numbered.
    is_ordered: bool,
}

impl<'a, A: ArrayExpr + ?Sized> Lanes<'a, A> {
    pub(super) fn new(array: &'a A, chosen: &impl Axes) -> Result<Self> {
        let (layouts, shape) = layouts_and_shape(array)?;
        let (axes, keeps_axes) = (axes::checked(chosen, &shape)?, chosen.are_kept());
        Ok(Self {
            array,
            geometry: Geometry {
                layouts,
                shape,
                axes,
                keeps_axes,
                is_ordered: false,
            },
        })
    }

    /// Refuses empty lanes.
    pub(super) fn with_extremes(self) -> Result<Self> {
        let Geometry { shape, axes, .. } = &self.geometry;
        match axes.iter().find(|&&axis| shape[axis] == 0) {
            Some(axis) => Err(invalid(format!(
                "axis {axis} of the shape {shape:?} is empty, so it has no least or greatest element"
            ))),
            None => Ok(self),
        }
    }

    /// Refuses lanes whose positions do not fit in a `u32`.
    pub(super) fn check_positions(&self) -> Result<()> {
        let Geometry { shape, axes, .. } = &self.geometry;
        match u32::try_from(self.geometry.steps().saturating_sub(1)) {
            Ok(_) => Ok(()),
            Err(_) => Err(invalid(format!(
                "positions along the axes {axes:?} of the shape {shape:?} do not fit in a u32"
            ))),
        }
    }

    /// Prepares to find the positions of extremes.
    pub(super) fn with_positions(mut self) -> Result<Self> {
        self.geometry.is_ordered = true;
        self.check_positions().and(self.with_extremes())
    }

    pub(super) fn reduce<F: Fold<A::Item>>(
        self,
        queue: &Queue,
        fold: &F,
    ) -> Result<Arrays<F::Output>> {
        let Geometry {
            shape,
            axes,
            keeps_axes,
            ..
        } = &self.geometry;
        let sides = |removed: Option<usize>| -> Vec<usize> {
            let side = |(axis, &len)| {
                if axes.contains(&axis) {
                    removed
                } else {
                    Some(len)
                }
            };
            shape.iter().enumerate().filter_map(side).collect()
        };
        let (target, result) = (
            Layout::row_major(&sides(Some(1)))?,
            sides(keeps_axes.then_some(1)),
        );
        self.run(queue, fold, &target, Kernels::Fold)?
            .into_arrays(&result)
    }

    pub(super) fn scan<F: Fold<A::Item>>(
        self,
        queue: &Queue,
        fold: &F,
    ) -> Result<Arrays<F::Output>> {
        let target = Layout::row_major(&self.geometry.shape)?;
        self.run(queue, fold, &target, Kernels::Scan)?
            .into_arrays(target.shape())
    }

    fn run<F: Fold<A::Item>>(
        self,
        queue: &Queue,
        fold: &F,
        target: &Layout,
        kernels: fn(bool) -> Kernels,
    ) -> Result<<F::Output as Value>::Buffers> {
        let (
            Self {
                array,
                mut geometry,
            },
            operation,
        ) = (self, fold.operation());
        // SAFETY: the kernels write each element.
        let out = unsafe { F::Output::allocate(queue, target.len()) }?;
        if target.is_empty() {
            return Ok(out);
        }
        geometry.is_ordered |= !operation.commutes();
        let steps = geometry.steps();
        let (space, kernels, tuning) = geometry.arrange(queue, target, kernels)?;
        let module = match kernels {
            Kernels::Scan(_) if tuning.path == Path::OnePass => &SCAN_ONE_PASS,
            Kernels::Scan(_) => &SCAN,
            Kernels::Fold(true) if tuning.path != Path::Cpu => &FOLD_ALONG,
            _ => &FOLD,
        };
        let mut tracer = Tracer::tuned(queue, module, tuning);
        tracer.unpacked_output(&out, Access::Overwrite);
        tracer.callback("element", |tracer| {
            let at = space.parameters(tracer);
            array.element(tracer, &mut space.cursor(&at))
        });
        let cost = tracer.cost(8);
        tracer.callback("summand", |tracer| {
            let (item, at) = (tracer.input(), space.parameters(tracer));
            let first = || array.element(tracer, &mut space.cursor(&[at[0], at[1], constant(0)]));
            fold.summand(item, at[2], first)
        });
        tracer.callback("identity", |_| operation.identity());
        tracer.callback("combine", |tracer| {
            operation.combine(tracer.input(), tracer.input())
        });
        tracer.callback("append", |tracer| {
            fold.append(tracer.input(), tracer.input())
        });
        tracer.callback("finish", |tracer| {
            let total = tracer.input();
            fold.finish(tracer, total, steps)
        });
        tracer.callback("place", |tracer| {
            let at = space.parameters(tracer);
            space.cursor(&at).place(target)
        });
        let sizes = [
            value::Layout::of::<A::Item>(),
            value::Layout::of::<F::Total>(),
        ];
        Launcher::new(tracer, &space, kernels, operation.commutes(), sizes, cost)?.run()?;
        Ok(out)
    }
}

impl Geometry {
    fn steps(&self) -> usize {
        self.axes.iter().map(|&axis| self.shape[axis]).product()
    }

    /// Chooses the kernels by how the largest input lies, and gives them three coordinates: the
    /// outer and the inner part of a lane's number, and the step.
    fn arrange(
        mut self,
        queue: &Queue,
        target: &Layout,
        kernels: fn(bool) -> Kernels,
    ) -> Result<(Space, Kernels, Tuning)> {
        let every = 0..self.shape.len();
        let all = space::runs(&self.shape, every.clone());
        let mut outer = space::runs(&self.shape, every.filter(|axis| !self.axes.contains(axis)));
        let mut steps = space::runs(&self.shape, self.axes.iter().copied());
        let largest = self
            .layouts
            .iter()
            .rev()
            .max_by_key(|layout| space::distinct(&all, layout));
        let largest = largest.unwrap_or(target);
        let is_along = space::least_stride(&steps, largest) <= space::least_stride(&outer, largest);
        space::sort(&mut outer, largest);
        if !self.is_ordered {
            space::sort(&mut steps, largest);
        }
        self.layouts.push(target.clone());
        space::merge(&mut outer, &self.layouts);
        space::merge(&mut steps, &self.layouts);

        let kernels = kernels(is_along);
        let tuning = checks::passing(queue, tuning::of(queue)?, || Variant::Array(kernels))?;
        // Only a CPU's loop across lanes needs them evenly spaced.
        let is_cpu = tuning.path == Path::Cpu;
        let inner = outer.split_off(if is_cpu && !is_along {
            outer.len().saturating_sub(1)
        } else {
            0
        });
        Ok((
            Space::new(vec![outer, inner, steps], &self.layouts, !is_cpu),
            kernels,
            tuning,
        ))
    }
}

struct Launcher<'a> {
    program: Program<'a>,
    work: Work,
    total_bytes: usize,
}

impl<'a> Launcher<'a> {
    fn new(
        mut tracer: Tracer<'a>,
        space: &Space,
        kernels: Kernels,
        commutes: bool,
        [item, total]: [value::Layout; 2],
        cost: usize,
    ) -> Result<Self> {
        let is_along = matches!(kernels, Kernels::Fold(true) | Kernels::Scan(true));
        let (is_scan, mut tuning) = (matches!(kernels, Kernels::Scan(_)), tracer.tuning());
        let mut batch = batch(
            if is_scan && !is_along {
                2 * MOST_BATCH
            } else {
                MOST_BATCH
            },
            item,
            cost,
        );
        let staged_bytes = if is_along { item.bytes } else { 0 };
        // A group stages its batches, with padding, and has a total for each work-item.
        while tuning.group * (batch * staged_bytes + total.bytes) * 9 / 8 > tuning.local_bytes
            && tuning.group > 1
        {
            if batch > 1 {
                batch /= 2
            } else {
                tuning.group /= 2
            }
        }
        let columns = shares::columns(total);
        tracer.group(tuning.group);
        tracer.alias("index_t", space.index_type());
        tracer.define("ALONG", is_along.into());
        tracer.define("IS_SCAN", is_scan.into());
        tracer.define("COMMUTES", commutes.into());
        tracer.define("HAS_TUPLES", (tracer.result_fields("combine") > 1).into());
        tracer.define("BATCH", batch as u64);
        tracer.define("COLUMNS", columns as u64);
        tracer.define("STATUS_HEADER", status::HEADER as u64);
        tracer.define("ENTRY_WORDS", total.bytes.div_ceil(4) as u64);
        let program = tracer.build()?;
        tuning.group = program.group();
        let (outers, inners, steps) = (space.len(0), space.len(1), space.len(2));
        let work = Work {
            tuning,
            batch,
            columns,
            outers,
            inners,
            steps,
            is_along,
            is_scan,
            commutes,
        };
        Ok(Self {
            program,
            work,
            total_bytes: total.bytes,
        })
    }

    fn run(&self) -> Result<()> {
        let mut shares = self.work.shares();
        if self.work.is_scan && self.work.tuning.path == Path::OnePass {
            return self.scan_in_one_pass(&shares);
        }
        if self.work.is_scan {
            let mut before = None;
            if shares.parts() > 1 {
                let totals = self.launch_for_totals("fold", &shares, None, shares.parts())?;
                let mut whole = self.work.of_parts(shares.parts()).shares();
                whole.join_parts();
                before =
                    self.launch_for_totals("scan_parts", &whole, totals.as_ref(), shares.parts())?;
            }
            self.launch_for_totals("scan", &shares, before.as_ref(), 0)?;
            return self.program.check();
        }
        let (mut kernel, mut totals) = (
            if shares.is_short {
                "fold_short"
            } else {
                "fold"
            },
            None,
        );
        while shares.parts() > 1 {
            totals = self.launch_for_totals(kernel, &shares, totals.as_ref(), shares.parts())?;
            (kernel, shares) = ("fold_parts", self.work.of_parts(shares.parts()).shares());
        }
        self.launch_for_totals(kernel, &shares, totals.as_ref(), 0)?;
        self.program.check()
    }

    fn scan_in_one_pass(&self, shares: &Shares) -> Result<()> {
        let (numbers, entries) = (shares.numbers(), shares.parts() * self.work.inners);
        let launch = |status: [Argument<'_>; 3]| {
            let mut own = Vec::from(status);
            own.extend([Argument::null(); 2]);
            own.extend(numbers.iter().map(Argument::value));
            // SAFETY: the shares cover the lanes and steps, and the kernel stays within those.
            // Where there are parts, the status array has an entry for each part of each lane.
            unsafe { self.program.launch("scan", shares.groups(), &own) }
        };
        match (shares.parts(), u32::try_from(entries)) {
            (1, _) => launch([
                Argument::null(),
                Argument::value(&0u32),
                Argument::value(&0u64),
            ]),
            (_, Ok(_)) => status::with(
                self.program.queue(),
                entries * self.total_bytes.div_ceil(4),
                launch,
            ),
            _ => Err(invalid(format!(
                "{entries} parts are too many to number; use a larger group size"
            ))),
        }?;
        self.program.check()
    }

    /// Launches a kernel that reads the totals `from`, and writes `parts` more for each lane.
    fn launch_for_totals(
        &self,
        kernel: &str,
        shares: &Shares,
        from: Option<&Buffer<u8>>,
        parts: usize,
    ) -> Result<Option<Buffer<u8>>> {
        let bytes = (parts * self.work.outers * self.work.inners).saturating_mul(self.total_bytes);
        // SAFETY: the kernel writes each total.
        let to = (parts > 0)
            .then(|| unsafe { self.program.queue().uninit(bytes) })
            .transpose()?;
        let mut own = vec![
            from.map_or(Argument::null(), |from| Argument::base(from, Access::Read)),
            to.as_ref()
                .map_or(Argument::null(), |to| Argument::base(to, Access::Overwrite)),
        ];
        let numbers = shares.numbers();
        own.extend(numbers.iter().map(Argument::value));
        // SAFETY: the shares cover the lanes and steps, and the kernel stays within those. It uses
        // `from` and `to` only where there are parts, for which `run` passes them.
        unsafe { self.program.launch(kernel, shares.groups(), &own) }?;
        Ok(to)
    }
}

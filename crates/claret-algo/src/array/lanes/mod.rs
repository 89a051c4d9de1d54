//! Folds and scans of an array's lanes.
//!
//! A *lane* is the elements that differ only on the chosen axes, and a *step* is a position in it.
//! Lanes either run *along* memory, as rows do, or across it, as columns do. Long lanes are cut
//! into *parts*, whose totals a later launch folds. A lane through several axes can have gaps, and
//! the steps between two gaps are a *row*.

mod launch;
mod shares;

use claret::array::Layout;
use claret::{Access, Queue, Result};

use self::launch::Launcher;
pub(super) use self::shares::batch;
use super::known_answers::Kernels;
use super::space::{self, Space};
use super::{ArrayExpr, Arrays, Axes, IntoArrays, axes, layouts_and_shape};
use crate::checks::{self, Variant};
use crate::cl::{self, File};
use crate::error::invalid;
use crate::op::Operation;
use crate::tracer::{Module, Tracer};
use crate::tuning::{self, Tuning};
use crate::{Expr, Path, Value, constant, value};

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

const FILES: &[File] = &[
    cl!("../loops.cl"),
    cl::WORDS,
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
        let (steps, len) = (geometry.steps(), geometry.shape.iter().product());
        let (space, kernels, tuning) = geometry.arrange(queue, target, kernels)?;
        let module = match kernels {
            Kernels::Scan(_) if tuning.path == Path::OnePass => &SCAN_ONE_PASS,
            Kernels::Scan(_) => &SCAN,
            Kernels::Fold(true) if tuning.path != Path::Cpu => &FOLD_ALONG,
            _ => &FOLD,
        };
        let mut tracer = Tracer::tuned(queue, module, tuning, len);
        tracer.unpacked_output(&out, Access::Overwrite);
        tracer.callback("element", |tracer| {
            let at = space.parameters(tracer);
            array.element(tracer, &mut space.cursor(&at))
        });
        let cost = tracer.cost(8);
        tracer.callback("summand", |tracer| {
            let (item, at) = (tracer.input(), space.parameters(tracer));
            let (outer, step) = match kernels.is_along() && space.len(0) != 1 {
                true => (constant(0), at[0] * space.len(2) as u64 + at[2]),
                false => (at[0], at[2]),
            };
            let first = || array.element(tracer, &mut space.cursor(&[outer, at[1], constant(0)]));
            fold.summand(item, step, first)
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
    /// outer and the inner part of a lane's number, and the step. A CPU's loop along memory takes
    /// a row, the lane's whole number, and the step in that row.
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
        // A CPU's innermost loop needs evenly spaced elements.
        let is_cpu = tuning.path == Path::Cpu;
        let coordinates = match (is_cpu, is_along) {
            (false, _) => vec![Vec::new(), outer, steps],
            (true, false) => {
                let inner = space::take_fastest(&mut outer);
                vec![outer, inner, steps]
            }
            (true, true) => {
                let in_row = space::take_fastest(&mut steps);
                vec![steps, outer, in_row]
            }
        };
        Ok((
            Space::new(coordinates, &self.layouts, !is_cpu),
            kernels,
            tuning,
        ))
    }
}

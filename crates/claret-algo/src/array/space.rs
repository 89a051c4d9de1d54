//! How a kernel's few coordinates reach the elements of arrays with many axes.
//!
//! Each coordinate counts through some axes. Neighbouring axes that every array steps through
//! evenly become one, so most coordinates need no division. Lengths and strides are arguments, and
//! only a stride of 0 or 1 is written into the source.

use std::cmp::Reverse;

use claret::array::Layout;

use crate::scalar::Type;
use crate::tracer::Tracer;
use crate::{Expr, Index, constant};

/// One or more axes that count as one.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) len: usize,
    /// The fastest of them, counted from the shape's last.
    from_last: usize,
}

impl Run {
    fn stride_in(self, layout: &Layout) -> isize {
        match layout.shape().len().checked_sub(self.from_last + 1) {
            Some(axis) if layout.shape()[axis] != 1 => layout.strides()[axis],
            _ => 0,
        }
    }
}

/// These `axes` of `shape`, but for those of one element.
pub(super) fn runs(shape: &[usize], axes: impl IntoIterator<Item = usize>) -> Vec<Run> {
    let run = |axis: usize| Run {
        len: shape[axis],
        from_last: shape.len() - 1 - axis,
    };
    axes.into_iter()
        .map(run)
        .filter(|run| run.len != 1)
        .collect()
}

/// Puts the runs in the order in which `layout` has them in memory, slowest first. Those that it
/// repeats stay where they are.
pub(super) fn sort(runs: &mut [Run], layout: &Layout) {
    let moves = |run: &Run| run.stride_in(layout) != 0;
    let mut moving: Vec<_> = runs.iter().copied().filter(moves).collect();
    moving.sort_by_key(|run| Reverse(run.stride_in(layout).unsigned_abs()));
    for (slot, run) in runs.iter_mut().filter(|run| moves(run)).zip(moving) {
        *slot = run;
    }
}

/// Joins the neighbours that every layout steps through evenly.
pub(super) fn merge(runs: &mut Vec<Run>, layouts: &[Layout]) {
    runs.dedup_by(|inner, outer| {
        let joins = layouts.iter().all(|layout| {
            inner.stride_in(layout).checked_mul(inner.len as isize) == Some(outer.stride_in(layout))
        });
        if joins {
            *outer = Run {
                len: outer.len * inner.len,
                ..*inner
            };
        }
        joins
    });
}

/// Removes the fastest run, if there is one.
pub(super) fn take_fastest(runs: &mut Vec<Run>) -> Vec<Run> {
    runs.pop().into_iter().collect()
}

/// The shortest step that `layout` takes along any of the runs.
pub(super) fn least_stride(runs: &[Run], layout: &Layout) -> usize {
    let strides = runs.iter().map(|run| run.stride_in(layout).unsigned_abs());
    strides
        .filter(|&stride| stride != 0)
        .min()
        .unwrap_or(usize::MAX)
}

/// How many distinct elements `layout` has along the runs.
pub(super) fn distinct(runs: &[Run], layout: &Layout) -> usize {
    let moving = runs.iter().filter(|run| run.stride_in(layout) != 0);
    moving.map(|run| run.len).product()
}

/// The runs that each of a kernel's coordinates counts through, slowest first.
pub(super) struct Space {
    coordinates: Vec<Vec<Run>>,
    /// Whether positions and places fit in 31 bits, and the kernel is to count in 32.
    is_narrow: bool,
}

impl Space {
    pub(super) fn new(coordinates: Vec<Vec<Run>>, layouts: &[Layout], may_narrow: bool) -> Self {
        let lens = coordinates.iter().flatten().map(|run| run.len.max(1));
        let extents = layouts.iter().map(|layout| layout.extent().len());
        let is_narrow = may_narrow && extents.chain([lens.product()]).all(|len| len >> 31 == 0);
        Self {
            coordinates,
            is_narrow,
        }
    }

    /// The space with one coordinate, which counts in row-major order.
    pub(super) fn flat(shape: &[usize], layouts: &[Layout]) -> Self {
        let mut all = runs(shape, 0..shape.len());
        merge(&mut all, layouts);
        Self::new(vec![all], layouts, true)
    }

    pub(super) fn len(&self, coordinate: usize) -> usize {
        self.coordinates[coordinate]
            .iter()
            .map(|run| run.len)
            .product()
    }

    /// The length of the fastest run.
    pub(super) fn row_len(&self) -> usize {
        self.coordinates
            .iter()
            .flatten()
            .next_back()
            .map_or(1, |run| run.len)
    }

    /// The type that a kernel counts in.
    pub(super) fn index_type(&self) -> Type {
        if self.is_narrow { Type::U32 } else { Type::U64 }
    }

    /// Whether the only coordinate is itself the place in `layout`.
    pub(super) fn is_position_in(&self, layout: &Layout) -> bool {
        let [runs] = &self.coordinates[..] else {
            return false;
        };
        let mut step = 1;
        layout.offset() == 0
            && runs.iter().rev().all(|run| {
                let is_next = run.stride_in(layout) == step;
                step *= run.len as isize;
                is_next
            })
    }

    /// Gives the callback that is being traced a parameter for each coordinate.
    pub(super) fn parameters(&self, tracer: &mut Tracer<'_>) -> Vec<Expr<u64>> {
        let parameter = |_| match self.is_narrow {
            true => tracer.input::<Expr<u32>>().cast(),
            false => tracer.input(),
        };
        self.coordinates.iter().map(parameter).collect()
    }

    /// Each coordinate must be below its length.
    pub(super) fn cursor(&self, at: &[Expr<u64>]) -> Cursor<'_> {
        let mut indices = Vec::new();
        for (runs, &at) in self.coordinates.iter().zip(at) {
            match self.is_narrow {
                true => split::<u32>(runs, at, &mut indices),
                false => split::<u64>(runs, at, &mut indices),
            }
        }
        Cursor {
            space: self,
            first: at[0],
            indices,
            steps: Vec::new(),
        }
    }
}

/// Adds the index on each run, which is a digit of `at`.
fn split<I: Index>(runs: &[Run], at: Expr<u64>, indices: &mut Vec<(Run, Expr<u64>)>) {
    let Some((&slowest, faster)) = runs.split_first() else {
        return;
    };
    let mut rest = at.cast::<I>();
    for &run in faster.iter().rev() {
        let (factor, shift) = reciprocal(run.len, 8 * size_of::<I>() as u32);
        let quotient = rest.mul_high(argument::<I>(factor)) >> shift;
        indices.push((
            run,
            (rest - quotient * argument::<I>(run.len as u64)).cast(),
        ));
        rest = quotient;
    }
    indices.push((slowest, rest.cast()));
}

/// A factor and a shift with which `mul_high(n, factor) >> shift` is `n / divisor`, for integers
/// of so many `bits` whose highest is clear. A divisor below 2 is taken for 2.
fn reciprocal(divisor: usize, bits: u32) -> (u64, u32) {
    let divisor = divisor.max(2) as u128;
    let shift = (divisor - 1).ilog2();
    ((1u128 << (bits + shift)).div_ceil(divisor) as u64, shift)
}

fn argument<I: Index>(bits: u64) -> Expr<I> {
    Expr::from(bits).cast()
}

/// A position in a [`Space`], while a callback is traced.
pub struct Cursor<'s> {
    space: &'s Space,
    first: Expr<u64>,
    indices: Vec<(Run, Expr<u64>)>,
    /// The distance from the first element for each set of strides so far. Shifted views share one.
    steps: Vec<(Vec<isize>, Expr<u64>)>,
}

impl Cursor<'_> {
    /// Where `layout` has the element at this position.
    pub(super) fn place(&mut self, layout: &Layout) -> Expr<u64> {
        if self.space.is_position_in(layout) {
            return self.first;
        }
        let strides: Vec<_> = self
            .indices
            .iter()
            .map(|(run, _)| run.stride_in(layout))
            .collect();
        let known = self.steps.iter().find(|(known, _)| *known == strides);
        let step = known.map(|&(_, step)| step).unwrap_or_else(|| {
            let step = match self.space.is_narrow {
                true => self.step::<u32>(&strides).cast::<i32>().cast(),
                false => self.step::<u64>(&strides),
            };
            self.steps.push((strides, step));
            step
        });
        step + layout.offset() as u64
    }

    /// A negative stride wraps, and so does the sum.
    fn step<I: Index>(&self, strides: &[isize]) -> Expr<I> {
        let terms = self.indices.iter().zip(strides);
        terms.fold(
            constant(I::ZERO),
            |sum, ((_, index), &stride)| match stride {
                0 => sum,
                1 => sum + index.cast::<I>(),
                _ => sum + index.cast::<I>() * argument::<I>(stride as u64),
            },
        )
    }
}

#[test]
fn a_reciprocal_divides_exactly_up_to_the_highest_bit() {
    for bits in [32, usize::BITS] {
        let most = (1u128 << (bits - 1)) - 1;
        for divisor in (2..300).chain([641, 1 << 20, (1 << 30) + 1, most / 3, most - 1, most]) {
            let (factor, shift) = reciprocal(divisor as usize, bits);
            assert_eq!(u128::from(factor) >> bits, 0);
            let last = most / divisor * divisor;
            for n in [0, divisor - 1, divisor, last - 1, last, most] {
                assert_eq!((n * u128::from(factor)) >> (bits + shift), n / divisor);
            }
        }
    }
}

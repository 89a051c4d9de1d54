//! A batch of products, as the kernels see it.

use claret::array::Layout;
use claret_kernel::prelude::*;

/// How many axes of a batch the kernels step through.
pub const BATCH_AXES: usize = 3;

/// Where a factor's elements are. A *line* is a row of the left factor or a column of the right,
/// and *depth* is the axis that is summed over.
#[device]
#[derive(Clone, Copy, Debug)]
pub struct Factor {
    pub lines: usize,
    pub offset: usize,
    pub line_stride: usize,
    pub depth_stride: usize,
    pub batch_strides: [usize; BATCH_AXES],
}

/// The sizes of a batch of products, none of which is 0, and the left and the right factor.
#[device]
#[derive(Clone, Copy, Debug)]
pub struct Product {
    /// The fastest axis is first.
    pub batch: [usize; BATCH_AXES],
    pub depth: usize,
    pub factors: [Factor; 2],
}

/// The quotient and the remainder. Most divisors here are 1, and a division costs more than a
/// tiny product does.
#[device]
pub fn divide(number: usize, divisor: usize) -> (usize, usize) {
    match divisor {
        1 => (number, 0),
        _ => (number / divisor, number % divisor),
    }
}

#[device]
impl Product {
    /// Where each factor's matrix starts, for one product of the batch.
    pub fn starts(&self, mut index: usize) -> [usize; 2] {
        let [left, right] = self.factors;
        let mut starts = [left.offset, right.offset];
        #[unroll]
        for axis in 0..BATCH_AXES {
            let (rest, position) = divide(index, self.batch[axis]);
            starts[0] += position * left.batch_strides[axis];
            starts[1] += position * right.batch_strides[axis];
            index = rest;
        }
        starts
    }
}

impl Product {
    /// The product of two layouts that have the same batch axes, no negative stride and no empty
    /// axis. It is `None` if too many batch axes are left when those that can be have been merged.
    pub fn of(left: &Layout, right: &Layout) -> Option<Self> {
        let rank = left.shape().len();
        let stride = |layout: &Layout, axis: usize| layout.strides()[axis] as usize;
        // The rows count as the fastest axis, so a batch that shares its right factor is one matrix.
        let mut axes = [(1, [0, 0]); 1 + BATCH_AXES];
        axes[0] = (left.shape()[rank - 2], [stride(left, rank - 2), 0]);
        let mut last = 0;
        for axis in (0..rank - 2).rev().filter(|&axis| left.shape()[axis] > 1) {
            let (len, strides) = (left.shape()[axis], [left, right].map(|it| stride(it, axis)));
            let (inner_len, inner_strides) = axes[last];
            if inner_len == 1 && strides[1] == 0 {
                axes[last] = (len, strides);
            } else if strides == inner_strides.map(|stride| stride * inner_len) {
                axes[last].0 *= len;
            } else {
                last += 1;
                *axes.get_mut(last)? = (len, strides);
            }
        }
        let [(rows, [row_stride, _]), batch @ ..] = axes;
        let factors = [
            Factor {
                lines: rows,
                offset: left.offset(),
                line_stride: row_stride,
                depth_stride: stride(left, rank - 1),
                batch_strides: batch.map(|(_, strides)| strides[0]),
            },
            Factor {
                lines: right.shape()[rank - 1],
                offset: right.offset(),
                line_stride: stride(right, rank - 1),
                depth_stride: stride(right, rank - 2),
                batch_strides: batch.map(|(_, strides)| strides[1]),
            },
        ];
        Some(Self {
            batch: batch.map(|(len, _)| len),
            depth: left.shape()[rank - 1],
            factors,
        })
    }

    /// The number of products in the batch.
    pub fn count(&self) -> usize {
        self.batch.iter().product()
    }

    /// The rows and the columns of each result.
    pub fn size(&self) -> [usize; 2] {
        self.factors.map(|factor| factor.lines)
    }

    /// The number of elements in all the results.
    pub fn len(&self) -> usize {
        self.count() * self.factors[0].lines * self.factors[1].lines
    }
}

impl Factor {
    /// Whether neighbours in depth are closer in memory than neighbouring lines.
    pub fn runs_along_depth(&self) -> bool {
        // An axis that is broadcast, or has one element, has the stride 0 and is never the faster.
        self.depth_stride.wrapping_sub(1) <= self.line_stride.wrapping_sub(1)
    }

    /// Whether it consists of aligned vectors of `lanes` elements.
    pub fn has_vectors(&self, depth: usize, lanes: usize) -> bool {
        let (len, stride, other_stride) = match self.runs_along_depth() {
            true => (depth, self.depth_stride, self.line_stride),
            false => (self.lines, self.line_stride, self.depth_stride),
        };
        let steps = [len, other_stride, self.offset];
        stride == 1 && (steps.iter().chain(&self.batch_strides)).all(|it| it.is_multiple_of(lanes))
    }
}

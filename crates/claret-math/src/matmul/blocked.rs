//! The product for a CPU. A group has one item, which copies panels of the right factor into the
//! cache, and multiplies by them in plain loops that the driver's compiler turns into vectors.

use claret_kernel::prelude::*;

use super::element::AddProduct;
use super::plan::Work;
use super::product::Product;
use super::tuning::{COPY_ROWS, PREFETCHED_ROWS, READ_COLUMNS};

/// The most elements of the left factor that are kept in registers.
const MOST: usize = 32;
/// The most neighbouring results that are written at once.
const LONGEST_RUN: usize = 16;

/// How much is done at a time.
#[device]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blocking {
    /// The rows and columns of a group's results.
    pub tile: [usize; 2],
    /// The rows and depths of the left factor that are kept in registers.
    pub block: [usize; 2],
    /// The depth of a panel.
    pub depth: usize,
    /// A row's sums are computed in multiples of this many, so that none is left to scalar code.
    pub lanes: usize,
}

impl Blocking {
    pub fn work(self) -> Work {
        let [height, width] = self.tile;
        Work {
            tile: self.tile,
            step: self.depth,
            items: 1,
            local_elements: (height + self.depth) * width,
        }
    }

    /// The area of a tile, over the multiply-adds that an average group spends on each depth. It
    /// can exceed 1, since a group skips the part of its tile that is past the results' edges.
    pub fn efficiency(self, [rows, columns]: [usize; 2]) -> f64 {
        let [height, width] = self.tile;
        let used =
            |len: usize, step, side| len.next_multiple_of(step) as f64 / len.div_ceil(side) as f64;
        let reading = READ_COLUMNS * height.div_ceil(PREFETCHED_ROWS);
        let rows = used(rows, self.block[0], height) + COPY_ROWS as f64;
        let columns = used(columns, self.lanes, width) + reading as f64;
        (height * width) as f64 / (rows * columns)
    }
}

/// One axis of a panel, in its factor.
#[device]
#[derive(Clone, Copy)]
struct Axis {
    first: usize,
    count: usize,
    /// The length of the whole axis.
    len: usize,
    stride: usize,
}

#[device]
impl Axis {
    /// The limit changes nothing, but lets claret prove the indices.
    fn offset(&self, index: usize) -> usize {
        (self.first + index).min(self.len - 1) * self.stride
    }
}

/// Copies a panel into rows of `pitch` elements, in the order of the factor's memory.
#[device]
fn copy<T: Number>(to: &mut Part<T>, pitch: usize, from: &[T], [down, across]: [Axis; 2]) {
    if across.stride == 1 {
        for row in 0..down.count {
            let values = from[down.offset(row) + across.offset(0)..].iter();
            for (column, &value) in values.take(across.count).enumerate() {
                to[row * pitch + column] = value;
            }
        }
    } else {
        for column in 0..across.count {
            for row in 0..down.count {
                to[row * pitch + column] = from[down.offset(row) + across.offset(column)];
            }
        }
    }
}

/// Multiplies `span` depths for each matrix of `results`, which has `parts` of those for each
/// product.
#[kernel(group = 1, fast_math)]
pub fn matmul_blocked<T: AddProduct>(
    group: &mut Group,
    #[tiles(blocking.tile[0], blocking.tile[1], product.factors[1].lines, product.factors[0].lines)]
    mut results: Shared<T>,
    left: &[T],
    right: &[T],
    product: Product,
    parts: usize,
    span: usize,
    #[fixed] blocking: Blocking,
) {
    let ([height, width], depth, [a, b]) = (blocking.tile, blocking.depth, product.factors);
    let (starts, first) = (product.starts(group.z() / parts), group.z() % parts * span);
    let rows = Axis {
        first: group.y() * height,
        count: results.rows(),
        len: a.lines,
        stride: a.line_stride,
    };
    let columns = Axis {
        first: group.x() * width,
        count: results.columns(),
        len: b.lines,
        stride: b.line_stride,
    };
    let padded = (columns.count.div_ceil(blocking.lanes) * blocking.lanes).min(width);
    let mut sums = group.local(T::ZERO, height * width);
    let mut rights = group.local(T::ZERO, depth * width);
    let span = span.min(product.depth.saturating_sub(first));
    for round in 0..span.div_ceil(depth) {
        let count = span.saturating_sub(round * depth).min(depth);
        let depths = |stride| Axis {
            first: first + round * depth,
            count,
            len: product.depth,
            stride,
        };
        group.each(rights.chunks(depth * width), |_, mut to| {
            copy(
                &mut to,
                width,
                &right[starts[1]..],
                [depths(b.depth_stride), columns],
            );
        });
        let [block_rows, block_depth] = blocking.block;
        group.each(sums.chunks(block_rows * width), |item, mut sums| {
            let top = item.id() * block_rows;
            let mut add = |start: usize, terms: usize| {
                let mut block = [T::ZERO; MOST];
                #[unroll]
                for at in 0..block_rows * terms {
                    let along = depths(a.depth_stride).offset(start + at % terms);
                    block[at] = left[starts[0] + rows.offset(top + at / terms) + along];
                }
                for column in 0..padded {
                    #[unroll]
                    for row in 0..block_rows {
                        let mut sum = sums[row * width + column];
                        #[unroll]
                        for term in 0..terms {
                            let factor = rights[(start + term) * width + column];
                            sum = sum.add_product(block[row * terms + term], factor);
                        }
                        sums[row * width + column] = sum;
                    }
                }
            };
            if top < rows.count {
                let whole = count / block_depth;
                (0..whole).for_each(|at| add(at * block_depth, block_depth));
                (whole * block_depth..count).for_each(|start| add(start, 1));
            }
        });
    }
    // Every item writes its whole run, which proves that the results need not be zeroed first.
    let run = width.min(LONGEST_RUN);
    group.each(results.chunks(run), |item, mut results| {
        let mut values = [T::ZERO; LONGEST_RUN];
        #[unroll]
        for at in 0..run {
            values[at] = sums[item.id() * run + at];
        }
        results.write(0, &values[..run]);
    });
}

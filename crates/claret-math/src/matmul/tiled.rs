//! The product for a GPU. Each group computes a tile of the result, and each of its
//! items a block of that, in registers. The factors pass through local memory, a panel at a time.

use claret_kernel::prelude::*;

use super::element::AddProduct;
use super::plan::Work;
use super::product::{Factor, Product};

/// The most elements in an item's block, or in its share of a panel. Those that a tiling does not
/// use cost nothing.
const MOST: usize = 64;

/// How a group shares its work.
#[device]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tiling {
    /// The rows and columns of a group's results.
    pub tile: [usize; 2],
    /// Those of an item's.
    pub block: [usize; 2],
    /// The depth of a panel.
    pub depth: usize,
    /// How many elements a vector has. A block's rows and columns are in runs of this many.
    pub lanes: usize,
}

/// How a factor is read.
#[device]
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// Whether neighbouring items read neighbours in depth, and not neighbouring lines.
    pub is_along_depth: bool,
    /// How many neighbours an item reads at once.
    pub lanes: usize,
}

#[device]
impl Tiling {
    /// How many items there are down the tile (on axis 0) or across it (on axis 1).
    fn items_on(&self, axis: usize) -> usize {
        self.tile[axis] / self.block[axis]
    }

    pub fn items(&self) -> usize {
        self.items_on(0) * self.items_on(1)
    }

    /// How many of a block's rows or columns are neighbours.
    fn run_on(&self, axis: usize) -> usize {
        self.block[axis].min(self.lanes)
    }
}

impl Tiling {
    pub fn work(self) -> Work {
        Work {
            tile: self.tile,
            step: self.depth,
            items: self.items(),
            local_elements: self.depth * (self.tile[0] + self.tile[1] + 2 * self.lanes),
        }
    }
}

/// A tile's lines of one factor, at a few depths. In local memory, each depth has a row.
#[device]
struct Panel {
    reading: Reading,
    /// The length of a row in local memory.
    pitch: usize,
    /// On the axis that is faster in the factor's memory, and then on the other: how many items
    /// copy side by side, how many times they do, and the stride in local memory.
    fast: (usize, usize, usize),
    slow: (usize, usize, usize),
}

#[device]
impl Panel {
    fn new(tiling: Tiling, axis: usize, reading: Reading) -> Panel {
        let lines = tiling.tile[axis];
        // Padding spreads the stores of a transposed copy over the banks of local memory.
        let pitch = lines + usize::from(reading.is_along_depth) * tiling.run_on(axis);
        let [mut fast, mut slow] = [(lines, 1), (tiling.depth, pitch)];
        if reading.is_along_depth {
            std::mem::swap(&mut fast, &mut slow);
        }
        let runs = fast.0 / reading.lanes;
        let width = runs.min(tiling.items());
        let height = slow.0.min(tiling.items() / width);
        Panel {
            reading,
            pitch,
            fast: (width, runs / width, fast.1),
            slow: (height, slow.0 / height, slow.1),
        }
    }

    /// Reads the items' shares of the panel whose first line and depth are `corner`.
    fn fetch<T: Number>(
        &self,
        group: &mut Group,
        shares: &mut PerItem<[T; MOST]>,
        (data, factor, depths): (&[T], Factor, usize),
        corner: [usize; 2],
    ) {
        let (Panel { fast, slow, .. }, lanes) = (self, self.reading.lanes);
        group.each(shares, |item, share| {
            #[unroll]
            for run in 0..fast.1 * slow.1 {
                let mut line = (item.id() % fast.0 + run % fast.1 * fast.0) * lanes;
                let mut depth = item.id() / fast.0 % slow.0 + run / fast.1 * slow.0;
                let (mut line_lanes, mut depth_lanes) = (lanes, 1);
                if self.reading.is_along_depth {
                    std::mem::swap(&mut line, &mut depth);
                    std::mem::swap(&mut line_lanes, &mut depth_lanes);
                }
                // The results of lines past the edge are not stored, so any line will do for those.
                let line = (corner[0] + line).min(factor.lines - line_lanes);
                let depth = corner[1] + depth;
                let to = &mut share[run * lanes..][..lanes];
                to.copy_from_slice(&[T::ZERO; MOST][..lanes]);
                if depth + depth_lanes <= depths {
                    let at =
                        factor.offset + line * factor.line_stride + depth * factor.depth_stride;
                    to.copy_from_slice(&data[at..at + lanes]);
                }
            }
        });
    }

    fn store<T: Number>(&self, group: &mut Group, to: &mut Shared<T>, shares: &PerItem<[T; MOST]>) {
        let (Panel { fast, slow, .. }, lanes) = (self, self.reading.lanes);
        let items = [(fast.0, lanes * fast.2), (slow.0, slow.2)];
        let own = [
            (lanes, fast.2),
            (fast.1, fast.0 * lanes * fast.2),
            (slow.1, slow.0 * slow.2),
        ];
        group.each(to.split(items, own), |item, mut to| {
            to.write(0, &shares.get(item)[..to.len()]);
        });
    }
}

/// An item's sums, and the elements of both factors that it is to multiply next.
#[device]
#[derive(Clone, Copy)]
struct Block<T> {
    sums: [T; MOST],
    next: [[T; MOST]; 2],
}

#[device]
impl<T: AddProduct> Block<T> {
    fn multiply(&mut self, [rows, columns]: [usize; 2]) {
        #[unroll]
        for at in 0..rows * columns {
            let (left, right) = (self.next[0][at / columns], self.next[1][at % columns]);
            self.sums[at] = self.sums[at].add_product(left, right);
        }
    }
}

/// Multiplies `span` depths for each matrix of `results`, which has `parts` of those for each
/// product. The span is a multiple of a panel's depth.
#[kernel(group = tiling.items(), fast_math)]
pub fn matmul_tiled<T: AddProduct>(
    group: &mut Group,
    #[tiles(tiling.tile[0], tiling.tile[1], product.factors[1].lines, product.factors[0].lines)]
    mut results: Shared<T>,
    left: &[T],
    right: &[T],
    product: Product,
    parts: usize,
    span: usize,
    #[fixed] tiling: Tiling,
    #[fixed] readings: [Reading; 2],
) {
    let (starts, first) = (product.starts(group.z() / parts), group.z() % parts * span);
    let first_lines = [group.y() * tiling.tile[0], group.x() * tiling.tile[1]];
    let panels = [0, 1].map(|axis| Panel::new(tiling, axis, readings[axis]));
    let fetch = |group: &mut Group, shares: &mut [PerItem<[T; MOST]>; 2], depth: usize| {
        #[unroll]
        for axis in 0..2 {
            let mut factor = product.factors[axis];
            factor.offset = starts[axis];
            let from = ([left, right][axis], factor, product.depth);
            panels[axis].fetch(group, &mut shares[axis], from, [first_lines[axis], depth]);
        }
    };

    // Pairs of items have the same columns, so that NVIDIA's GPUs can merge their reads.
    let (down, across) = (tiling.items_on(0), tiling.items_on(1));
    let (pair, runs) = (down.min(2), [tiling.run_on(0), tiling.run_on(1)]);

    let mut local = [0, 1].map(|axis| group.local(T::ZERO, tiling.depth * panels[axis].pitch));
    let mut shares = [0, 1].map(|_| group.per_item([T::ZERO; MOST]));
    let mut blocks = group.per_item(Block {
        sums: [T::ZERO; MOST],
        next: [[T::ZERO; MOST]; 2],
    });
    let span = span.min(product.depth.saturating_sub(first));
    fetch(group, &mut shares, first);
    for round in 0..span.div_ceil(tiling.depth) {
        panels[0].store(group, &mut local[0], &shares[0]);
        panels[1].store(group, &mut local[1], &shares[1]);
        // The next panels are on their way while these are multiplied.
        fetch(group, &mut shares, first + (round + 1) * tiling.depth);
        group.each(&mut blocks, |item, block| {
            let row = item.id() % pair + item.id() / (pair * across) * pair;
            let position = [row, item.id() / pair % across];
            #[unroll]
            for depth in 0..tiling.depth {
                // Multiplying one depth late gives an item work that need not wait for the barrier.
                block.multiply(tiling.block);
                #[unroll]
                for axis in 0..2 {
                    let (run, panel) = (runs[axis], local[axis].row(0));
                    #[unroll]
                    for at in (0..tiling.block[axis]).step_by(run) {
                        let line = position[axis] * run + at * tiling.items_on(axis);
                        let start = line + depth * panels[axis].pitch;
                        block.next[axis][at..at + run].copy_from_slice(&panel[start..start + run]);
                    }
                }
            }
        });
    }

    let ([rows, columns], width) = (tiling.block, tiling.tile[1]);
    let items = [
        (pair, runs[0] * width),
        (across, runs[1]),
        (down / pair, pair * runs[0] * width),
    ];
    let own = [
        (runs[1], 1),
        (columns / runs[1], across * runs[1]),
        (runs[0], width),
        (rows / runs[0], down * runs[0] * width),
    ];
    group.each(
        (results.split(items, own), &mut blocks),
        |_, (mut results, block)| {
            block.multiply(tiling.block);
            results.write(0, &block.sums[..rows * columns]);
        },
    );
}

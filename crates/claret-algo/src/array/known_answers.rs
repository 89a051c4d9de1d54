//! The checks of the kernels for arrays, on shapes that reach each of them.

use std::fmt;

use claret::checks::compare;
use claret::{DeviceArray, Queue, Result};

use super::{AlongAxes, ArrayExpr, Elementwise};
use crate::checks::sample_of;
use crate::{Expr, op};

/// The kernels that are built together. The flag says whether each lane runs along memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kernels {
    Map,
    Fold(bool),
    Scan(bool),
}

impl Kernels {
    pub(crate) const ALL: [Self; 5] = [
        Self::Map,
        Self::Fold(false),
        Self::Fold(true),
        Self::Scan(false),
        Self::Scan(true),
    ];

    pub(super) fn is_along(self) -> bool {
        matches!(self, Self::Fold(true) | Self::Scan(true))
    }
}

impl fmt::Display for Kernels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Map => "expressions over views",
            Self::Fold(false) => "columns' reductions",
            Self::Fold(true) => "rows' reductions",
            Self::Scan(false) => "columns' scans",
            Self::Scan(true) => "rows' scans",
        })
    }
}

pub(crate) fn job(queue: &Queue, kernels: Kernels) -> Result<()> {
    // Short lanes, lanes that work-items share, and lanes that work-groups share.
    for (lanes, steps) in [(70, 3), (301, 7), (70, 21), (37, 531), (2, 70_001)] {
        let is_along = kernels.is_along();
        // A fold along memory gets two rows for each lane, which reaches its code for gaps too.
        let lanes = if kernels == Kernels::Fold(true) {
            2 * lanes
        } else {
            lanes
        };
        let shape = if is_along {
            [lanes, steps]
        } else {
            [steps, lanes]
        };
        let words = sample_of::<u32>(0, lanes * steps);
        let array = DeviceArray::upload(queue, shape, &words)?;
        // Tuples are where compilers have gone wrong.
        let pair = |word: Expr<u32>| (word, word.cast::<u16>());
        let (pairs, both) = (array.map(pair), (op::Sum, op::Sum));
        let gap = if is_along { 1 } else { lanes };
        let mut sums = words.clone();
        for at in (0..sums.len()).filter(|at| at / gap % steps > 0) {
            sums[at] = sums[at].wrapping_add(sums[at - gap]);
        }
        let (found, expected) = match kernels {
            Kernels::Map => {
                let add = |((word, half), first): ((Expr<u32>, Expr<u16>), Expr<u32>)| {
                    (word + first, half + first.cast::<u16>())
                };
                let sum = |at: usize| words[at].wrapping_add(words[at % lanes]);
                let found = pairs.zip(array.index_axis(0, 0)?).map(add).collect(queue)?;
                (found, (0..words.len()).map(sum).collect())
            }
            Kernels::Fold(false) => {
                let found = pairs.reduce_axis(queue, 0, both)?;
                (found, sums.split_off(lanes * (steps - 1)))
            }
            Kernels::Fold(true) => {
                let pairs = array.view().reshape([2, lanes / 2, steps])?.map(pair);
                let of_row = |row: usize| sums[row * steps + steps - 1];
                let total = |lane| of_row(lane).wrapping_add(of_row(lanes / 2 + lane));
                let found = pairs.reduce_axis(queue, [0, 2], both)?;
                (found, (0..lanes / 2).map(total).collect())
            }
            Kernels::Scan(_) => (pairs.scan_axis(queue, usize::from(is_along), both)?, sums),
        };
        compare("an array", &queue.download(&found.0)?, &expected)?;
        let halves: Vec<_> = expected.iter().map(|&word| word as u16).collect();
        compare("an array", &queue.download(&found.1)?, &halves)?;
    }
    Ok(())
}

//! The axes that a reduction removes.

use std::ops::RangeFull;

use claret::Result;
use claret::array::Layout;

use crate::error::invalid;

/// The axes to reduce: a number, an array or slice of numbers, `..` for all, or any of those in
/// [`Keep`].
pub trait Axes {
    /// The axes, for a shape that has `rank` of them.
    fn list(&self, rank: usize) -> Vec<usize>;

    /// Whether they stay in the result, with the length 1.
    fn are_kept(&self) -> bool {
        false
    }
}

/// Axes that stay in a reduction's result with the length 1, so that it broadcasts to the input.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "keepdims")]
pub struct Keep<A>(pub A);

impl<A: Axes> Axes for Keep<A> {
    fn list(&self, rank: usize) -> Vec<usize> {
        self.0.list(rank)
    }

    fn are_kept(&self) -> bool {
        true
    }
}

impl Axes for usize {
    fn list(&self, _: usize) -> Vec<usize> {
        vec![*self]
    }
}

impl<const N: usize> Axes for [usize; N] {
    fn list(&self, _: usize) -> Vec<usize> {
        self.to_vec()
    }
}

impl Axes for &[usize] {
    fn list(&self, _: usize) -> Vec<usize> {
        self.to_vec()
    }
}

impl Axes for RangeFull {
    fn list(&self, rank: usize) -> Vec<usize> {
        (0..rank).collect()
    }
}

/// The axes in rising order, if `shape` has each and none is named twice.
pub(super) fn checked(axes: &impl Axes, shape: &[usize]) -> Result<Vec<usize>> {
    let mut list = axes.list(shape.len());
    list.sort_unstable();
    if let Some(&last) = list.last() {
        Layout::row_major(shape)?.len_of(last)?;
    }
    match list.windows(2).find(|pair| pair[0] == pair[1]) {
        Some([axis, _]) => Err(invalid(format!(
            "axis {axis} of the shape {shape:?} is named twice"
        ))),
        _ => Ok(list),
    }
}

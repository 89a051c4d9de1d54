//! Where the elements of an array lie.

use std::ops::Range;

use smallvec::SmallVec;

use super::span::{Span, Spans};
use crate::{Error, ErrorKind, Result};

type PerAxis<T> = SmallVec<[T; 4]>;

/// A shape, with the place of each element: `[i, j]` is at `offset + i * strides[0] + j * strides[1]`.
///
/// Strides and the offset count elements. The lengths that are not 0 multiply to at most
/// `isize::MAX`, and every place is between 0 and that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    shape: PerAxis<usize>,
    strides: PerAxis<isize>,
    offset: usize,
}

impl Layout {
    /// The layout without gaps in which the last axis is the fastest.
    ///
    /// # Errors
    ///
    /// If the number of elements overflows.
    pub fn row_major(shape: &[usize]) -> Result<Self> {
        let (mut strides, mut step) = (PerAxis::from_elem(0, shape.len()), 1isize);
        for (stride, &len) in strides.iter_mut().zip(shape).rev() {
            *stride = step;
            let next = isize::try_from(len.max(1)).ok();
            step = next.and_then(|len| step.checked_mul(len)).ok_or_else(|| {
                let most = isize::MAX;
                Error::invalid(format!(
                    "the axes of the shape {shape:?} multiply to more than {most}"
                ))
            })?;
        }
        Ok(Self {
            shape: shape.into(),
            strides,
            offset: 0,
        })
    }

    /// `len` is that of a slice.
    pub(super) fn line(len: usize) -> Self {
        Self {
            shape: [len][..].into(),
            strides: [1][..].into(),
            offset: 0,
        }
    }

    /// A layout with any strides, whose first element is at `offset`.
    ///
    /// # Errors
    ///
    /// Unless there is a stride for each axis, and every place is between 0 and `isize::MAX`.
    pub fn new(shape: &[usize], strides: &[isize], offset: usize) -> Result<Self> {
        let rows = Self::row_major(shape)?;
        let (low, high) = reach(shape, strides, offset);
        let fits = rows.is_empty() || (low >= 0 && high < isize::MAX as i128);
        if strides.len() != shape.len() || !fits {
            return Err(Error::invalid(format!(
                "the shape {shape:?} cannot have the strides {strides:?} from the offset {offset}"
            )));
        }
        if rows.is_empty() {
            return Ok(rows);
        }
        // An axis of one element never steps, so its stride may have been anything.
        let steps = |(&len, &stride)| if len == 1 { 0 } else { stride };
        let strides = shape.iter().zip(strides).map(steps).collect();
        Ok(Self {
            strides,
            offset,
            ..rows
        })
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The step between neighbours on each axis.
    pub fn strides(&self) -> &[isize] {
        &self.strides
    }

    /// The place of the element whose indices are all 0.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// Whether an axis has the length 0.
    pub fn is_empty(&self) -> bool {
        self.shape.contains(&0)
    }

    /// The length of `axis`.
    ///
    /// # Errors
    ///
    /// If there is no such axis.
    pub fn len_of(&self, axis: usize) -> Result<usize> {
        let shape = self.shape();
        let missing = || Error::invalid(format!("the shape {shape:?} has no axis {axis}"));
        shape.get(axis).copied().ok_or_else(missing)
    }

    /// The least range that holds the place of every element.
    pub fn extent(&self) -> Range<usize> {
        let (low, high) = reach(&self.shape, &self.strides, self.offset);
        if self.is_empty() {
            0..0
        } else {
            low as usize..high as usize + 1
        }
    }

    /// Whether the elements fill [`extent`](Self::extent), in row-major order.
    pub fn is_row_major(&self) -> bool {
        let mut step = 1;
        self.is_empty()
            || self.axes().rev().all(|(len, stride)| {
                let is_next = len == 1 || stride == step;
                step *= len as isize;
                is_next
            })
    }

    /// Whether two elements may share a place. They cannot if each stride is longer than the reach
    /// of all the shorter ones together.
    pub fn may_overlap(&self) -> bool {
        let steps = self.axes().filter(|&(len, _)| len > 1);
        let mut axes: PerAxis<_> = steps
            .map(|(len, stride)| (stride.unsigned_abs(), len))
            .collect();
        axes.sort_unstable();
        let mut reach = 0;
        !self.is_empty()
            && axes.into_iter().any(|(stride, len)| {
                let overlaps = stride <= reach;
                reach += stride * (len - 1);
                overlaps
            })
    }

    fn axes(&self) -> impl DoubleEndedIterator<Item = (usize, isize)> {
        self.shape.iter().copied().zip(self.strides.iter().copied())
    }

    fn advance(&mut self, axis: usize, index: usize) {
        if index < self.shape[axis] {
            self.offset = (self.offset).wrapping_add_signed(index as isize * self.strides[axis]);
        }
    }

    fn range_of(&self, axis: usize, span: Span) -> Result<Range<usize>> {
        span.within(self.len_of(axis)?).ok_or_else(|| {
            let shape = self.shape();
            let message = format!("{span} is out of bounds for axis {axis} of the shape {shape:?}");
            Error::new(ErrorKind::OutOfBounds, message)
        })
    }

    pub(super) fn slice_axis(mut self, axis: usize, span: Span) -> Result<Self> {
        let range = self.range_of(axis, span)?;
        self.advance(axis, range.start);
        self.shape[axis] = range.len();
        if span.is_index() {
            self.shape.remove(axis);
            self.strides.remove(axis);
        }
        Ok(self)
    }

    pub(super) fn slice_axes(mut self, spans: impl Spans) -> Result<Self> {
        let spans = spans.into_spans();
        let each = spans.as_ref().iter().enumerate();
        // All are checked first, so that an error shows the caller's shape.
        for (axis, &span) in each.clone() {
            self.range_of(axis, span)?;
        }
        // From the last, since an index removes its axis.
        for (axis, &span) in each.rev() {
            self = self.slice_axis(axis, span)?;
        }
        Ok(self)
    }

    pub(super) fn step_axis(mut self, axis: usize, step: isize) -> Result<Self> {
        let len = self.len_of(axis)?;
        if step == 0 {
            return Err(Error::invalid("an axis cannot have the step 0"));
        }
        if step < 0 {
            self.advance(axis, len.saturating_sub(1));
        }
        self.shape[axis] = len.div_ceil(step.unsigned_abs());
        if self.shape[axis] > 1 {
            self.strides[axis] *= step;
        }
        Ok(self)
    }

    pub(super) fn t(mut self) -> Self {
        self.shape.reverse();
        self.strides.reverse();
        self
    }

    pub(super) fn permuted_axes(self, order: &[usize]) -> Result<Self> {
        let (shape, rank) = (self.shape(), self.shape.len());
        if order.len() != rank || !(0..rank).all(|axis| order.contains(&axis)) {
            return Err(Error::invalid(format!(
                "{order:?} does not name each axis of the shape {shape:?} once"
            )));
        }
        Ok(Self {
            shape: order.iter().map(|&axis| self.shape[axis]).collect(),
            strides: order.iter().map(|&axis| self.strides[axis]).collect(),
            offset: self.offset,
        })
    }

    pub(super) fn swap_axes(mut self, first: usize, second: usize) -> Result<Self> {
        self.len_of(first.max(second))?;
        self.shape.swap(first, second);
        self.strides.swap(first, second);
        Ok(self)
    }

    pub(super) fn insert_axis(mut self, axis: usize) -> Result<Self> {
        if axis != self.shape.len() {
            self.len_of(axis)?;
        }
        self.shape.insert(axis, 1);
        self.strides.insert(axis, 0);
        Ok(self)
    }

    /// This layout repeated to fill `shape`, by NumPy's rule: the last axes are matched, and one
    /// that is missing or has the length 1 is repeated.
    ///
    /// # Errors
    ///
    /// If that does not give `shape`.
    pub fn broadcast(&self, shape: &[usize]) -> Result<Self> {
        let (own, mut result) = (self.shape(), Self::row_major(shape)?);
        let mut pairs = own.iter().rev().zip(shape.iter().rev());
        if own.len() > shape.len() || pairs.any(|(&own, &len)| own != len && own != 1) {
            let message = format!("the shape {own:?} does not broadcast to {shape:?}");
            return Err(Error::invalid(message));
        }
        result.strides.fill(0);
        for (stride, (len, own)) in result.strides.iter_mut().rev().zip(self.axes().rev()) {
            *stride = if len == 1 { 0 } else { own };
        }
        result.offset = self.offset;
        Ok(result)
    }

    /// The shape that two others both [`broadcast`](Self::broadcast) to, and that has the fewest
    /// axes and repeats.
    ///
    /// ```
    /// use claret::array::Layout;
    ///
    /// assert_eq!(Layout::broadcast_shapes(&[5, 1, 3], &[4, 1])?, [5, 4, 3]);
    /// assert_eq!(Layout::broadcast_shapes(&[1], &[2, 0])?, [2, 0]);
    /// assert!(Layout::broadcast_shapes(&[2, 3], &[2]).is_err());
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such shape.
    pub fn broadcast_shapes(a: &[usize], b: &[usize]) -> Result<Vec<usize>> {
        let (longer, shorter) = if a.len() < b.len() { (b, a) } else { (a, b) };
        let mut shape = longer.to_vec();
        for (len, &other) in shape.iter_mut().rev().zip(shorter.iter().rev()) {
            if *len == 1 {
                *len = other;
            } else if other != 1 && other != *len {
                return Err(Error::invalid(format!(
                    "the shapes {a:?} and {b:?} do not broadcast: counted from the last axis, \
                     their lengths must be equal or 1"
                )));
            }
        }
        Ok(shape)
    }

    pub(super) fn reshape(self, shape: &[usize]) -> Result<Self> {
        let (own, mut result) = (self.shape(), Self::row_major(shape)?);
        if result.len() != self.len() {
            return Err(Error::invalid(format!(
                "the shape {own:?} has {} elements, but {shape:?} has {}",
                self.len(),
                result.len()
            )));
        }
        if self.is_empty() {
            return Ok(result);
        }
        // Each run of evenly spaced elements must be cut into whole new axes.
        let mut runs = super::reorder::to_rows(own, self.strides());
        let (mut left, mut step) = (1, 0);
        for (stride, &len) in result.strides.iter_mut().zip(shape).rev() {
            if left == 1
                && let Some(run) = runs.pop()
            {
                (left, step) = (run.len, run.from);
            }
            if !left.is_multiple_of(len) {
                return Err(Error::invalid(format!(
                    "a view of the shape {own:?} with the strides {:?} cannot take the shape \
                     {shape:?} without a copy; call `to_owned` first",
                    self.strides()
                )));
            }
            *stride = if len == 1 { 0 } else { step };
            (left, step) = (left / len, step.wrapping_mul(len as isize));
        }
        result.offset = self.offset;
        Ok(result)
    }
}

/// The lowest and the highest place in a layout that is not empty.
fn reach(shape: &[usize], strides: &[isize], offset: usize) -> (i128, i128) {
    let (mut low, mut high) = (offset as i128, offset as i128);
    for (&len, &stride) in shape.iter().zip(strides) {
        let last = len.saturating_sub(1) as i128 * stride as i128;
        (low, high) = (low + last.min(0), high + last.max(0));
    }
    (low, high)
}

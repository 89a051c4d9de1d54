//! Arrays that come from indices.

use claret::array::{Layout, Lazy};
use claret::{ArrayView, AsView, Result};

use super::{ArrayExpr, Cursor, InputsOf};
use crate::failure::Problem;
use crate::tracer::Tracer;
use crate::{Expr, Integer, LoadedExpr, Storable, constant};

/// The array of this shape in which each element is its own index on `axis`. It takes no memory.
///
/// ```
/// use claret_algo::array::indices;
/// use claret_algo::prelude::*;
///
/// let queue = claret::Queue::best()?;
/// let (rows, columns) = (indices([2, 3], 0)?, indices([3], 0)?);
/// let grid = (10 * rows + columns).collect(&queue)?;
/// assert_eq!(queue.download(&grid)?, [0, 1, 2, 10, 11, 12]);
/// # Ok::<(), claret::Error>(())
/// ```
///
/// # Errors
/// If the shape has no such axis.
#[doc(alias = "arange", alias = "meshgrid")]
pub fn indices(
    shape: impl AsRef<[usize]>,
    axis: usize,
) -> Result<Lazy<u64, impl ArrayExpr<Item = u64> + Clone + 'static>> {
    let shape = shape.as_ref();
    Layout::row_major(shape)?.len_of(axis)?;
    let strides: Vec<_> = (0..shape.len())
        .map(|other| isize::from(other == axis))
        .collect();
    Ok(Lazy::new(Places(Layout::new(shape, &strides, 0)?)))
}

/// Each element is its place in a layout.
#[derive(Clone)]
struct Places(Layout);

impl ArrayExpr for Places {
    type Item = u64;
    type Inputs = u64;

    fn layouts(&self, all: &mut Vec<Layout>) {
        all.push(self.0.clone());
    }

    fn read_inputs<'a>(&'a self, _: &mut Tracer<'a>, at: &mut Cursor<'_>) -> InputsOf<Self> {
        at.place(&self.0)
    }

    fn element_from(&self, place: InputsOf<Self>) -> Expr<u64> {
        place
    }
}

type Parts<'a, T, I> = Lazy<T, Taken<'a, T, I>>;

/// Picking parts of an array or a view by index.
pub trait Take: AsView<Element: Storable> {
    /// The parts at `indices` on `axis`, as an expression. The axes of `indices` replace that one.
    ///
    /// An index that is negative or too large reads nothing, and fails the algorithm that computes
    /// the expression, which therefore waits for the device.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let palette = claret::DeviceArray::upload(&queue, [2, 3], &[0u8, 0, 0, 255, 128, 0])?;
    /// let labels = queue.upload(&[1u32, 1, 0])?;
    /// let colours = palette.take(0, &labels)?.collect(&queue)?;
    /// assert_eq!(queue.download(&colours)?, [255, 128, 0, 255, 128, 0, 0, 0, 0]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such axis.
    #[doc(alias = "select", alias = "gather")]
    fn take<'a, I: Integer>(
        &'a self,
        axis: usize,
        indices: &'a (impl AsView<Element = I> + ?Sized),
    ) -> Result<Parts<'a, Self::Element, I>> {
        let (table, mut indices) = (self.as_view(), indices.as_view());
        let len = table.layout().len_of(axis)?;
        let (mut shape, mut strides) = (table.shape().to_vec(), table.strides().to_vec());
        shape.splice(axis..=axis, indices.shape().iter().map(|_| 1));
        strides.splice(axis..=axis, indices.shape().iter().map(|_| 0));
        for _ in axis + 1..table.shape().len() {
            indices = indices.insert_axis(indices.shape().len())?;
        }
        // The offset of an empty table is never used, and may not suit the strides.
        let first = match len {
            0 => Layout::row_major(&shape)?,
            _ => Layout::new(&shape, &strides, table.layout().offset())?,
        };
        Ok(Lazy::new(Taken {
            table,
            axis,
            first,
            indices,
        }))
    }
}

impl<A: AsView<Element: Storable> + ?Sized> Take for A {}

/// See [`Take::take`].
pub struct Taken<'a, T, I> {
    table: ArrayView<'a, T>,
    axis: usize,
    /// The table's part at the index 0, with the result's axes.
    first: Layout,
    indices: ArrayView<'a, I>,
}

impl<T: Storable, I: Integer> ArrayExpr for Taken<'_, T, I> {
    type Item = T::Loaded;
    type Inputs = T;

    fn layouts(&self, all: &mut Vec<Layout>) {
        all.extend([self.first.clone(), self.indices.layout().clone()]);
    }

    fn read_inputs<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> InputsOf<Self> {
        let (len, stride) = (
            self.table.shape()[self.axis],
            self.table.strides()[self.axis],
        );
        let index: Expr<I> = tracer.read(self.indices.data(), at.place(self.indices.layout()));
        let is_valid = tracer.check_index(Problem::GatherIndex, constant(true), index, len);
        let place = at.place(&self.first) + index.cast::<u64>() * stride as u64;
        tracer.read_when(is_valid, self.table.data(), place)
    }

    fn element_from(&self, stored: InputsOf<Self>) -> LoadedExpr<T> {
        T::load(stored)
    }
}

//! The product in which each item sums one result, or a part of one, with no local memory. It
//! suits vectors and tiny matrices, and runs on any device.

use claret_kernel::prelude::*;

use super::element::AddProduct;
use super::product::{Product, divide};

/// How many partial sums an item of [`matmul_add_parts`] adds.
pub const PARTS_PER_ITEM: usize = 32;

/// An array of partial sums, which has the shape `[_, parts, inner]`.
#[device]
#[derive(Clone, Copy, Debug)]
pub struct Partial {
    pub parts: usize,
    pub inner: usize,
}

#[device]
impl Partial {
    /// The three indices of an element.
    fn indices(&self, at: usize) -> [usize; 3] {
        let (row, inner) = divide(at, self.inner);
        let (outer, part) = divide(row, self.parts);
        [outer, part, inner]
    }

    /// Which part an element is, and where its row and its column start in the factors.
    pub fn locate(&self, at: usize, product: &Product) -> (usize, [usize; 2]) {
        let ([outer, part, inner], [a, b]) = (self.indices(at), product.factors);
        let result = outer * self.inner + inner;
        let (row, column) = divide(result, b.lines);
        let (matrix, row) = divide(row, a.lines);
        let starts = product.starts(matrix);
        let row = starts[0] + row * a.line_stride;
        let column = starts[1] + column * b.line_stride;
        (part, [row, column])
    }
}

/// A part has up to `span` terms: neighbours in depth or, if `is_interleaved`, one of every
/// `partial.parts`.
#[kernel(fast_math)]
pub fn matmul_thin<T: AddProduct>(
    item: Item,
    #[each] sum: &mut T,
    left: &[T],
    right: &[T],
    product: Product,
    partial: Partial,
    span: usize,
    is_interleaved: bool,
) {
    let ((part, [row, column]), [a, b]) = (partial.locate(item.id(), &product), product.factors);
    let (first, step) = match is_interleaved {
        true => (part, partial.parts),
        false => (part * span, 1),
    };
    let depths = (first..product.depth).step_by(step).take(span);
    *sum = depths.fold(T::ZERO, |sum, depth| {
        let (x, y) = (
            left[row + depth * a.depth_stride],
            right[column + depth * b.depth_stride],
        );
        sum.add_product(x, y)
    });
}

/// Adds the `parts` partial sums of `from` into the fewer of `to`, always in the same order.
#[kernel]
pub fn matmul_add_parts<T: Number>(
    item: Item,
    #[each] sum: &mut T,
    to: Partial,
    from: &[T],
    parts: usize,
) {
    let [outer, part, inner] = to.indices(item.id());
    let terms = (part * PARTS_PER_ITEM..parts).take(PARTS_PER_ITEM);
    *sum = terms.fold(T::ZERO, |sum, term| {
        sum + from[(outer * parts + term) * to.inner + inner]
    });
}

//! The product for a CPU in which each result is the dot product of two runs of memory. It suits
//! a matrix by a vector, where a panel would be used only once.

use claret_kernel::prelude::*;

use super::element::AddProduct;
use super::product::Product;
use super::thin::Partial;

/// The most lanes that a dot product has.
const MOST: usize = 8;

/// How much is done at a time.
#[device]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dots {
    /// How many sums a group computes, one after another.
    pub count: usize,
    /// How many neighbouring terms go into sums of their own, which a vector can hold.
    pub lanes: usize,
}

impl Dots {
    /// Whether the kernel can compute `product`.
    pub fn suits(self, product: &Product) -> bool {
        product.depth >= self.lanes && product.factors.iter().all(|it| it.depth_stride == 1)
    }
}

/// The sum of the products at `len` depths from `first`, of the lines that start at `starts`.
#[device]
fn dot<T: AddProduct>(
    [left, right]: [&[T]; 2],
    [row, column]: [usize; 2],
    (first, len, depth): (usize, usize, usize),
    lanes: usize,
) -> T {
    let add = |sum: T, at: usize| sum.add_product(left[row + at], right[column + at]);
    let (mut sums, whole) = ([T::ZERO; MOST], len / lanes);
    for step in 0..whole {
        // The limit changes nothing, but lets claret prove the indices. It also keeps Intel's
        // compiler from making vectors of several steps, which are several times as slow.
        let start = (first + step * lanes).min(depth.saturating_sub(lanes));
        #[unroll]
        for (lane, sum) in sums[..lanes].iter_mut().enumerate() {
            *sum = add(*sum, start + lane);
        }
    }
    let mut sum = T::ZERO;
    #[unroll]
    for &lane in &sums[..lanes] {
        sum += lane;
    }
    (first + whole * lanes..(first + len).min(depth)).fold(sum, add)
}

/// A part has up to `span` neighbouring terms. `dots` must [suit](Dots::suits) the product.
///
/// A group has one item, since a driver that makes vectors of several items gathers each element.
#[kernel(group = 1, fast_math)]
pub fn matmul_dots<T: AddProduct>(
    group: &mut Group,
    #[chunks(dots.count)] mut sums: Shared<T>,
    left: &[T],
    right: &[T],
    product: Product,
    partial: Partial,
    span: usize,
    #[fixed] dots: Dots,
) {
    let (start, count) = (group.id() * dots.count, sums.len());
    group.each(sums.chunks(1), |item, mut to| {
        let mut sum = T::ZERO;
        if item.id() < count {
            let (part, starts) = partial.locate(start + item.id(), &product);
            let first = part * span;
            let len = span.min(product.depth.saturating_sub(first));
            sum = dot(
                [left, right],
                starts,
                (first, len, product.depth),
                dots.lanes,
            );
        }
        to.write(0, &[sum]);
    });
}

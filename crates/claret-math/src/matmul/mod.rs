//! Matrix products.

mod blocked;
mod check;
mod dots;
mod element;
mod launch;
mod plan;
mod product;
#[cfg(test)]
mod tests;
mod thin;
mod tiled;
mod tuning;

use claret::array::Layout;
use claret::{ArrayView, AsView, AsViewMut, DeviceArray, Error, ErrorKind, Queue, Result, Slice};

pub use self::element::MatrixElement;
use self::product::Product;

/// Matrix products of arrays and views, by the rules of NumPy's `matmul`.
///
/// The last two axes are those of the matrices, and any before them are a batch, which is
/// broadcast. A factor with one axis is a row on the left or a column on the right, and the result
/// does not have that axis. On one device, the same layouts and values always give the same bits.
///
/// ```
/// use claret::DeviceArray;
/// use claret_math::Matmul;
///
/// let queue = claret::Queue::best()?;
/// let a = DeviceArray::upload(&queue, [2, 3], &[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
/// let gram = a.matmul(&queue, a.t())?;
/// assert_eq!(gram.shape(), [2, 2]);
/// assert_eq!(queue.download(&gram)?, [14.0, 32.0, 32.0, 77.0]);
/// # claret::Result::Ok(())
/// ```
pub trait Matmul: AsView<Element: MatrixElement> {
    /// The product of this and `right`, in a new array.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](ErrorKind::InvalidInput) if the shapes do not fit, and
    /// [`Unsupported`](ErrorKind::Unsupported) for `f64` on a device that lacks it.
    #[doc(alias = "gemm", alias = "gemv", alias = "dot")]
    fn matmul(
        &self,
        queue: &Queue,
        right: impl AsView<Element = Self::Element>,
    ) -> Result<DeviceArray<Self::Element>> {
        let (left, right) = (self.as_view(), right.as_view());
        let mut result = DeviceArray::zeros(queue, shape_of_product(left.shape(), right.shape())?)?;
        left.matmul_into(queue, right, &mut result)?;
        Ok(result)
    }

    /// Writes the product of this and `right` over `result`.
    ///
    /// # Errors
    ///
    /// As for [`matmul`](Self::matmul), and if `result` has another shape. Nothing is written then.
    fn matmul_into(
        &self,
        queue: &Queue,
        right: impl AsView<Element = Self::Element>,
        mut result: impl AsViewMut<Element = Self::Element>,
    ) -> Result<()> {
        let (left, right, mut result) = (self.as_view(), right.as_view(), result.as_view_mut());
        let shape = shape_of_product(left.shape(), right.shape())?;
        if shape != result.shape() {
            let (left, right, given) = (left.shape(), right.shape(), result.shape());
            let message = format!(
                "the product of the shapes {left:?} and {right:?} has the shape {shape:?}, not {given:?}"
            );
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        if !result.layout().is_row_major() {
            return result.copy_from(queue, left.matmul(queue, right)?);
        }
        let (data, layout) = result.into_parts();
        multiply(
            queue,
            &mut *data.slice_mut(layout.extent())?,
            left,
            right,
            &shape,
        )
    }
}

impl<A: AsView<Element: MatrixElement> + ?Sized> Matmul for A {}

fn shape_of_product(left: &[usize], right: &[usize]) -> Result<Vec<usize>> {
    let refuse = |why: &str| {
        let message = format!("the shapes {left:?} and {right:?} cannot be multiplied: {why}");
        Err(Error::new(ErrorKind::InvalidInput, message))
    };
    let [(left_batch, left_matrix), (right_batch, right_matrix)] =
        [left, right].map(|shape| shape.split_at(shape.len().saturating_sub(2)));
    let ([rows @ .., depth], [right_depth, columns @ ..]) = (left_matrix, right_matrix) else {
        return refuse("each needs at least one axis");
    };
    if depth != right_depth {
        return refuse(&format!("{depth} columns meet {right_depth} rows"));
    }
    let Ok(batch) = Layout::broadcast_shapes(left_batch, right_batch) else {
        return refuse("the axes before the last two do not broadcast");
    };
    Ok([&batch, rows, columns].concat())
}

/// `results` has the product's `shape`, in row-major order.
fn multiply<T: MatrixElement>(
    queue: &Queue,
    results: &mut Slice<T>,
    left: ArrayView<'_, T>,
    right: ArrayView<'_, T>,
    shape: &[usize],
) -> Result<()> {
    if left.is_empty() || right.is_empty() {
        return queue.fill(results, T::ZERO);
    }
    // The kernels' indices are proved to be in range, and fit 32 bits, only if they run forwards.
    let runs_backwards = |view: &ArrayView<'_, T>| view.strides().iter().any(|&stride| stride < 0);
    if runs_backwards(&left) {
        return multiply(queue, results, left.to_owned(queue)?.view(), right, shape);
    }
    if runs_backwards(&right) {
        return multiply(queue, results, left, right.to_owned(queue)?.view(), shape);
    }
    let batch = &shape[..left
        .shape()
        .len()
        .max(right.shape().len())
        .saturating_sub(2)];
    let in_batch = |view: ArrayView<'_, T>, new_axis| {
        let matrices = match view.shape() {
            [_] => view.insert_axis(new_axis)?,
            _ => view,
        };
        let matrix = &matrices.shape()[matrices.shape().len() - 2..];
        matrices.layout().broadcast(&[batch, matrix].concat())
    };
    let data = [left.data(), right.data()];
    let (left, right) = (in_batch(left, 0)?, in_batch(right, 1)?);
    multiply_batch(
        queue,
        results,
        ArrayView::new(data[0], left)?,
        ArrayView::new(data[1], right)?,
    )
}

/// The factors have the same batch axes. Those that the kernels cannot take are looped over.
fn multiply_batch<T: MatrixElement>(
    queue: &Queue,
    results: &mut Slice<T>,
    left: ArrayView<'_, T>,
    right: ArrayView<'_, T>,
) -> Result<()> {
    if let Some(product) = Product::of(left.layout(), right.layout()) {
        return launch::multiply(queue, results, [left.data(), right.data()], product);
    }
    let len = results.len() / left.shape()[0];
    (0..left.shape()[0]).try_for_each(|index| {
        let mut results = results.slice_mut(index * len..(index + 1) * len)?;
        multiply_batch(
            queue,
            &mut results,
            left.index_axis(0, index)?,
            right.index_axis(0, index)?,
        )
    })
}

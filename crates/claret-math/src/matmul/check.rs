//! The checks of the products' kernels. They use small whole numbers, so the answers are exact.

use claret::array::Layout;
use claret::checks::compare;
use claret::{Buffer, Error, ErrorKind, Queue, Result};

use super::element::AddProduct;
use super::launch::{compute, partial_of, readings};
use super::plan::{Kernel, Plan};
use super::product::Product;
use super::thin::{PARTS_PER_ITEM, Partial, matmul_add_parts};
use crate::checks::{name_of, noise, require};

/// A factor's lines repeat after this many, which spares the host most of the sums. It is a prime,
/// so that a result which is misplaced by whole blocks or tiles still shows.
const PERIOD: usize = 23;

/// What decides which program a product runs.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Case {
    kernel: Kernel,
    /// For each factor, if the program is built for that.
    runs_along_depth: Option<[bool; 2]>,
    reads_vectors: bool,
    writes_vectors: bool,
}

impl Case {
    pub fn of(product: &Product, kernel: Kernel) -> Self {
        let mut case = Self {
            kernel,
            runs_along_depth: None,
            reads_vectors: false,
            writes_vectors: false,
        };
        match kernel {
            Kernel::Tiled(tiling) => {
                let readings = readings(product, tiling);
                case.runs_along_depth = Some(readings.map(|reading| reading.is_along_depth));
                case.reads_vectors = readings[0].lanes > 1;
                case.writes_vectors = product.size()[1].is_multiple_of(tiling.lanes);
            }
            Kernel::Dots(_) => case.runs_along_depth = Some([true; 2]),
            Kernel::Blocked(_) | Kernel::Thin { .. } => {}
        }
        case
    }
}

/// Succeeds if the kernels that `plan` takes for `product` can be trusted.
pub fn kernels<T: AddProduct>(queue: &Queue, product: &Product, plan: Plan) -> Result<()> {
    let names = |way: String| [format!("matrix products of {}", name_of::<T>()), way];
    if plan.parts > 1 {
        require(queue, add_parts::<T>, (), || {
            names("adding up partial sums".into())
        })?;
    }
    require(queue, multiply::<T>, Case::of(product, plan.kernel), || {
        names(match (plan.kernel, plan.kernel.work()) {
            (_, Some(work)) => format!("in tiles of {} by {}", work.tile[0], work.tile[1]),
            (Kernel::Dots(_), _) => "as dot products".into(),
            _ => "without tiles".into(),
        })
    })
}

/// Two products in two parts, whose last tiles and last panel overhang.
pub fn multiply<T: AddProduct>(queue: &Queue, case: Case) -> Result<()> {
    let (kernel, work) = (case.kernel, case.kernel.work());
    let (tile, step) = work.map_or(([4, 6], 8), |work| (work.tile, work.step.max(8)));
    let past = |len: usize, has_vectors| len + if has_vectors { 4 } else { 7 };
    let lines = [
        past(tile[0], case.reads_vectors),
        past(tile[1], case.writes_vectors),
    ];
    let (depth, span) = (past(3 * step, case.reads_vectors), 2 * step);

    let element = |side: usize, matrix: usize, line: usize, at: usize| {
        sample::<T>(((side * 2 + matrix) * PERIOD + line % PERIOD) * depth + at)
    };
    let sum = |[matrix, row, column]: [usize; 3]| {
        let term = |at| element(0, matrix, row, at) * element(1, matrix, column, at);
        (0..depth).fold(T::ZERO, |sum, at| sum + term(at))
    };
    let sums: Vec<_> = indices(PERIOD, PERIOD).map(sum).collect();
    let expected: Vec<_> = indices(lines[0], lines[1])
        .map(|[matrix, row, column]| {
            sums[(matrix * PERIOD + row % PERIOD) * PERIOD + column % PERIOD]
        })
        .collect();

    let factor = |side: usize, is_along_depth: bool| -> Result<(Buffer<T>, Layout)> {
        let (shape, len) = ([2, lines[side], depth], lines[side] * depth);
        let strides = match is_along_depth {
            true => [len, depth, 1],
            false => [len, 1, lines[side]],
        };
        let mut data = vec![T::ZERO; 2 * len];
        for [matrix, line, at] in indices(lines[side], depth) {
            data[matrix * len + line * strides[1] + at * strides[2]] =
                element(side, matrix, line, at);
        }
        // The right factor has its depth before its lines.
        let order = [0, 1 + side, 2 - side];
        let (shape, strides) = (
            order.map(|axis| shape[axis]),
            order.map(|axis| strides[axis] as isize),
        );
        Ok((queue.upload(&data)?, Layout::new(&shape, &strides, 0)?))
    };
    let orders = match case.runs_along_depth {
        Some(order) => vec![order],
        None => vec![[true, false], [false, true]],
    };
    for order in orders {
        let (left, right) = (factor(0, order[0])?, factor(1, order[1])?);
        let product = (Product::of(&left.1, &right.1))
            .ok_or_else(|| Error::new(ErrorKind::InvalidInput, "the batch has too many axes"))?;
        let plan = Plan {
            kernel,
            parts: 2,
            span,
        };
        let mut parts = unwritten(queue, 2 * expected.len())?;
        compute(queue, &mut parts, [&left.0, &right.0], product, plan)?;
        let got = totals(&queue.download(&parts)?, partial_of(&product, plan));
        compare("a product", &got, &expected)?;
    }
    Ok(())
}

fn add_parts<T: AddProduct>(queue: &Queue, (): ()) -> Result<()> {
    let [from, to] = [PARTS_PER_ITEM + 3, 2].map(|parts| Partial { parts, inner: 3 });
    let parts: Vec<_> = (0..25 * from.parts * from.inner).map(sample::<T>).collect();
    let mut fewer = unwritten(queue, 25 * to.parts * to.inner)?;
    matmul_add_parts(queue, &mut fewer, to, &queue.upload(&parts)?, from.parts)?;
    let got = totals(&queue.download(&fewer)?, to);
    compare("a sum", &got, &totals(&parts, from))
}

/// Both of its parts are from 1 to 16.
fn sample<T: AddProduct>(at: usize) -> T {
    T::from_parts(1 + noise(at) % 16, 1 + noise(at) / 16)
}

/// Room for results. It is not left as it was, since old memory may hold the right answer.
fn unwritten<T: AddProduct>(queue: &Queue, len: usize) -> Result<Buffer<T>> {
    queue.upload(&vec![T::ONE; len])
}

/// The matrix, row and column of each element of two matrices.
fn indices(rows: usize, columns: usize) -> impl Iterator<Item = [usize; 3]> {
    (0..2 * rows * columns).map(move |at| [at / columns / rows, at / columns % rows, at % columns])
}

fn totals<T: AddProduct>(sums: &[T], Partial { parts, inner }: Partial) -> Vec<T> {
    let mut totals = vec![T::ZERO; sums.len() / parts];
    for (at, &sum) in sums.iter().enumerate() {
        totals[at / inner / parts * inner + at % inner] += sum;
    }
    totals
}

//! Runs the kernels for a product.

use claret::{Error, ErrorKind, Queue, Result, Slice};

use super::blocked::matmul_blocked;
use super::check;
use super::dots::matmul_dots;
use super::element::AddProduct;
use super::plan::{Kernel, Plan, Planner};
use super::product::Product;
use super::thin::{PARTS_PER_ITEM, Partial, matmul_add_parts, matmul_thin};
use super::tiled::{Reading, Tiling, matmul_tiled};

/// Writes the results in row-major order.
pub fn multiply<T: AddProduct>(
    queue: &Queue,
    results: &mut Slice<T>,
    mut data: [&Slice<T>; 2],
    mut product: Product,
) -> Result<()> {
    // A column lies in memory as a row does, and neighbouring items share a row.
    if product.size()[1] == 1 {
        product.factors.reverse();
        data.reverse();
    }
    let mut planner = Planner::new(queue.device());
    loop {
        let plan = planner.plan(&product, size_of::<T>());
        let outcome = check::kernels::<T>(queue, &product, plan).and_then(|()| {
            sum_parts(queue, results, partial_of(&product, plan), &|sums| {
                compute(queue, sums, data, product, plan)
            })
        });
        match (outcome.as_ref().map_err(Error::kind), plan.kernel) {
            // Only a build tells that a kernel's registers leave room for fewer items.
            (Err(ErrorKind::Unsupported), Kernel::Tiled(tiling)) => {
                planner.most_items = tiling.items() - 1;
            }
            (Err(ErrorKind::WrongResult), kernel) if !planner.failed.contains(&kernel) => {
                planner.failed.push(kernel);
            }
            _ => return outcome,
        }
    }
}

/// Each result's parts are neighbours, or else each part is a whole matrix.
pub fn partial_of(product: &Product, Plan { kernel, parts, .. }: Plan) -> Partial {
    let inner = match kernel {
        Kernel::Thin {
            is_interleaved: true,
        } => 1,
        _ if parts == 1 => 1,
        _ => product.len() / product.count(),
    };
    Partial { parts, inner }
}

/// Launches the plan's kernel, which writes partial sums.
pub fn compute<T: AddProduct>(
    queue: &Queue,
    sums: &mut Slice<T>,
    [left, right]: [&Slice<T>; 2],
    product: Product,
    plan: Plan,
) -> Result<()> {
    let (parts, span, partial) = (plan.parts, plan.span, partial_of(&product, plan));
    match plan.kernel {
        Kernel::Tiled(tiling) => {
            let readings = readings(&product, tiling);
            matmul_tiled(
                queue, sums, left, right, product, parts, span, tiling, readings,
            )
        }
        Kernel::Blocked(blocking) => {
            matmul_blocked(queue, sums, left, right, product, parts, span, blocking)
        }
        Kernel::Dots(dots) => matmul_dots(queue, sums, left, right, product, partial, span, dots),
        Kernel::Thin { is_interleaved } => matmul_thin(
            queue,
            sums,
            left,
            right,
            product,
            partial,
            span,
            is_interleaved,
        ),
    }
}

/// Both factors are read as vectors, or neither, which halves the number of kernels.
pub fn readings(product: &Product, tiling: Tiling) -> [Reading; 2] {
    let has_vectors =
        (product.factors.iter()).all(|it| it.has_vectors(product.depth, tiling.lanes));
    product.factors.map(|factor| Reading {
        is_along_depth: factor.runs_along_depth(),
        lanes: if has_vectors { tiling.lanes } else { 1 },
    })
}

/// Has `compute` write partial sums, and adds those up into `results`.
fn sum_parts<T: AddProduct>(
    queue: &Queue,
    results: &mut Slice<T>,
    partial: Partial,
    compute: &dyn Fn(&mut Slice<T>) -> Result<()>,
) -> Result<()> {
    if partial.parts == 1 {
        return compute(results);
    }
    let mut sums = queue.zeroed(results.len().saturating_mul(partial.parts))?;
    compute(&mut sums)?;
    let parts = partial.parts.div_ceil(PARTS_PER_ITEM);
    let fewer = Partial { parts, ..partial };
    sum_parts(queue, results, fewer, &|to| {
        matmul_add_parts(queue, to, fewer, &sums, partial.parts)
    })
}

//! What results do not show: how many builds there are, their checks, and temporary memory.

use std::collections::HashSet;

use claret::array::Layout;
use claret::{Queue, Result};

use super::blocked::matmul_blocked;
use super::launch::readings;
use super::plan::{Kernel, Plan, Planner};
use super::product::Product;
use super::thin::{Partial, matmul_add_parts, matmul_thin};
use super::tiled::matmul_tiled;
use super::tuning::{CPU, GPU};

fn product([count, m, n, k]: [usize; 4]) -> Result<Product> {
    let (left, right) = (
        Layout::row_major(&[count, m, k])?,
        Layout::row_major(&[count, k, n])?,
    );
    Ok(Product::of(&left, &right).unwrap())
}

/// The source that a kernel has for a product whose sums are split into spans of 32.
fn source(queue: &Queue, kernel: Kernel, sizes @ [count, m, n, k]: [usize; 4]) -> Result<String> {
    let (product, parts, inner) = (product(sizes)?, k.div_ceil(32), m * n);
    let a = &queue.zeroed::<f32>(count * m * k)?;
    let b = &queue.zeroed(count * k * n)?;
    let c = &mut queue.zeroed(product.len() * parts)?;
    match kernel {
        Kernel::Tiled(tiling) => {
            let readings = readings(&product, tiling);
            matmul_tiled::source(queue, c, a, b, product, parts, 32, tiling, readings)
        }
        Kernel::Blocked(blocking) => {
            matmul_blocked::source(queue, c, a, b, product, parts, 32, blocking)
        }
        Kernel::Thin { is_interleaved } => {
            let partial = Partial { parts, inner };
            let first = matmul_thin::source(queue, c, a, b, product, partial, 32, is_interleaved)?;
            let (to, whole) = (
                &mut queue.zeroed(product.len())?,
                Partial { parts: 1, inner },
            );
            Ok(first + &matmul_add_parts::source(queue, to, whole, c, parts)?)
        }
    }
}

#[test]
fn new_shapes_need_no_new_build_and_keep_no_check() -> Result<()> {
    let (queue, mut random) = (Queue::best()?, fastrand::Rng::with_seed(17));
    let planned = Planner::new(queue.device()).plan(&product([1, 32, 32, 32])?, 4);
    let thin = [false, true].map(|is_interleaved| Kernel::Thin { is_interleaved });
    for kernels in [[planned.kernel; 2], thin] {
        let mut sources = HashSet::new();
        for kernel in kernels.repeat(6) {
            // Odd sizes are never aligned, and with these the launches are all small.
            let sizes = [1, 20, 20, 45].map(|most| 2 * random.usize(1..=most) + 1);
            sources.insert(source(&queue, kernel, sizes)?);
        }
        assert_eq!(sources.len(), 1, "{kernels:?}");
        for source in sources {
            assert!(!source.contains("claret_fail"), "{source}");
        }
    }
    Ok(())
}

#[test]
fn plans_fit_any_device_and_need_less_memory_than_the_factors() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(17);
    for _ in 0..5000 {
        let planner = Planner {
            tuning: [&CPU, &GPU][random.usize(..2)],
            compute_units: random.usize(1..200),
            local_bytes: 1 << random.u32(10..20),
            most_items: 1 << random.u32(..11),
            failed: Vec::new(),
        };
        let sizes @ [count, m, n, k] = [4, 14, 14, 22].map(|bits| {
            let most = 1 << random.u32(..bits);
            random.usize(1..=most)
        });
        let bytes = 4 << random.u32(..3);
        let plan @ Plan { parts, span, .. } = planner.plan(&product(sizes)?, bytes);
        let case = format!("{plan:?} for {sizes:?}");
        assert!(
            (parts - 1) * span < k && k <= parts * span && span <= 1 << 15,
            "{case}"
        );
        if let Some(work) = plan.kernel.work() {
            assert!(
                span.is_multiple_of(work.step) && work.items <= planner.most_items,
                "{case}"
            );
            assert!(
                (work.local_elements * bytes) as u64 <= planner.local_bytes,
                "{case}"
            );
        }
        // Splitting to occupy the device takes at most a tile for each group that runs at once.
        let allowed = (count * (m + n) * k).max(planner.compute_units << 15);
        assert!(parts == 1 || count * m * n * parts <= allowed, "{case}");
    }
    Ok(())
}

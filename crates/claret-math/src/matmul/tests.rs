//! What results do not show: how many builds there are, their checks, and temporary memory.

use std::collections::HashSet;

use claret::array::Layout;
use claret::{Queue, Result};
use num_complex::{Complex32, Complex64};
use skips::{Need, lacks, skip};

use super::blocked::matmul_blocked;
use super::check::{self, Case};
use super::dots::matmul_dots;
use super::element::AddProduct;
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
        Kernel::Dots(dots) => {
            let partial = Partial { parts, inner };
            matmul_dots::source(queue, c, a, b, product, partial, 32, dots)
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

/// Every kernel that a CPU has for elements of `bytes` bytes, if it fits the queue's device.
fn kernels_of_a_cpu(queue: &Queue, bytes: usize) -> Vec<Kernel> {
    let planner = Planner::new(queue.device());
    let tiled = CPU.kernels[bytes.ilog2() as usize - 2]
        .iter()
        .map(|it| it.0);
    let fits = |kernel: &Kernel| kernel.work().is_some_and(|it| planner.has_room(&it, bytes));
    let dots = CPU.dots.map(|(dots, _)| Kernel::Dots(dots));
    tiled.filter(fits).chain(dots).collect()
}

#[test]
fn a_cpu_has_one_build_of_each_kernel_and_it_keeps_no_check() -> Result<()> {
    let (queue, mut random) = (Queue::best()?, fastrand::Rng::with_seed(17));
    if !queue.device().is_cpu() {
        skip!("this is about CPUs");
        return Ok(());
    }
    for kernel in kernels_of_a_cpu(&queue, 4) {
        let mut sources = HashSet::new();
        for _ in 0..12 {
            let [count, m, n, k] = [3, 40, 40, 90].map(|most| random.usize(1..=most));
            let sizes = match kernel {
                Kernel::Dots(dots) => [count, m, 1, k.max(dots.lanes)],
                _ => [count, m, n, k],
            };
            sources.insert(source(&queue, kernel, sizes)?);
        }
        assert_eq!(sources.len(), 1, "{kernel:?}");
        assert!(sources.iter().all(|it| !it.contains("claret_fail")));
    }
    Ok(())
}

#[test]
fn every_kernel_of_a_cpu_gives_the_known_answer() -> Result<()> {
    fn check_all<T: AddProduct>(queue: &Queue) -> Result<()> {
        let product = product([1; 4])?;
        (kernels_of_a_cpu(queue, size_of::<T>()).into_iter())
            .try_for_each(|kernel| check::multiply::<T>(queue, Case::of(&product, kernel)))
    }
    let queue = Queue::best()?;
    if !queue.device().is_cpu() {
        skip!("this is about CPUs");
        return Ok(());
    }
    check_all::<f32>(&queue)?;
    check_all::<Complex32>(&queue)?;
    if lacks(Need::Doubles) {
        return Ok(());
    }
    check_all::<f64>(&queue).and_then(|()| check_all::<Complex64>(&queue))
}

#[test]
fn a_cpu_takes_a_tile_of_the_results_shape_and_none_for_vectors() -> Result<()> {
    let planner = Planner {
        tuning: &CPU,
        compute_units: 2,
        local_bytes: 1 << 18,
        most_items: 1,
        failed: Vec::new(),
    };
    for (sizes, tile) in [
        ([1, 1024, 1024, 1024], [128, 256]),
        ([20_000, 16, 16, 16], [16, 16]),
        ([500_000, 4, 4, 4], [8, 8]),
        ([1, 3_000_000, 3, 3], [128, 4]),
        ([1, 3, 3_000_000, 3], [8, 512]),
    ] {
        let work = planner.plan(&product(sizes)?, 4).kernel.work();
        assert_eq!(work.map(|work| work.tile), Some(tile), "{sizes:?}");
    }
    for sizes in [[1, 1, 1, 9_000_000], [1, 3001, 1, 3001], [999, 1, 1, 64]] {
        let plan = planner.plan(&product(sizes)?, 4);
        assert!(matches!(plan.kernel, Kernel::Dots(_)), "{plan:?}");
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

use claret::DeviceArray;
use claret_algo::prelude::*;
use fastrand::Rng;
use ndarray::{ArrayD, Axis, arr1, arr2};

use super::{Strided, cases, download, each_lane, random_shape, upload, word};
use crate::support::{is_simulator, main_paths, paths, queue};

/// Composes maps `x * scale + shift` on 16 bits. The scale is odd, so any element that is lost or
/// out of order shows.
fn compose(first: u32, then: u32) -> u32 {
    let scale = then >> 16;
    ((first >> 16) * scale) << 16 | (first.wrapping_mul(scale).wrapping_add(then) & 0xFFFF)
}

fn composition() -> impl op::Operation<u32> {
    op::custom(1u32 << 16, |first, then| {
        let scale = then >> 16;
        ((first >> 16) * scale) << 16 | ((first * scale + then) & 0xFFFF)
    })
}

fn odd_map(rng: &mut Rng) -> u32 {
    word(rng) | 1 << 16
}

fn most_elements() -> usize {
    if is_simulator() { 2_000 } else { 40_000 }
}

/// Shapes whose lanes work-items share, and that work-groups share, as lanes and steps.
fn edges() -> Vec<[usize; 2]> {
    let long = if is_simulator() { 4_100 } else { 70_001 };
    vec![
        [2, long],
        [300, 2],
        [33, 1025],
        [129, 16],
        [70, 17],
        [5, 64],
        [5, 65],
        [1100, 35],
    ]
}

#[test]
fn folds_in_order_of_random_views_along_random_axes_agree_with_the_host() {
    for case in cases() {
        let (queue, mut rng) = (&case.queue, Rng::with_seed(1));
        for (in_memory, axes) in [([2, 0, 1], &[0, 2][..]), ([1, 2, 0], &[0])] {
            for _ in 0..8 {
                let shape = random_shape(&mut rng, 3, most_elements());
                let x = Strided::new(queue, &mut rng, &shape, &in_memory, odd_map);
                let expected = each_lane(x.on_host(), axes, |lane| {
                    lane.iter().copied().reduce(compose).unwrap()
                });
                let found = download(queue, x.view().reduce_axis(queue, axes, composition()));
                assert!(
                    found == expected,
                    "{}: {:?} on {axes:?}",
                    case.name,
                    x.view()
                );
            }
        }
    }
}

#[test]
fn scans_in_order_of_rows_and_columns_agree_with_ndarray() {
    for case in paths() {
        let (queue, mut rng) = (&case.queue, Rng::with_seed(2));
        let random: Vec<_> = (0..6)
            .map(|_| random_shape(&mut rng, 2, most_elements()))
            .collect();
        for shape in edges().into_iter().map(Vec::from).chain(random) {
            for in_memory in [[0, 1], [1, 0]] {
                let x = Strided::new(queue, &mut rng, &shape, &in_memory, odd_map);
                let mut expected = x.on_host().to_owned();
                expected
                    .accumulate_axis_inplace(Axis(1), |&first, then| *then = compose(first, *then));
                let found = download(queue, x.view().scan_axis(queue, 1, composition()));
                assert!(found == expected, "{}: {:?}", case.name, x.view());
            }
        }
    }
}

#[test]
fn each_element_of_a_short_row_counts_once() {
    let (rows, longest) = if is_simulator() { (5, 20) } else { (67, 150) };
    for case in paths() {
        let (queue, mut rng) = (&case.queue, Rng::with_seed(7));
        // A single row has a program of its own.
        for (len, rows) in (2..=longest).flat_map(|len| [(len, 1), (len, rows)]) {
            let x = Strided::new(queue, &mut rng, &[rows, len], &[0, 1], |rng| rng.u32(..9));
            let sums = each_lane(x.on_host(), &[1], |row| row.iter().sum::<u32>());
            let found = download(queue, x.view().reduce_axis(queue, 1, op::Sum));
            assert!(found == sums, "{}: sums of {len}", case.name);
            let first_least = |row: &[u32]| (0..len).min_by_key(|&at| row[at]).unwrap() as u32;
            let found = download(queue, x.view().position_min_axis(queue, 1));
            let positions = each_lane(x.on_host(), &[1], first_least);
            assert!(found == positions, "{}: positions among {len}", case.name);
        }
    }
}

#[test]
fn each_element_of_a_lane_with_gaps_counts_once() {
    let long = if is_simulator() { 1_100 } else { 70_001 };
    for case in cases() {
        let (queue, mut rng) = (&case.queue, Rng::with_seed(8));
        // Rows of each kind of length, in lanes of one part and of several.
        for shape in [
            [3, 70, 2],
            [200, 2, 3],
            [70, 3, 9],
            [130, 2, 17],
            [5, 3, 131],
            [2, 2, long],
        ] {
            let x = Strided::new(queue, &mut rng, &shape, &[0, 1, 2], |rng| rng.u32(..999));
            let sums = each_lane(x.on_host(), &[0, 2], |lane| lane.iter().sum::<u32>());
            let found = download(queue, x.view().reduce_axis(queue, [0, 2], op::Sum));
            assert!(found == sums, "{}: sums in {shape:?}", case.name);
            let least = |lane: &[u32]| (0..lane.len()).min_by_key(|&at| lane[at]).unwrap() as u32;
            let found = download(queue, x.view().position_min_axis(queue, [0, 2]));
            let positions = each_lane(x.on_host(), &[0, 2], least);
            assert!(found == positions, "{}: positions in {shape:?}", case.name);
        }
    }
}

#[test]
fn lanes_with_gaps_keep_their_digits_beside_a_large_mean() {
    let (queue, mut rng) = (queue(), Rng::with_seed(9));
    let rows = if is_simulator() { 300 } else { 20_000 };
    for row_len in [2, 21] {
        let element = |rng: &mut Rng| 100_000.1 + rng.f32();
        let x = Strided::new(queue, &mut rng, &[rows, row_len], &[0, 1], element);
        let exact = x.on_host().mapv(f64::from);
        let (mean, deviation) = x.view().mean_std_axis(queue, ..).unwrap();
        for (found, expected) in [(mean, exact.mean().unwrap()), (deviation, exact.std(0.0))] {
            let found = f64::from(queue.download(&found).unwrap()[0]);
            assert!(
                (found / expected - 1.0).abs() < 1e-5,
                "{found} for {expected}"
            );
        }
    }
}

/// See `CompilerBug::CrashesOnStridedArguments`.
#[test]
fn rows_of_narrow_integers_have_extremes() {
    let (queue, mut rng) = (queue(), Rng::with_seed(10));
    let bytes = ArrayD::from_shape_simple_fn(vec![70, 41], || rng.u8(..));
    let greatest = each_lane(bytes.view(), &[1], |row| *row.iter().max().unwrap());
    assert_eq!(
        download(queue, upload(queue, &bytes).max_axis(queue, 1)),
        greatest
    );

    let mut least = ArrayD::from_shape_simple_fn(vec![70, 41], || rng.i32(..));
    let found = download(queue, upload(queue, &least).scan_axis(queue, 1, op::Min));
    least.accumulate_axis_inplace(Axis(1), |&before, least| *least = before.min(*least));
    assert_eq!(found, least);
}

#[test]
fn the_first_least_element_is_found_among_ties_and_nans() {
    let element = |rng: &mut Rng| match rng.u32(..500) {
        ..150 => f32::NAN,
        value => (value / 3) as f32,
    };
    let first_least = |lane: &[f32]| {
        let least = lane.iter().copied().fold(f32::NAN, f32::min);
        lane.iter().position(|&value| value == least).unwrap_or(0) as u32
    };
    for case in cases() {
        let (queue, mut rng) = (&case.queue, Rng::with_seed(3));
        for shape in edges() {
            for in_memory in [[0, 1], [1, 0]] {
                let x = Strided::new(queue, &mut rng, &shape, &in_memory, element);
                let found = download(queue, x.view().position_min_axis(queue, 1));
                let expected = each_lane(x.on_host(), &[1], first_least);
                assert!(found == expected, "{}: {:?}", case.name, x.view());
            }
        }
    }
}

#[test]
fn long_lanes_of_floats_keep_their_digits_beside_a_large_mean() {
    let (queue, mut rng) = (queue(), Rng::with_seed(4));
    let len = if is_simulator() { 5_000 } else { 300_000 };
    let values: Vec<_> = (0..2 * len).map(|_| 100_000.1 + rng.f32()).collect();
    for (shape, axis) in [([len, 2], 0), ([2, len], 1)] {
        let host = ArrayD::from_shape_vec(&shape[..], values.clone()).unwrap();
        let (x, exact) = (upload(queue, &host), host.mapv(f64::from));
        let assert_near = |found: ArrayD<f32>, expected: ArrayD<f64>, tolerance: f64| {
            assert_eq!(found.shape(), expected.shape());
            for (&found, expected) in found.iter().zip(expected) {
                let error = (f64::from(found) / expected - 1.0).abs();
                assert!(error < tolerance, "{found} for {expected} on axis {axis}");
            }
        };
        let (mean, deviation) = x.mean_std_axis(queue, axis).unwrap();
        assert_near(
            download(queue, Ok(mean)),
            exact.mean_axis(Axis(axis)).unwrap(),
            1e-5,
        );
        assert_near(
            download(queue, Ok(deviation)),
            exact.std_axis(Axis(axis), 0.0),
            1e-5,
        );
        if axis == 0 {
            let mut sums = exact;
            sums.accumulate_axis_inplace(Axis(0), |before, sum| *sum += before);
            assert_near(download(queue, x.scan_axis(queue, 0, op::Sum)), sums, 1e-4);
        }
    }
}

#[test]
fn each_reduction_gives_what_numpy_gives() {
    let queue = queue();
    let x = upload(
        queue,
        &arr2(&[[1.0f32, -2.0, 7.0], [3.0, 6.0, 7.0]]).into_dyn(),
    );
    let floats = |result| Vec::from_iter(download(queue, result));
    assert_eq!(floats(x.product_axis(queue, 1)), [-14.0, 126.0]);
    assert_eq!(floats(x.min_axis(queue, 0)), [1.0, -2.0, 7.0]);
    assert_eq!(floats(x.mean_axis(queue, 0)), [2.0, 2.0, 7.0]);
    assert_eq!(floats(x.var_axis(queue, 0, 1)), [2.0, 32.0, 0.0]);
    assert_eq!(floats(x.std_axis(queue, 0, 0)), [1.0, 4.0, 0.0]);
    let greatest = download(queue, x.max_axis(queue, Keep(..)));
    assert_eq!(greatest, arr2(&[[7.0]]).into_dyn());
    // The transpose is 1, 3, -2, 6, 7, 7.
    assert_eq!(
        Vec::from_iter(download(queue, x.t().position_max_axis(queue, [1, 0]))),
        [4]
    );

    let is_large = x.gt(2.0);
    assert_eq!(
        download(queue, is_large.any_axis(queue, 0)),
        arr1(&[1, 1, 1]).into_dyn()
    );
    assert_eq!(
        download(queue, is_large.all_axis(queue, 0)),
        arr1(&[0, 0, 1]).into_dyn()
    );
    assert_eq!(
        download(queue, is_large.count_axis(queue, 1)),
        arr1(&[1, 3]).into_dyn()
    );
}

#[test]
fn an_empty_axis_gives_the_identity_and_no_lanes_give_an_empty_result() {
    for case in cases() {
        let queue = &case.queue;
        let empty = DeviceArray::<f32>::zeros(queue, [3, 0]).unwrap();
        assert_eq!(
            download(queue, empty.sum_axis(queue, 1)),
            arr1(&[0.0; 3]).into_dyn()
        );
        assert_eq!(empty.sum_axis(queue, Keep(0)).unwrap().shape(), [1, 0]);
        assert_eq!(empty.min_axis(queue, 0).unwrap().shape(), [0]);
        assert_eq!(empty.scan_axis(queue, 1, op::Sum).unwrap().shape(), [3, 0]);
    }
    let empty = DeviceArray::<f32>::zeros(queue(), [0, 2]).unwrap();
    assert_eq!(empty.sorted_axis(queue(), 1).unwrap().shape(), [0, 2]);
    let means = download(queue(), empty.mean_axis(queue(), 0));
    assert_eq!(Vec::from_iter(means.mapv(f32::is_nan)), [true; 2]);
}

#[test]
fn each_lane_is_sorted_and_equal_keys_keep_their_order() {
    let mut rng = Rng::with_seed(5);
    let host = ArrayD::from_shape_simple_fn(vec![7, 40, 3], || rng.u32(..20));
    // A CPU sorts such long lanes one at a time.
    let units = queue().device().compute_units().min(16) as usize;
    let len = if is_simulator() {
        99
    } else {
        (units << 16) + 1
    };
    let long = ArrayD::from_shape_simple_fn(vec![2, len], || rng.u32(..70_000));
    // Many lanes share each of several tiles, and then each lane has a tile or more.
    let many = |shape: [usize; 2]| {
        let shape = shape.map(|len| if is_simulator() { len.min(23) } else { len });
        ArrayD::from_shape_simple_fn(shape.to_vec(), || rng.u32(..500))
    };
    let many = [[1500, 47], [17, 4352], [17, 4353], [3, 33_000]].map(many);
    let cases = [(&host, 0), (&host, 1), (&host, 2), (&long, 1)];
    for (host, axis) in cases.into_iter().chain(many.iter().map(|host| (host, 1))) {
        let (mut sorted, mut order) = (host.clone(), host.clone());
        for (mut keys, mut order) in sorted
            .lanes_mut(Axis(axis))
            .into_iter()
            .zip(order.lanes_mut(Axis(axis)))
        {
            let mut pairs: Vec<_> = keys.iter().copied().zip(0..).collect();
            pairs.sort_unstable();
            for (at, pair) in pairs.into_iter().enumerate() {
                (keys[at], order[at]) = pair;
            }
        }
        for case in main_paths() {
            let (queue, name) = (&case.queue, format!("{:?}, {}", host.shape(), case.name));
            let mut x = upload(queue, host);
            assert!(
                download(queue, x.argsort_axis(queue, axis)) == order,
                "{name}"
            );
            x.sort_axis(queue, axis).unwrap();
            assert!(download(queue, Ok(x)) == sorted, "{name}");
        }
    }
}

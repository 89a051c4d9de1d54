use claret_algo::prelude::*;
use skips::{Need, lacks};

use crate::bad_input::assert_fails_later;
use crate::support::{
    affine, affine_expr, assert_same, compose, composition, download_pairs, is_simulator, paths,
    queue, running, values,
};

/// Offsets of segments that are empty, tiny and now and then huge.
fn offsets(len: usize) -> Vec<u32> {
    let (mut rng, mut offsets, len) = (fastrand::Rng::with_seed(len as u64), vec![0], len as u32);
    while offsets[offsets.len() - 1] < len || rng.bool() {
        let longest = if rng.u32(..200) == 0 { len / 4 } else { 4 };
        offsets.push((offsets[offsets.len() - 1] + rng.u32(..=longest)).min(len));
    }
    offsets
}

#[test]
fn segments_of_any_size_are_reduced_and_scanned_in_order() {
    for case in paths() {
        case.each_length(
            |len| values::<u32>(1, len),
            |host, slice, label| {
                let (queue, offsets) = (&case.queue, offsets(host.len()));
                let segments = offsets
                    .windows(2)
                    .map(|ends| &host[ends[0] as usize..ends[1] as usize]);
                let on_device = queue.upload(&offsets).unwrap();

                let got = slice
                    .iter()
                    .map(affine_expr)
                    .reduce_by_segment(queue, &on_device, composition())
                    .unwrap();
                let fold =
                    |segment: &[u32]| segment.iter().map(|&x| affine(x)).fold((1, 0), compose);
                assert_same(
                    &download_pairs(queue, &got),
                    &segments.clone().map(fold).collect::<Vec<_>>(),
                    label,
                );

                let got = case.download(slice.iter().scan_by_segment(queue, &on_device, op::Sum));
                let scan = |segment: &[u32]| running(segment.iter().copied(), u32::wrapping_add);
                assert_same(&got, &segments.flat_map(scan).collect::<Vec<_>>(), label);
            },
        );
    }
}

#[test]
fn an_exclusive_scan_starts_each_segment_from_the_first_value() {
    let offsets = queue().upload(&[0u32, 2, 2, 5]).unwrap();
    let got = range(1u32..6)
        .exclusive_scan_by_segment(queue(), &offsets, 10, op::Sum)
        .unwrap();
    assert_eq!(queue().download(&got).unwrap(), [10, 11, 10, 13, 17]);
}

#[test]
fn equal_segments_and_crowds_of_empty_ones_have_the_right_sums() {
    let len: u32 = if is_simulator() { 700 } else { 150_001 };
    let equal = |size: u32| {
        (0..=len.div_ceil(size))
            .map(|k| (k * size).min(len))
            .collect()
    };
    let crowded = |at| [vec![0], vec![at; len as usize], vec![len]].concat();
    let mut layouts: Vec<Vec<u32>> = [1, 16, 97, 4096, 50_000, len].map(equal).into();
    layouts.extend([0, len / 3, len].map(crowded));
    // Sums of these are exact, however they are grouped.
    let host: Vec<_> = values::<u8>(2, len as usize)
        .into_iter()
        .map(|x| f32::from(x % 64))
        .collect();
    for case in paths() {
        let (queue, x) = (&case.queue, case.queue.upload(&host).unwrap());
        for offsets in &layouts {
            let sum = |ends: &[u32]| host[ends[0] as usize..ends[1] as usize].iter().sum();
            let expected: Vec<f32> = offsets.windows(2).map(sum).collect();
            let got = x
                .iter()
                .sum_by_segment(queue, &queue.upload(offsets).unwrap());
            let label = format!("{}, {} offsets", case.name, offsets.len());
            assert_same(&case.download(got), &expected, &label);
        }
    }
}

#[test]
fn sums_of_short_uneven_segments_take_nothing_from_their_neighbours() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut offsets = vec![0u32];
    for _ in 0..if is_simulator() { 40 } else { 5_000 } {
        let longest = if rng.u8(..20) == 0 { 250 } else { 33 };
        offsets.push(offsets[offsets.len() - 1] + rng.u32(..=longest));
    }
    let len = offsets[offsets.len() - 1] as usize;
    let whole: Vec<i32> = values::<i8>(5, len).into_iter().map(i32::from).collect();
    let mut floats: Vec<_> = whole.iter().map(|&x| x as f32).collect();
    (0..len)
        .step_by(211)
        .for_each(|at| floats[at] = f32::INFINITY);
    let segments = || offsets.windows(2).map(|it| it[0] as usize..it[1] as usize);
    let (queue, on_device) = (queue(), queue().upload(&offsets).unwrap());

    let x = queue.upload(&floats).unwrap();
    let got = x.iter().sum_by_segment(queue, &on_device).unwrap();
    let expected: Vec<f32> = segments().map(|it| floats[it].iter().sum()).collect();
    assert_same(&queue.download(&got).unwrap(), &expected, "floats");

    if !lacks(Need::Doubles) {
        let got = (x.iter().map(|x| x.cast::<f64>())).sum_by_segment(queue, &on_device);
        let expected: Vec<_> = expected.into_iter().map(f64::from).collect();
        assert_same(&queue.download(&got.unwrap()).unwrap(), &expected, "f64");
    }

    let x = queue.upload(&whole).unwrap();
    let expected: Vec<i32> = segments().map(|it| whole[it].iter().sum()).collect();
    for got in [
        x.iter().sum_by_segment(queue, &on_device),
        x.iter().reduce_by_segment(queue, &on_device, op::Sum),
    ] {
        assert_same(&queue.download(&got.unwrap()).unwrap(), &expected, "i32");
    }
}

#[test]
fn any_offsets_that_are_wrong_end_in_an_error_and_poison_the_result() {
    let (len, segments) = if is_simulator() {
        (700, 90)
    } else {
        (150_001, 9_000)
    };
    let good: Vec<u64> = (0..=segments).map(|k| k * len / segments).collect();
    let mut rng = fastrand::Rng::with_seed(3);
    for case in paths() {
        let queue = &case.own_queue();
        let x = queue.filled(1u32, len as usize).unwrap();
        let mut out = queue.zeroed::<u32>(segments as usize).unwrap();
        for turn in 0..12 {
            let mut offsets = good.clone();
            match turn % 4 {
                0 => offsets.swap(rng.usize(1..40), rng.usize(40..segments as usize)),
                1 => offsets[rng.usize(..=segments as usize)] = u64::MAX - rng.u64(..3),
                2 => rng.shuffle(&mut offsets[1..segments as usize]),
                _ => offsets.fill_with(|| rng.u64(..) >> rng.u32(..64)),
            }
            let offsets = queue.upload(&offsets).unwrap();
            queue.fill(&mut out, 7).unwrap();
            let started = x
                .iter()
                .reduce_by_segment_into(queue, &offsets, &mut out, op::Sum);
            assert_fails_later(queue, started, "the offsets");
            assert!(queue.download(&out).is_err(), "{}", case.name);
        }
    }
}

//! Lengths at which kernels change their ways.

use claret::AsView;
use claret_algo::Path;
use claret_algo::prelude::*;
use skips::skip;

use crate::support::{assert_same, is_simulator, paths, queue, running, values};

const LEN: u64 = (1 << 32) + 100_003;

#[test]
fn lengths_past_32_bits_are_right() {
    for case in paths().filter(|case| case.path != Path::Cpu) {
        let queue = &case.queue;
        if !queue.device().is_gpu() || is_simulator() || queue.device().max_alloc_size() < 4 * LEN {
            return skip!("no GPU with buffers that are large enough");
        }
        let around_the_edge =
            |x: &claret::Slice<u8>| queue.download(&x.slice((1 << 32) - 3..).unwrap()).unwrap();
        let edge = || (1u64 << 32) - 3..LEN;

        let x = range(0..LEN)
            .map(|at| (at % constant(251)).cast::<u8>())
            .collect(queue)
            .unwrap();
        assert_eq!(
            around_the_edge(&x),
            edge().map(|at| (at % 251) as u8).collect::<Vec<_>>()
        );

        // Views count in 64 bits too. Each row starts where the values do.
        let rows = LEN as usize / 251;
        let grid = x.as_view().slice_axis(0, ..rows * 251).unwrap();
        let grid = grid.reshape([rows, 251]).unwrap();
        let backwards = grid.reversed_axis(0).unwrap();
        let gaps = (backwards - grid.index_axis(0, 0).unwrap())
            .collect(queue)
            .unwrap();
        assert_eq!(gaps.iter().max(queue).unwrap(), Some(0));
        drop(gaps);
        let sums = (&grid).cast_to::<u64>().sum_axis(queue, 0).unwrap();
        let expected: Vec<_> = (0..251).map(|value| value * rows as u64).collect();
        assert_eq!(queue.download(&sums).unwrap(), expected);
        let transposed = grid.t().to_owned(queue).unwrap();
        let least = transposed.min_axis(queue, 1).unwrap();
        assert_eq!(queue.download(&least).unwrap(), Vec::from_iter(0..251));
        drop(transposed);

        let sum_of_first = |len: u64| len / 251 * (250 * 251 / 2) + (0..len % 251).sum::<u64>();
        assert_eq!(
            x.iter().map(Expr::cast::<u64>).sum(queue).unwrap(),
            sum_of_first(LEN)
        );

        let sums = x.iter().scan(queue, op::Sum).unwrap();
        assert_eq!(
            around_the_edge(&sums),
            edge()
                .map(|at| sum_of_first(at + 1) as u8)
                .collect::<Vec<_>>()
        );

        let kept = x
            .iter()
            .enumerate()
            .filter(|(at, _)| at.ge(5))
            .map(|(_, x)| x)
            .collect(queue)
            .unwrap();
        let expected: Vec<_> = edge().skip(5).map(|at| (at % 251) as u8).collect();
        assert_eq!(around_the_edge(&kept.into_buffer(queue).unwrap()), expected);

        let counts = x.iter().histogram(queue, 0..=255, 1).unwrap();
        assert_eq!(queue.download(&counts).unwrap(), [LEN]);
        for wanted in [7, LEN - 2] {
            assert_eq!(
                range(0..LEN).position(queue, |at| at.ge(wanted)).unwrap(),
                Some(wanted as usize)
            );
        }
    }
}

#[test]
fn outputs_larger_than_a_cpus_cache_are_right() {
    let device = queue().device();
    let len = device.global_mem_cache_size().unwrap().max(16 << 20) as usize / 7;
    if Path::of(queue()).unwrap() != Path::Cpu || len > 1 << 26 {
        return skip!("this needs a CPU whose cache is soon filled");
    }
    let host = values::<u32>(1, len);
    let mut x = queue().upload(&host).unwrap();
    let sums_of = |items: &[u32]| running(items.iter().copied(), u32::wrapping_add);

    let flipped = x.iter().map(|x| !x).collect(queue()).unwrap();
    let expected: Vec<_> = host.iter().map(|x| !x).collect();
    assert_same(&queue().download(&flipped).unwrap(), &expected, "map");

    let kept = x.iter().filter(|x| x.lt(3 << 30)).collect(queue()).unwrap();
    let expected: Vec<_> = host.iter().copied().filter(|&x| x < 3 << 30).collect();
    let sums = kept.iter().scan(queue(), op::Sum).unwrap();
    assert_same(
        &queue().download(&sums).unwrap(),
        &sums_of(&expected),
        "length on the device",
    );

    let mut tail = x.slice_mut(1..).unwrap();
    tail.scan_in_place(queue(), op::Sum).unwrap();
    assert_same(
        &queue().download(&tail).unwrap(),
        &sums_of(&host[1..]),
        "in place",
    );

    let keys = range(0..len as u32).map(|at| at / 700_001);
    let ranks = range(0..len as u32)
        .map(|_| constant(1u32))
        .scan_by_key(queue(), keys, op::Sum)
        .unwrap();
    let expected: Vec<_> = (0..len as u32).map(|at| at % 700_001 + 1).collect();
    assert_same(&queue().download(&ranks).unwrap(), &expected, "by key");
}

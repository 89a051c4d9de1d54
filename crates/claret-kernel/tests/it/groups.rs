//! Group kernels, atomics and lists.

#![forbid(unsafe_code)]

use claret::Result;
use claret_kernel::prelude::*;
use skips::{Need, lacks};

use crate::{floats, start};

#[kernel(group = 48)]
fn running_sums(
    group: &mut Group,
    #[chunks(48)] mut x: Shared<u32>,
    #[each] mut totals: Shared<[u32; 3]>,
) {
    let mut values = group.per_item(0);
    group.each(&mut values, |item, value| {
        *value = x.get(item.id()).copied().unwrap_or(0)
    });
    let (most, second) = (
        group.reduce(&values, |a, b| a.max(b)),
        group.broadcast(&values, 1),
    );
    let sum = group.scan(&mut values, |a, b| a + b);
    group.each(&mut x, |item, x| *x = *values.get(item));
    group.each(&mut totals, |_, totals| *totals = [most, second, sum]);
}

#[test]
fn sums_scans_and_broadcasts_with_a_short_last_chunk() -> Result<()> {
    let (queue, mut random) = start()?;
    let input: Vec<u32> = (0..150).map(|_| random.u32(..1000)).collect();
    let (mut sums, mut totals) = (Vec::new(), Vec::new());
    for chunk in input.chunks(48) {
        sums.extend((1..=chunk.len()).map(|end| chunk[..end].iter().sum::<u32>()));
        totals.push([*chunk.iter().max().unwrap(), chunk[1], chunk.iter().sum()]);
    }
    let (mut x, mut found) = (queue.upload(&input)?, queue.zeroed(4)?);
    running_sums(&queue, &mut x, &mut found)?;
    assert_eq!(
        (&queue.download(&x)?, &queue.download(&found)?),
        (&sums, &totals)
    );
    let (mut x, mut found) = (input, vec![[0; 3]; 4]);
    running_sums::on_host(&mut x, &mut found)?;
    assert_eq!((x, found), (sums, totals));
    Ok(())
}

/// Each item has 4 by 4 of a tile of 32 by 32.
#[kernel(group = 64)]
fn product(
    group: &mut Group,
    #[tiles(32, 32, n)] mut c: Shared<f32>,
    a: &[f32],
    b: &[f32],
    m: usize,
    n: usize,
    k: usize,
) {
    let (top, left) = (32 * group.y(), 32 * group.x());
    let (mut from_a, mut from_b) = (group.local(0.0, 8 * 33), group.local(0.0, 8 * 32));
    let mut sums = group.per_item([[0.0f32; 4]; 4]);
    for step in (0..k).step_by(8) {
        let parts = (
            from_a.split([(8, 33), (8, 1)], [(4, 8)]),
            from_b.interleaved(4),
        );
        group.each(parts, |item, (mut to_a, mut to_b)| {
            #[unroll]
            for i in 0..4 {
                let (row, depth) = (top + item.id() / 8 + 8 * i, step + item.id() % 8);
                to_a[i] = if row < m && depth < k {
                    a[row * k + depth]
                } else {
                    0.0
                };
                let (depth, column) = (step + to_b.position(i) / 32, left + item.id() % 32);
                to_b[i] = if depth < k && column < n {
                    b[depth * n + column]
                } else {
                    0.0
                };
            }
        });
        group.each(&mut sums, |item, sums| {
            for depth in 0..8 {
                let column: [f32; 4] = from_a.row(0).array_at(depth * 33 + item.id() / 8 * 4);
                let row: [f32; 4] = from_b.row(0).array_at(depth * 32 + item.id() % 8 * 4);
                #[unroll]
                for i in 0..16 {
                    sums[i / 4][i % 4] += column[i / 4] * row[i % 4];
                }
            }
        });
    }
    group.each(
        c.split([(8, 4), (8, 128)], [(4, 1), (4, 32)]),
        |item, mut c| {
            #[unroll]
            for i in 0..16 {
                if let Some(c) = c.get_mut(i) {
                    *c = sums.get(item)[i / 4][i % 4];
                }
            }
        },
    );
}

#[test]
fn a_tiled_matrix_product_of_any_shape_needs_no_checks() -> Result<()> {
    if lacks(Need::GroupsOf(64)) {
        return Ok(());
    }
    let (queue, mut random) = start()?;
    let (m, n, k) = (70, 45, 19);
    let (a, b) = (floats(&mut random, m * k), floats(&mut random, k * n));
    let entry = |at: usize| (0..k).fold(0.0, |sum, i| sum + a[at / n * k + i] * b[i * n + at % n]);
    let (expected, mut on_host): (Vec<f32>, _) =
        ((0..m * n).map(entry).collect(), vec![0.0; m * n]);
    product::on_host(&mut on_host, &a, &b, m, n, k)?;
    assert_eq!(on_host, expected);
    let (a, b, mut c) = (queue.upload(&a)?, queue.upload(&b)?, queue.zeroed(m * n)?);
    product(&queue, &mut c, &a, &b, m, n, k)?;
    assert_eq!(queue.download(&c)?, expected);
    let source = product::source(&queue, &mut c, &a, &b, m, n, k)?;
    assert!(!source.contains("claret_fail"), "{source}");
    assert_eq!(source.matches("barrier(").count(), 2, "{source}");
    Ok(())
}

#[cfg(feature = "num-complex")]
#[test]
fn a_fourier_transform_with_fixed_radices() -> Result<()> {
    use std::f32::consts::TAU;

    use num_complex::Complex32;

    #[kernel(group = len / 3)]
    fn transform(
        group: &mut Group,
        #[chunks(len)] mut x: Shared<Complex32>,
        #[fixed] len: usize,
        #[fixed] radices: [usize; 3],
    ) {
        let mut data = group.local_from(len, |item| x[item.id()]);
        let (mut held, mut done) = (group.per_item([Complex32::ZERO; 5]), 1);
        let turn = |steps: usize, of: usize| Complex32::cis(-TAU * (steps % of) as f32 / of as f32);
        #[unroll]
        for radix in radices {
            let count = len / radix;
            group.each(&mut held, |item, held| {
                #[unroll]
                for r in 0..radix {
                    if item.id() < count {
                        held[r] =
                            data[item.id() + r * count] * turn(item.id() % done * r, done * radix);
                    }
                }
            });
            let outputs = data.split([(done, 1), (count / done, done * radix)], [(radix, done)]);
            group.each(outputs, |item, mut outputs| {
                for r in 0..radix {
                    outputs[r] = (0..radix)
                        .map(|j| held.get(item)[j] * turn(j * r, radix))
                        .sum();
                }
            });
            done *= radix;
        }
        group.each(&mut x, |item, x| *x = data[item.id()]);
    }

    let (queue, mut random) = start()?;
    let input = floats(&mut random, 2 * 120);
    let input: &[Complex32] = claret::bytemuck::cast_slice(&input);
    let bin = |at: usize| {
        let term = |j| input[at / 60 * 60 + j] * Complex32::cis(-TAU * (j * at % 60) as f32 / 60.0);
        (0..60).map(term).sum()
    };
    let (expected, mut x): (Vec<Complex32>, _) =
        ((0..120).map(bin).collect(), queue.upload(input)?);
    transform(&queue, &mut x, 60, [4, 5, 3])?;
    let flat = claret::bytemuck::cast_slice;
    crate::assert_close(flat(&queue.download(&x)?), flat(&expected), 2e-5);
    Ok(())
}

#[kernel(group = 32)]
fn histogram(
    group: &mut Group,
    #[chunks(100)] x: &Shared<u8>,
    bins: &[Atomic<u32>],
    sum: &[Atomic<f32>],
    large: &Append<u8>,
) {
    let counts = group.local_atomics(0, 16);
    group.each((), |item, ()| {
        for &value in x.row(0).iter().skip(item.id()).step_by(32) {
            counts[value as usize / 16].fetch_add(item, 1);
            sum[0].fetch_add(item, value as f32);
            if value > 240 {
                large.push(item, value);
            }
        }
    });
    group.each((), |item, ()| {
        if let Some(count) = counts.get(item.id()) {
            bins[item.id()].fetch_add(item, count.load(item));
        }
    });
}

#[test]
fn atomics_and_lists_lose_nothing() -> Result<()> {
    let (queue, mut random) = start()?;
    let x: Vec<u8> = (0..950).map(|_| random.u8(..)).collect();
    let counts: Vec<_> = (0..16)
        .map(|bin| x.iter().filter(|x| *x / 16 == bin).count() as u32)
        .collect();
    let (total, mut large): (f32, Vec<u8>) = (x.iter().map(|&x| x as f32).sum(), x.clone());
    large.retain(|&x| x > 240);
    let sorted = |mut all: Vec<u8>| {
        all.sort();
        all
    };
    let expected = (counts, vec![total], sorted(large));

    let (mut bins, mut sum, mut list) = (vec![0; 16], vec![0.0], Vec::with_capacity(200));
    histogram::on_host(&x, &mut bins, &mut sum, &mut list)?;
    assert_eq!((bins, sum, sorted(list)), expected);

    let (x, mut bins, mut sum) = (queue.upload(&x)?, queue.zeroed(16)?, queue.zeroed(1)?);
    let mut list = List::new(&queue, expected.2.len())?;
    histogram(&queue, &x, &mut bins, &mut sum, &mut list)?;
    assert_eq!(
        (
            queue.download(&bins)?,
            queue.download(&sum)?,
            sorted(list.download(&queue)?)
        ),
        expected
    );
    histogram(&queue, &x, &mut bins, &mut sum, &mut list)?;
    assert!(queue.finish().unwrap_err().to_string().contains("is full"));
    Ok(())
}

//! Atomics of 64 bits.

#![forbid(unsafe_code)]

use claret::Result;
use claret_kernel::prelude::*;
use skips::{Need, lacks};

use crate::start;

const LONG_ATOMICS: Need = Need::Extension("cl_khr_int64_base_atomics");

#[kernel]
fn combine(item: Item, #[each] x: u64, bits: &[Atomic<u64>], signed: &[Atomic<i64>]) {
    bits[0].fetch_add(item, x);
    bits[1].fetch_sub(item, x);
    bits[2].fetch_min(item, x);
    bits[3].fetch_max(item, x);
    bits[4].fetch_and(item, !(1 << (x % 59)));
    bits[5].fetch_or(item, 32 << (x % 59));
    bits[6].fetch_xor(item, x);
    // Each value ends up either in the cell or in the sum beside it.
    bits[8].fetch_add(item, bits[7].swap(item, x));
    let mut seen = bits[9].load(item);
    loop {
        let found = bits[9].compare_exchange(item, seen, seen.wrapping_mul(x | 1));
        if found == seen {
            break;
        }
        seen = found;
    }
    signed[0].fetch_min(item, x as i64);
    signed[1].fetch_max(item, x as i64);
}

#[test]
fn integers_keep_all_their_bits() -> Result<()> {
    if lacks(LONG_ATOMICS) {
        return Ok(());
    }
    let (queue, mut random) = start()?;
    let x: Vec<_> = (0..1000).map(|_| random.u64(..)).collect();
    let fold = |start, step: fn(u64, u64) -> u64| x.iter().copied().fold(start, step);
    let (ones, sum) = (u64::MAX, fold(0, u64::wrapping_add));
    let expected = [
        sum,
        sum.wrapping_neg(),
        fold(ones, u64::min),
        fold(0, u64::max),
        fold(ones, |all, x| all & !(1 << (x % 59))),
        fold(0, |all, x| all | 32 << (x % 59)),
        fold(0, |all, x| all ^ x),
        0,
        sum,
        fold(1, |all, x| all.wrapping_mul(x | 1)),
    ];
    let signed = x.iter().map(|&x| x as i64);
    let extremes = [signed.clone().min().unwrap(), signed.max().unwrap()];

    let (mut bits, mut signed) = ([0, 0, ones, 0, ones, 0, 0, 0, 0, 1], [0; 2]);
    let mut on_device = (queue.upload(&bits)?, queue.upload(&signed)?);
    combine(
        &queue,
        &queue.upload(&x)?,
        &mut on_device.0,
        &mut on_device.1,
    )?;
    combine::on_host(&x, &mut bits, &mut signed)?;
    let on_device = (queue.download(&on_device.0)?, queue.download(&on_device.1)?);
    for (mut bits, signed) in [on_device, (bits.into(), signed.into())] {
        bits[8] = bits[8].wrapping_add(std::mem::take(&mut bits[7]));
        assert_eq!((&bits[..], &signed[..]), (&expected[..], &extremes[..]));
    }
    Ok(())
}

#[kernel(group = 16)]
fn total(group: &mut Group, #[chunks(16)] x: &Shared<f64>, all: &[Atomic<f64>]) {
    let ours = group.local_atomics(0.0, 1);
    group.each((), |item, ()| {
        ours[0].fetch_add(item, x[item.id()]);
        all[1].fetch_min(item, x[item.id()]);
    });
    group.each((), |item, ()| {
        if item.id() == 0 {
            all[0].fetch_add(item, ours[0].load(item));
        }
    });
}

#[test]
fn doubles_add_up_in_local_and_global_memory() -> Result<()> {
    if lacks(Need::Doubles) || lacks(LONG_ATOMICS) {
        return Ok(());
    }
    let (queue, mut random) = start()?;
    // These sums are exact in any order, and need more than the bits of an `f32`.
    let x: Vec<_> = (0..640)
        .map(|_| random.i64(-1 << 40..1 << 40) as f64)
        .collect();
    let expected = [x.iter().sum(), x.iter().copied().fold(0.0, f64::min)];
    let (mut all, mut on_host) = (queue.zeroed(2)?, [0.0; 2]);
    total(&queue, &queue.upload(&x)?, &mut all)?;
    total::on_host(&x, &mut on_host)?;
    assert_eq!(
        (queue.download(&all)?, on_host),
        (expected.into(), expected)
    );
    Ok(())
}

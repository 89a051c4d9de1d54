//! New memory is zeroed for a Rust kernel, unless the kernel is proved to overwrite all of it.

use claret::vector::{Float2, Float3};
use claret::{Result, Slice};
use claret_kernel::prelude::*;
use fake_driver::Config;

use crate::support::queue;

/// Only `how` 0 is sure to write every element without reading any. `n` is 0.
#[kernel(group = 2)]
fn ones(group: &mut Group, #[chunks(8)] mut y: Shared<u32>, #[fixed] how: u32, n: usize) {
    if how == 1 && group.id() > n {
        return;
    }
    let (rounds, items) = (if how == 2 { n } else { 1 }, if how == 3 { 3 } else { 4 });
    let old = if how == 4 { y[0] } else { 0 };
    for _ in 0..rounds {
        group.each(y.split([(items, 2)], [(2, 1)]), |item, mut own| {
            own.write(0, &[1 + old]);
            match how {
                5 if item.id() != n => {}
                6 => own.write(n, &[1]),
                7 => (0..n).for_each(|_| own.write(1, &[1])),
                8 => own.write(0, &[1]),
                _ => own.write(1, &[1]),
            }
        });
    }
}

#[test]
fn only_an_output_that_is_overwritten_whole_is_not_zeroed() {
    fake_driver::run(Config::new().dirty_memory(), |driver| {
        let queue = queue();
        let fills = || driver.calls("clEnqueueFillBuffer");
        let check = |how: u32, len: usize| -> Result<usize> {
            let (mut y, mut expected, before) = (queue.zeroed(13)?, [0; 13], fills());
            let part: &mut Slice<u32> = &mut y.slice_mut(..len)?;
            ones(&queue, part, how, 0)?;
            ones::on_host(&mut expected[..len], how, 0)?;
            assert_eq!(queue.download(&y)?, expected, "{how}");
            Ok(fills() - before)
        };
        assert_eq!(check(0, 13).unwrap(), 0);
        assert_eq!(check(0, 11).unwrap(), 1, "the rest of the buffer");
        for how in 1..=8 {
            assert_eq!(check(how, 13).unwrap(), 1, "{how}");
        }
    });
}

/// Only `how` 0 and 1 are sure to replace both fields without reading either. `n` is 0.
#[kernel]
fn pairs(item: Item, #[each] y: &mut Float2, x: &[f32], #[fixed] how: u32, n: usize) {
    let ones = Float2::splat(1.0);
    match how {
        0 => *y = ones,
        1 if item.id() > n => *y = ones,
        1 => *y = ones + ones,
        2 => y.x = 1.0,
        3 => *y += ones,
        4 if item.id() > n => *y = ones,
        5 => (0..n).for_each(|_| *y = ones),
        6 if y.y == 0.0 => *y = ones,
        6 => *y = ones + ones,
        7 => *y = Float2::splat(x[x[0] as usize]),
        _ => {}
    }
}

#[test]
fn only_elements_that_every_item_replaces_are_not_zeroed() {
    fake_driver::run(Config::new().dirty_memory(), |driver| {
        let (queue, x) = (queue(), [1.0, 5.0]);
        let input = queue.upload(&x).unwrap();
        let is_zeroed = |how: u32| -> Result<bool> {
            let (mut y, mut expected) = (queue.zeroed(13)?, [Float2::splat(0.0); 13]);
            let calls = driver.calls_during(|| pairs(&queue, &mut y, &input, how, 0).unwrap());
            pairs::on_host(&mut expected, &x, how, 0)?;
            assert_eq!(queue.download(&y)?, expected, "{how}");
            Ok(calls.contains(&"clEnqueueFillBuffer"))
        };
        for how in 0..=8 {
            assert_eq!(is_zeroed(how).unwrap(), how > 1, "{how}");
        }
    });
}

#[test]
fn the_fourth_lane_of_a_vector_of_three_is_zeroed() {
    #[kernel(group = 2)]
    fn threes(group: &mut Group, #[chunks(2)] mut y: Shared<[Float3; 1]>) {
        group.each(y.chunks(1), |_, mut y| y.write(0, &[[Float3::splat(1.0)]]));
    }

    #[kernel]
    fn each_three(#[each] y: &mut Float3) {
        *y = Float3::splat(1.0);
    }

    fake_driver::run(Config::new().dirty_memory(), |_| {
        let queue = queue();
        let (mut y, mut z) = (queue.zeroed(2).unwrap(), queue.zeroed(2).unwrap());
        threes(&queue, &mut y).unwrap();
        each_three(&queue, &mut z).unwrap();
        for written in [y.cast::<[f32; 4]>(), z.cast()] {
            let lanes = queue.download(&written.unwrap()).unwrap();
            assert_eq!(lanes, [[1.0, 1.0, 1.0, 0.0]; 2]);
        }
    });
}

//! New memory is zeroed for a Rust kernel, unless the kernel is proved to overwrite all of it.

use claret::vector::Float3;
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

#[test]
fn the_fourth_lane_of_a_vector_of_three_is_zeroed() {
    #[kernel(group = 2)]
    fn threes(group: &mut Group, #[chunks(2)] mut y: Shared<[Float3; 1]>) {
        group.each(y.chunks(1), |_, mut y| y.write(0, &[[Float3::splat(1.0)]]));
    }

    fake_driver::run(Config::new().dirty_memory(), |_| {
        let queue = queue();
        let mut y = queue.zeroed(2).unwrap();
        threes(&queue, &mut y).unwrap();
        let lanes = queue.download(&y.cast::<[f32; 4]>().unwrap()).unwrap();
        assert_eq!(lanes, [[1.0, 1.0, 1.0, 0.0]; 2]);
    });
}

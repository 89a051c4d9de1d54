//! References, copies and the layout of memory, on the device and on the host.

#![forbid(unsafe_code)]

use claret::{Element, Result};
use claret_kernel::prelude::*;

use crate::start;

#[device]
#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(C)]
struct Mixed {
    small: [u8; 2],
    short: u16,
    float: f32,
    long: i64,
}

const TABLE: [Mixed; 2] = [
    Mixed {
        small: [1, 2],
        short: 3,
        float: 4.0,
        long: 5,
    },
    Mixed {
        small: [6, 7],
        short: 8,
        float: f32::INFINITY,
        long: -9,
    },
];

#[kernel(items = [3, 4, 5])]
fn mix(item: Item, #[each] own: &mut Mixed, given: Option<(u8, bool)>) {
    let other = TABLE[item.id() % 2];
    own.long += other.long + (100 * item.x() + 10 * item.y() + item.z()) as i64;
    own.float = other.float;
    if let Some((value, true)) = given {
        own.small[item.z() % 2] = value + other.small[1];
    }
}

#[test]
fn structs_of_mixed_sizes_in_buffers_and_tables_on_three_axes() -> Result<()> {
    let (queue, _) = start()?;
    let mut expected = [TABLE[0]; 60];
    let mut on_device = queue.upload(&expected)?;
    mix(&queue, &mut on_device, Some((20, true)))?;
    mix::on_host(&mut expected, Some((20, true)))?;
    assert_eq!(
        expected[59],
        Mixed {
            small: [27, 2],
            short: 3,
            float: f32::INFINITY,
            long: 230
        }
    );
    assert_eq!(queue.download(&on_device)?, expected);
    Ok(())
}

#[device]
fn add_positions(values: &mut [u32]) {
    for (at, value) in values.iter_mut().enumerate() {
        *value += at as u32;
    }
}

#[device]
fn or_first(all: &[u32], at: usize) -> &u32 {
    if at < all.len() {
        return &all[at];
    }
    &all[0]
}

#[kernel]
fn borrow(#[each] y: &mut [u32; 6], #[each] x: u32, all: &[u32]) {
    let at = x as usize;
    let mut values = [x, 1, 2, 3];
    add_positions(&mut values);
    let copy = values;
    add_positions(&mut values[1..]);

    let mut step = x;
    let add_old_step = move |value: u32| value + step;
    step += 5;

    let mut best = None;
    for (position, &value) in all.iter().enumerate() {
        match &mut best {
            Some((at, most)) if value ^ x > *most => (*at, *most) = (position, value ^ x),
            None => best = Some((position, value ^ x)),
            Some(_) => {}
        }
    }

    let (mut rest, mut path) = (all, 0);
    while rest.len() > 1 {
        let (left, right) = rest.split_at(rest.len() / 2);
        rest = if right[0] > x { left } else { right };
        path += rest[0];
    }

    let best = best.unwrap().0 as u32;
    *y = [
        values[at % 4],
        copy[at % 4],
        add_old_step(step),
        best,
        path,
        *or_first(all, 3 * at),
    ];
}

#[test]
fn references_see_changes_and_copies_do_not() -> Result<()> {
    let (queue, mut random) = start()?;
    let x: Vec<u32> = (0..50).map(|_| random.u32(..30)).collect();
    let (on_device, mut y, mut expected) = (queue.upload(&x)?, queue.zeroed(50)?, [[0; 6]; 50]);
    borrow(&queue, &mut y, &on_device, &on_device)?;
    borrow::on_host(&mut expected, &x, &x)?;
    assert_eq!(queue.download(&y)?, expected);
    Ok(())
}

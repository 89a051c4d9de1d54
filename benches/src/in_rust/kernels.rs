//! The kernels in Rust. `by_hand.cl` has the same algorithms.

#![forbid(unsafe_code)]

use claret::vector::Float4;
use claret_kernel::prelude::*;

#[kernel]
pub fn saxpy(#[each] y: &mut f32, #[each] x: f32, a: f32) {
    *y += a * x;
}

#[kernel(items = [n, n])]
pub fn stencil(item: Item, #[each] y: &mut f32, x: &[f32], n: usize) {
    let at = item.id();
    let is_inside = item.x() > 0 && item.y() > 0 && item.x() + 1 < n && item.y() + 1 < n;
    *y = match is_inside {
        true => x[at - n] + x[at + n] + x[at - 1] + x[at + 1] - 4.0 * x[at],
        false => 0.0,
    };
}

#[kernel]
pub fn nbody(#[each] pull: &mut Float4, #[each] own: Float4, bodies: &[Float4]) {
    let mut sum = Float4::splat(0.0);
    for &body in bodies {
        let gap = body - own;
        let square = gap.x * gap.x + gap.y * gap.y + gap.z * gap.z + 0.01;
        sum += gap * (body.w / (square * square.sqrt()));
    }
    *pull = sum;
}

#[kernel(items = [n, n])]
pub fn naive_matmul(item: Item, #[each] c: &mut f32, a: &[f32], b: &[f32], n: usize) {
    *c = (0..n)
        .map(|k| a[item.y() * n + k] * b[k * n + item.x()])
        .sum();
}

#[kernel]
pub fn sparse(
    row: Item,
    #[each] y: &mut f32,
    starts: &[u32],
    columns: &[u32],
    entries: &[f32],
    x: &[f32],
) {
    let span = starts[row.id()] as usize..starts[row.id() + 1] as usize;
    *y = 0.0;
    for (&column, entry) in columns[span.clone()].iter().zip(&entries[span]) {
        *y += entry * x[column as usize];
    }
}

/// `n` is a multiple of 32.
#[kernel(group = 256)]
pub fn transpose(group: &mut Group, #[tiles(32, 32, n)] mut y: Shared<f32>, x: &[f32], n: usize) {
    let corner = 32 * (group.x() * n + group.y());
    let mut tile = group.local(0.0, 32 * 33);
    let rows = tile.split([(32, 1), (8, 33)], [(4, 8 * 33)]);
    group.each(rows, |item, mut own| {
        #[unroll]
        for i in 0..4 {
            own[i] = x[corner + (item.id() / 32 + 8 * i) * n + item.id() % 32];
        }
    });
    group.each(y.interleaved(4), |item, mut own| {
        #[unroll]
        for i in 0..4 {
            own[i] = tile[33 * (item.id() % 32) + item.id() / 32 + 8 * i];
        }
    });
}

#[kernel(items = [n, n])]
pub fn mandelbrot(item: Item, #[each] steps: &mut u32, n: usize, step: f32) {
    let (cx, cy) = (item.x() as f32 * step - 2.0, item.y() as f32 * step - 1.5);
    let (mut x, mut y) = (cx, cy);
    *steps = 0;
    while *steps < 256 && x * x + y * y <= 4.0 {
        (x, y) = (x * x - y * y + cx, 2.0 * x * y + cy);
        *steps += 1;
    }
}

/// The first word of the SHA-1 of the item's number.
#[kernel]
pub fn hash(item: Item, #[each] digest: &mut u32) {
    let mut w = [0u32; 16];
    (w[0], w[1], w[15]) = (item.id() as u32, 0x8000_0000, 32);
    let [mut a, mut b, mut c, mut d, mut e] = [
        0x6745_2301u32,
        0xefcd_ab89,
        0x98ba_dcfe,
        0x1032_5476,
        0xc3d2_e1f0,
    ];
    #[unroll]
    for t in 0..80 {
        if t >= 16 {
            w[t % 16] =
                (w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ w[t % 16]).rotate_left(1);
        }
        let (mixed, constant) = match t / 20 {
            0 => (b & c | !b & d, 0x5a82_7999),
            1 => (b ^ c ^ d, 0x6ed9_eba1),
            2 => (b & c | b & d | c & d, 0x8f1b_bcdc),
            _ => (b ^ c ^ d, 0xca62_c1d6),
        };
        let new = a
            .rotate_left(5)
            .wrapping_add(mixed)
            .wrapping_add(e)
            .wrapping_add(constant)
            .wrapping_add(w[t % 16]);
        (a, b, c, d, e) = (new, a, b.rotate_left(30), c, d);
    }
    *digest = a.wrapping_add(0x6745_2301);
}

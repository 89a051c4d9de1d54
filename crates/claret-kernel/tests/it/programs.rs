//! Whole programs of the kinds that people write, against serial code.

#![forbid(unsafe_code)]

use claret::image::{Rgba, Unorm8};
use claret::vector::Float2;
use claret::{Element, Result};
use claret_kernel::Sampler;
use claret_kernel::prelude::*;
use skips::{Need, lacks};

use crate::{assert_close, floats, start};

#[device]
#[derive(Clone, Copy, Element)]
#[repr(C)]
struct Atom {
    position: Float2,
    force: Float2,
}

/// A periodic square has this many cells on a side, each as wide as the cutoff of 1.
const SIDE: i32 = 6;
const NOBODY: u32 = u32::MAX;

#[device]
fn cell_of(position: Float2, dx: i32, dy: i32) -> usize {
    let (x, y) = (position.x as i32 + dx, position.y as i32 + dy);
    (y.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as usize
}

#[device]
fn repulsion(on: Float2, from: Float2) -> Float2 {
    let gap = (on - from).map(|gap| gap - SIDE as f32 * (gap / SIDE as f32).round());
    gap * (1.0 - gap.x * gap.x - gap.y * gap.y).max(0.0)
}

#[kernel]
fn link(item: Item, #[each] next: &mut u32, #[each] position: Float2, heads: &[Atomic<u32>]) {
    *next = heads[cell_of(position, 0, 0)].swap(item, item.id() as u32);
}

#[kernel]
fn forces(#[each] atom: &mut Atom, positions: &[Float2], heads: &[u32], next: &[u32]) {
    for dy in -1..=1 {
        for dx in -1..=1 {
            let mut other = heads[cell_of(atom.position, dx, dy)];
            while other != NOBODY {
                atom.force += repulsion(atom.position, positions[other as usize]);
                other = next[other as usize];
            }
        }
    }
}

#[test]
fn molecular_dynamics_with_cell_lists() -> Result<()> {
    let (queue, mut random) = start()?;
    let all: Vec<_> = (0..300)
        .map(|_| Float2::new(random.f32(), random.f32()) * 5.999)
        .collect();
    let resting = |&position| Atom {
        position,
        force: Float2::default(),
    };
    let mut atoms = queue.upload(&all.iter().map(resting).collect::<Vec<_>>())?;
    let (positions, mut heads, mut next) = (
        queue.upload(&all)?,
        queue.filled(NOBODY, 36)?,
        queue.zeroed(300)?,
    );
    link(&queue, &mut next, &positions, &mut heads)?;
    forces(&queue, &mut atoms, &positions, &heads, &next)?;
    for atom in queue.download(&atoms)? {
        let expected = all.iter().fold(Float2::default(), |sum, &from| {
            sum + repulsion(atom.position, from)
        });
        assert_close(atom.force.as_ref(), expected.as_ref(), 1e-5);
    }
    Ok(())
}

const VELOCITIES: [(i32, i32); 9] = [
    (0, 0),
    (1, 0),
    (0, 1),
    (-1, 0),
    (0, -1),
    (1, 1),
    (-1, 1),
    (-1, -1),
    (1, -1),
];

#[device]
fn collide(f: [f32; 9]) -> [f32; 9] {
    let density: f32 = f.iter().sum();
    let (mut ux, mut uy) = (0.0, 0.0);
    for (f, (x, y)) in f.iter().zip(VELOCITIES) {
        ux += f * x as f32 / density;
        uy += f * y as f32 / density;
    }
    std::array::from_fn(|q| {
        let (x, y) = VELOCITIES[q];
        let (weight, along) = (
            [4.0 / 9.0, 1.0 / 9.0, 1.0 / 36.0][(x * x + y * y) as usize],
            x as f32 * ux + y as f32 * uy,
        );
        let settled = weight
            * density
            * (1.0 + 3.0 * along + 4.5 * along * along - 1.5 * (ux * ux + uy * uy));
        f[q] + 0.6 * (settled - f[q])
    })
}

#[kernel(items = [width, height])]
fn boltzmann(
    item: Item,
    #[planes(9)] mut new: Part<f32>,
    old: &[f32],
    width: usize,
    height: usize,
) {
    let arrived = std::array::from_fn(|q| {
        let x = (item.x() as i32 - VELOCITIES[q].0).rem_euclid(width as i32) as usize;
        let y = (item.y() as i32 - VELOCITIES[q].1).rem_euclid(height as i32) as usize;
        old[(q * height + y) * width + x]
    });
    for (q, f) in collide(arrived).into_iter().enumerate() {
        new[q] = f;
    }
}

#[test]
fn a_lattice_boltzmann_step() -> Result<()> {
    let (queue, mut random) = start()?;
    let old: Vec<f32> = floats(&mut random, 9 * 600)
        .iter()
        .map(|noise| 0.1 + 0.01 * noise)
        .collect();
    let (mut streamed, mut expected) = (vec![[0.0; 9]; 600], old.clone());
    for (at, &f) in old.iter().enumerate() {
        let (q, (dx, dy), at) = (at / 600, VELOCITIES[at / 600], at as i32 % 600);
        streamed[((at / 30 + dy + 20) % 20 * 30 + (at + dx + 30) % 30) as usize][q] = f;
    }
    (0..9 * 600).for_each(|at| expected[at] = collide(streamed[at % 600])[at / 600]);
    let (mut on_host, mut new) = (old.clone(), queue.zeroed(old.len())?);
    boltzmann::on_host(&mut on_host, &old, 30, 20)?;
    assert_eq!(on_host, expected);
    let old = queue.upload(&old)?;
    boltzmann(&queue, &mut new, &old, 30, 20)?;
    assert_close(&queue.download(&new)?, &expected, 1e-6);
    assert!(!boltzmann::source(&queue, &mut new, &old, 30, 20)?.contains("claret_fail"));
    Ok(())
}

#[kernel]
fn undistort(
    item: Item,
    #[pixels(Rgba<Unorm8>)] out: &mut [f32; 4],
    photo: &Picture<Rgba<Unorm8>>,
    strength: f32,
) {
    let middle = Float2::new(photo.width() as f32, photo.height() as f32) * 0.5;
    let from_middle = Float2::new(item.x() as f32, item.y() as f32) + 0.5 - middle;
    let from =
        middle + from_middle * (1.0 + strength * (from_middle.x.powi(2) + from_middle.y.powi(2)));
    *out = photo.sample(Sampler::LINEAR, from.x, from.y);
}

#[test]
fn a_lens_correction() -> Result<()> {
    if lacks(Need::Images) {
        return Ok(());
    }
    let (queue, _) = start()?;
    // Blending a ramp gives back the coordinates that were sampled.
    let ramp: Vec<_> = (0..40 * 30)
        .map(|at| [(at % 40 * 6) as u8, (at / 40 * 8) as u8, 0, 255])
        .collect();
    let (photo, mut out) = (
        claret::Image2d::upload(&queue, [40, 30], &ramp)?,
        claret::Image2d::upload(&queue, [40, 30], &ramp)?,
    );
    undistort(&queue, &mut out, &photo, 4e-4)?;
    let mut on_host = Picture::new([40, 30], ramp.clone())?;
    undistort::on_host(&mut on_host, &Picture::new([40, 30], ramp)?, 4e-4)?;
    for pixels in [&queue.download_image(&out)?[..], on_host.pixels()] {
        for (at, pixel) in pixels.iter().enumerate() {
            let (x, y) = ((at % 40) as f32 - 19.5, (at / 40) as f32 - 14.5);
            let stretch = 1.0 + 4e-4 * (x * x + y * y);
            let expected = [
                6.0 * (x * stretch + 19.5).clamp(0.0, 39.0),
                8.0 * (y * stretch + 14.5).clamp(0.0, 29.0),
            ];
            assert!(
                (0..2).all(|c| (pixel[c] as f32 - expected[c]).abs() < 1.6),
                "{pixel:?} for {expected:?}"
            );
        }
    }
    Ok(())
}

/// The first word of the SHA-1 of a number's four bytes.
#[device]
fn sha1(nonce: u32) -> u32 {
    let mut words = [0u32; 80];
    (words[0], words[1], words[15]) = (nonce, 0x8000_0000, 32);
    for at in 16..80 {
        words[at] =
            (words[at - 3] ^ words[at - 8] ^ words[at - 14] ^ words[at - 16]).rotate_left(1);
    }
    let [mut a, mut b, mut c, mut d, mut e] = [
        0x6745_2301u32,
        0xefcd_ab89,
        0x98ba_dcfe,
        0x1032_5476,
        0xc3d2_e1f0,
    ];
    for (round, word) in words.into_iter().enumerate() {
        let (mixed, constant) = match round {
            0..20 => (b & c | !b & d, 0x5a82_7999),
            20..40 => (b ^ c ^ d, 0x6ed9_eba1),
            40..60 => (b & c | b & d | c & d, 0x8f1b_bcdc),
            _ => (b ^ c ^ d, 0xca62_c1d6),
        };
        let new = a
            .rotate_left(5)
            .wrapping_add(mixed)
            .wrapping_add(e)
            .wrapping_add(constant)
            .wrapping_add(word);
        (a, b, c, d, e) = (new, a, b.rotate_left(30), c, d);
    }
    a.wrapping_add(0x6745_2301)
}

#[kernel(items = tries)]
fn search(item: Item, found: &Append<u32>, tries: usize, zeros: u32) {
    if sha1(item.id() as u32).leading_zeros() >= zeros {
        found.push(item, item.id() as u32);
    }
}

#[test]
fn a_search_for_hashes_with_leading_zeros() -> Result<()> {
    // From `printf abcd | sha1sum`.
    assert_eq!(sha1(u32::from_be_bytes(*b"abcd")), 0x81fe_8bfe);
    let (queue, _) = start()?;
    let mut list = List::new(&queue, 100)?;
    search(&queue, &mut list, 3000, 8)?;
    let mut found = list.download(&queue)?;
    found.sort();
    assert_eq!(
        found,
        (0..3000)
            .filter(|&nonce| sha1(nonce) < 1 << 24)
            .collect::<Vec<_>>()
    );
    assert!(found.len() > 3);
    Ok(())
}

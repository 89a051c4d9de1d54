use claret_algo::prelude::*;
use claret_algo::{Float, Scalar};
use skips::{Need, lacks};

use crate::support::{assert_same, queue};

/// Philox4x32-10 as its paper gives it.
fn philox(mut counter: [u32; 4], mut key: [u32; 2]) -> [u32; 4] {
    for _ in 0..10 {
        let (a, b) = (
            u64::from(counter[0]) * 0xd251_1f53,
            u64::from(counter[2]) * 0xcd9e_8d57,
        );
        counter = [
            (b >> 32) as u32 ^ counter[1] ^ key[0],
            b as u32,
            (a >> 32) as u32 ^ counter[3] ^ key[1],
            a as u32,
        ];
        key = [
            key[0].wrapping_add(0x9e37_79b9),
            key[1].wrapping_add(0xbb67_ae85),
        ];
    }
    counter
}

const RANDOM: (u64, u64) = (0x299f_31d0_a409_3822, 0x0370_7344_1319_8a2e);

fn words(len: usize) -> Vec<u32> {
    let blocks = (0..).map(|at| {
        philox(
            [at, 0, 0x1319_8a2e, 0x0370_7344],
            [0xa409_3822, 0x299f_31d0],
        )
    });
    blocks.flatten().take(len).collect()
}

fn long_words(len: usize) -> Vec<u64> {
    words(2 * len)
        .chunks(2)
        .map(|pair| u64::from(pair[0]) | u64::from(pair[1]) << 32)
        .collect()
}

fn random() -> Random {
    Random::new(RANDOM.0).stream(RANDOM.1)
}

fn uniform<T: Scalar>(random: Random, len: usize) -> Vec<T> {
    queue()
        .download(&random.uniform::<T>(len).collect(queue()).unwrap())
        .unwrap()
}

#[test]
fn kernels_in_rust_draw_the_same_numbers() {
    let in_kernels = claret_kernel::Random::new(RANDOM.0).stream(RANDOM.1);
    assert_eq!(
        Vec::from_iter((0..99).map(|at| in_kernels.bits(at))),
        words(99)
    );
    let floats = Vec::from_iter((0..99).map(|at| in_kernels.uniform(at)));
    assert_eq!(floats, uniform::<f32>(random(), 99));
}

#[test]
fn philox_gives_its_published_values() {
    let zeros = [0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8];
    assert_eq!(philox([0; 4], [0; 2]), zeros);
    assert_eq!(
        philox([!0; 4], [!0; 2]),
        [0x408f_276d, 0x41c8_3b0e, 0xa20b_c7c6, 0x6d54_51fd]
    );
    let pi = philox(
        [0x243f_6a88, 0x85a3_08d3, 0x1319_8a2e, 0x0370_7344],
        [0xa409_3822, 0x299f_31d0],
    );
    assert_eq!(pi, [0xd16c_fe09, 0x94fd_cceb, 0x5001_e420, 0x2412_6ea1]);

    assert_eq!(uniform::<u32>(Random::new(0), 4), zeros);
    // The C++ standard requires this of the 10,000th result of a default `philox4x32`.
    assert_eq!(
        uniform::<u32>(Random::new(20_111_115), 10_000)[9_999],
        1_955_073_260
    );
    assert_same(&uniform::<u32>(random(), 1003), &words(1003), "u32");
}

#[test]
fn wide_integers_and_floats_are_made_of_those_words() {
    let both = random()
        .uniform::<u64>(1003)
        .zip(random().uniform::<f32>(1003));
    let (longs, floats) = both.collect(queue()).unwrap();
    assert_same(&queue().download(&longs).unwrap(), &long_words(1003), "u64");
    let expected: Vec<_> = words(1003)
        .iter()
        .map(|word| (word >> 8) as f32 / 16_777_216.0)
        .collect();
    assert_same(&queue().download(&floats).unwrap(), &expected, "f32");
}

/// Checks normal numbers against Box-Muller on `units`, and returns a digest of their bits.
fn check_normal<T: Float + Into<f64>>(units: Vec<f64>, tolerance: f64) -> u64 {
    let got = queue()
        .download(&random().normal::<T>(units.len()).collect(queue()).unwrap())
        .unwrap();
    let transform = |pair: &[f64]| {
        let (radius, angle) = (
            (-2.0 * (1.0 - pair[0]).ln()).sqrt(),
            std::f64::consts::TAU * pair[1],
        );
        [radius * angle.cos(), radius * angle.sin()]
    };
    for (&got, expected) in got.iter().zip(units.chunks(2).flat_map(transform)) {
        assert!(
            (got.into() - expected).abs() < tolerance,
            "{got:?} for {expected}"
        );
    }
    got.into_iter().fold(0, |digest: u64, x| {
        digest.rotate_left(5) ^ x.into().to_bits()
    })
}

#[test]
fn normal_numbers_follow_box_muller_and_have_the_same_bits_on_every_device() {
    // Accuracy is checked against the host. The digests only pin the last bits across devices.
    let units = words(2000)
        .iter()
        .map(|word| f64::from(word >> 8) / 2f64.powi(24))
        .collect();
    assert_eq!(check_normal::<f32>(units, 3e-6), 3_456_491_363_487_843_843);
    if lacks(Need::Doubles) {
        return;
    }
    let units = long_words(2000)
        .iter()
        .map(|word| (word >> 11) as f64 / 2f64.powi(53))
        .collect();
    assert_eq!(check_normal::<f64>(units, 1e-14), 9_887_355_684_892_656_907);
}

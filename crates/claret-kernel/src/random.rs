//! Random numbers from Philox4x32-10 (Salmon and others, "Parallel random numbers: as easy as
//! 1, 2, 3", 2011).

use crate::device;

/// A seeded source of random numbers. Each is a function of the seed, the stream and a position, so
/// items need no state. They are not fit for cryptography.
///
/// The uniform numbers have the same bits on every device and on the host, and are those of
/// claret-algo's `Random` at the same position.
#[device]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Random {
    seed: u64,
    stream: u64,
}

#[device]
impl Random {
    /// Stream 0 of a seed.
    pub fn new(seed: u64) -> Self {
        Self { seed, stream: 0 }
    }

    /// Another stream of the same seed, independent of the rest.
    #[must_use]
    pub fn stream(self, stream: u64) -> Self {
        Self { stream, ..self }
    }

    /// The four words at positions `4 * counter` and up, for the cost of one.
    pub fn block(self, counter: u64) -> [u32; 4] {
        let halves = |whole: u64| [whole as u32, (whole >> 32) as u32];
        let ([a, b], [c, d], mut key) = (halves(counter), halves(self.stream), halves(self.seed));
        let mut words = [a, b, c, d];
        #[unroll]
        for _ in 0..10 {
            let [low_0, high_0] = halves(words[0] as u64 * 0xd251_1f53);
            let [low_2, high_2] = halves(words[2] as u64 * 0xcd9e_8d57);
            words = [
                high_2 ^ words[1] ^ key[0],
                low_2,
                high_0 ^ words[3] ^ key[1],
                low_0,
            ];
            key = [
                key[0].wrapping_add(0x9e37_79b9),
                key[1].wrapping_add(0xbb67_ae85),
            ];
        }
        words
    }

    /// The word at a position.
    pub fn bits(self, position: usize) -> u32 {
        let [a, b, c, d] = self.block(position as u64 / 4);
        match position % 4 {
            0 => a,
            1 => b,
            2 => c,
            _ => d,
        }
    }

    /// A number from 0 up to but not including 1.
    pub fn uniform(self, position: usize) -> f32 {
        (self.bits(position) >> 8) as f32 * (1.0 / 16_777_216.0)
    }

    /// A number from the normal distribution of mean 0 and standard deviation 1. Devices may differ
    /// in its last bits.
    pub fn normal(self, position: usize) -> f32 {
        let radius = (-2.0 * (1.0 - self.uniform(position & !1)).ln()).sqrt();
        let angle = std::f32::consts::TAU * self.uniform(position | 1);
        radius
            * if position.is_multiple_of(2) {
                angle.cos()
            } else {
                angle.sin()
            }
    }
}

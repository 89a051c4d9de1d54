//! Sizes that a driver cuts to 32 bits, while it reports success.

use super::Quirk;
use crate::Device;

/// The most bytes in one command. NVIDIA's driver cuts a fill of more than 4 GiB short.
pub(crate) const LARGEST_PART: usize = 1 << 30;

/// A pipe's sizes have 32 bits in the API, and Intel's CPU runtime computes its bytes in as many,
/// with a header. It allocates whatever that wraps to.
pub(crate) const LARGEST_PIPE: usize = 4095 << 20;

/// How many bits the driver keeps of a launch's size and offset on one axis.
pub(in crate::driver) fn bits_of_an_axis(device: &Device) -> u32 {
    match device.quirks().contains(Quirk::CutsLaunches) {
        true => 32,
        false => usize::BITS,
    }
}

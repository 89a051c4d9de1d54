//! The order in which devices are preferred.

use crate::{Device, DeviceType, Version};

/// The platforms that drive other makers' GPUs, often beside the maker's own driver. Their figures
/// cannot be compared with its: from RDNA on, AMD counts half the compute units that Mesa does.
const THIRD_PARTIES: [&str; 5] = [
    "Clover",
    "OpenCLOn12",
    "Portable Computing Language",
    "clvk",
    "rusticl",
];

/// Greater is better, and an earlier field counts for more than all later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Merit {
    pub(super) tier: Tier,
    has_makers_driver: bool,
    speed: u64,
}

/// Devices of one platform and one tier can stand in for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tier {
    has_compiler: bool,
    /// The algorithms need it, and so do fills and the full checks of typed kernels.
    has_opencl_1_2: bool,
    class: Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Other,
    /// They are often emulators, or need hours to compile a kernel.
    Accelerator,
    Cpu,
    IntegratedGpu,
    DiscreteGpu,
}

/// What a device's merit is worked out from.
#[derive(Clone, Copy)]
struct Facts<'a> {
    platform: &'a str,
    version: Version,
    has_compiler: bool,
    class: Class,
    compute_units: u32,
    megahertz: u32,
}

impl Merit {
    pub(super) fn of(device: &Device) -> Self {
        let class = match device.kind() {
            _ if device.is_gpu() && !device.shares_host_memory() => Class::DiscreteGpu,
            _ if device.is_gpu() => Class::IntegratedGpu,
            _ if device.is_cpu() => Class::Cpu,
            kind if kind.contains(DeviceType::ACCELERATOR) => Class::Accelerator,
            _ => Class::Other,
        };
        Self::from(Facts {
            platform: device.platform().name(),
            version: device.version(),
            has_compiler: device.has_compiler().unwrap_or(false),
            class,
            compute_units: device.compute_units(),
            megahertz: device.max_clock_frequency().unwrap_or(0),
        })
    }
}

impl From<Facts<'_>> for Merit {
    fn from(facts: Facts<'_>) -> Self {
        Self {
            tier: Tier {
                has_compiler: facts.has_compiler,
                has_opencl_1_2: facts.version >= Version::V1_2,
                class: facts.class,
            },
            has_makers_driver: facts.class <= Class::Cpu
                || !THIRD_PARTIES.contains(&facts.platform),
            speed: u64::from(facts.compute_units) * u64::from(facts.megahertz.max(1)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_radeon_goes_to_rocm_then_rusticl_and_to_clover_only_after_the_cpu() {
        let merit = |platform, (major, minor), class, compute_units| {
            Merit::from(Facts {
                platform,
                version: Version::new(major, minor),
                has_compiler: true,
                class,
                compute_units,
                megahertz: 2400,
            })
        };
        let amd = "AMD Accelerated Parallel Processing";
        let best_first = [
            merit(amd, (2, 0), Class::DiscreteGpu, 48),
            merit(amd, (2, 0), Class::DiscreteGpu, 16),
            merit("rusticl", (3, 0), Class::DiscreteGpu, 96),
            merit(
                "Intel(R) OpenCL Graphics",
                (3, 0),
                Class::IntegratedGpu,
                128,
            ),
            merit("Portable Computing Language", (3, 0), Class::Cpu, 32),
            merit("Intel(R) OpenCL", (3, 0), Class::Cpu, 16),
            merit("Clover", (1, 1), Class::DiscreteGpu, 96),
        ];
        assert!(best_first.is_sorted_by(|a, b| a > b), "{best_first:#?}");
    }
}

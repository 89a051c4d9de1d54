//! The drivers that claret's test suite passes on, which need no checks.

use crate::Device;

/// A platform's name, and how the names of its tested devices and its version begin.
const TESTED: &[(&str, &str, &str)] = &[
    ("Portable Computing Language", "pthread-", "3.1"),
    ("Portable Computing Language", "cpu-", "7.1"),
    ("Intel(R) OpenCL", "", "2026.22"),
    ("Oclgrind", "", "Oclgrind 21.10"),
    ("rusticl", "llvmpipe", "25.0"),
    ("rusticl", "llvmpipe", "26.1"),
    ("NVIDIA CUDA", "", "580"),
];

/// Whether claret's tests have passed on this device's driver and version.
pub fn is_tested(device: &Device) -> bool {
    // For another system or processor, the same driver is another build with another back end.
    cfg!(all(target_os = "linux", target_arch = "x86_64"))
        && is_listed(
            device.platform().name(),
            device.name(),
            device.driver_version(),
        )
}

/// Whether operations on `device` are checked before their first use: they are unless it
/// [is tested](is_tested), or as `CLARET_CHECKS` says. A context asks this once, when it is made.
pub fn are_needed(device: &Device) -> bool {
    match std::env::var_os("CLARET_CHECKS") {
        Some(value) if value.eq_ignore_ascii_case("off") => false,
        Some(value) if value.eq_ignore_ascii_case("always") => true,
        _ => !is_tested(device),
    }
}

fn is_listed(platform: &str, device: &str, version: &str) -> bool {
    TESTED.iter().any(|&(name, device_start, version_start)| {
        let rest = version.strip_prefix(version_start);
        platform == name
            && device.starts_with(device_start)
            && rest.is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()))
    })
}

#[cfg(test)]
mod tests {
    use super::is_listed;

    #[test]
    fn only_the_same_version_on_the_same_kind_of_device_is_tested() {
        const POCL: &str = "Portable Computing Language";
        assert!(is_listed(POCL, "pthread-haswell", "3.1+debian"));
        assert!(!is_listed(POCL, "pthread-haswell", "3.10"));
        assert!(!is_listed(POCL, "NVIDIA H200", "7.1"));
        assert!(is_listed("rusticl", "llvmpipe (LLVM 19)", "25.0.7-2"));
        assert!(!is_listed("rusticl", "AMD Radeon RX 7600", "25.0.7-2"));
        assert!(is_listed("NVIDIA CUDA", "NVIDIA H200", "580.178"));
        assert!(!is_listed("NVIDIA CUDA", "NVIDIA H200", "575.57"));
    }
}

//! Which driver has which bug.
//!
//! Only the bugs that must be known before a call are here. A workaround that reacts to a refusal,
//! or costs nothing, applies to every driver.

use std::ops::RangeBounds;

use crate::{Device, DeviceType, Version};

/// What the table knows of a device.
pub(in crate::driver) struct Driver<'a> {
    pub(in crate::driver) platform: &'a str,
    pub(in crate::driver) device: &'a str,
    pub(in crate::driver) vendor: &'a str,
    /// The driver's own version, if it can be read.
    pub(in crate::driver) version: Option<Version>,
    pub(in crate::driver) kind: DeviceType,
    pub(in crate::driver) extensions: &'a [String],
}

/// Declares [`Quirk`] from rows of `Name if condition;`, where the condition is on a [`Driver`].
macro_rules! quirks {
    (|$driver:ident| $($(#[$doc:meta])* $name:ident if $condition:expr;)*) => {
        /// A bug that some drivers have. Only this layer can ask about one.
        #[derive(Clone, Copy, Debug)]
        pub(in crate::driver) enum Quirk { $($(#[$doc])* $name,)* }

        const TABLE: &[(Quirk, fn(&Driver<'_>) -> bool)] = &[$((Quirk::$name, |$driver| $condition)),*];
    };
}

quirks! { |driver|
    /// See [`super::spinning_callbacks`].
    SpinsForCallbacks if driver.is_nvidia();
    /// See [`super::kept_pointers`].
    KeepsPointers if driver.is_nvidia();
    /// See [`super::overstated_local_memory`].
    OverstatesLocalMemory if driver.is_nvidia();
    /// See [`super::slow_pageable_transfers`].
    SlowPageableTransfers if driver.is_nvidia();
    /// See [`super::truncated_sizes`]. AMD's driver, Intel's for GPUs and clvk all have it, so any
    /// other driver of a GPU is taken to, unless it is known not to.
    CutsLaunches if driver.drives_a_gpu() && !driver.is_nvidia();
    /// See [`super::profiling_times`].
    ProfilesInTicks if driver.platform == "Apple" && driver.vendor == "Apple";
    /// See [`super::forgotten_maps`].
    OneMapAtAnAddress if driver.platform == "clvk";
    /// See [`super::compiles_at_launch`].
    CompilesAtLaunch if driver.is_pocl() || driver.is_rusticl();
    /// See [`super::hidden_failures`]. PoCL 3.1 is as quiet, but fails nothing unless a wait list
    /// does.
    HidesFailures if driver.is_pocl() && driver.may_be(Version::new(4, 0)..);
    /// See [`super::slow_event_calls`].
    SlowStatus if driver.is_nvidia();
    /// See [`super::slow_event_calls`].
    SlowWaits if driver.is_pocl() || driver.is_intel_cpu_runtime();
    /// See [`super::freed_samplers`].
    FreesSamplersEarly if driver.is_pocl();
    /// See [`super::misread_arguments`].
    ShiftsAlignedStructs if driver.is_pocl_on_the_host() && cfg!(target_arch = "x86");
    /// See [`super::misread_arguments`].
    MistakesTypedefs if driver.is_pocl();
    /// See [`super::misread_arguments`].
    MisreadsPackedArguments if driver.is_rusticl();
    /// See [`super::compilers`].
    HidesWarnings if driver.is_rusticl();
    /// See [`super::wrong_fills`]. It was seen in 3.1, and is gone in 7.
    CannotFillOverBuffer if driver.is_pocl() && driver.may_be(..Version::new(7, 0));
    /// See [`super::crashes_at_exit`].
    UnmapsRaceExit if driver.is_intel_cpu_runtime();
    /// See [`super::crashes_at_exit`].
    FragileOutOfOrder if driver.is_intel_cpu_runtime();
    /// See [`super::compilers`]. It was seen in 25.0, and is gone in 26.1.
    DropsStructStores if driver.is_rusticl() && driver.may_be(..Version::new(26, 1));
    /// See [`super::wrong_image_copies`].
    MisplacesImageCopies if driver.is_rusticl();
    /// See [`super::stack_overflow`].
    RunsGroupsOnAStack if driver.is_pocl_on_the_host();
    /// See [`super::fragile_sub_buffers`].
    KeepsOwnSubBuffers if driver.is_pocl() && driver.may_be(Version::new(7, 0)..);
    /// See [`super::profiling_times`].
    TimesWithoutProfiling if driver.is_rusticl();
    /// See [`super::compilers`].
    FmaKeepsNegativeZero if driver.is_rusticl();
    /// See [`super::compilers`]. It was seen in 26.1, and only 25.0 is known to be free of it.
    IgnoresGuardsOfLoads
        if driver.device.starts_with("llvmpipe") && driver.version != Some(Version::new(25, 0));
    /// See [`super::overlooked_gaps`].
    OverlooksGaps if driver.is_rusticl();
    /// See [`super::wrong_fills`].
    WrongFills if driver.platform == "Apple";
}

impl Driver<'_> {
    /// Rusticl, PoCL and clvk give the vendor id of NVIDIA's cards too, but not this extension.
    fn is_nvidia(&self) -> bool {
        self.extensions
            .iter()
            .any(|name| name == "cl_nv_compiler_options")
    }

    fn is_pocl(&self) -> bool {
        self.platform == "Portable Computing Language"
    }

    fn is_pocl_on_the_host(&self) -> bool {
        self.is_pocl() && self.kind.contains(DeviceType::CPU)
    }

    fn is_rusticl(&self) -> bool {
        self.platform == "rusticl"
    }

    fn is_intel_cpu_runtime(&self) -> bool {
        self.platform == "Intel(R) OpenCL"
    }

    fn drives_a_gpu(&self) -> bool {
        self.kind & (DeviceType::GPU | DeviceType::CPU) == DeviceType::GPU
    }

    /// An unknown version may have the bugs of any.
    fn may_be(&self, versions: impl RangeBounds<Version>) -> bool {
        self.version
            .is_none_or(|version| versions.contains(&version))
    }
}

/// The bugs of a device, or of all the devices in a context.
#[derive(Clone, Copy, Default)]
pub(in crate::driver) struct Quirks(u64);

const _: () = assert!(TABLE.len() <= u64::BITS as usize);

impl Quirks {
    pub(in crate::driver) fn of(driver: &Driver<'_>) -> Self {
        let rows = TABLE.iter().filter(|(_, applies)| applies(driver));
        rows.map(|&(quirk, _)| Self(1 << quirk as u32)).collect()
    }

    #[inline]
    pub(in crate::driver) fn contains(self, quirk: Quirk) -> bool {
        self.0 & 1 << quirk as u32 != 0
    }
}

impl FromIterator<Self> for Quirks {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        Self(sets.into_iter().fold(0, |all, set| all | set.0))
    }
}

/// The names of the device's bugs in words, such as `slow waits`.
pub(crate) fn names_of_bugs(device: &Device) -> Vec<String> {
    let in_words = |name: String| {
        let letters = name.chars().flat_map(|letter| {
            [
                letter.is_uppercase().then_some(' '),
                Some(letter.to_ascii_lowercase()),
            ]
        });
        letters.flatten().skip(1).collect()
    };
    let present = TABLE.iter().filter(|row| device.quirks().contains(row.0));
    present
        .map(|row| in_words(format!("{:?}", row.0)))
        .collect()
}

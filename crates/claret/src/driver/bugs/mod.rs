//! Real drivers' bugs, and the table of which driver has which.
//!
//! Each file is named after a bug, and has its workaround or the test for when to take another way.
//! The table has only the bugs that must be known before a call. A workaround that reacts to a
//! refusal, or costs nothing, applies to every driver.

pub(crate) mod broken_parameter_info;
pub(crate) mod compilers;
pub(crate) mod compiles_at_launch;
pub(crate) mod crashes_at_exit;
#[cfg(unix)]
pub(crate) mod cut_driver_list;
pub(crate) mod forgotten_maps;
pub(crate) mod fragile_sub_buffers;
pub(crate) mod freed_samplers;
pub(crate) mod hidden_failures;
pub(crate) mod ignored_line_marks;
pub(crate) mod implicit_barriers;
pub(crate) mod kept_pointers;
pub(crate) mod misread_arguments;
pub(crate) mod odd_answers;
pub(crate) mod overlooked_gaps;
pub(crate) mod overstated_local_memory;
pub(crate) mod profiling_times;
pub(crate) mod refused_flushes;
pub(crate) mod refused_rectangles;
pub(crate) mod refused_usm;
pub(crate) mod released_queues;
pub(crate) mod renamed_built_ins;
pub(crate) mod slow_event_calls;
pub(crate) mod slow_pageable_transfers;
pub(crate) mod spinning_callbacks;
pub(crate) mod stack_overflow;
pub(crate) mod sticky_warning_options;
pub(crate) mod truncated_sizes;
pub(crate) mod unbuilt_built_ins;
pub(crate) mod wine;
pub(crate) mod wrong_fills;
pub(crate) mod wrong_image_copies;

use std::ops::RangeBounds;

use crate::{Device, DeviceType, Version};

/// What the table knows of a device.
pub(super) struct Driver<'a> {
    pub(super) platform: &'a str,
    pub(super) device: &'a str,
    pub(super) vendor: &'a str,
    /// The driver's own version, if it can be read.
    pub(super) version: Option<Version>,
    pub(super) kind: DeviceType,
    pub(super) extensions: &'a [String],
}

/// Declares [`Quirk`] from rows of `Name if condition;`, where the condition is on a [`Driver`].
macro_rules! quirks {
    (|$driver:ident| $($(#[$doc:meta])* $name:ident if $condition:expr;)*) => {
        /// A bug that some drivers have. Only this layer can ask about one.
        #[derive(Clone, Copy, Debug)]
        pub(super) enum Quirk { $($(#[$doc])* $name,)* }

        const TABLE: &[(Quirk, fn(&Driver<'_>) -> bool)] = &[$((Quirk::$name, |$driver| $condition)),*];
    };
}

quirks! { |driver|
    /// See [`spinning_callbacks`].
    SpinsForCallbacks if driver.is_nvidia();
    /// See [`kept_pointers`].
    KeepsPointers if driver.is_nvidia();
    /// See [`sticky_warning_options`].
    KeepsWarningOptions if driver.is_nvidia();
    /// See [`overstated_local_memory`].
    OverstatesLocalMemory if driver.is_nvidia();
    /// See [`slow_pageable_transfers`].
    SlowPageableTransfers if driver.is_nvidia();
    /// See [`truncated_sizes`]. AMD's driver, Intel's for GPUs and clvk all have it, so any
    /// other driver of a GPU is taken to, unless it is known not to.
    CutsLaunches if driver.drives_a_gpu() && !driver.is_nvidia();
    /// See [`profiling_times`].
    ProfilesInTicks if driver.platform == "Apple" && driver.vendor == "Apple";
    /// See [`forgotten_maps`].
    OneMapAtAnAddress if driver.platform == "clvk";
    /// See [`compiles_at_launch`].
    CompilesAtLaunch if driver.is_pocl() || driver.is_rusticl();
    /// See [`hidden_failures`]. PoCL 3.1 is as quiet, but fails nothing unless a wait list
    /// does.
    HidesFailures if driver.is_pocl() && driver.may_be(Version::new(4, 0)..);
    /// See [`slow_event_calls`].
    SlowStatus if driver.is_nvidia();
    /// See [`slow_event_calls`].
    SlowWaits if driver.is_pocl() || driver.is_intel_cpu_runtime();
    /// See [`freed_samplers`].
    FreesSamplersEarly if driver.is_pocl();
    /// See [`misread_arguments`].
    ShiftsAlignedStructs if driver.is_pocl_on_the_host() && cfg!(target_arch = "x86");
    /// See [`misread_arguments`].
    MistakesTypedefs if driver.is_pocl();
    /// See [`misread_arguments`].
    MisreadsPackedArguments if driver.is_rusticl();
    /// See [`compilers`].
    HidesWarnings if driver.is_rusticl();
    /// See [`wrong_fills`]. It was seen in 3.1, and is gone in 7.
    CannotFillOverBuffer if driver.is_pocl() && driver.may_be(..Version::new(7, 0));
    /// See [`crashes_at_exit`].
    UnmapsRaceExit if driver.is_intel_cpu_runtime();
    /// See [`crashes_at_exit`].
    FragileOutOfOrder if driver.is_intel_cpu_runtime();
    /// See [`compilers`]. It was seen in 25.0, and is gone in 26.1.
    DropsStructStores if driver.is_rusticl() && driver.may_be(..Version::new(26, 1));
    /// See [`wrong_image_copies`].
    MisplacesImageCopies if driver.is_rusticl();
    /// See [`stack_overflow`].
    RunsGroupsOnAStack if driver.is_pocl_on_the_host();
    /// See [`compilers`]. It was seen in 7.1, and no version is known to be free of it.
    CrashesOnVolatileFields if driver.is_pocl_on_the_host();
    /// See [`compilers`]. It was seen in 3.1 and 7.1.
    BreaksUniformLoops if driver.is_pocl_on_the_host();
    /// See [`implicit_barriers`].
    AddsBarriersEverywhere if driver.is_pocl_on_the_host() && driver.may_be(Version::new(7, 0)..);
    /// See [`fragile_sub_buffers`].
    KeepsOwnSubBuffers if driver.is_pocl() && driver.may_be(Version::new(7, 0)..);
    /// See [`profiling_times`].
    TimesWithoutProfiling if driver.is_rusticl();
    /// See [`compilers`]. It was seen in 2026.2, and no version is known to be free of it.
    CrashesOnStridedArguments if driver.is_intel_cpu_runtime();
    /// See [`compilers`]. It was seen in 2026.2, and no version is known to be free of it.
    RegroupsFloats if driver.is_intel_cpu_runtime();
    /// See [`compilers`].
    FmaKeepsNegativeZero if driver.is_rusticl();
    /// See [`compilers`].
    DropsEndlessLoops if driver.is_rusticl();
    /// See [`compilers`]. It was seen in 26.1, and only 25.0 is known to be free of it.
    IgnoresGuardsOfLoads
        if driver.device.starts_with("llvmpipe") && driver.version != Some(Version::new(25, 0));
    /// See [`compilers`].
    CannotRunOptimisedCode if driver.platform == "Oclgrind";
    /// See [`overlooked_gaps`].
    OverlooksGaps if driver.is_rusticl();
    /// See [`wrong_fills`].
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
pub(super) struct Quirks(u64);

const _: () = assert!(TABLE.len() <= u64::BITS as usize);

impl Quirks {
    pub(super) fn of(driver: &Driver<'_>) -> Self {
        let rows = TABLE.iter().filter(|(_, applies)| applies(driver));
        rows.map(|&(quirk, _)| Self(1 << quirk as u32)).collect()
    }

    #[inline]
    pub(super) fn contains(self, quirk: Quirk) -> bool {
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

//! Which driver has which bug, for those that claret must know of before it makes a call.

use std::ops::RangeBounds;

use crate::{Device, Version};

bitflags::bitflags! {
    /// A device's bugs, or all of those in a context.
    #[derive(Clone, Copy)]
    pub(crate) struct Quirks: u32 {
        /// A core spins for as long as a callback is due.
        const SPINS_FOR_CALLBACKS = 1;
        /// A kernel's parameter that has been given SVM never takes a buffer again. The refusal can
        /// come after the launch was enqueued, too late to try again.
        const KEEPS_POINTERS = 1 << 1;
        /// It may keep only the low 32 bits of a launch's sizes and offsets, and report success.
        const CUTS_LAUNCHES = 1 << 24;
        /// Its profiling times count ticks of 125/3 ns.
        const PROFILES_IN_TICKS = 1 << 25;
        /// It forgets a second map at the address of an open one, and aborts at its unmap.
        const ONE_MAP_AT_AN_ADDRESS = 1 << 26;
        /// A kernel is compiled on a thread of the driver's, when a launch is about to run.
        const COMPILES_AT_LAUNCH = 1 << 2;
        /// Only a command's own event tells of its failure, and not even that once the device is
        /// lost.
        const HIDES_FAILURES = 1 << 3;
        /// Asking for an event's status takes far longer than waiting for one that has ended.
        const SLOW_STATUS = 1 << 4;
        /// Waiting for an event that has ended takes far longer than asking for its status.
        const SLOW_WAITS = 1 << 12;
        /// A sampler is freed at its release, although launches are yet to read it.
        const FREES_SAMPLERS_EARLY = 1 << 30;
        /// On 32-bit x86, a kernel reads a struct with a stated alignment from the wrong address.
        const SHIFTS_ALIGNED_STRUCTS = 1 << 27;
        /// It knows an image or a sampler by the name of its type, and takes a typedef of one for a
        /// buffer.
        const MISTAKES_TYPEDEFS = 1 << 13;
        /// See [`CompilerBug::MisreadsPackedArguments`].
        const MISREADS_PACKED_ARGUMENTS = 1 << 14;
        /// See [`CompilerBug::HidesWarnings`].
        const HIDES_WARNINGS = 1 << 15;
        /// It crashes on a fill of an image over a buffer.
        const CANNOT_FILL_OVER_BUFFER = 1 << 5;
        /// It crashes if an unmap ends while exit clears the list of mapped memory.
        const UNMAPS_RACE_EXIT = 1 << 6;
        /// An out-of-order queue crashes if it is busy or half released at exit.
        const FRAGILE_OUT_OF_ORDER = 1 << 7;
        /// See [`CompilerBug::DropsStructStores`].
        const DROPS_STRUCT_STORES = 1 << 8;
        /// Some copies and maps of images move the wrong pixels: see `image/rusticl.rs`.
        const MISPLACES_IMAGE_COPIES = 1 << 28;
        /// A work-group's private memory lies on one thread's stack, unchecked and unreported.
        const RUNS_GROUPS_ON_A_STACK = 1 << 20;
        /// It makes sub-buffers of its own, for the last bytes of a sub-buffer that ends off the
        /// base alignment and for the gaps between sub-buffers. They stay until their parent is
        /// released, and each slows down every later command on it.
        const KEEPS_OWN_SUB_BUFFERS = 1 << 21;
        /// A command of a queue without profiling has times of 0, where the query should fail.
        const TIMES_WITHOUT_PROFILING = 1 << 29;
        /// See [`CompilerBug::FmaKeepsNegativeZero`].
        const FMA_KEEPS_NEGATIVE_ZERO = 1 << 17;
        /// See [`CompilerBug::IgnoresGuardsOfLoads`].
        const IGNORES_GUARDS_OF_LOADS = 1 << 18;
        /// It overlooks the gaps of a rectangle whose number of rows equals its pitch, in bytes or
        /// in pixels.
        const OVERLOOKS_GAPS = 1 << 19;
        /// A fill with no event writes wrong values, but only now and then, so a check can miss it.
        const WRONG_FILLS = 1 << 16;
    }
}

const _: () = assert!(
    Quirks::all().bits().count_ones() as usize == <Quirks as bitflags::Flags>::FLAGS.len(),
    "two quirks have the same bit"
);

impl Quirks {
    pub(crate) fn of(device: &Device) -> Self {
        let platform = device.platform().name();
        let is_pocl = platform == "Portable Computing Language";
        let version = Version::parse(device.driver_version());
        let major = version.map(|version| version.major);
        // An unknown version may have the bugs of any.
        fn may_be(major: Option<u32>, majors: impl RangeBounds<u32>) -> bool {
            major.is_none_or(|major| majors.contains(&major))
        }
        // Rusticl, PoCL and clvk give the vendor id of NVIDIA's cards too.
        let is_nvidia = device.has_extension("cl_nv_compiler_options");
        let table = [
            // AMD's, Intel's and clvk all do, so another GPU driver is taken to as well.
            (device.is_gpu() && !is_nvidia, Self::CUTS_LAUNCHES),
            (platform == "clvk", Self::ONE_MAP_AT_AN_ADDRESS),
            (
                platform == "Apple" && device.vendor() == "Apple",
                Self::PROFILES_IN_TICKS,
            ),
            (
                is_nvidia,
                Self::SPINS_FOR_CALLBACKS | Self::SLOW_STATUS | Self::KEEPS_POINTERS,
            ),
            (is_pocl, Self::COMPILES_AT_LAUNCH | Self::SLOW_WAITS),
            (is_pocl && device.is_cpu(), Self::RUNS_GROUPS_ON_A_STACK),
            (is_pocl && may_be(major, 7..), Self::KEEPS_OWN_SUB_BUFFERS),
            (platform == "Apple", Self::WRONG_FILLS),
            // PoCL 3.1 is as quiet, but fails nothing unless a wait list does.
            (is_pocl && may_be(major, 4..), Self::HIDES_FAILURES),
            (
                is_pocl,
                Self::FREES_SAMPLERS_EARLY | Self::MISTAKES_TYPEDEFS,
            ),
            (
                is_pocl && device.is_cpu() && cfg!(target_arch = "x86"),
                Self::SHIFTS_ALIGNED_STRUCTS,
            ),
            // Seen in 3.1, and gone in 7.
            (is_pocl && may_be(major, ..7), Self::CANNOT_FILL_OVER_BUFFER),
            (
                platform == "rusticl",
                Self::COMPILES_AT_LAUNCH
                    | Self::MISPLACES_IMAGE_COPIES
                    | Self::OVERLOOKS_GAPS
                    | Self::TIMES_WITHOUT_PROFILING
                    | Self::MISREADS_PACKED_ARGUMENTS
                    | Self::HIDES_WARNINGS
                    | Self::FMA_KEEPS_NEGATIVE_ZERO,
            ),
            // Seen in 26.1. Only 25.0 is known to be free of it.
            (
                device.name().starts_with("llvmpipe") && version != Some(Version::new(25, 0)),
                Self::IGNORES_GUARDS_OF_LOADS,
            ),
            // Seen in 25.0, and gone in 26.1.
            (
                platform == "rusticl" && version.is_none_or(|it| it < Version::new(26, 1)),
                Self::DROPS_STRUCT_STORES,
            ),
            (
                platform == "Intel(R) OpenCL",
                Self::UNMAPS_RACE_EXIT | Self::FRAGILE_OUT_OF_ORDER | Self::SLOW_WAITS,
            ),
        ];
        (table.into_iter())
            .filter_map(|(applies, quirks)| applies.then_some(quirks))
            .collect()
    }
}

/// A way in which a driver's compiler is known to get correct source wrong.
///
/// claret's own kernels avoid these. Yours can ask [`Device::has_compiler_bug`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CompilerBug {
    /// Mesa's Rusticl before 26.1 does not count the copy of a struct or union as a read. So it
    /// can drop a store to one that is assigned, passed or returned by value and then written
    /// again, as in a loop. Declaring the fields `volatile` avoids that.
    DropsStructStores,
    /// On Rusticl, `fma` of `float`s can give -0 where a product of -0 is added to 0, which makes 0.
    FmaKeepsNegativeZero,
    /// Rusticl reads the wrong bytes for a misaligned field of a packed struct that a kernel takes
    /// by value. A launch refuses such an [`Element`](crate::Element), but cannot tell from bytes.
    MisreadsPackedArguments,
    /// Rusticl keeps no log of a build that succeeds, so warnings show only with `-Werror`.
    HidesWarnings,
    /// In Mesa 26.1, llvmpipe carries out a load whose address is the same for all work-items
    /// even where the `if` or the loop's test around it is false, and so can crash on an address
    /// that is out of range. An address that depends on `get_local_id` avoids that.
    IgnoresGuardsOfLoads,
}

impl Device {
    /// Whether this device's compiler is known to have `bug`.
    pub fn has_compiler_bug(&self, bug: CompilerBug) -> bool {
        Quirks::of(self).contains(match bug {
            CompilerBug::DropsStructStores => Quirks::DROPS_STRUCT_STORES,
            CompilerBug::IgnoresGuardsOfLoads => Quirks::IGNORES_GUARDS_OF_LOADS,
            CompilerBug::FmaKeepsNegativeZero => Quirks::FMA_KEEPS_NEGATIVE_ZERO,
            CompilerBug::MisreadsPackedArguments => Quirks::MISREADS_PACKED_ARGUMENTS,
            CompilerBug::HidesWarnings => Quirks::HIDES_WARNINGS,
        })
    }
}

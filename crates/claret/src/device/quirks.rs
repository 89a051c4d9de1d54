//! Which driver has which bug, for those that claret must know of before it makes a call.

use std::ops::RangeBounds;

use crate::{Device, Version};

bitflags::bitflags! {
    /// A device's bugs, or all of those in a context.
    #[derive(Clone, Copy)]
    pub(crate) struct Quirks: u8 {
        /// A core spins for as long as a callback is due.
        const SPINS_FOR_CALLBACKS = 1;
        /// A kernel's parameter that has been given SVM never takes a buffer again. The refusal can
        /// come after the launch was enqueued, too late to try again.
        const KEEPS_POINTERS = 1 << 1;
        /// A kernel is compiled on a thread of the driver's, when a launch is about to run.
        const COMPILES_AT_LAUNCH = 1 << 2;
        /// Only a command's own event tells of its failure, and not even that once the device is
        /// lost.
        const HIDES_FAILURES = 1 << 3;
        /// It crashes if a failed command's event is released before its wait list has ended.
        const NEEDS_FAILED_EVENTS = 1 << 4;
        /// It crashes on a fill of an image over a buffer.
        const CANNOT_FILL_OVER_BUFFER = 1 << 5;
        /// It crashes if an unmap ends while exit clears the list of mapped memory.
        const UNMAPS_RACE_EXIT = 1 << 6;
        /// An out-of-order queue crashes once a user event has failed one of its commands, and if
        /// it is busy or half released at exit.
        const FRAGILE_OUT_OF_ORDER = 1 << 7;
    }
}

impl Quirks {
    pub(crate) fn of(device: &Device) -> Self {
        let platform = device.platform().name();
        let is_pocl = platform == "Portable Computing Language";
        let major = Version::parse(device.driver_version()).map(|version| version.major);
        // An unknown version may have the bugs of any.
        fn may_be(major: Option<u32>, majors: impl RangeBounds<u32>) -> bool {
            major.is_none_or(|major| majors.contains(&major))
        }
        let table = [
            (
                device.vendor_id() == 0x10DE,
                Self::SPINS_FOR_CALLBACKS | Self::KEEPS_POINTERS,
            ),
            (is_pocl, Self::COMPILES_AT_LAUNCH),
            // PoCL 3.1 is as quiet, but fails nothing unless a wait list does.
            (is_pocl && may_be(major, 4..), Self::HIDES_FAILURES),
            // Seen in 3.1, and gone in 7.
            (
                is_pocl && may_be(major, ..7),
                Self::NEEDS_FAILED_EVENTS | Self::CANNOT_FILL_OVER_BUFFER,
            ),
            (
                platform == "Intel(R) OpenCL",
                Self::UNMAPS_RACE_EXIT | Self::FRAGILE_OUT_OF_ORDER,
            ),
        ];
        (table.into_iter())
            .filter_map(|(applies, quirks)| applies.then_some(quirks))
            .collect()
    }
}

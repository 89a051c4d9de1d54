//! Where the memory of a buffer or an image lies.

use std::fmt;

use crate::Context;

/// Where a buffer's memory lies, for [`BufferBuilder::storage`](crate::BufferBuilder::storage). An
/// [image](crate::image::ImageBuilder::storage) can have the first two.
///
/// Shared virtual memory (SVM) and Intel's unified shared memory (USM) have
/// [addresses](crate::Slice::address_of), and a slice of them can be a kernel's argument at any
/// offset. Whatever the storage, the host reaches it through transfers and
/// [maps](crate::Queue::map).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Storage {
    /// Where the driver likes, which is usually on the device.
    #[default]
    Device,
    /// Where the host can reach it too, so that a map need not copy.
    #[doc(alias = "CL_MEM_ALLOC_HOST_PTR")]
    HostReachable,
    /// Coarse-grained SVM. A map of it excludes all other use, even if it only reads.
    #[doc(alias = "clSVMAlloc", alias = "SVM")]
    SvmCoarse,
    /// Fine-grained SVM. A map of it only waits for the commands before it.
    #[doc(alias = "CL_MEM_SVM_FINE_GRAIN_BUFFER")]
    SvmFine,
    /// Fine-grained SVM that the host can also share with a running kernel, as
    /// [atomics](crate::Queue::atomics).
    SvmAtomics,
    /// USM that stays on the host.
    #[doc(alias = "clHostMemAllocINTEL", alias = "USM")]
    UsmHost,
    /// USM that stays on the context's only device, and cannot be mapped.
    #[doc(alias = "clDeviceMemAllocINTEL")]
    UsmDevice,
    /// USM that moves to where it is used.
    #[doc(alias = "clSharedMemAllocINTEL")]
    UsmShared,
}

impl Storage {
    /// Whether every device of `context` can use this storage.
    pub fn is_supported(self, context: &Context) -> bool {
        self.check(context.devices()).is_ok()
    }

    pub(crate) fn has_address(self) -> bool {
        !matches!(self, Self::Device | Self::HostReachable)
    }
}

impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Device => "device memory",
            Self::HostReachable => "host-reachable memory",
            Self::SvmCoarse => "coarse-grained shared virtual memory",
            Self::SvmFine => "fine-grained shared virtual memory",
            Self::SvmAtomics => "shared virtual memory with atomics",
            Self::UsmHost => "unified shared memory on the host",
            Self::UsmDevice => "unified shared memory on the device",
            Self::UsmShared => "unified shared memory that migrates",
        })
    }
}

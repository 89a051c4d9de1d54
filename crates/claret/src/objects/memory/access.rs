//! What kernels and the host may do with memory.

use claret_sys::{self as sys, cl_mem_flags};

use crate::driver::ContextHandle;
use crate::objects::transfer::Direction;
use crate::{Access, Error, Result, Version};

/// Which transfers and maps some memory allows. Fills and copies are always allowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum HostAccess {
    /// The host may read and write.
    #[default]
    ReadWrite,
    /// The host may only read.
    #[doc(alias = "CL_MEM_HOST_READ_ONLY")]
    ReadOnly,
    /// The host may only write.
    #[doc(alias = "CL_MEM_HOST_WRITE_ONLY")]
    WriteOnly,
    /// The host may neither read nor write.
    #[doc(alias = "CL_MEM_HOST_NO_ACCESS")]
    None,
}

impl HostAccess {
    /// The flag for this access, if `context` is new enough to have it.
    pub(crate) fn flags(self, context: &ContextHandle) -> Result<cl_mem_flags> {
        let flags = match self {
            Self::ReadWrite => return Ok(0),
            Self::ReadOnly => sys::CL_MEM_HOST_READ_ONLY,
            Self::WriteOnly => sys::CL_MEM_HOST_WRITE_ONLY,
            Self::None => sys::CL_MEM_HOST_NO_ACCESS,
        };
        context.require(Version::V1_2, "limiting the host's access to memory")?;
        Ok(flags)
    }
}

/// What kernels may do with a buffer or an image. Copies and fills are not bound by it.
///
/// A launch that would break it is refused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum KernelAccess {
    /// Kernels may read and write.
    #[default]
    #[doc(alias = "CL_MEM_READ_WRITE")]
    ReadWrite,
    /// Kernels may only read.
    #[doc(alias = "CL_MEM_READ_ONLY")]
    ReadOnly,
    /// Kernels may only write.
    #[doc(alias = "CL_MEM_WRITE_ONLY")]
    WriteOnly,
}

impl KernelAccess {
    pub(crate) fn flags(self) -> cl_mem_flags {
        match self {
            Self::ReadWrite => sys::CL_MEM_READ_WRITE,
            Self::ReadOnly => sys::CL_MEM_READ_ONLY,
            Self::WriteOnly => sys::CL_MEM_WRITE_ONLY,
        }
    }
}

/// The flags that some memory was made with. Drivers do not check its uses against them.
#[derive(Clone, Copy, Default)]
pub(crate) struct AllowedAccess(pub(crate) cl_mem_flags);

impl AllowedAccess {
    /// Refuses a kernel's `access` that the flags forbid.
    #[inline]
    pub(crate) fn check_kernel(self, access: Access) -> Result<()> {
        let (flag, refusal) = match access {
            Access::Read => (
                sys::CL_MEM_WRITE_ONLY,
                "the memory was made write-only for kernels, but is passed to be read",
            ),
            Access::Write | Access::Overwrite => (
                sys::CL_MEM_READ_ONLY,
                "the memory was made read-only for kernels, but is passed to be written",
            ),
        };
        self.refuse(flag, refusal)
    }

    /// Refuses a transfer or a map that the flags forbid.
    #[inline]
    pub(crate) fn check_host(self, direction: Direction) -> Result<()> {
        let (flag, refusal) = match direction {
            Direction::ToHost => (
                sys::CL_MEM_HOST_WRITE_ONLY,
                "the memory was made with a host access that forbids reading; copy it to another buffer first",
            ),
            Direction::ToDevice => (
                sys::CL_MEM_HOST_READ_ONLY,
                "the memory was made with a host access that forbids writing; fill it, or copy from another buffer",
            ),
        };
        self.refuse(flag | sys::CL_MEM_HOST_NO_ACCESS, refusal)
    }

    #[inline]
    fn refuse(self, flags: cl_mem_flags, refusal: &str) -> Result<()> {
        match self.0 & flags {
            0 => Ok(()),
            _ => Err(Error::invalid(refusal)),
        }
    }
}

//! The two ways in which a command can name device memory.

use std::ops::Range;

use claret_sys::{cl_int, cl_mem};

use super::Direction;
use crate::Result;
use crate::driver::{Enqueue, Pointer};
use crate::objects::{Command, cl_enqueue};
use crate::order::Wanted;

/// What offsets into some memory count from.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Buffer(cl_mem),
    Pointer(Pointer),
}

impl Place {
    /// Whether one function takes both.
    pub(super) fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::Buffer(_), Self::Buffer(_)) => true,
            (Self::Pointer(one), Self::Pointer(other)) => one.is_usm() == other.is_usm(),
            _ => false,
        }
    }
}

impl Direction {
    /// The name of the C function behind [`Self::call`].
    pub(crate) fn call_name(self, place: Place) -> &'static str {
        match (place, self) {
            (Place::Buffer(_), Self::ToDevice) => "clEnqueueWriteBuffer",
            (Place::Buffer(_), Self::ToHost) => "clEnqueueReadBuffer",
            (Place::Pointer(start), _) => start.copy_call(),
        }
    }

    /// Enqueues [`Self::call`] as a part of `command`.
    ///
    /// # Safety
    ///
    /// As for [`Self::call`], and `command` must have claimed the bytes.
    pub(crate) unsafe fn enqueue<W: Wanted>(
        self,
        wanted: W,
        command: &mut Command<'_>,
        place: Place,
        bytes: Range<usize>,
        host: *mut u8,
    ) -> Result<W::Output> {
        // SAFETY: passed on from the caller.
        unsafe { command.enqueue(wanted, self.call_name(place), self.call(place, bytes, host)) }
    }

    /// The call that moves `bytes` of `place` to or from `host`.
    ///
    /// # Safety
    ///
    /// `bytes` must lie in the memory, and `host` hold as many until the command has ended.
    pub(crate) unsafe fn call(
        self,
        place: Place,
        bytes: Range<usize>,
        host: *mut u8,
    ) -> impl FnMut(Enqueue) -> cl_int {
        let (offset, size, host) = (bytes.start, bytes.len(), host.cast());
        // SAFETY: the caller vouches for both sides.
        move |at| unsafe {
            match (place, self) {
                (Place::Buffer(memory), Self::ToDevice) => cl_enqueue!(
                    at,
                    clEnqueueWriteBuffer(memory, at.blocking, offset, size, host)
                ),
                (Place::Buffer(memory), Self::ToHost) => cl_enqueue!(
                    at,
                    clEnqueueReadBuffer(memory, at.blocking, offset, size, host)
                ),
                (Place::Pointer(start), Self::ToDevice) => {
                    start.copy(at, start.at(offset).address, host, size)
                }
                (Place::Pointer(start), Self::ToHost) => {
                    start.copy(at, host, start.at(offset).address, size)
                }
            }
        }
    }
}

//! The owner of a `cl_command_queue`, and what all commands' calls have in common.

use std::sync::Arc;

use claret_sys::{self as sys, Core, cl_command_queue, cl_event, cl_int, cl_uint};

use crate::base::check;
use crate::driver::bugs::refused_flushes::OwedFlush;
use crate::driver::{ContextHandle, Owned};
use crate::{Device, Result, Version};

/// The arguments that every `clEnqueue*` function shares.
#[derive(Clone, Copy)]
pub(crate) struct Enqueue {
    pub(crate) api: &'static Core,
    pub(crate) queue: cl_command_queue,
    pub(crate) wait_count: cl_uint,
    pub(crate) wait_list: *const cl_event,
    pub(crate) event: *mut cl_event,
    /// Whether a transfer or a map is to end before its call returns.
    pub(crate) blocking: sys::cl_bool,
}

/// Calls a `clEnqueue*` function with its own arguments between the queue and the wait list of an
/// [`Enqueue`]: `cl_enqueue!(at, clEnqueueTask(kernel))`. An extension's function is written after
/// its table: `cl_enqueue!(at, functions.clEnqueueMemcpyINTEL(..))`.
macro_rules! cl_enqueue {
    ($at:ident, $call:ident($($argument:expr),* $(,)?)) => {
        $at.api.$call($at.queue, $($argument,)* $at.wait_count, $at.wait_list, $at.event)
    };
    ($at:ident, $table:ident.$call:ident($($argument:expr),* $(,)?)) => {
        $table.$call($at.queue, $($argument,)* $at.wait_count, $at.wait_list, $at.event)
    };
}
pub(crate) use cl_enqueue;

pub(crate) struct QueueHandle {
    pub(crate) handle: Owned<cl_command_queue>,
    pub(crate) in_order: bool,
    version: Version,
    pub(super) owed_flush: OwedFlush,
}

impl QueueHandle {
    pub(crate) fn new(handle: Owned<cl_command_queue>, device: &Device, in_order: bool) -> Self {
        Self {
            handle,
            in_order,
            version: device.version(),
            owed_flush: OwedFlush::default(),
        }
    }

    #[inline]
    pub(crate) fn context(&self) -> &Arc<ContextHandle> {
        self.handle.context()
    }

    /// Sends everything to the device, other libraries' commands included.
    pub(crate) fn flush(&self) -> Result<()> {
        // SAFETY: the queue is alive.
        let flush = || unsafe { self.handle.api().clFlush(self.handle.raw()) };
        self.owed_flush.settle_with(|| check("clFlush", flush()))
    }

    pub(crate) fn finish(&self) -> Result<()> {
        // SAFETY: the queue is alive.
        check("clFinish", unsafe {
            self.handle.api().clFinish(self.handle.raw())
        })
    }

    /// Enqueues a marker or a barrier with the calls that this driver has.
    ///
    /// # Safety
    ///
    /// `at` must come from an enqueue on this queue.
    pub(crate) unsafe fn synchronise(&self, at: Enqueue, barrier: bool) -> cl_int {
        let Enqueue {
            api,
            queue,
            wait_count,
            wait_list,
            event,
            ..
        } = at;
        // SAFETY: the caller vouches for the queue, the list and the event's place.
        unsafe {
            if self.version >= Version::V1_2 {
                return match barrier {
                    true => api.clEnqueueBarrierWithWaitList(queue, wait_count, wait_list, event),
                    false => api.clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event),
                };
            }
            let status = match (wait_count, barrier) {
                (0, false) => sys::CL_SUCCESS,
                (0, true) => api.clEnqueueBarrier(queue),
                _ => api.clEnqueueWaitForEvents(queue, wait_count, wait_list),
            };
            match status == sys::CL_SUCCESS && !event.is_null() {
                true => api.clEnqueueMarker(queue, event),
                false => status,
            }
        }
    }
}

//! The owners of OpenCL's handles, and the workarounds for real drivers' [`bugs`].
//!
//! The layers above cannot ask which driver they run on. A [`Platform`](platform::Platform) and a
//! [`Device`](device::Device) are only a handle and what it tells, so those public types are here.

pub(crate) mod bugs;
pub(crate) mod callback;
mod context;
pub(crate) mod device;
mod event;
pub(crate) mod info;
mod kernel;
mod memory;
mod owned;
pub(crate) mod platform;
mod pointer;
pub(crate) mod program;
pub(crate) mod query;
mod queue;
pub(crate) mod shape;
pub(crate) mod sharing;
mod user_events;
mod wait_list;
mod watcher;

pub(crate) use context::{ContextHandle, HostLink};
pub(crate) use event::{EventHandle, Origin, Waiting, nap_after};
pub(crate) use memory::Memory;
pub use owned::Reference;
pub(crate) use owned::{Handle, Owned, OwnedExtension, compare_by_handle};
pub(crate) use pointer::Pointer;
pub(crate) use program::ProgramHandle;
pub(crate) use queue::{Enqueue, QueueHandle, cl_enqueue};
pub(crate) use user_events::{MadeAt, UserWait};
pub(crate) use wait_list::{CommandKind, Reason, WaitList};

/// The count and pointer that C expects for a list: null when it is empty.
#[inline]
pub(crate) fn list<T>(items: &[T]) -> (u32, *const T) {
    match items.len() {
        0 => (0, std::ptr::null()),
        // A longer list cannot be built from live OpenCL objects.
        count => (count.try_into().unwrap_or(u32::MAX), items.as_ptr()),
    }
}

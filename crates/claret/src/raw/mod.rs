//! Private owners of OpenCL handles. They know nothing of the shared state above them.

pub(crate) mod callback;
mod context;
mod event;
mod memory;
mod owned;
pub(crate) mod query;
mod user_events;
mod wait_list;
mod watcher;
pub(crate) mod wine;

pub(crate) use context::{ContextHandle, HostLink};
pub(crate) use event::{EventHandle, Origin, Waiting, nap_after};
pub(crate) use memory::{Memory, SubBuffer};
pub use owned::Reference;
pub(crate) use owned::{Handle, Owned};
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

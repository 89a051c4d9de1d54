//! What buffers, images and pipes have in common.

mod access;
mod layout;
mod mapping;
mod migrate;
mod object;
mod root;
mod slicing;

pub(crate) use access::AllowedAccess;
pub use access::{HostAccess, KernelAccess};
pub use layout::RectLayout;
pub use mapping::PendingMap;
pub(crate) use mapping::{Caller, Mapping, Unmap};
pub use migrate::Destination;
pub use object::{MemoryFlags, MemoryKind, MemoryObject};
pub(crate) use root::{Backing, Root};

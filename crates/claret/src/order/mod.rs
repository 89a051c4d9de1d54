//! Orders commands by the memory that they use, mostly without events.
//!
//! Each queue numbers its commands on a [`Timeline`]. Each allocation, a [`Root`], remembers the
//! [`Stamp`]s of its last write and of the reads since. Every [`Command`] goes through here.
//!
//! Locks are taken in this order: a kernel, roots (by address), one timeline, the context's
//! user events. Nothing waits for the device while it holds one, but for a brief transfer that
//! can start at once, and a launch that holds its kernel's while a root makes room for sub-buffers.

mod command;
mod history;
mod lineage;
mod mapping;
mod maps;
mod root;
mod routine;
mod stamp;
mod sub_buffers;
mod tenure;
mod timeline;

pub use command::Access;
pub(crate) use command::{Command, Use};
pub(crate) use history::History;
pub(crate) use lineage::Lineage;
pub use mapping::PendingMap;
pub(crate) use mapping::{Caller, Mapping, Unmap};
pub(crate) use root::{Backing, Contents, Root};
pub(crate) use routine::enqueue_routine;
pub(crate) use stamp::Stamp;
pub(crate) use timeline::{Enqueue, Timeline, Tracking};

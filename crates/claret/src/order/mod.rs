//! Which command follows which, when new memory is zeroed, and what a failure spoils.
//!
//! Each queue numbers its commands on a [`Timeline`]. Each allocation has a [`Usage`], which holds
//! the [`Stamp`]s of its last write and of the reads since. A [`Command`] compares the two to find
//! what it must wait for, and mostly needs no event for that. This layer knows queues and memory
//! only through the traits in [`interface`].
//!
//! Locks are taken in this order: a kernel, usages (by address), one timeline, the context's user
//! events. Nothing waits for the device while it holds one, with two exceptions: a brief transfer
//! or a `finish` behind only brief commands, and a launch that holds its kernel's while it makes
//! room for sub-buffers.

mod command;
pub(crate) mod event;
mod fast_path;
mod history;
mod interface;
mod maps;
mod producers;
mod stamp;
mod timeline;
pub(crate) mod trace;
mod usage;

pub(crate) use command::{Brief, Command, MayBlock, NoEvent, Wanted, WithEvent};
pub(crate) use fast_path::try_fast_path;
pub(crate) use history::History;
pub use interface::Access;
pub(crate) use interface::{OrderedMemory, OrderedQueue, Use};
pub(crate) use maps::Map;
pub(crate) use producers::Producers;
pub(crate) use stamp::Stamp;
pub(crate) use timeline::{Report, ReportCopy, Timeline, Tracking, launch_id};
pub(crate) use usage::{Contents, Owner, Role, Usage};

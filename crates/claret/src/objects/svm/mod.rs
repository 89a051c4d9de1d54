//! Memory that has an address: shared virtual memory, and Intel's unified shared memory.
//!
//! Both are a [`Storage`](crate::Storage) of ordinary buffers. This module holds what differs.

mod address;
mod allocation;
mod free;
mod reach;

pub(crate) use allocation::Allocation;
pub(crate) use reach::{Reach, Reachable};

//! The objects that every program uses: contexts, queues, buffers, programs, kernels and events.

pub(crate) mod buffer;
pub(crate) mod checks;
pub(crate) mod context;
pub(crate) mod event;
pub(crate) mod failure_report;
pub mod info;
pub(crate) mod kernel;
pub(crate) mod memory;
pub(crate) mod program;
pub(crate) mod queue;
pub(crate) mod sampler;
pub(crate) mod svm;
pub(crate) mod transfer;

/// A command of a [`Queue`](crate::Queue). Every `clEnqueue*` call for a user goes through one.
pub(crate) type Command<'a> = crate::order::Command<'a, queue::Queue>;

pub(crate) type Use<'a> = crate::order::Use<'a, memory::Root>;

// Re-exported so that a new command needs imports from this module only.
pub(crate) use crate::driver::cl_enqueue;
pub(crate) use crate::order::{MayBlock, NoEvent, WithEvent};

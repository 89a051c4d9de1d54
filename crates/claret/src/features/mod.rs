//! The top layer: features that are built on the objects, and that no lower layer needs.

pub mod array;
pub(crate) mod atomics;
pub mod checks;
pub(crate) mod command_buffer;
pub mod image;
pub(crate) mod integrations;
pub(crate) mod pipe;
pub mod sharing;
pub mod typed;

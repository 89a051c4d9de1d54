//! claret's public API, on the driver that the environment selects.

mod alignment;
mod buffers;
mod checks;
mod common;
mod devices;
mod events;
mod futures;
mod groups;
mod images;
mod integrations;
mod launches;
mod lending;
mod loops;
mod memory;
mod objects;
mod ordering;
mod pool;
mod programs;
mod reports;
mod sharing;
mod staging;
#[cfg(feature = "tracing")]
mod subscribers;
mod traits;
mod typed;
mod vendors;
mod waits;

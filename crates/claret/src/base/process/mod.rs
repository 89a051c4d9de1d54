//! The events in a process's life that a driver does not survive unaided: its exit, a `fork`, and
//! the unloading of a library. No other module installs a handler for them.

pub(crate) mod exit;
pub(crate) mod fork;
pub(crate) mod unload;
pub(crate) mod wine;

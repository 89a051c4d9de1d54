//! The fake driver, through raw OpenCL calls.

// Every block calls OpenCL with live objects and enough room, or hands the fake driver a mistake
// that it stops before the real one.
#![allow(clippy::undocumented_unsafe_blocks)]

mod checks;
mod faults;
mod harness;
mod odd_drivers;
mod rig;
mod sharing;
mod timing;
mod vendors;

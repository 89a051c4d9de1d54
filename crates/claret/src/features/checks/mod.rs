//! Known-answer checks, for drivers that claret has not been tested on.
//!
//! On such a driver, claret runs a small job whose answer it knows before it first uses one of its
//! own kernels, or a command that some driver gets wrong. If the answer is wrong it does the work
//! another way, or gives a [`WrongResult`](crate::ErrorKind::WrongResult) error. Verdicts are kept
//! in the [`ProgramCache`](crate::ProgramCache).
//!
//! All of that is automatic. A [`Suite`] runs the checks ahead of time, as `claret doctor` does,
//! and a library can guard its own kernels with a [`Check`].
//!
//! ```
//! use claret::Device;
//! use claret::checks::Suite;
//!
//! let device = Device::select().filter(|device| Suite::new(device).passes()).best()?;
//! # claret::Result::Ok(())
//! ```
//!
//! `CLARET_CHECKS=always` checks the tested drivers too, and `CLARET_CHECKS=off` checks none.

mod suite;

pub use suite::{Finding, Outcome, Suite};

pub use crate::objects::checks::{Check, are_needed, compare, is_tested};

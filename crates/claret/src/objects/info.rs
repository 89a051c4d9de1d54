//! The types that queries answer with.
//!
//! Each query is a method of its object. [`Platform::info`](crate::Platform::info) and
//! [`Device::info`](crate::Device::info) ask them all.
//!
//! ```
//! use claret::info::FpConfig;
//!
//! let device = claret::Device::best()?;
//! assert!(device.single_fp_config()?.contains(FpConfig::INF_NAN));
//! for entry in device.info() {
//!     println!("{entry}");
//! }
//! # claret::Result::Ok(())
//! ```
//!
//! Drivers give values that no registry lists, so choices are open newtypes and sets of flags keep
//! unknown bits. Both print by their C names.

pub use crate::driver::info::*;
pub use crate::objects::event::Times;
pub use crate::objects::kernel::Parameter;

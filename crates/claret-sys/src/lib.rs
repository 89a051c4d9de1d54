//! Raw bindings to OpenCL 1.0 to 3.1 and every extension in the Khronos registry, under their C
//! names.
//!
//! Nothing links to OpenCL, so building needs no SDK. [`load`] opens the library at run time and
//! gives the [`Core`] functions; each platform has its own [`Extensions`].
//!
//! ```
//! use claret_sys::{CL_SUCCESS, Status};
//!
//! let cl = claret_sys::load()?;
//! let mut platforms = 0;
//! // SAFETY: no list is asked for, and the count points to a live integer.
//! let status = unsafe { cl.clGetPlatformIDs(0, std::ptr::null_mut(), &mut platforms) };
//! assert_eq!(status, CL_SUCCESS, "{}", Status(status));
//! # Ok::<(), claret_sys::LoadError>(())
//! ```
//!
//! The `claret` crate is the safe API over this one.

#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]

mod foreign;
mod fork;
mod generated;
mod library;
mod macros;
pub mod names;
mod resident;
mod status;
mod table;
mod vectors;

pub use foreign::*;
pub use fork::is_forked;
pub use generated::{constants::*, structs::*, types::*};
pub use library::{LoadError, load, load_from, load_system};
pub use macros::*;
pub use resident::keep_loaded;
pub use status::Status;
pub use table::{Core, Extensions, Returned};
pub use vectors::*;

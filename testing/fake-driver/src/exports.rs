//! What the shared library exports.
//!
//! A test binary holds a second copy of this crate. It attaches that copy to the shared library,
//! which then only passes calls on, so the test and the driver share their state as plain Rust.

use std::ffi::{c_char, c_void};
use std::sync::OnceLock;

use claret_sys::*;

use crate::functions;

pub type EntryPoints = unsafe extern "C" fn(*const c_char) -> *mut c_void;

static TARGET: OnceLock<Core> = OnceLock::new();

/// Sends all calls to `entry_points`. Fails if calls have already gone elsewhere.
///
/// # Safety
///
/// `entry_points` must give the OpenCL function of each name.
#[unsafe(no_mangle)]
unsafe extern "C" fn fake_driver_attach(entry_points: EntryPoints) -> bool {
    // SAFETY: the caller vouches for the functions.
    TARGET
        .set(unsafe { Core::load_with(|name| entry_points(name.as_ptr())) })
        .is_ok()
}

fn target() -> &'static Core {
    // SAFETY: each entry point has the signature of the function that it is named after.
    TARGET.get_or_init(|| unsafe { Core::load_with(|name| functions::entry_point(name.as_ptr())) })
}

macro_rules! export {
    ($(
        $(#[$doc:meta])*
        fn $name:ident($($parameter:ident: $type:ty,)*) -> $result:ty,
            from $origin:literal $(, status in $status:ident)?;
    )*) => {$(
        #[unsafe(no_mangle)]
        #[allow(clippy::unused_unit)]
        unsafe extern "system" fn $name($($parameter: $type),*) -> $result {
            // SAFETY: our caller keeps the function's contract.
            unsafe { target().$name($($parameter),*) }
        }
    )*};
}

core_functions!(export);

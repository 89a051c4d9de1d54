//! PoCL puts barriers into a loop that all work-items run alike, in order to vectorise across them.
//! Where such loops are nested or under a condition, it then often runs code twice, gives an item
//! the wrong id, or hangs. Two nested loops are enough.
//!
//! Before version 7 it did so only in kernels that have barriers of their own. From then on only a
//! variable in the environment, which it reads at each compilation, keeps it out of the others. For
//! those that have barriers, see [`CompilerBug::BreaksUniformLoops`](crate::CompilerBug).

use std::sync::Once;

use super::Quirk;
use crate::Device;
use crate::base::process::wine;

const VARIABLE: &str = "POCL_FORCE_PARALLEL_OUTER_LOOP";

/// Call for each device that is found. A value that the user has given the variable stays.
pub(in crate::driver) fn turn_off(device: &Device) {
    static DONE: Once = Once::new();
    // Under Wine, PoCL has an environment of its own.
    if device.quirks().contains(Quirk::AddsBarriersEverywhere) && !wine::is_in_use() {
        DONE.call_once(|| {
            if std::env::var_os(VARIABLE).is_none() {
                set_to_zero();
            }
        });
    }
}

/// What to add to a source, so that no cache gives code that was compiled without the variable.
pub(crate) fn cache_separator(devices: &[Device]) -> &'static str {
    let is_affected = |device: &Device| device.quirks().contains(Quirk::AddsBarriersEverywhere);
    match devices.iter().any(is_affected) && std::env::var_os(VARIABLE).is_some_and(|it| it == "0")
    {
        true => "struct claret_without_implicit_barriers;\n",
        false => "",
    }
}

#[cfg(windows)]
fn set_to_zero() {
    // SAFETY: on Windows the environment is thread-safe.
    unsafe { std::env::set_var(VARIABLE, "0") };
}

/// `setenv` may free the list while another thread, such as one of PoCL's, is reading it. So this
/// puts a longer copy in its place, and frees nothing.
#[cfg(unix)]
fn set_to_zero() {
    use std::ffi::c_char;
    use std::sync::atomic::{AtomicPtr, Ordering};

    // The C library uses the program's copy of this variable, which a library that was loaded with
    // `RTLD_DEEPBIND` would not link to.
    // SAFETY: a null name opens the program itself, and runs no code.
    let place = unsafe {
        let program = libc::dlopen(std::ptr::null(), libc::RTLD_LAZY);
        libc::dlsym(program, c"environ".as_ptr()).cast::<*mut *mut c_char>()
    };
    if place.is_null() {
        return;
    }

    let mut longer = vec![
        format!("{VARIABLE}=0\0")
            .leak()
            .as_mut_ptr()
            .cast::<c_char>(),
    ];
    // SAFETY: the list is null or ends in a null. Whoever changes the environment promises that no
    // other thread is reading it, and a reader finds one whole list or the other.
    unsafe {
        let list = AtomicPtr::from_ptr(place);
        let mut entry = list.load(Ordering::Acquire);
        while !entry.is_null() && !(*entry).is_null() {
            longer.push(*entry);
            entry = entry.add(1);
        }
        longer.push(std::ptr::null_mut());
        list.store(longer.leak().as_mut_ptr(), Ordering::Release);
    }
}

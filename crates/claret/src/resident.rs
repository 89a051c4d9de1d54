//! Keeps a shared library that holds claret from being unloaded under claret's threads, which
//! never end, and under the callbacks that a driver has been given.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_PINNED: AtomicBool = AtomicBool::new(false);

/// Call without a lock held: this takes the loader's, under which a constructor may call claret.
pub(crate) fn stay_loaded() {
    if !IS_PINNED.load(Ordering::Relaxed) && !IS_PINNED.swap(true, Ordering::Relaxed) {
        pin((&raw const IS_PINNED).cast());
    }
}

/// Adds a reference to the library at `address`, which nobody gives back. A program needs none.
#[cfg(unix)]
fn pin(address: *const std::ffi::c_void) {
    // SAFETY: zeros are a `Dl_info`, the name is that of a loaded file, and nothing new is loaded.
    unsafe {
        let mut library = std::mem::zeroed::<libc::Dl_info>();
        if libc::dladdr(address, &mut library) != 0 {
            libc::dlopen(library.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        }
    }
}

#[cfg(windows)]
fn pin(address: *const std::ffi::c_void) {
    use std::ffi::c_void;

    const PIN: u32 = 1;
    const FROM_ADDRESS: u32 = 4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, name: *const c_void, module: *mut *mut c_void) -> i32;
    }
    // SAFETY: with these flags the name is an address, and the place outlives the call.
    unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, address, &mut std::ptr::null_mut()) };
}

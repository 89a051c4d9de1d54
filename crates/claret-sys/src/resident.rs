//! Keeps a shared library from being unloaded.

use std::ffi::c_void;

/// Keeps the library that holds `address` loaded for the rest of the process. It is for claret's
/// own use.
#[doc(hidden)]
pub fn keep_loaded(address: *const c_void) {
    pin(address);
}

/// Adds a reference, which nobody gives back. A program needs none.
#[cfg(unix)]
fn pin(address: *const c_void) {
    // SAFETY: zeros are a `Dl_info`, the name is that of a loaded file, and nothing new is loaded.
    unsafe {
        let mut library = std::mem::zeroed::<libc::Dl_info>();
        if libc::dladdr(address, &mut library) != 0 {
            libc::dlopen(library.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        }
    }
}

#[cfg(windows)]
fn pin(address: *const c_void) {
    const PIN: u32 = 1;
    const FROM_ADDRESS: u32 = 4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, name: *const c_void, module: *mut *mut c_void) -> i32;
    }
    // SAFETY: with these flags the name is an address, and the place outlives the call.
    unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, address, &mut std::ptr::null_mut()) };
}

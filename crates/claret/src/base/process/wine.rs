//! Whether the process runs under Wine, where exit is not as it is on Windows.

/// Whether this is a Windows program that runs under Wine.
#[cfg(windows)]
pub(crate) fn is_in_use() -> bool {
    use std::ffi::{c_char, c_void};
    use std::sync::LazyLock;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleA(name: *const c_char) -> *mut c_void;
        fn GetProcAddress(module: *mut c_void, name: *const c_char) -> *mut c_void;
    }
    // SAFETY: the names are C strings, and every process has this library until it ends.
    static IS_IN_USE: LazyLock<bool> = LazyLock::new(|| unsafe {
        let ntdll = GetModuleHandleA(c"ntdll.dll".as_ptr());
        !GetProcAddress(ntdll, c"wine_get_version".as_ptr()).is_null()
    });
    *IS_IN_USE
}

#[cfg(not(windows))]
pub(crate) fn is_in_use() -> bool {
    false
}

//! Older Khronos loaders split `OCL_ICD_FILENAMES` where it lies in the environment, so that child
//! processes would get only its first driver, which is often a CPU's.

use std::ffi::{CStr, c_char};

/// Runs `listing`, and then undoes the loader's cuts.
pub(crate) fn kept_whole<T>(listing: impl FnOnce() -> T) -> T {
    // SAFETY: the name ends in a NUL. Whoever changes the environment promises that no other
    // thread is reading it, and the loader reads this same text.
    unsafe { mend_after(libc::getenv(c"OCL_ICD_FILENAMES".as_ptr()), listing) }
}

/// # Safety
///
/// `list` must be null, or text that stays in its place until this returns.
unsafe fn mend_after<T>(list: *mut c_char, listing: impl FnOnce() -> T) -> T {
    if list.is_null() {
        return listing();
    }
    // SAFETY: passed on from the caller.
    let before = unsafe { CStr::from_ptr(list) }.to_owned();
    let listed = listing();
    for (at, &byte) in before.as_bytes().iter().enumerate() {
        // SAFETY: the place is in the text, and is written only if the loader has written it.
        unsafe {
            if byte == b':' && *list.add(at) == 0 {
                *list.add(at) = byte as c_char;
            }
        }
    }
    listed
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_list_that_the_loader_cuts_is_whole_again() {
        let mut list = *b"a.so:b.so:c.so\0";
        let start = list.as_mut_ptr();
        // SAFETY: the text ends in a NUL, and both cuts lie in it.
        unsafe { super::mend_after(start.cast(), || [4, 9].map(|at| *start.add(at) = 0)) };
        assert_eq!(&list, b"a.so:b.so:c.so\0");
    }
}

//! Opening the library, and filling the tables.

use std::env;
use std::ffi::c_void;
use std::process::Command;
use std::ptr::null_mut;

use claret_sys::*;
use skips::skip;

#[test]
fn the_library_is_opened_once_and_reaches_a_platform_with_its_extensions() {
    let cl = load().unwrap();
    assert!(std::ptr::eq(cl, load().unwrap()));
    let mut platform = null_mut();
    // SAFETY: there is room for one platform.
    let status = unsafe { cl.clGetPlatformIDs(1, &mut platform, null_mut()) };
    assert_eq!(status, CL_SUCCESS);
    // SAFETY: the platform is the system's, as is the library; the drivers tested are 1.2 or later.
    let extensions = unsafe { Extensions::load(&load_system().unwrap(), platform) };
    assert!(extensions.clCreateFromGLBuffer.is_some());
    assert!(extensions.clImportMemoryARM.is_none());
}

#[test]
fn an_absent_function_fails_in_the_way_that_it_reports_errors() {
    let mut status = CL_SUCCESS;
    // SAFETY: the table is empty, so no call reaches a driver.
    unsafe {
        let cl = Core::load_with(|_| null_mut());
        assert_eq!(cl.clFinish(null_mut()), CL_INVALID_OPERATION);
        assert!(cl.clCreateUserEvent(null_mut(), &mut status).is_null());
        assert!(cl.clCreateUserEvent(null_mut(), null_mut()).is_null());
    }
    assert_eq!(status, CL_INVALID_OPERATION);
}

#[test]
fn only_gl_functions_fall_back_on_the_librarys_exports() {
    extern "system" fn never_called() {}
    // SAFETY: both ways to look functions up are absent, and nothing else is called.
    let extensions = unsafe {
        Extensions::load_unscoped(&Core::load_with(|name| match name.to_bytes() {
            name if name.starts_with(b"clGetExtension") => null_mut(),
            _ => never_called as *mut c_void,
        }))
    };
    assert!(extensions.clEnqueueAcquireGLObjects.is_some());
    assert!(extensions.clEnqueueAcquireEGLObjectsKHR.is_none());
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_library_that_is_not_opencl_is_refused() {
    // SAFETY: the C maths library exports no OpenCL function.
    let error = unsafe { load_from("libm.so.6") }.unwrap_err().to_string();
    assert!(
        error.contains("libm.so.6 (not an OpenCL library"),
        "{error}"
    );
}

#[test]
fn a_wrong_claret_library_is_an_error_and_not_a_fallback() {
    const MISSING: &str = "no such folder/libOpenCL.so";
    if env::var_os("CLARET_LIBRARY").is_some_and(|path| path == MISSING) {
        return println!("{}", load().unwrap_err());
    }
    let child = Command::new(env::current_exe().unwrap())
        .args(["a_wrong_claret_library", "--nocapture"])
        .env("CLARET_LIBRARY", MISSING)
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&child.stdout);
    assert!(
        text.contains("Correct CLARET_LIBRARY") && text.contains(MISSING),
        "{text}"
    );
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_library_that_the_program_opened_stays_once_it_is_in_use() {
    use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY};
    if env::var_os("OPENS_OPENCL").is_some() {
        // SAFETY: the name is that of the system's OpenCL.
        let open = |flags| unsafe { Library::open(Some("libOpenCL.so.1"), RTLD_LAZY | flags) };
        let library = open(RTLD_GLOBAL).unwrap();
        load().unwrap();
        drop(library);
        return println!("still loaded: {}", open(libc::RTLD_NOLOAD).is_ok());
    }
    let child = Command::new(env::current_exe().unwrap())
        .args(["that_the_program_opened", "--nocapture"])
        .env("OPENS_OPENCL", "1")
        .env_remove("CLARET_LIBRARY")
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&child.stdout);
    assert!(text.contains("still loaded: true"), "{text}");
}

#[test]
fn a_program_run_under_oclgrind_gets_oclgrind() {
    if env::var_os("UNDER_OCLGRIND").is_some() {
        let (cl, mut platform, mut name) = (load().unwrap(), null_mut(), [0u8; 256]);
        // SAFETY: there is room for one platform, and `name` has the stated size.
        unsafe {
            cl.clGetPlatformIDs(1, &mut platform, null_mut());
            cl.clGetPlatformInfo(
                platform,
                CL_PLATFORM_NAME,
                name.len(),
                name.as_mut_ptr().cast(),
                null_mut(),
            );
        }
        return println!("{}", String::from_utf8_lossy(&name));
    }
    let child = Command::new("oclgrind")
        .arg(env::current_exe().unwrap())
        .args(["under_oclgrind", "--nocapture"])
        .env("UNDER_OCLGRIND", "1")
        .env_remove("CLARET_LIBRARY")
        .output();
    let Ok(child) = child else {
        return skip!("oclgrind is not installed");
    };
    let text = String::from_utf8_lossy(&child.stdout);
    assert!(text.contains("Oclgrind"), "{text}");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_pixel_phones_library_is_switched_on_and_asked_for_its_functions() {
    const SOURCE: &str = r#"
        #include <string.h>
        static int enabled;
        static int list(unsigned room, void *platforms, unsigned *count) { *count = 7; return 0; }
        void enableOpenCL(void) { enabled = 1; }
        void *loadOpenCLPointer(const char *name) {
            return enabled && !strcmp(name, "clGetPlatformIDs") ? list : 0;
        }"#;
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (source, library) = (folder.join("pixel.c"), folder.join("libOpenCL-pixel.so"));
    std::fs::write(&source, SOURCE).unwrap();
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-o"]);
    let Ok(status) = compiler.args([&library, &source]).status() else {
        return skip!("there is no C compiler with the OpenCL headers");
    };
    assert!(status.success());

    let mut count = 0;
    // SAFETY: the library's one function only writes the count.
    let status = unsafe {
        load_from(library)
            .unwrap()
            .clGetPlatformIDs(0, null_mut(), &mut count)
    };
    assert_eq!((status, count), (CL_SUCCESS, 7));
}

//! Opens the OpenCL library at run time.

use std::ffi::{OsStr, c_char, c_void};
use std::sync::OnceLock;
use std::{env, error, fmt, mem, ptr};

use libloading::Library;

use crate::Core;

const VARIABLE: &str = "CLARET_LIBRARY";

const SYSTEM_LIBRARIES: &[&str] = if cfg!(windows) {
    &["OpenCL.dll"]
} else if cfg!(target_vendor = "apple") {
    &["/System/Library/Frameworks/OpenCL.framework/OpenCL"]
} else if cfg!(target_os = "android") {
    // Pixel phones, and Mali and PowerVR devices, may have only their vendor's own library.
    &[
        "libOpenCL.so",
        "libOpenCL-pixel.so",
        "libGLES_mali.so",
        "libPVROCL.so",
    ]
} else {
    &["libOpenCL.so.1", "libOpenCL.so"]
};

const WHAT_TO_INSTALL: &str = if cfg!(windows) {
    "Install your GPU's driver, or Intel's CPU Runtime for OpenCL"
} else if cfg!(target_vendor = "apple") {
    "OpenCL is part of macOS, and Apple's other systems do not have it"
} else if cfg!(target_os = "android") {
    "Name the device's library with <uses-native-library> in the app's manifest"
} else {
    "Install your GPU's OpenCL driver, or PoCL to run on the CPU (Debian and Ubuntu: \
     `apt install ocl-icd-libopencl1 pocl-opencl-icd`)"
};

/// Opens the library that `CLARET_LIBRARY` names, or else the system's, once for the process.
///
/// An OpenCL that is already part of the process, linked or preloaded as by `oclgrind PROGRAM`,
/// comes before the system's. The library is never unloaded.
///
/// # Errors
///
/// No library could be opened, or the one opened is not OpenCL. Later calls give the same error.
pub fn load() -> Result<&'static Core, LoadError> {
    static CORE: OnceLock<Result<Core, LoadError>> = OnceLock::new();
    let loaded = CORE.get_or_init(
        || match env::var_os(VARIABLE).filter(|path| !path.is_empty()) {
            // SAFETY: as with the search path for libraries, whoever starts the process vouches for it.
            Some(path) => unsafe {
                open_first(
                    &[&path],
                    "Correct CLARET_LIBRARY, or unset it to use the system's library",
                )
            },
            None => already_loaded().map_or_else(load_system, Ok),
        },
    );
    loaded.as_ref().map_err(LoadError::clone)
}

/// Opens the system's library, whatever `CLARET_LIBRARY` says.
///
/// # Errors
///
/// The system has no OpenCL library.
pub fn load_system() -> Result<Core, LoadError> {
    // SAFETY: these names belong to OpenCL on this system.
    unsafe { open_first(SYSTEM_LIBRARIES, WHAT_TO_INSTALL) }
}

/// Opens the library at `path`, which is never unloaded.
///
/// # Errors
///
/// It cannot be opened, or is not OpenCL.
///
/// # Safety
///
/// Opening a library runs its code. That must be sound, and any OpenCL functions that it exports
/// must keep the specification.
pub unsafe fn load_from(path: impl AsRef<OsStr>) -> Result<Core, LoadError> {
    // SAFETY: the caller vouches for the library.
    unsafe { open_first(&[path], "Check the path") }
}

unsafe fn open_first(paths: &[impl AsRef<OsStr>], advice: &'static str) -> Result<Core, LoadError> {
    let mut attempts = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        // SAFETY: the caller vouches for the library.
        match unsafe { open(path) } {
            Ok(core) => return Ok(core),
            Err(why) => attempts.push(format!("{} ({why})", path.display())),
        }
    }
    Err(LoadError { attempts, advice })
}

unsafe fn open(path: &OsStr) -> Result<Core, String> {
    // SAFETY: the caller vouches for the library.
    let library =
        unsafe { Library::new(path) }.map_err(|error| match error::Error::source(&error) {
            Some(cause) => cause.to_string(),
            None => error.to_string(),
        })?;
    // SAFETY: as above.
    unsafe { functions_of(library, |_| ()) }
        .ok_or_else(|| "not an OpenCL library: it has no clGetPlatformIDs".to_owned())
}

#[cfg(unix)]
fn already_loaded() -> Option<Core> {
    let process = libloading::os::unix::Library::this().into();
    // SAFETY: these are the functions that the process would call had it been linked to OpenCL.
    // Whoever opened the libraries that they are in may close them, so each is kept.
    unsafe { functions_of(process, crate::keep_loaded) }
}

#[cfg(not(unix))]
fn already_loaded() -> Option<Core> {
    None
}

unsafe fn functions_of(library: Library, on_found: fn(*const c_void)) -> Option<Core> {
    // SAFETY: the caller vouches for the symbols, which are read as plain addresses and stay loaded.
    let core = unsafe {
        let look_up = enable_pixel(&library);
        Core::load_with(|name| {
            let address = match look_up {
                Some(look_up) => look_up(name.as_ptr()),
                None => (library.get::<*mut c_void>(name.to_bytes_with_nul()))
                    .map_or(ptr::null_mut(), |address| *address),
            };
            if !address.is_null() {
                on_found(address);
            }
            address
        })
    };
    // Drivers leave threads and exit hooks behind, which would run unmapped code.
    mem::forget(library);
    core.clGetPlatformIDs?;
    crate::fork::watch();
    Some(core)
}

type LookUp = unsafe extern "C" fn(*const c_char) -> *mut c_void;

/// The library of Pixel phones must be switched on, and gives out its functions through one of
/// its own. For any other library this does nothing, and gives `None`.
unsafe fn enable_pixel(library: &Library) -> Option<LookUp> {
    // SAFETY: the caller vouches for the library, and these names have these signatures.
    unsafe {
        let look_up = *library.get::<LookUp>(b"loadOpenCLPointer\0").ok()?;
        let enable = library
            .get::<unsafe extern "C" fn()>(b"enableOpenCL\0")
            .ok()?;
        enable();
        Some(look_up)
    }
}

/// No OpenCL library could be opened. The message says what was tried, and what to install.
#[derive(Clone, Debug)]
pub struct LoadError {
    attempts: Vec<String>,
    advice: &'static str,
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tried = self.attempts.join(", ");
        write!(
            f,
            "cannot open an OpenCL library. {}. Tried {tried}",
            self.advice
        )
    }
}

impl error::Error for LoadError {}

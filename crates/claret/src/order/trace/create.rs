//! Making the trace file, so that processes which inherit one `CLARET_TRACE` do not garble it.

use std::fs::{File, OpenOptions};
use std::io::Result;
use std::path::Path;

/// Empties and opens `path`, or `NAME.PID.EXTENSION` beside it if another process is writing that.
pub(super) fn create(path: &Path) -> Result<File> {
    if let Some(file) = create_alone(path)? {
        return Ok(file);
    }
    let mut extension = std::ffi::OsString::from(std::process::id().to_string());
    if let Some(original) = path.extension() {
        extension.push(".");
        extension.push(original);
    }
    File::create(path.with_extension(extension))
}

/// Gives nothing if the file is in use.
#[cfg(unix)]
fn create_alone(path: &Path) -> Result<Option<File>> {
    use std::ffi::c_int;
    use std::io::{Error, ErrorKind};
    use std::os::fd::AsRawFd;

    // The standard library has this only from Rust 1.89.
    unsafe extern "C" {
        safe fn flock(file: c_int, operation: c_int) -> c_int;
    }
    const LOCK_EX: c_int = 2;
    const LOCK_NB: c_int = 4;

    let mut options = OpenOptions::new();
    let file = options
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    if file.metadata()?.is_file() {
        // A file system that has no locks gives another error.
        if flock(file.as_raw_fd(), LOCK_EX | LOCK_NB) != 0
            && Error::last_os_error().kind() == ErrorKind::WouldBlock
        {
            return Ok(None);
        }
        file.set_len(0)?;
    }
    Ok(Some(file))
}

/// Gives nothing if the file is in use.
#[cfg(windows)]
fn create_alone(path: &Path) -> Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    let mut options = OpenOptions::new();
    options.write(true).create(true).truncate(true);
    match options.share_mode(FILE_SHARE_READ).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

//! The one error type.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use claret_sys::{self as sys, Status, cl_int};

use crate::base::kernel_failures::message_of;
use crate::base::refuse_fork;

/// The result of anything in claret that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, for a program to act on. The [`Error`]'s text has the details.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The OpenCL library cannot be opened or finds no platform, or this is a forked child.
    NoDriver,
    /// No device fits the selection.
    NoDevice,
    /// The device or its driver lacks a version, capability or extension.
    Unsupported,
    /// An argument is wrong, whatever the device.
    InvalidInput,
    /// A range lies outside its object.
    OutOfBounds,
    /// Objects of different contexts were used together.
    WrongContext,
    /// The device or the host cannot hold an allocation.
    OutOfMemory,
    /// A program did not compile or link; see [`Error::build_log`].
    Build,
    /// The memory is mapped on the host.
    Mapped,
    /// A failed command left the memory's contents unknown. Rewriting all of it clears this.
    Poisoned,
    /// A command failed after it was enqueued, or an event was set to an error.
    CommandFailed,
    /// The driver fails a [check](crate::checks) of the operation, in every way of doing it.
    WrongResult,
    /// A file cannot be read or written, or a thread cannot be started.
    Io,
    /// The driver refused a call for another reason; see [`Error::status`].
    Driver,
}

/// A failure, with its cause in words and the driver's status where there is one.
///
/// `Debug` prints the same text as `Display`, so that `fn main() -> claret::Result<()>` and
/// `unwrap` show a readable message. If the failure came from a file, a thread or the loader,
/// [`source`](std::error::Error::source) gives that error, whose words the text also has.
#[derive(Clone)]
pub struct Error(Arc<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    status: Option<Status>,
    build_log: Option<String>,
    /// It is never changed, so a panic cannot leave it half written.
    source: Option<Arc<AssertUnwindSafe<Box<dyn std::error::Error + Send + Sync>>>>,
}

impl Error {
    /// Makes an error, for libraries that build on claret.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Arc::new(Details {
            kind,
            message: message.into(),
            status: None,
            build_log: None,
            source: None,
        }))
    }

    /// The error for a C function, named by `call`, that returned `status`.
    #[cold]
    pub fn from_status(call: &str, status: Status) -> Self {
        if let Err(forked) = refuse_fork() {
            return forked;
        }
        let kind = match status.0 {
            sys::CL_MEM_OBJECT_ALLOCATION_FAILURE | sys::CL_OUT_OF_HOST_MEMORY => {
                ErrorKind::OutOfMemory
            }
            sys::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST => ErrorKind::CommandFailed,
            sys::CL_PLATFORM_NOT_FOUND_KHR => ErrorKind::NoDriver,
            sys::CL_DEVICE_NOT_FOUND => ErrorKind::NoDevice,
            _ => ErrorKind::Driver,
        };
        Self::new(kind, format!("{call} failed with {status}")).with_status(status)
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The driver's status, if the failure came from the driver.
    pub fn status(&self) -> Option<Status> {
        self.0.status
    }

    /// The compiler's own words, if a build failed.
    pub fn build_log(&self) -> Option<&str> {
        self.0.build_log.as_deref()
    }

    fn caused_by(kind: ErrorKind, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        let mut error = Self::new(kind, source.to_string());
        Arc::make_mut(&mut error.0).source = Some(Arc::new(AssertUnwindSafe(Box::new(source))));
        error
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// The error for a C function that reported success, but did not give what it should have.
    pub(crate) fn returned_nothing(call: &str) -> Self {
        Self::new(
            ErrorKind::Driver,
            format!("{call} reported success but returned nothing"),
        )
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    pub(crate) fn command_failed(status: cl_int) -> Self {
        let cause = cause_of_failure(status);
        let message = format!("a command failed after it was enqueued, with {cause}");
        Self::new(ErrorKind::CommandFailed, message).with_status(Status(status))
    }

    pub(crate) fn with_status(mut self, status: Status) -> Self {
        Arc::make_mut(&mut self.0).status = Some(status);
        self
    }

    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        Arc::make_mut(&mut self.0).kind = kind;
        self
    }

    pub(crate) fn with_build_log(mut self, log: String) -> Self {
        Arc::make_mut(&mut self.0).build_log = Some(log);
        self
    }

    /// Puts the likely cause, or what was being done, before the message.
    pub(crate) fn because(mut self, cause: impl fmt::Display) -> Self {
        let details = Arc::make_mut(&mut self.0);
        details.message = format!("{cause}: {}", details.message);
        self
    }

    pub(crate) fn has_status(&self, status: cl_int) -> bool {
        self.status() == Some(Status(status))
    }

    /// Drivers disagree on which status reports a full device.
    pub(crate) fn may_be_out_of_memory(&self) -> bool {
        self.kind() == ErrorKind::OutOfMemory || self.has_status(sys::CL_OUT_OF_RESOURCES)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&*self.0.source.as_ref()?.0)
    }
}

impl From<sys::LoadError> for Error {
    fn from(error: sys::LoadError) -> Self {
        Self::caused_by(ErrorKind::NoDriver, error)
    }
}

impl From<claret_source::Error> for Error {
    fn from(error: claret_source::Error) -> Self {
        let kind = match std::error::Error::source(&error) {
            Some(cause) if cause.is::<std::io::Error>() => ErrorKind::Io,
            _ => ErrorKind::InvalidInput,
        };
        Self::caused_by(kind, error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::caused_by(ErrorKind::Io, error)
    }
}

/// Turns the status of the C function `call` into a result.
#[inline]
pub(crate) fn check(call: &str, status: cl_int) -> Result<()> {
    match status {
        sys::CL_SUCCESS => Ok(()),
        _ => Err(Error::from_status(call, Status(status))),
    }
}

/// The status with which a dropped [`UserEvent`](crate::UserEvent) fails its commands.
pub(crate) const DROPPED_UNSET: cl_int = sys::CL_INVALID_EVENT;

/// A command's final status in words. PoCL gives -1 for any failure, and means no missing device.
pub(crate) fn cause_of_failure(status: cl_int) -> String {
    match status {
        -1 => "status -1, which names no cause".to_owned(),
        DROPPED_UNSET => format!("{}, because a UserEvent was dropped unset", Status(status)),
        _ => message_of(status).unwrap_or_else(|| Status(status).to_string()),
    }
}

/// Runs a C function that returns an object and writes its status through a pointer.
pub(crate) fn created<T>(call: &str, create: impl FnOnce(*mut cl_int) -> *mut T) -> Result<*mut T> {
    refuse_fork()?;
    let mut status = sys::CL_SUCCESS;
    let object = create(&mut status);
    check(call, status)?;
    match object.is_null() {
        true => Err(Error::returned_nothing(call)),
        false => Ok(object),
    }
}

//! An OpenCL library for tests. It forwards to the system's real one, and on the way checks its
//! caller, injects faults, and plays drivers that are old, odd or not to hand.
//!
//! Add `fake-driver = { path = "../../testing/fake-driver" }` to `[dev-dependencies]`, and call [`run`] from a
//! test:
//!
//! ```no_run
//! use fake_driver::{Config, Fault};
//! # fn make_a_buffer() -> Result<(), ()> { Ok(()) }
//!
//! fake_driver::run(Config::new().version(1, 2).discrete_gpu(), |driver| {
//!     driver.inject(Fault::call("clCreateBuffer"));
//!     assert!(make_a_buffer().is_err());
//!     assert!(make_a_buffer().is_ok());
//!     assert_eq!(driver.calls("clCreateBuffer"), 2);
//! });
//! ```
//!
//! [`Config`] says which driver to play, and [`Driver`] counts calls and injects each [`Fault`].
//!
//! # What fails a test
//!
//! - An object, or an SVM or USM allocation, that is still alive after the test's body.
//! - Using or releasing an object after its last release, or launching a kernel that has such an
//!   argument.
//! - Releasing anything but an event while a command of its context waits on an unset user event.
//! - A call, flag or option newer than the [version](Config::version) played.
//! - Waiting on another queue's event before that queue is flushed, when [delayed](Config::delayed).
//! - Waiting on an event after its queue's last release, as [AMD's driver](Config::amd).
//! - Using a [shared](Config::sharing) object that is not acquired.
//!
//! # A whole program on the fake driver
//!
//! Set `CLARET_LIBRARY` to `libfake_driver.so`, and `FAKE_DRIVER` to traits such as `1.2,delayed`
//! (see [`Config::from_str`](Config#method.from_str)). `cargo xtask test --play TRAITS` does that
//! for the test suite. A violation then aborts the process, and leaks are not checked.
//!
//! Either way, each function's name is appended to the file `FAKE_DRIVER_LOG`, if that is set, when
//! a process first calls it. `cargo xtask test --coverage` reads that.
//!
//! # On another machine
//!
//! Copy `libfake_driver.so` into the same folder as the test binary. The real driver must be of
//! OpenCL 1.2 or later.

#![allow(non_snake_case, non_upper_case_globals)]

mod call;
mod config;
mod driver;
mod exports;
mod foreign;
mod functions;
mod gate;
mod harness;
mod kind;
mod layers;
mod traits;
mod vendors;
mod violations;
mod word;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

pub use config::{Callbacks, Config};
pub use driver::Driver;
pub use foreign::{ForeignMemory, ForeignSemaphore};
pub use harness::{library_path, run};
pub use kind::Kind;
pub use layers::faults::Fault;
pub use layers::objects::Counts;

/// State that all threads share. Callbacks re-enter, so it is never locked across a real call.
struct Global<T>(LazyLock<Mutex<T>>);

impl<T: Default> Global<T> {
    const fn new() -> Self {
        Self(LazyLock::new(Mutex::default))
    }

    fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

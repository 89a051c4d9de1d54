//! The test's handle on the fake driver.

use std::thread;
use std::time::{Duration, Instant};

use crate::functions::Function;
use crate::layers::{callbacks, faults, memory, objects, record, schedule};
use crate::{Counts, Fault, Kind, violations};

/// What [`run`](crate::run) gives a test's body. It sees the calls of every thread.
#[derive(Debug)]
pub struct Driver(pub(crate) ());

impl Driver {
    /// How often `function` has been called, failures included.
    #[track_caller]
    pub fn calls(&self, function: &str) -> usize {
        record::count(Function::named(function).name)
    }

    /// The functions called while `work` runs, in order. The last 100,000 are kept.
    pub fn calls_during(&self, work: impl FnOnce()) -> Vec<&'static str> {
        let before = record::total();
        work();
        record::since(before)
    }

    /// How many objects of this kind were made, retained and released, and how many are alive.
    pub fn counts(&self, kind: Kind) -> Counts {
        objects::counts(kind)
    }

    /// The references to `handle` that the caller holds, leaving out the real driver's own.
    pub fn references<T>(&self, handle: *mut T) -> usize {
        objects::references(handle as u64)
    }

    /// The bytes of device memory that live buffers hold.
    pub fn device_memory_used(&self) -> u64 {
        memory::used()
    }

    /// Arms a fault. Several may be armed at once.
    pub fn inject(&self, fault: Fault) {
        faults::arm(fault);
    }

    /// From now on commands do nothing and complete, as those in flight do when PoCL-Remote's
    /// server dies. Only `CL_DEVICE_AVAILABLE` tells.
    pub fn lose_device(&self) {
        schedule::lose_device();
    }

    /// The functions that faults have hit since they were last cleared.
    pub fn faults_hit(&self) -> Vec<&'static str> {
        faults::hit()
    }

    /// Disarms every fault, and gives the functions that faults have hit since this was last called.
    pub fn clear_faults(&self) -> Vec<&'static str> {
        faults::clear()
    }

    /// Runs `work` with `fault` on the first call that it matches, then on the second, and so on,
    /// until a run ends without it. Gives the function hit and the outcome of each run before that.
    ///
    /// ```no_run
    /// # fn workload() -> Result<(), ()> { Ok(()) }
    /// # use fake_driver::{Config, Fault};
    /// fake_driver::run(Config::new(), |driver| {
    ///     for (function, outcome) in driver.fail_in_turn(Fault::any_call(), workload) {
    ///         assert!(outcome.is_err(), "the failure of {function} was lost");
    ///     }
    /// });
    /// ```
    #[track_caller]
    pub fn fail_in_turn<T>(
        &self,
        fault: Fault,
        mut work: impl FnMut() -> T,
    ) -> Vec<(&'static str, T)> {
        self.clear_faults();
        let mut outcomes = Vec::new();
        loop {
            self.inject(fault.clone().after(outcomes.len()));
            let outcome = work();
            match self.clear_faults().first() {
                Some(function) => outcomes.push((*function, outcome)),
                None => break,
            }
        }
        assert!(
            !outcomes.is_empty(),
            "the work makes no call that {fault:?} matches"
        );
        outcomes
    }

    /// Sends `message` to the error callback of every live context, on this thread.
    pub fn report_error(&self, message: &std::ffi::CStr) {
        callbacks::report_error(message);
    }

    /// The rules broken so far, which then no longer fail the test.
    pub fn take_violations(&self) -> Vec<String> {
        violations::take()
    }

    /// Panics unless every object is released within five seconds, as other threads may still be
    /// letting go. [`run`](crate::run) ends with this.
    #[track_caller]
    pub fn assert_no_leaks(&self) {
        let deadline = Instant::now() + Duration::from_secs(5);
        while !objects::alive().is_empty() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(5));
        }
        let leaks = objects::alive();
        assert!(leaks.is_empty(), "leaked: {leaks:#?}");
    }
}

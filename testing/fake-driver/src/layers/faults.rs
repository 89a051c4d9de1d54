//! Fails the calls and commands that a test has chosen.

use claret_sys::*;

use crate::Global;
use crate::call::{Call, Reply};
use crate::functions::Function;
use crate::kind::released_by;

/// A failure for [`Driver::inject`](crate::Driver::inject). Unless changed, it hits the next call
/// that it matches, once, with `CL_OUT_OF_RESOURCES`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Fault {
    function: Option<&'static str>,
    after_enqueue: bool,
    skip: usize,
    times: usize,
    status: cl_int,
    /// The event that the latest call polled, if that call was let through.
    polled: Option<u64>,
}

impl Fault {
    /// Any call fails without reaching the real driver. This spares releases, frees and
    /// `clSetUserEventStatus`, after whose failure no caller could avoid a leak or a hang.
    pub fn any_call() -> Self {
        Self {
            function: None,
            after_enqueue: false,
            skip: 0,
            times: 1,
            status: CL_OUT_OF_RESOURCES,
            polled: None,
        }
    }

    /// A call of `function` fails without reaching the real driver.
    #[track_caller]
    pub fn call(function: &str) -> Self {
        Self {
            function: Some(Function::named(function).name),
            ..Self::any_call()
        }
    }

    /// Any command is enqueued, does nothing, and ends in failure.
    ///
    /// Its event reports that, as do the commands that have it in their wait list, which do
    /// nothing either. Other commands run as usual. If it has no event, the queue's next
    /// `clFinish`, blocking command or command with an event fails in its place.
    pub fn any_command() -> Self {
        Self {
            after_enqueue: true,
            ..Self::any_call()
        }
    }

    /// As [`Fault::any_command`], for the commands that `function` enqueues.
    #[track_caller]
    pub fn command(function: &str) -> Self {
        assert!(
            function.starts_with("clEnqueue"),
            "{function} enqueues no command"
        );
        Self {
            after_enqueue: true,
            ..Self::call(function)
        }
    }

    /// Lets this many matching calls through first. Polls of one event in a row count as one.
    pub fn after(self, calls: usize) -> Self {
        Self {
            skip: calls,
            ..self
        }
    }

    /// Hits this many matching calls in a row.
    pub fn times(self, times: usize) -> Self {
        Self { times, ..self }
    }

    /// Hits every matching call until [`Driver::clear_faults`](crate::Driver::clear_faults).
    pub fn always(self) -> Self {
        self.times(usize::MAX)
    }

    /// Fails with `status`.
    pub fn status(self, status: cl_int) -> Self {
        Self { status, ..self }
    }

    /// Counts `call` if it matches, and says whether it is hit.
    fn hits(&mut self, call: &Call) -> bool {
        let matches = match self.function {
            Some(function) => function == call.name,
            None if self.after_enqueue => call.is_command(),
            None => released_by(call).is_empty() && call.name != "clSetUserEventStatus",
        };
        let polled = (call.name == "clGetEventInfo").then(|| call.subject());
        if !matches || self.times == 0 || polled.is_some() && polled == self.polled {
            return false;
        }
        let hit = self.skip == 0;
        self.polled = polled.filter(|_| !hit);
        *if hit { &mut self.times } else { &mut self.skip } -= 1;
        hit
    }
}

#[derive(Default)]
struct Faults {
    armed: Vec<Fault>,
    hit: Vec<&'static str>,
}

static FAULTS: Global<Faults> = Global::new();

pub fn layer(call: &mut Call) -> Reply {
    {
        let Faults { armed, hit } = &mut *FAULTS.lock();
        if let Some(fault) = armed
            .iter_mut()
            .find_map(|fault| fault.hits(call).then_some(fault))
        {
            hit.push(call.name);
            if !fault.after_enqueue {
                return Err(fault.status);
            }
            call.doom = Some(fault.status);
        }
    }
    call.forward()
}

pub fn arm(fault: Fault) {
    FAULTS.lock().armed.push(fault);
}

pub fn hit() -> Vec<&'static str> {
    FAULTS.lock().hit.clone()
}

pub fn clear() -> Vec<&'static str> {
    std::mem::take(&mut *FAULTS.lock()).hit
}

//! Assembles a program from `.cl` files and traced closures.

mod arguments;
mod cache;
mod checks;
mod inspect;
mod memory;
mod program;
mod source;

use claret::{Queue, Result};

use self::arguments::SliceUse;
pub(crate) use self::checks::DeviceLength;
pub(crate) use self::program::Program;
use crate::cl::File;
use crate::expr::trace::{self, Line, Operand, Text, Trace};
use crate::scalar::Type;
use crate::tuning::Tuning;
use crate::{Path, Symbolic};

/// Files that make a program, in order, and the kernels in them.
pub(crate) struct Module {
    pub(crate) files: &'static [File],
    pub(crate) kernels: &'static [&'static str],
}

/// Collects what a program is made from, and the arguments that its callbacks need.
///
/// A *callback* is a C function that the module's files call, such as `load` or `combine`. The
/// tracer makes it from a closure, by recording what that does to its expressions.
///
/// One is written for each call of an algorithm. Only the first of its shape on a queue is built.
pub struct Tracer<'a> {
    queue: &'a Queue,
    module: &'static Module,
    tuning: Tuning,
    /// About how many elements a launch works on.
    len: usize,
    trace: Trace,
    /// The slice behind each `Buffer` line.
    slices: Vec<SliceUse<'a>>,
    /// How many checks of the input the callbacks make.
    checks: usize,
    /// See [`defer_failures`](Self::defer_failures).
    defers_failures: bool,
    equal_lengths: Vec<[DeviceLength<'a>; 2]>,
    /// The size of the largest element among the inputs and outputs.
    widest_column: usize,
    /// The size of the smallest among the outputs that take packs, or 0 if there are none.
    narrowest_output: usize,
    /// Set while a callback is traced at the element's own position.
    at_own_position: Option<Operand>,
    is_random: bool,
}

impl<'a> Tracer<'a> {
    /// The tuning must be one that has passed its [check](crate::checks) by the time of the build.
    /// `len` is about how many elements a launch works on.
    pub(crate) fn tuned(
        queue: &'a Queue,
        module: &'static Module,
        tuning: Tuning,
        len: usize,
    ) -> Self {
        Self {
            queue,
            module,
            tuning,
            len,
            trace: Trace::new(),
            slices: Vec::new(),
            checks: 0,
            defers_failures: queue.is_capturing(),
            equal_lengths: Vec::new(),
            widest_column: 0,
            narrowest_output: 0,
            at_own_position: None,
            is_random: false,
        }
    }

    pub(crate) fn tuning(&self) -> Tuning {
        self.tuning
    }

    /// Asks for another work-group size than the tuning's.
    pub(crate) fn group(&mut self, items: usize) {
        self.tuning.group = items;
        if items < self.tuning.lanes {
            self.tuning.lanes = 1;
        }
    }

    pub(crate) fn define(&mut self, name: &'static str, value: u64) {
        self.trace.push(Line::Define(Text(name), value));
    }

    pub(crate) fn option(&mut self, option: &'static str) {
        self.trace.push(Line::BuildOption(Text(option)));
    }

    pub(crate) fn alias(&mut self, name: &'static str, kind: Type) {
        self.trace.push(Line::Alias(Text(name), kind));
    }

    /// Traces the C function `name`, whose result has the type `name_t`.
    pub(crate) fn callback<S: Symbolic>(
        &mut self,
        name: &'static str,
        body: impl FnOnce(&mut Self) -> S,
    ) {
        self.trace.start_callback(name);
        let lent = Lent::new(self);
        body(lent.0).each_field(&mut |field| {
            trace::add(|trace| Line::Result(trace.number_of(field)));
        });
        drop(lent);
        self.trace.push(Line::End);
        self.at_own_position = None;
    }

    /// Gives the callback that is being traced its next parameter.
    pub(crate) fn input<S: Symbolic>(&mut self) -> S {
        trace::add(|_| Line::Parameter);
        S::from_fields(&mut Operand::field)
    }

    pub(crate) fn lines(&self) -> &[Line] {
        &self.trace.lines
    }

    /// The operations in the callbacks so far, with `call` for each that calls a float function.
    pub(crate) fn cost(&self, call: usize) -> usize {
        self.trace.cost.in_steps(call)
    }

    /// Finds the program, or builds it.
    pub(crate) fn build(mut self) -> Result<Program<'a>> {
        self.define("CPU", (self.tuning.path == Path::Cpu).into());
        self.define("ON_GPU", self.queue.device().is_gpu().into());
        self.define("ONE_PASS", (self.tuning.path == Path::OnePass).into());
        Program::new(self)
    }
}

/// A tracer whose trace is lent to this thread's expressions, so it must not use its own field.
///
/// A closure may itself run an algorithm, or panic. So that field holds the trace that was current,
/// which comes back when this is dropped.
struct Lent<'t, 'a>(&'t mut Tracer<'a>);

impl<'t, 'a> Lent<'t, 'a> {
    fn new(tracer: &'t mut Tracer<'a>) -> Self {
        trace::exchange(&mut tracer.trace);
        Self(tracer)
    }
}

impl Drop for Lent<'_, '_> {
    fn drop(&mut self) {
        trace::exchange(&mut self.0.trace);
    }
}

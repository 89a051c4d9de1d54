//! The record of what closures did to their expressions.
//!
//! A trace's lines say everything about a program's source and nothing about its arguments, so they
//! are the key under which the program is cached. They are quicker to record and to compare than
//! the typed form, which is made from them only for a build.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};

use claret::Error;
use claret_form::{Atomic, Callee};

use super::operation::{Cost, Operation};
use crate::element::ElementType;
use crate::error::invalid;
use crate::scalar::Type;

/// A thread keeps no more room than this between traces.
const MOST_SPARE_LINES: usize = 1024;

/// Text that is compared by its address, which is quick and at worst misses the cache.
#[derive(Clone, Copy, Debug, Eq)]
pub(crate) struct Text(pub(crate) &'static str);

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ptr().hash(state);
    }
}

/// One step. A line that has a value is known by its number.
///
/// A line that takes a list of values takes those of the `Operand` lines before it. What a line
/// *gives* is taken by the `Field` lines after it. `when` is the condition on which a line runs;
/// where it does not, it gives zeros.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Line {
    Define(Text, u64),
    Alias(Text, Type),
    BuildOption(Text),
    /// A value from the host.
    Captured(Type),
    Literal(Type, u64),
    /// A slice.
    Buffer(ElementType),
    /// Gives the number that a `Buffer` line holds at the element's own position.
    Input(u32),
    /// That `Buffer` line takes the next fields of what is stored.
    Output(u32),
    /// Starts a C function.
    Callback(Text),
    /// The callback's next parameter is what the inputs hold.
    RawParameter,
    /// Gives the callback's next parameter.
    Parameter,
    Field(Type),
    Operand(u32),
    /// An operation with fewer than three operands repeats one.
    Step(Operation, Type, [u32; 3]),
    /// Gives an element.
    Load {
        buffer: u32,
        at: u32,
        when: Option<u32>,
    },
    /// Takes an element.
    Store {
        buffer: u32,
        at: u32,
        when: u32,
    },
    /// Takes the operands, and gives the earlier value.
    Atomic {
        op: Atomic,
        buffer: u32,
        at: u32,
        when: u32,
    },
    /// Takes a device function's arguments, and gives its result. The number is its `when`.
    Call(Callee, Option<u32>),
    /// An expression in C, which takes `$0`, `$1` and so on.
    Foreign(Text, Type),
    /// Notes bad input through `cl/failure.cl`. `$0` is the report, and it takes the rest.
    Note(Text),
    /// The next field of what the callback returns.
    Result(u32),
    End,
}

impl Line {
    #[inline(always)]
    fn cost(&self) -> Cost {
        match *self {
            Self::Step(operation, kind, _) => operation.cost(kind),
            Self::Foreign(_, kind) if kind.is_float() => Cost::CALL,
            Self::Call(ref callee, _) => Cost::of(&callee.0),
            Self::Foreign(..) | Self::Note(_) => Cost::STEP,
            Self::Load { .. } | Self::Store { .. } | Self::Atomic { .. } => Cost::STEP,
            _ => Cost::NONE,
        }
    }

    /// The type that the line names, if it names one.
    pub(crate) fn kind(&self) -> Option<Type> {
        match *self {
            Self::Alias(_, kind)
            | Self::Captured(kind)
            | Self::Literal(kind, _)
            | Self::Field(kind)
            | Self::Foreign(_, kind)
            | Self::Step(_, kind, _) => Some(kind),
            Self::Buffer(element) => Some(element.unit),
            _ => None,
        }
    }
}

/// An expression without its Rust type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operand {
    pub(crate) kind: Type,
    origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Origin {
    Line {
        callback: u64,
        number: u32,
    },
    Captured(u64),
    Literal(u64),
    /// Computed while no callback was being traced.
    Nowhere,
}

impl Operand {
    pub(crate) fn captured(kind: Type, bits: u64) -> Self {
        let origin = Origin::Captured(bits);
        Self { kind, origin }
    }

    pub(crate) fn literal(kind: Type, bits: u64) -> Self {
        let origin = Origin::Literal(bits);
        Self { kind, origin }
    }

    /// Itself if it has this type, and otherwise a value that no program accepts.
    pub(crate) fn expecting(self, kind: Type) -> Self {
        let origin = if self.kind == kind {
            self.origin
        } else {
            Origin::Nowhere
        };
        Self { kind, origin }
    }

    /// The result of an operation on one to three operands.
    pub(crate) fn step(operation: Operation, kind: Type, operands: &[Operand]) -> Self {
        Self::of_line(kind, |trace| {
            let (mut numbers, mut last) = ([0; 3], 0);
            for (place, number) in numbers.iter_mut().enumerate() {
                if let Some(&operand) = operands.get(place) {
                    last = trace.number_of(operand);
                }
                *number = last;
            }
            Line::Step(operation, kind, numbers)
        })
    }

    /// The next of the values that earlier lines give.
    pub(crate) fn field(kind: Type) -> Self {
        Self::of_line(kind, |_| Line::Field(kind))
    }

    /// Makes this the next operand of a line that takes a list.
    pub(crate) fn pass(self) {
        add(|trace| Line::Operand(trace.number_of(self)));
    }

    /// Adds a line to the callback that this thread is tracing, as a value of type `kind`.
    pub(crate) fn of_line(kind: Type, line: impl FnOnce(&mut Trace) -> Line) -> Self {
        let origin = with_current(|trace| {
            let line = line(trace);
            let (callback, number) = (trace.callback, trace.push(line));
            Origin::Line { callback, number }
        });
        let origin = origin.unwrap_or(Origin::Nowhere);
        Self { kind, origin }
    }
}

#[derive(Default)]
pub(crate) struct Trace {
    pub(crate) lines: Vec<Line>,
    /// Of all the lines.
    pub(crate) cost: Cost,
    /// The bits of each `Captured` line, in their order.
    pub(crate) values: Vec<u64>,
    /// Why no program can be built from it.
    pub(crate) error: Option<Box<Error>>,
    /// Where device functions are to run, if not everywhere.
    pub(crate) condition: Option<Operand>,
    /// Tells this callback's expressions from all others. It is 0 outside a callback.
    callback: u64,
}

impl Trace {
    pub(crate) fn new() -> Self {
        Self {
            lines: SPARE_LINES.try_with(Cell::take).unwrap_or_default(),
            values: Vec::with_capacity(8),
            ..Self::default()
        }
    }

    /// Starts a callback, in which no expression from an earlier one can be used.
    pub(crate) fn start_callback(&mut self, name: &'static str) {
        static CALLBACKS: AtomicU64 = AtomicU64::new(1);
        self.push(Line::Callback(Text(name)));
        self.condition = None;
        self.callback = CALLBACKS.fetch_add(1, Ordering::Relaxed);
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, line: Line) -> u32 {
        self.cost = self.cost.plus(line.cost());
        self.lines.push(line);
        // A trace long enough to wrap is refused before it becomes a program.
        (self.lines.len() - 1) as u32
    }

    pub(crate) fn number_of(&mut self, operand: Operand) -> u32 {
        match operand.origin {
            Origin::Line { callback, number } if callback == self.callback => number,
            Origin::Captured(bits) => {
                self.values.push(bits);
                self.push(Line::Captured(operand.kind))
            }
            Origin::Literal(bits) => self.push(Line::Literal(operand.kind, bits)),
            Origin::Line { .. } | Origin::Nowhere => {
                self.refuse_stray();
                0
            }
        }
    }

    pub(crate) fn refuse(&mut self, error: Error) {
        self.error.get_or_insert_with(|| error.into());
    }

    #[cold]
    fn refuse_stray(&mut self) {
        self.refuse(invalid(
            "a closure used an expression that was computed outside it; \
             capture plain values, and compute inside the closure",
        ));
    }
}

thread_local! {
    static CURRENT: RefCell<Trace> = RefCell::default();
    /// Allocating these anew would take about as long as tracing a short chain.
    static SPARE_LINES: Cell<Vec<Line>> = const { Cell::new(Vec::new()) };
}

/// Changes the trace of the callback that this thread is tracing, if there is one.
pub(crate) fn with_current<R>(change: impl FnOnce(&mut Trace) -> R) -> Option<R> {
    let changed = CURRENT.try_with(|current| {
        let trace = &mut *current.borrow_mut();
        (trace.callback != 0).then(|| change(trace))
    });
    changed.ok().flatten()
}

/// Adds a line that has no value to that trace.
pub(crate) fn add(line: impl FnOnce(&mut Trace) -> Line) {
    with_current(|trace| {
        let line = line(trace);
        trace.push(line)
    });
}

/// Exchanges `trace` with the one that this thread's expressions add to. While a thread is exiting
/// there may be none, and what is traced then is stray.
pub(crate) fn exchange(trace: &mut Trace) {
    let exchanged = CURRENT.try_with(|current| std::mem::swap(&mut *current.borrow_mut(), trace));
    if exchanged.is_err() {
        trace.refuse_stray();
    }
}

/// Keeps the memory of lines that are no longer needed for this thread's next trace.
pub(crate) fn recycle(mut lines: Vec<Line>) {
    if lines.capacity() <= MOST_SPARE_LINES {
        lines.clear();
        let _ = SPARE_LINES.try_with(|spare| spare.set(lines));
    }
}

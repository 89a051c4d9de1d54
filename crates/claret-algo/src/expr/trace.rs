//! The record of what closures did to their expressions.
//!
//! A trace's lines say everything about a program's source and nothing about its arguments, so they
//! are the key under which the program is cached.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::scalar::Type;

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

pub(crate) const MAX_OPERANDS: usize = 4;

/// One step. A line that has a value is known by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Line {
    Define(Text, u64),
    Alias(Text, Type),
    BuildOption(Text),
    /// A kernel argument.
    Captured(Type),
    Literal(Type, u64),
    /// A pointer to a slice, from two kernel arguments.
    Buffer(Type),
    /// The last kernel argument is `failures`, where bad input is noted.
    Report,
    /// What that `Buffer` line holds at the element's own position.
    Input(u32),
    /// That `Buffer` line takes the next field of what is stored, at every second place if `true`.
    Output(u32, bool),
    /// Starts a C function.
    Callback(Text),
    /// The callback's next parameter is what the inputs hold.
    RawParameter,
    /// The callback's next parameter is made of the `Field` lines that follow.
    Parameter,
    Field(Type),
    /// A C expression over earlier lines, `$0` to `$3`.
    Step(Text, Type, [u32; MAX_OPERANDS]),
    /// The next field of what the callback returns.
    Result(u32),
    End,
}

impl Line {
    /// The type that the line names, if it names one.
    pub(crate) fn kind(self) -> Option<Type> {
        match self {
            Self::Alias(_, kind)
            | Self::Captured(kind)
            | Self::Literal(kind, _)
            | Self::Buffer(kind)
            | Self::Field(kind)
            | Self::Step(_, kind, _) => Some(kind),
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

    /// The result of a C expression, in which `$T` is its type, `$U` the unsigned type of that
    /// size and `$W` the type in which it wraps.
    pub(crate) fn step(template: &'static str, kind: Type, operands: &[Operand]) -> Self {
        with_current(kind, |trace| {
            let mut numbers = [0; MAX_OPERANDS];
            for (number, operand) in numbers.iter_mut().zip(operands) {
                *number = trace.number_of(*operand);
            }
            Line::Step(Text(template), kind, numbers)
        })
    }
}

#[derive(Default)]
pub(crate) struct Trace {
    pub(crate) lines: Vec<Line>,
    /// The bits of each `Captured` line and the offset of each `Buffer` line, in their order.
    pub(crate) arguments: Vec<u64>,
    /// Whether a callback used an expression that was made outside it.
    pub(crate) has_stray: bool,
    /// Tells this callback's expressions from all others. It is 0 outside a callback.
    callback: u64,
}

impl Trace {
    pub(crate) fn push(&mut self, line: Line) -> u32 {
        self.lines.push(line);
        // A trace long enough to wrap is refused before it becomes a program.
        (self.lines.len() - 1) as u32
    }

    pub(crate) fn number_of(&mut self, operand: Operand) -> u32 {
        match operand.origin {
            Origin::Line { callback, number } if callback == self.callback => number,
            Origin::Captured(bits) => {
                self.arguments.push(bits);
                self.push(Line::Captured(operand.kind))
            }
            Origin::Literal(bits) => self.push(Line::Literal(operand.kind, bits)),
            Origin::Line { .. } | Origin::Nowhere => {
                self.has_stray = true;
                0
            }
        }
    }
}

thread_local! {
    static CURRENT: RefCell<Trace> = RefCell::default();
}

/// Adds a line to the callback that this thread is tracing, and returns it as a value of type
/// `kind`.
pub(crate) fn with_current(kind: Type, line: impl FnOnce(&mut Trace) -> Line) -> Operand {
    let traced = CURRENT.try_with(|current| {
        let trace = &mut *current.borrow_mut();
        (trace.callback != 0).then(|| {
            let line = line(trace);
            let (callback, number) = (trace.callback, trace.push(line));
            Origin::Line { callback, number }
        })
    });
    let origin = traced.ok().flatten().unwrap_or(Origin::Nowhere);
    Operand { kind, origin }
}

/// Lends a trace to this thread's expressions. A closure may itself run an algorithm, or panic, so
/// the trace that was current comes back when this is dropped.
pub(crate) struct Recording {
    outer: Option<Trace>,
}

impl Recording {
    pub(crate) fn start(mut trace: Trace) -> Self {
        static CALLBACKS: AtomicU64 = AtomicU64::new(1);
        trace.callback = CALLBACKS.fetch_add(1, Ordering::Relaxed);
        Self {
            outer: Some(swap(trace)),
        }
    }

    pub(crate) fn finish(mut self) -> Trace {
        self.outer.take().map(swap).unwrap_or_default()
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        self.outer.take().map(swap);
    }
}

/// While a thread is exiting there may be no current trace. What is traced then is stray.
fn swap(mut trace: Trace) -> Trace {
    let swapped =
        CURRENT.try_with(|current| std::mem::swap(&mut *current.borrow_mut(), &mut trace));
    trace.has_stray |= swapped.is_err();
    trace
}

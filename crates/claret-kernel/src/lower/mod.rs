//! Turns device functions into the typed form, by running them on symbolic values.
//!
//! Calls, closures and iterators are inlined, structs and tuples fall apart into scalars, and
//! references are followed here, so none of them is left in the form. Whatever is constant is
//! computed.
//!
//! Soundness does not rest on rustc's checks, since a twin that is written by hand can give any
//! function any values. Each value carries its own type, and these rules hold whatever they are:
//!
//! - An address is made only here, in range or behind a check, and no operator changes one.
//! - An `Option` may hold a bad address if it is `None`, so its value is reached only after a test.
//! - Memory that items share is written only through parts, which cannot outlive their phase.
//! - Whatever is unsafe is called only from an `unsafe` block or function.

mod builtins;
mod calls;
mod closure;
mod control;
mod entry;
mod expression;
mod flow;
mod memory;
mod operators;
mod pattern;
mod place;
mod value;

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::rc::Rc;

use claret::{Error, ErrorKind};
use claret_form::{
    Binary, BufferId, Builder, Location, Message, Op, Scalar, Unary, Value as Number,
};

pub(crate) use self::entry::{Parameter, helper, kernel};
use self::value::{Origin, Value};

/// Compilers take minutes over much more than this.
const MOST_INSTRUCTIONS: usize = 1 << 18;
/// Bounds the work of unrolling and of finding what loops change.
const MOST_STEPS: usize = 1 << 24;

/// Why an expression has no value.
enum Stop {
    /// The code after it cannot be reached.
    Diverged,
    /// This variable's arrays must be in memory, so everything must be lowered again.
    Spill(Origin),
    Refused(Error),
}

type Flow<T = Value> = Result<T, Stop>;

#[derive(Default)]
struct Lowering {
    builder: Builder,
    /// What each variable holds at this point.
    cells: Vec<Value>,
    /// The changes to `cells`, with the earlier values.
    trail: Vec<(usize, Value)>,
    blocks: Vec<flow::OpenBlock>,
    frame: calls::Frame,
    /// How many calls are open, and how many expressions.
    depth: usize,
    nesting: usize,
    steps: usize,
    callees: HashMap<calls::Key, Rc<calls::Target>>,
    spilled: HashSet<Origin>,
    tables: HashMap<(Scalar, Vec<u64>), BufferId>,
    phase: Option<builtins::Phase>,
    open_loops: usize,
    coverage: builtins::Coverage,
}

impl Lowering {
    fn refuse<T>(&self, problem: impl Display) -> Flow<T> {
        let (Location { file, line }, name) =
            (self.builder.location, &self.builder.function().name);
        let message = format!("`{name}` cannot run on a device; at {file}:{line}: {problem}");
        Err(Stop::Refused(Error::new(ErrorKind::InvalidInput, message)))
    }

    fn unsupported<T>(&self, what: impl Display) -> Flow<T> {
        self.refuse(format_args!(
            "{what} is not supported on this type; write a `#[device]` function for it"
        ))
    }

    fn count_step(&mut self) -> Flow<()> {
        self.steps += 1;
        match self.steps > MOST_STEPS
            || self.builder.function().instructions.len() > MOST_INSTRUCTIONS
        {
            true => self.refuse(format_args!(
                "the kernel is too large, with its calls and unrolled loops written out; \
                 the limit is {MOST_INSTRUCTIONS} operations"
            )),
            false => Ok(()),
        }
    }

    fn op(&mut self, op: Binary, left: Number, right: Number) -> Number {
        match op.result(left.ty(), right.ty()) {
            Some(_) => self.builder.binary(op, left, right),
            // Folding could hide the wrong types from the verifier.
            None => self.builder.value(Op::Binary(op, left, right), left.ty()),
        }
    }

    fn not(&mut self, condition: Number) -> Number {
        self.builder.unary(Unary::Not, condition)
    }

    fn convert(&mut self, number: Number, ty: Scalar) -> Number {
        self.builder.unary(Unary::Convert(ty), number)
    }

    /// `base + index * stride`.
    fn step(&mut self, base: Number, index: Number, stride: Number) -> Number {
        let distance = self.op(Binary::Mul, index, stride);
        self.op(Binary::Add, base, distance)
    }

    /// A condition that is worth a build of its own for the launches in which it always holds.
    fn expect(&mut self, condition: Number) -> Number {
        match condition {
            Number::Constant(..) => condition,
            Number::Computed(..) => self.builder.value(Op::Expect(condition), Scalar::Bool),
        }
    }

    /// Panics unless `condition` holds.
    fn check(&mut self, condition: Number, template: &str, figures: &[Number]) -> Flow<()> {
        self.builder
            .check(condition, || Message::new(template, figures));
        (condition != Number::truth(false))
            .then_some(())
            .ok_or(Stop::Diverged)
    }

    fn number(&mut self, value: &Value) -> Flow<Number> {
        match self.contents(value.clone())? {
            Value::Number(number) => Ok(number),
            _ => self.refuse(
                "expected a number; an operator of your own needs `#[device]` on its `impl`",
            ),
        }
    }

    /// A number that must be known when the kernel is built.
    fn fixed(&self, number: Number, what: &str) -> Flow<usize> {
        match number.as_integer().map(usize::try_from) {
            Some(Ok(value)) => Ok(value),
            _ => self.refuse(format_args!(
                "{what} must be known when the kernel is built; compute it from constants and \
                 `#[fixed]` parameters, in loops that are marked `#[unroll]`"
            )),
        }
    }
}

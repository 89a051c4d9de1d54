//! What a step of a closure computes, and what the algorithms need to know about that.

use claret_form::{Binary, Function, Math, Op, Unary};

use crate::scalar::Type;

/// An operation of the typed form on up to three values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Unary(Unary),
    Binary(Binary),
    Math(Math),
    Select,
}

/// The functions of which OpenCL allows only one result.
const EXACT: [&str; 8] = [
    "ceil", "copysign", "fabs", "floor", "fma", "rint", "round", "trunc",
];

impl Operation {
    fn of(op: &Op) -> Option<Self> {
        match *op {
            Op::Unary(op, _) => Some(Self::Unary(op)),
            Op::Binary(op, ..) => Some(Self::Binary(op)),
            Op::Math(math, _) => Some(Self::Math(math)),
            Op::Select(..) => Some(Self::Select),
            _ => None,
        }
    }

    /// `kind` is the type of its result.
    pub(crate) fn cost(self, kind: Type) -> Cost {
        match self {
            Self::Math(_) | Self::Binary(Binary::Rem | Binary::Powi) if kind.is_float() => {
                Cost::CALL
            }
            _ => Cost::STEP,
        }
    }

    /// Whether it has only one right result. `divides_exactly` is about `f32`.
    pub(crate) fn is_exact(self, kind: Type, divides_exactly: bool) -> bool {
        let divides_exactly = divides_exactly || kind != Type::F32;
        match self {
            Self::Binary(Binary::Div) => divides_exactly,
            Self::Binary(Binary::Powi) => false,
            Self::Math(math) if math.c_name() == "sqrt" => divides_exactly,
            Self::Math(math) => EXACT.contains(&math.c_name()),
            _ => true,
        }
    }
}

/// How much some code computes, in plain steps and in calls of functions on floats.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    steps: usize,
    calls: usize,
}

impl Cost {
    pub(crate) const NONE: Self = Self { steps: 0, calls: 0 };
    pub(crate) const STEP: Self = Self { steps: 1, calls: 0 };
    pub(crate) const CALL: Self = Self { steps: 0, calls: 1 };
    /// A loop may run any number of times, so it counts as many calls.
    const LOOP: Self = Self {
        steps: 0,
        calls: 16,
    };

    pub(crate) fn of(function: &Function) -> Self {
        let costs = function.instructions.iter().map(|it| match &it.op {
            Op::Loop | Op::For(..) => Self::LOOP,
            Op::Foreign(_) => Self::CALL,
            Op::Call(callee, _) => Self::of(&callee.0),
            op => (Operation::of(op).zip(it.ty)).map_or(Self::NONE, |(op, kind)| op.cost(kind)),
        });
        costs.fold(Self::NONE, Self::plus)
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            steps: self.steps + other.steps,
            calls: self.calls + other.calls,
        }
    }

    /// The total, if each call is worth `call` steps.
    pub(crate) fn in_steps(self, call: usize) -> usize {
        self.steps + self.calls * call
    }
}

/// Whether each operation of a device function [is exact](Operation::is_exact).
pub(crate) fn is_exact(function: &Function, divides_exactly: bool) -> bool {
    function.instructions.iter().all(|it| match &it.op {
        Op::Foreign(_) => false,
        Op::Call(callee, _) => is_exact(&callee.0, divides_exactly),
        op => (Operation::of(op).zip(it.ty))
            .is_none_or(|(op, kind)| op.is_exact(kind, divides_exactly)),
    })
}

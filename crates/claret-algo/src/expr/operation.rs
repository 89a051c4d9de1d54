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

    /// 1, or `call` if it calls a function on floats. `kind` is the type of its result.
    pub(crate) fn cost(self, kind: Type, call: usize) -> usize {
        match self {
            Self::Math(_) | Self::Binary(Binary::Rem | Binary::Powi) if kind.is_float() => call,
            _ => 1,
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

/// The [cost](Operation::cost) of a device function. A loop may run any number of times, so it
/// counts as many calls.
pub(crate) fn cost_of(function: &Function, call: usize) -> usize {
    let costs = function.instructions.iter().map(|it| match &it.op {
        Op::Loop | Op::For(..) => 16 * call,
        Op::Foreign(_) => call,
        Op::Call(callee, _) => cost_of(&callee.0, call),
        op => (Operation::of(op).zip(it.ty)).map_or(0, |(op, kind)| op.cost(kind, call)),
    });
    costs.sum()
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

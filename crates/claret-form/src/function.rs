//! Functions, and the instructions that they are made of.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::{Atomic, Binary, Id, Math, Message, Sampling, Scalar, Unary, Value};

/// A kernel or a helper. Functions that are equal give the same C, so one can be a cache key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Function {
    /// Its name in C.
    pub name: String,
    /// What it takes, in order.
    pub parameters: Vec<Parameter>,
    /// All the memory that it uses.
    pub buffers: Vec<Buffer>,
    /// The type of each variable. All start at zero.
    pub variables: Vec<Scalar>,
    /// The body. A scope runs from the instruction that opens it to the matching [`Op::End`].
    pub instructions: Vec<Instruction>,
    /// What a helper returns. After a failed check it returns zeros.
    pub results: Vec<Value>,
    /// The size of the work-group, if this is a group kernel.
    ///
    /// Outside its phases, such a kernel's items all do the same, and write no shared memory.
    pub group: Option<usize>,
}

/// A parameter of a [`Function`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parameter {
    /// A scalar.
    Value(Scalar),
    /// Global memory, or an image.
    Buffer(BufferId),
}

/// The position of a buffer in its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BufferId(pub u32);

/// The position of a variable in its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(pub u32);

/// The position of an [`Op::Block`] or [`Op::Phase`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// An array of scalars. No two of a kernel's buffers share an element that either writes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Buffer {
    /// What indices count. A larger scalar can be accessed where it is aligned.
    pub element: Scalar,
    /// Where it is.
    pub space: Space,
}

/// Where a [`Buffer`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// The host's buffer.
    Global {
        /// Whether the function may write to it.
        is_writable: bool,
        /// The position of a `Size` parameter that is added to every index.
        start: Option<u32>,
    },
    /// This many elements for each work-group.
    Local(usize),
    /// This many elements for each item.
    Private(usize),
    /// The bits of constant elements.
    Table(Arc<[u64]>),
    /// An image, which is either read or written. Its channels are `F32`, `I32` or `U32`.
    Image {
        /// Whether it is written.
        is_writable: bool,
        /// Its axes.
        kind: ImageKind,
    },
}

/// The axes of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageKind {
    /// The axes along which it can be blended: one, two or three.
    pub dimensions: u8,
    /// Whether it is an array, whose layers are one more axis.
    pub has_layers: bool,
}

impl ImageKind {
    /// How many coordinates a pixel has.
    pub fn coordinates(self) -> usize {
        usize::from(self.dimensions) + usize::from(self.has_layers)
    }
}

/// A line of Rust.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    /// The file, or nothing if it is not known.
    pub file: &'static str,
    /// Counted from 1.
    pub line: u32,
}

/// One step of a [`Function`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// What it does.
    pub op: Op,
    /// The type of its result or, if it has lanes, of each.
    pub ty: Option<Scalar>,
    /// Where it came from.
    pub location: Location,
}

/// An expression in OpenCL C. Whoever launches it answers for it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Foreign {
    /// `$0`, `$1` and so on stand for the operands.
    pub expression: &'static str,
    /// Definitions that it needs, which are written once.
    pub source: &'static str,
    /// Each is a value or, with a buffer, the index of an element that is passed by pointer.
    pub operands: Vec<(Value, Option<BufferId>)>,
}

/// A helper that another function calls. It is compared by its address, which is quick.
#[derive(Clone, Debug, Eq)]
pub struct Callee(pub Arc<Function>);

impl PartialEq for Callee {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Hash for Callee {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

/// What an [`Instruction`] does.
///
/// Indices are `Size`s, and are not checked: whoever builds an access puts a [`Check`](Op::Check)
/// before it, unless it is in range by construction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Op {
    Nothing,
    Parameter(u32),
    Id(Id),
    Unary(Unary, Value),
    Binary(Binary, Value, Value),
    Math(Math, Vec<Value>),
    /// The second operand if the first is true, and otherwise the third.
    Select(Value, Value, Value),
    /// Its operand, a `Bool` that is worth another build where it is proved to be true.
    Expect(Value),
    /// The first integer, which is less than the second by construction. Proofs rely on that.
    Below(Value, Value),
    Get(Variable),
    Set(Vec<(Variable, Value)>),
    /// One scalar, or 2 or 4 neighbours as lanes.
    Load {
        buffer: BufferId,
        index: Value,
        lanes: u8,
    },
    /// One scalar, or 2 or 4 neighbours.
    Store {
        buffer: BufferId,
        index: Value,
        values: Vec<Value>,
    },
    Atomic {
        op: Atomic,
        buffer: BufferId,
        index: Value,
        operands: Vec<Value>,
    },
    /// Four lanes, at `I32` coordinates or, with sampling, at `F32` ones.
    ReadImage(BufferId, Vec<Value>, Option<Sampling>),
    WriteImage(BufferId, Vec<Value>, [Value; 4]),
    /// Calls a helper that takes only scalars. Its results are lanes.
    Call(Callee, Vec<Value>),
    Foreign(Box<Foreign>),
    /// One result of the instruction at that position.
    Lane(u32, u32),
    /// Unless the condition holds, records the message and ends the item, phase or helper.
    Check(Value, Box<Message>),
    Print(Box<Message>),
    /// Opens a scope that a `Break` can leave.
    Block,
    /// Opens a scope that repeats.
    Loop,
    /// Opens a scope that runs for each integer from the first up to the second, its result.
    For(Value, Value),
    /// Opens a block in which the items of a group act on their own. Barriers follow from these.
    Phase,
    End,
    /// Sets the variables and goes to the end of a block, unless the condition holds.
    Break {
        label: Label,
        unless: Value,
        sets: Vec<(Variable, Value)>,
    },
}

impl Op {
    /// Whether its result depends on its operands alone, and it does nothing else.
    pub(crate) fn is_pure(&self) -> bool {
        use Op::*;
        match self {
            Parameter(_) | Id(_) | Unary(..) | Binary(..) | Math(..) | Select(..) => true,
            Expect(_) | Below(..) | Lane(..) => true,
            Foreign(foreign) => foreign.operands.iter().all(|operand| operand.1.is_none()),
            _ => false,
        }
    }

    pub(crate) fn opens_scope(&self) -> bool {
        matches!(self, Op::Block | Op::Loop | Op::For(..) | Op::Phase)
    }

    /// The variables that it may set, with their new values.
    pub(crate) fn sets(&self) -> &[(Variable, Value)] {
        match self {
            Op::Set(sets) | Op::Break { sets, .. } => sets,
            _ => &[],
        }
    }

    /// Calls `visit` with each operand, apart from those of [`Self::sets`].
    pub(crate) fn each_operand(&self, mut visit: impl FnMut(Value)) {
        use Op::*;
        let mut all = |values: &[Value]| values.iter().copied().for_each(&mut visit);
        match self {
            Nothing | Parameter(_) | Id(_) | Get(_) | Set(_) | Block | Loop | Phase | End => {}
            Unary(_, a) | Expect(a) | Load { index: a, .. } | Break { unless: a, .. } => all(&[*a]),
            Binary(_, a, b) | Below(a, b) | For(a, b) => all(&[*a, *b]),
            Select(a, b, c) => all(&[*a, *b, *c]),
            Math(_, values) | Call(_, values) => all(values),
            Store { index, values, .. }
            | Atomic {
                index,
                operands: values,
                ..
            } => {
                all(&[*index]);
                all(values);
            }
            ReadImage(_, at, _) => all(at),
            WriteImage(_, at, color) => {
                all(at);
                all(color);
            }
            Foreign(foreign) => foreign.operands.iter().for_each(|(a, _)| all(&[*a])),
            Lane(of, _) => all(&[Value::Computed(Scalar::Bool, *of)]),
            Check(condition, message) => {
                all(&[*condition]);
                message.figures().for_each(|figure| all(&[figure]));
            }
            Print(message) => message.figures().for_each(|figure| all(&[figure])),
        }
    }

    /// Calls `visit` with each buffer that it uses, and whether it may write there.
    pub(crate) fn each_access(&self, mut visit: impl FnMut(BufferId, bool)) {
        match self {
            Op::Load { buffer, .. } | Op::ReadImage(buffer, ..) => visit(*buffer, false),
            Op::Store { buffer, .. } | Op::Atomic { buffer, .. } | Op::WriteImage(buffer, ..) => {
                visit(*buffer, true);
            }
            Op::Foreign(foreign) => (foreign.operands.iter())
                .filter_map(|operand| operand.1)
                .for_each(|buffer| visit(buffer, true)),
            _ => {}
        }
    }
}

impl Function {
    pub(crate) fn buffer(&self, id: BufferId) -> &Buffer {
        &self.buffers[id.0 as usize]
    }

    /// For each instruction that opens a scope, the position of its end.
    pub(crate) fn ends(&self) -> Vec<usize> {
        let (mut ends, mut open) = (vec![0; self.instructions.len()], Vec::new());
        for (position, instruction) in self.instructions.iter().enumerate() {
            if instruction.op.opens_scope() {
                open.push(position);
            } else if let Some(start) = open.pop_if(|_| instruction.op == Op::End) {
                ends[start] = position;
            }
        }
        ends
    }
}

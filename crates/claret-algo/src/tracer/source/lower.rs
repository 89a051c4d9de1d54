//! Makes a function of the typed form from a callback's lines.

use std::collections::VecDeque;

use claret::Result;
use claret_form::{
    Binary, BufferId, Builder, Foreign, Function, Op, Parameter, Space, Unary, Value,
};
use rustc_hash::FxHashMap;

use super::{Program, accessor};
use crate::error::invalid;
use crate::expr::operation::Operation;
use crate::expr::trace::Line;
use crate::scalar::Type;

pub(super) struct Lowered {
    pub(super) function: Function,
    /// The name of each of the callback's parameters, and its fields unless it is the raw inputs.
    pub(super) parameters: Vec<(String, Option<Vec<Type>>)>,
    /// What its wrapper passes for each of the function's parameters, in C.
    pub(super) arguments: Vec<String>,
}

pub(super) struct Lowering<'a> {
    pub(super) program: &'a Program<'a>,
    pub(super) builder: Builder,
    parameters: Vec<(String, Option<Vec<Type>>)>,
    arguments: Vec<String>,
    /// The function's scalars and pointers, by what is passed for them.
    scalars: FxHashMap<String, Value>,
    pointers: FxHashMap<String, BufferId>,
    /// By the numbers of their lines.
    values: FxHashMap<u32, Value>,
    /// What `Operand` lines have passed, and no line has taken yet.
    pub(super) operands: VecDeque<Value>,
    /// What lines have given, and no `Field` line has taken yet.
    fields: VecDeque<Value>,
    results: Vec<Value>,
}

/// The callback that starts at the line `start`.
pub(super) fn callback(program: &Program<'_>, name: &str, start: usize) -> Result<Lowered> {
    let mut lowering = Lowering::new(program, name);
    let lines = (0..).zip(program.lines).skip(start);
    for (number, line) in lines.take_while(|(_, line)| **line != Line::End) {
        let value = lowering.line(number, line)?;
        lowering.values.extend(value.map(|value| (number, value)));
    }
    lowering.finish()
}

/// `store_output(at, item)` for these `Buffer` lines, and the fields of its item.
pub(super) fn store_output(program: &Program<'_>, buffers: &[u32]) -> Result<(Lowered, Vec<Type>)> {
    let (mut lowering, mut kinds) = (Lowering::new(program, "store_output"), Vec::new());
    for &buffer in buffers {
        let parts = program.slice(buffer).1.parts()?;
        kinds.extend(parts.iter().filter(|it| !it.is_spare).map(|it| it.kind));
    }
    let at = lowering.parameter("at".into(), &[Type::U64])[0];
    lowering.operands = lowering.parameter("item".into(), &kinds).into();
    for &buffer in buffers {
        lowering.store(buffer, at, None)?;
    }
    Ok((lowering.finish()?, kinds))
}

pub(super) fn mismatch() -> claret::Error {
    invalid("an expression does not have the fields of the buffer or function that it belongs to")
}

impl<'a> Lowering<'a> {
    fn new(program: &'a Program<'a>, name: &str) -> Self {
        Self {
            program,
            builder: Builder::new(format!("closure_{name}")),
            parameters: Vec::new(),
            arguments: Vec::new(),
            scalars: FxHashMap::default(),
            pointers: FxHashMap::default(),
            values: FxHashMap::default(),
            operands: VecDeque::new(),
            fields: VecDeque::new(),
            results: Vec::new(),
        }
    }

    fn finish(self) -> Result<Lowered> {
        if !self.operands.is_empty() || !self.fields.is_empty() {
            return Err(mismatch());
        }
        Ok(Lowered {
            function: self.builder.finish(self.results),
            parameters: self.parameters,
            arguments: self.arguments,
        })
    }

    fn value(&self, number: u32) -> Result<Value> {
        self.values.get(&number).copied().ok_or_else(mismatch)
    }

    fn condition(&self, when: Option<u32>) -> Result<Option<Value>> {
        when.map(|number| self.value(number)).transpose()
    }

    /// Adds a line, and gives its value if it has one.
    fn line(&mut self, number: u32, line: &Line) -> Result<Option<Value>> {
        let mut fields = Vec::new();
        match *line {
            Line::Literal(kind, bits) => return Ok(Some(Value::Constant(kind, bits))),
            Line::Captured(kind) => return Ok(Some(self.captured(number, kind))),
            Line::Field(kind) => {
                let field = self.fields.pop_front().ok_or_else(mismatch)?;
                return Ok(Some(self.convert(field, kind)));
            }
            Line::Step(operation, kind, [a, b, c]) => {
                let operands = [self.value(a)?, self.value(b)?, self.value(c)?];
                return Ok(Some(self.step(operation, kind, operands)));
            }
            Line::Foreign(expression, kind) => {
                let op = self.foreign(expression.0, None);
                return Ok(Some(self.builder.value(op, kind)));
            }
            Line::Note(expression) => {
                let report = self.pointer("failures".into(), Type::U32, true);
                let id = self.scalar("report_id".into(), Type::U32);
                self.operands.push_front(id);
                let op = self.foreign(expression.0, Some(report));
                self.builder.effect(op);
            }
            Line::RawParameter => self.parameters.push(("raw".into(), None)),
            Line::Parameter => {
                let later = self.program.lines[number as usize + 1..].iter();
                let field = |line: &Line| matches!(line, Line::Field(_)).then(|| line.kind())?;
                let kinds: Vec<_> = later.map_while(field).collect();
                fields = self.parameter(format!("in{number}"), &kinds);
            }
            Line::Input(buffer) => {
                let kind = self.program.slice(buffer).1.unit;
                fields.push(self.scalar(format!("raw.f{number}"), kind));
            }
            Line::Load { buffer, at, when } => {
                fields = self.load(buffer, self.value(at)?, self.condition(when)?)?;
            }
            Line::Store { buffer, at, when } => {
                self.store(buffer, self.value(at)?, Some(self.value(when)?))?;
            }
            Line::Atomic {
                op,
                buffer,
                at,
                when,
            } => {
                fields = self.atomic(op, buffer, self.value(at)?, self.value(when)?);
            }
            Line::Call(ref callee, when) => {
                let mut arguments: Vec<_> = self.operands.drain(..).collect();
                for (argument, parameter) in arguments.iter_mut().zip(&callee.0.parameters) {
                    if *parameter == Parameter::Value(Type::Size) {
                        *argument = self.convert(*argument, Type::Size);
                    }
                }
                fields = self.only_if(self.condition(when)?, |it| it.call(callee, arguments));
            }
            Line::Operand(operand) => self.operands.push_back(self.value(operand)?),
            Line::Result(result) => self.results.push(self.value(result)?),
            Line::Define(..) | Line::Alias(..) | Line::BuildOption(_) => {}
            Line::Buffer(_) | Line::Output(_) | Line::Callback(_) | Line::End => {}
        }
        self.fields.extend(fields);
        Ok(None)
    }

    /// Gives the callback a parameter with these fields. A `bool` comes as a byte, since memory
    /// behind a failed command may hold any.
    fn parameter(&mut self, name: String, kinds: &[Type]) -> Vec<Value> {
        let field = |(field, &kind): (usize, &Type)| {
            let kind = if kind == Type::Bool { Type::U8 } else { kind };
            self.scalar(format!("{name}{}", accessor(field, kinds.len())), kind)
        };
        let fields = kinds.iter().enumerate().map(field).collect();
        self.parameters.push((name, Some(kinds.into())));
        fields
    }

    /// The function's parameter for which the wrapper passes `argument`.
    fn scalar(&mut self, argument: String, kind: Type) -> Value {
        *self.scalars.entry(argument).or_insert_with_key(|argument| {
            self.arguments.push(argument.clone());
            self.builder.parameter(kind)
        })
    }

    /// The same for a pointer.
    pub(super) fn pointer(&mut self, argument: String, unit: Type, is_writable: bool) -> BufferId {
        *self
            .pointers
            .entry(argument)
            .or_insert_with_key(|argument| {
                self.arguments.push(argument.clone());
                self.builder.buffer(
                    unit,
                    Space::Global {
                        is_writable,
                        start: None,
                    },
                )
            })
    }

    fn captured(&mut self, number: u32, kind: Type) -> Value {
        let parameter = self.program.parameter_of[&number];
        let word = if self.program.parameters.has_table {
            let buffer = self.pointer("captured".into(), Type::U64, false);
            let (index, lanes) = (Value::size(parameter), 1);
            self.builder.value(
                Op::Load {
                    buffer,
                    index,
                    lanes,
                },
                Type::U64,
            )
        } else {
            self.scalar(format!("captured{parameter}"), Type::U64)
        };
        let bits = self.convert(word, kind.unsigned());
        match kind {
            Type::Bool => self.convert(bits, kind),
            _ => self.builder.unary(Unary::Reinterpret(kind), bits),
        }
    }

    pub(super) fn convert(&mut self, value: Value, to: Type) -> Value {
        match to {
            _ if value.ty() == to => value,
            Type::Bool => self
                .builder
                .binary(Binary::Ne, value, Value::zero(value.ty())),
            _ => self.builder.unary(Unary::Convert(to), value),
        }
    }

    fn step(&mut self, operation: Operation, kind: Type, operands: [Value; 3]) -> Value {
        let [a, b, c] = operands;
        match operation {
            Operation::Unary(op) => self.builder.unary(op, a),
            Operation::Binary(op @ (Binary::Min | Binary::Max)) if kind.is_float() => {
                self.extreme(op == Binary::Min, a, b)
            }
            Operation::Binary(op) => self.builder.binary(op, a, b),
            Operation::Select => self.builder.select(a, b, c),
            Operation::Math(math) => {
                let operands = operands.into_iter().take(math.operands()).collect();
                self.builder.value(Op::Math(math, operands), kind)
            }
        }
    }

    /// The form's `Min` and `Max` may give either of two zeros, so a fold's bits would hang on its
    /// grouping. This takes -0.0 to be the lesser.
    fn extreme(&mut self, is_min: bool, a: Value, b: Value) -> Value {
        let (builder, kind) = (&mut self.builder, a.ty());
        let (merge, wins) = match is_min {
            true => (Binary::Or, builder.binary(Binary::Lt, a, b)),
            false => (Binary::And, builder.binary(Binary::Lt, b, a)),
        };
        let is_alone = builder.binary(Binary::Ne, b, b);
        let takes_a = builder.binary(Binary::Or, wins, is_alone);
        let unequal = builder.select(takes_a, a, b);
        let [x, y] = [a, b].map(|it| builder.unary(Unary::Reinterpret(kind.unsigned()), it));
        let merged = builder.binary(merge, x, y);
        let merged = builder.unary(Unary::Reinterpret(kind), merged);
        let are_equal = builder.binary(Binary::Eq, a, b);
        builder.select(are_equal, merged, unequal)
    }

    /// An expression in C over `pointer`, if there is one, and then the operands.
    fn foreign(&mut self, expression: &'static str, pointer: Option<BufferId>) -> Op {
        let pointer = pointer.map(|buffer| (Value::size(0), Some(buffer)));
        let values = self.operands.drain(..).map(|value| (value, None));
        let operands = pointer.into_iter().chain(values).collect();
        Op::Foreign(Box::new(Foreign {
            expression,
            source: "",
            operands,
        }))
    }

    /// What `body` gives where `when` holds. Elsewhere it does not run, and gives zeros.
    pub(super) fn only_if(
        &mut self,
        when: Option<Value>,
        body: impl FnOnce(&mut Builder) -> Vec<Value>,
    ) -> Vec<Value> {
        let builder = &mut self.builder;
        let Some(when) = when else {
            return body(builder);
        };
        let block = builder.block();
        builder.break_unless(when, block);
        let values = body(builder).into_iter();
        let sets: Vec<_> = values.map(|it| (builder.variable(it.ty()), it)).collect();
        builder.effect(Op::Set(sets.clone()));
        builder.end();
        sets.iter().map(|set| builder.get(set.0)).collect()
    }
}

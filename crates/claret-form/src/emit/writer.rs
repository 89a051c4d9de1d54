//! One function's C: its signature, its declarations and its plain statements.

use std::collections::BTreeSet;
use std::fmt::Display;

use claret::Result;

use super::barriers::Barriers;
use super::liveness::Liveness;
use super::spelling::{literal, print_call};
use super::{Entry, Source};
use crate::failure::{Check, RECORD_IN_C};
use crate::{
    BufferId, Facts, Function, Location, MOST_FIGURES, Message, Op, Parameter, Scalar, Space,
    Value, Variable,
};

pub(super) struct Writer<'a> {
    pub source: &'a mut Source,
    pub function: &'a Function,
    pub facts: &'a Facts,
    pub live: Liveness,
    pub ends: Vec<usize>,
    pub barriers: Barriers,
    pub entry: Entry,
    /// The labels that a `goto` names.
    pub targets: BTreeSet<usize>,
    /// The parameters that have been added to buffers.
    pub starts: BTreeSet<u32>,
    /// The phase that is being written.
    pub phase: Option<usize>,
    /// In a loop whose checks are deferred, the conditions of those so far.
    pub deferred: Option<Vec<String>>,
    /// See [`Self::hides_loop`].
    pub is_in_hidden_loop: bool,
    pub depth: usize,
    pub needs_long_atomics: bool,
    pub is_kernel: bool,
    /// A check outside any phase can fail.
    has_checks: bool,
    location: Location,
    text: String,
}

impl<'a> Writer<'a> {
    pub fn new(
        source: &'a mut Source,
        function: &'a Function,
        facts: &'a Facts,
        name: String,
        is_kernel: bool,
    ) -> Self {
        let (live, ends) = (
            Liveness::of(function, |position| facts.holds(position)),
            function.ends(),
        );
        Self {
            source,
            function,
            facts,
            barriers: Barriers::place(function, &live.instructions, &ends),
            live,
            ends,
            entry: Entry {
                name,
                parameters: Vec::new(),
                can_fail: false,
                rows: 1,
                local_bytes: 0,
                private_bytes: 0,
            },
            targets: BTreeSet::new(),
            starts: BTreeSet::new(),
            phase: None,
            deferred: None,
            is_in_hidden_loop: false,
            depth: 1,
            needs_long_atomics: false,
            is_kernel,
            has_checks: false,
            location: Location::default(),
            text: String::new(),
        }
    }

    pub fn write(mut self) -> Result<(String, Entry)> {
        let function = self.function;
        self.entry.rows = self.choose_rows();
        self.scope(0..function.instructions.len(), &[]);
        for (index, &result) in function.results.iter().enumerate() {
            self.line(format!("*result{index} = {};", self.operand(result)));
        }
        if self.has_checks {
            self.line("return;");
            self.line("failed:");
            self.record_failure();
            (0..function.results.len()).for_each(|at| self.line(format!("*result{at} = 0;")));
        }
        let body = std::mem::take(&mut self.text);
        self.declare();
        self.entry.parameters = self.parameters();
        let text = format!("\n{} {{\n{}{body}}}\n", self.signature(), self.text);
        if self.uses_doubles() {
            self.source.require("cl_khr_fp64", "f64", function)?;
        }
        if self.needs_long_atomics {
            (self.source).require("cl_khr_int64_base_atomics", "64-bit atomics", function)?;
        }
        let is_3d_output = |space: &Space| matches!(space, Space::Image { is_writable: true, kind } if kind.dimensions == 3);
        if function.buffers.iter().any(|it| is_3d_output(&it.space)) {
            (self.source).require(
                "cl_khr_3d_image_writes",
                "a 3D image as an output",
                function,
            )?;
        }
        Ok((text, self.entry))
    }

    fn uses_doubles(&self) -> bool {
        let function = self.function;
        let mut any = function.parameters.contains(&Parameter::Value(Scalar::F64))
            || function
                .results
                .iter()
                .any(|value| value.ty() == Scalar::F64)
            || (function.buffers.iter()).any(|buffer| buffer.element == Scalar::F64);
        for (instruction, &is_live) in function.instructions.iter().zip(&self.live.instructions) {
            any |= is_live && instruction.ty == Some(Scalar::F64);
            (instruction.op).each_operand(|value| any |= is_live && value.ty() == Scalar::F64);
        }
        any
    }

    fn parameters(&self) -> Vec<usize> {
        let function = self.function;
        let mut used = self.starts.clone();
        for (instruction, &is_live) in function.instructions.iter().zip(&self.live.instructions) {
            if let (Op::Parameter(at), true) = (&instruction.op, is_live) {
                used.insert(*at);
            }
        }
        let is_taken = |&at: &usize| {
            let is_buffer = matches!(function.parameters[at], Parameter::Buffer(_));
            !self.is_kernel || is_buffer || used.contains(&(at as u32))
        };
        (0..function.parameters.len()).filter(is_taken).collect()
    }

    fn signature(&self) -> String {
        let declare = |&index: &usize| match self.function.parameters[index] {
            Parameter::Value(ty) => format!("{} p{index}", ty.c_name()),
            Parameter::Buffer(id) => self.buffer_parameter(id),
        };
        let function = self.function;
        let mut all: Vec<_> = self.entry.parameters.iter().map(declare).collect();
        all.extend((self.entry.can_fail).then(|| "global uint *report, uint report_id".into()));
        let results = function.results.iter().enumerate();
        all.extend(results.map(|(at, value)| format!("{} *result{at}", value.ty().c_name())));
        let kind = match (self.is_kernel, function.group) {
            (false, _) => "static inline".into(),
            (true, Some(size)) if !self.source.target.ignores_guards_of_loads => {
                let (width, rows) = (size / self.entry.rows, self.entry.rows);
                format!("kernel __attribute__((reqd_work_group_size({width}, {rows}, 1)))")
            }
            (true, _) => "kernel".into(),
        };
        format!("{kind} void {}({})", self.entry.name, all.join(", "))
    }

    fn declare(&mut self) {
        let mut used = BTreeSet::<BufferId>::new();
        for (at, instruction) in self.function.instructions.iter().enumerate() {
            if self.live.instructions[at] {
                instruction.op.each_access(|id, _| _ = used.insert(id));
            }
        }
        used.into_iter().for_each(|id| self.declare_buffer(id));
        for index in 0..self.function.variables.len() {
            if self.live.variables[index] {
                let ty = self.variable_type(Variable(index as u32));
                self.line(format!("{ty} m{index} = 0;"));
            }
        }
        if self.has_checks || !self.barriers.failing.is_empty() {
            let figures = (0..MOST_FIGURES).map(|index| format!(", figure{index} = 0"));
            self.line(format!("ulong check = 0{};", figures.collect::<String>()));
        }
        self.declare_group_failure();
    }

    pub fn line(&mut self, line: impl Display) {
        self.text += &format!("{:1$}{line}\n", "", 4 * self.depth);
    }

    /// Names the line of Rust that the next statements come from.
    pub fn locate(&mut self, position: usize) {
        let location = self.function.instructions[position].location;
        if std::mem::replace(&mut self.location, location) != location && location.line > 0 {
            // Any other character might end the comment, or continue it.
            let is_odd = |c: char| !(c.is_ascii_alphanumeric() || "_-./".contains(c));
            let file = location.file.replace(is_odd, "/");
            self.line(format!("// {file}:{}", location.line));
        }
    }

    /// Whether a `Size` is an `int` in C.
    pub fn is_narrow(&self, value: Value) -> bool {
        self.source.target.is_tuned_for_gpu
            && match value {
                Value::Constant(Scalar::Size, bits) => bits <= i32::MAX as u64,
                Value::Computed(Scalar::Size, position) => self.facts.is_narrow(position as usize),
                _ => false,
            }
    }

    pub fn c_type(&self, value: Value) -> &'static str {
        match self.is_narrow(value) {
            true => "int",
            false => value.ty().c_name(),
        }
    }

    fn variable_type(&self, Variable(index): Variable) -> &'static str {
        let is_narrow =
            self.source.target.is_tuned_for_gpu && self.facts.is_variable_narrow(index as usize);
        match self.function.variables[index as usize] {
            Scalar::Size if is_narrow => "int",
            ty => ty.c_name(),
        }
    }

    /// A value with the C type of its `Scalar`.
    pub fn operand(&self, value: Value) -> String {
        match value {
            Value::Constant(..) => literal(value),
            Value::Computed(_, position) if self.is_narrow(value) => format!("(ulong)v{position}"),
            Value::Computed(_, position) => format!("v{position}"),
        }
    }

    /// A value that is an `int` if it is narrow.
    pub fn compact(&self, value: Value) -> String {
        match self.is_narrow(value) {
            true => value.to_string(),
            false => self.operand(value),
        }
    }

    /// The assignments to those of the variables that are ever read.
    pub fn assignments(&self, sets: &[(Variable, Value)]) -> Vec<String> {
        let live = sets
            .iter()
            .filter(|set| self.live.variables[set.0.0 as usize]);
        (live.map(|&(Variable(index), value)| format!("m{index} = {};", self.compact(value))))
            .collect()
    }

    /// An instruction that neither opens a scope nor jumps.
    pub fn statement(&mut self, position: usize) {
        let instruction = &self.function.instructions[position];
        self.locate(position);
        match (&instruction.op, instruction.ty) {
            (Op::Set(sets), _) => (self.assignments(sets).iter()).for_each(|set| self.line(set)),
            (Op::Check(condition, message), _) => self.check(*condition, message, position),
            (Op::Print(message), _) => {
                let call = print_call(message, |value| self.operand(value));
                match self.function.group.is_some() && self.phase.is_none() {
                    true => self.line(format!("if ({} == 0) {call};", self.local_id())),
                    false => self.line(format!("{call};")),
                }
            }
            (Op::Call(callee, arguments), _) => {
                let entry = self.source.called[callee].clone();
                let mut all: Vec<_> = arguments.iter().map(|&value| self.operand(value)).collect();
                all.extend(entry.can_fail.then(|| "report, report_id".into()));
                for (lane, result) in callee.0.results.iter().enumerate() {
                    self.line(format!("{} v{position}_{lane};", result.ty().c_name()));
                    all.push(format!("&v{position}_{lane}"));
                }
                self.entry.can_fail |= entry.can_fail;
                self.entry.private_bytes += entry.private_bytes;
                self.line(format!("{}({});", entry.name, all.join(", ")));
            }
            (Op::Foreign(foreign), None) => {
                let expression = self.foreign(foreign);
                self.line(format!("{expression};"));
            }
            (Op::Store { .. } | Op::WriteImage(..), _) => self.write_memory(position),
            (Op::Load { lanes: 2.., .. } | Op::ReadImage(..), Some(ty)) => {
                self.read_lanes(position, ty);
            }
            (_, Some(ty)) => {
                let c_type = self.c_type(Value::Computed(ty, position as u32));
                let expression = self.expression(position, ty);
                self.line(format!("{c_type} v{position} = {expression};"));
            }
            (_, None) => {}
        }
    }

    fn check(&mut self, condition: Value, message: &Message, position: usize) {
        let unit = self.function.group.map_or("item", |_| "group");
        let check = Check {
            message: message.clone(),
            location: self.function.instructions[position].location,
            function: self.function.name.clone(),
            unit: self.is_kernel.then_some(unit),
        };
        let mut record = format!("check = {:#x}ul;", check.register());
        for (index, figure) in message.figures().enumerate() {
            let (bits, figure) = (figure.ty().unsigned().c_name(), self.operand(figure));
            record += &format!(" figure{index} = as_{bits}({figure});");
        }
        let condition = self.operand(condition);
        if let Some(conditions) = &mut self.deferred {
            conditions.push(condition.clone());
            return self.line(format!("if (!{condition} && !check) {{ {record} }}"));
        }
        let label = self.failure_label();
        self.line(format!("if (!{condition}) {{ {record} goto {label}; }}"));
    }

    /// Where an item goes when a check has failed.
    pub fn failure_label(&mut self) -> String {
        self.targets.extend(self.phase);
        self.has_checks |= self.phase.is_none();
        (self.phase).map_or("failed".into(), |phase| format!("end{phase}"))
    }

    pub fn record_failure(&mut self) {
        self.source.include(RECORD_IN_C);
        self.entry.can_fail = true;
        let figures = (0..MOST_FIGURES).map(|index| format!(", figure{index}"));
        let (of_group, figures) = (self.function.group.is_some(), figures.collect::<String>());
        self.line(format!(
            "claret_fail(report, report_id, {of_group}, check{figures});"
        ));
    }
}

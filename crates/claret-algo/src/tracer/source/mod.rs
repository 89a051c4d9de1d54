//! Turns a trace into a program's source.
//!
//! Each callback becomes a function of the typed form, which claret-form writes out. This module
//! adds only the declarations through which the `.cl` files reach those functions: the structs that
//! hold elements, the lists of parameters, and a wrapper for each callback.

mod access;
mod lower;

use std::collections::BTreeSet;

use claret::Result;
use claret_form::{Source, Target};
use rustc_hash::FxHashMap;

use self::lower::Lowered;
use super::arguments::Parameters;
use crate::element::ElementType;
use crate::expr::trace::Line;
use crate::scalar::Type;

/// The macros that must come before any file.
pub(super) fn defines(lines: &[Line]) -> String {
    let define = |line: &Line| match line {
        Line::Define(name, value) => Some(format!("#define {} {value}\n", name.0)),
        _ => None,
    };
    lines.iter().filter_map(define).collect()
}

/// What a module's files expect.
pub(super) struct Generated {
    pub(super) functions: Source,
    pub(super) declarations: String,
    /// Whether a device function can panic.
    pub(super) can_fail: bool,
    /// The most bytes of private arrays that a callback needs.
    pub(super) private_bytes: usize,
}

/// `has_checks` says whether the callbacks note bad input.
pub(super) fn generate(
    lines: &[Line],
    parameters: &Parameters,
    has_checks: bool,
    target: Target,
) -> Result<Generated> {
    let program = Program::new(lines, parameters);
    let mut writer = Writer {
        records: BTreeSet::new(),
        generated: Generated {
            functions: Source::new(target),
            declarations: String::new(),
            can_fail: false,
            private_bytes: 0,
        },
    };
    writer.inputs(&program);
    writer.outputs(&program)?;
    for (number, line) in lines.iter().enumerate() {
        match line {
            Line::Alias(name, kind) => {
                writer.line(format!("typedef {} {};", kind.c_name(), name.0))
            }
            Line::Callback(name) => {
                writer.callback(name.0, lower::callback(&program, name.0, number)?)?
            }
            _ => {}
        }
    }
    let mut generated = writer.generated;
    let lists = program.parameter_lists(has_checks || generated.can_fail);
    generated.declarations.insert_str(0, &lists);
    Ok(generated)
}

/// A trace, and the parameter that each of its `Captured` and `Buffer` lines takes.
struct Program<'a> {
    lines: &'a [Line],
    parameters: &'a Parameters,
    parameter_of: FxHashMap<u32, usize>,
    /// For each slice among the parameters.
    elements: Vec<ElementType>,
}

impl<'a> Program<'a> {
    fn new(lines: &'a [Line], parameters: &'a Parameters) -> Self {
        let mut values = parameters.values.argument_of.iter();
        let mut slices = parameters.slices.argument_of.iter();
        let (mut parameter_of, mut elements) = (FxHashMap::default(), Vec::new());
        for (number, line) in (0..).zip(lines) {
            let parameter = match *line {
                Line::Captured(_) => values.next(),
                Line::Buffer(element) => slices.next().inspect(|&&slice| {
                    elements.extend((slice == elements.len()).then_some(element));
                }),
                _ => None,
            };
            parameter_of.extend(parameter.map(|&parameter| (number, parameter)));
        }
        Self {
            lines,
            parameters,
            parameter_of,
            elements,
        }
    }

    /// The name in C of a `Buffer` line's pointer, and the type of its elements.
    fn slice(&self, buffer: u32) -> (String, ElementType) {
        let slice = self.parameter_of[&buffer];
        (format!("slice{slice}"), self.elements[slice])
    }

    /// `PARAMS` and `ARGS`, and a pointer to the start of each slice.
    fn parameter_lists(&self, has_report: bool) -> String {
        let (mut text, mut list) = (String::new(), Vec::<(String, String)>::new());
        if self.parameters.has_table {
            list.push(("global const ulong *".into(), "captured".into()));
        } else {
            let value = |index| ("ulong ".into(), format!("captured{index}"));
            list.extend((0..self.parameters.values.len()).map(value));
        }
        for (n, element) in self.elements.iter().enumerate() {
            list.push(("ulong ".into(), format!("offset{n}")));
            list.push((
                format!("global {} *", element.unit.c_name()),
                format!("base{n}"),
            ));
            let units = element.size() / element.unit.size();
            text += &format!("#define slice{n} (base{n} + offset{n} * {units} + VARYING_ZERO)\n");
        }
        if has_report {
            list.push(("global uint *".into(), "failures".into()));
            list.push(("uint ".into(), "report_id".into()));
        }
        let (declared, passed): (String, String) = (list.iter())
            .map(|(kind, name)| (format!(", {kind}{name}"), format!(", {name}")))
            .unzip();
        text + &format!("#define PARAMS {declared}\n#define ARGS {passed}\n")
    }
}

struct Writer {
    /// The structs declared so far.
    records: BTreeSet<String>,
    generated: Generated,
}

impl Writer {
    fn line(&mut self, line: String) {
        self.generated.declarations += &line;
        self.generated.declarations.push('\n');
    }

    /// The C type with these fields. One field is its own type, and none is a placeholder.
    fn record(&mut self, fields: &[Type]) -> String {
        let names: Vec<_> = fields.iter().map(|kind| kind.c_name()).collect();
        if names.len() < 2 {
            return names.first().unwrap_or(&"uchar").to_string();
        }
        let record = format!("tuple_{}", names.join("_"));
        if self.records.insert(record.clone()) {
            let member = |(field, name)| format!("FIELD {name} f{field}; ");
            let members: String = names.iter().enumerate().map(member).collect();
            self.line(format!("typedef struct {{ {members}}} {record};"));
        }
        record
    }

    /// `INPUTS`, and the type that holds one element of each.
    fn inputs(&mut self, program: &Program<'_>) {
        let (mut members, mut inputs) = (String::new(), String::new());
        for (n, line) in program.lines.iter().enumerate() {
            if let Line::Input(buffer) = *line {
                let (slice, element) = program.slice(buffer);
                let name = element.unit.c_name();
                members += &format!("FIELD {name} f{n}; ");
                inputs += &format!(" X(.f{n}, {name}, {slice})");
            }
        }
        self.line(format!("typedef struct {{ uchar none; {members}}} raw_t;"));
        self.line(format!("#define INPUTS(X){inputs}"));
    }

    /// `output_t`, its `store_output`, and `OUTPUTS` if they all hold single numbers.
    fn outputs(&mut self, program: &Program<'_>) -> Result<()> {
        let buffer = |line: &Line| match *line {
            Line::Output(buffer) => Some(buffer),
            _ => None,
        };
        let buffers: Vec<_> = program.lines.iter().filter_map(buffer).collect();
        let slices: Vec<_> = buffers.iter().map(|&it| program.slice(it)).collect();
        let are_numbers = slices.iter().all(|(_, element)| element.is_number());
        let entry = |(field, (slice, element)): (usize, &(String, ElementType))| {
            let (field, name) = (accessor(field, slices.len()), element.unit.c_name());
            format!(" X({field}, {name}, {slice})")
        };
        let entries: String = slices
            .iter()
            .filter(|_| are_numbers)
            .enumerate()
            .map(entry)
            .collect();
        self.line(format!("#define OUTPUTS(X){entries}"));
        self.line(format!("#define STORES_PACKS {}", u8::from(are_numbers)));
        let widest = slices.iter().map(|(_, element)| element.size()).max();
        self.line(format!("#define WIDEST_OUTPUT {}", widest.unwrap_or(0)));
        let (store, fields) = lower::store_output(program, &buffers)?;
        let record = self.record(&fields);
        self.line(format!("typedef {record} output_t;"));
        match buffers.is_empty() {
            true => Ok(()),
            false => self.callback("store_output", store),
        }
    }

    /// Adds a function, a wrapper that takes and gives structs, and a macro that passes it `ARGS`.
    fn callback(&mut self, name: &str, lowered: Lowered) -> Result<()> {
        let entry = self.generated.functions.function(&lowered.function)?;
        self.generated.can_fail |= entry.can_fail;
        self.generated.private_bytes = self.generated.private_bytes.max(entry.private_bytes);

        let (mut declared, mut names) = (String::new(), Vec::new());
        for (name, fields) in lowered.parameters {
            let kind = fields.map_or("raw_t".into(), |fields| self.record(&fields));
            declared += &format!(", {kind} {name}");
            names.push(name);
        }
        let kinds: Vec<_> = lowered.function.results.iter().map(|it| it.ty()).collect();
        let results: Vec<_> = (0..kinds.len()).map(|at| format!("result{at}")).collect();
        let declare = |(kind, name): (&Type, &String)| format!("    {} {name};\n", kind.c_name());
        let variables: String = kinds.iter().zip(&results).map(declare).collect();
        let mut arguments = lowered.arguments;
        arguments.extend(entry.can_fail.then(|| "failures, report_id".into()));
        arguments.extend(results.iter().map(|name| format!("&{name}")));
        let (record, function, arguments) = (self.record(&kinds), entry.name, arguments.join(", "));
        let fields = if results.is_empty() {
            "0".into()
        } else {
            results.join(", ")
        };
        let passed: String = names.iter().map(|name| format!(", {name}")).collect();
        self.line(format!(
            "typedef {record} {name}_t;\n\
             INLINE {name}_t callback_{name}(int none{declared} PARAMS) {{\n\
             {variables}    {function}({arguments});\n    \
             {name}_t result = {{{fields}}};\n    return result;\n}}\n\
             #define {name}({}) callback_{name}(0{passed} ARGS)",
            names.join(", "),
        ));
        Ok(())
    }
}

/// What follows a record's name to reach one of its `count` fields.
fn accessor(field: usize, count: usize) -> String {
    if count > 1 {
        format!(".f{field}")
    } else {
        String::new()
    }
}

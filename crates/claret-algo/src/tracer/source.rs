//! Writes a trace out as OpenCL C. Line `n` is the variable `vn`.

use std::collections::BTreeSet;

use crate::expr::trace::{Line, MAX_OPERANDS};
use crate::scalar::Type;

/// The macros that must come before any file.
pub(super) fn defines(lines: &[Line]) -> String {
    let define = |line: &Line| match line {
        Line::Define(name, value) => Some(format!("#define {} {value}\n", name.0)),
        _ => None,
    };
    lines.iter().filter_map(define).collect()
}

/// The types, parameter lists and callbacks that a module's files expect.
pub(super) fn declarations(lines: &[Line]) -> String {
    let mut writer = Writer {
        lines,
        records: BTreeSet::new(),
        text: String::new(),
    };
    writer.parameters();
    writer.columns();
    for (number, line) in lines.iter().enumerate() {
        match line {
            Line::Alias(name, kind) => writer.line(format!("typedef {} {};", kind.name(), name.0)),
            Line::Callback(name) => writer.callback(name.0, number + 1),
            _ => {}
        }
    }
    writer.text
}

struct Writer<'a> {
    lines: &'a [Line],
    /// The structs declared so far.
    records: BTreeSet<String>,
    text: String,
}

impl Writer<'_> {
    fn line(&mut self, line: String) {
        self.text += &line;
        self.text.push('\n');
    }

    fn kind(&self, number: u32) -> Type {
        match self.lines[number as usize] {
            Line::Input(buffer) => self.kind(buffer),
            line => line.kind().unwrap_or(Type::Bool),
        }
    }

    /// The C type with these fields. One field is its own type, and none is a placeholder.
    fn record(&mut self, fields: &[Type]) -> String {
        let names: Vec<_> = fields.iter().map(|kind| kind.name()).collect();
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

    /// `PARAMS` and `ARGS`: the values, then the allocations, then the report.
    fn parameters(&mut self) {
        let mut groups: [Vec<(String, String)>; 3] = Default::default();
        for (n, line) in self.lines.iter().enumerate() {
            match line {
                Line::Captured(_) => groups[0].push(("ulong ".into(), format!("bits{n}"))),
                Line::Buffer(kind) => {
                    groups[0].push(("ulong ".into(), format!("offset{n}")));
                    groups[1].push((format!("global {} *", kind.name()), format!("base{n}")));
                    self.line(format!("#define v{n} (base{n} + offset{n} + VARYING_ZERO)"));
                }
                Line::Report => groups[2].push(("global uint *".into(), "failures".into())),
                _ => {}
            }
        }
        let (mut declared, mut passed) = (String::new(), String::new());
        for (kind, name) in groups.concat() {
            declared += &format!(", {kind}{name}");
            passed += &format!(", {name}");
        }
        self.line(format!("#define PARAMS {declared}\n#define ARGS {passed}"));
    }

    /// `INPUTS` and `OUTPUTS`, with the types that hold one element of each.
    fn columns(&mut self) {
        let (mut members, mut inputs, mut outputs) = (String::new(), String::new(), Vec::new());
        for (n, line) in self.lines.iter().enumerate() {
            match *line {
                Line::Input(buffer) => {
                    let name = self.kind(buffer).name();
                    members += &format!("FIELD {name} f{n}; ");
                    inputs += &format!(" X(.f{n}, {name}, v{buffer})");
                }
                Line::Output(buffer, is_paired) => {
                    self.line(format!(
                        "#define STEP_v{buffer} {}",
                        1 + u8::from(is_paired)
                    ));
                    outputs.push(buffer);
                }
                _ => {}
            }
        }
        self.line(format!("typedef struct {{ uchar none; {members}}} raw_t;"));
        self.line(format!("#define INPUTS(X){inputs}"));

        let kinds: Vec<_> = outputs.iter().map(|&buffer| self.kind(buffer)).collect();
        let record = self.record(&kinds);
        self.line(format!("typedef {record} output_t;"));
        let entry = |(field, (buffer, kind)): (usize, (&u32, &Type))| {
            let field = accessor(field, kinds.len());
            format!(" X({field}, {}, v{buffer})", kind.name())
        };
        let entries: String = outputs.iter().zip(&kinds).enumerate().map(entry).collect();
        self.line(format!("#define OUTPUTS(X){entries}"));
    }

    /// A function for the lines from `first` to the next `End`, and a macro that passes it `ARGS`.
    fn callback(&mut self, name: &str, first: usize) {
        let lines = self.lines;
        let (mut parameters, mut results, mut body) = (Vec::new(), Vec::new(), String::new());
        for (n, line) in lines.iter().enumerate().skip(first) {
            let mut assign = |n: usize, kind: Type, value: String| {
                let cast = if kind == Type::Bool {
                    "bool"
                } else {
                    kind.name()
                };
                body += &format!("    {} v{n} = ({cast})({value});\n", kind.name());
            };
            match *line {
                Line::RawParameter => parameters.push(("raw_t".to_owned(), "raw".to_owned())),
                Line::Parameter => {
                    let field =
                        |line: &Line| matches!(line, Line::Field(_)).then(|| line.kind())?;
                    let fields: Vec<_> = lines[n + 1..].iter().map_while(field).collect();
                    for (field, &kind) in fields.iter().enumerate() {
                        let value = format!("in{n}{}", accessor(field, fields.len()));
                        assign(n + 1 + field, kind, value);
                    }
                    parameters.push((self.record(&fields), format!("in{n}")));
                }
                Line::Captured(kind) => assign(n, kind, from_bits(kind, &format!("bits{n}"))),
                Line::Literal(kind, bits) => assign(n, kind, from_bits(kind, &format!("{bits}ul"))),
                Line::Input(buffer) => assign(n, self.kind(buffer), format!("raw.f{n}")),
                Line::Step(template, kind, operands) => {
                    assign(n, kind, fill_in(template.0, kind, operands));
                }
                Line::Result(number) => results.push(number),
                Line::End => break,
                _ => {}
            }
        }
        let kinds: Vec<_> = results.iter().map(|&number| self.kind(number)).collect();
        let record = self.record(&kinds);
        let values: Vec<_> = results.iter().map(|number| format!("v{number}")).collect();
        let declare = |(kind, name): &(String, String)| format!(", {kind} {name}");
        let declared: String = parameters.iter().map(declare).collect();
        let names: Vec<_> = parameters.into_iter().map(|(_, name)| name).collect();
        let passed: String = names.iter().map(|name| format!(", {name}")).collect();
        self.line(format!(
            "typedef {record} {name}_t;\n\
             INLINE {name}_t callback_{name}(int none{declared} PARAMS) {{\n\
             {body}    {name}_t result = {{{}}};\n    return result;\n}}\n\
             #define {name}({}) callback_{name}(0{passed} ARGS)",
            values.join(", "),
            names.join(", "),
        ));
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

fn from_bits(kind: Type, bits: &str) -> String {
    format!("as_{}(({}){bits})", kind.name(), kind.unsigned().name())
}

fn fill_in(template: &str, kind: Type, operands: [u32; MAX_OPERANDS]) -> String {
    let typed = template
        .replace("$T", kind.name())
        .replace("$U", kind.unsigned().name())
        .replace("$W", kind.wrapping().name());
    let place =
        |text: String, (place, number)| text.replace(&format!("${place}"), &format!("v{number}"));
    operands.into_iter().enumerate().fold(typed, place)
}

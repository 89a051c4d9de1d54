//! The error messages for each way in which a source and its declaration can differ.

use super::actual::Actual;
use super::checks::{Fact, Subject};
use super::description::{Declared, Description, Macro, MacroValue, Signature};
use super::parameter::ParameterKind;
use crate::{CField, CStruct, CType, Error, ErrorKind};

/// One difference between a source and its declaration.
#[derive(Debug)]
pub struct Fault {
    /// The index of the kernel that has it, or of the first that takes the struct.
    pub kernel: Option<usize>,
    /// The C name of the struct that has it.
    pub in_struct: Option<&'static str>,
    pub problem: String,
}

impl Fault {
    pub(super) fn of_kernel(index: usize, problem: String) -> Self {
        Self {
            kernel: Some(index),
            in_struct: None,
            problem,
        }
    }

    fn of_struct(description: &Description, layout: &'static CStruct, problem: String) -> Self {
        let holds_it = |parameter: &&Declared| {
            let mut parts = Vec::new();
            (parameter.kind.element().iter()).for_each(|ty| ty.collect_parts(&mut parts));
            parameter.stated.is_none() && parts.contains(&CType::Struct(layout))
        };
        let mut kernels = description.kernels.iter().enumerate();
        let user = kernels
            .find_map(|(index, kernel)| Some((index, kernel.parameters.iter().find(holds_it)?)));
        Self {
            kernel: user.map(|user| user.0),
            in_struct: Some(layout.name),
            problem: match user {
                Some((_, Declared { name, .. })) => format!("in parameter `{name}`, {problem}"),
                None => problem,
            },
        }
    }
}

/// The error for `faults`, with a line for each.
pub(super) fn refusal(description: &Description, faults: &[Fault]) -> Error {
    let line = |Fault {
                    kernel, problem, ..
                }: &Fault| match kernel {
        Some(index) => {
            let name = &description.kernels[*index].name;
            format!("kernel `{name}` does not match its declaration: {problem}")
        }
        None => format!("the source does not match its declaration: {problem}"),
    };
    let lines: Vec<_> = faults.iter().map(line).collect();
    Error::new(ErrorKind::Build, lines.join("\n"))
}

/// What is wrong with the number, the order and the kinds of a kernel's parameters.
pub(super) fn of_lists(kernel: &Signature, actual: &[Actual]) -> Vec<String> {
    if kernel.parameters.len() != actual.len() {
        let list = |names: Vec<&str>| match names[..] {
            [] => "no parameters".to_owned(),
            [only] => format!("1 parameter (`{only}`)"),
            _ => format!("{} parameters (`{}`)", names.len(), names.join("`, `")),
        };
        let in_rust = list(kernel.parameters.iter().map(|p| p.name).collect());
        let in_source = list(actual.iter().map(|p| p.name.as_str()).collect());
        return vec![format!(
            "the source has {in_source}, but Rust passes {in_rust}"
        )];
    }
    let mut problems = Vec::new();
    for (here, declared) in kernel.parameters.iter().enumerate() {
        let Declared {
            name, rust_type, ..
        } = declared;
        // Names need not agree, but a name that both sides use must be in the same place.
        let there = actual.iter().position(|actual| actual.name == *name);
        if let Some(there) = there.filter(|&there| there != here) {
            let (here, there) = (here + 1, there + 1);
            problems.push(format!(
                "`{name}` is parameter {here} in Rust, but {there} in the source; move or rename it"
            ));
        }
        if declared.stated.is_some() && !actual[here].accepts(declared.kind) {
            let (c_type, advice) = (actual[here].c_type(), rewriting(&actual[here]));
            problems.push(format!("parameter `{name}` is `{rust_type}`, which cannot be passed as `{c_type}`; {advice}"));
        }
    }
    problems
}

/// The fault behind a check that failed with `error`. `found` is the source's type of a field.
pub(super) fn describe(
    description: &Description,
    actual: &[Option<Vec<Actual>>],
    (subject, fact): (Subject, Fact),
    found: Option<String>,
    error: &Error,
) -> Fault {
    match subject {
        Subject::Define(index) => {
            let Macro { name, value } = &description.defines[index];
            let value = if let MacroValue::Integer(value) = value {
                value
            } else {
                "another value"
            };
            let problem =
                format!("the source redefines `{name}`, which the declaration sets to {value}");
            Fault {
                kernel: None,
                in_struct: None,
                problem,
            }
        }
        // Without argument info, the compiler's own words are the best there is.
        Subject::Kernel(index) => Fault::of_kernel(index, error.to_string()),
        Subject::Parameter(index, position) => {
            let declared = &description.kernels[index].parameters[position];
            let actual = actual[index].as_ref().map(|all| &all[position]);
            Fault::of_kernel(index, of_parameter(declared, actual, fact))
        }
        Subject::Struct(layout @ CStruct { name, size, .. }) => {
            let problem = match fact {
                Fact::Alignment => format!(
                    "`{}` is aligned to more than {} bytes in the source, but not in Rust",
                    layout.name,
                    layout.align.max(crate::objects::kernel::LARGEST_ALIGNMENT)
                ),
                Fact::Exists => format!(
                    "the source does not define the type `{name}`; define it there, or give the Rust struct \
                     `#[element(define)]` or `#[element(name = \"...\")]`"
                ),
                _ => format!(
                    "`{name}` has {size} bytes in Rust, but another size in the source; {SEE_BIND}"
                ),
            };
            Fault::of_struct(description, layout, problem)
        }
        Subject::Field(layout, field) => {
            let problem = format!(
                "the field `{}` of `{}` {}",
                field.name,
                layout.name,
                of_field(field, fact, found)
            );
            Fault::of_struct(description, layout, problem)
        }
    }
}

const SEE_BIND: &str = "`claret bind` prints what to write";

fn of_field(CField { ty, offset, .. }: &CField, fact: Fact, found: Option<String>) -> String {
    match (fact, found) {
        (Fact::Exists, _) => {
            "is in Rust but not in the source; give it `#[element(name = \"...\")]`, or if it is \
                              padding start its name with `_`"
                .to_owned()
        }
        (Fact::Offset, _) => {
            format!("is at byte {offset} in Rust, but elsewhere in the source; {SEE_BIND}")
        }
        (_, Some(found)) => {
            let advice =
                rust_type(&found).map_or(SEE_BIND.to_owned(), |rust| format!("write `{rust}`"));
            format!("is `{ty}` in Rust, but `{found}` in the source; {advice}")
        }
        (_, None) => format!("is `{ty}` in Rust, but another type in the source; {SEE_BIND}"),
    }
}

fn of_parameter(declared: &Declared, actual: Option<&Actual>, fact: Fact) -> String {
    let (
        Declared {
            name, rust_type, ..
        },
        expected,
    ) = (declared, declared.c_type());
    let problem = match (fact, actual) {
        (Fact::Same, Some(actual)) => {
            let (found, advice) = (actual.c_type(), advice(declared, actual));
            format!("so `{expected}`, but the source has `{found}`; {advice}")
        }
        (Fact::IsPlainData, _) => {
            format!("but `{expected}` is not plain data; write `&Sampler` or `&DeviceQueue`")
        }
        _ => {
            let size = declared.kind.element().map_or(0, |element| element.size());
            format!(
                "with {size} byte(s) to an element, which `{expected}` does not have; {SEE_BIND}"
            )
        }
    };
    format!("parameter `{name}` is `{rust_type}`, {problem}")
}

fn advice(declared: &Declared, actual: &Actual) -> String {
    match (declared.kind, actual.qualifier) {
        _ if declared.stated.is_some() => format!("write `as \"{}\"`", actual.c_type()),
        (ParameterKind::Global(_), "__constant") if !declared.is_constant => {
            "mark it `#[constant]`".to_owned()
        }
        (ParameterKind::Global(_), "__global") if !actual.is_const => format!(
            "make it `&mut`, or if the kernel only reads it, add `as \"{}\"`",
            actual.c_type()
        ),
        (ParameterKind::GlobalMut(_), "__global") if actual.is_const => {
            "the kernel only reads it, so drop the `mut`".to_owned()
        }
        _ => rewriting(actual),
    }
}

/// Says what to declare for `actual`.
fn rewriting(actual: &Actual) -> String {
    match (actual.qualifier, rust_type(&actual.base)) {
        // Stating the type would let callers pass an image that kernels may only write.
        ("__read_write", _) => "declare it as an `image::ReadWrite`".to_owned(),
        ("", Some(rust)) => format!("write `{rust}`"),
        ("__constant", Some(rust)) => format!("write `&[{rust}]`, marked `#[constant]`"),
        ("__global", Some(rust)) if actual.is_const => {
            format!("write `&[{rust}]`, with no attribute")
        }
        ("__global", Some(rust)) => format!("write `&mut [{rust}]`"),
        ("__local", Some(rust)) => format!("write `Local<{rust}>`"),
        _ if actual.is_pointer() => format!(
            "give it elements of that layout and add `as \"{}\"`, as `claret bind` does",
            actual.c_type()
        ),
        _ => SEE_BIND.to_owned(),
    }
}

/// The Rust type for a built-in C type or an array of one.
fn rust_type(c_type: &str) -> Option<String> {
    const SCALARS: [(&str, &str); 10] = [
        ("char", "i8"),
        ("uchar", "u8"),
        ("short", "i16"),
        ("ushort", "u16"),
        ("int", "i32"),
        ("uint", "u32"),
        ("long", "i64"),
        ("ulong", "u64"),
        ("float", "f32"),
        ("double", "f64"),
    ];
    if let Some((element, lengths)) = c_type.split_once('[') {
        let (len, inner) = lengths.split_once(']')?;
        return Some(format!(
            "[{}; {len}]",
            rust_type(&format!("{element}{inner}"))?
        ));
    }
    let scalar = c_type.trim_end_matches(|c: char| c.is_ascii_digit());
    let (_, rust) = SCALARS.into_iter().find(|row| row.0 == scalar)?;
    Some(match scalar == c_type {
        true => rust.to_owned(),
        false => c_type[..1].to_uppercase() + &c_type[1..],
    })
}

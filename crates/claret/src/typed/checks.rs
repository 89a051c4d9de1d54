//! The OpenCL C that goes after a source, and compiles only if the source fits its declaration.
//!
//! The driver's compiler does the comparing, so typedefs and macros are seen through, and a cached
//! binary has passed every check that is in its key.

use std::fmt::Write;

use super::description::{Declared, Description, Macro, MacroValue, Signature};
use super::parameter::ParameterKind;
use crate::{CStruct, CType};

/// Lines of C, each of which a failed build can be traced to.
pub(super) struct Checks<T> {
    pub text: String,
    subjects: Vec<T>,
}

/// What a check is about.
pub(super) enum Subject {
    /// The prototype of the kernel with this index.
    Kernel(usize),
    /// Anything else, as the message for when it fails.
    Fact(String),
}

impl<T> Checks<T> {
    /// Starts by clearing any macro that would make one built-in type pass for another.
    pub fn new(description: &Description) -> Self {
        let mut text = "#undef const\n".to_owned();
        for ty in description.type_parts(|_| true) {
            if let CType::Scalar(_) | CType::Vector(..) = ty {
                let _ = writeln!(text, "#undef {ty}");
            }
        }
        Self {
            text,
            subjects: Vec::new(),
        }
    }

    /// Adds one line, made from a name that is unique to it.
    pub fn add(&mut self, subject: T, line: impl FnOnce(&str) -> String) {
        // Some compilers name the file of an error, and others only quote its line.
        let marker = marker(self.subjects.len());
        let _ = writeln!(
            self.text,
            "#line 1 \"{marker}\"\n/* {marker} */ {}",
            line(&marker)
        );
        self.subjects.push(subject);
    }

    /// The subjects of the lines that a build's log complains of, in order.
    pub fn failed<'a>(&'a self, log: &'a str) -> impl Iterator<Item = &'a T> {
        let numbered = self.subjects.iter().enumerate();
        numbered.filter_map(|(number, subject)| log.contains(&marker(number)).then_some(subject))
    }
}

fn marker(number: usize) -> String {
    format!("claret_check_{number}_")
}

impl Checks<Subject> {
    pub fn of(description: &Description) -> Self {
        let mut checks = Self::new(description);
        for define in &description.defines {
            checks.add_define(define);
        }
        for ty in description.type_parts(|parameter| parameter.stated.is_none()) {
            if let CType::Struct(layout) = ty {
                checks.add_struct(layout);
            }
        }
        for (index, kernel) in description.kernels.iter().enumerate() {
            checks.add(Subject::Kernel(index), |_| prototype(kernel));
            for parameter in &kernel.parameters {
                checks.add_stated_value(kernel, parameter);
                checks.add_stated_size(kernel, parameter);
            }
        }
        checks
    }

    fn assert(&mut self, condition: String, message: String) {
        self.add(Subject::Fact(message), |name| {
            format!("typedef char {name}[({condition}) ? 1 : -1];")
        });
    }

    /// The declaration's conditions and shape rest on the value, so the source must not change it.
    fn add_define(&mut self, Macro { name, value }: &Macro) {
        if let MacroValue::Integer(value) = value {
            let _ = writeln!(self.text, "#ifdef {name}");
            let message =
                format!("the source redefines `{name}`, which the declaration sets to {value}");
            self.assert(format!("({name}) == {value}"), message);
            self.text += "#endif\n";
        }
    }

    fn add_struct(&mut self, layout: &CStruct) {
        let CStruct { name, size, .. } = layout;
        self.assert(
            format!("sizeof({name}) > 0"),
            format!(
                "the source does not define the type `{name}`; define it there, or give the Rust struct \
                 `#[element(define)]` or `#[element(name = \"...\")]`"
            ),
        );
        for field in layout.fields.iter().filter(|field| !field.is_padding) {
            let (field_name, offset, ty) = (field.name, field.offset, field.ty);
            let subject = format!("the field `{field_name}` of `{name}`");
            let place = format!("((__global {name}*)0)->{field_name}");
            self.assert(
                format!("sizeof({place}) > 0"),
                format!("{subject} is in Rust but not in the source"),
            );
            // C subtracts only pointers to the same type, and overlooks `const` and `volatile`.
            let (element, dimensions, count) = ty.flatten();
            let first = place.clone() + &"[0]".repeat(dimensions);
            let message = format!("{subject} is `{ty}` in Rust, but another type in the source");
            self.assert(
                format!("sizeof(&{first} - (__global {element}*)0) > 0"),
                message.clone(),
            );
            if dimensions > 0 {
                self.assert(
                    format!("sizeof({place}) == sizeof({element}) * {count}"),
                    message,
                );
            }
            self.assert(
                format!("__builtin_offsetof({name}, {field_name}) == {offset}"),
                format!("{subject} is at byte {offset} in Rust, but elsewhere in the source"),
            );
        }
        self.assert(
            format!("sizeof({name}) == {size}"),
            format!("`{name}` has {size} bytes in Rust, but another size in the source"),
        );
    }

    /// The driver takes the bytes of a `sampler_t` or a `queue_t` for a handle, and argument info
    /// does not see through a typedef. Nothing may point to a sampler.
    fn add_stated_value(&mut self, kernel: &Signature, parameter: &Declared) {
        if let (Some(stated), ParameterKind::Value(_)) = (parameter.stated, parameter.kind) {
            let message = format!(
                "parameter `{}` of kernel `{}` is `{}`, but `{stated}` is not plain data",
                parameter.name, kernel.name, parameter.rust_type
            );
            self.assert(format!("sizeof({stated}*) > 0"), message.clone());
            // Clang declares `queue_t` only in these two cases. Elsewhere it is anybody's name.
            for (language, is_queue) in [
                (
                    "defined(__OPENCL_C_VERSION__) && __OPENCL_C_VERSION__ >= 200 && defined(__BLOCKS__)",
                    format!("__builtin_types_compatible_p({stated}, queue_t)"),
                ),
                (
                    "defined(__OPENCL_CPP_VERSION__)",
                    format!("__is_same(void({stated}), void(queue_t))"),
                ),
            ] {
                let _ = writeln!(self.text, "#if defined(__clang__) && {language}");
                self.assert(format!("!{is_queue}"), message.clone());
                self.text += "#endif\n";
            }
        }
    }

    fn add_stated_size(&mut self, kernel: &Signature, parameter: &Declared) {
        let (Some(stated), Some(element)) = (parameter.stated, parameter.kind.element()) else {
            return;
        };
        let size = element.size();
        let condition = match parameter.kind {
            ParameterKind::Pipe(..) => return,
            ParameterKind::Value(_) => format!("sizeof({stated}) == {size}"),
            _ if stated.split([' ', '*']).any(|word| word == "void") => return,
            // C code often takes an array of arrays as one flat array.
            _ => {
                let (pointee, scalar) =
                    (format!("sizeof(*({stated})0)"), element.flatten().0.size());
                format!("({pointee} == {size}) | ({pointee} == {scalar})")
            }
        };
        let Declared {
            name, rust_type, ..
        } = parameter;
        let message = format!(
            "parameter `{name}` of kernel `{}` is `{rust_type}`, with {size} byte(s) to an element, which \
             `{stated}` does not have",
            kernel.name
        );
        self.assert(condition, message);
    }
}

/// The Rust side goes in comments, so that a cached binary is only used with the declaration that
/// was checked when it was built.
fn prototype(kernel: &Signature) -> String {
    let parameters = kernel.parameters.iter().map(|p| {
        let implied = Declared { stated: None, ..*p }.c_type();
        format!("{} /* {}: {implied} */", p.c_type(), p.name)
    });
    let list = parameters.collect::<Vec<_>>().join(", ");
    format!(
        "__kernel void {}({});",
        kernel.name,
        if list.is_empty() { "void" } else { &list }
    )
}

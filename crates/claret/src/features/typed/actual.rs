//! A parameter as the source has it, by the driver's argument info.

use claret_sys as sys;

use super::parameter::ParameterKind;
use crate::info::{self, AccessQualifier, AddressSpace, TypeQualifiers};
use crate::{ErrorKind, Kernel, Result};

/// A parameter as the source has it, spelt alike on every driver.
#[derive(Clone, Debug)]
pub struct Actual {
    pub name: String,
    /// The type of the value or of what it points to, such as `float`, `real[4]` or `image2d_t`.
    pub base: String,
    /// The address space or access qualifier, which is empty for a plain value.
    pub qualifier: &'static str,
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_pipe: bool,
    /// Whether `base` is a typedef of the whole pointer, as some drivers report one.
    base_is_pointer: bool,
}

/// Drivers differ on whether a type's name repeats these.
const QUALIFIERS: [&str; 9] = [
    "const",
    "volatile",
    "pipe",
    "global",
    "constant",
    "local",
    "read_only",
    "write_only",
    "read_write",
];

/// Whether `name` is a built-in such as `image2d_array_t`, and not a typedef of one.
pub fn is_image_type(name: &str) -> bool {
    let kind = name.strip_prefix("image").unwrap_or_default();
    ["1d_", "2d_", "3d_"]
        .iter()
        .any(|start| kind.starts_with(start))
        && kind.ends_with("_t")
}

impl Actual {
    /// The kernel's parameters, or `None` from a driver that does not tell them.
    pub(super) fn all(kernel: &Kernel) -> Result<Option<Vec<Self>>> {
        match kernel.parameters() {
            Ok(parameters) => Ok(Some(parameters.into_iter().map(Self::new).collect())),
            Err(error) if error.kind() == ErrorKind::Unsupported => Ok(None),
            Err(error) if error.has_status(sys::CL_KERNEL_ARG_INFO_NOT_AVAILABLE) => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn new(parameter: info::Parameter) -> Self {
        let has = |qualifier| parameter.qualifiers.contains(qualifier);
        let is_pipe = has(TypeQualifiers::PIPE);
        let type_name = parameter.type_name.trim();
        let pointee = type_name.strip_suffix('*');
        let has_access = is_pipe
            || pointee.is_none()
                && (type_name.starts_with("image")
                    || parameter.address_space == AddressSpace::GLOBAL);
        let qualifier = match (parameter.access, parameter.address_space) {
            (AccessQualifier::READ_ONLY, _) if has_access => "__read_only",
            (AccessQualifier::WRITE_ONLY, _) if has_access => "__write_only",
            (AccessQualifier::READ_WRITE, _) if has_access => "__read_write",
            (_, AddressSpace::GLOBAL) => "__global",
            (_, AddressSpace::CONSTANT) => "__constant",
            (_, AddressSpace::LOCAL) => "__local",
            _ => "",
        };
        let base = pointee.unwrap_or(type_name);
        // Those before an inner `*` belong to what the inner pointer points to.
        let is_own = |word: &&str| {
            let is_qualifier = QUALIFIERS.contains(word)
                || word
                    .strip_prefix("__")
                    .is_some_and(|word| QUALIFIERS.contains(&word));
            !is_qualifier || base.contains('*')
        };
        let words: Vec<_> = base.split_whitespace().filter(is_own).collect();
        let mut base = format!(" {}", words.join(" ")).replace(" [", "[");
        for integer in ["char", "short", "int", "long"] {
            base = base.replace(&format!(" unsigned {integer}"), &format!(" u{integer}"));
        }
        // Only NVIDIA's driver shows `signed`.
        let base = base.replace(" signed char", " char");
        let is_pointer = matches!(qualifier, "__global" | "__constant" | "__local");
        Self {
            base: base.trim_start().to_owned(),
            qualifier,
            // Drivers call all constant memory `const`, whether the source does or not.
            is_const: has(TypeQualifiers::CONST) && matches!(qualifier, "__global" | "__local"),
            is_volatile: has(TypeQualifiers::VOLATILE) && is_pointer,
            is_pipe,
            base_is_pointer: is_pointer && pointee.is_none(),
            name: parameter.name,
        }
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self.qualifier, "__global" | "__constant" | "__local")
    }

    /// The whole type, such as `__global const float*`.
    pub fn c_type(&self) -> String {
        let base = &self.base;
        let constness = if self.is_const { " const" } else { "" };
        let volatility = if self.is_volatile { " volatile" } else { "" };
        let qualifiers = format!("{}{constness}{volatility}", self.qualifier);
        match base.split_once('[') {
            _ if self.is_pipe => format!("{qualifiers} pipe {base}"),
            _ if self.qualifier.is_empty() || self.base_is_pointer => base.clone(),
            // A typedef of an image holds its access qualifier.
            _ if !self.is_pointer() && !is_image_type(base) => base.clone(),
            _ if !self.is_pointer() => format!("{qualifiers} {base}"),
            Some((element, lengths)) => format!("{qualifiers} {element}(*)[{lengths}"),
            None if base.ends_with('*') => format!("{base}{qualifiers}*"),
            None => format!("{qualifiers} {base}*"),
        }
    }

    /// A C expression that has the type of the value, or of what it points to.
    pub fn place(&self) -> String {
        // NVIDIA's compiler takes no address space before `__typeof__`, so the type is spelt out.
        let pointer = Self {
            qualifier: "__global",
            is_const: false,
            is_volatile: false,
            is_pipe: false,
            ..self.clone()
        };
        format!("(*({})0)", pointer.c_type())
    }

    /// Each type that argument info reports as this one: it shows neither `signed`, nor `const` in
    /// constant memory.
    pub(super) fn spellings(&self) -> Vec<String> {
        let mut all = vec![self.clone()];
        if self.base.split('[').next() == Some("char") {
            let base = format!("signed {}", self.base);
            all.push(Self {
                base,
                ..self.clone()
            });
        }
        if self.qualifier == "__constant" {
            let with_const = |one| Self {
                is_const: true,
                ..one
            };
            all.extend(all.clone().into_iter().map(with_const));
        }
        all.iter().map(Self::c_type).collect()
    }

    /// Whether the driver would take an argument of this kind for what it is.
    pub(super) fn accepts(&self, kind: ParameterKind) -> bool {
        match kind {
            ParameterKind::Value(_) => self.qualifier.is_empty() && self.base != "sampler_t",
            ParameterKind::Global(_) | ParameterKind::GlobalMut(_) => {
                matches!(self.qualifier, "__global" | "__constant")
            }
            ParameterKind::Atomic(_) => self.qualifier == "__global",
            ParameterKind::Local(_) => self.qualifier == "__local",
            ParameterKind::Object(_) | ParameterKind::Pipe(..) => !self.is_pointer(),
        }
    }
}

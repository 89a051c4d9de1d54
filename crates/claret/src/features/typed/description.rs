//! What a declaration says about its program, as the macro hands it over.

use super::define::DefineValue;
use super::instance::Instance;
use super::parameter::ParameterKind;
use crate::{CType, Element};

/// A declared kernel, or one instance of a generic one.
///
/// # Safety
///
/// Only `kernels!` implements this.
pub unsafe trait Declaration: Sized + Send + 'static {
    /// The values of the block's `const`s and `define`s, as a tuple.
    type Defines: Copy + Send + Sync;
    const DEFAULTS: Self::Defines;
    /// Its name in Rust.
    const NAME: &'static str;

    fn describe(defines: &Self::Defines) -> Description;
    fn wrap(instance: Instance<Self>) -> Self;
}

/// One program: its source, what goes before that, and the kernels that it must have.
#[derive(Debug, Default)]
pub struct Description {
    pub(super) source: Option<&'static str>,
    pub(super) options: Vec<&'static str>,
    pub(super) defines: Vec<Macro>,
    /// The types that are named outside the kernels' parameters.
    pub(super) types: Vec<CType>,
    pub(super) kernels: Vec<Signature>,
}

#[derive(Debug)]
pub(super) struct Macro {
    pub name: &'static str,
    pub value: MacroValue,
}

#[derive(Debug)]
pub(super) enum MacroValue {
    Text(String),
    Integer(String),
    Type(CType),
}

#[derive(Clone, Debug)]
pub(super) struct Signature {
    pub rust_name: &'static str,
    pub name: String,
    pub parameters: Vec<Declared>,
}

/// One parameter, as declared in Rust.
#[derive(Clone, Copy, Debug)]
pub struct Declared {
    pub(super) name: &'static str,
    pub(super) rust_type: &'static str,
    pub(super) kind: ParameterKind,
    pub(super) is_constant: bool,
    pub(super) stated: Option<&'static str>,
}

impl Description {
    pub fn new(source: Option<&'static str>) -> Self {
        Self {
            source,
            ..Self::default()
        }
    }

    pub fn option(&mut self, option: &'static str) {
        self.options.push(option);
    }

    pub fn add_type<T: Element>(&mut self) {
        self.types.push(T::TYPE);
    }

    pub fn define_text(&mut self, name: &'static str, text: &str) {
        self.defines.push(Macro {
            name,
            value: MacroValue::Text(text.to_owned()),
        });
    }

    pub fn define_value<T: DefineValue>(&mut self, name: &'static str, value: T) {
        let wrap = if T::IS_INTEGER {
            MacroValue::Integer
        } else {
            MacroValue::Text
        };
        self.defines.push(Macro {
            name,
            value: wrap(value.literal()),
        });
    }

    pub fn define_type<T: Element>(&mut self, name: &'static str) {
        self.add_type::<T>();
        self.defines.push(Macro {
            name,
            value: MacroValue::Type(T::TYPE),
        });
    }

    pub fn kernel(&mut self, rust_name: &'static str, name: &str, parameters: &[Declared]) {
        self.kernels.push(Signature {
            rust_name,
            name: name.to_owned(),
            parameters: parameters.to_vec(),
        });
    }

    /// The types that the program names and those that they are made of, parts first. A parameter
    /// counts if `includes` accepts it.
    pub(super) fn type_parts(&self, includes: impl Fn(&Declared) -> bool) -> Vec<CType> {
        let parameters = self.kernels.iter().flat_map(|kernel| &kernel.parameters);
        let elements = parameters
            .filter(|p| includes(p))
            .filter_map(|p| p.kind.element());
        let mut parts = Vec::new();
        for ty in self.types.iter().copied().chain(elements) {
            ty.collect_parts(&mut parts);
        }
        parts
    }

    /// The text that goes before the source: type definitions, then defines.
    pub(super) fn prelude(&self) -> String {
        let mut text: String = self
            .type_parts(|_| true)
            .iter()
            .filter_map(CType::definition)
            .collect();
        for Macro { name, value } in &self.defines {
            text += &match value {
                MacroValue::Text(value) | MacroValue::Integer(value) => {
                    format!("#define {name} {value}\n")
                }
                MacroValue::Type(ty @ CType::Array(..)) => {
                    format!("typedef {};\n", ty.declare(name))
                }
                MacroValue::Type(ty) => format!("#define {name} {ty}\n"),
            };
        }
        text
    }
}

impl Declared {
    pub const fn new(name: &'static str, rust_type: &'static str, kind: ParameterKind) -> Self {
        Self {
            name,
            rust_type,
            kind,
            is_constant: false,
            stated: None,
        }
    }

    #[must_use]
    pub const fn constant(self) -> Self {
        Self {
            is_constant: true,
            ..self
        }
    }

    #[must_use]
    pub const fn stated(self, c_type: &'static str) -> Self {
        Self {
            stated: Some(c_type),
            ..self
        }
    }

    /// The C type that the source must give this parameter.
    pub(super) fn c_type(&self) -> String {
        if let Some(stated) = self.stated {
            return stated.to_owned();
        }
        match self.kind {
            ParameterKind::Value(ty) => ty.to_string(),
            ParameterKind::Global(ty) if self.is_constant => {
                format!("__constant {}", ty.declare("*"))
            }
            ParameterKind::Global(ty) => format!("__global const {}", ty.declare("*")),
            ParameterKind::GlobalMut(ty) => format!("__global {}", ty.declare("*")),
            ParameterKind::Atomic(ty) => format!("__global atomic_{ty}*"),
            ParameterKind::Local(ty) => format!("__local {}", ty.declare("*")),
            ParameterKind::Object(name) => name.to_owned(),
            ParameterKind::Pipe(access, ty) => format!("{access} pipe {ty}"),
        }
    }
}

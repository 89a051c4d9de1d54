//! Descriptions of OpenCL C types.

use std::fmt;

/// An OpenCL C type. It prints as it is written in C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CType {
    /// A built-in scalar, such as `uint`.
    Scalar(&'static str),
    /// A built-in vector: its scalar and its number of lanes.
    Vector(&'static CType, usize),
    /// A C array, which unlike a vector has the alignment of its element.
    Array(&'static CType, usize),
    /// A struct, as [`#[derive(Element)]`](derive@crate::Element) describes it.
    Struct(&'static CStruct),
    /// A type of which only the size is known, such as a [`Foreign`](crate::Foreign).
    Opaque {
        /// Its size in bytes.
        size: usize,
        /// Its alignment in bytes.
        align: usize,
    },
}

/// The layout of a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CStruct {
    /// Its name in C, such as `Body` or `struct body`.
    pub name: &'static str,
    /// Its size in bytes.
    pub size: usize,
    /// Its alignment in bytes.
    pub align: usize,
    /// Its fields, in order.
    pub fields: &'static [CField],
    /// Whether claret writes the C definition. Otherwise the kernel's source has one.
    pub is_supplied: bool,
}

/// A field of a [`CStruct`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CField {
    /// Its name in C.
    pub name: &'static str,
    /// Its distance in bytes from the start of the struct.
    pub offset: usize,
    /// Its type.
    pub ty: CType,
    /// Whether it only fills a gap, and so needs no counterpart in C.
    pub is_padding: bool,
}

impl CType {
    /// Its size in bytes, which for a scalar that OpenCL C does not have is 0.
    pub const fn size(&self) -> usize {
        match self {
            Self::Scalar(name) => match name.as_bytes() {
                b"char" | b"uchar" => 1,
                b"short" | b"ushort" | b"half" => 2,
                b"int" | b"uint" | b"float" => 4,
                b"long" | b"ulong" | b"double" => 8,
                _ => 0,
            },
            Self::Vector(scalar, lanes) => scalar.size() * lanes.next_power_of_two(),
            Self::Array(element, len) => element.size() * *len,
            Self::Struct(CStruct { size, .. }) | Self::Opaque { size, .. } => *size,
        }
    }

    /// Whether each number in a value that starts at `offset` lies at a multiple of its size.
    pub(crate) const fn is_aligned_at(&self, offset: usize) -> bool {
        match *self {
            Self::Scalar(_) => offset.is_multiple_of(self.size()),
            Self::Vector(scalar, _) => scalar.is_aligned_at(offset),
            Self::Array(element, len) => {
                element.is_aligned_at(offset)
                    && (len < 2 || element.is_aligned_at(offset + element.size()))
            }
            Self::Struct(layout) => {
                let mut fields = layout.fields;
                while let [field, rest @ ..] = fields {
                    if !field.is_padding && !field.ty.is_aligned_at(offset + field.offset) {
                        return false;
                    }
                    fields = rest;
                }
                true
            }
            Self::Opaque { align, .. } => offset.is_multiple_of(align),
        }
    }

    /// Declares `declarator` with this type: `x` or `*x`, or nothing for the type's own name.
    pub(crate) fn declare(&self, declarator: &str) -> String {
        let name = match self {
            Self::Array(element, len) if declarator.starts_with('*') => {
                return element.declare(&format!("({declarator})[{len}]"));
            }
            Self::Array(element, len) => return element.declare(&format!("{declarator}[{len}]")),
            Self::Scalar(name) => (*name).to_owned(),
            Self::Vector(scalar, lanes) => format!("{scalar}{lanes}"),
            Self::Struct(layout) => layout.name.to_owned(),
            Self::Opaque { size, align } => format!("claret_opaque_{size}_{align}"),
        };
        let needs_space = declarator.starts_with(|c| c != '*' && c != '[');
        name + if needs_space { " " } else { "" } + declarator
    }

    /// The element of an array, through every dimension, with the number of dimensions and of
    /// elements. Any other type is its own one element.
    pub(crate) fn flatten(&self) -> (&Self, usize, usize) {
        match self {
            Self::Array(element, len) => {
                let (inner, dimensions, count) = element.flatten();
                (inner, dimensions + 1, count * len)
            }
            _ => (self, 0, 1),
        }
    }

    /// The OpenCL C that this type needs before a source can use it: the definitions of the
    /// `#[element(define)]` structs in it. Programs built without [`kernels!`](crate::kernels)
    /// can take it as a header.
    pub fn definitions(&self) -> String {
        let mut parts = Vec::new();
        self.collect_parts(&mut parts);
        parts.iter().filter_map(Self::definition).collect()
    }

    /// Adds the types that this one is made of and then itself, each once, arrays left out.
    pub(crate) fn collect_parts(&self, parts: &mut Vec<Self>) {
        match self {
            _ if parts.contains(self) => return,
            Self::Array(element, _) => return element.collect_parts(parts),
            Self::Vector(scalar, _) => scalar.collect_parts(parts),
            Self::Struct(layout) => {
                for field in layout.fields {
                    field.ty.collect_parts(parts);
                }
            }
            Self::Scalar(_) | Self::Opaque { .. } => {}
        }
        parts.push(*self);
    }

    /// What this type alone needs, given its parts.
    pub(crate) fn definition(&self) -> Option<String> {
        let (fields, align) = match self {
            Self::Scalar("double") => return Some(enable_extension("cl_khr_fp64")),
            Self::Scalar("half") => return Some(enable_extension("cl_khr_fp16")),
            Self::Opaque { size, align } => (format!("uchar bytes[{size}]; "), *align),
            Self::Struct(layout) if layout.is_supplied => {
                let fields = layout
                    .fields
                    .iter()
                    .map(|field| field.ty.declare(field.name) + "; ");
                (fields.collect(), layout.align)
            }
            _ => return None,
        };
        let name = self.to_string();
        let tag = name.trim_start_matches("struct ");
        Some(format!(
            "typedef struct __attribute__((aligned({align}))) {tag} {{ {fields}}} {tag};\n"
        ))
    }
}

/// The OpenCL C that turns an extension on, if the device has it.
pub(crate) fn enable_extension(name: &str) -> String {
    format!("#ifdef {name}\n#pragma OPENCL EXTENSION {name} : enable\n#endif\n")
}

impl fmt::Display for CType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.declare(""))
    }
}

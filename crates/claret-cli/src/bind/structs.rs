//! Rust types for C types, and the definitions of the structs among them.

use std::collections::BTreeMap;
use std::fmt::Write;

use claret::{CField, CStruct, CType};

use super::names::{self, Items};
use crate::types::{Field, Inner, Numeric, Struct, Type};

/// What devices align any argument to. Rust must know of more, for a launch to check it.
const USUAL_ALIGNMENT: usize = 128;

/// A Rust type, as it is written and as `kernels!` will see it.
#[derive(Clone)]
pub struct RustType {
    pub text: String,
    pub described: CType,
    align: usize,
    /// Whether it means the same C type as the source's, and is not only of the same size.
    pub is_exact: bool,
}

/// Writes each struct once, when it is first needed.
pub struct Structs<'a> {
    layouts: &'a BTreeMap<String, Struct>,
    items: &'a mut Items,
    written: BTreeMap<String, Option<RustType>>,
    pub definitions: String,
}

/// `kernels!` makes its descriptions at compile time, so they are `'static`. The command soon ends.
pub fn forever<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

impl<'a> Structs<'a> {
    pub fn new(layouts: &'a BTreeMap<String, Struct>, items: &'a mut Items) -> Self {
        Self {
            layouts,
            items,
            written: BTreeMap::new(),
            definitions: String::new(),
        }
    }

    pub fn rust_type(&mut self, ty: &Type) -> RustType {
        let inner = match &ty.inner {
            Inner::Numeric(numeric) => number(*numeric),
            Inner::Struct(name, size) => self.structure(name).unwrap_or_else(|| bytes(*size)),
            Inner::Bytes(size) => bytes(*size),
            Inner::Unknown => bytes(1),
        };
        ty.lengths
            .iter()
            .rfold(inner, |element, &len| array(element, len))
    }

    fn structure(&mut self, c_name: &str) -> Option<RustType> {
        if !self.written.contains_key(c_name) {
            let written = self.write(c_name);
            self.written.insert(c_name.to_owned(), written);
        }
        self.written[c_name].clone()
    }

    fn write(&mut self, c_name: &str) -> Option<RustType> {
        let layout = self
            .layouts
            .get(c_name)
            .filter(|_| names::is_identifier(c_name.trim_start_matches("struct ")))?;
        let fields = whole_fields(layout)?;
        let rust_names = names::members(&Vec::from_iter(
            fields.iter().map(|(field, _)| field.name.as_str()),
        ));
        let (mut body, mut described, mut align, mut is_packed) =
            (String::new(), Vec::new(), 1, false);
        for ((field, gap), name) in fields.into_iter().zip(&rust_names) {
            let (ty, bare) = (self.rust_type(&field.ty), name.trim_start_matches("r#"));
            // Without this, a name that starts with `_` would be padding.
            let renaming = (bare != field.name || bare.starts_with('_'))
                .then(|| format!("name = {:?}", field.name));
            let settings = Vec::from_iter(
                renaming
                    .into_iter()
                    .chain((!ty.is_exact).then(|| "opaque".into())),
            );
            if !settings.is_empty() {
                let _ = writeln!(body, "    #[element({})]", settings.join(", "));
            }
            let _ = writeln!(body, "    pub {name}: {},", ty.text);
            if gap > 0 {
                let mut padding = format!("_after_{}", bare.trim_matches('_'));
                while rust_names.contains(&padding) || body.contains(&format!(" {padding}:")) {
                    padding += "_2";
                }
                let _ = writeln!(body, "    pub {padding}: [u8; {gap}],");
            }
            align = align.max(ty.align);
            is_packed |= !field.offset.is_multiple_of(ty.align);
            described.push(CField {
                name: field.name.clone().leak(),
                offset: field.offset,
                ty: match ty.is_exact {
                    true => ty.described,
                    false => CType::Opaque {
                        size: field.ty.size(),
                        align: ty.align,
                    },
                },
                is_padding: false,
            });
        }
        is_packed |= !layout.size.is_multiple_of(align);
        let (align, packing) = match is_packed {
            // Rust cannot pack a struct that has an `align`.
            true if align > USUAL_ALIGNMENT => return None,
            true => (1, ", packed".to_owned()),
            false if layout.align > USUAL_ALIGNMENT => {
                (layout.align, format!(", align({})", layout.align))
            }
            false => (align, String::new()),
        };
        let name = self.items.structure(c_name);
        let renaming = match name == c_name {
            true => String::new(),
            false => format!("#[element(name = {c_name:?})]\n"),
        };
        let _ = writeln!(
            self.definitions,
            "#[derive(Clone, Copy, Debug, claret::Element)]\n{renaming}#[repr(C{packing})]\npub struct {name} {{\n{body}}}\n"
        );
        let described = CType::Struct(forever(CStruct {
            name: c_name.to_owned().leak(),
            size: layout.size,
            align,
            fields: described.leak(),
            is_supplied: false,
        }));
        Some(RustType {
            text: name,
            described,
            align,
            is_exact: true,
        })
    }
}

/// The fields in order, each with the padding after it. There are none if a gap is too large to be
/// padding, and so holds a field whose name was not found.
fn whole_fields(layout: &Struct) -> Option<Vec<(&Field, usize)>> {
    let is_usable = |field: &&Field| field.ty.size() > 0 && names::is_identifier(&field.name);
    let mut all: Vec<_> = layout.fields.iter().filter(is_usable).collect();
    // Of the members of a union that has no name, the largest stands for all.
    all.sort_by_key(|field| (field.offset, usize::MAX - field.ty.size()));
    let (mut fields, mut end) = (Vec::new(), 0);
    let mut gaps = Vec::new();
    for field in all {
        if let Some(gap) = field.offset.checked_sub(end) {
            gaps.push((gap, if fields.is_empty() { 1 } else { field.align }));
            end = field.offset + field.ty.size();
            fields.push(field);
        }
    }
    gaps.push((layout.size.checked_sub(end)?, layout.align));
    let is_whole = !fields.is_empty() && gaps.iter().all(|(gap, align)| gap < align);
    is_whole.then(|| {
        fields
            .into_iter()
            .zip(gaps[1..].iter().map(|gap| gap.0))
            .collect()
    })
}

fn number(numeric: Numeric) -> RustType {
    let (Numeric { scalar, lanes }, is_half) = (numeric, numeric.is_half());
    let (letter, c_name) = if is_half {
        ('u', "ushort")
    } else {
        (scalar.letter(), scalar.c_name())
    };
    let (text, described) = match lanes {
        1 => (
            format!("{letter}{}", 8 * scalar.size),
            CType::Scalar(c_name),
        ),
        _ => (
            format!("claret::vector::{}{lanes}", names::camel_case(c_name)),
            CType::Vector(forever(CType::Scalar(c_name)), lanes),
        ),
    };
    RustType {
        text,
        described,
        align: numeric.size(),
        is_exact: !is_half,
    }
}

fn bytes(size: usize) -> RustType {
    let byte = RustType {
        text: "u8".into(),
        described: CType::Scalar("uchar"),
        align: 1,
        is_exact: false,
    };
    if size == 1 { byte } else { array(byte, size) }
}

fn array(element: RustType, len: usize) -> RustType {
    RustType {
        text: format!("[{}; {len}]", element.text),
        described: CType::Array(forever(element.described), len),
        ..element
    }
}

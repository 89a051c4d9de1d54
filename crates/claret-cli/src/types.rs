//! The types that parameters hold, and their names in OpenCL C, Rust and NumPy.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, Result, ensure};
use half::f16;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Class {
    Signed,
    Unsigned,
    Float,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Scalar {
    pub class: Class,
    pub size: usize,
}

const SCALARS: [(&str, Class, usize); 11] = [
    ("char", Class::Signed, 1),
    ("uchar", Class::Unsigned, 1),
    ("short", Class::Signed, 2),
    ("ushort", Class::Unsigned, 2),
    ("int", Class::Signed, 4),
    ("uint", Class::Unsigned, 4),
    ("long", Class::Signed, 8),
    ("ulong", Class::Unsigned, 8),
    ("half", Class::Float, 2),
    ("float", Class::Float, 4),
    ("double", Class::Float, 8),
];

impl Scalar {
    pub fn c_name(self) -> &'static str {
        let row = SCALARS
            .iter()
            .find(|row| (row.1, row.2) == (self.class, self.size));
        row.map_or("void", |row| row.0)
    }

    /// The letter that starts its name in Rust, and its code in NumPy.
    pub fn letter(self) -> char {
        match self.class {
            Class::Signed => 'i',
            Class::Unsigned => 'u',
            Class::Float => 'f',
        }
    }

    /// Writes the number that `text` spells, as C would or plainly, to `place`.
    pub fn parse(self, text: &str, place: &mut [u8]) -> Result<()> {
        let (name, text) = (self.c_name(), text.trim());
        let mistyped = || format!("`{text}` is not a value of the type {name}");
        if self.class == Class::Float {
            let digits = text
                .strip_suffix(['f', 'F'])
                .filter(|rest| rest.parse::<f64>().is_ok());
            let digits = digits.unwrap_or(text);
            let value = match self.size {
                // Rounding twice could give a neighbour of what the compiler makes of the same text.
                4 => digits.parse::<f32>().map(f64::from),
                _ => digits.parse::<f64>(),
            };
            self.put_float(value.ok().with_context(mistyped)?, place);
            let overflowed = self.float(place).is_infinite() && digits.contains(char::is_numeric);
            ensure!(!overflowed, "{text} is too large for {name}");
            return Ok(());
        }
        let value = parse_integer(text).with_context(mistyped)?;
        let (least, most) = self.limits();
        ensure!(
            (least..=most).contains(&value),
            "{text} is outside {name}'s range of {least} to {most}"
        );
        self.put_bits(value as u64, place);
        Ok(())
    }

    /// The range of an integer type.
    pub fn limits(self) -> (i128, i128) {
        let count = 1i128 << (8 * self.size);
        match self.class {
            Class::Signed => (-count / 2, count / 2 - 1),
            _ => (0, count - 1),
        }
    }

    #[inline]
    pub fn put_bits(self, bits: u64, place: &mut [u8]) {
        match self.size {
            1 => place[0] = bits as u8,
            2 => place.copy_from_slice(&(bits as u16).to_ne_bytes()),
            4 => place.copy_from_slice(&(bits as u32).to_ne_bytes()),
            _ => place.copy_from_slice(&bits.to_ne_bytes()),
        }
    }

    #[inline]
    pub fn put_float(self, value: f64, place: &mut [u8]) {
        let bits = match self.size {
            2 => f16::from_f64(value).to_bits().into(),
            4 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        self.put_bits(bits, place);
    }

    fn bits(self, place: &[u8]) -> u64 {
        match self.size {
            1 => place[0].into(),
            2 => bytemuck::pod_read_unaligned::<u16>(place).into(),
            4 => bytemuck::pod_read_unaligned::<u32>(place).into(),
            _ => bytemuck::pod_read_unaligned(place),
        }
    }

    fn float(self, place: &[u8]) -> f64 {
        match (self.size, self.bits(place)) {
            (2, bits) => f16::from_bits(bits as u16).into(),
            (4, bits) => f32::from_bits(bits as u32).into(),
            (_, bits) => f64::from_bits(bits),
        }
    }

    /// The shortest text that reads back as the number in `place`.
    pub fn show(self, place: &[u8]) -> String {
        let unused = 64 - 8 * self.size;
        match self.class {
            Class::Unsigned => self.bits(place).to_string(),
            Class::Signed => ((self.bits(place) as i64) << unused >> unused).to_string(),
            Class::Float if self.size == 8 => format!("{:?}", self.float(place)),
            Class::Float => format!("{:?}", self.float(place) as f32),
        }
    }
}

fn parse_integer(text: &str) -> Option<i128> {
    let text = text.to_ascii_lowercase().replace('_', "");
    let text = text.trim_end_matches(['u', 'l']);
    if let Some(digits) = text.strip_prefix("0x") {
        return u64::from_str_radix(digits, 16).ok().map(i128::from);
    }
    // `1e6` and `1000.0` are whole, and exact up to 2^53.
    let whole = |value: &f64| value.fract() == 0.0 && value.abs() < 2f64.powi(53);
    (text.parse().ok()).or_else(|| text.parse().ok().filter(whole).map(|value| value as i128))
}

/// A count as people type it: `1000`, `1_000`, `1e3` or `0x400`.
pub fn parse_count(text: &str) -> Result<usize> {
    let count = parse_integer(text.trim()).and_then(|count| count.try_into().ok());
    count.with_context(|| format!("`{text}` is not a count"))
}

/// A scalar, or a vector of them.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Numeric {
    pub scalar: Scalar,
    pub lanes: usize,
}

impl Numeric {
    pub fn all() -> impl Iterator<Item = Self> {
        SCALARS.into_iter().flat_map(|(_, class, size)| {
            [1, 2, 3, 4, 8, 16].map(|lanes| Self {
                scalar: Scalar { class, size },
                lanes,
            })
        })
    }

    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim_start_matches("atomic_").replace("unsigned ", "u");
        Self::all().find(|numeric| numeric.to_string() == name)
    }

    pub fn is_half(self) -> bool {
        self.scalar.c_name() == "half"
    }

    /// The scalars that it has room for. A vector of three takes the room of four.
    pub fn stride(self) -> usize {
        self.lanes.next_power_of_two()
    }

    pub fn size(self) -> usize {
        self.stride() * self.scalar.size
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lanes {
            1 => f.write_str(self.scalar.c_name()),
            lanes => write!(f, "{}{lanes}", self.scalar.c_name()),
        }
    }
}

/// What a value is, or what a pointer points to.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Element {
    Numeric(Numeric),
    /// A struct or a union of this many bytes.
    Opaque(usize),
    /// `void`, an object such as an image, or a type that the compiler would not describe.
    Unknown,
}

impl Element {
    pub fn size(self) -> usize {
        match self {
            Self::Numeric(numeric) => numeric.size(),
            Self::Opaque(size) => size,
            Self::Unknown => 1,
        }
    }
}

/// A C type, as the compiler describes it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Type {
    /// The type itself, or the element of an array through all of its dimensions.
    pub inner: Inner,
    /// The array's dimensions, outermost first.
    pub lengths: Vec<usize>,
    /// Whether `inner` is the integer behind an enum.
    pub is_enum: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Inner {
    Numeric(Numeric),
    /// A struct's name and size.
    Struct(String, usize),
    /// The size of anything else, such as a union or a pointer.
    Bytes(usize),
    #[default]
    Unknown,
}

impl Type {
    /// Its size in bytes, which is 0 if it is unknown.
    pub fn size(&self) -> usize {
        let inner = match self.inner {
            Inner::Numeric(numeric) => numeric.size(),
            Inner::Struct(_, size) | Inner::Bytes(size) => size,
            Inner::Unknown => 0,
        };
        inner * self.lengths.iter().product::<usize>()
    }

    /// Whether each number in a value that starts at `offset` lies at a multiple of its size, as
    /// far as `structs` tell.
    pub fn is_aligned_at(&self, offset: usize, structs: &BTreeMap<String, Struct>) -> bool {
        match &self.inner {
            Inner::Numeric(numeric) => offset.is_multiple_of(numeric.scalar.size),
            Inner::Struct(name, size) => {
                let fields = structs.get(name).map_or(&[][..], |layout| &layout.fields);
                // If an array's first two elements are aligned, so are the rest.
                let mut starts = (offset..offset + self.size()).step_by(*size).take(2);
                starts.all(|start| {
                    (fields.iter())
                        .all(|field| field.ty.is_aligned_at(start + field.offset, structs))
                })
            }
            Inner::Bytes(_) | Inner::Unknown => true,
        }
    }

    pub fn element(&self) -> Element {
        match self.inner {
            Inner::Numeric(numeric) if self.lengths.is_empty() => Element::Numeric(numeric),
            Inner::Unknown => Element::Unknown,
            _ => Element::Opaque(self.size()),
        }
    }
}

pub struct Struct {
    pub size: usize,
    pub align: usize,
    /// Those whose names were found, in no order.
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: String,
    pub ty: Type,
    pub offset: usize,
    pub align: usize,
}

//! NumPy's types, as `numpy.lib.format.descr_to_dtype` reads them.

use std::ffi::c_long;
use std::fmt;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

use super::literal::{Literal, Value};
use crate::output::join;

/// It prints as a header's `descr`, in the host's byte order.
#[derive(Clone)]
pub struct DType {
    form: Form,
    /// In bytes.
    pub size: usize,
}

#[derive(Clone)]
enum Form {
    Plain {
        /// NumPy's letter for it, such as `f` or `U`.
        kind: char,
        /// The unit of a time, such as `[ns]`.
        unit: String,
        /// Whether its byte order is not the host's.
        is_foreign: bool,
    },
    Array(Box<DType>, Vec<u64>),
    /// Each field's name as it was written, with any title, and its type.
    Record(Vec<(String, DType)>),
}

const HOST_ORDER: char = if cfg!(target_endian = "little") {
    '<'
} else {
    '>'
};

/// Each type's letters and names that hold no size, with its kind and its size.
const NAMES: [(&str, char, usize); 26] = [
    ("? bool bool_", 'b', 1),
    ("b byte", 'i', 1),
    ("B ubyte", 'u', 1),
    ("h short", 'i', 2),
    ("H ushort", 'u', 2),
    ("i intc", 'i', 4),
    ("I uintc", 'u', 4),
    ("l long", 'i', size_of::<c_long>()),
    ("L ulong", 'u', size_of::<c_long>()),
    ("q longlong", 'i', 8),
    ("Q ulonglong", 'u', 8),
    ("n p int int_ intp", 'i', size_of::<usize>()),
    ("N P uint uintp", 'u', size_of::<usize>()),
    ("e half", 'f', 2),
    ("f single", 'f', 4),
    ("d double float", 'f', 8),
    ("g longdouble", 'f', 16),
    ("F csingle", 'c', 8),
    ("D cdouble complex", 'c', 16),
    ("G clongdouble", 'c', 32),
    ("M datetime64", 'M', 8),
    ("m timedelta64", 'm', 8),
    ("c", 'S', 1),
    ("S a bytes bytes_", 'S', 0),
    ("U str str_ unicode", 'U', 0),
    ("V void", 'V', 0),
];

/// The kinds whose names are a word and a number of bits.
const FAMILIES: [(&str, char); 4] = [
    ("int", 'i'),
    ("uint", 'u'),
    ("float", 'f'),
    ("complex", 'c'),
];

impl DType {
    pub fn of(kind: char, size: usize) -> Self {
        Self {
            form: Form::Plain {
                kind,
                unit: String::new(),
                is_foreign: false,
            },
            size,
        }
    }

    pub fn parse(descr: &Literal<'_>) -> Result<Self> {
        match &descr.value {
            Value::Text(text) => Self::parse_text(text),
            Value::Tuple(items) if items.len() >= 2 => Self::parse(&items[0])?.qualified(&items[1]),
            Value::List(fields) => {
                let field = |field: &Literal<'_>| match field.items() {
                    Some([name, ty]) => Ok((name.source.to_owned(), Self::parse(ty)?)),
                    Some([name, ty, shape]) => {
                        Ok((name.source.to_owned(), Self::parse(ty)?.qualified(shape)?))
                    }
                    _ => bail!("`{}` is not a field", field.source),
                };
                Self::record(fields.iter().map(field).collect::<Result<_>>()?)
            }
            _ => bail!("`{}` is not a type", descr.source),
        }
    }

    /// The type `(self, more)`: an array of it, a string of that length, or its bytes as fields.
    fn qualified(self, more: &Literal<'_>) -> Result<Self> {
        match (&self.form, &more.value, more.shape()) {
            (Form::Plain { kind, .. }, Value::Atom, _) if self.size == 0 => Ok(Self {
                size: byte_size(*kind, more.count()?)?,
                ..self
            }),
            (_, _, Ok(shape)) => self.array(shape),
            (_, Value::Atom, Err(error)) => Err(error),
            _ => {
                let view = Self::parse(more)?;
                ensure!(
                    view.size == self.size,
                    "`{}` has another size than {self}",
                    more.source
                );
                Ok(if matches!(view.form, Form::Record(_)) {
                    view
                } else {
                    self
                })
            }
        }
    }

    fn array(self, shape: Vec<u64>) -> Result<Self> {
        if shape.is_empty() {
            return Ok(self);
        }
        Ok(Self {
            size: self.size_of(&shape)?,
            form: Form::Array(self.into(), shape),
        })
    }

    fn record(fields: Vec<(String, Self)>) -> Result<Self> {
        let size = fields
            .iter()
            .try_fold(0, |size: usize, field| size.checked_add(field.1.size));
        Ok(Self {
            size: size.context("its records are too large")?,
            form: Form::Record(fields),
        })
    }

    /// Reads one type such as `<f4` or `(2,3)f4`, or several with commas between them.
    fn parse_text(text: &str) -> Result<Self> {
        let mut is_in_brackets = false;
        let parts = text.split(|c| {
            is_in_brackets = matches!(c, '(' | '[') || is_in_brackets && !matches!(c, ')' | ']');
            c == ',' && !is_in_brackets
        });
        let parts: Vec<_> = parts.map(str::trim).collect();
        if let [only] = parts[..] {
            return Self::parse_part(only);
        }
        let fields = parts.iter().filter(|part| !part.is_empty()).enumerate();
        let field =
            |(index, part): (usize, &&str)| Ok((format!("'f{index}'"), Self::parse_part(part)?));
        Self::record(fields.map(field).collect::<Result<_>>()?)
    }

    fn parse_part(part: &str) -> Result<Self> {
        let start = part.find(|c: char| c.is_alphabetic() || c == '?');
        let (before, name) = part.split_at(start.unwrap_or(0));
        let (name, unit) = name.split_at(name.find('[').unwrap_or(name.len()));
        let word = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let named = NAMES
            .iter()
            .find(|row| row.0.split(' ').any(|known| known == name));
        let family = FAMILIES.iter().find(|row| row.0 == word);
        let (kind, size) = match (named, family, word, name[word.len()..].parse::<u64>()) {
            (Some(&(_, kind, size)), ..) => (kind, size),
            (_, Some(&(_, kind)), _, Ok(bits @ (8 | 16 | 32 | 64 | 96 | 128 | 192 | 256))) => {
                (kind, bits as usize / 8)
            }
            (_, _, "b" | "i" | "u" | "f" | "c" | "M" | "m" | "S" | "a" | "U" | "V", Ok(count)) => {
                let kind = char::from(word.replace('a', "S").as_bytes()[0]);
                (kind, byte_size(kind, count)?)
            }
            _ => bail!("'{part}' is not plain data"),
        };
        ensure!(
            has_size(kind, size) && (unit.is_empty() || "Mm".contains(kind) && is_unit(unit)),
            "NumPy has no type '{part}'"
        );
        let is_foreign = before.contains(['<', '>']) && !before.contains(HOST_ORDER);
        let plain = Self {
            form: Form::Plain {
                kind,
                unit: unit.into(),
                is_foreign,
            },
            size,
        };
        match before.trim_matches(['<', '>', '|', '=', ' ']) {
            "" => Ok(plain),
            shape => plain.qualified(&Literal::parse(shape)?),
        }
    }

    /// The bytes in an array of this type.
    pub fn size_of(&self, shape: &[u64]) -> Result<usize> {
        let size = (shape.iter()).try_fold(self.size, |size, &side| {
            size.checked_mul(side.try_into().ok()?)
        });
        size.with_context(|| {
            format!(
                "the shape {} is too large, with more elements than any file holds",
                join(shape, " x ")
            )
        })
    }

    /// The element of an array, or any other type itself.
    pub fn element(&self) -> &Self {
        match &self.form {
            Form::Array(element, _) => element.element(),
            _ => self,
        }
    }

    /// What people call it, such as `float32`.
    pub fn name(&self) -> String {
        match self.form {
            Form::Plain { kind: 'b', .. } => "bool".into(),
            Form::Plain { kind, .. } => match FAMILIES.iter().find(|row| row.1 == kind) {
                Some((family, _)) => format!("{family}{}", 8 * self.size as u128),
                None => self.to_string(),
            },
            _ => "records".into(),
        }
    }

    /// Calls `visit` with the bytes of each number, in an item at `start`, that are in the other order.
    pub fn foreign_numbers(&self, start: usize, visit: &mut impl FnMut(Range<usize>)) {
        let starts = |step: usize| (start..start + self.size).step_by(step.max(1));
        match &self.form {
            Form::Plain {
                is_foreign: false, ..
            }
            | Form::Plain {
                kind: 'S' | 'V', ..
            } => {}
            Form::Plain { kind, .. } => {
                let step = match kind {
                    'c' => self.size / 2,
                    'U' => 4,
                    _ => self.size,
                };
                starts(step).for_each(|start| visit(start..start + step));
            }
            Form::Array(element, _) => {
                starts(element.size).for_each(|start| element.foreign_numbers(start, visit))
            }
            Form::Record(fields) => {
                fields.iter().fold(start, |start, (_, field)| {
                    field.foreign_numbers(start, visit);
                    start + field.size
                });
            }
        }
    }
}

/// Whether NumPy has a type of this kind and size, on any platform.
fn has_size(kind: char, size: usize) -> bool {
    match kind {
        'b' => size == 1,
        'i' | 'u' => matches!(size, 1 | 2 | 4 | 8),
        'f' => matches!(size, 2 | 4 | 8 | 12 | 16),
        'c' => matches!(size, 8 | 16 | 24 | 32),
        'M' | 'm' => size == 8,
        _ => true,
    }
}

/// Whether `text` is like `[ns]` or `[25s]`. It goes into the header of a saved file.
fn is_unit(text: &str) -> bool {
    let unit = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    unit.is_some_and(|unit| unit.chars().all(|c| c.is_alphanumeric() || c == '/'))
}

/// The size of a Unicode string counts characters of four bytes.
fn byte_size(kind: char, count: u64) -> Result<usize> {
    let size = count.checked_mul(if kind == 'U' { 4 } else { 1 });
    size.and_then(|size| size.try_into().ok())
        .context("its items are too large")
}

/// A shape as Python writes it.
pub fn tuple(shape: &[u64]) -> String {
    format!(
        "({}{})",
        join(shape, ", "),
        if shape.len() == 1 { "," } else { "" }
    )
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.form {
            Form::Plain { kind, unit, .. } => {
                let order = if self.size == 1 || "SV".contains(*kind) {
                    '|'
                } else {
                    HOST_ORDER
                };
                let count = if *kind == 'U' {
                    self.size / 4
                } else {
                    self.size
                };
                write!(f, "'{order}{kind}{count}{unit}'")
            }
            Form::Array(element, shape) => write!(f, "({element}, {})", tuple(shape)),
            Form::Record(fields) => {
                let fields = fields.iter().map(|(name, ty)| format!("({name}, {ty})"));
                write!(f, "[{}]", join(fields, ", "))
            }
        }
    }
}

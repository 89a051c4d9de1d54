//! An array's type and shape, as NumPy describes them.

use std::fs::File;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use npyz::{DType, Endianness, TypeChar, WriteOptions, WriterBuilder};

use crate::output::join;
use crate::signature::Parameter;
use crate::types::{Class, Element, Scalar};

/// In the host's byte order, with the last axis running fastest.
pub struct Layout {
    dtype: DType,
    pub shape: Vec<u64>,
    pub item_size: usize,
    pub bytes: usize,
}

impl Layout {
    pub fn new(dtype: DType, shape: Vec<u64>) -> Result<Self> {
        let item_size = dtype
            .num_bytes()
            .filter(|&size| size > 0 && !dtype.uses_pickled_array());
        let item_size =
            item_size.with_context(|| format!("{} is not plain data", type_name(&dtype)))?;
        let bytes = (shape.iter()).try_fold(item_size, |bytes, &side| {
            bytes.checked_mul(side.try_into().ok()?)
        });
        let bytes =
            bytes.with_context(|| format!("the shape {} is too large", join(&shape, " x ")))?;
        Ok(Self {
            dtype: native(dtype)?,
            shape,
            item_size,
            bytes,
        })
    }

    /// For `shape` elements. A vector's lanes are one more axis, and so are a struct's bytes.
    pub fn of(element: Element, mut shape: Vec<u64>) -> Result<Self> {
        let (dtype, inner) = match element {
            Element::Numeric(numeric) => (dtype_of(numeric.scalar)?, numeric.stride()),
            _ => (DType::Plain("|u1".parse()?), element.size()),
        };
        shape.extend((inner > 1).then_some(inner as u64));
        Self::new(dtype, shape)
    }

    /// Refuses an array that the kernel would misread.
    pub fn check(&self, parameter: &Parameter) -> Result<()> {
        let (found, base, element) = (type_name(&self.dtype), &parameter.base, parameter.element);
        let size = element.size();
        match element {
            Element::Numeric(numeric) => {
                let wanted = type_name(&dtype_of(numeric.scalar)?);
                let is_complex = numeric.lanes == 2
                    && wanted.starts_with("float")
                    && found == format!("complex{}", 8 * size);
                ensure!(
                    found == wanted || is_complex,
                    "the file holds {found}, but {base} needs {wanted}"
                );
            }
            Element::Opaque(_) => ensure!(
                self.item_size == size || found == "uint8",
                "the file holds {found} of {} bytes, but {base} has {size}, with its padding",
                self.item_size
            ),
            Element::Unknown if base == "void" => {}
            Element::Unknown => bail!("the compiler does not say what {base} is"),
        }
        let last_axis = self.shape.last().map_or(1, |&side| side as usize);
        ensure!(
            last_axis.wrapping_mul(self.item_size).is_multiple_of(size),
            "{base} takes the room of {} {found}, but the file's last axis has {last_axis}",
            size / self.item_size
        );
        Ok(())
    }

    /// The type of its items, if they are plain numbers.
    pub fn scalar(&self) -> Result<Scalar> {
        let size = self.item_size;
        let scalars =
            [Class::Signed, Class::Unsigned, Class::Float].map(|class| Scalar { class, size });
        let is_ours = |scalar: &Scalar| dtype_of(*scalar).is_ok_and(|dtype| dtype == self.dtype);
        scalars.into_iter().find(is_ours).with_context(|| {
            format!(
                "the file holds {}, and not plain numbers",
                type_name(&self.dtype)
            )
        })
    }

    pub fn write_header(&self, file: &mut File) -> Result<()> {
        let options = WriteOptions::new_header_only().dtype(self.dtype.clone());
        options
            .shape(&self.shape)
            .writer(file)
            .write_header_only()?;
        Ok(())
    }
}

fn dtype_of(scalar: Scalar) -> Result<DType> {
    let order = Endianness::of_machine().to_str();
    native(DType::Plain(
        format!("{order}{}{}", scalar.letter(), scalar.size).parse()?,
    ))
}

fn type_name(dtype: &DType) -> String {
    let DType::Plain(plain) = dtype else {
        return "records".into();
    };
    let family = match plain.type_char() {
        TypeChar::Int => "int",
        TypeChar::Uint => "uint",
        TypeChar::Float => "float",
        TypeChar::Complex => "complex",
        TypeChar::Bool => return "bool".into(),
        _ => return dtype.descr(),
    };
    format!("{family}{}", 8 * plain.size_field())
}

fn native(dtype: DType) -> Result<DType> {
    Ok(match dtype {
        DType::Plain(plain) => {
            let order = match plain.endianness() == Endianness::Irrelevant
                || plain.num_bytes() == Some(1)
            {
                true => Endianness::Irrelevant,
                false => Endianness::of_machine(),
            };
            DType::Plain(format!("{}{}", order.to_str(), &plain.to_string()[1..]).parse()?)
        }
        DType::Array(len, inner) => DType::Array(len, Box::new(native(*inner)?)),
        DType::Record(mut fields) => {
            for field in &mut fields {
                field.dtype = native(field.dtype.clone())?;
            }
            DType::Record(fields)
        }
    })
}

/// Calls `visit` with the bytes of each number, in an item at `start`, that are in the other order.
pub fn foreign_numbers(dtype: &DType, start: usize, visit: &mut impl FnMut(Range<usize>)) {
    let size = |dtype: &DType| dtype.num_bytes().unwrap_or(0);
    match dtype {
        DType::Plain(plain)
            if [Endianness::Irrelevant, Endianness::of_machine()].contains(&plain.endianness()) => {
        }
        DType::Plain(plain) if plain.type_char() == TypeChar::Complex => {
            let middle = start + size(dtype) / 2;
            visit(start..middle);
            visit(middle..start + size(dtype));
        }
        DType::Plain(_) => visit(start..start + size(dtype)),
        DType::Array(_, inner) => {
            for offset in (0..size(dtype)).step_by(size(inner).max(1)) {
                foreign_numbers(inner, start + offset, visit);
            }
        }
        DType::Record(fields) => {
            fields.iter().fold(start, |start, field| {
                foreign_numbers(&field.dtype, start, visit);
                start + size(&field.dtype)
            });
        }
    }
}

//! An array's type and shape, as NumPy describes them.

use std::fs::File;
use std::io::Write;

use anyhow::{Context, Result, bail, ensure};

use super::dtype::{DType, tuple};
use crate::signature::Parameter;
use crate::types::{Class, Element, Inner, Scalar};

/// With the last axis running fastest.
pub struct Layout {
    pub dtype: DType,
    pub shape: Vec<u64>,
    pub item_size: usize,
    pub bytes: usize,
}

impl Layout {
    pub fn new(dtype: DType, shape: Vec<u64>) -> Result<Self> {
        ensure!(dtype.size > 0, "an item of {dtype} has no bytes");
        Ok(Self {
            item_size: dtype.size,
            bytes: dtype.size_of(&shape)?,
            dtype,
            shape,
        })
    }

    /// For `shape` elements. A vector's lanes are one more axis, and so are a struct's bytes.
    pub fn of(element: Element, mut shape: Vec<u64>) -> Result<Self> {
        let (dtype, inner) = match element {
            Element::Numeric(numeric) => (dtype_of(numeric.scalar), numeric.stride()),
            _ => (DType::of('u', 1), element.size()),
        };
        shape.extend((inner > 1).then_some(inner as u64));
        Self::new(dtype, shape)
    }

    /// Refuses an array that the kernel would misread.
    pub fn check(&self, parameter: &Parameter) -> Result<()> {
        let (found, base, element) = (self.dtype.name(), &parameter.base, parameter.element);
        // An array of numbers, such as a row of `float m[][16]`, can be given as those numbers.
        let element = match parameter.ty.inner {
            Inner::Numeric(numeric) if found == dtype_of(numeric.scalar).name() => {
                Element::Numeric(numeric)
            }
            _ => element,
        };
        let size = element.size();
        match element {
            Element::Numeric(numeric) => {
                let wanted = dtype_of(numeric.scalar).name();
                let is_complex = numeric.lanes == 2
                    && wanted.starts_with("float")
                    && found == format!("complex{}", 8 * size);
                let is_mask = self.is_mask() && numeric.scalar.size == 1;
                ensure!(
                    found == wanted || is_complex || is_mask,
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

    pub fn is_mask(&self) -> bool {
        self.dtype.name() == "bool"
    }

    /// The type of its items, if they are plain numbers.
    pub fn scalar(&self) -> Result<Scalar> {
        let (size, name) = (self.item_size, self.dtype.name());
        let scalars =
            [Class::Signed, Class::Unsigned, Class::Float].map(|class| Scalar { class, size });
        let scalar = scalars
            .into_iter()
            .find(|&scalar| dtype_of(scalar).name() == name);
        scalar.with_context(|| format!("the file holds {name}, and not plain numbers"))
    }

    /// Writes the oldest version of the header that can hold it, as NumPy does.
    pub fn write_header(&self, file: &mut File) -> Result<()> {
        let (dtype, shape) = (&self.dtype, tuple(&self.shape));
        let text = format!("{{'descr': {dtype}, 'fortran_order': False, 'shape': {shape}, }}");
        let (version, width) = match text.is_ascii() {
            true if text.len() < 65_000 => (1, 2),
            true => (2, 4),
            false => (3, 4),
        };
        let len = (8 + width + text.len() + 1).next_multiple_of(64) - 8 - width;
        let padding = " ".repeat(len - text.len() - 1);
        let start = [
            b"\x93NUMPY",
            &[version, 0][..],
            &u32::try_from(len)?.to_le_bytes()[..width],
        ];
        Ok(file.write_all(&[start.concat(), (text + &padding + "\n").into()].concat())?)
    }
}

fn dtype_of(scalar: Scalar) -> DType {
    DType::of(scalar.letter(), scalar.size)
}

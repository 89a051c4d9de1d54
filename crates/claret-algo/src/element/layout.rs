//! How the numbers of an element lie in its buffer.

use std::hash::{Hash, Hasher};

use claret::{CType, Element, Result};

use crate::error::invalid;
use crate::scalar::Type;

/// The type of a buffer's elements.
#[derive(Clone, Copy, Debug, Eq)]
pub(crate) struct ElementType {
    /// Its smallest number, which is what a kernel's pointer to it counts.
    pub(crate) unit: Type,
    /// Its description, unless it is a single number. That is compared by its address, which is
    /// quick and at worst misses the cache.
    compound: Option<&'static CType>,
}

/// One number of an element.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    /// In bytes.
    pub(crate) offset: usize,
    pub(crate) kind: Type,
    /// Whether it is the fourth lane of a vector of three, which no expression has.
    pub(crate) is_spare: bool,
}

impl ElementType {
    pub(crate) const fn of<T: Element>() -> Self {
        Self {
            unit: const { unit_of(&T::TYPE) },
            compound: match T::TYPE {
                CType::Scalar(_) => None,
                _ => Some(const { &T::TYPE }),
            },
        }
    }

    pub(crate) fn is_number(self) -> bool {
        self.compound.is_none()
    }

    pub(crate) fn size(self) -> usize {
        self.compound.map_or(self.unit.size(), CType::size)
    }

    /// Its numbers, in order.
    pub(crate) fn parts(self) -> Result<Vec<Part>> {
        let Some(compound) = self.compound else {
            return Ok(vec![Part::new(0, self.unit)]);
        };
        let mut parts = Vec::new();
        add_parts(compound, 0, &mut parts);
        let is_aligned = |part: &Part| (part.offset | self.size()).is_multiple_of(part.kind.size());
        let filled: usize = parts.iter().map(|part| part.kind.size()).sum();
        match filled == self.size() && parts.iter().all(is_aligned) {
            true => Ok(parts),
            false => Err(invalid(format!(
                "`{compound}` is packed or has an opaque field, so a chain cannot reach its numbers"
            ))),
        }
    }

    fn key(self) -> (Type, Option<*const CType>) {
        (self.unit, self.compound.map(std::ptr::from_ref))
    }
}

impl PartialEq for ElementType {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Hash for ElementType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl Part {
    fn new(offset: usize, kind: Type) -> Self {
        Self {
            offset,
            kind,
            is_spare: false,
        }
    }
}

fn add_parts(ty: &CType, offset: usize, parts: &mut Vec<Part>) {
    match *ty {
        CType::Scalar(_) => parts.push(Part::new(offset, unit_of(ty))),
        CType::Vector(lane, lanes) => parts.extend((0..lanes.next_power_of_two()).map(|at| Part {
            is_spare: at == lanes,
            ..Part::new(offset + at * lane.size(), unit_of(lane))
        })),
        CType::Array(element, len) => {
            (0..len).for_each(|at| add_parts(element, offset + at * element.size(), parts));
        }
        CType::Struct(layout) => {
            for field in layout.fields {
                add_parts(&field.ty, offset + field.offset, parts);
            }
        }
        _ => {}
    }
}

/// The smallest number in a type. A half counts as its bits.
const fn unit_of(ty: &CType) -> Type {
    match *ty {
        CType::Scalar(name) => match name.as_bytes() {
            b"char" => Type::I8,
            b"short" => Type::I16,
            b"int" => Type::I32,
            b"long" => Type::I64,
            b"float" => Type::F32,
            b"double" => Type::F64,
            _ => Type::unsigned_of_size(ty.size()),
        },
        CType::Vector(inner, _) | CType::Array(inner, _) => unit_of(inner),
        CType::Struct(layout) => {
            let (mut least, mut fields) = (Type::U64, layout.fields);
            while let [earlier @ .., field] = fields {
                let unit = unit_of(&field.ty);
                if unit.size() <= least.size() {
                    least = unit;
                }
                fields = earlier;
            }
            least
        }
        _ => Type::U8,
    }
}

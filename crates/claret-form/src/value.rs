//! Scalar types and their values.

use std::fmt;

/// The type of a [`Value`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    /// Rust's `usize`. It has 64 bits, but is computed in 32 where its range is proved.
    Size,
    F32,
    F64,
}

impl Scalar {
    /// Its size in bytes.
    pub const fn size(self) -> usize {
        match self {
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::Size | Self::F64 => 8,
        }
    }

    /// Its size in bits.
    pub const fn bits(self) -> u32 {
        8 * self.size() as u32
    }

    /// Whether it is `F32` or `F64`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// Whether it is neither a float nor `Bool`.
    pub const fn is_integer(self) -> bool {
        !matches!(self, Self::F32 | Self::F64 | Self::Bool)
    }

    /// Whether it is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// The unsigned integer of the same size.
    pub const fn unsigned(self) -> Self {
        Self::unsigned_of_size(self.size())
    }

    /// The unsigned integer of 1, 2, 4 or 8 bytes.
    pub const fn unsigned_of_size(bytes: usize) -> Self {
        match bytes {
            1 => Self::U8,
            2 => Self::U16,
            4 => Self::U32,
            _ => Self::U64,
        }
    }

    /// The least and the greatest value of an integer or `Bool`.
    pub const fn limits(self) -> (i128, i128) {
        match self {
            Self::Bool => (0, 1),
            _ if self.is_signed() => (-1 << (self.bits() - 1), (1 << (self.bits() - 1)) - 1),
            _ => (0, (1 << self.bits()) - 1),
        }
    }

    /// Its name in OpenCL C. A `Bool` is a `uchar` that holds 0 or 1.
    pub const fn c_name(self) -> &'static str {
        match self {
            Self::I8 => "char",
            Self::Bool | Self::U8 => "uchar",
            Self::I16 => "short",
            Self::U16 => "ushort",
            Self::I32 => "int",
            Self::U32 => "uint",
            Self::I64 => "long",
            Self::U64 | Self::Size => "ulong",
            Self::F32 => "float",
            Self::F64 => "double",
        }
    }
}

/// An operand: a constant, or the result of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// A constant's bits, with zeros above its size.
    Constant(Scalar, u64),
    /// The result of the instruction at this position.
    Computed(Scalar, u32),
}

impl Value {
    /// The constant of an integer type or `Bool` that `value` wraps to.
    pub const fn integer(ty: Scalar, value: i128) -> Self {
        let mask = match ty {
            Scalar::Bool => 1,
            _ => u64::MAX >> (64 - ty.bits()),
        };
        Self::Constant(ty, value as u64 & mask)
    }

    /// The constant of a float type that is nearest to `value`.
    pub const fn float(ty: Scalar, value: f64) -> Self {
        match ty {
            Scalar::F32 => Self::Constant(ty, (value as f32).to_bits() as u64),
            _ => Self::Constant(ty, value.to_bits()),
        }
    }

    /// A constant `Size`.
    pub const fn size(value: usize) -> Self {
        Self::Constant(Scalar::Size, value as u64)
    }

    /// A constant `Bool`.
    pub const fn truth(value: bool) -> Self {
        Self::Constant(Scalar::Bool, value as u64)
    }

    /// Zero, or `false`.
    pub const fn zero(ty: Scalar) -> Self {
        Self::Constant(ty, 0)
    }

    /// Its type.
    pub const fn ty(self) -> Scalar {
        match self {
            Self::Constant(ty, _) | Self::Computed(ty, _) => ty,
        }
    }

    /// Its value, if it is a constant integer or `Bool`.
    pub const fn as_integer(self) -> Option<i128> {
        match self {
            Self::Constant(ty, bits) if ty.is_signed() => {
                let spare = 64 - ty.bits();
                Some(((bits << spare) as i64 >> spare) as i128)
            }
            Self::Constant(ty, bits) if !ty.is_float() => Some(bits as i128),
            _ => None,
        }
    }

    /// Its value, if it is a constant float.
    pub const fn as_float(self) -> Option<f64> {
        match self {
            Self::Constant(Scalar::F32, bits) => Some(f32::from_bits(bits as u32) as f64),
            Self::Constant(Scalar::F64, bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    pub(crate) const fn position(self) -> Option<usize> {
        match self {
            Self::Computed(_, position) => Some(position as usize),
            Self::Constant(..) => None,
        }
    }
}

/// A constant prints as Rust would print it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Computed(_, position) => write!(f, "v{position}"),
            Self::Constant(Scalar::Bool, bits) => (bits != 0).fmt(f),
            Self::Constant(Scalar::F32, bits) => f32::from_bits(bits as u32).fmt(f),
            Self::Constant(Scalar::F64, bits) => f64::from_bits(bits).fmt(f),
            _ => self.as_integer().unwrap_or_default().fmt(f),
        }
    }
}

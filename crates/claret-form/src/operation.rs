//! The operations on scalars. Each has a result for all operands.

#![allow(missing_docs)]

use crate::Scalar;

/// An operation on one scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    /// Wraps for integers.
    Neg,
    Not,
    /// Converts as Rust's `as` does: from a float to an integer it saturates, and NaN gives 0.
    Convert(Scalar),
    /// The same bits as another type of that size.
    Reinterpret(Scalar),
    /// Gives a `U32`.
    CountOnes,
    /// Gives a `U32`.
    LeadingZeros,
    /// From the bits of a half, in a `U16`, to an `F32`.
    FromHalf,
    /// From an `F32` to the bits of the nearest half, in a `U16`.
    ToHalf,
}

impl Unary {
    /// The type of the result, unless the operand's type does not suit.
    pub fn result(self, operand: Scalar) -> Option<Scalar> {
        let (suits, result) = match self {
            Self::Neg => (operand != Scalar::Bool, operand),
            Self::Not => (!operand.is_float(), operand),
            Self::Convert(to) => (to != Scalar::Bool, to),
            Self::Reinterpret(to) => (to != Scalar::Bool && to.size() == operand.size(), to),
            Self::CountOnes | Self::LeadingZeros => (operand.is_integer(), Scalar::U32),
            Self::FromHalf => (operand == Scalar::U16, Scalar::F32),
            Self::ToHalf => (operand == Scalar::F32, Scalar::U16),
        };
        suits.then_some(result)
    }
}

/// An operation on two scalars of one type. Integers wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// For integers, `x / 0` is 0.
    Div,
    /// For integers, `x % 0` is `x`.
    Rem,
    And,
    Or,
    Xor,
    /// The count of a shift or rotation is any integer, and is taken modulo the width.
    Shl,
    Shr,
    RotateLeft,
    /// Passes over a NaN. Of two zeros it may give either.
    Min,
    Max,
    SaturatingAdd,
    SaturatingSub,
    /// The upper half of the product at twice the width.
    MulHigh,
    /// A float to the power of an `I32`.
    Powi,
    Eq,
    Ne,
    Lt,
    Le,
}

impl Binary {
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le)
    }

    /// The type of the result, unless the operands' types do not suit.
    pub fn result(self, left: Scalar, right: Scalar) -> Option<Scalar> {
        use Binary::*;
        let suits = match self {
            Shl | Shr | RotateLeft => left.is_integer() && right.is_integer(),
            Powi => left.is_float() && right == Scalar::I32,
            _ if left != right => false,
            Eq | Ne | Lt | Le => return Some(Scalar::Bool),
            And | Or | Xor => !left.is_float(),
            Add | Sub | Mul | Div | Rem | Min | Max => left != Scalar::Bool,
            SaturatingAdd | SaturatingSub | MulHigh => left.is_integer(),
        };
        suits.then_some(left)
    }
}

/// A function of OpenCL C on floats of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Math(u8);

/// Rust's name for each function, its name in C, and its number of operands.
const FUNCTIONS: &[(&str, &str, usize)] = &[
    ("abs", "fabs", 1),
    ("acos", "acos", 1),
    ("acosh", "acosh", 1),
    ("asin", "asin", 1),
    ("asinh", "asinh", 1),
    ("atan", "atan", 1),
    ("atan2", "atan2", 2),
    ("atanh", "atanh", 1),
    ("cbrt", "cbrt", 1),
    ("ceil", "ceil", 1),
    ("copysign", "copysign", 2),
    ("cos", "cos", 1),
    ("cosh", "cosh", 1),
    ("erf", "erf", 1),
    ("exp", "exp", 1),
    ("exp2", "exp2", 1),
    ("exp_m1", "expm1", 1),
    ("floor", "floor", 1),
    ("hypot", "hypot", 2),
    ("ln", "log", 1),
    ("ln_1p", "log1p", 1),
    ("log10", "log10", 1),
    ("log2", "log2", 1),
    ("mul_add", "fma", 3),
    ("powf", "pow", 2),
    ("round", "round", 1),
    ("round_ties_even", "rint", 1),
    ("sin", "sin", 1),
    ("sinh", "sinh", 1),
    ("sqrt", "sqrt", 1),
    ("tan", "tan", 1),
    ("tanh", "tanh", 1),
    ("trunc", "trunc", 1),
];

impl Math {
    /// The function that Rust's floats have under this name.
    pub const fn named(name: &str) -> Option<Self> {
        let mut index = 0;
        while index < FUNCTIONS.len() {
            if are_equal(FUNCTIONS[index].0.as_bytes(), name.as_bytes()) {
                return Some(Self(index as u8));
            }
            index += 1;
        }
        None
    }

    /// Its name in C.
    pub fn c_name(self) -> &'static str {
        FUNCTIONS[usize::from(self.0)].1
    }

    /// How many operands it takes.
    pub fn operands(self) -> usize {
        FUNCTIONS[usize::from(self.0)].2
    }
}

/// `==` is not `const`.
const fn are_equal(a: &[u8], b: &[u8]) -> bool {
    match (a, b) {
        ([a, rest_of_a @ ..], [b, rest_of_b @ ..]) => *a == *b && are_equal(rest_of_a, rest_of_b),
        _ => a.len() == b.len(),
    }
}

/// An indivisible change to a scalar of 32 or 64 bits in memory. It gives the earlier value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    /// Combines it with the operand, by `Add`, `Sub`, `And`, `Or`, `Xor`, `Min` or `Max`.
    Combine(Binary),
    Swap,
    /// Stores the second operand if it has the bits of the first.
    CompareExchange,
}

/// Where an item is in its launch, on an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Id {
    Global(u8),
    Group(u8),
    /// Within its group, on the first axis.
    Local,
}

/// How an image is read at coordinates that count pixels from 0 to its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// Whether four pixels are blended.
    pub is_linear: bool,
    /// Whether the edge continues outside the image. Otherwise there are zeros.
    pub repeats_edge: bool,
}

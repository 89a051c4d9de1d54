//! What is known of an integer: its bounds, and how many of its low bits are zero.

use crate::{Binary, Scalar, Unary};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Range {
    pub least: i128,
    pub most: i128,
    pub low_zeros: u32,
}

impl Range {
    pub const TRUE: Self = Self::exactly(1);
    pub const FALSE: Self = Self::exactly(0);

    pub const fn exactly(value: i128) -> Self {
        Self {
            least: value,
            most: value,
            low_zeros: (value | 1 << 64).trailing_zeros(),
        }
    }

    pub const fn new(least: i128, most: i128) -> Self {
        if least == most {
            return Self::exactly(least);
        }
        Self {
            least,
            most,
            low_zeros: 0,
        }
    }

    /// All the values of a type. Nothing is ever concluded from a float's.
    pub const fn of(ty: Scalar) -> Self {
        Self::new(ty.limits().0, ty.limits().1)
    }

    pub fn is_within(self, other: Self) -> bool {
        other.least <= self.least && self.most <= other.most
    }

    pub fn contains(self, value: i128) -> bool {
        (self.least..=self.most).contains(&value)
    }

    pub fn hull(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            low_zeros: self.low_zeros.min(other.low_zeros),
        }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (least, most) = (self.least.max(other.least), self.most.min(other.most));
        let low_zeros = self.low_zeros.max(other.low_zeros);
        // A multiple of 4 that is below 8 is at most 4.
        let mask = (1 << low_zeros) - 1;
        let (least, most) = (least.saturating_add(mask) & !mask, most & !mask);
        (least <= most).then(|| Self::new(least, most).with_low_zeros(low_zeros))
    }

    pub fn with_low_zeros(self, count: u32) -> Self {
        let low_zeros = self.low_zeros.max(count.min(64));
        Self { low_zeros, ..self }
    }

    /// The values of type `ty` that these wrap to.
    fn wrapped(self, ty: Scalar) -> Self {
        match self.is_within(Self::of(ty)) {
            true => self,
            false => Self::of(ty).with_low_zeros(self.low_zeros),
        }
    }

    /// The bounds of a function that is monotonic in each operand.
    fn corners(self, other: Self, f: impl Fn(i128, i128) -> Option<i128>) -> Option<Self> {
        let row =
            |a| Some(Self::exactly(f(a, other.least)?).hull(Self::exactly(f(a, other.most)?)));
        let all = row(self.least)?.hull(row(self.most)?);
        Some(Self::new(all.least, all.most))
    }

    pub fn unary(self, op: Unary, from: Scalar, to: Scalar) -> Self {
        let (least, most) = (self.least, self.most);
        match op {
            _ if from.is_float() || to.is_float() => Self::of(to),
            Unary::Not if to == Scalar::Bool => Self::new(1 - most, 1 - least),
            Unary::Neg => Self::new(-most, -least).wrapped(to),
            Unary::Convert(_) | Unary::Reinterpret(_) => self.wrapped(to),
            Unary::CountOnes | Unary::LeadingZeros => Self::new(0, from.bits().into()),
            _ => Self::of(to),
        }
    }

    /// For operands of the integer type `ty`.
    pub fn binary(self, op: Binary, other: Self, ty: Scalar) -> Self {
        if op.is_comparison() {
            return self.compare(op, other);
        }
        (self.unwrapped(op, other, ty)).map_or(Self::of(ty), |range| range.wrapped(ty))
    }

    /// The result with unlimited digits.
    pub fn unwrapped(self, op: Binary, other: Self, ty: Scalar) -> Option<Self> {
        use Binary::*;
        let (a, b, (least, most)) = (self, other, ty.limits());
        let common_zeros = a.low_zeros.min(b.low_zeros);
        let is_count = b.is_within(Self::new(0, i128::from(ty.bits()) - 1));
        let natural = |range: Self| (range.least >= 0).then_some(range.most);
        Some(match op {
            Add => (a.corners(b, i128::checked_add)?).with_low_zeros(common_zeros),
            Sub => (a.corners(b, i128::checked_sub)?).with_low_zeros(common_zeros),
            Mul => (a.corners(b, i128::checked_mul)?).with_low_zeros(a.low_zeros + b.low_zeros),
            Div if b.least == b.most && b.least > 0 && b.least.count_ones() == 1 => (a
                .corners(b, i128::checked_div)?)
            .with_low_zeros(a.low_zeros.saturating_sub(b.low_zeros)),
            Div if !b.contains(0) => a.corners(b, i128::checked_div)?,
            Div if b.least == 0 => Self::new(a.least.min(0), a.most.max(0)),
            Rem if a.least >= 0 && a.most < b.least => a,
            Rem if b.least > 0 => {
                Self::new(a.least.clamp(1 - b.most, 0), a.most.clamp(0, b.most - 1))
                    .with_low_zeros(common_zeros)
            }
            Rem => Self::new(a.least.min(0), a.most.max(0)),
            And | Min if ty == Scalar::Bool => a.corners(b, |a, b| Some(a & b))?,
            Or if ty == Scalar::Bool => a.corners(b, |a, b| Some(a | b))?,
            And => Self::new(0, natural(a).into_iter().chain(natural(b)).min()?)
                .with_low_zeros(a.low_zeros.max(b.low_zeros)),
            Or | Xor => {
                let all_bits = ((natural(a)? | natural(b)?) as u128 + 1).next_power_of_two() - 1;
                Self::new(0, all_bits as i128).with_low_zeros(common_zeros)
            }
            Shl if is_count => (a.corners(b, |a, count| a.checked_mul(1 << count))?)
                .with_low_zeros(a.low_zeros + b.least as u32),
            Shr if is_count => (a.corners(b, |a, count| Some(a >> count))?)
                .with_low_zeros(a.low_zeros.saturating_sub(b.most as u32)),
            Min => (a.corners(b, |a, b| Some(a.min(b)))?).with_low_zeros(common_zeros),
            Max => (a.corners(b, |a, b| Some(a.max(b)))?).with_low_zeros(common_zeros),
            SaturatingAdd => a.corners(b, |a, b| Some((a + b).clamp(least, most)))?,
            SaturatingSub => a.corners(b, |a, b| Some((a - b).clamp(least, most)))?,
            _ => return None,
        })
    }

    fn compare(self, op: Binary, other: Self) -> Self {
        let is_same = self.least == other.most && self.most == other.least;
        let is_apart = self.intersection(other).is_none();
        let (always, never) = match op {
            Binary::Lt => (self.most < other.least, self.least >= other.most),
            Binary::Le => (self.most <= other.least, self.least > other.most),
            Binary::Eq => (is_same, is_apart),
            _ => (is_apart, is_same),
        };
        Self::new(always.into(), (!never).into())
    }
}

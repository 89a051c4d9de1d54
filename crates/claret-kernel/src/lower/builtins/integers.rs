//! The methods of integers.

use claret_form::Binary::{self, *};
use claret_form::{Scalar, Unary};

use crate::lower::operators::operation;
use crate::lower::{Flow, Lowering, Number, Value};

impl Lowering {
    pub(super) fn integer_method(
        &mut self,
        name: &str,
        x: Number,
        others: &[Number],
    ) -> Flow<Option<Value>> {
        let ty = x.ty();
        let int = |value| Number::integer(ty, value);
        let result = match (name, others) {
            ("min" | "max", &[y]) => self.op(if name == "min" { Min } else { Max }, x, y),
            ("clamp", &[low, high]) => self.clamp(x, low, high)?,
            ("wrapping_neg", _) => self.builder.unary(Unary::Neg, x),
            (
                "wrapping_add" | "wrapping_sub" | "wrapping_mul" | "wrapping_shl" | "wrapping_shr",
                &[y],
            ) => operation(&name["wrapping_".len()..]).map_or(x, |op| self.op(op, x, y)),
            ("saturating_add", &[y]) => self.op(SaturatingAdd, x, y),
            ("saturating_sub", &[y]) => self.op(SaturatingSub, x, y),
            (
                "checked_add" | "checked_sub" | "checked_mul" | "overflowing_add"
                | "overflowing_sub" | "overflowing_mul",
                &[y],
            ) => {
                let op = operation(&name[name.len() - 3..]).unwrap_or(Add);
                let (result, fits) = (self.op(op, x, y), self.fits(op, x, y));
                return Ok(Some(match name.starts_with("checked") {
                    true => Value::option(fits, result.into()),
                    false => Value::tuple([result.into(), self.not(fits).into()]),
                }));
            }
            ("abs" | "wrapping_abs", _) => self.distance(x, int(0)),
            ("unsigned_abs" | "abs_diff", _) => {
                let distance = self.distance(x, others.first().copied().unwrap_or(int(0)));
                self.convert(distance, if ty.is_signed() { ty.unsigned() } else { ty })
            }
            ("signum", _) => self.clamp(x, int(-1), int(1))?,
            ("pow", &[exponent]) => self.power(x, exponent)?,
            ("count_ones", _) => self.builder.unary(Unary::CountOnes, x),
            ("leading_zeros", _) => self.builder.unary(Unary::LeadingZeros, x),
            ("trailing_zeros", _) => {
                let (inverse, below) = (self.not(x), self.op(Sub, x, int(1)));
                let low_bits = self.op(And, inverse, below);
                self.builder.unary(Unary::CountOnes, low_bits)
            }
            ("ilog2", _) => {
                let is_positive = self.op(Lt, int(0), x);
                self.check(
                    is_positive,
                    "the integer logarithm of {} is not defined",
                    &[x],
                )?;
                let zeros = self.builder.unary(Unary::LeadingZeros, x);
                self.op(
                    Sub,
                    Number::integer(Scalar::U32, (ty.bits() - 1).into()),
                    zeros,
                )
            }
            ("rotate_left", &[count]) => self.op(RotateLeft, x, count),
            ("rotate_right", &[count]) => {
                let count = self.builder.unary(Unary::Neg, count);
                self.op(RotateLeft, x, count)
            }
            ("swap_bytes" | "reverse_bits", _) => {
                let bytes = self.split_bytes(x);
                let swapped = self.join_bytes(bytes, ty, true);
                if name == "swap_bytes" {
                    swapped
                } else {
                    self.mirror_each_byte(swapped)
                }
            }
            ("to_le_bytes" | "to_be_bytes", _) => {
                let mut bytes: Vec<Value> =
                    self.split_bytes(x).into_iter().map(Value::Number).collect();
                if name == "to_be_bytes" {
                    bytes.reverse();
                }
                return Ok(Some(Value::array(bytes)));
            }
            ("div_ceil", &[y]) => self.checked(Div, x, y).map(|_| self.div_ceil(x, y))?,
            ("rem_euclid" | "div_euclid", &[y]) => {
                let (quotient, remainder) = (self.checked(Div, x, y)?, self.op(Rem, x, y));
                let (is_negative, size) =
                    (self.op(Lt, remainder, int(0)), self.distance(y, int(0)));
                let (plain, moved) = match name {
                    "rem_euclid" => (remainder, self.op(Add, remainder, size)),
                    _ => {
                        let is_forward = self.op(Lt, int(0), y);
                        let sign = self.builder.select(is_forward, int(1), int(-1));
                        (quotient, self.op(Sub, quotient, sign))
                    }
                };
                if ty.is_signed() {
                    self.builder.select(is_negative, moved, plain)
                } else {
                    plain
                }
            }
            ("is_multiple_of", &[y]) => {
                let remainder = self.op(Rem, x, y);
                self.op(Eq, remainder, int(0))
            }
            ("is_power_of_two", _) => {
                let ones = self.builder.unary(Unary::CountOnes, x);
                self.op(Eq, ones, Number::integer(Scalar::U32, 1))
            }
            ("next_power_of_two", _) => {
                let below = self.op(Sub, x, int(1));
                let zeros = self.builder.unary(Unary::LeadingZeros, below);
                let ones = self.op(Shr, int(-1), zeros);
                let (is_small, power) = (self.op(Le, x, int(1)), self.op(Add, ones, int(1)));
                self.builder.select(is_small, int(1), power)
            }
            _ => return Ok(None),
        };
        Ok(Some(result.into()))
    }

    /// For unsigned integers.
    pub(super) fn div_ceil(&mut self, x: Number, y: Number) -> Number {
        let (quotient, remainder) = (self.op(Div, x, y), self.op(Rem, x, y));
        let extra = self.op(Min, remainder, Number::integer(x.ty(), 1));
        self.op(Add, quotient, extra)
    }

    fn distance(&mut self, x: Number, y: Number) -> Number {
        let (is_less, forward, back) = (self.op(Lt, x, y), self.op(Sub, y, x), self.op(Sub, x, y));
        self.builder.select(is_less, forward, back)
    }

    pub(super) fn clamp(&mut self, x: Number, low: Number, high: Number) -> Flow<Number> {
        let is_ordered = self.op(Le, low, high);
        self.check(
            is_ordered,
            "`clamp` was given the bounds {} and {}",
            &[low, high],
        )?;
        if x.ty().is_integer() {
            let raised = self.op(Max, x, low);
            return Ok(self.op(Min, raised, high));
        }
        let (is_below, is_above) = (self.op(Lt, x, low), self.op(Lt, high, x));
        let lowered = self.builder.select(is_above, high, x);
        Ok(self.builder.select(is_below, low, lowered))
    }

    /// Whether a sum, difference or product is within its type.
    fn fits(&mut self, op: Binary, x: Number, y: Number) -> Number {
        let (ty, result) = (x.ty(), self.op(op, x, y));
        let (found, expected) = match op {
            Add => (self.op(SaturatingAdd, x, y), result),
            Sub => (self.op(SaturatingSub, x, y), result),
            _ if ty.is_signed() => (
                self.op(MulHigh, x, y),
                self.op(Shr, result, Number::size(ty.bits() as usize - 1)),
            ),
            _ => (self.op(MulHigh, x, y), Number::zero(ty)),
        };
        self.op(Eq, found, expected)
    }

    /// By squaring, for an integer or a float and a `U32` exponent.
    pub(super) fn power(&mut self, base: Number, exponent: Number) -> Flow<Number> {
        let ty = base.ty();
        let one = if ty.is_float() {
            Number::float(ty, 1.0)
        } else {
            Number::integer(ty, 1)
        };
        let [result, square] = [one, base].map(|start| self.new_cell(start.into()));
        let zeros = self.builder.unary(Unary::LeadingZeros, exponent);
        let bits = self.op(Sub, Number::integer(Scalar::U32, 32), zeros);
        self.count(
            Number::zero(Scalar::U32),
            bits,
            bits.as_integer().is_some(),
            |this, bit| {
                let (so_far, factor) = (
                    this.number(&this.cells[result].clone())?,
                    this.number(&this.cells[square].clone())?,
                );
                let shifted = this.op(Shr, exponent, bit);
                let low_bit = this.op(And, shifted, Number::integer(Scalar::U32, 1));
                let (is_set, product) = (
                    this.op(Ne, low_bit, Number::zero(Scalar::U32)),
                    this.op(Mul, so_far, factor),
                );
                let next = [
                    this.builder.select(is_set, product, so_far),
                    this.op(Mul, factor, factor),
                ];
                this.set_cell(result, next[0].into());
                this.set_cell(square, next[1].into());
                Ok(Value::unit())
            },
        )?;
        self.number(&self.cells[result].clone())
    }

    /// The least significant first.
    fn split_bytes(&mut self, x: Number) -> Vec<Number> {
        let byte = |index: usize| {
            let shifted = self.op(Shr, x, Number::size(8 * index));
            self.convert(shifted, Scalar::U8)
        };
        (0..x.ty().size()).map(byte).collect()
    }

    pub(super) fn join_bytes(
        &mut self,
        mut bytes: Vec<Number>,
        ty: Scalar,
        is_big_endian: bool,
    ) -> Number {
        if !is_big_endian {
            bytes.reverse();
        }
        bytes.into_iter().fold(Number::zero(ty), |high, byte| {
            let (high, byte) = (self.op(Shl, high, Number::size(8)), self.convert(byte, ty));
            self.op(Or, high, byte)
        })
    }

    fn mirror_each_byte(&mut self, x: Number) -> Number {
        [(4, 0x0f), (2, 0x33), (1, 0x55)]
            .into_iter()
            .fold(x, |x, (count, mask)| {
                let (count, mask) = (
                    Number::size(count),
                    Number::integer(x.ty(), mask * 0x0101_0101_0101_0101),
                );
                let (low, high) = (self.op(And, x, mask), self.op(Shr, x, count));
                let (raised, lowered) = (self.op(Shl, low, count), self.op(And, high, mask));
                self.op(Or, raised, lowered)
            })
    }
}

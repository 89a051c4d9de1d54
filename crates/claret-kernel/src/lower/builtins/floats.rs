//! The methods of floats and complex numbers.

use std::f64::consts::PI;

use claret_form::Binary::*;
use claret_form::{Math, Op, Scalar, Unary};

use crate::lower::operators::complex;
use crate::lower::{Flow, Lowering, Number, Value};

impl Lowering {
    /// `name` must be one that [`Math`] has.
    pub(super) fn math(&mut self, name: &str, operands: &[Number]) -> Number {
        // So that tables of roots of unity cost nothing, and need no `f64` on the device.
        match (name, operands[0].as_float()) {
            ("sin", Some(angle)) => return Number::float(operands[0].ty(), angle.sin()),
            ("cos", Some(angle)) => return Number::float(operands[0].ty(), angle.cos()),
            _ => {}
        }
        let call = |math| {
            self.builder
                .value(Op::Math(math, operands.into()), operands[0].ty())
        };
        Math::named(name).map_or(operands[0], call)
    }

    pub(super) fn float_method(
        &mut self,
        name: &str,
        x: Number,
        others: &[Number],
    ) -> Flow<Option<Value>> {
        let ty = x.ty();
        let float = |value| Number::float(ty, value);
        let result = match (name, others) {
            _ if Math::named(name).is_some() => self.math(name, &[&[x], others].concat()),
            ("min", &[y]) => self.op(Min, x, y),
            ("max", &[y]) => self.op(Max, x, y),
            ("clamp", &[low, high]) => self.clamp(x, low, high)?,
            ("recip", _) => self.op(Div, float(1.0), x),
            ("to_degrees", _) => self.op(Mul, x, float(180.0 / PI)),
            ("to_radians", _) => {
                let factor = self.op(Div, float(PI), float(180.0));
                self.op(Mul, x, factor)
            }
            ("fract", _) => {
                let whole = self.math("trunc", &[x]);
                self.op(Sub, x, whole)
            }
            ("signum", _) => {
                let (is_nan, sign) = (self.op(Ne, x, x), self.math("copysign", &[float(1.0), x]));
                self.builder.select(is_nan, x, sign)
            }
            ("powi", &[exponent]) => {
                let is_negative = self.op(Lt, exponent, Number::zero(Scalar::I32));
                let negated = self.builder.unary(Unary::Neg, exponent);
                let size = self.builder.select(is_negative, negated, exponent);
                let size = self.convert(size, Scalar::U32);
                let power = self.power(x, size)?;
                let inverse = self.op(Div, float(1.0), power);
                self.builder.select(is_negative, inverse, power)
            }
            ("rem_euclid", &[y]) => {
                let (remainder, size) = (self.op(Rem, x, y), self.math("abs", &[y]));
                let (is_negative, raised) = (
                    self.op(Lt, remainder, float(0.0)),
                    self.op(Add, remainder, size),
                );
                self.builder.select(is_negative, raised, remainder)
            }
            ("sin_cos", _) => {
                return Ok(Some(Value::tuple(
                    ["sin", "cos"].map(|name| self.math(name, &[x]).into()),
                )));
            }
            ("is_nan", _) => self.op(Ne, x, x),
            ("is_finite" | "is_infinite", _) => {
                let size = self.math("abs", &[x]);
                self.op(
                    if name == "is_finite" { Lt } else { Eq },
                    size,
                    float(f64::INFINITY),
                )
            }
            ("to_bits", _) => self.builder.unary(Unary::Reinterpret(ty.unsigned()), x),
            ("is_sign_negative" | "is_sign_positive", _) => {
                let sign = self.math("copysign", &[float(1.0), x]);
                self.op(
                    if name == "is_sign_negative" { Ne } else { Eq },
                    sign,
                    float(1.0),
                )
            }
            _ => return Ok(None),
        };
        Ok(Some(result.into()))
    }

    pub(super) fn complex_method(
        &mut self,
        name: &str,
        z: &Value,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        let (re, Some(im)) = self.complex_parts(z)? else {
            return Ok(None);
        };
        Ok(Some(match (name, arguments) {
            ("norm_sqr", _) => self.products(Add, [re, re, im, im]).into(),
            ("norm", _) => self.math("hypot", &[re, im]).into(),
            ("arg", _) => self.math("atan2", &[im, re]).into(),
            ("conj", _) => complex(re, self.builder.unary(Unary::Neg, im)),
            ("scale", [factor]) => self.arithmetic(Mul, z.clone(), factor.clone())?,
            ("unscale", [divisor]) => self.arithmetic(Div, z.clone(), divisor.clone())?,
            ("inv", _) => {
                let (norm, conjugate) = (
                    self.products(Add, [re, re, im, im]),
                    self.builder.unary(Unary::Neg, im),
                );
                self.arithmetic(Div, complex(re, conjugate), norm.into())?
            }
            _ => return Ok(None),
        }))
    }
}

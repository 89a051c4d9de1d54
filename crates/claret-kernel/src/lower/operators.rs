//! Operators on numbers, and on the vectors, complex numbers and halves that are made of them.

use claret_form::{Binary, Scalar, Unary};

use super::calls::Target;
use super::value::Shape;
use super::{Flow, Lowering, Number, Value};
use crate::data::{COMPLEX, HALF};
use crate::syntax::{Expr, Kind};

pub(super) fn operation(symbol: &str) -> Option<Binary> {
    Some(match symbol {
        "+" | "add" => Binary::Add,
        "-" | "sub" => Binary::Sub,
        "*" | "mul" => Binary::Mul,
        "/" | "div" => Binary::Div,
        "%" | "rem" => Binary::Rem,
        "&" | "and" => Binary::And,
        "|" | "or" => Binary::Or,
        "^" | "xor" => Binary::Xor,
        "<<" | "shl" => Binary::Shl,
        ">>" | "shr" => Binary::Shr,
        "min" => Binary::Min,
        "max" => Binary::Max,
        _ => return None,
    })
}

pub(super) fn complex(re: Number, im: Number) -> Value {
    Value::Compound(Shape::Record(COMPLEX), [re.into(), im.into()].into())
}

fn is_half(value: &Value) -> bool {
    matches!(value, Value::Compound(Shape::Record(names), _) if *names == HALF)
}

impl Lowering {
    /// The user's own implementation of an operator, if that is what a site names.
    fn overload(&mut self, site: Option<usize>) -> Flow<Option<std::rc::Rc<Target>>> {
        let target = site.map(|site| self.callee(site)).transpose()?;
        Ok(target.filter(|target| matches!(**target, Target::Function(_))))
    }

    /// Whether an expression can be evaluated where Rust would not, as it cannot panic or write.
    pub(super) fn is_harmless(&mut self, expression: &Expr) -> Flow<bool> {
        let (operands, site) = match &expression.kind {
            Kind::Literal(..) | Kind::Constant(_) | Kind::Local(_) => return Ok(true),
            Kind::Field(a, _) | Kind::Deref(a, _) | Kind::Cast(a, _) => (vec![a], None),
            Kind::Unary(_, a, site) => (vec![a], *site),
            Kind::Binary(symbol, a, b, site) if !matches!(*symbol, "/" | "%") => {
                (vec![a, b], *site)
            }
            Kind::Method("id" | "x" | "y" | "z" | "len", a, _, site) => (vec![a], Some(*site)),
            _ => return Ok(false),
        };
        let is_built_in = self.overload(site)?.is_none();
        (operands.into_iter()).try_fold(is_built_in, |all, it| Ok(all && self.is_harmless(it)?))
    }

    pub(super) fn unary(&mut self, op: Unary, operand: &Expr, site: Option<usize>) -> Flow {
        let value = self.evaluate(operand)?;
        if let Some(target) = self.overload(site)? {
            return self.call(&target, "", vec![value]);
        }
        let value = self.contents(value)?;
        let sign = Number::integer(Scalar::U16, 0x8000);
        Ok(match &value {
            _ if is_half(&value) => value.map(&mut |bits| self.op(Binary::Xor, bits, sign)),
            Value::Compound(Shape::Record(names), _) if *names != COMPLEX => {
                self.unsupported("this operator")?
            }
            _ if !value.is_plain() => self.unsupported("this operator")?,
            _ => value.map(&mut |number| self.builder.unary(op, number)),
        })
    }

    pub(super) fn binary(
        &mut self,
        symbol: &str,
        left: &Expr,
        right: &Expr,
        site: Option<usize>,
    ) -> Flow {
        if let Some(target) = self.overload(site)? {
            let operands = [
                self.literal(left, target.scalar_of(0))?,
                self.literal(right, target.scalar_of(1))?,
            ];
            return self.call(&target, "", operands.into());
        }
        let (left, right) = match left.kind {
            Kind::Literal(_, None) => {
                let right = self.evaluate(right)?;
                (self.operand(left, &right)?, right)
            }
            _ => {
                let left = self.evaluate(left)?;
                (left.clone(), self.operand(right, &left)?)
            }
        };
        match operation(symbol) {
            Some(op) => self.arithmetic(op, left, right),
            None => {
                // Only an `impl` of the user's can compare their type with a reference to it.
                if let (Value::Ref(_), Value::Compound(Shape::Record(_), _))
                | (Value::Compound(Shape::Record(_), _), Value::Ref(_)) = (&left, &right)
                {
                    return self.refuse_to_compare(symbol);
                }
                self.compare(symbol, left, right).map(Value::Number)
            }
        }
    }

    pub(super) fn update(
        &mut self,
        symbol: &str,
        left: &Expr,
        right: &Expr,
        site: Option<usize>,
    ) -> Flow {
        if let Some(target) = self.overload(site)? {
            let operands = [
                Value::Ref(self.place(left, true)?),
                self.literal(right, target.scalar_of(1))?,
            ];
            return self.call(&target, "", operands.into());
        }
        // For numbers, Rust evaluates the right side first.
        let is_literal = matches!(right.kind, Kind::Literal(_, None));
        let given = (!is_literal).then(|| self.evaluate(right)).transpose()?;
        let place = self.place(left, true)?;
        let old = self.read(&place)?;
        let right = given.map_or_else(|| self.operand(right, &old), Ok)?;
        let new =
            operation(symbol).map_or(Ok(Value::Gone), |op| self.arithmetic(op, old, right))?;
        self.write(&place, new).map(|()| Value::unit())
    }

    pub(super) fn arithmetic(&mut self, op: Binary, left: Value, right: Value) -> Flow {
        use Value::Compound;
        let (left, right) = (self.contents(left)?, self.contents(right)?);
        match (&left, &right) {
            (Value::Number(a), Value::Number(b)) => self.checked(op, *a, *b).map(Value::Number),
            (Compound(Shape::Array(_), lanes), _) => {
                let lane = |(index, lane): (usize, &Value)| match &right {
                    Compound(Shape::Array(_), others) => {
                        self.arithmetic(op, lane.clone(), others[index].clone())
                    }
                    scalar => self.arithmetic(op, lane.clone(), scalar.clone()),
                };
                Ok(Value::array(
                    lanes
                        .iter()
                        .enumerate()
                        .map(lane)
                        .collect::<Flow<Vec<_>>>()?,
                ))
            }
            _ if is_half(&left) => {
                let (a, b) = (self.widen_half(&left)?, self.widen_half(&right)?);
                let result = self.op(op, a, b);
                Ok(self.half_of(result))
            }
            _ => self.complex_arithmetic(op, &left, &right),
        }
    }

    pub(super) fn widen_half(&mut self, half: &Value) -> Flow<Number> {
        let bits = self
            .parts_of(half)
            .and_then(|parts| self.number(&parts[0]))?;
        Ok(self.builder.unary(Unary::FromHalf, bits))
    }

    pub(super) fn half_of(&mut self, float: Number) -> Value {
        Value::Compound(
            Shape::Record(HALF),
            [self.builder.unary(Unary::ToHalf, float).into()].into(),
        )
    }

    /// An operation that panics where Rust's does in a release build.
    pub(super) fn checked(&mut self, op: Binary, a: Number, b: Number) -> Flow<Number> {
        let ty = a.ty();
        if ty.is_integer() && matches!(op, Binary::Div | Binary::Rem) {
            let is_some = self.op(Binary::Ne, b, Number::zero(ty));
            self.check(is_some, "attempt to divide {} by zero", &[a])?;
            if ty.is_signed() {
                let is_usual = self.op(Binary::Ne, a, Number::integer(ty, ty.limits().0));
                let keeps_sign = self.op(Binary::Ne, b, Number::integer(ty, -1));
                let fits = self.op(Binary::Or, is_usual, keeps_sign);
                self.check(fits, "attempt to divide {} by -1, with overflow", &[a])?;
            }
        }
        Ok(self.op(op, a, b))
    }

    /// The real part and, unless it is a plain number, the imaginary one.
    pub(super) fn complex_parts(&mut self, value: &Value) -> Flow<(Number, Option<Number>)> {
        match value {
            Value::Compound(Shape::Record(names), parts) if *names == COMPLEX => {
                Ok((self.number(&parts[0])?, Some(self.number(&parts[1])?)))
            }
            _ => Ok((self.number(value)?, None)),
        }
    }

    /// `a * b + c * d`, or with `Sub` their difference.
    pub(super) fn products(&mut self, op: Binary, [a, b, c, d]: [Number; 4]) -> Number {
        let (first, second) = (self.op(Binary::Mul, a, b), self.op(Binary::Mul, c, d));
        self.op(op, first, second)
    }

    /// These round as num-complex's operators do.
    fn complex_arithmetic(&mut self, op: Binary, left: &Value, right: &Value) -> Flow {
        use Binary::{Add, Div, Mul, Sub};
        let ((a, b), (c, d)) = (self.complex_parts(left)?, self.complex_parts(right)?);
        let zero = Number::zero(a.ty());
        let (re, im) = match (op, b, d) {
            (Add | Sub, Some(b), Some(d)) => (self.op(op, a, c), self.op(op, b, d)),
            (Add | Sub, Some(im), None) | (Add, None, Some(im)) => (self.op(op, a, c), im),
            (Sub, None, Some(d)) => (self.op(Sub, a, c), self.op(Sub, zero, d)),
            (Mul, Some(b), Some(d)) => (
                self.products(Sub, [a, c, b, d]),
                self.products(Add, [a, d, b, c]),
            ),
            (Mul | Div, Some(b), None) => (self.checked(op, a, c)?, self.checked(op, b, c)?),
            (Mul, None, Some(d)) => (self.op(Mul, a, c), self.op(Mul, a, d)),
            (Div, Some(b), Some(d)) => {
                let norm = self.products(Add, [c, c, d, d]);
                let (re, im) = (
                    self.products(Add, [a, c, b, d]),
                    self.products(Sub, [b, c, a, d]),
                );
                (self.checked(Div, re, norm)?, self.checked(Div, im, norm)?)
            }
            (Div, None, Some(d)) => {
                let norm = self.products(Add, [c, c, d, d]);
                let (re, im) = (self.op(Mul, a, c), self.op(Mul, a, d));
                let (re, im) = (self.checked(Div, re, norm)?, self.checked(Div, im, norm)?);
                (re, self.op(Sub, zero, im))
            }
            _ => return self.unsupported("this operator"),
        };
        Ok(complex(re, im))
    }

    pub(super) fn compare(&mut self, symbol: &str, left: Value, right: Value) -> Flow<Number> {
        let (left, right) = (self.contents(left)?, self.contents(right)?);
        let (a, b) = match (symbol, &left, &right) {
            (_, Value::Number(a), Value::Number(b)) => (*a, *b),
            (_, Value::Compound(ours, _), Value::Compound(theirs, _)) if !ours.is_like(*theirs) => {
                return self.refuse_to_compare(symbol);
            }
            (_, Value::Number(_), _) | (_, _, Value::Number(_)) => {
                return self.refuse_to_compare(symbol);
            }
            (_, Value::Compound(_, a), Value::Compound(_, b)) if left.discriminant().is_some() => {
                (self.number(&a[0])?, self.number(&b[0])?)
            }
            _ if is_half(&left) => (self.widen_half(&left)?, self.widen_half(&right)?),
            ("==", ..) => return self.are_equal(&left, &right),
            ("!=", ..) => return self.are_equal(&left, &right).map(|same| self.not(same)),
            _ => return self.unsupported(format_args!("`{symbol}`")),
        };
        Ok(match symbol {
            "==" => self.op(Binary::Eq, a, b),
            "!=" => self.op(Binary::Ne, a, b),
            "<" => self.op(Binary::Lt, a, b),
            "<=" => self.op(Binary::Le, a, b),
            ">" => self.op(Binary::Lt, b, a),
            _ => self.op(Binary::Le, b, a),
        })
    }

    fn refuse_to_compare<T>(&self, symbol: &str) -> Flow<T> {
        self.refuse(format_args!("`{symbol}` cannot compare different types; cast one with `as`, or write a `#[device]` method"))
    }

    fn are_equal(&mut self, left: &Value, right: &Value) -> Flow<Number> {
        let (Value::Compound(shape, a), Value::Compound(_, b)) = (left, right) else {
            return self.unsupported("`==`");
        };
        let mut same = Number::truth(a.len() == b.len());
        match shape {
            Shape::Record(names) if !names.derives_eq => self.refuse(format_args!(
                "`==` on `{}` needs `#[derive(PartialEq)]`, below `#[device]`",
                names.name
            )),
            // What a `None` holds must not be looked at, since it may be a reference.
            Shape::Option => {
                let (ours, theirs) = (self.number(&a[0])?, self.number(&b[0])?);
                let (both, tags_agree) = (
                    self.op(Binary::And, ours, theirs),
                    self.op(Binary::Eq, ours, theirs),
                );
                let same = self.block(|this, done| {
                    this.leave_unless(both, done, tags_agree.into())?;
                    this.compare("==", a[1].clone(), b[1].clone())
                        .map(Value::Number)
                })?;
                self.number(&same)
            }
            _ => {
                for (a, b) in a.iter().zip(b.iter()) {
                    let part = self.compare("==", a.clone(), b.clone())?;
                    same = self.op(Binary::And, same, part);
                }
                Ok(same)
            }
        }
    }
}

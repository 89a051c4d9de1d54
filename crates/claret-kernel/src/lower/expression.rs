//! Evaluating an expression.

use std::rc::Rc;

use claret_form::{Binary, Scalar};

use super::value::{Place, Shape};
use super::{Flow, Lowering, Number, Value};
use crate::data::Type;
use crate::describe::Site;
use crate::syntax::{Expr, Kind, Typing};

/// An array that is a value has a scalar for each element.
const LONGEST_ARRAY: usize = 1 << 16;
/// Keeps lowering within its thread's stack.
const DEEPEST: usize = 4096;

impl Lowering {
    pub(super) fn evaluate(&mut self, expression: &Expr) -> Flow {
        self.at(expression, |this| this.evaluate_here(expression))
    }

    /// Blames the expression's line for what `work` does.
    pub(super) fn at<T>(
        &mut self,
        expression: &Expr,
        work: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        let outer = std::mem::replace(&mut self.builder.location.line, expression.line);
        self.nesting += 1;
        let outcome = match self.nesting > DEEPEST {
            true => self.refuse(format_args!(
                "expressions are nested more than {DEEPEST} deep, with the calls written out; a \
                 device has no recursion"
            )),
            false => self.count_step().and_then(|()| work(self)),
        };
        self.nesting -= 1;
        self.builder.location.line = outer;
        outcome
    }

    pub(super) fn evaluate_all(&mut self, all: &[Expr]) -> Flow<Vec<Value>> {
        all.iter().map(|it| self.evaluate(it)).collect()
    }

    fn evaluate_here(&mut self, expression: &Expr) -> Flow {
        let truth = |value| move |_: &mut Self| Ok(Number::truth(value).into());
        Ok(match &expression.kind {
            Kind::Literal(..) => self.literal(expression, None)?,
            Kind::Constant(site) => self.constant(*site)?,
            Kind::Local(_) | Kind::Field(..) | Kind::Index(..) | Kind::Deref(..) => {
                let place = self.place(expression, false)?;
                self.read(&place)?
            }
            Kind::Borrow(is_mutable, target) => {
                let place = self.place(target, *is_mutable)?;
                self.borrow(place, *is_mutable)?
            }
            Kind::None => Value::none(),
            Kind::Some(value) => Value::some(self.evaluate(value)?),
            Kind::Tuple(parts) => Value::tuple(self.evaluate_all(parts)?),
            Kind::Array(elements) => Value::array(self.evaluate_all(elements)?),
            Kind::Repeat(element, len) => {
                let (element, len) = (self.evaluate(element)?, self.constant(*len)?);
                let len = self
                    .number(&len)
                    .and_then(|len| self.fixed(len, "a length"))?;
                self.check_array_length(len.saturating_mul(element.count_leaves()))?;
                Value::array(vec![element; len])
            }
            Kind::Struct(fields, base, site) => self.record(fields, base.as_deref(), *site)?,
            Kind::Range(start, end, is_inclusive) => {
                let mut end_of = |end: &Option<Box<Expr>>| {
                    end.as_ref()
                        .map_or(Ok(Value::Undefined), |it| self.evaluate(it))
                };
                let (ends, is_inclusive) = ([end_of(start)?, end_of(end)?], *is_inclusive);
                if !ends.iter().all(Value::is_plain) {
                    return self
                        .refuse("the ends of a range cannot be references; write `*` before them");
                }
                Value::Compound(Shape::Range { is_inclusive }, ends.into())
            }
            Kind::Cast(value, typing) => {
                let ty = self.scalar(*typing)?;
                // Rust gives a literal the type that it is cast to, if it is of that kind.
                let value = match value.kind {
                    Kind::Literal(text, None) => self.literal(
                        value,
                        Some(ty).filter(|ty| ty.is_float() == text.contains('.')),
                    )?,
                    _ => self.evaluate(value)?,
                };
                let number = self.number(value.discriminant().unwrap_or(&value))?;
                self.convert(number, ty).into()
            }
            Kind::Unary(op, operand, site) => self.unary(*op, operand, *site)?,
            // As one value, the condition can prove indices wherever it is tested later.
            Kind::Binary(symbol @ ("&&" | "||"), left, right, _) if self.is_harmless(right)? => {
                let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
                let op = if *symbol == "&&" {
                    Binary::And
                } else {
                    Binary::Or
                };
                self.arithmetic(op, left, right)?
            }
            Kind::Binary("&&" | "||", ..) => self.choose(expression, truth(true), truth(false))?,
            Kind::Binary(symbol, left, right, site) => self.binary(symbol, left, right, *site)?,
            Kind::Update(symbol, left, right, site) => self.update(symbol, left, right, *site)?,
            Kind::Assign(target, value) => {
                let value = self.evaluate(value)?;
                self.assign(target, value)?;
                Value::unit()
            }
            Kind::Call(name, arguments, site) => {
                let (target, arguments) = (self.callee(*site)?, self.evaluate_all(arguments)?);
                self.call(&target, name, arguments)?
            }
            Kind::Method(name, receiver, arguments, site) => {
                self.method(name, receiver, arguments, *site)?
            }
            Kind::Invoke(closure, arguments) => {
                let closure = Value::Ref(self.place(closure, true)?);
                let arguments = self.evaluate_all(arguments)?;
                self.invoke(&closure, arguments)?
            }
            Kind::Closure(syntax) => self.close_over(syntax)?,
            Kind::Block(statements) => {
                (statements.iter()).try_fold(Value::unit(), |_, it| self.evaluate(it))?
            }
            Kind::Unsafe(block) => {
                let outer = std::mem::replace(&mut self.frame.is_unsafe, true);
                let outcome = self.evaluate(block);
                self.frame.is_unsafe = outer;
                outcome?
            }
            Kind::Discard(statement) => self.evaluate(statement).map(|_| Value::unit())?,
            Kind::Let(statement) => self.declare(statement).map(|()| Value::unit())?,
            Kind::Labelled(body) => {
                self.block(|this, end| this.iteration(end, |this| this.evaluate(body)))?
            }
            Kind::If(condition, then, otherwise) => self.choose(
                condition,
                |it| it.evaluate(then),
                |it| it.optional(otherwise.as_deref()),
            )?,
            Kind::Matches(..) => self.refuse("`let` can only be a statement or a condition")?,
            Kind::Match(value, arms) => self.arms(value, arms)?,
            Kind::Loop(condition, body) => self.loop_while(condition.as_deref(), body)?,
            Kind::For(it) => self.loop_for(it)?,
            Kind::Break(outwards, value) => {
                let value = self.optional(value.as_deref())?;
                self.jump(*outwards, true, value)?
            }
            Kind::Continue(outwards) => self.jump(*outwards, false, Value::unit())?,
            Kind::Return(value) => {
                let value = self.optional(value.as_deref())?;
                self.return_unless(Number::truth(false), value)
                    .map(|()| Value::unit())?
            }
            Kind::Try(option) => {
                let option = self.evaluate(option)?;
                let (is_some, value) = self.open_option(option)?;
                self.return_unless(is_some, Value::none())?;
                value
            }
            Kind::Print(arguments, pieces) => self.announce(arguments, pieces, false)?,
            Kind::Panic(arguments, pieces) => self.announce(arguments, pieces, true)?,
        })
    }

    pub(super) fn check_array_length(&self, len: usize) -> Flow<()> {
        match len > LONGEST_ARRAY {
            true => self.refuse(format_args!(
                "an array of {len} numbers is too long for one item; the limit is {LONGEST_ARRAY}"
            )),
            false => Ok(()),
        }
    }

    fn assign(&mut self, target: &Expr, value: Value) -> Flow<()> {
        if let Kind::Tuple(targets) = &target.kind {
            let parts = self.parts_of(&value)?;
            return (targets.iter().zip(parts.iter()))
                .try_for_each(|(to, part)| self.assign(to, part.clone()));
        }
        let place = self.place(target, true)?;
        self.write(&place, value)
    }

    pub(super) fn parts_of(&mut self, value: &Value) -> Flow<Rc<[Value]>> {
        match self.contents(value.clone())? {
            Value::Compound(shape, parts) if shape.is_open() => Ok(parts),
            _ => self.unsupported("taking a value apart"),
        }
    }

    fn constant(&mut self, site: usize) -> Flow {
        match &*self.site(site)? {
            Site::Constant(ty, bits) => Ok(Value::constant(ty, bits)),
            _ => self.unsupported("a constant"),
        }
    }

    fn scalar(&mut self, typing: Typing) -> Flow<Scalar> {
        match typing {
            Typing::Named(scalar) => Ok(scalar),
            Typing::At(site) => match &*self.site(site)? {
                Site::Number(Type::Scalar(scalar)) => Ok(*scalar),
                _ => self.unsupported("a cast"),
            },
        }
    }

    /// Evaluates an expression that may be a literal, which then takes the type of `other`'s scalars.
    pub(super) fn operand(&mut self, expression: &Expr, other: &Value) -> Flow {
        if !matches!(expression.kind, Kind::Literal(_, None)) {
            return self.evaluate(expression);
        }
        let ty = self.contents(other.clone())?.ty();
        self.literal(expression, ty.map(|ty| ty.unit()))
    }

    /// Evaluates an expression that, if it is a literal with no type of its own, has the type `given`.
    pub(super) fn literal(&mut self, expression: &Expr, given: Option<Scalar>) -> Flow {
        let Kind::Literal(text, typing) = expression.kind else {
            return self.evaluate(expression);
        };
        let usual = if text.contains('.') {
            Scalar::F64
        } else {
            Scalar::I32
        };
        let ty = typing.map_or(Ok(given.unwrap_or(usual)), |typing| self.scalar(typing))?;
        let number = match ty {
            Scalar::F32 => text
                .parse::<f32>()
                .ok()
                .map(|it| Number::float(ty, it.into())),
            Scalar::F64 => text.parse().ok().map(|it| Number::float(ty, it)),
            _ => text.parse().ok().map(|it| Number::integer(ty, it)),
        };
        number.map_or_else(
            || self.refuse(format_args!("give `{text}` a suffix")),
            |it| Ok(it.into()),
        )
    }

    fn record(&mut self, fields: &[(&str, Expr)], base: Option<&Expr>, site: usize) -> Flow {
        let Site::Record(names) = *self.site(site)? else {
            return self.unsupported("a struct literal");
        };
        let mut parts = vec![Value::Undefined; names.fields.len()];
        for (name, value) in fields {
            let value = self.evaluate(value)?;
            (names
                .fields
                .iter()
                .zip(&mut parts)
                .filter(|it| it.0 == name))
            .for_each(|it| *it.1 = value.clone());
        }
        if let Some(base) = base {
            let base = Place::of(self.evaluate(base)?);
            for (index, part) in parts
                .iter_mut()
                .enumerate()
                .filter(|it| *it.1 == Value::Undefined)
            {
                *part = self
                    .child(&base, index)
                    .and_then(|field| self.read(&field))?;
            }
        }
        Ok(Value::Compound(Shape::Record(names), parts.into()))
    }
}

//! Iterators. Each is a length and a way to get the element at a position, so all become counted loops.

use std::rc::Rc;

use claret_form::Binary::*;
use claret_form::{Op, Scalar, Unary};

use crate::data::Type;
use crate::lower::flow::Exit;
use crate::lower::value::{Place, Shape, Slice};
use crate::lower::{Flow, Lowering, Number, Value};

#[derive(PartialEq)]
pub(in crate::lower) struct Iter {
    /// After a filter, this is only a bound.
    pub len: Number,
    pub source: Source,
}

#[derive(PartialEq)]
pub(in crate::lower) enum Source {
    /// The first number, and the one after the last if the type has it.
    Count(Number, Option<Number>),
    Elements(Rc<Slice>),
    Pieces {
        slice: Rc<Slice>,
        size: Number,
        step: Number,
        is_clipped: bool,
    },
    /// The other's elements at `first + position * step`, which wraps.
    Stepped {
        of: Rc<Iter>,
        first: Number,
        step: Number,
    },
    Reversed(Rc<Iter>),
    Zip(Rc<Iter>, Rc<Iter>),
    Copied(Rc<Iter>),
    Map(Rc<Iter>, Value),
    Filter(Rc<Iter>, Value),
}

impl Iter {
    fn is_filtered(&self) -> bool {
        match &self.source {
            Source::Filter(..) => true,
            Source::Reversed(of) | Source::Copied(of) | Source::Map(of, _) => of.is_filtered(),
            _ => false,
        }
    }

    fn has_map(&self) -> bool {
        matches!(self.source, Source::Map(..)) || self.inputs().any(Self::has_map)
    }

    /// Whether it may end before a `map` in it does.
    fn cuts_a_map_short(&self) -> bool {
        self.inputs().any(|of| {
            if of.len == self.len {
                of.cuts_a_map_short()
            } else {
                of.has_map()
            }
        })
    }

    fn inputs(&self) -> impl Iterator<Item = &Self> {
        let inputs = match &self.source {
            Source::Count(..) | Source::Elements(_) | Source::Pieces { .. } => [None, None],
            Source::Zip(a, b) => [Some(a), Some(b)],
            Source::Stepped { of, .. }
            | Source::Reversed(of)
            | Source::Copied(of)
            | Source::Map(of, _)
            | Source::Filter(of, _) => [Some(of), None],
        };
        inputs.into_iter().flatten().map(Rc::as_ref)
    }
}

impl Lowering {
    /// What `for` does with a value.
    pub(in crate::lower) fn iterate(&mut self, value: Value) -> Flow<Rc<Iter>> {
        let slice = self.as_slice(&self.target(value.clone())?);
        Ok(match (value, slice) {
            (Value::Iter(iter), _) => iter,
            (Value::Compound(Shape::Range { is_inclusive }, ends), _) => self.range(&ends, is_inclusive)?.into(),
            (value, Some(slice)) => {
                let (len, source) = (slice.len, Source::Elements(slice));
                let references = Rc::new(Iter { len, source });
                match value {
                    Value::Ref(_) => references,
                    _ => Iter { len, source: Source::Copied(references) }.into(),
                }
            }
            _ => self.refuse("a kernel can loop only over ranges, arrays, slices and their iterators, taken by value")?,
        })
    }

    fn range(&mut self, ends: &[Value], is_inclusive: bool) -> Flow<Iter> {
        let start = self.number(&ends[0])?;
        let ty = start.ty();
        // A range with no end wraps.
        if ends[1] == Value::Undefined {
            let (len, source) = (Number::size(usize::MAX), Source::Count(start, None));
            return Ok(Iter { len, source });
        }
        let end = self.number(&ends[1])?;
        let distance = match ty.is_signed() {
            true => {
                let far = self.op(Max, start, end);
                let distance = self.op(Sub, far, start);
                self.builder
                    .unary(Unary::Reinterpret(ty.unsigned()), distance)
            }
            false => self.op(SaturatingSub, end, start),
        };
        let mut len = self.convert(distance, Scalar::Size);
        if is_inclusive {
            let has_any = self.op(Le, start, end);
            let last = self.convert(has_any, Scalar::Size);
            len = self.op(SaturatingAdd, len, last);
        }
        Ok(Iter {
            len,
            source: Source::Count(start, (!is_inclusive).then_some(end)),
        })
    }

    /// Runs `body` for each integer from `start` up to `end`.
    pub(in crate::lower) fn count(
        &mut self,
        start: Number,
        end: Number,
        is_unrolled: bool,
        mut body: impl FnMut(&mut Self, Number) -> Flow,
    ) -> Flow {
        match (start.as_integer(), end.as_integer()) {
            (Some(first), Some(last)) if is_unrolled || last - first <= 1 => {
                for index in first..last {
                    self.count_step()?;
                    body(self, Number::integer(start.ty(), index))?;
                }
            }
            _ if is_unrolled => self
                .fixed(
                    Number::Computed(Scalar::Size, 0),
                    "the length of an unrolled loop",
                )
                .map(drop)?,
            _ => self.repeat(Some((start, end)), body)?,
        }
        Ok(Value::unit())
    }

    pub(in crate::lower) fn each_element(
        &mut self,
        iter: &Iter,
        is_unrolled: bool,
        mut body: impl FnMut(&mut Self, Value) -> Flow,
    ) -> Flow {
        if let Source::Count(start, Some(end)) = iter.source {
            return self.count(start, end, is_unrolled, |this, number| {
                body(this, number.into())
            });
        }
        self.count(Number::size(0), iter.len, is_unrolled, |this, position| {
            this.block(|this, skip| {
                let element = this.fetch(iter, position, skip)?;
                body(this, element).map(|_| Value::unit())
            })
        })
    }

    /// The element at a position below the length, unless a filter leaves `skip`.
    fn fetch(&mut self, iter: &Iter, position: Number, skip: Exit) -> Flow {
        Ok(match &iter.source {
            Source::Count(start, end) => {
                let distance = self.convert(position, start.ty());
                // The bounds of the two terms alone would let their sum pass the end.
                match (self.op(Add, *start, distance), end) {
                    (number @ Number::Computed(ty, _), Some(end)) => {
                        self.builder.value(Op::Below(number, *end), ty).into()
                    }
                    (number, _) => number.into(),
                }
            }
            Source::Elements(slice) => Value::Ref(self.element(slice, position)?),
            Source::Pieces {
                slice,
                size,
                step,
                is_clipped,
            } => {
                let start = self.op(Mul, position, *step);
                let room = self.op(SaturatingSub, slice.len, start);
                let len = if *is_clipped {
                    self.op(Min, *size, room)
                } else {
                    *size
                };
                Value::Ref(self.subslice(slice, start, len))
            }
            Source::Stepped { of, first, step } => {
                let position = self.step(*first, position, *step);
                self.fetch(of, position, skip)?
            }
            Source::Reversed(of) => {
                let after = self.op(Add, position, Number::size(1));
                let position = self.op(SaturatingSub, of.len, after);
                self.fetch(of, position, skip)?
            }
            Source::Zip(a, b) => Value::tuple([
                self.fetch(a, position, skip)?,
                self.fetch(b, position, skip)?,
            ]),
            Source::Copied(of) => {
                let place = self
                    .fetch(of, position, skip)
                    .and_then(|it| self.referent(Place::of(it)))?;
                self.read(&place)?
            }
            Source::Map(of, function) => self
                .fetch(of, position, skip)
                .and_then(|it| self.invoke(function, vec![it]))?,
            Source::Filter(of, test) => {
                let element = self.fetch(of, position, skip)?;
                let is_kept = self.ask(test, Value::Ref(Place::of(element.clone())))?;
                self.leave_unless(is_kept, skip, Value::unit())
                    .map(|()| element)?
            }
        })
    }

    fn ask(&mut self, test: &Value, element: Value) -> Flow<Number> {
        self.invoke(test, vec![element])
            .and_then(|answer| self.number(&answer))
    }

    pub(super) fn iterator_method(
        &mut self,
        name: &str,
        of: Rc<Iter>,
        arguments: &[Value],
        output: Option<&Type>,
    ) -> Flow<Option<Value>> {
        let (len, zero, one) = (of.len, Number::size(0), Number::size(1));
        let needs_positions = matches!(name, "zip" | "enumerate" | "skip" | "take" | "step_by");
        let other = match (name, arguments) {
            ("zip", [other]) => self.iterate(other.clone())?,
            _ => Iter {
                len,
                source: Source::Count(zero, None),
            }
            .into(),
        };
        if needs_positions && (of.is_filtered() || other.is_filtered()) {
            return self.refuse(format_args!(
                "a kernel cannot use `{name}` after `filter`; put it before, or test in the loop"
            ));
        }
        // Rust computes the elements that these pass over, which could panic, print or count.
        if matches!(name, "skip" | "step_by") && of.has_map()
            || name == "rev" && of.cuts_a_map_short()
        {
            return self.refuse(format_args!(
                "a kernel cannot have `{name}` pass over the results of `map`; put `map` after it"
            ));
        }
        let (len, source) = match (name, arguments) {
            ("zip", _) => (self.op(Min, len, other.len), Source::Zip(of, other)),
            ("enumerate", _) => (len, Source::Zip(other, of)),
            ("copied", _) => (len, Source::Copied(of)),
            ("map", [function]) => (len, Source::Map(of, function.clone())),
            ("filter", [test]) => (len, Source::Filter(of, test.clone())),
            ("rev", _) => {
                let is_exact = self.op(Ne, len, Number::integer(Scalar::Size, -1));
                self.check(is_exact, "a range is too long to reverse", &[])?;
                (len, Source::Reversed(of))
            }
            ("take", &[Value::Number(count)]) => (
                self.op(Min, len, count),
                Source::Stepped {
                    of,
                    first: zero,
                    step: one,
                },
            ),
            ("skip", &[Value::Number(first)]) => (
                self.op(SaturatingSub, len, first),
                Source::Stepped {
                    of,
                    first,
                    step: one,
                },
            ),
            ("step_by", &[Value::Number(step)]) => {
                let moves = self.op(Ne, step, zero);
                self.check(moves, "`step_by` was given 0", &[])?;
                // The analysis bounds this form exactly.
                let (last, has_any) = (self.op(SaturatingSub, len, one), self.op(Min, len, one));
                let steps = self.op(Div, last, step);
                (
                    self.op(Add, steps, has_any),
                    Source::Stepped {
                        of,
                        first: zero,
                        step,
                    },
                )
            }
            _ => return self.consume(name, &of, arguments, output),
        };
        Ok(Some(Value::Iter(Iter { len, source }.into())))
    }

    fn fold(
        &mut self,
        iter: &Iter,
        start: Value,
        mut step: impl FnMut(&mut Self, Value, Value) -> Flow,
    ) -> Flow {
        let total = self.new_cell(start);
        self.each_element(iter, false, |this, element| {
            let next = step(this, this.cells[total].clone(), element)?;
            this.set_cell(total, next);
            Ok(Value::unit())
        })?;
        Ok(self.cells[total].clone())
    }

    fn consume(
        &mut self,
        name: &str,
        iter: &Iter,
        arguments: &[Value],
        output: Option<&Type>,
    ) -> Flow<Option<Value>> {
        let (zero, one) = (Number::size(0).into(), Value::from(Number::size(1)));
        let function = &self.keep(arguments.last().unwrap_or(&Value::Gone));
        Ok(Some(match (name, arguments, output) {
            ("fold", [start, _], _) => self.fold(iter, start.clone(), |this, total, it| {
                this.invoke(function, vec![total, it])
            })?,
            ("for_each", [_], _) => {
                self.each_element(iter, false, |this, it| this.invoke(function, vec![it]))?
            }
            ("count", ..) => self.fold(iter, zero, |this, total, _| {
                this.arithmetic(Add, total, one.clone())
            })?,
            ("sum" | "product", _, Some(ty)) => {
                let (op, start) = match (name, ty) {
                    ("sum", &Type::Scalar(ty)) if ty.is_float() => {
                        (Add, Number::float(ty, -0.0).into())
                    }
                    ("sum", _) => (Add, Value::constant(ty, &[])),
                    (_, &Type::Scalar(ty)) => (Mul, self.convert(Number::size(1), ty).into()),
                    _ => return Ok(None),
                };
                self.fold(iter, start, |this, total, it| {
                    this.arithmetic(op, total, it)
                })?
            }
            ("any" | "all" | "position" | "find", [_], _) => self.block(|this, done| {
                this.fold(iter, zero, |this, position, element| {
                    let (question, found) = match name {
                        "find" => (Value::Ref(Place::of(element.clone())), Value::some(element)),
                        "position" => (element, Value::some(position.clone())),
                        _ => (element, Number::truth(name == "any").into()),
                    };
                    let answer = this.ask(function, question)?;
                    let goes_on = if name == "all" {
                        answer
                    } else {
                        this.not(answer)
                    };
                    this.leave_unless(goes_on, done, found)?;
                    this.arithmetic(Add, position, one.clone())
                })?;
                Ok(match name {
                    "any" | "all" => Number::truth(name == "all").into(),
                    _ => Value::none(),
                })
            })?,
            _ => return Ok(None),
        }))
    }
}

//! Statements, branches and loops.

use claret_form::{Format, MOST_FIGURES, Message, Op, Piece};

use super::flow::Exit;
use super::value::{Place, Shape};
use super::{Flow, Lowering, Number, Stop, Value};
use crate::syntax::{self, Arm, Expr, For, Kind, Let};

impl Lowering {
    /// Goes on if the condition holds, and otherwise to the end of `otherwise`.
    fn require(&mut self, condition: &Expr, otherwise: Exit) -> Flow<()> {
        match &condition.kind {
            Kind::Binary("&&", left, right, _) => {
                self.require(left, otherwise)?;
                self.require(right, otherwise)
            }
            Kind::Binary("||", left, right, _) => {
                let either = self.block(|this, holds| {
                    this.attempt(holds, |this, fails| {
                        this.require(left, fails).map(|()| Value::unit())
                    })?;
                    this.require(right, otherwise).map(|()| Value::unit())
                });
                either.map(drop)
            }
            Kind::Matches(value, pattern) => {
                let place = self.place(value, true)?;
                self.take_apart(pattern, place, Some(otherwise))
            }
            _ => {
                let condition = self.evaluate(condition)?;
                let condition = self.number(&condition)?;
                self.leave_unless(condition, otherwise, Value::unit())
            }
        }
    }

    /// Runs `branch`, whose value leaves `done`. If it leaves its own block instead, this goes on.
    pub(super) fn attempt(
        &mut self,
        done: Exit,
        branch: impl FnOnce(&mut Self, Exit) -> Flow,
    ) -> Flow {
        self.block(|this, next| {
            let value = branch(this, next)?;
            this.leave(done, value)
        })
    }

    /// `Some` of what `value` gives if the condition holds, and otherwise `None`.
    pub(super) fn some_if(
        &mut self,
        condition: Number,
        value: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        self.block(|this, done| {
            this.leave_unless(condition, done, Value::none())?;
            value(this).map(Value::some)
        })
    }

    pub(super) fn choose(
        &mut self,
        condition: &Expr,
        then: impl FnOnce(&mut Self) -> Flow,
        otherwise: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        self.block(|this, done| {
            this.attempt(done, |this, next| {
                this.require(condition, next)?;
                then(this)
            })?;
            otherwise(this)
        })
    }

    pub(super) fn optional(&mut self, expression: Option<&Expr>) -> Flow {
        expression.map_or(Ok(Value::unit()), |it| self.evaluate(it))
    }

    pub(super) fn arms(&mut self, value: &Expr, arms: &[Arm]) -> Flow {
        let place = self.place(value, true)?;
        self.block(|this, done| {
            for (
                index,
                Arm {
                    pattern,
                    guard,
                    body,
                },
            ) in arms.iter().enumerate()
            {
                let is_last = index + 1 == arms.len();
                this.attempt(done, |this, next| {
                    // rustc has shown that the arms are exhaustive, so the last needs no test.
                    this.take_apart(pattern, place.clone(), (!is_last).then_some(next))?;
                    guard
                        .iter()
                        .try_for_each(|guard| this.require(guard, next))?;
                    this.evaluate(body)
                })?;
            }
            Err(Stop::Diverged)
        })
    }

    pub(super) fn declare(&mut self, statement: &Let) -> Flow<()> {
        let Let {
            value,
            otherwise,
            references,
            pattern,
        } = statement;
        let Some(value) = value else {
            self.declare_unassigned(pattern);
            return Ok(());
        };
        let mut place = self.place(value, true)?;
        if *references > 0 {
            let value = self.read(&place)?;
            place = Place::of(self.coerce(value, *references)?);
        }
        let Some(otherwise) = otherwise else {
            return self.take_apart(pattern, place, None);
        };
        // The variables must outlive the block that tests the pattern.
        let locals = pattern.locals();
        let values = self.block(|this, done| {
            this.attempt(done, |this, next| {
                this.take_apart(pattern, place, Some(next))?;
                let values = locals.iter().map(|&local| this.read(&this.local(local)?));
                Ok(Value::tuple(values.collect::<Flow<Vec<_>>>()?))
            })?;
            this.evaluate(otherwise).and(Err(Stop::Diverged))
        })?;
        let values = self.parts_of(&values)?;
        (locals.iter().zip(values.iter()))
            .try_for_each(|(&local, value)| self.bind(local, value.clone()))
    }

    /// Runs the body of a loop or labelled block, whose `break` leaves `end`.
    pub(super) fn iteration(&mut self, end: Exit, body: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.block(|this, next| {
            this.frame.loops.push((end, next));
            let outcome = body(this);
            this.frame.loops.pop();
            outcome
        })
    }

    pub(super) fn jump(&mut self, outwards: usize, is_break: bool, value: Value) -> Flow {
        match self.frame.loops.iter().nth_back(outwards) {
            Some(&(end, next)) => self.leave(if is_break { end } else { next }, value),
            None => self.refuse("this jump has no loop"),
        }
    }

    pub(super) fn loop_while(&mut self, condition: Option<&Expr>, body: &Expr) -> Flow {
        self.block(|this, end| {
            this.repeat(None, |this, _| {
                this.iteration(end, |this| {
                    condition
                        .iter()
                        .try_for_each(|condition| this.require(condition, end))?;
                    this.evaluate(body)
                })
            })?;
            Err(Stop::Diverged)
        })
    }

    pub(super) fn loop_for(&mut self, it: &For) -> Flow {
        let source = self.evaluate(&it.source)?;
        let source = self.iterate(source)?;
        self.block(|this, end| {
            this.each_element(&source, it.is_unrolled, |this, element| {
                this.iteration(end, |this| {
                    this.take_apart(&it.pattern, Place::of(element), None)?;
                    this.evaluate(&it.body)
                })
            })
        })
    }

    pub(super) fn announce(
        &mut self,
        arguments: &[Expr],
        pieces: &[syntax::Piece],
        panics: bool,
    ) -> Flow {
        let (arguments, mut message) = (self.evaluate_all(arguments)?, Message::default());
        for piece in pieces {
            match *piece {
                syntax::Piece::Text(text) => message.0.push(Piece::Text(text.into())),
                syntax::Piece::Figure(at, format) => {
                    let value = arguments.get(at).cloned().unwrap_or(Value::Gone);
                    self.show(value, format, &mut message.0)?;
                }
            }
        }
        if !panics {
            self.builder.effect(Op::Print(message.into()));
            return Ok(Value::unit());
        }
        // A report has room for only a few figures.
        let is_figure =
            |piece: &&mut Piece| matches!(piece, Piece::Figure(Number::Computed(..), _));
        for piece in message.0.iter_mut().filter(is_figure).skip(MOST_FIGURES) {
            *piece = Piece::Text("_".into());
        }
        self.builder.check(Number::truth(false), || message);
        Err(Stop::Diverged)
    }

    fn show(&mut self, value: Value, format: Format, pieces: &mut Vec<Piece>) -> Flow<()> {
        let value = self.contents(value)?;
        let (open, parts, close) = match value.discriminant().unwrap_or(&value).clone() {
            Value::Compound(Shape::Option, parts) if !parts[1].is_plain() => {
                return self
                    .refuse("a kernel cannot print an `Option` of a reference; use `copied`");
            }
            Value::Compound(Shape::Array(_), parts) => ("[".into(), parts, "]"),
            Value::Compound(Shape::Tuple | Shape::Option, parts) => ("(".into(), parts, ")"),
            Value::Compound(Shape::Record(names), parts) => {
                (format!("{}(", names.name), parts, ")")
            }
            Value::Undefined => ("_".into(), [].into(), ""),
            other => {
                pieces.push(Piece::Figure(self.number(&other)?, format));
                return Ok(());
            }
        };
        pieces.push(Piece::Text(open));
        for (index, part) in parts.iter().enumerate() {
            pieces.extend((index > 0).then(|| Piece::Text(", ".into())));
            self.show(part.clone(), format, pieces)?;
        }
        pieces.push(Piece::Text(close.into()));
        Ok(())
    }
}

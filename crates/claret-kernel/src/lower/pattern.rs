//! Patterns, and the variables that they bind.

use claret_form::Binary;

use super::flow::Exit;
use super::value::{Place, Shape};
use super::{Flow, Lowering, Number, Stop, Value};
use crate::syntax::{Expr, Pattern};

impl Pattern {
    /// The variables that it binds.
    pub(super) fn locals(&self) -> Vec<usize> {
        match self {
            Self::Bind(local, _, inner) => [vec![*local], inner.locals()].concat(),
            Self::ByValue(inner) | Self::Deref(inner) | Self::Some(inner) => inner.locals(),
            Self::Sequence(first, last) => (first
                .iter()
                .chain(last.iter().flatten())
                .flat_map(Self::locals))
            .collect(),
            Self::Fields(fields) => fields.iter().flat_map(|field| field.1.locals()).collect(),
            _ => Vec::new(),
        }
    }
}

impl Lowering {
    pub(super) fn bind(&mut self, local: usize, value: Value) -> Flow<()> {
        let value = self.settle(value, self.frame.origin(local))?;
        let cell = self.new_cell(value);
        self.frame.set(local, cell);
        Ok(())
    }

    pub(super) fn declare_unassigned(&mut self, pattern: &Pattern) {
        for local in pattern.locals() {
            let cell = self.new_cell(Value::Gone);
            self.frame.set(local, cell);
        }
    }

    /// Binds the pattern's variables, or leaves `otherwise`. Without that, it is known to match.
    pub(super) fn take_apart(
        &mut self,
        pattern: &Pattern,
        place: Place,
        otherwise: Option<Exit>,
    ) -> Flow<()> {
        self.match_place(pattern, place, false, otherwise)
    }

    fn test(&mut self, condition: Number, otherwise: Option<Exit>) -> Flow<()> {
        match otherwise {
            Some(exit) => self.leave_unless(condition, exit, Value::unit()),
            None => (condition != Number::truth(false))
                .then_some(())
                .ok_or(Stop::Diverged),
        }
    }

    /// Whether a pattern with brackets names an enum's variant, which it would not test for.
    fn is_variant(&self, pattern: &Pattern, target: &Place) -> bool {
        match self.shape(target) {
            None => !matches!(target, Place::Slice(_)),
            // A number in memory has this shape.
            Some((Shape::Tuple, _)) => matches!(pattern, Pattern::Fields(_)),
            Some((Shape::Record(names), _)) => names.is_enum,
            Some((shape, _)) => shape == Shape::Option,
        }
    }

    /// `borrows` says that a reference has been looked through, so variables bind by reference.
    fn match_place(
        &mut self,
        pattern: &Pattern,
        place: Place,
        borrows: bool,
        otherwise: Option<Exit>,
    ) -> Flow<()> {
        let (target, is_behind_reference) = self.through_references(place.clone())?;
        let inner_borrows = borrows || is_behind_reference;
        match pattern {
            Pattern::Any => Ok(()),
            Pattern::Bind(local, is_ref, inner) => {
                self.match_place(inner, place.clone(), borrows, otherwise)?;
                let value = match borrows || *is_ref {
                    true => Value::Ref(place),
                    false => self.read(&place)?,
                };
                self.bind(*local, value)
            }
            Pattern::ByValue(inner) => self.match_place(inner, place, false, otherwise),
            Pattern::Sequence(..) | Pattern::Fields(_) if self.is_variant(pattern, &target) => self
                .refuse(
                    "write a variant with no brackets, and an `Option` as `Some(..)` or `None`",
                ),
            Pattern::Deref(inner) => {
                let place = self.referent(place)?;
                self.match_place(inner, place, false, otherwise)
            }
            Pattern::Equal(constant) => self.bound(&target, "==", constant, otherwise),
            Pattern::Between(low, high, is_inclusive) => {
                let below = if *is_inclusive { "<=" } else { "<" };
                low.iter()
                    .try_for_each(|low| self.bound(&target, ">=", low, otherwise))?;
                high.iter()
                    .try_for_each(|high| self.bound(&target, below, high, otherwise))
            }
            Pattern::None | Pattern::Some(_) => {
                let (is_some, value) = self.option_parts(&target)?;
                let Pattern::Some(inner) = pattern else {
                    let is_none = self.not(is_some);
                    return self.test(is_none, otherwise);
                };
                // A reference that an `Option` holds must never be reached on trust.
                match otherwise.is_none() && self.held(&value).is_some_and(|it| !it.is_plain()) {
                    true => self.check(is_some, "`None` does not fit its pattern", &[])?,
                    false => self.test(is_some, otherwise)?,
                }
                self.match_place(inner, value, inner_borrows, otherwise)
            }
            Pattern::Sequence(first, last) => {
                let (len, after) = (
                    self.count_parts(&target)?,
                    last.as_deref().unwrap_or_default(),
                );
                let relation = if last.is_some() {
                    Binary::Le
                } else {
                    Binary::Eq
                };
                let fits = self.op(relation, Number::size(first.len() + after.len()), len);
                // Nor must a slice's elements.
                match otherwise {
                    Some(_) => self.test(fits, otherwise)?,
                    None => self.check(fits, "a slice of {} does not fit its pattern", &[len])?,
                }
                let back = self.op(Binary::Sub, len, Number::size(after.len()));
                for (patterns, start) in [(&first[..], Number::size(0)), (after, back)] {
                    for (index, pattern) in patterns.iter().enumerate() {
                        let index = self.op(Binary::Add, start, Number::size(index));
                        let part = self.nth_part(&target, index)?;
                        self.match_place(pattern, part, inner_borrows, otherwise)?;
                    }
                }
                Ok(())
            }
            Pattern::Fields(fields) => fields.iter().try_for_each(|(name, pattern)| {
                let field = self.field(target.clone(), name)?;
                self.match_place(pattern, field, inner_borrows, otherwise)
            }),
            Pattern::Either(cases) => {
                let Some(otherwise) = otherwise else {
                    return Ok(());
                };
                let any = self.block(|this, matched| {
                    for case in cases {
                        this.attempt(matched, |this, next| {
                            this.match_place(case, place.clone(), borrows, Some(next))?;
                            Ok(Value::unit())
                        })?;
                    }
                    this.leave(otherwise, Value::unit())
                });
                any.map(drop)
            }
        }
    }

    fn bound(
        &mut self,
        place: &Place,
        relation: &str,
        constant: &Expr,
        otherwise: Option<Exit>,
    ) -> Flow<()> {
        let value = self.read(place)?;
        let constant = self.operand(constant, &value)?;
        let holds = self.compare(relation, value, constant)?;
        self.test(holds, otherwise)
    }
}

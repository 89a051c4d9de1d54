//! The methods of `Option` and `bool`.

use crate::lower::value::{Place, Shape};
use crate::lower::{Flow, Lowering, Number, Value};

impl Lowering {
    /// Whether it is `Some`, and a value that may be used only if it is.
    pub(in crate::lower) fn open_option(&mut self, option: Value) -> Flow<(Number, Value)> {
        match self.contents(option)? {
            Value::Compound(Shape::Option, parts) => {
                Ok((self.number(&parts[0])?, parts[1].clone()))
            }
            _ => self.unsupported("`?`"),
        }
    }

    fn either(
        &mut self,
        condition: Number,
        then: impl FnOnce(&mut Self) -> Flow,
        otherwise: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        self.block(|this, done| {
            this.attempt(done, |this, next| {
                this.leave_unless(condition, next, Value::unit())?;
                then(this)
            })?;
            otherwise(this)
        })
    }

    pub(super) fn bool_method(
        &mut self,
        name: &str,
        condition: Number,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        Ok(Some(match (name, arguments) {
            ("then", [make]) => self.some_if(condition, |this| this.invoke(make, Vec::new()))?,
            ("then_some", [value]) => Value::option(condition, value.clone()),
            _ => return Ok(None),
        }))
    }

    pub(super) fn option_method(
        &mut self,
        name: &str,
        option: Value,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        let (is_some, value) = self.open_option(option.clone())?;
        let given = |value: &Value| {
            let value = value.clone();
            move |_: &mut Self| Ok(value)
        };
        let apply = |function: &Value| {
            let (function, value) = (function.clone(), value.clone());
            move |this: &mut Self| this.invoke(&function, vec![value])
        };
        Ok(Some(match (name, arguments) {
            ("is_some", _) => is_some.into(),
            ("is_none", _) => self.not(is_some).into(),
            ("unwrap", _) => self
                .check(is_some, "expected a value, but there is `None`", &[])
                .map(|()| value)?,
            ("unwrap_or", [other]) => self.either(is_some, given(&value), given(other))?,
            ("unwrap_or_else", [make]) => {
                self.either(is_some, given(&value), |this| this.invoke(make, Vec::new()))?
            }
            ("or", [other]) => self.either(is_some, given(&option), given(other))?,
            ("map", [function]) => self.some_if(is_some, apply(function))?,
            ("map_or", [other, function]) => self.either(is_some, apply(function), given(other))?,
            ("and_then", [function]) => {
                self.either(is_some, apply(function), given(&Value::none()))?
            }
            ("is_some_and", [test]) => {
                self.either(is_some, apply(test), given(&Number::truth(false).into()))?
            }
            ("copied", _) => self.some_if(is_some, |this| {
                let place = this.referent(Place::of(value))?;
                this.read(&place)
            })?,
            _ => return Ok(None),
        }))
    }
}

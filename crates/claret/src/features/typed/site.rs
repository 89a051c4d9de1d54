//! The errors of a declaration's expressions and conditions, with the figures behind them.

use std::any::type_name;
use std::fmt::{Debug, Write};

use super::number::Computed;
use crate::{Error, Result};

/// An expression that has failed, with the values of its operands.
#[derive(Debug)]
pub struct Site {
    kernel: &'static str,
    text: &'static str,
    figures: String,
}

const UNDEFINED: &str = "overflows, divides by zero or is out of range";

impl Site {
    pub fn new(kernel: &'static str, text: &'static str) -> Self {
        Self {
            kernel,
            text,
            figures: String::new(),
        }
    }

    #[must_use]
    pub fn figure(mut self, text: &str, value: Option<impl Debug>) -> Self {
        if let Some(value) = value.filter(|_| text != self.text) {
            let separator = if self.figures.is_empty() {
                ", with"
            } else {
                ","
            };
            let _ = write!(self.figures, "{separator} {text} = {value:?}");
        }
        self
    }

    fn error(self, role: &str, problem: &str) -> Error {
        let Self {
            kernel,
            text,
            figures,
        } = self;
        Error::invalid(format!(
            "kernel `{kernel}` was not launched: {role} `{text}` {problem}{figures}"
        ))
    }
}

/// Narrows the outcome of an expression, which gives `what`.
#[inline]
pub fn computed<T: Computed<W>, W: Debug + Copy>(
    what: &str,
    outcome: Option<W>,
    site: impl FnOnce() -> Site,
) -> Result<T> {
    #[cold]
    fn failure(what: &str, outcome: Option<&dyn Debug>, ty: &str, site: Site) -> Error {
        let ty = if ty.contains("Local<") || ty.starts_with("[usize") {
            "usize"
        } else {
            ty
        };
        let problem = outcome.map(|value| format!("is {value:?}, which does not fit `{ty}`"));
        site.error(
            &format!("for {what},"),
            problem.as_deref().unwrap_or(UNDEFINED),
        )
    }
    outcome.and_then(T::narrow).ok_or_else(|| {
        failure(
            what,
            outcome.as_ref().map(|v| v as _),
            type_name::<T>(),
            site(),
        )
    })
}

#[inline]
pub fn require(outcome: Option<bool>, site: impl FnOnce() -> Site) -> Result<()> {
    #[cold]
    fn failure(outcome: Option<bool>, site: Site) -> Error {
        site.error("its condition", outcome.map_or(UNDEFINED, |_| "is false"))
    }
    if outcome == Some(true) {
        Ok(())
    } else {
        Err(failure(outcome, site()))
    }
}

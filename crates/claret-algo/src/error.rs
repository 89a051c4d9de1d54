//! The errors that several algorithms share.

use claret::{Error, ErrorKind, Result};

use crate::scalar::Type;

pub(crate) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidInput, message)
}

/// Refuses two things that must be equally long and are not.
pub(crate) fn same_length(first: &str, a: usize, second: &str, b: usize) -> Result<()> {
    if a == b {
        return Ok(());
    }
    Err(invalid(format!(
        "the lengths must be equal: {a} elements in the {first}, {b} in the {second}"
    )))
}

/// Refuses a sum of integers, and says what to write instead.
pub(crate) fn does_not_fit(sum: &str, kind: Type, wrapping: &str) -> Error {
    let wider = match kind {
        Type::U64 | Type::I64 => "f64",
        _ if kind.is_signed() => "i64",
        _ => "u64",
    };
    let kind = format!("{kind:?}").to_lowercase();
    invalid(format!(
        "{sum} does not fit in {kind}; convert the elements first with \
         `.map(|x| x.cast::<{wider}>())`, or {wrapping} if it should wrap"
    ))
}

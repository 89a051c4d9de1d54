//! Functions of one library that another calls from the code that it generates.

use claret::Result;

use crate::Callee;

/// A device function that takes and returns plain values, with no generics or references.
///
/// claret-kernel's `#[device] fn f(a: A, b: B) -> R` also defines a type `f`, which is a
/// `Helper<(A, B), R>`.
///
/// # Safety
///
/// The function must be sound to run on any arguments, in any number of work-items at once.
#[allow(unsafe_code)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a device function that takes `{Arguments}`",
    note = "it must be a free `#[device] fn` of plain values, with no generics or references"
)]
pub unsafe trait Helper<Arguments, Output> {
    /// The function in the typed form. Its parameters and results are the scalars of its arguments
    /// and of its result, in order. It is translated once, so every call gives the same `Callee`.
    ///
    /// # Errors
    ///
    /// If it cannot run on a device, as when it is recursive.
    fn helper() -> Result<Callee>;
}

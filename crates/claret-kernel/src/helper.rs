//! Device functions for libraries that generate code of their own.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use claret::Result;
use claret_form::Callee;

use crate::describe::Described;
use crate::{Data, lower};

/// A device function that takes and returns plain values, with no generics or references.
///
/// `#[device] fn f(a: A, b: B) -> R` also defines a type `f`, which is a `Helper<(A, B), R>`.
pub trait Helper<Arguments, Output> {
    /// The function in the typed form. Its parameters and results are the scalars of its arguments
    /// and of its result, in order. It is translated once, so every call gives the same `Callee`.
    ///
    /// # Errors
    ///
    /// If it cannot run on a device, as when it is recursive.
    fn helper() -> Result<Callee>;
}

impl<F: Described<Arguments, Output> + 'static, Arguments: Data, Output: Data>
    Helper<Arguments, Output> for F
{
    fn helper() -> Result<Callee> {
        static HELPERS: Mutex<BTreeMap<TypeId, Callee>> = Mutex::new(BTreeMap::new());
        let mut helpers = HELPERS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = helpers.get(&TypeId::of::<F>()) {
            return Ok(known.clone());
        }
        let name = std::any::type_name::<F>()
            .rsplit("::")
            .next()
            .unwrap_or_default();
        let callee = Callee(Arc::new(lower::helper(
            name,
            Arguments::ty,
            Output::ty,
            F::callee,
        )?));
        helpers.insert(TypeId::of::<F>(), callee.clone());
        Ok(callee)
    }
}

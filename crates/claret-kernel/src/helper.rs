//! Device functions for libraries that generate code of their own.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use claret::Result;
use claret_form::Callee;

use crate::describe::Described;
use crate::{Data, lower};

/// What the macro's implementation of [`Helper`](crate::Helper) for `F` gives.
///
/// # Errors
///
/// If the function cannot run on a device.
pub fn helper<F: Described<Arguments, Output> + 'static, Arguments: Data, Output: Data>()
-> Result<Callee> {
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

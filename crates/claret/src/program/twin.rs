//! NVIDIA's compiler writes broken PTX if it is asked for parameter info and any kernel has no
//! parameter. Such a program is built without the info, and gets a twin that is only asked about
//! parameters, in which those kernels have one.

use std::ffi::CString;
use std::sync::Arc;

use super::ProgramHandle;
use super::shared::Recipe;
use crate::{Context, Error, Program, Result};

pub(super) const PARAMETER_INFO: &str = "-cl-kernel-arg-info";

/// Builds `recipe` another way if `error` is that fault, and otherwise returns the error.
pub(super) fn recover(
    context: &Context,
    recipe: &Recipe,
    error: Error,
) -> Result<Arc<ProgramHandle>> {
    let options = recipe.options.to_string_lossy();
    if !(options.contains(PARAMETER_INFO)
        && error.build_log().is_some_and(|log| log.contains("ptxas")))
    {
        return Err(error);
    }
    let build = |text: &str, options| -> Result<_> {
        let mut handle = ProgramHandle::from_source(context.handle(), text)?;
        handle.build(&recipe.devices, options)?;
        Ok(Arc::new(handle))
    };
    let plain_options = CString::new(options.replace(PARAMETER_INFO, "")).map_err(|_| error)?;
    let program = Program {
        handle: build(&recipe.text, &plain_options)?,
        context: context.clone(),
    };
    let kernels = program.kernels()?;
    let names = kernels
        .iter()
        .filter(|kernel| kernel.parameter_count() == 0)
        .map(|kernel| kernel.name());
    let defines: String = names
        .map(|name| format!("#define {name}(claret_void) {name}(int unused)\n"))
        .collect();
    // A source that also calls such a kernel has no twin, and so no parameter info.
    if let Ok(twin) = build(&(defines + &recipe.text), &recipe.options) {
        let _ = program.handle.twin.set(twin);
    }
    Ok(program.handle)
}

impl Program {
    /// The program to ask about parameters, if that is not this one.
    pub(crate) fn twin(&self) -> Option<Self> {
        Some(Self {
            handle: self.handle.twin.get()?.clone(),
            context: self.context.clone(),
        })
    }
}

//! NVIDIA's compiler writes broken PTX if it is asked for parameter info and any kernel has no
//! parameter. Such a program is built without the info. A second program, in which those kernels
//! have a parameter, answers the queries.

use std::ffi::{CStr, CString};
use std::sync::Arc;

use crate::driver::{ContextHandle, ProgramHandle};
use crate::{Device, Error, Result};

pub(crate) const PARAMETER_INFO: &str = "-cl-kernel-arg-info";

/// Builds `text` that way if `error` is this bug, and otherwise returns the error.
pub(crate) fn rebuild(
    context: &Arc<ContextHandle>,
    text: &str,
    options: &CStr,
    devices: &[Device],
    error: Error,
) -> Result<ProgramHandle> {
    let words = options.to_string_lossy();
    if !(words.contains(PARAMETER_INFO)
        && error.build_log().is_some_and(|log| log.contains("ptxas")))
    {
        return Err(error);
    }
    let build = |text: &str, options| {
        let mut program = ProgramHandle::from_source(context, text)?;
        program.build(devices, options).map(|()| program)
    };
    let plain_options = CString::new(words.replace(PARAMETER_INFO, "")).map_err(|_| error)?;
    let (mut program, mut defines) = (build(text, &plain_options)?, String::new());
    for kernel in program.kernels()? {
        if let (name, 0) = kernel.name_and_parameter_count()? {
            defines += &format!("#define {name}(claret_void) {name}(int unused)\n");
        }
    }
    // A source that also calls such a kernel does not build like this, and so has no parameter info.
    program.parameter_info = build(&(defines + text), options).ok().map(Arc::new);
    Ok(program)
}

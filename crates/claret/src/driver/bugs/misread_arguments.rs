//! Arguments that a kernel would read wrongly, with no error. A launch refuses them.

use claret_sys::{self as sys, cl_kernel};

use super::Quirk;
use crate::driver::{ContextHandle, Owned};
use crate::{Error, Result};

/// Call for a struct that is aligned more strictly than the 4 bytes of the stack on 32-bit x86.
pub(crate) fn check_aligned_struct(context: &ContextHandle) -> Result<()> {
    let message = "PoCL for 32-bit x86 garbles a struct that is aligned to more than 4 bytes and \
                   passed by value; pass it in a buffer";
    refuse(context, Quirk::ShiftsAlignedStructs, message)
}

/// Call for a packed struct with a misaligned field.
pub(crate) fn check_packed_struct(context: &ContextHandle) -> Result<()> {
    let message = "Rusticl misreads a packed struct that has a misaligned field and is passed by \
                   value; pass it in a buffer";
    refuse(context, Quirk::MisreadsPackedArguments, message)
}

fn refuse(context: &ContextHandle, quirk: Quirk, message: &str) -> Result<()> {
    match context.has(quirk) {
        true => Err(Error::unsupported(message)),
        false => Ok(()),
    }
}

/// Refuses an image's or a sampler's parameter that the driver takes for a buffer. Not every program
/// has the names of its types, so this tries to set it to null, which only a buffer may be.
///
/// # Safety
///
/// `kernel` must be locked. After an error, the argument may have changed.
pub(crate) unsafe fn check_not_a_buffer(kernel: &Owned<cl_kernel>, index: usize) -> Result<()> {
    if !kernel.context().has(Quirk::MistakesTypedefs) {
        return Ok(());
    }
    // SAFETY: the kernel is locked, and the driver reads nothing from a null place.
    match unsafe { kernel.set_argument(index, size_of::<sys::cl_mem>(), std::ptr::null()) } {
        Ok(()) => Err(Error::unsupported(
            "PoCL takes this parameter for a buffer, as it does any typedef of an image or a \
             sampler; write the type itself there, such as `image2d_t` or `sampler_t`, or make \
             the name a macro",
        )),
        Err(error) if error.has_status(sys::CL_INVALID_ARG_VALUE) => Ok(()),
        Err(error) => Err(error),
    }
}

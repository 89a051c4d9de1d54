//! PoCL wants a program of built-in kernels to be built, which the specification has others refuse.

use claret_sys as sys;

use crate::driver::ProgramHandle;
use crate::driver::info::BuildStatus;
use crate::{Device, Result};

/// `devices` are the program's, of which there is at least one.
pub(crate) fn build(program: &mut ProgramHandle, devices: &[Device]) -> Result<()> {
    if program.build_status(&devices[0])? != BuildStatus::SUCCESS
        && let Err(error) = program.build(devices, c"")
        && !error.has_status(sys::CL_INVALID_OPERATION)
    {
        return Err(error.because("the driver lists these kernels but cannot provide them"));
    }
    Ok(())
}
